use super::*;
use crate::num::ParseNumError;

#[test]
fn decimals_are_read_to_the_nearest() {
    assert_eq!(num("0.1").to_bits(), 429_496_730);
    assert_eq!(num("-1.15").to_bits(), -4_939_212_390);
    assert_eq!(Num::ratio(1, 10), num("0.1"));
    assert_eq!("2147483648".parse::<Num>(), Err(ParseNumError::OutOfRange));
    assert_eq!("1,5".parse::<Num>(), Err(ParseNumError::Invalid));
}

#[test]
fn products_round_down_and_quotients_toward_zero() {
    let dust = Num::from_bits(1);
    assert_eq!((dust * num("0.5"), -dust * num("0.5")), (Num::ZERO, -dust));
    assert_eq!((num("2") / num("3")).to_bits(), 2_863_311_530);
    assert_eq!((num("-2") / num("3")).to_bits(), -2_863_311_530);
}

#[test]
fn arithmetic_saturates_and_dividing_by_zero_gives_zero() {
    assert_eq!([Num::MAX + Num::ONE, Num::MIN * Num::MIN, -Num::MIN], [Num::MAX; 3]);
    assert_eq!([Num::MIN / -Num::ONE, Num::MIN.abs(), Num::MAX.settled()], [Num::MAX; 3]);
    assert_eq!([Num::ONE / Num::ZERO, num("-4").sqrt()], [Num::ZERO; 2]);
}

#[test]
fn rounding_settles_first() {
    let (under, over) = (num("100") * num("1.15"), num("0.1") * num("30"));
    assert!(under < num("115") && over > num("3"));
    assert_eq!((under.floor(), under.count()), (num("115"), 115));
    assert_eq!((over.ceil(), over.ticks()), (num("3"), 3));
    assert_eq!((num("2.49999").round(), num("-2.5").round()), (num("3"), num("-3")));
    assert_eq!((num("2.0001").ticks(), num("-3").ticks(), num("-3").count()), (3, 0, 0));
}

#[test]
fn a_remainder_has_the_sign_of_the_divisor_and_no_dust() {
    for [value, divisor, rest] in [
        ["7", "3", "1"],
        ["-7", "3", "2"],
        ["7", "-3", "-2"],
        ["0.3", "0.1", "0"],
        ["1000000.3", "0.1", "0"],
        ["2.99999999", "3", "0"],
        ["10", "3.33333334", "0"],
        ["5", "0", "0"],
    ] {
        assert_eq!(num(value).modulo(num(divisor)), num(rest), "mod({value}, {divisor})");
    }
}

#[test]
fn powers_are_exact_where_they_can_be() {
    for [base, exponent, power] in [
        ["3", "19", "1162261467"],
        ["-2", "3", "-8"],
        ["0.5", "-20", "1048576"],
        ["10", "-1", "0.1"],
        ["9", "0.5", "3"],
        ["16", "-0.75", "0.125"],
        ["0", "0", "1"],
        ["0", "-1", "0"],
        ["-8", "0.5", "0"],
        ["0.5", "2000000000", "0"],
    ] {
        assert_eq!(num(base).pow(num(exponent)), num(power), "pow({base}, {exponent})");
    }
    assert_eq!(num("2").pow(num("31")), Num::MAX);
    assert_eq!(num("2").pow(num("0.5")).to_bits(), 6_074_001_000);
    assert_eq!(num("2").sqrt().to_bits(), 6_074_000_999);
}

#[test]
fn it_is_shown_settled_with_no_trailing_zeros() {
    let shown = ["100", "0.50", "-0.00001", "-2.34567", "9.99999"].map(|it| num(it).to_string());
    assert_eq!(shown, ["100", "0.5", "0", "-2.3457", "10"]);
    assert_eq!(format!("{:>6}|{:+}|{}", num("1.5"), num("2"), Num::MIN), "   1.5|+2|-2147483648");
}

#[cfg(feature = "json")]
#[test]
fn json_shows_plain_numbers() {
    assert_eq!(serde_json::to_string(&at("3", "-0.1")).unwrap(), "[3,-0.1]");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn settling_is_near_symmetric_and_idempotent(value in any_num()) {
        let settled = value.settled();
        prop_assert!((settled - value).abs() <= Num::from_bits(214_749));
        prop_assert_eq!(settled.settled(), settled);
        prop_assert_eq!((-value).settled(), -settled);
        prop_assert_eq!(value.is_true(), settled != Num::ZERO);
        prop_assert!(settled.abs() == Num::MAX || num(&value.to_string()) == settled);
    }

    #[test]
    fn powers_agree_with_floats(base in any_num(), exponent in num_in(-12, 12), whole: bool) {
        let exponent = if whole { exponent.round() } else { exponent.settled() };
        let base = base.abs().max(Num::from_bits(1));
        let wanted = base.to_f64().powf(exponent.to_f64()).min(Num::MAX.to_f64());
        prop_assert!((base.pow(exponent).to_f64() - wanted).abs() <= 3e-10 + wanted * 1e-13);
    }

    #[test]
    fn no_operands_overflow(a in any_num(), b in any_num(), c in any_num()) {
        prop_assert!(a.modulo(b).abs() <= b.abs());
        prop_assert!(a.abs().pow(b) >= Num::ZERO);
        prop_assert!(a.floor() <= a.round() && a.round() <= a.ceil() && a.count() <= a.ticks());
        prop_assert_eq!(a.scaled(b, c), if c == Num::ZERO { a } else { b.scaled(a, c) });
        prop_assert_eq!(a.scaled(b, b), a);
    }

    #[cfg(feature = "json")]
    #[test]
    fn json_loses_nothing(value in any_num()) {
        let text = serde_json::to_string(&value).unwrap();
        prop_assert_eq!(serde_json::from_str::<Num>(&text).unwrap().to_bits(), value.to_bits());
    }
}

#[test]
fn assigning_operators_agree_with_the_plain_ones() {
    let mut value = Num::from(-7);
    value *= Num::from(3);
    value /= Num::from(2);
    assert_eq!((value, value.to_int()), (Num::ratio(-21, 2), -11));
}
