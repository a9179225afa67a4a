//! Particular shapes.

use super::{Field, Map, NavMesh, Search, at, num, obstacle};
use crate::num::{Num, Point};

const ROOM: [[f64; 4]; 4] = [
    [-5.0, -5.0, 5.0, -5.0],
    [5.0, -5.0, 5.0, 5.0],
    [5.0, 5.0, -5.0, 5.0],
    [-5.0, 5.0, -5.0, -5.0],
];

fn room_with(radius: f64, walls: &[[f64; 4]]) -> Map {
    Map::of_walls(radius, &[&ROOM, walls].concat())
}

#[track_caller]
fn assert_near(point: Point, x: f64, y: f64) {
    assert!(point.distance(at(x, y)) < num(0.001), "{point}");
}

#[test]
fn a_mesh_can_be_shared_between_threads() {
    let mesh = room_with(0.25, &[]).mesh;
    let is_clear = || mesh.is_clear(at(0.0, 0.0), at(4.75, 0.0));
    assert!(std::thread::scope(|scope| scope.spawn(is_clear).join().unwrap()));
}

#[test]
fn a_way_round_a_building_is_within_one_percent_of_the_arc() {
    for (radius, building) in [(0.25, 0.0), (0.25, 3.0), (16.0, 0.0), (0.0, 2.0)] {
        let map = Map::new(radius, vec![(at(0.0, 0.0), at(0.0, 0.0), num(building))]);
        let (clearance, distance): (f64, f64) = (radius + building, (radius + building) * 1.1);
        let tangent = (distance.powi(2) - clearance.powi(2)).sqrt();
        let exact = 2.0 * (tangent + clearance * (clearance / distance).asin());
        let length = map.walk(at(-distance, 0.0), at(distance, 0.0)).0.length.to_f64();
        assert!(exact <= length && length <= exact * 1.01, "{length} for {exact}");
    }
}

#[test]
fn a_gap_passes_a_body_that_is_two_percent_narrower_and_none_that_is_wider() {
    for degrees in (0..90).step_by(7) {
        let (y, x) = f64::from(degrees).to_radians().sin_cos();
        for (half, passes) in [(0.255, true), (0.249, false)] {
            let sides =
                [1.0, -1.0].map(|it| [it * x * half, it * y * half, it * x * 9.0, it * y * 9.0]);
            let (from, to) = (at(2.0 * x - y, 2.0 * y + x), at(2.0 * x + y, 2.0 * y - x));
            assert_eq!(room_with(0.25, &sides).walk(from, to).0.reaches, passes, "{degrees}");
        }
    }
}

#[test]
fn a_bent_corridor_one_wide_passes_bodies_under_a_half() {
    for (radius, passes) in [(0.0, true), (0.25, true), (0.45, true), (0.51, false)] {
        let map = room_with(
            radius,
            &[
                [-3.0, -4.0, 4.0, -4.0],
                [4.0, -4.0, 4.0, 3.0],
                [-3.0, -4.0, -3.0, 3.0],
                [-5.0, 3.0, 4.0, 3.0],
            ],
        );
        assert_eq!(map.walk(at(-4.0, 0.0), at(0.0, 4.0)).0.reaches, passes);
    }
}

#[test]
fn cells_that_touch_at_a_corner_do_not_leak() {
    for radius in [0.0, 0.25] {
        let map = room_with(
            radius,
            &[
                [-5.0, 0.0, 0.0, 0.0],
                [0.0, 0.0, 0.0, 5.0],
                [0.0, 0.0, 5.0, 0.0],
                [0.0, -5.0, 0.0, 0.0],
            ],
        );
        let (way, corners) = map.walk(at(-1.0, -1.0), at(1.0, 1.0));
        assert!(!way.reaches);
        assert!(corners.iter().all(|it| it.x < Num::ZERO && it.y < Num::ZERO));
    }
}

#[test]
fn a_goal_out_of_reach_is_approached_from_the_nearest_side() {
    let map = room_with(0.25, &[]);
    for (goal, x) in [(4.0, 5.25), (4.9, 5.25), (5.1, 5.25), (-1.0, -5.25)] {
        let (way, corners) = map.walk(at(-9.0, 2.0), at(goal, 1.0));
        assert!(!way.reaches);
        assert_near(corners[corners.len() - 1], x, 1.0);
    }
}

#[test]
fn ends_that_touch_walls_add_no_corners() {
    let map = room_with(0.25, &[[0.0, -5.0, 0.0, 0.0]]);
    let (way, corners) = map.walk(at(-4.75, -4.0), at(4.75, -4.0));
    assert!(way.reaches);
    assert!(corners[..corners.len() - 1].iter().all(|it| it.distance(at(0.0, 0.0)) < num(0.26)));
}

#[test]
fn a_body_in_a_clearance_leaves_on_its_own_side() {
    // The nearest free point is beyond the first wall.
    let map = room_with(0.25, &[[0.0, -1.0, 0.0, 1.0], [0.3, -1.0, 0.3, 1.0]]);
    let (way, corners) = map.walk(at(0.05, 0.1), at(-3.0, 0.0));
    assert!(way.reaches && corners[0].y > Num::ONE);
    assert_near(map.walk(at(-0.1, 0.0), at(3.0, 0.0)).1[0], -0.25, 0.0);
}

#[test]
fn a_body_on_a_wall_leaves_towards_its_goal() {
    for radius in [0.0, 0.25] {
        let map = room_with(radius, &[[-5.0, -5.0, 5.0, 5.0]]);
        assert!([-3.0, 3.0].iter().all(|&x| map.walk(at(1.0, 1.0), at(x, 0.0)).0.reaches));
    }
}

#[test]
fn a_body_in_a_box_too_small_for_it_stays() {
    let (way, corners) = room_with(6.0, &[]).walk(at(1.0, 1.0), at(30.0, 0.0));
    assert_eq!((way.reaches, way.length, corners), (false, Num::ZERO, vec![at(1.0, 1.0)]));
}

#[test]
fn a_wall_across_the_world_divides_it_unless_it_stops_short() {
    for (end, passes) in [(1e6, false), (999_999.0, true)] {
        let map = Map::of_walls(0.25, &[[-1e6, 3.0, end, 7.0]]);
        assert_eq!(map.walk(at(0.0, 0.0), at(0.0, 10.0)).0.reaches, passes);
    }
}

#[test]
fn a_repeated_wall_stands_until_each_is_removed_and_a_field_follows() {
    let (mut mesh, mut field) = (NavMesh::new(num(0.25)), Field::default());
    let wall = obstacle(&(at(0.0, -1.0), at(0.0, 1.0), Num::ZERO));
    let (from, to, mut corners) = (at(-1.0, 0.0), at(1.0, 0.0), Vec::new());
    mesh.begin_field(&mut field, to);
    for (comes, stands) in
        [(false, false), (true, true), (true, true), (false, true), (false, false)]
    {
        if comes {
            mesh.insert(wall)
        } else {
            mesh.remove(wall)
        }
        mesh.rebuild();
        assert_eq!(mesh.path_from(&mut field, from, 1, &mut corners).is_whole, !stands);
        mesh.path(&mut Search::default(), from, to, &mut corners);
        assert_eq!(corners != [to], stands);
    }
}
