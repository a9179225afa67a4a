//! A game written in JavaScript.

use std::cell::RefCell;

use js_sys::Function;
use lockcast::net::{Input, Match, Networked, Simulation};
use lockcast::*;
use wasm_bindgen::{JsCast, JsValue};

use crate::fault::{Answer, Fault};
use crate::input::{Bytes, FromJs, property};
use crate::output::{List, ToJs, key};

scoped_tls::scoped_thread_local! {
    /// The world that the running callback may read.
    pub static LENT: View
}

thread_local! {
    /// The first failure of a callback in the running call. A `calc` has no other way to report one.
    static FAILURE: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

/// Runs a call, which fails if a callback did. Calls nest, since a callback may make its own.
pub fn catching(call: impl FnOnce() -> Answer) -> Answer {
    let outer = FAILURE.take();
    let answer = call();
    FAILURE.replace(outer).map_or(answer, Err)
}

/// What `hostOf` in `game.ts` gives.
#[derive(Clone, Default)]
pub struct JsGame {
    /// Runs one of the `methods`, given its name and its argument.
    invoke: Option<Function>,
    methods: Vec<JsValue>,
    calcs: Vec<String>,
}

impl FromJs for JsGame {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        if value.is_undefined() {
            return Ok(Self::default());
        }
        Ok(Self {
            invoke: property(value, "invoke").dyn_into().ok(),
            methods: Vec::from_js(&property(value, "methods"), rules)?,
            calcs: Vec::from_js(&property(value, "calcs"), rules)?,
        })
    }
}

impl JsGame {
    fn has(&self, method: &'static str) -> bool {
        self.methods.contains(&key(method))
    }

    /// Gives `None` if the game has no such method.
    fn run<T: FromJs>(
        &self,
        method: &'static str,
        world: Option<&View>,
        argument: impl ToJs,
    ) -> Result<Option<T>, Error> {
        let Some(invoke) = self.invoke.as_ref().filter(|_| self.has(method)) else {
            return Ok(None);
        };
        let rules = world.map(View::rules);
        let argument = argument.to_js(rules);
        let invoke = || invoke.call2(&JsValue::UNDEFINED, &key(method), &argument);
        let failed = || format!("the game's `{}` failed", crate::output::camel_case(method));
        let result = world.map_or_else(invoke, |world| LENT.set(world, invoke));
        let result = result.map_err(|thrown| Fault::new("game", failed()).caused_by(thrown));
        let value =
            result.and_then(|it| T::from_js(&it, rules).map_err(|it| it.within(method, "result")));
        value.map(Some).map_err(|fault| {
            FAILURE.with_borrow_mut(|first| _ = first.get_or_insert(fault));
            Error::Game(failed())
        })
    }
}

impl Game for JsGame {
    fn supplies(&self, calc: &str) -> bool {
        self.calcs.iter().any(|it| it == calc)
    }

    fn calc(&self, call: &Calc<'_>, world: &View) -> Num {
        self.run("calc", Some(world), *call).ok().flatten().unwrap_or_default()
    }

    fn hook(
        &mut self,
        hook: &Hook<'_>,
        world: &View,
        outbox: &mut Outbox<'_>,
    ) -> Result<(), Error> {
        let commands: Option<Vec<Command>> = self.run("hook", Some(world), *hook)?;
        commands.into_iter().flatten().try_for_each(|command| outbox.submit(command))
    }

    fn uses_builtin_space(&self) -> bool {
        true
    }
}

impl Networked for JsGame {
    fn save(&self) -> Vec<u8> {
        self.run("save", None, ()).ok().flatten().map_or(Vec::new(), |Bytes(bytes)| bytes)
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        self.run::<JsValue>("load_saved", None, saved).map(drop)
    }

    fn before_tick(&mut self, input: &Input, world: &mut World) -> Result<(), Error> {
        let commands: Option<Vec<Command>> = self.run("before_tick", Some(world), input)?;
        commands.into_iter().flatten().try_for_each(|command| world.submit(command))
    }

    fn is_over(&self, world: &View) -> bool {
        self.run("is_over", Some(world), ()).ok().flatten().unwrap_or(false)
    }
}

/// A [`Match`] whose game is rolled back through its bytes, since a clone shares its state.
pub struct Hosted(pub Match<JsGame>);

impl Hosted {
    pub fn new(world: World, game: JsGame) -> Self {
        Self(Match::new(world, game))
    }
}

impl Simulation for Hosted {
    type Checkpoint = (Checkpoint, Vec<u8>);

    fn world(&self) -> &World {
        &self.0.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.0.world
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        self.0.advance(input)
    }

    fn checkpoint(&mut self) -> Self::Checkpoint {
        (self.0.world.checkpoint(), self.0.save())
    }

    fn restore(&mut self, (checkpoint, saved): &Self::Checkpoint) -> Result<(), Error> {
        self.0.world.restore(*checkpoint).and_then(|()| self.load_saved(saved))
    }

    fn forget_before(&mut self, (checkpoint, _): &Self::Checkpoint) -> Result<(), Error> {
        self.0.world.forget_before(*checkpoint)
    }

    /// A game with no state of its own agrees with a peer that runs a bare world.
    fn checksum(&self) -> u64 {
        if self.0.game.has("save") { self.0.checksum() } else { self.0.world.checksum() }
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        self.0.load_saved(saved)
    }
}

impl ToJs for Situation<'_> {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules;
            source: self.source(),
            owner: self.owner(),
            target: self.target(),
            targets: List(self.targets().iter().copied()),
            other: self.other(),
            point: self.point(),
            ability: self.ability(),
            request: self.request(),
            level: self.level(),
            params: List(self.params()),
            stacks: self.stacks(),
            index: self.index(),
            count: self.count(),
            elapsed_ticks: self.elapsed_ticks(),
            event_amount: self.event_amount(),
        )
    }
}

impl ToJs for Calc<'_> {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        let arguments = List(self.arguments.iter().map(|it| it.to_f64()));
        object!(rules; name: self.name, arguments: arguments, situation: self.situation, tick: self.tick)
    }
}

impl ToJs for &Input {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules;
            messages: List(self.messages.iter().map(|(player, bytes)| (*player, &bytes[..]))),
            departed: self.departed.clone(),
            returned: self.returned.clone(),
        )
    }
}

records! {
    Hook<'_> { name recipient amount situation }
}
