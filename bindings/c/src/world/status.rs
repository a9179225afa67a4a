//! What a world reports about things that are under way.

use lockcast as lc;

use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, EffectId, Entity, Name, ProjectileId};

/// Something that is running down.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Timer {
    /// The tick on which it ends, less the tick just run.
    pub left_ticks: u32,
    /// Its full length.
    pub total_ticks: u32,
}

impl From<lc::Timer> for Timer {
    fn from(timer: lc::Timer) -> Self {
        Self { left_ticks: timer.left_ticks, total_ticks: timer.total_ticks }
    }
}

/// One instance of an effect on an entity.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ActiveEffect {
    /// Who applied it.
    pub source: Entity,
    /// The `key` that it was applied under.
    pub key: Name,
    /// What its shield has left.
    pub shield: Num,
    /// Its time, unless it is infinite.
    pub timer: Timer,
    /// Its stacks, at least 1.
    pub stacks: u32,
    /// How many more times it fires before it is spent.
    pub uses: u32,
    /// Which effect.
    pub effect: EffectId,
    /// The ability that applied it.
    pub ability: AbilityId,
    /// False while its `active_when` is.
    pub active: bool,
    pub has_shield: bool,
    pub has_timer: bool,
    pub has_uses: bool,
}

impl From<lc::ActiveEffect> for ActiveEffect {
    fn from(held: lc::ActiveEffect) -> Self {
        Self {
            source: held.source.into(),
            key: held.key.into(),
            shield: held.shield.map(Into::into).unwrap_or_default(),
            has_shield: held.shield.is_some(),
            timer: held.timer.map(Into::into).unwrap_or_default(),
            has_timer: held.timer.is_some(),
            stacks: held.stacks,
            uses: held.uses.unwrap_or_default(),
            has_uses: held.uses.is_some(),
            effect: held.effect.into(),
            ability: held.ability.into(),
            active: held.active,
        }
    }
}

/// How far a cast has got.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default)]
pub enum CastPhase {
    /// It has yet to release.
    #[default]
    Windup,
    /// It waits for a `release` order.
    Hold,
    /// It is channelling, or has delayed actions to deliver.
    Channel,
    /// It has delivered everything.
    Recovery,
}

impl From<lc::CastPhase> for CastPhase {
    fn from(phase: lc::CastPhase) -> Self {
        match phase {
            lc::CastPhase::Windup => Self::Windup,
            lc::CastPhase::Hold => Self::Hold,
            lc::CastPhase::Channel => Self::Channel,
            _ => Self::Recovery,
        }
    }
}

/// A cast that is running.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct CastStatus {
    /// Its first target.
    pub target: Entity,
    /// Its point.
    pub point: Point,
    /// How far it has got.
    pub phase: CastPhase,
    /// The ticks since it started.
    pub elapsed_ticks: u32,
    /// The time until the phase ends, out of all since the start. An endless phase has none.
    pub timer: Timer,
    /// Which ability.
    pub ability: AbilityId,
    pub has_point: bool,
    pub has_timer: bool,
}

impl From<lc::CastStatus> for CastStatus {
    fn from(cast: lc::CastStatus) -> Self {
        Self {
            target: cast.target.into(),
            point: cast.point.map(Into::into).unwrap_or_default(),
            has_point: cast.point.is_some(),
            phase: cast.phase.into(),
            elapsed_ticks: cast.elapsed_ticks,
            timer: cast.timer.map(Into::into).unwrap_or_default(),
            has_timer: cast.timer.is_some(),
            ability: cast.ability.into(),
        }
    }
}

/// A projectile in flight.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ProjectileStatus {
    /// Tells it from the others in this world. A rollback may give the number to another.
    pub number: u64,
    /// Who launched it.
    pub source: Entity,
    /// Whom it was aimed at.
    pub target: Entity,
    /// Where it is, if it flies through space.
    pub position: Point,
    /// Degrees counter-clockwise from +x.
    pub heading: Num,
    /// The tick on which it was launched.
    pub launched: u32,
    /// Its kind.
    pub projectile: ProjectileId,
    pub has_position: bool,
}

impl From<lc::ProjectileStatus> for ProjectileStatus {
    fn from(status: lc::ProjectileStatus) -> Self {
        Self {
            number: status.number,
            source: status.source.into(),
            target: status.target.into(),
            position: status.position.map(Into::into).unwrap_or_default(),
            has_position: status.position.is_some(),
            heading: status.heading.into(),
            launched: status.launched,
            projectile: status.projectile.into(),
        }
    }
}

/// An `active` cue that the state says should be showing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ActiveCue {
    /// Which cue.
    pub name: Name,
    /// Who applied the effect or launched the projectile.
    pub source: Entity,
    /// The ability that did.
    pub ability: AbilityId,
    /// The effect's carrier, or whom the projectile was aimed at.
    pub target: Entity,
    /// The instance's stacks, or 0.
    pub amount: Num,
    /// Where the projectile is.
    pub point: Point,
    pub has_point: bool,
}

impl From<lc::ActiveCue> for ActiveCue {
    fn from(cue: lc::ActiveCue) -> Self {
        Self {
            name: cue.name.into(),
            source: cue.source.into(),
            ability: cue.ability.into(),
            target: cue.target.into(),
            amount: cue.amount.into(),
            point: cue.point.map(Into::into).unwrap_or_default(),
            has_point: cue.point.is_some(),
        }
    }
}
