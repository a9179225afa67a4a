//! What a view reports about things that are under way.

use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, EffectId, Entity, NEVER, Name, ProjectileId, Tick};

/// Something that is running down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timer {
    /// The tick on which it ends, less the tick just run.
    pub left_ticks: Tick,
    /// Its full length, which is never less than what is left.
    pub total_ticks: Tick,
}

impl Timer {
    /// `None` for what never ends.
    pub(crate) fn until(ends: Tick, total_ticks: Tick, now: Tick) -> Option<Self> {
        let left_ticks = ends.saturating_sub(now);
        let total_ticks =
            if total_ticks == NEVER { left_ticks } else { total_ticks.max(left_ticks) };
        (ends != NEVER).then_some(Self { left_ticks, total_ticks })
    }
}

/// One instance of an effect on an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveEffect {
    /// Which effect.
    pub effect: EffectId,
    /// Who applied it.
    pub source: Option<Entity>,
    /// The ability that applied it.
    pub ability: Option<AbilityId>,
    /// Its stacks, at least 1.
    pub stacks: u32,
    /// Its time, unless it is infinite.
    pub timer: Option<Timer>,
    /// False while its `active_when` is.
    pub active: bool,
    /// What its shield has left, if it has one.
    pub shield: Option<Num>,
    /// The `key` that it was applied under, if any.
    pub key: Option<Name>,
    /// How many more times it fires before it is spent, if it has `uses`.
    pub uses: Option<u32>,
}

/// A cast that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CastStatus {
    /// Which ability.
    pub ability: AbilityId,
    /// Its first target.
    pub target: Option<Entity>,
    /// Its point.
    pub point: Option<Point>,
    /// How far it has got.
    pub phase: CastPhase,
    /// The ticks since it started.
    pub elapsed_ticks: Tick,
    /// The time until the phase ends, out of all since the start. A hold with no `max` and an
    /// infinite channel have none.
    pub timer: Option<Timer>,
}

/// How far a cast has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastPhase {
    /// It has yet to release.
    Windup,
    /// It waits for a `release` order.
    Hold,
    /// It is channelling, or has delayed actions to deliver.
    Channel,
    /// It has delivered everything.
    Recovery,
}

/// A projectile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProjectileStatus {
    /// Tells it from the others in this world. A rollback may give the number to another.
    pub number: u64,
    /// Its kind.
    pub projectile: ProjectileId,
    /// Who launched it.
    pub source: Option<Entity>,
    /// Whom it was aimed at.
    pub target: Option<Entity>,
    /// When it was launched.
    pub launched: Tick,
    /// Where it is, if it flies through space.
    pub position: Option<Point>,
    /// Its heading in degrees, counter-clockwise from +x.
    pub heading: Num,
}

/// An `active` cue that the state says should be showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveCue {
    /// Which cue.
    pub name: Name,
    /// What it runs for.
    pub owner: CueOwner,
    /// Who applied the effect or launched the projectile.
    pub source: Option<Entity>,
    /// The ability that did.
    pub ability: Option<AbilityId>,
    /// The effect's carrier, or whom the projectile was aimed at.
    pub target: Option<Entity>,
    /// The instance's stacks, or 0.
    pub amount: Num,
    /// Where the projectile is.
    pub point: Option<Point>,
}

/// What an `active` cue runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CueOwner {
    /// An instance of this effect.
    Effect(EffectId),
    /// A projectile of this kind, launched on this tick.
    Projectile(ProjectileId, Tick),
}
