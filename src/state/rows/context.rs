//! Who and what an action or a formula is about.

use alloc::vec::Vec;

use super::Memory;
use crate::codec::{Blank, Shared, SmallList, record};
use crate::command::{Aim, Lineage, Origin, Work};
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, Entity};

record! {
    pub(crate) struct Context {
        1 => source: Option<Entity>,
        /// `self`.
        2 => me: Option<Entity>,
        3 => target: Option<Entity>,
        4 => other: Option<Entity>,
        /// The default `to` inside a `do`.
        5 => recipient: Option<Entity>,
        /// In a chain, who was struck before.
        6 => link: Option<Entity>,
        7 => point: Option<Point>,
        8 => origin: Origin,
        9 => index: u32 = 1,
        10 => count: u32 = 1,
        11 => stacks: u16 = 1,
        12 => event: EventNumbers,
        13 => targets: Shared<Targets>,
        /// Whether `target` has become one recipient, and no longer stands for all of `targets`.
        14 => narrowed: bool,
        /// The serial of the running cast that this belongs to, or 0.
        15 => cast: u64,
        /// That of the instance that this belongs to, as it was when the context was made.
        16 => memory: Shared<Memory>,
    }
}

record! {
    #[derive(Copy, Default)]
    pub(crate) struct EventNumbers {
        1 => amount: Num,
        2 => absorbed: Num,
        /// The overkill, the overheal, what an intercept prevented, or the share of its period that a
        /// landing lacks: nothing has two of them.
        3 => excess: Num,
        4 => excess_kind: u8,
        5 => crit: bool,
    }
}

impl EventNumbers {
    pub(crate) const OVERKILL: u8 = 1;
    pub(crate) const OVERHEAL: u8 = 2;
    pub(crate) const PREVENTED: u8 = 3;
    pub(crate) const UNLANDED: u8 = 4;

    pub(crate) fn of(amount: Num) -> Self {
        Self { amount, ..Self::default() }
    }

    pub(crate) fn with_excess(self, excess_kind: u8, excess: Num) -> Self {
        if excess == Num::ZERO { self } else { Self { excess, excess_kind, ..self } }
    }

    /// For an effect that a landing applies, whose own `share` is 1.
    #[inline]
    pub(crate) fn forget_share(&mut self) {
        if self.excess_kind == Self::UNLANDED {
            (self.excess, self.excess_kind) = (Num::ZERO, 0);
        }
    }

    pub(crate) fn excess_of(self, kind: u8) -> Num {
        if self.excess_kind == kind { self.excess } else { Num::ZERO }
    }
}

record! {
    /// A cast's targets, when there are several, and the cast that a trigger may echo or that this echoes.
    pub(crate) struct Targets {
        1 => entities: SmallList<Entity>,
        /// As in a cast.
        2 => credits: Vec<(u32, Entity)>,
        3 => echo: Option<Echo>,
    }
}

record! {
    /// A cast as it was released. The fields are as in a cast.
    pub(crate) struct Echo {
        1 => ability: AbilityId,
        2 => lineage: Shared<Lineage>,
        3 => aim: Aim,
        4 => credits: Vec<(u32, Entity)>,
    }
}

impl Blank for Targets {
    #[inline]
    fn blank() -> &'static Self {
        static BLANK: Targets =
            Targets { entities: SmallList::Empty, credits: Vec::new(), echo: None };
        &BLANK
    }
}

impl Context {
    /// The context of something that `source` does to `target`, as `me`.
    #[inline]
    pub(crate) fn new(
        source: Option<Entity>,
        me: Option<Entity>,
        target: Option<Entity>,
        origin: Origin,
    ) -> Self {
        Self {
            source,
            me,
            target,
            other: None,
            recipient: None,
            link: None,
            point: None,
            origin,
            index: 1,
            count: 1,
            stacks: 1,
            event: EventNumbers::default(),
            targets: Shared::BLANK,
            narrowed: false,
            cast: 0,
            memory: Shared::BLANK,
        }
    }

    /// The context in which `entity` has every role but `other`.
    #[inline]
    pub(crate) fn of(entity: Entity, origin: Origin) -> Self {
        Self::new(Some(entity), Some(entity), Some(entity), origin)
    }

    /// This context, with `target` meaning one entity alone.
    #[inline]
    pub(crate) fn aimed_at(&self, target: Entity) -> Self {
        let mut context = self.clone();
        context.aim_at(target);
        context
    }

    #[inline]
    pub(crate) fn aim_at(&mut self, target: Entity) {
        self.target = Some(target);
        self.narrowed = !self.targets.entities.is_empty();
    }
}

record! {
    /// An action that is waiting its turn.
    pub(crate) struct Job {
        1 => work: Work,
        2 => context: Context,
        /// It is one of its action's repeats, which the context's `index` numbers.
        3 => is_repeat: bool,
    }
}
