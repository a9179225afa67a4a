//! Solid units that chase one quarry through a maze, at two sizes of crowd.

use lockcast::{Num, Order, Point, Rules, Spawn, World};

use crate::Figure;
use crate::paths::{self, ROOM, ROOMS};
use crate::timing::{median, microseconds, print_growth, quantile};

const SIZES: [usize; 2] = [1_000, 10_000];
const TICKS: usize = 200;
const RULES: &str = r#"
    game = { edition = 2, speed = "Speed" }
    attributes.Speed.default = 4
    units.Chaser = { radius = 0.25, solid = true }
"#;

pub fn measure() -> Vec<Figure> {
    println!("\nsolid chasers in a maze, microseconds a tick");
    let ticks = SIZES.map(play);
    let growth = print_growth("median", SIZES, ticks.each_ref().map(|it| median(it)));
    print_growth("slowest", SIZES, ticks.each_ref().map(|it| quantile(it, 1.0)));
    vec![("crowd_growth".into(), growth)]
}

/// The quarry flees from the middle room to a corner. The chasers start spread over every room.
fn play(size: usize) -> Vec<f64> {
    let mut world = World::new(Rules::from_toml(RULES).unwrap(), 0);
    world.set_walls(paths::walls(&paths::maze())).unwrap();
    world.prepare_paths(Num::ratio(1, 4));
    let chaser = Spawn::unit(world.rules().unit("Chaser").unwrap());
    let quarry = world.spawn(chaser.clone().at(spot(ROOMS * (ROOMS + 1) / 2, 15))).unwrap();
    world.submit(Order::move_to(quarry, spot(0, 0))).unwrap();
    for number in 0..size {
        let at = spot(number % (ROOMS * ROOMS), number / (ROOMS * ROOMS));
        let unit = world.spawn(chaser.clone().at(at)).unwrap();
        world.submit(Order::chase(unit, quarry, 1)).unwrap();
    }
    (0..TICKS).map(|_| microseconds(|| world.step().unwrap())).collect()
}

/// One of sixteen places in a room.
fn spot(room: usize, place: usize) -> Point {
    let [x, y] = paths::middle(room);
    let offset = |step: usize| (step as f32 - 1.5) * ROOM / 6.0;
    paths::point([x + offset(place % 4), y + offset(place / 4)])
}
