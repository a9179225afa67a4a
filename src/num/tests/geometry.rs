use super::*;

#[test]
fn angles_have_golden_bits() {
    let bits = |degrees| <[Num; 2]>::from(angle(degrees).to_point()).map(Num::to_bits);
    assert_eq!(bits(30), [3_719_550_787, 2_147_483_648]);
    assert_eq!(bits(135), [-3_037_000_500, 3_037_000_500]);
    assert_eq!([bits(-90), bits(540)], [[0, -1 << 32], [-1 << 32, 0]]);
    assert_eq!(Direction::between(ORIGIN, at("3", "4")).unwrap().degrees(), num("53.1301"));
    assert_eq!(Direction::between(ORIGIN, at("0", "0.0000001")), Some(angle(90)));
    assert_eq!(Direction::from_degrees(num("-0.00001")).degrees(), Num::ZERO);
}

#[test]
fn distances_are_exact_to_the_bounds() {
    assert_eq!(at("-600000", "-800000").distance(at("600000", "800000")), num("2000000"));
    assert!(ORIGIN.within(at("0.3", "0.4"), num("0.5")));
    assert!(!ORIGIN.within(at("0.3", "0.4"), num("0.4999")));
    assert_eq!(ORIGIN.toward(at("30", "40"), num("5")), at("3", "4"));
    assert_eq!(at("999999", "0").offset(angle(0), num("5")), at("1000000", "0"));
}

#[test]
fn turning_takes_the_shorter_way_and_snaps() {
    let turn = |from, to, most| angle(from).turned_toward(angle(to), angle(most)).degrees().count();
    assert_eq!([turn(10, 300, 30), turn(10, 100, 30), turn(10, 40, 30)], [340, 40, 40]);
    assert_eq!([turn(0, 180, 0), turn(0, 180, 90), turn(0, 180, 180)], [0, 90, 180]);
    assert_eq!([turn(5, 5, 180), turn(5, 5, 0), turn(0, 170, 120)], [5, 5, 120]);
}

#[test]
fn a_direction_keeps_its_length_through_many_turns() {
    let mut heading = angle(0);
    for _ in 0..36_001 {
        heading = heading.turned_toward(heading.reversed(), angle(7));
        assert_eq!(Direction::from_point(heading.to_point()), Some(heading));
    }
    assert!((heading.degrees() - num("7")).abs() < num("0.001"));
    assert_eq!(Direction::from_point(at("1", "0.01")), None);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn within_is_the_settled_comparison(a in any_point(), b in any_point(), range in any_num()) {
        let distance = a.distance(b);
        for range in [range, distance, distance - num("0.00005"), distance - num("0.0001")] {
            prop_assert_eq!(a.within(b, range), distance.settled() <= range.settled());
        }
    }

    #[test]
    fn angles_agree_with_floats_and_come_back(degrees in num_in(-720, 720)) {
        let degrees = degrees.settled();
        let direction = Direction::from_degrees(degrees);
        let (sine, cosine) = degrees.to_f64().to_radians().sin_cos();
        let Point { x, y } = direction.to_point();
        prop_assert!((x.to_f64() - cosine).abs().max((y.to_f64() - sine).abs()) < 1.2e-10);
        prop_assert_eq!(direction.degrees(), degrees.modulo(num("360")));
    }

    #[test]
    fn a_step_is_as_long_as_asked(a in point_within(1_000_000), b in point_within(1_000_000), step in num_in(0, 1000)) {
        let next = a.toward(b, step);
        prop_assert!(!(a.distance(next) - step).is_true());
        prop_assert!(!(next.distance(b) + step - a.distance(b)).is_true());
    }
}
