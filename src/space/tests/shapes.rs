use super::*;
use crate::num::Direction;
use crate::space::shape::{in_cone, in_line, sweep};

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
