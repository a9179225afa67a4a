//! Chance as a pure function of where and when it is drawn.

use super::Num;

/// 2⁶⁴ over the golden ratio: the stride of SplitMix64.
const STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// The finalizer of SplitMix64: each bit of the input flips about half of the output.
#[inline]
const fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// One well-spread value from two. Their order matters.
#[inline]
pub(crate) const fn mix(first: u64, second: u64) -> u64 {
    scramble(scramble(first.wrapping_add(STRIDE)) ^ second)
}

/// The bits of a source's `ordinal`th draw on a tick.
#[inline]
pub(crate) const fn draw(seed: u64, tick: u32, source: u64, ordinal: u32) -> u64 {
    mix(mix(seed, source), (tick as u64) << 32 | ordinal as u64)
}

/// A whole number between two ends, given in either order, both included. With no whole number
/// between them, it is the one below.
pub(crate) fn roll(bits: u64, lo: Num, hi: Num) -> Num {
    let highest = lo.max(hi).floor().to_bits() >> 32;
    let lowest = (lo.min(hi).ceil().to_bits() >> 32).min(highest);
    let choices = (highest - lowest + 1) as u128;
    Num::from_bits((lowest + ((u128::from(bits) * choices) >> 64) as i64) << 32)
}

/// True with probability `p`.
#[inline]
pub(crate) fn passes(bits: u64, p: Num) -> bool {
    ((bits >> 32) as i64) < p.to_bits()
}

/// A private run of chance, the same on every peer. Drawing from it moves nothing in the world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    pub(crate) const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(STRIDE);
        scramble(self.0)
    }

    /// A whole number from `low` to `high`, both included. The ends may be given in either order.
    pub fn roll(&mut self, low: i32, high: i32) -> i32 {
        roll(self.bits(), low.into(), high.into()).to_int()
    }

    /// True with this probability: never at 0 or below, and always at 1 or above.
    pub fn chance(&mut self, probability: Num) -> bool {
        passes(self.bits(), probability)
    }
}

/// The number, from 1, of one of `weights`, each as likely as it is heavy. 0 if none is above 0.
pub(crate) fn weighted(bits: u64, weights: &[Num]) -> u32 {
    let weight = |weight: &Num| weight.settled().to_bits().max(0) as u128;
    // 32 bits of chance leave room for any total in 128.
    let mut left = (weights.iter().map(weight).sum::<u128>() * u128::from(bits >> 32)) >> 32;
    let is_picked = |it: &Num| left.checked_sub(weight(it)).map(|rest| left = rest).is_none();
    weights.iter().position(is_picked).map_or(0, |at| at as u32 + 1)
}
