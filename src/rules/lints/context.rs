//! `other`, `event` and `point` where nothing sets them, and `source` in the game's intercepts.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::{Actions, Linter, Observation, key, owner};
use crate::def::{Action, InterceptKind, Recipients, TargetKind, TriggerKind};
use crate::diagnostic::{Code, Path, PathSegment, Problem};
use crate::formula::EventNumber;
use crate::vocabulary::EventKind;

/// The places that apply each effect or send to each named selector, by its section and name.
type Appliers<'a> = BTreeMap<(&'a str, &'a str), Vec<&'a Path>>;

impl<'a> Linter<'a> {
    pub(super) fn unset_context(&mut self, actions: &Actions<'a>) {
        const MAX_APPLIERS: usize = 64;
        let mut appliers = Appliers::new();
        for (path, action) in actions {
            let effect = action.apply.as_deref().map(|name| ("effects", name));
            let selector = self.selector_of(action).map(|name| ("selectors", name));
            effect
                .into_iter()
                .chain(selector)
                .for_each(|it| appliers.entry(it).or_default().push(path));
        }
        for (path, observation) in self.observations {
            let (word, help) = match observation {
                Observation::Other => {
                    ("other", "it is the other party of a trigger's or an intercept's event")
                }
                Observation::Event(_) => {
                    ("event", "its numbers are those of a trigger's or an intercept's event")
                }
                Observation::Point => {
                    ("point", "a cast with `kind = \"point\"` has one, and so has a projectile")
                }
                Observation::Source => {
                    self.source_of_the_games(path);
                    continue;
                }
                _ => continue,
            };
            // An effect is applied in the context of whatever applies it, which may be the game.
            let is_set = self.sets(path, observation).unwrap_or_else(|| {
                let places = appliers.get(&owner(path)).map_or(&[][..], Vec::as_slice);
                !(1..=MAX_APPLIERS).contains(&places.len())
                    || self.mentioned.contains(owner(path).1)
                    || places.iter().any(|place| self.sets(place, observation) != Some(false))
            });
            if !is_set {
                let what = if word == "event" {
                    "this number of `event`".into()
                } else {
                    format!("`{word}`")
                };
                let problem = Problem::new(Code::UnsetContext, format!("nothing sets {what} here"));
                self.warn(path.clone(), problem.help(help));
            }
        }
    }

    /// The named selector that an action is for, unless a formula reads that one too.
    fn selector_of(&self, action: &'a Action) -> Option<&'a str> {
        let Some(Recipients::Role(role)) = &action.to else { return None };
        let name = role.bare_name()?;
        let id = self.tables.selectors.names().find(name)?;
        (!self.tables.usage.gathered.contains(&id)).then_some(name)
    }

    /// `None` where that is up to whoever applies the effect, or uses the selector.
    fn sets(&self, path: &Path, observation: &Observation) -> Option<bool> {
        let ((section, name), (_, keys)) = (owner(path), path.split());
        let is_point = matches!(observation, Observation::Point);
        Some(match (section, key(keys.first()), keys.get(1)) {
            ("abilities", ..) => {
                is_point && self.definitions.abilities.get(name)?.target.kind == TargetKind::Point
            }
            ("projectiles", "on_hit" | "on_end" | "when", _) => is_point,
            ("effects", "triggers", Some(&PathSegment::Index(index))) => {
                has(self.definitions.effects.get(name)?.triggers.get(index)?.on, observation)
            }
            ("effects", "intercepts", _) => true,
            // An entity that despawns leaves its place as the point.
            ("effects", "on_end", _) => is_point,
            ("effects", "on_period" | "on_expire" | "active_when" | "aura", _)
            | ("units", "bot", _) => false,
            ("effects" | "selectors", ..) => return None,
            _ => true,
        })
    }

    /// There it is the carrier, which is right for a caster's or a dealer's own intercepts.
    fn source_of_the_games(&mut self, path: &Path) {
        use InterceptKind::{Apply, Damage, Heal, Interrupt, Push, Struck, Targeted, Teleport};
        let Some(&PathSegment::Index(index)) = path.0.get(2) else { return };
        let on = self.definitions.game.intercepts.get(index).map(|intercept| intercept.on);
        if matches!(
            on,
            Some(Damage | Heal | Apply | Targeted | Push | Teleport | Interrupt | Struck)
        ) {
            let message = "in `game.intercepts`, `source` is the recipient itself";
            let help =
                "write `other` for whoever does it to the recipient, or `self` for the recipient";
            self.warn(path.clone(), Problem::new(Code::UnsetContext, message).help(help));
        }
    }
}

/// Whether the event that a trigger hears can have this.
fn has(on: TriggerKind, observation: &Observation) -> bool {
    use EventKind::*;
    let kind = on.event();
    match observation {
        Observation::Other => {
            !matches!(kind, Recharged | Launched | Arrived | Stuck | TagGained | TagLost | Changed)
        }
        Observation::Point => !matches!(
            kind,
            Damaged
                | Healed
                | Died
                | Revived
                | Applied
                | Period
                | Ended
                | Recharged
                | TagGained
                | TagLost
                | Changed
        ),
        Observation::Event(EventNumber::Amount) => !matches!(
            kind,
            Activated
                | Released
                | Completed
                | Interrupted
                | Died
                | Spawned
                | Despawned
                | TagGained
                | TagLost
        ),
        Observation::Event(EventNumber::Absorbed | EventNumber::Overkill | EventNumber::Crit) => {
            kind == Damaged
        }
        Observation::Event(EventNumber::Overheal) => kind == Healed,
        Observation::Event(EventNumber::Prevented) => false,
        _ => true,
    }
}
