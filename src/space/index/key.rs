//! The bits that place an entry in the tree.

use super::Entry;
use crate::num::{Num, Point};

/// The low bits of a coordinate that a key leaves out.
const DROPPED_BITS: u32 = 21;

/// Read as the bits of `x` and `y` by turns, and then those of `rest`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    /// Both coordinates, each where its [`Axis`] says.
    place: u64,
    /// The team and the index, which part a crowd that stands on one spot.
    rest: [u32; 2],
}

/// Each stands for the lowest bit of its coordinate in a key's place.
#[derive(Clone, Copy, Debug)]
enum Axis {
    X = 0,
    Y = 32,
}

impl Axis {
    /// The one that a key's bit is from.
    #[inline]
    fn of(bit: u8) -> Self {
        if bit.is_multiple_of(2) { Self::X } else { Self::Y }
    }
}

/// A line across an axis, between the two children of a fork.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    axis: Axis,
    /// The lowest coordinate that a key in the second child can have.
    at: u32,
}

impl Line {
    /// Which child is on the key's side. The key need not be in either.
    #[inline]
    pub(super) fn side_of(self, key: Key) -> usize {
        usize::from(key.along(self.axis) >= self.at)
    }

    /// The least distance to the other side, in the bits of a number.
    #[inline]
    pub(super) fn gap_to(self, key: Key) -> u64 {
        u64::from(key.along(self.axis).abs_diff(self.at).saturating_sub(1)) << DROPPED_BITS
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
        let part = |value: Num| ((value.to_bits() >> DROPPED_BITS) + (1 << 31)) as u64;
        Self { place: part(point.x) | part(point.y) << Axis::Y as u32, rest: [0; 2] }
    }

    /// How many leading bits are the same in both.
    #[inline]
    pub(super) fn shared_bits(self, other: Self) -> u8 {
        let shared = |axis| 2 * (self.along(axis) ^ other.along(axis)).leading_zeros();
        match shared(Axis::X).min(shared(Axis::Y) + 1) {
            64.. => 64 + (self.tail() ^ other.tail()).leading_zeros() as u8,
            shared => shared as u8,
        }
    }

    #[inline]
    pub(super) fn bit(self, at: u8) -> usize {
        match at {
            64.. => (self.tail() >> (127 - at)) as usize & 1,
            _ => (self.along(Axis::of(at)) >> (31 - at / 2)) as usize & 1,
        }
    }

    /// What parts the keys that share this one's bits before `bit`, unless they are on one spot.
    pub(super) fn line_at(self, bit: u8) -> Option<Line> {
        let (axis, rest) = (Axis::of(bit), 31_u8.checked_sub(bit / 2)?);
        Some(Line { axis, at: (self.along(axis) >> rest | 1) << rest })
    }

    #[inline]
    fn along(self, axis: Axis) -> u32 {
        (self.place >> axis as u32) as u32
    }

    #[inline]
    fn tail(self) -> u64 {
        u64::from(self.rest[0]) << 32 | u64::from(self.rest[1])
    }
}
