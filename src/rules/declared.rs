//! Every declared name, and the few facts about each that other definitions depend on.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::columns::Columns;
use super::expand::Constants;
use super::tables::{Names, Tag};
use crate::def::Definitions;
use crate::diagnostic::{Code, Path, PathSegment, Problem, Report, Reporting, UnknownName};
use crate::rules::tables::Edition;
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, Id, ProjectileId, SelectorId, Subject,
    TagId, UnitId,
};

/// What compiling one definition, or one of the game's actions, needs to know of the rest.
#[derive(Debug)]
pub(crate) struct Declarations {
    pub tick_rate: u32,
    pub edition: Edition,
    pub life: Option<String>,
    pub columns: Columns,
    pub constants: Constants,
    /// The names of the abstract definitions, by section.
    pub templates: BTreeMap<String, BTreeSet<String>>,
    pub attributes: Names<AttributeId>,
    pub tags: Names<TagId>,
    pub damage: Names<DamageId>,
    pub effects: Names<EffectId>,
    pub abilities: Names<AbilityId>,
    pub cooldowns: Names<CooldownId>,
    pub projectiles: Names<ProjectileId>,
    pub units: Names<UnitId>,
    pub selectors: Names<SelectorId>,
    pub derived: BTreeSet<AttributeId>,
    /// The vars of each effect that has any.
    pub vars: BTreeMap<EffectId, BTreeSet<String>>,
    /// The abilities that have `cooldown_counts`.
    pub counted: BTreeSet<AbilityId>,
    pub instant: BTreeSet<EffectId>,
}

/// An id that a declared name stands for.
pub(crate) trait Declared: Id + Into<Subject> {
    /// The table that defines these, if one does.
    const SECTION: &'static str;

    fn names(declarations: &Declarations) -> &Names<Self>;
}

macro_rules! declared {
    ($($id:ty: $field:ident),*) => {$(
        impl Declared for $id {
            const SECTION: &'static str = stringify!($field);

            fn names(declarations: &Declarations) -> &Names<Self> {
                &declarations.$field
            }
        }
    )*};
}

declared!(
    AttributeId: attributes, TagId: tags, DamageId: damage, EffectId: effects,
    AbilityId: abilities, CooldownId: cooldowns, ProjectileId: projectiles, UnitId: units
);

impl Declarations {
    /// `None` if there are more names of one kind than ids.
    pub(crate) fn new(definitions: &Definitions, report: &mut Report) -> Option<Self> {
        let Definitions {
            game, attributes, damage, effects, abilities, projectiles, units, ..
        } = definitions;
        let shared = abilities.values().flat_map(|ability| ability.shared_cooldowns.keys());
        let keys: BTreeSet<_> =
            shared.chain(&game.cooldowns).filter(|key| !abilities.contains_key(*key)).collect();
        let given = given_tags(definitions);
        let tags: BTreeSet<&str> = given.iter().flat_map(|(tag, _)| with_parents(tag)).collect();
        let mut tags = Vec::from_iter(tags);
        tags.sort_by(|a, b| a.split('.').cmp(b.split('.')));
        for (tag, path) in given
            .iter()
            .filter(|(tag, _)| tag.split('.').any(|part| part.trim() != part || part.is_empty()))
        {
            let message = format!("the tag `{tag}` has a dot with no name, or a space, beside it");
            report.raise_on(path.clone(), Problem::new(Code::BadName, message));
        }
        Some(Self {
            edition: Edition::numbered(definitions.game.edition),
            tick_rate: game.tick_rate.max(1),
            life: game.life.clone(),
            columns: Columns::new(definitions, report),
            constants: Constants::default(),
            templates: BTreeMap::new(),
            attributes: names(attributes.keys(), report)?,
            tags: names(tags, report)?,
            damage: names(damage.keys(), report)?,
            effects: names(effects.keys(), report)?,
            abilities: names(abilities.keys(), report)?,
            cooldowns: names(abilities.keys().chain(keys), report)?,
            projectiles: names(projectiles.keys(), report)?,
            units: names(units.keys(), report)?,
            selectors: names(definitions.selectors.keys(), report)?,
            vars: (effects.values().enumerate())
                .filter(|(_, effect)| !effect.vars.is_empty())
                .map(|(index, effect)| (EffectId::at(index), effect.vars.keys().cloned().collect()))
                .collect(),
            counted: ids_where(abilities.values().map(|ability| ability.cooldown_counts.is_some())),
            derived: ids_where(attributes.values().map(|attribute| attribute.derived.is_some())),
            instant: ids_where(effects.values().map(|effect| effect.duration.is_none())),
        })
    }

