//! The exact square root of a 128-bit number, by multiplication alone.
//!
//! Every distance takes one, and `u128::isqrt` divides several times over.

/// `1 / sqrt(x)` with 15 fractional bits, for the middle of each 512th from a quarter to 1.
const RECIPROCAL_ROOTS: [u16; 384] = {
    let (mut table, mut at) = ([0; 384], 0);
    while at < table.len() {
        table[at] = ((1 << 40) / (2 * at as u64 + 257)).isqrt() as u16;
        at += 1;
    }
    table
};

#[inline]
fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// Rounded down.
#[inline]
pub(super) fn square_root(square: u128) -> u64 {
    if square == 0 {
        return 0;
    }
    let spare = square.leading_zeros() / 2;
    let mut root = root_from_below(square << (2 * spare)) >> spare;
    while square - product(root, root) > 2 * u128::from(root) {
        root += 1;
    }
    root
}

/// At most the root, and short of it by only a few. One of the top two bits of `square` is set.
#[inline]
fn root_from_below(square: u128) -> u64 {
    let top = (square >> 64) as u64;
    // Each of Newton's steps doubles the bits that are right. These have 62 fractional bits.
    let refine = |guess: u64| {
        let near_one = product(top, (product(guess, guess) >> 64) as u64) >> 64;
        (product(guess, (3 << 60) - near_one as u64) >> 61) as u64
    };
    let reciprocal = refine(refine(u64::from(RECIPROCAL_ROOTS[(top >> 55) as usize - 128]) << 47));
    // The margin outweighs the rounding above, which could otherwise overshoot.
    let rough = ((product(top, reciprocal) >> 62) - 256) as u64;
    let missing = ((square - product(rough, rough)) >> 40) as u64;
    rough + (product(missing, reciprocal - 64) >> 87) as u64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn assert_exact_around(square: u128) {
        for square in [square.wrapping_sub(1), square, square.wrapping_add(1)] {
            assert_eq!(u128::from(square_root(square)), square.isqrt(), "{square}");
        }
    }

    #[test]
    fn it_is_exact_at_each_edge_of_the_table() {
        for shift in 0..120 {
            (0..512).for_each(|top| assert_exact_around(top << shift));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]

        #[test]
        fn it_is_exact_at_any_size(bits: u128, shift in 0..128_u32) {
            assert_exact_around(bits >> shift);
            assert_exact_around((bits >> shift).isqrt().pow(2));
        }
    }
}
