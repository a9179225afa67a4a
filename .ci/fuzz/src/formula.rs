//! A formula's text, as an amount, a duration, a delay and an attribute.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use lockcast::{Action, Rules, Spawn, World, def};

use crate::{exercise, samples};

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let text = include_str!("../../../tests/suite/snapshots/busy.toml");
    let rules = samples::bounded(Rules::builder().toml("busy", text)).unwrap();
    let mut world = World::new(rules, 0);
    for x in [0, 3] {
        world.spawn(Spawn::new().at([x, 0])).unwrap();
    }
    world
});

pub fn run(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let mut world = WORLD.clone();
    let entities: Vec<_> = ["hero", "dummy"].into_iter().zip(world.entities()).collect();
    let [mut damage, mut apply, mut launch] = [(); 3].map(|()| def::Action::default());
    damage.damage = Some(text.into());
    (apply.apply, apply.duration) = (Some("Burn".into()), Some(text.into()));
    (launch.launch, launch.after) = (Some("Dart".into()), Some(text.into()));
    let compiled = [damage, apply, launch].map(|it| Action::compile(world.rules(), &it, &entities));
    if compiled.iter().any(Result::is_ok) {
        for action in compiled.into_iter().flatten() {
            world.submit(action.by(entities[0].1).to(entities[1].1)).unwrap();
        }
        exercise::world(world);
    }

    let mut definitions = def::Definitions::default();
    definitions.attributes.entry("Power".into()).or_default().default = 3.into();
    definitions.attributes.entry("Derived".into()).or_default().derived = Some(text.into());
    match Rules::from_definitions(&definitions) {
        Ok(rules) => exercise::rules(rules),
        Err(error) => drop(error.to_string()),
    }
}

/// Every quoted string of the project's files that is more than a name.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut quoted = BTreeSet::new();
    for text in samples::texts("toml") {
        let strings = text.split('"').skip(1).step_by(2);
        quoted.extend(strings.filter(|it| it.contains([' ', '('])).map(Vec::from));
    }
    quoted.into_iter().collect()
}
