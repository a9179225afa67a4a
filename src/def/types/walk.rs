//! Visiting every action in some definitions.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Action, Definitions, Place};
use crate::diagnostic::PathSegment;

/// Gives `$visit` each list of actions that is inside no action, and the path to it. It is a macro
/// so that one walk serves both kinds of borrow.
macro_rules! outer_lists {
    ($definitions:expr, $visit:expr $(, $mut:tt)?) => {{
        let Definitions { game, effects, abilities, projectiles, .. } = $definitions;
        for (index, intercept) in (&$($mut)? game.intercepts).into_iter().enumerate() {
            $visit(&$($mut)? intercept.actions, &["game".into(), "intercepts".into(), index.into(), "do".into()]);
        }
        for (name, it) in effects {
            let at = |steps: &[PathSegment]| [&["effects".into(), name.into()], steps].concat();
            $visit(&$($mut)? it.on_apply, &at(&["on_apply".into()]));
            $visit(&$($mut)? it.on_period, &at(&["on_period".into()]));
            $visit(&$($mut)? it.on_expire, &at(&["on_expire".into()]));
            $visit(&$($mut)? it.on_end, &at(&["on_end".into()]));
            if let Some(stacking) = &$($mut)? it.stacking {
                $visit(&$($mut)? stacking.on_full, &at(&["stacking".into(), "on_full".into()]));
            }
            for (index, trigger) in (&$($mut)? it.triggers).into_iter().enumerate() {
                $visit(&$($mut)? trigger.actions, &at(&["triggers".into(), index.into(), "do".into()]));
            }
            for (index, intercept) in (&$($mut)? it.intercepts).into_iter().enumerate() {
                $visit(&$($mut)? intercept.actions, &at(&["intercepts".into(), index.into(), "do".into()]));
            }
        }
        for (name, it) in abilities {
            let at = |key: &'static str| ["abilities".into(), name.into(), key.into()];
            $visit(&$($mut)? it.on_start, &at("on_start"));
            $visit(&$($mut)? it.on_release, &at("on_release"));
            $visit(&$($mut)? it.on_channel, &at("on_channel"));
            $visit(&$($mut)? it.on_complete, &at("on_complete"));
            $visit(&$($mut)? it.on_interrupt, &at("on_interrupt"));
        }
        for (name, it) in projectiles {
            $visit(&$($mut)? it.on_hit, &["projectiles".into(), name.into(), "on_hit".into()]);
            $visit(&$($mut)? it.on_end, &["projectiles".into(), name.into(), "on_end".into()]);
        }
    }};
}

impl Definitions {
    /// Visits every action, with its path.
    pub(crate) fn walk_actions<'a>(&'a self, visit: &mut impl FnMut(&'a Action, &[PathSegment])) {
        let mut list =
            |actions: &'a Vec<Action>, path: &[PathSegment]| walk_list(actions, path, visit);
        outer_lists!(self, list);
    }

    /// Drops the keys whose default depends on where they stand, if they are at it.
    pub(crate) fn drop_implied(&mut self) {
        for damage in self.damage.values_mut() {
            damage.attribute.take_if(|attribute| Some(&*attribute) == self.game.life.as_ref());
        }
        let list = |actions: &mut Vec<Action>, _: &[PathSegment]| {
            for action in actions {
                // Inside another action, the default is that one's recipient.
                action.to.take_if(|to| *to == "target".into());
                action.drop_implied();
            }
        };
        outer_lists!(self, list, mut);
    }
}

fn walk_list<'a>(
    actions: &'a [Action],
    path: &[PathSegment],
    visit: &mut impl FnMut(&'a Action, &[PathSegment]),
) {
    for (index, action) in actions.iter().enumerate() {
        action.walk_from(&[path, &[index.into()]].concat(), visit);
    }
}

impl Action {
    /// Visits this action and all those inside it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        self.walk_from(&[], &mut |action, _| visit(action));
    }

    fn walk_from<'a>(
        &'a self,
        path: &[PathSegment],
        visit: &mut impl FnMut(&'a Self, &[PathSegment]),
    ) {
        visit(self, path);
        if let Some(actions) = &self.actions {
            walk_list(actions, &[path, &["do".into()]].concat(), visit);
            walk_list(&self.otherwise, &[path, &["else".into()]].concat(), visit);
        }
        if let Some(push) = &self.push {
            walk_list(&push.on_end, &[path, &["push".into(), "on_end".into()]].concat(), visit);
        }
    }

    fn drop_implied(&mut self) {
        self.stacks.take_if(|stacks| self.apply.is_some() && *stacks == 1.into());
        self.by.take_if(|by| self.activate.is_some() && *by == "self".into());
        self.at.take_if(|at| self.launch.is_some() && *at == Place::Role("source".into()));
        let pushed = self.push.iter_mut().flat_map(|push| &mut push.on_end);
        self.actions
            .iter_mut()
            .flatten()
            .chain(&mut self.otherwise)
            .chain(pushed)
            .for_each(Self::drop_implied);
    }

    /// The cue, hook, signal, link, key and param names that it and those inside it give.
    pub(crate) fn words(&self) -> Vec<&str> {
        let mut words = Vec::new();
        self.walk(&mut |action| {
            let sent =
                [&action.cue, &action.hook, &action.signal, &action.link].into_iter().flatten();
            let params = action.params.keys().chain(action.lets.keys());
            words.extend(sent.chain(params).chain([&action.key]).map(String::as_str));
        });
        words
    }
}
