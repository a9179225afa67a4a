//! The context of a hook or a `calc`, as the game sees it.

use crate::num::{Num, Point};
use crate::state::rows::Context;
use crate::vocabulary::{AbilityId, Entity, Name, Tick};

/// The roles and numbers that a formula in the same place could read. A handle in it may be stale.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a>(pub(crate) &'a Context);

impl<'a> Situation<'a> {
    /// `source`: who gets the credit.
    pub fn source(self) -> Option<Entity> {
        self.0.source
    }

    /// `self`: the caster of the ability, or the carrier of the effect.
    pub fn owner(self) -> Option<Entity> {
        self.0.me
    }

    /// `target`.
    pub fn target(self) -> Option<Entity> {
        self.0.target
    }

    /// All the cast's targets if it has several, or else just `target`.
    pub fn targets(self) -> &'a [Entity] {
        let several = &*self.0.targets.entities;
        if several.is_empty() { self.0.target.as_slice() } else { several }
    }

    /// `other`: the other party of the event that a trigger or intercept heard.
    pub fn other(self) -> Option<Entity> {
        self.0.other
    }

    /// `point`: the cast's point, or where the projectile is.
    pub fn point(self) -> Option<Point> {
        self.0.point
    }

    /// The ability that this descends from.
    pub fn ability(self) -> Option<AbilityId> {
        self.0.origin.ability
    }

    /// The request number of the order that this descends from.
    pub fn request(self) -> Option<u32> {
        self.0.origin.lineage.request
    }

    /// `level`.
    pub fn level(self) -> Num {
        self.0.origin.lineage.level
    }

    /// `param.name`, which is 0 unless something set it.
    pub fn param(self, name: impl Into<Name>) -> Num {
        self.0.origin.lineage.param(name.into())
    }

    /// Every param that is not 0, in no promised order.
    pub fn params(self) -> impl Iterator<Item = (Name, Num)> + 'a {
        self.0.origin.lineage.params.iter().copied()
    }

    /// `stacks`.
    pub fn stacks(self) -> u32 {
        self.0.stacks.into()
    }

    /// `index`: which recipient, repeat or hit this is, from 1.
    pub fn index(self) -> u32 {
        self.0.index
    }

    /// `count`: how many recipients or repeats there are.
    pub fn count(self) -> u32 {
        self.0.count
    }

    /// `elapsed`: the ticks from the cast's activation to its release.
    pub fn elapsed_ticks(self) -> Tick {
        self.0.origin.lineage.elapsed
    }

    /// `event.amount`.
    pub fn event_amount(self) -> Num {
        self.0.event.amount
    }
}
