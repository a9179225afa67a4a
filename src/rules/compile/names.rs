//! Looking up names and roles.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use super::Compiler;
use crate::def;
use crate::diagnostic::{Code, PathSegment, Problem, Reporting, either};
use crate::formula::{Column, EntityRef, Hop, Lookup, Role, Symbols};
use crate::rules::declared::Declared;
use crate::rules::tables::To;
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, EffectId, Id, Name, SelectorId, TagId, Tracked,
};

pub(super) const ROLES: [(&str, Role); 4] = [
    ("source", Role::Source),
    ("self", Role::Me),
    ("target", Role::Target),
    ("other", Role::Other),
];

impl Compiler<'_> {
    /// Looks up a name, and counts it as used unless this is its own definition.
    pub(crate) fn look_up<I: Declared>(&mut self, name: &str) -> Lookup<I> {
        let names = I::names(self.declarations);
        let id = names.find(name).ok_or_else(|| {
            if let Some(template) = self.declarations.template::<I>(name) {
                return template.into();
            }
            let candidates =
                names.iter().map(|(_, text)| text).take_while(|_| self.report.suggests());
            let mut problem = Problem::unknown(Code::UnknownName, I::NOUN, name, candidates);
            if I::NOUN == TagId::NOUN && problem.code == Code::UnknownName {
                problem.code = Code::UngivenTag;
                problem.reword(format!("nothing gives the tag `{name}`"));
                return problem
                    .or_help(|| "if the game's own code gives it, list it in `game.tags`".into());
            }
            problem
        })?;
        if !self.report.path.0.starts_with(&[I::SECTION.into(), PathSegment::key(name)]) {
            self.used.insert(id.into());
        }
        Ok(id)
    }

    pub(crate) fn find<I: Declared>(&mut self, name: &str) -> Option<I> {
        self.look_up(name).map_or_else(|problem| self.fail(*problem), Some)
    }

    pub(crate) fn id<I: Declared>(&mut self, key: &'static str, name: &str) -> I {
        self.at(key, |this| this.find(name)).unwrap_or(I::at(0))
    }

    /// Runs `compile` on each member of a set.
    pub(crate) fn members<T: Ord>(
        &mut self,
        key: &'static str,
        names: &BTreeSet<String>,
        mut compile: impl FnMut(&mut Self, &str) -> Option<T>,
    ) -> Box<[T]> {
        let mut members: Box<[T]> = self.at(key, |this| {
            let member = |name: &String| {
                this.at(PathSegment::Member(name.clone()), |this| compile(this, name))
            };
            names.iter().filter_map(member).collect()
        });
        members.sort();
        members
    }

    /// Sorted.
    pub(crate) fn ids<I: Declared>(
        &mut self,
        key: &'static str,
        names: &BTreeSet<String>,
    ) -> Box<[I]> {
        self.members(key, names, Self::find)
    }

    /// In the order written.
    pub(crate) fn effects(&mut self, key: &'static str, names: &[String]) -> Box<[EffectId]> {
        self.list(key, names, |this, name| this.find(name)).into_iter().flatten().collect()
    }

    /// Sorted. Giving a tag is no test of it.
    pub(crate) fn given_tags(&mut self, names: &BTreeSet<String>) -> Box<[TagId]> {
        self.members("tags", names, |this, name| this.declarations.tags.find(name))
    }

    /// The effect, and whether it is instant.
    pub(crate) fn effect_named(&mut self, key: &'static str, name: &str) -> (EffectId, bool) {
        let found = self.at(key, |this| this.find(name));
        (
            found.unwrap_or(EffectId::at(0)),
            found.is_some_and(|id| self.declarations.instant.contains(&id)),
        )
    }

    /// Giving a tag is no test of it.
    pub(crate) fn given_tag(&mut self, key: &'static str, name: &str) -> TagId {
        self.declarations.tags.find(name).unwrap_or_else(|| self.id(key, name))
    }

    /// An attribute whose base something changes.
    pub(crate) fn stored_attribute(&mut self, name: &str) -> AttributeId {
        let id = self.find(name);
        if id.is_some_and(|id| self.declarations.derived.contains(&id)) {
            let message = format!("`{name}` is derived, so nothing can change its base");
            let help = "change what it is derived from, or hold a modifier on it with a `duration`";
            self.raise(Problem::new(Code::DerivedChange, message).help(help));
        }
        id.unwrap_or(AttributeId::at(0))
    }

    /// `game.life`, for `what` changes it.
    pub(crate) fn life(&mut self, what: &str) -> AttributeId {
        match &self.declarations.life {
            Some(life) if self.declarations.attributes.find(life).is_some() => {
                return self.stored_attribute(life);
            }
            // The fault is in `game.life`, and is reported there.
            Some(_) => {}
            None => {
                let problem = Problem::new(Code::MissingKey, format!("{what} needs `game.life`"));
                self.raise(
                    problem.help("name the attribute under `[game]`, as in `life = \"Health\"`"),
                );
            }
        }
        AttributeId::at(0)
    }

    pub(crate) fn word(&mut self, text: &str) -> Name {
        self.words.entry(text.into()).or_insert_with(|| text.into());
        text.into()
    }

    pub(crate) fn who(&mut self, role: &def::Role) -> EntityRef {
        let (name, hops) = role.parts();
        let role = self.role(name).map_or_else(|problem| self.fail(*problem), Some);
        role.into_iter().for_each(|role| self.observe_role(role));
        if hops.len() > 255 {
            self.raise(Problem::new(Code::TooLarge, "this role is nested more than 255 deep"));
        }
        self.reads_beyond_roles |= !hops.is_empty();
        hops.iter().fold(role.unwrap_or(Role::Target).into(), |who: EntityRef, hop| {
            who.then(match hop {
                def::Hop::Summoner => Hop::Summoner,
                def::Hop::AttachedTo => Hop::AttachedTo,
                def::Hop::Linked(name) => Hop::Linked(self.word(name)),
            })
        })
    }

    pub(super) fn is_template(&self, section: &str, name: &str) -> bool {
        self.declarations.templates.get(section).is_some_and(|all| all.contains(name))
    }

    /// A role, or else a named selector.
    pub(super) fn recipients(&mut self, role: &def::Role) -> To {
        let Some(name) = role.bare_name().filter(|name| self.role(name).is_err()) else {
            return To::Role(self.who(role));
        };
        match self.find_selector(name) {
            Ok(id) => To::Named(id),
            Err(problem) if problem.suggestion.is_some() || self.is_template("selectors", name) => {
                self.fail(*problem).unwrap_or(To::Default)
            }
            Err(_) => To::Role(self.who(role)),
        }
    }

    /// Reports it at `key` if the world cannot be made to keep this.
    pub(crate) fn track_for(&mut self, key: &'static str, what: Tracked) {
        if let Err(problem) = self.track(what) {
            self.raise_at(key, *problem);
        }
    }

    pub(crate) fn var_at(
        &mut self,
        key: &'static str,
        effect: Option<EffectId>,
        name: &str,
    ) -> Name {
        self.var(effect, name).unwrap_or_else(|problem| {
            self.raise_at(key, *problem);
            name.into()
        })
    }

    pub(crate) fn has_counted_cooldowns(&self) -> bool {
        !self.declarations.counted.is_empty()
    }

    /// Whether this is an ability whose cooldown is a count, and no time.
    pub(crate) fn is_counted(&self, ability: &str) -> bool {
        self.declarations
            .abilities
            .find(ability)
            .is_some_and(|id| self.declarations.counted.contains(&id))
    }
}

