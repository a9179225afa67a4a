//! One call from JavaScript, and the tables that answer it.

use std::cell::{Cell, OnceCell};

use js_sys::{Array, Reflect};
use lockcast::Rules;
use wasm_bindgen::JsValue;

use crate::fault::{Answer, Fault};
use crate::input::FromJs;
use crate::output::ToJs;

pub struct Call<'a> {
    pub name: &'a str,
    arguments: JsValue,
    taken: Cell<u32>,
    /// What turns names into ids and back.
    rules: OnceCell<Rules>,
}

impl<'a> Call<'a> {
    pub fn new(name: &'a str, arguments: Array) -> Self {
        Self { name, arguments: arguments.into(), taken: Cell::new(0), rules: OnceCell::new() }
    }

    /// From here on, names are those of these rules.
    pub fn under(&self, rules: &Rules) -> &Self {
        self.rules.get_or_init(|| rules.clone());
        self
    }

    /// The next argument. `label` names it in an error.
    pub fn take<T: FromJs>(&self, label: &str) -> Result<T, Fault> {
        let value = Reflect::get_u32(&self.arguments, self.taken.replace(self.taken.get() + 1))?;
        T::from_js(&value, self.rules.get()).map_err(|fault| fault.within(self.name, label))
    }

    pub fn give(&self, value: impl ToJs) -> Answer {
        Ok(value.to_js(self.rules.get()))
    }
}

/// Finds the call's line, takes its arguments, and gives the value of its body.
macro_rules! dispatch {
    ($call:expr; $($name:ident($($argument:ident: $type:ty),*) => $body:expr,)*) => {
        match $call.name {
            $(stringify!($name) => {
                $(let $argument: $type = $call.take(stringify!($argument))?;)*
                $body
            })*
            name => return Err($crate::fault::Fault::unknown_call(name)),
        }
    };
}

/// `dispatch!`, for bodies whose values go back to JavaScript.
macro_rules! answer {
    ($call:expr; $($name:ident($($argument:ident: $type:ty),*) => $body:expr,)*) => {
        dispatch! { $call; $($name($($argument: $type),*) => {
            #[allow(clippy::let_unit_value, reason = "some bodies have no value")]
            let value = $body;
            $call.give(value)
        },)* }
    };
}
