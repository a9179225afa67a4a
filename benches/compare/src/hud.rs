//! What a HUD asks on every frame, in the middle of a small battle and of a large one.

use lockcast::Order;

use crate::Figure;
use crate::battle::Battle;
use crate::timing::{column_median, microseconds, print_growth};

const SIZES: [usize; 2] = [1_000, 10_000];
const TICKS: usize = 15;
/// Only some calls meet a slow case, so a tick's time is the mean over this many units.
const ASKERS: usize = 20;

pub fn measure() -> Vec<Figure> {
    println!("\nquestions in a battle, microseconds a call");
    let by_size = SIZES.map(|size| {
        let mut battle = Battle::joined(size);
        [(); TICKS].map(|()| {
            battle.tick();
            ask(&battle)
        })
    });
    let figure = |(at, name): (usize, &str)| {
        let medians = by_size.each_ref().map(|ticks| column_median(ticks, at));
        (format!("{name}_growth"), print_growth(name, SIZES, medians))
    };
    ["preview", "action_bar"].into_iter().enumerate().map(figure).collect()
}

/// The time of a preview of a unit's first ability at the enemy that it faces, and of its bar.
fn ask(Battle { world, heroes }: &Battle) -> [f64; 2] {
    let mut times = [0.0; 2];
    for (at, &hero) in heroes.iter().enumerate().take(ASKERS) {
        let enemy = heroes[at / 10 * 10 + (at + 5) % 10];
        let mut bar = Vec::new();
        times[1] += microseconds(|| bar = world.action_bar(hero).unwrap());
        let order = Order::activate(hero, bar[0].ability).at(enemy);
        times[0] += microseconds(|| world.preview(order).unwrap());
    }
    times.map(|time| time / ASKERS as f64)
}
