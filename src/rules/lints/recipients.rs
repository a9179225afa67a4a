//! Actions that can reach nobody, and projectiles that cannot strike whom they are aimed at.

use alloc::format;
use alloc::string::String;

use super::{Linter, inside, path_to};
use crate::def::{
    Ability, Action, Choice, Hits, Place, Recipients, Relation, Role, Selector, TargetKind,
};
use crate::diagnostic::{Code, Path, Problem};
use crate::verbs::VERBS;

/// Who an action is for, as far as the rules show.
#[derive(Clone, Copy, PartialEq)]
enum Who {
    Nobody,
    Somebody(Relation),
}

const ANYBODY: Who = Who::Somebody(Relation::Any);

#[derive(Clone, Copy)]
struct Scope {
    target: Who,
    /// For an action with no `to`.
    default: Who,
}

impl Scope {
    fn of(target: Who) -> Self {
        Self { target, default: target }
    }
}

/// Is given an action, its path, whom it is for, and the scope that it is in.
type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Linter<'a>, &'a Action, &Path, Who, Scope);

impl<'a> Linter<'a> {
    pub(super) fn recipients(&mut self) {
        let visit: Visit<'_, 'a> = &mut |this, action, path, who, scope| {
            let mut stated = VERBS.iter().filter(|verb| (verb.is_stated)(action));
            let is_idle = action.to.is_some() && action.to != Some("target".into());
            // `link` is also a key of `spawn`, and `unlink` is about the source.
            let needs_one = (stated.all(|verb| verb.needs_recipient) && action.unlink.is_none())
                || action.effect.is_some();
            if who == Who::Nobody && (needs_one || is_idle) {
                let help = match action.to {
                    None if scope.target == Who::Nobody => {
                        "add `to = \"self\"`, or a selector `around = \"point\"`"
                    }
                    _ => {
                        "there is no `target` here: use `self`, or a selector `around = \"point\"`"
                    }
                };
                let message =
                    "this action can never have a recipient, since there is only a point here";
                this.warn(path.clone(), Problem::new(Code::NoRecipient, message).help(help));
            }
        };
        let (definitions, scope) = (self.definitions, Scope::of(Who::Nobody));
        for (name, ability) in
            definitions.abilities.iter().filter(|it| it.1.target.kind == TargetKind::Point)
        {
            self.each_of_ability(name, ability, scope, visit);
        }
        for (name, projectile) in &definitions.projectiles {
            self.each(
                &projectile.on_end,
                &path_to("projectiles", name, &["on_end".into()]),
                scope,
                visit,
            );
        }
    }

