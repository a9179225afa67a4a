//! The bits that place an entry in the tree.

use super::Entry;
use crate::num::{Num, Point};

/// Read as the bits of `x` and `y` by turns, and then those of `rest`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    x: u32,
    y: u32,
    /// The team and the index, which part a crowd that stands on one spot.
    rest: [u32; 2],
}

impl Key {
    #[inline]
    pub(super) fn of(entry: &Entry) -> Self {
        Self { rest: [entry.team.into(), entry.index], ..Self::at(entry.position) }
    }

    /// Coordinates are under 2²⁰, so 32 bits tell apart those that are 0.0005 from each other.
    #[inline]
    pub(super) fn at(point: Point) -> Self {
        let part = |value: Num| ((value.to_bits() >> 21) + (1 << 31)) as u32;
        Self { x: part(point.x), y: part(point.y), rest: [0; 2] }
    }

    /// How many leading bits are the same in both.
    #[inline]
    pub(super) fn shared_bits(self, other: Self) -> u8 {
        let in_x = 2 * (self.x ^ other.x).leading_zeros();
        match in_x.min(2 * (self.y ^ other.y).leading_zeros() + 1) {
            64.. => 64 + (self.tail() ^ other.tail()).leading_zeros() as u8,
            shared => shared as u8,
        }
    }

    #[inline]
    pub(super) fn bit(self, at: u8) -> usize {
        match at {
            64.. => (self.tail() >> (127 - at)) as usize & 1,
            _ => ([self.x, self.y][usize::from(at % 2)] >> (31 - at / 2)) as usize & 1,
        }
    }

    /// Which child of a fork is the nearer. Unlike [`Self::bit`], it need not share the prefix.
    #[inline]
    pub(super) fn side_of(self, prefix: Self, bit: u8) -> usize {
        let (own, theirs) = if bit & 1 == 0 { (self.x, prefix.x) } else { (self.y, prefix.y) };
        let rest = 31 - (bit & 63) / 2;
        usize::from((bit < 64) & (own >> rest >= theirs >> rest | 1))
    }

    #[inline]
    fn tail(self) -> u64 {
        u64::from(self.rest[0]) << 32 | u64::from(self.rest[1])
    }
}
