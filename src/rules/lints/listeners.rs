//! Triggers and intercepts that can never fire, and triggers that set each other off.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Actions, Linter, inside, path_to};
use crate::def::{Action, Cause, Choice, InterceptKind, Trigger, TriggerKind};
use crate::diagnostic::{Code, Path, PathSegment, Problem, nearest};
use crate::rules::compile::{Kind, named_by, named_by_intercept};
use crate::rules::declared::with_parents;
use crate::rules::graph;
use crate::vocabulary::EventKind;

type Names = BTreeSet<String>;
type Words<'a> = BTreeSet<&'a str>;

/// What the rules have for filters to match.
#[derive(Default)]
struct Matchable<'a> {
    /// The tags of each kind of definition, with their parents.
    tags: [Words<'a>; 4],
    signals: Words<'a>,
    hooks: Words<'a>,
    lets: Words<'a>,
}

const TAGGED: [Kind; 4] = [Kind::Ability, Kind::Damage, Kind::Effect, Kind::Unit];

impl<'a> Linter<'a> {
    pub(super) fn dead_listeners(&mut self, actions: &Actions<'a>) {
        let (definitions, matchable) = (self.definitions, self.matchable(actions));
        for (name, effect) in &definitions.effects {
            for (index, it) in effect.triggers.iter().enumerate() {
                let path = path_to("effects", name, &["triggers".into(), index.into()]);
                self.filter_tags(
                    &matchable,
                    &path,
                    named_by(it.on.event()),
                    [&it.tags, &it.ability_tags],
                );
                match it.on {
                    TriggerKind::Event(EventKind::Signal) if it.name.is_empty() => {
                        self.any_signal(&path, &matchable)
                    }
                    TriggerKind::Event(EventKind::Signal) => {
                        self.words(&path, &it.name, &matchable.signals, "sends the signal")
                    }
                    TriggerKind::Event(EventKind::Hook) => {
                        self.words(&path, &it.name, &matchable.hooks, "calls the hook")
                    }
                    _ => {}
                }
            }
        }
        let of_effects =
            definitions.effects.iter().filter(|(_, effect)| !effect.intercepts.is_empty());
        let of_effects =
            of_effects.map(|(name, effect)| (path_to("effects", name, &[]), &effect.intercepts));
        for (owner, intercepts) in
            of_effects.chain([(Path(["game".into()].into()), &definitions.game.intercepts)])
        {
            for (index, it) in intercepts.iter().enumerate() {
                let path = inside(&inside(&owner, "intercepts"), index);
                self.filter_tags(
                    &matchable,
                    &path,
                    named_by_intercept(it.on),
                    [&it.tags, &it.ability_tags],
                );
                if it.on == InterceptKind::Param {
                    self.words(&path, &it.name, &matchable.lets, "in an ability's `let` is named");
                }
            }
        }
    }

