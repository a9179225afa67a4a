//! Which teams a part of the index holds, and which a search wants. Team 0 is neutral.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TeamFilter {
    Any,
    /// Never 0.
    Only(u16),
    /// All but this one and the neutral.
    Except(u16),
}

impl TeamFilter {
    #[inline]
    pub(crate) fn takes(self, team: u16) -> bool {
        match self {
            Self::Any => true,
            Self::Only(wanted) => team == wanted,
            Self::Except(own) => (team != own) & (team != 0),
        }
    }
}

/// Enough of a set of teams to say exactly whether it has an enemy, and nearly whether an ally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Teams {
    /// A bit for each team, modulo 32.
    bits: u32,
    /// Of those that are not neutral.
    lowest: u16,
    highest: u16,
}

impl Teams {
    pub(super) const EMPTY: Self = Self { bits: 0, lowest: u16::MAX, highest: 0 };

    #[inline]
    pub(super) fn of(team: u16) -> Self {
        Self {
            bits: 1 << (team % 32),
            lowest: if team == 0 { u16::MAX } else { team },
            highest: team,
        }
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            bits: self.bits | other.bits,
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
        }
    }

    #[inline]
    pub(super) fn may_pass(self, filter: TeamFilter) -> bool {
        match filter {
            TeamFilter::Any => self.bits != 0,
            TeamFilter::Only(team) => {
                self.bits >> (team % 32) & 1 != 0 && (self.lowest..=self.highest).contains(&team)
            }
            TeamFilter::Except(own) => {
                self.highest != 0 && (self.lowest != own || self.highest != own)
            }
        }
    }
}