impl Symbols for Compiler<'_> {
    fn tick_rate(&self) -> u32 {
        self.declarations.tick_rate
    }

    fn is_decimal(&self) -> bool {
        self.declarations.edition.decimal_arithmetic
    }

    fn role(&mut self, name: &str) -> Lookup<Role> {
        let entities = self.outside.map_or(&[][..], |outside| outside.entities);
        let roles =
            if self.outside.is_none_or(|outside| outside.has_roles) { &ROLES[..] } else { &[] };
        let named = entities.iter().map(|&(name, entity)| (name, Role::Fixed(entity)));
        let all = named.chain(roles.iter().copied());
        let first = entities.partition_point(|&(known, _)| known < name);
        let entity = entities.get(first).map(|&(known, entity)| (known, Role::Fixed(entity)));
        match entity.into_iter().chain(roles.iter().copied()).find(|&(known, _)| known == name) {
            _ if self.selecting && name == "target" => Ok(Role::Target),
            Some((_, role)) => {
                if let Role::Fixed(entity) = role {
                    self.named.insert(name.into(), entity);
                }
                Ok(role)
            }
            None if self.outside.is_some() => {
                Err(Problem::unknown(Code::UnknownName, "entity", name, all.map(|(name, _)| name))
                    .into())
            }
            None => {
                let names = ROLES.map(|(name, _)| name);
                let problem = Problem::unknown(Code::UnknownName, "role", name, names);
                Err(problem.or_help(|| format!("a role is {}", either(names))).into())
            }
        }
    }

    fn unexpanded(&mut self, owner: &str, name: &str) -> Option<Problem> {
        let is_attribute = self.declarations.attributes.find(&format!("{owner}.{name}")).is_some();
        if is_attribute || self.role(owner).is_ok() {
            return None;
        }
        if owner == "row" {
            let problem =
                Problem::new(Code::MisplacedRead, "only a sheet's own table can read `row`");
            return Some(
                problem.help("write this key in the sheet's `abilities`, `units` or the like"),
            );
        }
        let names = self.declarations.constants.names().take_while(|_| self.report.suggests());
        Some(Problem::unknown(Code::UnknownName, "constant", name, names))
    }

    fn column(&mut self, sheet: &str, name: &str) -> Lookup<Arc<Column>> {
        self.declarations.columns.find(sheet, name)
    }

    fn attribute(&mut self, name: &str) -> Lookup<AttributeId> {
        self.look_up(name)
    }

    fn tag(&mut self, name: &str) -> Lookup<TagId> {
        self.look_up(name)
    }

    fn effect(&mut self, name: &str) -> Lookup<EffectId> {
        self.look_up(name)
    }

    fn ability(&mut self, name: &str) -> Lookup<AbilityId> {
        self.look_up(name)
    }

    fn cooldown(&mut self, name: &str) -> Lookup<CooldownId> {
        self.look_up(name)
    }

    fn calc(&mut self, name: &str) -> Lookup<Name> {
        if let Some(outside) = self.outside.filter(|outside| {
            outside.calcs.binary_search_by(|calc| calc.as_str().cmp(name)).is_err()
        }) {
            let problem = Problem::unknown(
                Code::UnknownName,
                "calc",
                name,
                outside.calcs.iter().map(String::as_str),
            );
            return Err(problem
                .or_help(|| "only those that the rules call are known to be supplied".into())
                .into());
        }
        self.calcs.insert(name.into());
        Ok(self.word(name))
    }

    fn param(&mut self, name: &str) -> Name {
        self.word(name)
    }

    fn var(&mut self, effect: Option<EffectId>, name: &str) -> Lookup<Name> {
        let Some(effect) = effect.or(self.effect) else {
            let message = format!("the var `{name}` is outside any effect here");
            let help = format!(
                "read another's as `var(target, 'Effect', '{name}')`, and set it with `effect`"
            );
            return Err(Problem::new(Code::MisplacedRead, message).help(help).into());
        };
        let declarations = self.declarations;
        let vars = declarations.vars.get(&effect);
        if vars.is_some_and(|vars| vars.contains(name)) {
            return Ok(self.word(name));
        }
        let owner = declarations.effects.text(effect).unwrap_or_default();
        let problem = Problem::unknown(
            Code::UnknownName,
            "var",
            name,
            vars.into_iter().flatten().map(String::as_str),
        );
        Err(problem.or_help(|| format!("declare it in the `vars` of `{owner}`")).into())
    }

    fn selector_named(&mut self, name: &str) -> Lookup<(SelectorId, bool)> {
        let id = self.find_selector(name)?;
        self.usage.gathered.insert(id);
        Ok((id, self.drawing.contains(&id)))
    }

    fn track(&mut self, what: Tracked) -> Lookup<()> {
        if self.outside.is_some_and(|outside| !outside.usage.tracks(what)) {
            let message = format!("the rules never read `{what}`, so the world does not keep it");
            let help = format!("list \"{what}\" in `game.tracks`");
            return Err(Problem::new(Code::MisplacedRead, message).help(help).into());
        }
        self.usage.track(what);
        Ok(())
    }

    fn set_selecting(&mut self, selecting: bool) -> bool {
        core::mem::replace(&mut self.selecting, selecting)
    }
}
