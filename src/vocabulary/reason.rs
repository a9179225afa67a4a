//! Why something was refused, rejected, ended or interrupted.

use core::fmt;

use super::coded;

coded! {
    /// Why an order was refused, an effect rejected or ended, or a cast interrupted.
    ///
    /// Refusals are declared in their order of precedence.
    Reason {
        /// The unit is not in the world.
        NoCaster = "no_caster",
        /// The player has used up `game.limits.orders` on this tick.
        TooManyOrders = "too_many_orders",
        /// The unit is another player's, or has a tag in `game.uncontrolled_by`.
        NotControlled = "not_controlled",
        /// The unit does not hold the ability.
        NotGranted = "not_granted",
        /// The unit is dead.
        Dead = "dead",
        /// The unit has a tag in `game.disabled_by`.
        Disabled = "disabled",
        /// Another cast is running.
        Casting = "casting",
        /// A `blocked_by` tag is held, or an `activate` intercept blocks.
        Blocked = "blocked",
        /// A `requires` tag is not held.
        MissingTag = "missing_tag",
        /// `when` is false.
        Condition = "condition",
        /// No charge is ready, or a shared cooldown is running.
        CoolingDown = "cooling_down",
        /// A cost cannot be paid.
        Insufficient = "insufficient",
        /// The ability needs a target or a point.
        NoTarget = "no_target",
        /// There are more targets than the ability takes.
        TooManyTargets = "too_many_targets",
        /// A target is gone, listed twice, or of the wrong sort.
        InvalidTarget = "invalid_target",
        /// A target is too far away.
        OutOfRange = "out_of_range",
        /// A target cannot be seen.
        NoLineOfSight = "no_line_of_sight",
        /// The recipient is immune.
        Immune = "immune",
        /// An intercept blocked it.
        Intercepted = "intercepted",
        /// The instance ran out.
        Expired = "expired",
        /// The instance was removed, dispelled or let go by what held it.
        Removed = "removed",
        /// The shield was used up.
        Spent = "spent",
        /// The unit died.
        Died = "died",
        /// The unit left the world.
        Despawned = "despawned",
        /// A `cancel` order, or an ability that `cancels`, stopped the cast.
        Cancelled = "cancelled",
        /// An order to walk stopped the cast.
        Moved = "moved",
        /// The caster lost the ability.
        Revoked = "revoked",
        /// On release there was no target left, or the cost could not be paid.
        Fizzled = "fizzled",
        /// An `interrupt` action, an `interrupted_by` tag or a despawn stopped the cast.
        Interrupted = "interrupted",
        /// A later order took the place of one that was waiting.
        Replaced = "replaced",
    }
}

impl Reason {
    /// Those that judging an activation can give.
    pub(crate) const REFUSALS: &[Self] = Self::ALL.split_at(Self::NoLineOfSight as usize + 1).0;

    /// A ready line for the player. [`Verdict::message`](crate::Verdict::message) also names the
    /// resource that is short.
    pub const fn message(self) -> &'static str {
        match self {
            Self::NoCaster => "That unit is gone",
            Self::TooManyOrders => "Too many orders at once",
            Self::NotControlled => "You do not control that unit",
            Self::NotGranted => "You do not have that ability",
            Self::Dead => "You are dead",
            Self::Disabled => "You cannot act right now",
            Self::Casting => "Already casting",
            Self::Blocked => "Something prevents that",
            Self::MissingTag => "You are not in the right state",
            Self::Condition => "You cannot do that now",
            Self::CoolingDown => "Not ready yet",
            Self::Insufficient => "Not enough resources",
            Self::NoTarget => "You need a target",
            Self::TooManyTargets => "Too many targets",
            Self::InvalidTarget => "Invalid target",
            Self::OutOfRange => "Out of range",
            Self::NoLineOfSight => "Target is not in sight",
            Self::Immune => "Immune",
            Self::Intercepted => "Blocked",
            Self::Expired => "Expired",
            Self::Removed => "Removed",
            Self::Spent => "Used up",
            Self::Died => "Died",
            Self::Despawned => "Gone",
            Self::Cancelled => "Cancelled",
            Self::Moved => "Cancelled by moving",
            Self::Revoked => "Ability lost",
            Self::Fizzled => "Fizzled",
            Self::Interrupted => "Interrupted",
            Self::Replaced => "Replaced by a later order",
        }
    }
}

/// A set of reasons, which iterates in order of precedence.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Reasons(u32);

impl Reasons {
    /// No reason at all.
    pub const NONE: Self = Self(0);

    /// This set and `reason`.
    #[must_use]
    pub const fn with(self, reason: Reason) -> Self {
        Self(self.0 | 1 << reason as u32)
    }

    /// Whether `reason` is one of them.
    pub const fn contains(self, reason: Reason) -> bool {
        self.0 & 1 << reason as u32 != 0
    }

    /// Whether there is none.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The reason that takes precedence.
    #[inline]
    pub fn first(self) -> Option<Reason> {
        Reason::ALL.get(self.0.trailing_zeros() as usize).copied()
    }

    /// Every reason, in order of precedence.
    pub fn iter(self) -> impl Iterator<Item = Reason> {
        Reason::ALL.iter().copied().filter(move |&reason| self.contains(reason))
    }

    pub(crate) fn add_if(&mut self, holds: bool, reason: Reason) {
        self.0 |= u32::from(holds) << reason as u32;
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<Reason> for Reasons {
    fn from(reason: Reason) -> Self {
        Self::NONE.with(reason)
    }
}

impl FromIterator<Reason> for Reasons {
    fn from_iter<I: IntoIterator<Item = Reason>>(reasons: I) -> Self {
        reasons.into_iter().fold(Self::NONE, Self::with)
    }
}

impl fmt::Debug for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl fmt::Display for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, reason) in self.iter().enumerate() {
            let separator = if position == 0 { "" } else { ", " };
            write!(f, "{separator}{reason}")?;
        }
        Ok(())
    }
}
