//! The simulation's enums, with numbers that C can rely on.

use std::mem::MaybeUninit;

use lockcast as lc;

use crate::boundary::{Numbered, Result, numbered};

/// What happened. Each kind says what the event's `entity`, `other` and `name` are.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum EventKind {
    /// A cast started: caster, first target, ability.
    Activated,
    /// An order was refused: unit, first target, ability.
    Refused,
    /// A cast released: caster, first target, ability.
    Released,
    /// A cast ran to its end: caster, first target, ability.
    Completed,
    /// A cast was cut short: caster, first target, ability.
    Interrupted,
    /// A charge came back: caster, none, ability.
    Recharged,
    /// An effect was applied: carrier, source, effect. `amount` is its stacks.
    Applied,
    /// An effect, a hit or healing was turned away: recipient, source, effect or damage type.
    Rejected,
    /// A period landed: carrier, source, effect. `amount` is its stacks.
    Period,
    /// An instance ended: carrier, source, effect. `amount` is its stacks.
    Ended,
    /// Damage was dealt: recipient, source, damage type. `amount` is what was lost.
    Damaged,
    /// Life was healed: recipient, source. `amount` is what was gained.
    Healed,
    /// A unit died: the unit, who caused it.
    Died,
    /// A unit came back to life: the unit, who caused it.
    Revived,
    /// An entity entered the world: the entity, who caused it, its kind of unit.
    Spawned,
    /// An entity left the world: the entity, who caused it, its kind of unit.
    Despawned,
    /// A projectile set off: source, none, projectile.
    Launched,
    /// A projectile hit, or ended without a hit: source, who was hit, projectile.
    Landed,
    /// A chaser came within reach: chaser, quarry.
    Reached,
    /// A quarry slipped out of reach: chaser, quarry.
    Exited,
    /// A tag was gained: the unit, none, the tag.
    TagGained,
    /// A tag was lost: the unit, none, the tag.
    TagLost,
    /// A current value moved: the unit, none, the attribute. `amount` is the change.
    Changed,
    /// A `signal` action ran: recipient, source, its name.
    Signal,
    /// A `hook` action ran: recipient, source, its name.
    Hook,
    /// A cue was dispatched: recipient, source, its name.
    Cue,
    /// Work past a limit was dropped: none, none, the limit.
    Limit,
    /// A `move` reached its last waypoint: the unit.
    Arrived,
    /// A `move` ended short of its last waypoint: the unit.
    Stuck,
}

/// Why an order was refused, an effect rejected or ended, or a cast interrupted.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum Reason {
    /// The unit is not in the world.
    NoCaster,
    /// The player has used up `game.limits.orders` on this tick.
    TooManyOrders,
    /// The unit is another player's, or has a tag in `game.uncontrolled_by`.
    NotControlled,
    /// The unit does not hold the ability.
    NotGranted,
    /// The unit is dead.
    Dead,
    /// The unit has a tag in `game.disabled_by`.
    Disabled,
    /// Another cast is running.
    Casting,
    /// A `blocked_by` tag is held, or an `activate` intercept blocks.
    Blocked,
    /// A `requires` tag is not held.
    MissingTag,
    /// `when` is false.
    Condition,
    /// No charge is ready, or a shared cooldown is running.
    CoolingDown,
    /// A cost cannot be paid.
    Insufficient,
    /// The ability needs a target or a point.
    NoTarget,
    /// There are more targets than the ability takes.
    TooManyTargets,
    /// A target is gone, listed twice, or of the wrong sort.
    InvalidTarget,
    /// A target is too far away.
    OutOfRange,
    /// A target cannot be seen.
    NoLineOfSight,
    /// The recipient is immune.
    Immune,
    /// An intercept blocked it.
    Intercepted,
    /// The instance ran out.
    Expired,
    /// The instance was removed, dispelled or let go by what held it.
    Removed,
    /// The shield was used up.
    Spent,
    /// The unit died.
    Died,
    /// The unit left the world.
    Despawned,
    /// A `cancel` order, or an ability that `cancels`, stopped the cast.
    Cancelled,
    /// An order to walk stopped the cast.
    Moved,
    /// The caster lost the ability.
    Revoked,
    /// On release there was no target left, or the cost could not be paid.
    Fizzled,
    /// An `interrupt` action, an `interrupted_by` tag or a despawn stopped the cast.
    Interrupted,
    /// A later order took the place of one that was waiting.
    Replaced,
}

/// The moment in the life of an effect or projectile that a cue marks.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum CuePhase {
    /// The effect was applied, or the projectile launched.
    Applied,
    /// A period landed.
    Period,
    /// A cue that runs until the ending began.
    Active,
    /// The effect or projectile ended.
    Ended,
}

/// What a modifier does to a value.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum Operation {
    /// Adds the magnitude.
    Add,
    /// Multiplies by the magnitude.
    Multiply,
    /// Replaces the value with the magnitude.
    Override,
    /// Raises the value to the magnitude, if it is lower.
    AtLeast,
    /// Lowers the value to the magnitude, if it is higher.
    AtMost,
}

/// For enums that list the simulation's variants in its order, as a test checks.
macro_rules! mirrors {
    ($($name:ident::$last:ident),*) => {$(
        numbered!($name::$last);
        const _: () = assert!(lc::$name::ALL.len() == $name::$last as usize + 1, "add the new variant");

        impl From<lc::$name> for $name {
            fn from(variant: lc::$name) -> Self {
                Self::from_number(variant as u32).unwrap_or(Self::$last)
            }
        }

        #[allow(dead_code, reason = "C does not write them all")]
        impl $name {
            pub(crate) fn read(written: MaybeUninit<Self>) -> Result<lc::$name> {
                Ok(lc::$name::ALL[Self::checked(written)? as usize])
            }
        })*

        #[test]
        fn each_variant_has_the_name_of_the_one_that_it_mirrors() {
            $(for &variant in lc::$name::ALL {
                assert_eq!(format!("{:?}", $name::from(variant)), format!("{variant:?}"));
            })*
        }
    };
}

mirrors!(EventKind::Stuck, Reason::Replaced, CuePhase::Ended, Operation::AtMost);

/// A set of reasons. The lowest takes precedence.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Reasons {
    /// It has the bit `1 << reason` for each.
    pub bits: u32,
}

impl From<lc::Reasons> for Reasons {
    fn from(reasons: lc::Reasons) -> Self {
        Self { bits: reasons.iter().fold(0, |bits, reason| bits | 1 << reason as u32) }
    }
}

impl From<Reasons> for lc::Reasons {
    fn from(Reasons { bits }: Reasons) -> Self {
        lc::Reason::ALL.iter().copied().filter(|&reason| bits & 1 << reason as u32 != 0).collect()
    }
}

/// Whether a set has this reason.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_reasons_contains(reasons: Reasons, reason: MaybeUninit<Reason>) -> bool {
    Reason::read(reason).is_ok_and(|reason| lc::Reasons::from(reasons).contains(reason))
}