    pub(super) fn aims(&mut self) {
        let definitions = self.definitions;
        let visit: Visit<'_, 'a> = &mut |this, action, path, who, scope| {
            let who = match &action.toward {
                None => who,
                Some(Place::Role(role)) if role.bare_name() == Some("target") => {
                    this.reached(action, scope).1
                }
                Some(_) => return,
            };
            let launched = action.launch.as_ref().filter(|_| action.source.is_none());
            let Some((name, projectile)) =
                launched.and_then(|it| definitions.projectiles.get_key_value(it))
            else {
                return;
            };
            let aimed = match (who, projectile.relation) {
                (Who::Somebody(aimed @ Relation::Ally), Relation::Enemy)
                | (Who::Somebody(aimed @ Relation::Enemy), Relation::Ally) => aimed,
                _ => return,
            };
            // One that pierces is for those on the way, and one with no `on_hit` only flies.
            let is_for_target = projectile.pierce == 0.into() && !projectile.on_hit.is_empty();
            if is_for_target && projectile.hits == Hits::Any && !this.is_external(name) {
                let (aimed, struck) = (aimed.word(), projectile.relation.word());
                let message =
                    format!("`{name}` is aimed at an {aimed}, and strikes only an {struck}");
                let help =
                    format!("give the projectile `relation = \"{aimed}\"` or `hits = \"target\"`");
                this.warn(
                    inside(path, "launch"),
                    Problem::new(Code::CannotStrike, message).help(help),
                );
            }
        };
        if definitions.projectiles.is_empty() {
            return;
        }
        for (name, ability) in &definitions.abilities {
            let is_aimed = ability.target.kind == TargetKind::Entity;
            let target = if is_aimed { Who::Somebody(ability.target.relation) } else { ANYBODY };
            self.each_of_ability(name, ability, Scope::of(target), visit);
        }
        for (name, effect) in &definitions.effects {
            let lists = [
                ("on_apply", &effect.on_apply),
                ("on_period", &effect.on_period),
                ("on_expire", &effect.on_expire),
                ("on_end", &effect.on_end),
            ];
            for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
                self.each(
                    list,
                    &path_to("effects", name, &[key.into()]),
                    Scope::of(ANYBODY),
                    visit,
                );
            }
            let triggers =
                effect.triggers.iter().map(|it| &it.actions).enumerate().map(|it| ("triggers", it));
            let intercepts = effect
                .intercepts
                .iter()
                .map(|it| &it.actions)
                .enumerate()
                .map(|it| ("intercepts", it));
            for (key, (index, list)) in triggers.chain(intercepts) {
                let path = path_to("effects", name, &[key.into(), index.into(), "do".into()]);
                self.each(list, &path, Scope::of(ANYBODY), visit);
            }
        }
        for (name, projectile) in &definitions.projectiles {
            for (key, list) in [("on_hit", &projectile.on_hit), ("on_end", &projectile.on_end)] {
                self.each(
                    list,
                    &path_to("projectiles", name, &[key.into()]),
                    Scope::of(ANYBODY),
                    visit,
                );
            }
        }
    }

    fn each_of_ability(
        &mut self,
        name: &String,
        ability: &'a Ability,
        scope: Scope,
        visit: Visit<'_, 'a>,
    ) {
        let lists = [
            ("on_start", &ability.on_start),
            ("on_release", &ability.on_release),
            ("on_channel", &ability.on_channel),
            ("on_complete", &ability.on_complete),
            ("on_interrupt", &ability.on_interrupt),
        ];
        for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            self.each(list, &path_to("abilities", name, &[key.into()]), scope, visit);
        }
    }

    fn each(&mut self, actions: &'a [Action], list: &Path, scope: Scope, visit: Visit<'_, 'a>) {
        for (index, action) in actions.iter().enumerate() {
            let (path, (who, target)) = (inside(list, index), self.reached(action, scope));
            visit(self, action, &path, who, scope);
            if who == Who::Nobody && action.to.is_some() && action.to != Some("target".into()) {
                continue;
            }
            if let Some(inner) = &action.actions {
                let scope = Scope { target, default: who };
                self.each(inner, &inside(&path, "do"), scope, visit);
                self.each(&action.otherwise, &inside(&path, "else"), scope, visit);
            }
            if let Some(push) = action.push.as_ref().filter(|_| who != Who::Nobody) {
                // What follows a push is not for whom the push was.
                let default = if scope.default == scope.target { target } else { scope.default };
                self.each(
                    &push.on_end,
                    &inside(&inside(&path, "push"), "on_end"),
                    Scope { target, default },
                    visit,
                );
            }
        }
    }

    /// Whom an action is for, and who `target` then is.
    fn reached(&self, action: &Action, scope: Scope) -> (Who, Who) {
        let is_target = |role: &Role| role.parts().0 == "target";
        let found = |selector: &Selector| {
            let is_around_target =
                matches!(&selector.around, Some(Place::Role(role)) if is_target(role));
            let is_lost =
                scope.target == Who::Nobody && (is_around_target || selector.jumps.is_some());
            let who = if is_lost { Who::Nobody } else { Who::Somebody(selector.relation) };
            (who, who)
        };
        match &action.to {
            None => (scope.default, scope.target),
            Some(Recipients::Selector(selector)) => found(selector),
            Some(Recipients::Role(role)) => match role.bare_name() {
                Some("target") => (scope.target, scope.target),
                Some(name) => {
                    self.definitions.selectors.get(name).map_or((ANYBODY, scope.target), found)
                }
                None if is_target(role) && scope.target == Who::Nobody => {
                    (Who::Nobody, Who::Nobody)
                }
                _ => (ANYBODY, scope.target),
            },
        }
    }
}
