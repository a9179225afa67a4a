//! A note of what saturated on a tick, for tools. Nothing in the simulation reads it.

use alloc::vec::Vec;

use crate::formula::{Formula, Read};
use crate::num::Num;
use crate::state::rows::Context;
use crate::vocabulary::{AbilityId, AttributeId, Entity};

/// The most that one tick keeps.
const MAX_NOTED: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Saturation {
    pub site: Site,
    /// Whose attribute it is, or whom the formula is about.
    pub entity: Option<Entity>,
    pub result: Num,
    /// Whether it only took on a value that was at the limit already, and may just be infinite.
    pub is_inherited: bool,
}

/// Where a value saturated. A site is reported once, whoever it happens to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Attribute(AttributeId),
    /// Formulas have no names, so one goes by its ability and the first attribute that it reads.
    Formula {
        ability: Option<AbilityId>,
        reads: Option<AttributeId>,
    },
}

impl Saturation {
    pub(crate) fn of_attribute(
        entity: Option<Entity>,
        id: AttributeId,
        result: Num,
        is_inherited: bool,
    ) -> Self {
        Self { site: Site::Attribute(id), entity, result, is_inherited }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Saturations(Vec<Saturation>);

impl Saturations {
    pub(crate) fn noted(&self) -> &[Saturation] {
        &self.0
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[cold]
    pub(super) fn note(&mut self, new: Saturation) {
        let repeats =
            |old: &Saturation| (old.site, old.is_inherited) == (new.site, new.is_inherited);
        if self.0.len() < MAX_NOTED && !self.0.iter().any(repeats) {
            self.0.push(new);
        }
    }

    #[cold]
    pub(super) fn note_formula(&mut self, formula: &Formula, context: &Context, result: Num) {
        let mut first_read = None;
        formula.any(&mut |part| {
            if let Formula::Read(Read::Current(_, id) | Read::Base(_, id)) = *part {
                first_read = Some(id);
            }
            first_read.is_some()
        });
        let site = Site::Formula { ability: context.origin.ability, reads: first_read };
        let entity = context.target.or(context.me).or(context.source);
        self.note(Saturation { site, entity, result, is_inherited: false });
    }
}
