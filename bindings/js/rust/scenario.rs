//! Scenarios, and the names that a log gives entities.

use lockcast::inspect::{Names, is_notable, sentence};
use lockcast::scenario::{Failure, Outcome, Source};
use lockcast::{Entity, Rules, Scenario, Tick};
use wasm_bindgen::JsValue;

use crate::call::Call;
use crate::fault::Answer;
use crate::game::Hosted;
use crate::handles::{Handle, Owned};
use crate::output::{List, ToJs};
use crate::rules::Files;
use crate::view::Holder;

pub fn create(call: &Call) -> Answer {
    answer! { call;
        from_toml(text: String) => Owned(Scenario::from_toml(&text)?),
        from_json(text: String) => Owned(Scenario::from_json(&text)?),
        from_files(path: String, files: Files) => {
            let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
            Owned(Source::from_files(&path, &files).compile()?)
        },
        names(rules: Rules, entities: Vec<(String, Entity)>) =>
            Owned(Names::new(&rules, entities.iter().map(|(name, entity)| (name.as_str(), *entity)))),
    }
}

pub fn call(call: &Call) -> Answer {
    let handle: Handle<Scenario> = call.take("this")?;
    let scenario = handle.read()?;
    answer! { call.under(scenario.rules());
        rules() => Owned(scenario.rules().clone()),
        seed() => scenario.seed(),
        ticks() => scenario.ticks(),
        has_ending() => scenario.has_ending(),
        entity(name: String) => scenario.entity(&name),
        entities() => List(scenario.entities()),
        players() => scenario.players(),
        commands(tick: Tick) => scenario.commands(tick).to_vec(),
        expectations() => List(scenario.expectations().map(|(tick, location)| object!(None; tick: tick, location: location))),
        check(world: Holder) => world.with_hosted(|Hosted(it)| Ok(scenario.check_with(same_rules(&scenario, &it.world)?, &it.game)))?,
        outcome(world: Holder) => match world.is_lent() {
            true => world.with_view(&mut |world| call.give(scenario.outcome(same_rules(&scenario, world)?)))?,
            false => world.with_hosted(|Hosted(it)| call.give(scenario.outcome_with(same_rules(&scenario, &it.world)?, &it.game)))?,
        },
    }
}

/// A scenario's formulas hold ids, which mean nothing to other rules.
fn same_rules<'a>(
    scenario: &Scenario,
    world: &'a lockcast::View,
) -> Result<&'a lockcast::View, lockcast::Error> {
    let is_same = scenario.rules().fingerprint() == world.rules().fingerprint();
    is_same.then_some(world).ok_or(lockcast::Error::OtherRules("world"))
}

pub fn names(call: &Call) -> Answer {
    let handle: Handle<Names> = call.take("this")?;
    let mut names = handle.write()?;
    answer! { call;
        entity(entity: Entity) => names.entity(entity).into_owned(),
        learn(world: Holder) => world.with_view(&mut |world| {
            names.learn(world);
            call.give(())
        })?,
        log(world: Holder) => world.with_view(&mut |world| {
            let notable = world.events().filter(|event| is_notable(event, world.rules()));
            call.under(world.rules()).give(List(notable.map(|event| (event, sentence(&event, &names)))))
        })?,
    }
}

impl ToJs for Failure {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules; tick: self.tick(), message: self.message(), actual: self.actual().to_vec(), location: self.location())
    }
}

records! {
    Outcome { tick decided winner }
}
