use std::collections::BTreeMap;

use proptest::collection::vec;

use super::*;
use crate::space::{Grid, Wall, Walls};

#[test]
fn a_wall_blocks_what_reaches_it_from_off_its_line() {
    let walls = Walls::new(vec![Wall::new([5, -2], [5, 2])]);
    let blocks = |from: [i32; 2], to: [i32; 2]| walls.blocks(from.into(), to.into());
    assert!(blocks([0, 0], [9, 0]) && blocks([9, 0], [5, 0]) && blocks([0, 0], [10, 4]));
    assert!(!blocks([0, 0], [4, 0]) && !blocks([0, 0], [10, 5]));
    assert!(!blocks([5, 0], [9, 0]) && !blocks([5, -9], [5, 9]));
    assert_eq!(walls.stop_short(at("0", "0"), at("9", "0")).to_string(), "[4.999, 0]");
    assert_eq!(walls.stop_short(at("4.9995", "0"), at("9", "0")), at("4.9995", "0"));
}

#[test]
fn the_first_hit_is_the_nearest_and_then_the_first_given() {
    let given = [Wall::new([7, -2], [7, 2]), Wall::new([5, 0], [6, 2]), Wall::new([5, 0], [6, -2])];
    let walls = Walls::new(given.to_vec());
    assert_eq!(walls.first_hit(at("0", "0"), at("9", "0")), Some(given[1]));
    assert_eq!(walls.as_slice(), given);
}

/// On a small lattice, touching ends and shared lines are common.
fn awkward_point() -> impl Strategy<Value = Point> {
    let dusty = ([-6..6, -6..6], -3..3_i64)
        .prop_map(|([x, y], dust)| Point::new(x, Num::from(y) + Num::from_bits(dust)));
    prop_oneof![4 => [-6..6, -6..6].prop_map(Point::from), 2 => dusty, 2 => point_within(6), 1 => any_point()]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_wall_tree_agrees_with_brute_force_and_nobody_crosses(
        ends in vec([awkward_point(), awkward_point()], 0..24),
        path in vec(awkward_point(), 12),
    ) {
        let walls = Walls::new(ends.iter().map(|&[from, to]| Wall { from, to }).collect());
        let mut from = path[0];
        for &to in &path {
            let blocks = |wall: &Wall| Walls::new(vec![*wall]).blocks(from, to);
            let blocking: Vec<Wall> = walls.as_slice().iter().copied().filter(blocks).collect();
            prop_assert_eq!(walls.blocks(from, to), !blocking.is_empty());
            prop_assert_eq!(walls.first_hit(from, to), Walls::new(blocking).first_hit(from, to));
            let stop = walls.stop_short(from, to);
            prop_assert!(!walls.blocks(from, stop));
            prop_assert_eq!(stop == to, !walls.blocks(from, to));
            from = stop;
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_grid_agrees_with_brute_force_at_any_scale(
        scale in (20..52).prop_map(|bits| Num::from_bits(1_i64 << bits)),
        edits in vec((0..400_u32, proptest::option::weighted(0.85, awkward_point()), num_in(0, 2)), 700),
    ) {
        let (mut grid, mut plain) = (Grid::default(), BTreeMap::new());
        for (index, position, size) in edits {
            let position = position.map(|it| Point::new(it.x * scale, it.y * scale));
            grid.set(index, position);
            plain.insert(index, position);
            let Some(low) = position else { continue };
            let high = Point::new(low.x + size * scale, low.y + size * scale);
            let holds = |it: &(u32, Point)| {
                (low.x..=high.x).contains(&it.1.x) && (low.y..=high.y).contains(&it.1.y)
            };
            let mut found = Vec::new();
            grid.near(low, high, |index, position| found.push((index, position)));
            found.retain(holds);
            found.sort_by_key(|it| it.0);
            let all = plain.iter().filter_map(|(&index, &position)| Some((index, position?)));
            prop_assert_eq!(found, all.filter(holds).collect::<Vec<_>>());
        }
    }
}
