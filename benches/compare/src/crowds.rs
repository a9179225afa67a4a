//! Crowds whose cost should grow in step with their size, each at two sizes.

use lockcast::scenario::Scenario;
use lockcast::{Tick, World};

use crate::Figure;
use crate::timing::{microseconds, print_growth};

const SIZES: [usize; 2] = [500, 5_000];
const RULES: &str = include_str!("crowds.toml");
const HERO: &str = r#"{ name = "hero", team = 1, position = [0, 0] }"#;

/// A name, and the scenario for a size.
pub type Shape = (&'static str, fn(usize) -> Scenario);

pub const SHAPES: [Shape; 8] = [
    ("horde", horde),
    ("far_armies", far_armies),
    ("hostile_auras", hostile_auras),
    ("choosy_auras", choosy_auras),
    ("world_auras", world_auras),
    ("volley", volley),
    ("piercing", piercing),
    ("corpses", corpses),
];

pub fn measure() -> Vec<Figure> {
    println!("\ncrowds, microseconds for the whole scenario");
    let figure = |(name, shape): Shape| {
        let times = SIZES.map(|size| least_time(&shape(size)));
        (format!("{name}_growth"), print_growth(name, SIZES, times))
    };
    SHAPES.map(figure).into()
}

/// The best of five plays, or of as many as start within a second.
fn least_time(scenario: &Scenario) -> f64 {
    let mut times = Vec::new();
    while times.len() < 5 && times.iter().sum::<f64>() < 1e6 {
        times.push(microseconds(|| {
            let mut world = scenario.world(0).unwrap();
            (0..scenario.ticks()).for_each(|_| step(scenario, &mut world));
        }));
    }
    times.into_iter().fold(f64::MAX, f64::min)
}

/// Runs the next tick, with the script's commands for it.
pub fn step(scenario: &Scenario, world: &mut World) {
    for command in scenario.commands(world.tick() + 1) {
        world.submit(command.clone()).unwrap();
    }
    world.step().unwrap();
}

fn scenario(rules: &str, ticks: Tick, entities: &[&str], script: &str) -> Scenario {
    let entities = entities.join(", ");
    let play = format!("ticks = {ticks}\nentities = [{entities}]\nscript = [{script}]");
    Scenario::from_toml(&format!("{RULES}{rules}\n[scenario]\n{play}")).unwrap()
}

/// A square of `size` units on team 2, with these further `keys`.
fn mob(size: usize, corner: [i32; 2], side: f64, keys: &str) -> String {
    let spacing = side / (size as f64).sqrt();
    let layout = format!("count = {size}, position = {corner:?}, spacing = {spacing:.4}");
    format!(r#"{{ name = "mob", team = 2, {layout}, {keys} }}"#)
}

/// Bots close in on one hero.
fn horde(size: usize) -> Scenario {
    scenario("", 10, &[HERO, &mob(size, [3, 3], 10.0, r#"unit = "Biter""#)], "")
}

/// Bots that can see any distance look for the nearest enemy across a gap.
fn far_armies(size: usize) -> Scenario {
    let army = |team: u16, side: i32| {
        let layout = format!("position = [{}, 0], spacing = [{}, 3]", 50 * side, 3 * side);
        format!(r#"{{ unit = "Biter", team = {team}, count = {}, {layout} }}"#, size / 2)
    };
    scenario("", 4, &[&army(1, -1), &army(2, 1)], "")
}

/// Everyone in a clump has an aura that only the hero qualifies for.
fn hostile_auras(size: usize) -> Scenario {
    let rules = r#"[effects.Stench]
        duration = "infinite"
        aura = { effect = "Marked", relation = "enemy", radius = 3 }"#;
    scenario(rules, 10, &[HERO, &mob(size, [0, 0], 0.5, r#"effects = "Stench""#)], "")
}

/// Everyone in a clump has an aura for the wounded, and nobody is.
fn choosy_auras(size: usize) -> Scenario {
    let rules = r#"[effects.Care]
        duration = "infinite"
        aura = { effect = "Marked", relation = "ally", radius = 3, when = "target.Health < 9" }"#;
    scenario(rules, 10, &[&mob(size, [0, 0], 0.5, r#"effects = "Care""#)], "")
}

/// Every ally has the same aura, which has no radius.
fn world_auras(size: usize) -> Scenario {
    let rules = r#"[effects.Banner]
        duration = "infinite"
        aura = { effect = "Marked", relation = "ally" }"#;
    let side = 3.0 * (size as f64).sqrt();
    scenario(rules, 4, &[&mob(size, [0, 0], side, r#"effects = "Banner""#)], "")
}

/// A clump shoots, so that each shot starts among its allies.
fn volley(size: usize) -> Scenario {
    let rules = r#"[projectiles]
        Shot = { speed = 1, radius = 0.5, on_hit = { damage = 1 } }
        [abilities.Shoot]
        target = { kind = "entity", relation = "enemy" }
        on_release = { launch = "Shot" }"#;
    let script = r#"{ at = 1, activate = "Shoot", by = "mob", target = "hero" }"#;
    scenario(rules, 20, &[HERO, &mob(size, [20, 0], 2.0, r#"abilities = "Shoot""#)], script)
}

/// Ten wide shots pass through a clump.
fn piercing(size: usize) -> Scenario {
    let rules = "[projectiles]
        Wave = { speed = 5, turn = 0, radius = 3, pierce = 100000, on_hit = { damage = 1 } }";
    let script = r#"{ at = 1, launch = "Wave", source = "hero", to = "mob1", repeat = 10 }"#;
    scenario(rules, 60, &[HERO, &mob(size, [3, -1], 2.0, "")], script)
}

/// For `size` ticks, units spawn and die on one spot, under an area that pulses.
fn corpses(size: usize) -> Scenario {
    let rules = r#"[units.Rat]
        attributes = { Health = 1 }
        [effects.Nest]
        duration = "infinite"
        period = "1t"
        on_period = { spawn = "Rat", at = [1, 1], to = "self", repeat = 5 }
        [effects.Fire]
        duration = "infinite"
        period = "1t"
        on_period = { damage = 5, to = { around = "self", radius = 3, relation = "enemy" } }"#;
    let fire = r#"{ team = 1, position = [0, 0], effects = "Fire" }"#;
    let nest = r#"{ team = 2, position = [50, 0], effects = "Nest" }"#;
    scenario(rules, size as Tick, &[fire, nest], "")
}
