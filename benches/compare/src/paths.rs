//! Shortest ways beside the `polyanya` crate's, on a maze and on a field of scattered boxes.

use lockcast::{Num, Point, Rules, Wall, World};
use polyanya::{Mesh, Triangulation};
use xxhash_rust::xxh3::xxh3_64;

use crate::Figure;
use crate::timing::{column_median, median, microseconds};

const RADIUS: f32 = 0.25;
/// Each map is a square of this many rooms a side, and each room is this wide.
pub const ROOMS: usize = 32;
pub const ROOM: f32 = 4.0;
const ROUTES: usize = 60;
const ROUNDS: usize = 3;

type Xy = [f32; 2];
type Block = [Xy; 4];

pub fn compare() -> Vec<Figure> {
    println!(
        "\n{:<44}{:>12}{:>12}{:>14}",
        "paths, microseconds a search", "lockcast", "polyanya", "worst length"
    );
    let (mut time, mut length) = (0.0_f64, 0.0_f64);
    for (name, blocks) in [("maze", maze()), ("scattered boxes", scattered())] {
        let [ours, theirs, longest] = race(&blocks);
        println!("  {name:<42}{ours:>12.2}{theirs:>12.2}{longest:>14.4}");
        (time, length) = (time.max(ours / theirs), length.max(longest));
    }
    let [penned, open] = penned_and_open();
    println!("  in the maze, to a goal in a pen {penned:.2}, and to one beside it {open:.2}");
    vec![
        ("path_vs_polyanya".into(), time),
        ("path_length_vs_polyanya".into(), length),
        ("unreachable_vs_reachable".into(), penned / open),
    ]
}

/// The time of a search for a goal that is walled in, and for one just outside those walls.
fn penned_and_open() -> [f64; 2] {
    let [x, y] = middle(ROOMS * (ROOMS + 1) / 2);
    let world = world(&[maze(), vec![upright([x - 0.6, y - 0.6], [x + 0.6, y + 0.6])]].concat());
    let starts = (0..ROUTES).map(|route| middle(draw(0, route))).filter(|&at| at != [x, y]);
    let time = |(goal, reaches): (Xy, bool)| {
        let search = |from| world.path(point(from), point(goal), number(RADIUS));
        microseconds(|| starts.clone().for_each(|from| assert_eq!(search(from).reaches, reaches)))
            / starts.clone().count() as f64
    };
    let rounds = [[([x, y], false), ([x + 1.2, y], true)]; ROUNDS].map(|goals| goals.map(time));
    [0, 1].map(|at| column_median(&rounds, at))
}

/// The time of a search in each, and the greatest ratio of our length to theirs.
fn race(blocks: &[Block]) -> [f64; 3] {
    let (world, mesh, radius) = (world(blocks), mesh(blocks), number(RADIUS));
    let routes: Vec<[Xy; 2]> =
        (0..ROUTES).map(|route| [0, 1].map(|end| middle(draw(0, 2 * route + end)))).collect();
    let ours = |&[from, to]: &[Xy; 2]| {
        let route = world.path(point(from), point(to), radius);
        assert!(route.reaches);
        route.length.to_f64()
    };
    let theirs = |&[from, to]: &[Xy; 2]| {
        let path = mesh.path(glam::Vec2::from(from), glam::Vec2::from(to));
        f64::from(path.expect("every room can be reached").length)
    };
    let mut samples = [const { Vec::new() }; 2];
    for _ in 0..ROUNDS {
        samples[0].push(microseconds(|| routes.iter().map(ours).sum::<f64>()));
        samples[1].push(microseconds(|| routes.iter().map(theirs).sum::<f64>()));
    }
    let longest = routes.iter().map(|route| ours(route) / theirs(route)).fold(0.0, f64::max);
    let [ours, theirs] = samples.map(|samples| median(&samples) / ROUTES as f64);
    [ours, theirs, longest]
}