    pub(crate) fn find<I: Declared>(&self, name: &str) -> Result<I, UnknownName> {
        let names = I::names(self);
        let unknown = || UnknownName::new(I::NOUN, name, names.iter().map(|(_, text)| text));
        names.find(name).ok_or_else(|| self.template::<I>(name).unwrap_or_else(unknown))
    }

    /// The error for using `name`, if it is abstract.
    pub(crate) fn template<I: Declared>(&self, name: &str) -> Option<UnknownName> {
        self.templates.get(I::SECTION)?.contains(name).then(|| UnknownName::template(I::NOUN, name))
    }

    /// Every name that a definition or a tag has.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &str> {
        fn texts<I: Id>(names: &Names<I>) -> impl Iterator<Item = &str> {
            names.iter().map(|(_, text)| text)
        }
        let described = texts(&self.attributes).chain(texts(&self.tags)).chain(texts(&self.damage));
        described
            .chain(texts(&self.effects))
            .chain(texts(&self.abilities))
            .chain(texts(&self.projectiles))
            .chain(texts(&self.units))
            .chain(texts(&self.selectors))
    }

    /// The extent of each tag's descendants, which follow it.
    pub(crate) fn tag_extents(&self) -> Vec<Tag> {
        let mut extents: Vec<Tag> = self.tags.iter().map(|(last, _)| Tag { last }).collect();
        for (last, text) in self.tags.iter() {
            for tag in with_parents(text).filter_map(|text| self.tags.find(text)) {
                extents[tag.index()].last = last;
            }
        }
        extents
    }
}

fn names<I: Id>(
    texts: impl IntoIterator<Item = impl AsRef<str>>,
    report: &mut Report,
) -> Option<Names<I>> {
    let mut names = Names::default();
    for text in texts {
        if names.len() == I::MAX {
            let message = format!("rules may have {} {} names at most", I::MAX, I::NOUN);
            return report.fail(Problem::new(Code::TooLarge, message));
        }
        names.add(text.as_ref());
    }
    Some(names)
}

fn ids_where<I: Id>(tests: impl Iterator<Item = bool>) -> BTreeSet<I> {
    tests.enumerate().filter(|&(_, holds)| holds).map(|(index, _)| I::at(index)).collect()
}

/// `A`, `A.B` and `A.B.C`, for `A.B.C`.
pub(crate) fn with_parents(tag: &str) -> impl Iterator<Item = &str> {
    tag.match_indices('.').map(|(dot, _)| &tag[..dot]).chain([tag])
}

/// Every tag that something gives or is described by, and where.
pub(crate) fn given_tags(definitions: &Definitions) -> Vec<(&String, Path)> {
    let mut given = Vec::new();
    let mut add = |tags, steps: &[PathSegment]| {
        let tags: &BTreeSet<String> = tags;
        let path = |tag: &String| Path([steps, &[PathSegment::Member(tag.clone())]].concat());
        given.extend(tags.iter().map(|tag| (tag, path(tag))));
    };
    add(&definitions.game.tags, &["game".into(), "tags".into()]);
    for (name, effect) in &definitions.effects {
        add(&effect.grants_tags, &["effects".into(), name.into(), "grants_tags".into()]);
        add(&effect.tags, &["effects".into(), name.into(), "tags".into()]);
    }
    let described = (definitions.damage.iter().map(|(name, it)| ("damage", name, &it.tags)))
        .chain(definitions.abilities.iter().map(|(name, it)| ("abilities", name, &it.tags)))
        .chain(definitions.units.iter().map(|(name, it)| ("units", name, &it.tags)));
    for (section, name, tags) in described {
        add(tags, &[section.into(), name.into(), "tags".into()]);
    }
    definitions.walk_actions(&mut |action, path| {
        given.extend(
            action.add_tag.iter().map(|tag| (tag, Path([path, &["add_tag".into()]].concat()))),
        );
    });
    given
}
