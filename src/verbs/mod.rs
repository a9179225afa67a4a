//! The verbs of the language. Each has its keys, its checks and its behaviour in one place.
//!
//! The rules' compiler and the simulation both call into this module, and it calls back into both.

mod abilities;
mod attributes;
mod effects;
mod entities;
mod instances;
mod lists;
mod messages;
mod movement;
mod ties;

use alloc::boxed::Box;
use alloc::collections::BTreeSet;

pub(crate) use effects::Apply;

use crate::command::ActionRef;
use crate::def;
use crate::diagnostic::Reporting;
use crate::rules::{Compiler, Use};
use crate::sim::Sim;
use crate::state::rows::Context;
use crate::vocabulary::{Entity, Operation, TagId};

/// What a verb compiles to.
pub(crate) trait Behaviour: Sized {
    /// The value of the verb's own key.
    type Written;
    /// [`Entity`] if it does nothing without a recipient, and otherwise `Option<Entity>`.
    type Recipient: Recipient;
    /// The other keys that it takes, besides those that every action does.
    const TAKES: &'static [&'static str] = &[];
    /// Whether the host's action happens in the commands phase, ahead of the tick's orders.
    const IMMEDIATE: bool = false;

    /// Reports each fault to the compiler, and gives a placeholder for it.
    fn compile(compiler: &mut Compiler<'_>, written: &Self::Written, action: &def::Action) -> Self;

    /// The recipient exists, and has passed the action's `when`.
    fn run(&self, sim: &mut Sim<'_>, recipient: Self::Recipient, call: Call<'_>);

    /// Runs in place of [`run`](Self::run) when `when` fails.
    fn otherwise(&self, _: &mut Sim<'_>, _: Self::Recipient, _: Call<'_>) {}
}

/// The action that is running.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub action: &'a ActionRef,
    pub context: &'a Context,
    /// The context as it was before the recipients were found.
    pub outer: &'a Context,
}

/// What the compiler knows of a verb.
pub(crate) struct Syntax {
    pub key: &'static str,
    pub takes: &'static [&'static str],
    pub needs_recipient: bool,
    pub is_stated: fn(&def::Action) -> bool,
    /// `None` if the action does not state this verb.
    pub compile: fn(&mut Compiler<'_>, &def::Action) -> Option<Verb>,
}

/// Each verb is `field of def::Action as "key" => module::Type`. The other fields follow, so that
/// one which is in neither list does not compile.
macro_rules! verbs {
    ($($field:ident as $key:literal => $module:ident::$verb:ident,)* ; $($other:ident),* $(,)?) => {
        #[derive(Debug)]
        pub(crate) enum Verb {
            $($verb($module::$verb),)*
            /// What `uses` implies. No key states it.
            EndIfSpent,
        }

        pub(crate) const VERBS: &[Syntax] = &[$(Syntax {
            key: $key,
            takes: $module::$verb::TAKES,
            needs_recipient: <<$module::$verb as Behaviour>::Recipient as Recipient>::IS_NEEDED,
            is_stated: |action| action.$field.stated().is_some(),
            compile: |compiler, action| {
                let written = action.$field.stated()?;
                Some(Verb::$verb($module::$verb::compile(compiler, written, action)))
            },
        },)*];

        // If rustc asks for `..` here, a field of `def::Action` is missing from the list below.
        const _: fn(&def::Action) = |&def::Action { $($field: _,)* $($other: _,)* }| {};

        impl Verb {
            pub(crate) fn is_immediate(&self) -> bool {
                match self { $(Self::$verb(_) => $module::$verb::IMMEDIATE,)* Self::EndIfSpent => false }
            }

            /// `wanted` is the result of the action's `when`.
            pub(crate) fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, wanted: bool, call: Call<'_>) {
                match self {
                    $(Self::$verb(verb) => dispatch(verb, sim, recipient, wanted, call),)*
                    Self::EndIfSpent => crate::sim::effects::end_if_spent(sim, call.context),
                }
            }
        }
    };
}