pub fn walls(blocks: &[Block]) -> impl Iterator<Item = Wall> {
    let sides = |block: Block| {
        (0..4).map(move |at| Wall::new(point(block[at]), point(block[(at + 1) % 4])))
    };
    blocks.iter().copied().flat_map(sides)
}

fn world(blocks: &[Block]) -> World {
    let mut world = World::new(Rules::from_toml("game.edition = 2").unwrap(), 0);
    world.set_walls(walls(blocks)).unwrap();
    world.prepare_paths(number(RADIUS));
    world
}

/// Merged and baked, which is its quickest form.
fn mesh(blocks: &[Block]) -> Mesh {
    let (low, high) = (-ROOM, (ROOMS + 1) as f32 * ROOM);
    let mut plan =
        Triangulation::from_outer_edges(&upright([low, low], [high, high]).map(Into::into));
    plan.set_agent_radius(RADIUS);
    plan.add_obstacles(blocks.iter().map(|block| block.map(Into::into).to_vec()));
    let mut mesh = plan.as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();
    mesh
}

/// A depth-first maze, with one in ten of its other walls left out so that it has loops.
pub fn maze() -> Vec<Block> {
    // For each room, whether its east and its north wall stand.
    let mut stands = vec![[true; 2]; ROOMS * ROOMS];
    let (mut seen, mut trail) = (vec![false; ROOMS * ROOMS], vec![0]);
    while let Some(&room) = trail.last() {
        seen[room] = true;
        let (x, y) = (room % ROOMS, room / ROOMS);
        let beside = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let inside = beside.into_iter().filter(|&(x, y)| x < ROOMS && y < ROOMS);
        let unseen = inside.map(|(x, y)| y * ROOMS + x).filter(|&it| !seen[it]);
        if let Some(next) = unseen.min_by_key(|&next| draw(1, next * ROOMS * ROOMS + room)) {
            stands[room.min(next)][usize::from(room.abs_diff(next) > 1)] = false;
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    let walls = (0..2 * ROOMS * ROOMS)
        .filter(|&it| stands[it / 2][it % 2] && !draw(2, it).is_multiple_of(10));
    let block = |wall: usize| {
        let [x, y] = middle(wall / 2).map(|it| it + ROOM / 2.0);
        let [wide, high] = [[0.0, ROOM], [ROOM, 0.0]][wall % 2];
        upright([x - wide - 0.25, y - high - 0.25], [x + 0.25, y + 0.25])
    };
    walls.map(block).collect()
}

/// A box of any size and angle at half of the rooms' corners.
fn scattered() -> Vec<Block> {
    let block = |room: usize| {
        let [x, y] = middle(room).map(|it| it + ROOM / 2.0);
        let share = |stream| (draw(stream, room) % 1000) as f32 / 1000.0;
        let (wide, high, (sine, cosine)) =
            (0.3 + share(3), 0.3 + 0.7 * share(4), (3.0 * share(5)).sin_cos());
        upright([-wide, -high], [wide, high])
            .map(|[a, b]| [x + a * cosine - b * sine, y + a * sine + b * cosine])
    };
    (0..ROOMS * ROOMS).filter(|&room| draw(6, room).is_multiple_of(2)).map(block).collect()
}

fn upright([left, bottom]: Xy, [right, top]: Xy) -> Block {
    [[left, bottom], [right, bottom], [right, top], [left, top]]
}

pub fn middle(room: usize) -> Xy {
    [room % ROOMS, room / ROOMS % ROOMS].map(|it| (it as f32 + 0.5) * ROOM)
}

fn draw(stream: u32, index: usize) -> usize {
    (xxh3_64(&(u64::from(stream) << 32 | index as u64).to_le_bytes()) >> 32) as usize
}

fn number(value: f32) -> Num {
    Num::from_bits((f64::from(value) * 2_f64.powi(32)) as i64)
}

pub fn point([x, y]: Xy) -> Point {
    Point::new(number(x), number(y))
}
