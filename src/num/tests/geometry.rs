use super::*;
use crate::num::{Direction, in_cone, in_line, sweep};

const ORIGIN: Point = Point { x: Num::ZERO, y: Num::ZERO };

fn angle(degrees: i32) -> Direction {
    Direction::from_degrees(degrees.into())
}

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

#[test]
fn cones_and_lines_include_their_edges() {
    let cone = |half, x, y| in_cone(ORIGIN, angle(0), angle(half), at(x, y));
    assert!(cone(45, "5", "-5") && cone(45, "900000", "900000") && cone(0, "0", "0"));
    assert!(cone(90, "0", "3") && cone(180, "-3", "0") && cone(180, "3", "0"));
    assert!(!cone(45, "5", "5.001") && !cone(0, "-3", "0") && !cone(179, "-3", "0"));

    let aim = Direction::between(ORIGIN, at("3", "4")).unwrap();
    let line = |x, y| in_line(ORIGIN, aim, num("10"), num("2"), at(x, y));
    assert!(line("6", "8") && line("6.8", "7.4") && line("-0.8", "0.6"));
    assert!(!line("6.001", "8") && !line("-0.003", "-0.004") && !line("3.801", "3.4"));
}

#[test]
fn a_sweep_gives_the_distance_to_first_touch() {
    let hit = |x, y, radius| sweep(ORIGIN, at("10", "0"), at(x, y), num(radius));
    assert_eq!([hit("8", "3", "5"), hit("4", "2", "2")], [Some(num("4")); 2]);
    assert_eq!([hit("-1", "0", "1"), hit("11", "0", "1")], [Some(num("0")), Some(num("10"))]);
    assert_eq!([hit("-2", "0", "1"), hit("12", "0", "1"), hit("4", "2.001", "2")], [None; 3]);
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

    #[test]
    fn a_sweep_of_no_radius_strikes_what_is_on_its_path(a in point_within(1_000_000), b in point_within(1_000_000), share in num_in(0, 1)) {
        let along = a.distance(b) * share;
        let found = sweep(a, b, a.toward(b, along), Num::ZERO);
        prop_assert!(found.is_some_and(|found| !(found - along).is_true()));
    }

    #[test]
    fn a_cone_agrees_with_floats(aim in 0..360, half in 0..=180, point in point_within(100)) {
        let bearing = point.y.to_f64().atan2(point.x.to_f64()).to_degrees();
        let off = ((bearing - f64::from(aim) + 540.0).rem_euclid(360.0) - 180.0).abs();
        prop_assume!((off - f64::from(half)).abs() > 0.01);
        prop_assert_eq!(in_cone(ORIGIN, angle(aim), angle(half), point), off < f64::from(half));
    }

    #[test]
    fn no_points_overflow(a in any_point(), b in any_point(), c in any_point(), size in any_num()) {
        let aim = Direction::between(a, b).unwrap_or_default();
        prop_assert_eq!(Direction::from_point(aim.to_point()), Some(aim));
        prop_assert!(a.offset(aim, size).in_bounds());
        prop_assert!(a.toward(b, size).distance(b) <= a.distance(b));
        prop_assert!(in_cone(a, aim, angle(180), c));
        prop_assert!(!in_line(a, aim, -Num::ONE - size.abs(), size, a));
        prop_assert!(sweep(a, b, c, size).is_none_or(|along| along <= a.distance(b)));
    }
}
