//! Actions: which keys go together, and those that any verb takes.

use alloc::format;
use alloc::vec::Vec;

use super::Compiler;
use super::numbers::Use;
use crate::def::{self, Recipients, Record};
use crate::diagnostic::{Code, Problem, Reporting, either};
use crate::formula::Role;
use crate::rules::tables::{Action, Actions, To};
use crate::verbs::{Syntax, VERBS, Verb};
use crate::vocabulary::ActionId;

const ANY_VERB: &[&str] = &["to", "source", "when", "after", "repeat", "detached"];

impl Compiler<'_> {
    pub(crate) fn actions(&mut self, key: &'static str, actions: &[def::Action]) -> Actions {
        self.list(key, actions, Self::action)
    }

    pub(crate) fn action(&mut self, action: &def::Action) -> ActionId {
        self.check_keys(action);
        let was_selecting = self.selecting;
        let (after, repeat) = (
            self.maybe("after", &action.after, Use::TIME),
            self.maybe("repeat", &action.repeat, Use::SIZE),
        );
        let compiled = Action {
            after,
            repeat,
            to: self.at("to", |this| match &action.to {
                // It is about the source alone, so a target that is gone must not stop it.
                None if action.unlink.is_some() => To::Role(Role::Source.into()),
                None => To::Default,
                Some(Recipients::Role(role)) => this.recipients(role),
                Some(Recipients::Selector(selector)) => {
                    To::Selector(this.selector(selector).into())
                }
            }),
            source: self.optional("source", &action.source, Self::who),
            when: self.maybe("when", &action.when, Use::NUMBER),
            verb: VERBS
                .iter()
                .find_map(|verb| (verb.compile)(self, action))
                .unwrap_or(Verb::PLACEHOLDER),
            detached: action.detached,
        };
        self.selecting = was_selecting;
        self.add_action(compiled)
    }

    /// An action that a key implies, on `self`. It is named by that key.
    pub(super) fn implied_action(&mut self, verb: Verb) -> ActionId {
        let to = To::Role(Role::Me.into());
        self.add_action(Action {
            verb,
            to,
            source: None,
            when: None,
            after: None,
            repeat: None,
            detached: false,
        })
    }

    fn add_action(&mut self, compiled: Action) -> ActionId {
        self.actions.push(compiled);
        // An action of the game's is compiled apart, and its paths start at itself.
        let root = if self.outside.is_some() { "script." } else { "" };
        self.action_names.add(format!("{root}{}", self.report.path).trim_end_matches('.'))
    }

    #[inline(never)]
    fn check_keys(&mut self, action: &def::Action) {
        let stated = action.stated();
        let all = VERBS.iter().filter(|verb| (verb.is_stated)(action));
        // `link` is a verb by itself, and a key of `spawn`.
        let is_taken = |verb: &&Syntax| all.clone().any(|other| other.takes.contains(&verb.key));
        let verbs: Vec<_> = all.clone().filter(|verb| !is_taken(verb)).collect();
        let [Syntax { key: verb, takes: own_keys, .. }, extras @ ..] = &verbs[..] else {
            let problem = Problem::new(Code::MissingKey, "this action has no verb");
            return self.raise(problem.help(format!("add {}", either(keys_of(|_| true)))));
        };
        for extra in extras {
            self.meaningless(
                extra.key,
                &format!("is a second verb beside `{verb}`; give each its own action"),
            );
        }
        let is_stray =
            |key: &&str| key != verb && !ANY_VERB.contains(key) && !own_keys.contains(key);
        for key in stated.into_iter().filter(is_stray).filter(|_| extras.is_empty()) {
            let takers = keys_of(|verb| verb.takes.contains(&key));
            self.meaningless(key, &format!("goes with {}, not with `{verb}`", either(takers)));
        }
        if !action.otherwise.is_empty() && action.when.is_none() {
            self.meaningless("else", "needs a `when` that can fail");
        }
        if action.detached && action.after.is_none() {
            self.meaningless("detached", "needs an `after`");
        }
    }
}

/// A key that has a plain form and a table form is listed once.
fn keys_of(test: impl Fn(&Syntax) -> bool) -> Vec<&'static str> {
    let mut keys: Vec<_> = VERBS.iter().filter(|verb| test(verb)).map(|verb| verb.key).collect();
    keys.dedup();
    keys
}
