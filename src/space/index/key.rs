//! The bits that place an entry in the tree.

use super::Entry;
use crate::num::{Num, Point};

/// The low bits of a coordinate that a key leaves out.
const DROPPED_BITS: u32 = 21;

/// Read as the bits of `x` and `y` by turns, and then those of `rest`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    x: u32,
    y: u32,
    /// The team and the index, which part a crowd that stands on one spot.
    rest: [u32; 2],
}

/// A line along an axis, between the two children of a fork.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    is_level: bool,
    /// The lowest coordinate that a key in the second child can have.
    at: u32,
}

impl Line {
    /// Which child is on the key's side. The key need not be in either.
    #[inline]
    pub(super) fn side_of(self, key: Key) -> usize {
        usize::from(key.along(self.is_level) >= self.at)
    }

    /// The least distance to the other side, in the bits of a number.
    #[inline]
    pub(super) fn gap_to(self, key: Key) -> u64 {
        u64::from(key.along(self.is_level).abs_diff(self.at).saturating_sub(1)) << DROPPED_BITS
    }
}

impl Key {
    #[inline]
    pub(super) fn of(entry: &Entry) -> Self {
        Self { rest: [entry.team.into(), entry.index], ..Self::at(entry.position) }
    }

    /// Coordinates are under 2²⁰, so 32 bits tell apart those that are 0.0005 from each other.
    #[inline]
    pub(super) fn at(point: Point) -> Self {
        let part = |value: Num| ((value.to_bits() >> DROPPED_BITS) + (1 << 31)) as u32;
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

    /// What parts the keys that share this one's bits before `bit`, unless they are on one spot.
    pub(super) fn line_at(self, bit: u8) -> Option<Line> {
        let (is_level, rest) = (bit % 2 == 1, 31_u8.checked_sub(bit / 2)?);
        Some(Line { is_level, at: (self.along(is_level) >> rest | 1) << rest })
    }

    #[inline]
    fn along(self, is_y: bool) -> u32 {
        if is_y { self.y } else { self.x }
    }

    #[inline]
    fn tail(self) -> u64 {
        u64::from(self.rest[0]) << 32 | u64::from(self.rest[1])
    }
}
