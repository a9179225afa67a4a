//! Checking definitions and compiling them into tables.
//!
//! A fault is reported and leaves a placeholder, so that one pass finds them all. Tables with a
//! placeholder are thrown away, and nothing here indexes by an id that may be one.

mod ability;
mod action;
mod assets;
mod attribute;
mod effect;
mod game;
mod holding;
mod listener;
mod names;
mod numbers;
mod observations;
mod selectors;
mod space;
mod unit;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

pub(crate) use assets::{AssetGroup, gather_asset_needs};
pub(super) use listener::{Kind, named_by, named_by_intercept};
pub(crate) use numbers::{Use, magnitude_use};

use super::declared::{Declarations, Declared};
use super::lints::Observation;
use super::tables::{Action, Catalog, Names, Program, Tables};
use super::time_params::TimeParams;
use crate::def::{Definitions, Record};
use crate::diagnostic::{Code, Path, Problem, Report, Reporting};
use crate::num::Num;
use crate::rules::tables::{Aura, Usage};
use crate::vocabulary::{
    ActionId, EffectId, Entity, Id, ListenerId, Name, SelectorId, Subject, Tick,
};

pub(crate) struct Compiler<'a> {
    declarations: &'a Declarations,
    pub report: Report,
    /// Present when the text is the game's or a scenario's, and not part of the rules.
    outside: Option<Outside<'a>>,
    /// Whether `target` is each one that a selector finds, whatever else has that name.
    selecting: bool,
    action_names: Names<ActionId>,
    actions: Vec<Action>,
    listeners: Names<ListenerId>,
    words: HashMap<Name, Box<str>>,
    calcs: BTreeSet<String>,
    reads_beyond_roles: bool,
    usage: Usage,
    /// The effect that is being compiled.
    pub effect: Option<EffectId>,
    /// Whether it is compiling the actions of a trigger on `released`.
    pub may_echo: bool,
    /// The named selectors that draw.
    drawing: BTreeSet<SelectorId>,
    /// The named selectors that are referred to.
    pub used_selectors: BTreeSet<SelectorId>,
    input_buffer_ticks: Tick,
    /// Effects that have passed as a `cost_effect`, since any number of abilities may share one.
    cost_effects: BTreeSet<EffectId>,
    /// Likewise, as a `cooldown_effect`.
    cooldown_effects: BTreeSet<EffectId>,
    /// Every definition that is referred to, and every tag that is tested.
    pub used: BTreeSet<Subject>,
    /// Those of the outside's entities that are referred to.
    pub named: BTreeMap<String, Entity>,
    /// The path of each formula in which a constant saturated.
    pub saturated_constants: BTreeSet<String>,
    pub observations: Vec<(Path, Observation)>,
    pub time_params: TimeParams,
}

#[derive(Clone, Copy)]
pub(super) struct Outside<'a> {
    /// Sorted by name.
    pub entities: &'a [(&'a str, Entity)],
    /// The only ones that the game is known to supply, sorted.
    pub calcs: &'a [String],
    /// What the world keeps track of.
    pub usage: &'a Usage,
    /// A formula on its own has no `source` or `target`.
    pub has_roles: bool,
}

