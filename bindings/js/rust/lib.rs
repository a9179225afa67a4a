//! lockcast for JavaScript. The classes and types are in `../src`, and reach this through [`call`].
//!
//! Every argument arrives as a plain JavaScript value and is checked here, so that a wrong one is an
//! error, and never a trap that would leave the module's memory in doubt.

#[macro_use]
mod call;
#[macro_use]
mod output;

mod commands;
mod describe;
mod fault;
mod game;
mod handles;
mod input;
mod present;
mod replay;
mod rules;
mod scenario;
mod session;
mod view;
mod world;

use js_sys::Array;
use wasm_bindgen::prelude::*;

use call::Call;
use fault::{Answer, Fault};

/// Runs the method `name` of the class `kind`. Its object, if it has one, is the first argument.
#[wasm_bindgen]
pub fn call(kind: &str, name: &str, arguments: Array) -> Result<JsValue, JsValue> {
    let call = &Call::new(name, arguments);
    game::catching(|| route(kind, call)).map_err(|fault| fault.into_js())
}

fn route(kind: &str, call: &Call) -> Answer {
    match kind {
        "view" => view::call(call),
        "ask" => view::ask(call),
        "world" => world::call(call),
        "new_world" => world::create(call),
        "rules" => rules::call(call),
        "new_rules" => rules::create(call),
        "scenario" => scenario::call(call),
        "new_scenario" => scenario::create(call),
        "names" => scenario::names(call),
        "new_action" => commands::compile(call),
        "cue_feed" => present::cue_feed(call),
        "motion" => present::motion(call),
        "new_presentation" => present::create(call),
        "recorder" => replay::recorder(call),
        "replay" => replay::call(call),
        "playback" => replay::playback(call),
        "new_replay" => replay::create(call),
        "session" => session::call(call),
        "new_session" => session::create(call),
        "leave_session" => session::leave(call),
        _ => Err(Fault::unknown_call(kind)),
    }
}

/// Drops an object, as soon as no call is using it.
#[wasm_bindgen]
pub fn free(id: f64) {
    handles::remove(id);
}