    fn matchable(&self, actions: &Actions<'a>) -> Matchable<'a> {
        fn tags<'a>(all: impl Iterator<Item = &'a Names>) -> Words<'a> {
            all.flatten().flat_map(|tag| with_parents(tag)).collect()
        }
        let it = self.definitions;
        Matchable {
            tags: [
                tags(it.abilities.values().map(|it| &it.tags)),
                tags(it.damage.values().map(|it| &it.tags)),
                tags(it.effects.values().map(|it| &it.tags)),
                tags(it.units.values().map(|it| &it.tags)),
            ],
            signals: actions.iter().filter_map(|(_, action)| action.signal.as_deref()).collect(),
            hooks: actions.iter().filter_map(|(_, action)| action.hook.as_deref()).collect(),
            lets: it.abilities.values().flat_map(|it| it.lets.keys()).map(String::as_str).collect(),
        }
    }

    /// A listener's `tags` and `ability_tags`.
    fn filter_tags(
        &mut self,
        matchable: &Matchable<'_>,
        path: &Path,
        kinds: &[Kind],
        wanted: [&Names; 2],
    ) {
        for ((key, kinds), wanted) in
            [("tags", kinds), ("ability_tags", &[Kind::Ability])].into_iter().zip(wanted)
        {
            let having =
                TAGGED.iter().zip(&matchable.tags).filter(|(kind, _)| kinds.contains(kind));
            let is_had = |tag: &String| {
                self.is_external(tag) || having.clone().any(|(_, tags)| tags.contains(tag.as_str()))
            };
            let Some(first) = wanted
                .first()
                .filter(|_| !kinds.contains(&Kind::Tag) && !wanted.iter().any(is_had))
            else {
                continue;
            };
            let nouns: Vec<_> = having.map(|(kind, _)| kind.noun()).collect();
            let message =
                format!("this can never fire: no {} has the tag `{first}`", nouns.join(" or "));
            let help = "for a tag that an entity holds, use `when` with `has(...)`";
            self.warn(inside(path, key), Problem::new(Code::NeverFires, message).help(help));
        }
    }

    /// For a trigger that hears every signal. Any name in `game.external` may be one.
    fn any_signal(&mut self, path: &Path, matchable: &Matchable<'_>) {
        let may_be_sent =
            self.mentioned.contains("signal") || !self.definitions.game.external.is_empty();
        if matchable.signals.is_empty() && !may_be_sent {
            let problem =
                Problem::new(Code::NeverFires, "nothing sends a signal, so this never fires");
            self.warn(
                inside(path, "on"),
                problem.help("if the game's own code does, list it in `game.external`"),
            );
        }
    }

    /// `does` completes "nothing ...".
    fn words(&mut self, path: &Path, wanted: &Names, given: &Words<'_>, does: &str) {
        const MAX_COMPARED: usize = 256;
        for name in wanted.iter().filter(|name| !given.contains(name.as_str())) {
            if self.is_supplied(name) {
                continue;
            }
            let meant = nearest(name, given.iter().copied().take(MAX_COMPARED));
            let help = meant.map_or_else(
                || "if the game's own code does, list it in `game.external`".into(),
                |meant| format!("did you mean `{meant}`?"),
            );
            let problem = Problem::new(
                Code::NeverFires,
                format!("nothing {does} `{name}`, so this never hears it"),
            );
            let path = inside(&inside(path, "name"), PathSegment::Member(name.clone()));
            self.warn(path, Problem { suggestion: meant.map(String::from), ..problem.help(help) });
        }
    }

    /// A trigger ignores what descends from itself, but not from another, so each of a ring fires
    /// for every order of the rest.
    pub(super) fn trigger_loops(&mut self) {
        /// Each is compared with every other.
        const MAX_COMPARED: usize = 500;
        let effects = self.definitions.effects.iter().filter(|(name, _)| !self.is_external(name));
        let triggers = effects.flat_map(|(name, effect)| {
            effect.triggers.iter().enumerate().map(move |it| (name, it))
        });
        let open: Vec<_> = triggers
            .filter(|(_, (_, trigger))| is_unfiltered(trigger))
            .take(MAX_COMPARED)
            .collect();
        let sets_off = |(from, (_, (_, trigger))): (usize, &(_, (_, &Trigger)))| {
            let mut actions = Vec::new();
            trigger.actions.iter().for_each(|action| action.walk(&mut |it| actions.push(it)));
            let hears = |to: &usize| {
                *to != from && actions.iter().any(|action| self.hears(open[*to].1.1, action))
            };
            (0..open.len()).filter(hears).collect()
        };
        let needs: Vec<Vec<usize>> = open.iter().enumerate().map(sets_off).collect();
        let paths: Vec<Path> = open
            .iter()
            .map(|(name, (index, _))| {
                path_to("effects", name, &["triggers".into(), (*index).into()])
            })
            .collect();
        let labels: Vec<String> = paths.iter().map(ToString::to_string).collect();
        for cycle in graph::order(&needs).cycles {
            let message = format!(
                "these triggers set each other off: {}",
                graph::describe(&cycle, |index| &labels[index])
            );
            let on = open[cycle[0]].1.1.on.word();
            let help = format!(
                "add `cause = \"cast\"` to each, so that it ignores the `{on}` of other triggers"
            );
            self.warn(paths[cycle[0]].clone(), Problem::new(Code::TriggerLoop, message).help(help));
        }
    }

    /// Whether the event of `action` itself passes the trigger's `on`, `name` and `tags`.
    fn hears(&self, trigger: &Trigger, action: &Action) -> bool {
        let definitions = self.definitions;
        let (name, tags) = match trigger.on {
            TriggerKind::DealtDamage | TriggerKind::Event(EventKind::Damaged)
                if action.damage.is_some() =>
            {
                let name = action.damage_type.as_ref();
                (name, name.and_then(|name| Some(&definitions.damage.get(name)?.tags)))
            }
            TriggerKind::DealtHealing | TriggerKind::Event(EventKind::Healed)
                if action.heal.is_some() =>
            {
                (None, None)
            }
            TriggerKind::Event(EventKind::Applied) if action.apply.is_some() => {
                let name = action.apply.as_ref();
                (name, name.and_then(|name| Some(&definitions.effects.get(name)?.tags)))
            }
            TriggerKind::Event(EventKind::Signal) if action.signal.is_some() => {
                (action.signal.as_ref(), None)
            }
            _ => return false,
        };
        let mut tags = tags.into_iter().flatten().flat_map(|tag| with_parents(tag));
        (trigger.name.is_empty() || name.is_some_and(|name| trigger.name.contains(name)))
            && (trigger.tags.is_empty() || tags.any(|tag| trigger.tags.contains(tag)))
    }
}

/// Whether nothing but its `name` and `tags` keeps it from hearing another trigger's work. One that
/// is `recursive` means to hear it.
fn is_unfiltered(trigger: &Trigger) -> bool {
    (trigger.cause.is_empty() || trigger.cause.contains(&Cause::Trigger))
        && trigger.ability.is_empty()
        && trigger.ability_tags.is_empty()
        && [&trigger.when, &trigger.min_interval, &trigger.uses].iter().all(|it| it.is_none())
        && !trigger.recursive
}