impl Reporting for Compiler<'_> {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn new(declarations: &'a Declarations, outside: Option<Outside<'a>>) -> Self {
        Self {
            declarations,
            report: Report::default(),
            outside,
            selecting: false,
            action_names: Names::default(),
            actions: Vec::new(),
            listeners: Names::default(),
            words: HashMap::new(),
            calcs: BTreeSet::new(),
            reads_beyond_roles: false,
            usage: Usage::default(),
            effect: None,
            may_echo: false,
            drawing: BTreeSet::new(),
            used_selectors: BTreeSet::new(),
            input_buffer_ticks: 0,
            cost_effects: BTreeSet::new(),
            cooldown_effects: BTreeSet::new(),
            used: BTreeSet::new(),
            named: BTreeMap::new(),
            saturated_constants: BTreeSet::new(),
            observations: Vec::new(),
            time_params: TimeParams::default(),
        }
    }

    pub(super) fn tables(&mut self, definitions: &Definitions, fingerprint: u64) -> Tables {
        let selectors = self.selectors(&definitions.selectors);
        let game = self.at("game", |this| this.game(&definitions.game));
        let damage = self.catalog("damage", &definitions.damage, Self::damage_type);
        let mut ids = (0..).map(EffectId::at);
        let effects = self.catalog("effects", &definitions.effects, |this, effect| {
            this.effect = ids.next();
            this.effect(effect)
        });
        self.effect = None;
        let (attributes, attribute_order) = self.attributes(&definitions.attributes, &effects);
        let abilities = self.catalog("abilities", &definitions.abilities, |this, ability| {
            this.ability(ability, &effects)
        });
        let projectiles = self.catalog("projectiles", &definitions.projectiles, Self::projectile);
        let units =
            self.catalog("units", &definitions.units, |this, unit| this.unit(unit, &abilities));
        self.check_auras(definitions, &effects);
        self.check_holding_cycles(definitions);
        self.word("default");
        self.at("game", |this| this.check_external(&definitions.game.external));
        let auras_read = effects
            .iter()
            .filter_map(|(_, effect)| effect.aura.as_ref())
            .flat_map(Aura::formulas)
            .any(|it| it.reads_more_than_identity());
        let ranks_shields = effects
            .iter()
            .filter_map(|(_, effect)| effect.absorb.as_ref())
            .any(|it| it.priority.constant() != Some(Num::ZERO));

        Tables {
            fingerprint,
            edition: self.declarations.edition,
            game,
            attributes,
            attribute_order,
            tags: Catalog::new(self.declarations.tags.clone(), self.declarations.tag_extents()),
            damage,
            ranks_shields,
            auras_read,
            effects,
            abilities,
            cooldowns: self.declarations.cooldowns.clone(),
            projectiles,
            widest_radius: units.iter().map(|(_, unit)| unit.radius).max().unwrap_or_default(),
            units,
            selectors,
            usage: core::mem::take(&mut self.usage),
            program: self.take_program(),
            listeners: core::mem::take(&mut self.listeners),
            words: core::mem::take(&mut self.words),
            calcs: core::mem::take(&mut self.calcs).into_iter().collect(),
            reads_beyond_roles: self.reads_beyond_roles,
            saturated_constants: core::mem::take(&mut self.saturated_constants)
                .into_iter()
                .collect(),
        }
    }

    pub(super) fn take_program(&mut self) -> Program {
        Catalog::new(core::mem::take(&mut self.action_names), core::mem::take(&mut self.actions))
    }

    fn catalog<I: Declared, D, T>(
        &mut self,
        section: &'static str,
        definitions: &BTreeMap<String, D>,
        compile: impl FnMut(&mut Self, &D) -> T,
    ) -> Catalog<I, T> {
        Catalog::new(
            I::names(self.declarations).clone(),
            self.section(section, definitions, compile),
        )
    }

    fn section<D, T>(
        &mut self,
        section: &'static str,
        definitions: &BTreeMap<String, D>,
        mut compile: impl FnMut(&mut Self, &D) -> T,
    ) -> Vec<T> {
        self.at(section, |this| {
            definitions.iter().map(|(name, it)| this.at(name, |this| compile(this, it))).collect()
        })
    }

    fn list<D, T>(
        &mut self,
        key: &'static str,
        items: &[D],
        mut compile: impl FnMut(&mut Self, &D) -> T,
    ) -> Box<[T]> {
        self.at(key, |this| {
            items
                .iter()
                .enumerate()
                .map(|(index, it)| this.at(index, |this| compile(this, it)))
                .collect()
        })
    }

    pub(crate) fn optional<D, T>(
        &mut self,
        key: &'static str,
        value: &Option<D>,
        compile: impl FnOnce(&mut Self, &D) -> T,
    ) -> Option<T> {
        value.as_ref().map(|value| self.at(key, |this| compile(this, value)))
    }

    /// Each of `keys` that `record` states means nothing `because`.
    pub(crate) fn forbid(&mut self, record: &impl Record, keys: &[&str], because: &str) {
        for key in record.stated().into_iter().filter(|key| keys.contains(key)) {
            self.meaningless(key, because);
        }
    }

    /// `key` does no harm, and nothing else, `because`.
    fn no_effect(&mut self, key: &'static str, because: &str) {
        let message = format!("`{key}` changes nothing {because}");
        self.raise_at(key, Problem::new(Code::NoEffect, message).on_key());
    }

    pub(crate) fn missing(&mut self, message: impl Into<String>) {
        self.raise(Problem::new(Code::MissingKey, message).on_key());
    }
}
