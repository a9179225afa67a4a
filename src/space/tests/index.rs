use std::collections::BTreeMap;

use proptest::collection::vec;

use super::*;
use crate::space::{Entry, Exclusions, Nearest, SpatialIndex, TeamFilter, Wall, Walls};

#[test]
fn a_wall_blocks_what_reaches_it_from_off_its_line() {
    let walls = Walls::new(vec![Wall::new([5, -2], [5, 2])]);
    let blocks = |from: [i32; 2], to: [i32; 2]| walls.blocks(from.into(), to.into());
    assert!(blocks([0, 0], [9, 0]) && blocks([9, 0], [5, 0]) && blocks([0, 0], [10, 4]));
    assert!(!blocks([0, 0], [4, 0]) && !blocks([0, 0], [10, 5]));
    assert!(!blocks([5, 0], [9, 0]) && !blocks([5, -9], [5, 9]));
    assert_eq!(stop_short(&walls, at("0", "0"), at("9", "0")).to_string(), "[4.999, 0]");
    assert_eq!(stop_short(&walls, at("4.9995", "0"), at("9", "0")), at("4.9995", "0"));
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
            let blocks = |wall: &Wall| wall.crossed_by(from, to).is_some();
            let blocking: Vec<Wall> = walls.as_slice().iter().copied().filter(blocks).collect();
            prop_assert_eq!(walls.blocks(from, to), !blocking.is_empty());
            prop_assert_eq!(walls.first_hit(from, to), Walls::new(blocking).first_hit(from, to));
            let stop = stop_short(&walls, from, to);
            prop_assert!(!walls.blocks(from, stop));
            prop_assert_eq!(stop == to, !walls.blocks(from, to));
            from = stop;
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn short_lines_among_many_walls_agree_with_brute_force(
        lines in vec((point_within(60), point_within(4)), 300),
    ) {
        let ends = |&(at, way): &(Point, Point)| [at, Point::new(at.x + way.x, at.y + way.y)];
        let given: Vec<_> = lines[..150].iter().map(ends).map(|[from, to]| Wall { from, to }).collect();
        let walls = Walls::new(given.clone());
        for [from, to] in lines[150..].iter().map(ends) {
            let crossings = (0..).zip(&given).filter_map(|(at, wall)| Some((wall.crossed_by(from, to)?, at)));
            prop_assert_eq!(walls.first_crossing(from, to), crossings.min());
        }
    }

    #[test]
    fn the_index_agrees_with_brute_force_at_any_scale(
        scale in (0..48).prop_map(|bits| Num::from_bits(1_i64 << bits)),
        edits in vec((0..300_u32, proptest::option::weighted(0.85, awkward_point()), 0..4_u16, num_in(0, 6), 1..9_usize), 600),
        edges in any::<bool>(),
    ) {
        let (mut tree, mut plain, mut excluded) = (SpatialIndex::default(), BTreeMap::<u32, Entry>::new(), Exclusions::default());
        for (index, position, team, size, count) in edits {
            let Some(position) = position.map(|it| Point::new(it.x * scale, it.y * scale).clamped()) else {
                tree.remove(index);
                plain.remove(&index);
                continue;
            };
            let new = Entry { position, radius: size * scale / 8.into(), index, team: team * 16 };
            if !tree.shift(index, position) {
                tree.insert(new);
            }
            plain.entry(index).or_insert(new).position = position;

            excluded.clear();
            let is_excluded = |entry: &Entry| count.is_multiple_of(2) && entry.position.x < position.x;
            plain.values().filter(|it| is_excluded(it)).for_each(|it| excluded.prune(&tree, [it.index]));
            let teams = [TeamFilter::Any, TeamFilter::Only(32), TeamFilter::Except(16)][count % 3];
            let search = Nearest { centre: position, edge: edges.then_some(new.radius), limit: (size * scale).settled(), teams };
            let gap = |it: &Entry| {
                let overlap = if edges { new.radius + it.radius } else { Num::ZERO };
                (position.distance(it.position) - overlap).max(Num::ZERO).settled()
            };
            let wanted = plain.values().filter(|it| teams.takes(it.team) && !is_excluded(it));
            let mut expected: Vec<_> = wanted.map(|it| (gap(it), it.index)).filter(|it| it.0 <= search.limit).collect();
            expected.sort_unstable();

            let mut found = Vec::new();
            tree.each_within(&search, &excluded, |_, _| true, |it| found.push((search.gap_to(it), it.index)));
            found.sort_unstable();
            prop_assert_eq!(&found, &expected);
            let (mut first, mut next) = Default::default();
            tree.nearest(&search, &excluded, None, count, &mut first);
            tree.nearest(&search, &excluded, first.last().copied(), count, &mut next);
            expected.truncate(2 * count);
            prop_assert_eq!([&first[..], &next].concat(), expected);
        }
    }
}

fn stop_short(walls: &Walls, from: Point, to: Point) -> Point {
    let Some((share, _)) = walls.first_crossing(from, to) else { return to };
    crate::space::stop_short_of(from, to, share, |stop| walls.blocks(from, stop))
}