verbs! {
    apply as "apply" => effects::Apply,
    remove as "remove" => effects::Remove,
    dispel as "dispel" => effects::Dispel,
    copy as "copy" => instances::CopyInstances,
    modify_duration as "modify_duration" => instances::ModifyDuration,
    modify_durations as "modify_duration" => instances::ModifyDurations,
    set as "set" => instances::SetVar,
    modify as "modify" => attributes::Modify,
    damage as "damage" => attributes::Damage,
    heal as "heal" => attributes::Heal,
    add_tag as "add_tag" => entities::AddTag,
    remove_tag as "remove_tag" => entities::RemoveTag,
    grant_ability as "grant_ability" => abilities::Grant,
    grant_last as "grant_ability" => abilities::GrantLast,
    revoke_ability as "revoke_ability" => abilities::Revoke,
    modify_cooldown as "modify_cooldown" => abilities::ModifyCooldown,
    modify_cooldowns as "modify_cooldown" => abilities::ModifyCooldowns,
    echo as "echo" => abilities::Echo,
    activate as "activate" => abilities::Activate,
    move_to as "move" => movement::Move,
    chase as "chase" => movement::Chase,
    stop as "stop" => movement::Stop,
    interrupt as "interrupt" => abilities::Interrupt,
    revive as "revive" => attributes::Revive,
    despawn as "despawn" => entities::Despawn,
    team as "team" => entities::SetTeam,
    launch as "launch" => entities::Launch,
    spawn as "spawn" => entities::Spawn,
    link as "link" => ties::Link,
    unlink as "unlink" => ties::Unlink,
    attach as "attach" => ties::Attach,
    detach as "detach" => ties::Detach,
    push as "push" => movement::Push,
    stop_push as "stop_push" => movement::StopPush,
    teleport as "teleport" => movement::Teleport,
    cue as "cue" => messages::Cue,
    hook as "hook" => messages::Hook,
    signal as "signal" => messages::Signal,
    actions as "do" => lists::Do,
    ;
    to, source, when, after, repeat, detached,
    stacks, params, level, duration, while_casting, own, count, from, take, effect, refill, like, hidden,
    add, multiply, override_with, at_least, at_most,
    damage_type, key, by, keep, reach, engage, sight, repeats, stop_at_walls, at, toward, amount, lets, otherwise,
}

impl Verb {
    /// Stands in for a verb that is missing. Rules with one are never run.
    pub(crate) const PLACEHOLDER: Self = Self::Stop(movement::Stop);
}

#[inline]
fn dispatch<V: Behaviour>(
    verb: &V,
    sim: &mut Sim<'_>,
    recipient: Option<Entity>,
    wanted: bool,
    call: Call<'_>,
) {
    match V::Recipient::of(recipient) {
        Some(recipient) if wanted => verb.run(sim, recipient, call),
        Some(recipient) => verb.otherwise(sim, recipient, call),
        None => {}
    }
}

pub(crate) trait Recipient: Sized {
    const IS_NEEDED: bool;

    fn of(recipient: Option<Entity>) -> Option<Self>;
}

impl Recipient for Entity {
    const IS_NEEDED: bool = true;

    fn of(recipient: Option<Entity>) -> Option<Self> {
        recipient
    }
}

impl Recipient for Option<Entity> {
    const IS_NEEDED: bool = false;

    fn of(recipient: Option<Entity>) -> Option<Self> {
        Some(recipient)
    }
}

/// A field of [`def::Action`] that can hold a verb.
trait Stated {
    type Value;

    fn stated(&self) -> Option<&Self::Value>;
}

impl<T> Stated for Option<T> {
    type Value = T;

    fn stated(&self) -> Option<&T> {
        self.as_ref()
    }
}

impl Stated for bool {
    type Value = ();

    fn stated(&self) -> Option<&()> {
        self.then_some(&())
    }
}

impl<T> Stated for BTreeSet<T> {
    type Value = Self;

    fn stated(&self) -> Option<&Self> {
        (!self.is_empty()).then_some(self)
    }
}

const OPERATIONS: &[&str] = &["add", "multiply", "override", "at_least", "at_most"];

/// The values of [`OPERATIONS`].
fn magnitudes(action: &def::Action) -> [&Option<def::Formula>; 5] {
    [&action.add, &action.multiply, &action.override_with, &action.at_least, &action.at_most]
}

/// How the magnitude of a change to a time is used.
fn time_use(operation: Operation) -> Use {
    if operation == Operation::Multiply { Use::NUMBER } else { Use::SHIFT }
}

fn tags_of(compiler: &mut Compiler<'_>, key: &'static str, tagged: &def::Tagged) -> Box<[TagId]> {
    compiler.at(key, |compiler| {
        if tagged.tags.is_empty() {
            compiler.meaningless("tags", "lists none, so nothing can match");
        }
        compiler.ids("tags", &tagged.tags)
    })
}

fn saturated(count: u32) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX)
}
