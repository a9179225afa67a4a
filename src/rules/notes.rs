//! `meta` and `was`: what a definition says to the game and to a migration, outside the fingerprint.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::declared::Declared;
use super::{Rules, Value};
use crate::def::{Data, Entry, NOTES, Node, Table, mismatch, parse_path};
use crate::diagnostic::{Code, Path, PathSegment, Problem, Report, Reporting};
use crate::vocabulary::{
    AbilityId, ActionId, AttributeId, CooldownId, DamageId, EffectId, Id, ListenerId, ProjectileId,
    Subject, UnitId,
};

const MAX_META_DEPTH: usize = 32;

/// Takes every definition's notes out of `root`, into a tree of the same form.
pub(super) fn take(root: &mut Node) -> Table {
    let sections = root.as_table_mut().into_iter().flatten();
    let sections =
        sections.filter(|(section, _)| !["game", "scenario"].contains(&section.as_str()));
    let of_section = |(section, entry): (&String, &mut Entry)| {
        let definitions = entry.node.as_table_mut()?.iter_mut().filter_map(|(name, entry)| {
            let keys = entry.node.as_table_mut()?;
            entry_of(name, NOTES.iter().filter_map(|&key| keys.remove_entry(key)).collect())
        });
        entry_of(section, definitions.collect())
    };
    sections.filter_map(of_section).collect()
}

/// `None` for an empty table.
fn entry_of(key: &str, table: Table) -> Option<(String, Entry)> {
    (!table.is_empty()).then(|| (key.into(), table.into()))
}

/// By section.
#[derive(Debug, Default)]
pub(super) struct Notes(BTreeMap<String, Section>);

#[derive(Debug, Default)]
struct Section {
    meta: BTreeMap<String, Value>,
    /// The present name, by the former one.
    renamed: BTreeMap<String, String>,
}

impl Notes {
    /// `root` has the definitions.
    pub(super) fn read(tree: &Table, root: &Node, report: &mut Report) -> Self {
        let mut notes = Self::default();
        for (key, entry) in tree {
            let section = notes.0.entry(key.clone()).or_default();
            for (name, entry) in entry.node.as_table().into_iter().flatten() {
                report.at(key, |report| {
                    report.at(name, |report| section.add(name, &entry.node, root.get(key), report));
                });
            }
        }
        notes
    }
}

impl Section {
    fn add(&mut self, name: &str, notes: &Node, definitions: Option<&Node>, report: &mut Report) {
        let mut fault = |key, node: &Node, problem: Problem| {
            report.raise_at(key, problem.at_span(node.span));
        };
        match notes.get("meta") {
            Some(meta) if meta.as_table().is_none() => {
                fault(
                    "meta",
                    meta,
                    mismatch("a table", meta).help("write `meta = { name = \"...\" }`"),
                );
            }
            Some(meta) if meta.is_deeper_than(MAX_META_DEPTH) => {
                let message = format!("`meta` may nest {MAX_META_DEPTH} tables and lists at most");
                fault("meta", meta, Problem::new(Code::TooLarge, message));
            }
            Some(meta) => _ = self.meta.insert(name.into(), Value::of(meta)),
            None => {}
        }
        for item in notes.get("was").into_iter().flat_map(Node::items) {
            let mut faults = Report::default();
            let former = String::read(item, &mut faults);
            let problem = former.and_then(|former| self.rename(former, name, definitions));
            faults
                .problems
                .into_iter()
                .chain(problem)
                .for_each(|problem| fault("was", item, problem));
        }
    }

    fn rename(
        &mut self,
        former: String,
        name: &str,
        definitions: Option<&Node>,
    ) -> Option<Problem> {
        if definitions.is_some_and(|it| it.get(&former).is_some()) {
            let message = format!(
                "`was` changes nothing while `{former}` is defined, since that keeps its rows"
            );
            return Some(Problem::new(Code::NoEffect, message));
        }
        let first = self.renamed.entry(former.clone()).or_insert_with(|| name.into());
        let message = format!("`{former}` is the former name of both `{first}` and `{name}`");
        (first != name).then(|| Problem::new(Code::Duplicate, message))
    }
}

impl Rules {
    /// The `meta` of a definition, or of the cue with a [`Name`](crate::Name). It is a table.
    pub fn meta(&self, subject: impl Into<Subject>) -> Option<&Value> {
        let subject = subject.into();
        let section = match subject {
            Subject::Attribute(_) => AttributeId::SECTION,
            Subject::Effect(_) => EffectId::SECTION,
            Subject::Ability(_) | Subject::Cooldown(_) => AbilityId::SECTION,
            Subject::Damage(_) => DamageId::SECTION,
            Subject::Projectile(_) => ProjectileId::SECTION,
            Subject::Unit(_) => UnitId::SECTION,
            Subject::Name(_) => "cues",
            _ => return None,
        };
        self.meta_in(section, self.name(subject)?)
    }

    /// The `meta` of any definition, by its table and its name, as in `meta_in("effects", "Burn")`.
    pub fn meta_in(&self, section: &str, name: &str) -> Option<&Value> {
        self.0.notes.0.get(section)?.meta.get(name)
    }

    /// What a saved name has become by some definition's `was`.
    pub(crate) fn renamed<I: Id>(&self, former: &str) -> Option<String> {
        let present =
            |section: &str, former: &str| self.0.notes.0.get(section)?.renamed.get(former);
        let kinds = [
            (AttributeId::NOUN, AttributeId::SECTION),
            (EffectId::NOUN, EffectId::SECTION),
            (AbilityId::NOUN, AbilityId::SECTION),
            (CooldownId::NOUN, AbilityId::SECTION),
            (DamageId::NOUN, DamageId::SECTION),
            (ProjectileId::NOUN, ProjectileId::SECTION),
            (UnitId::NOUN, UnitId::SECTION),
        ];
        if let Some((_, section)) = kinds.into_iter().find(|&(noun, _)| noun == I::NOUN) {
            return present(section, former).cloned();
        }
        // Actions and listeners are named by their paths, which start with their definitions.
        let is_path = [ActionId::NOUN, ListenerId::NOUN].contains(&I::NOUN);
        let mut steps = parse_path(former).filter(|_| is_path)?;
        let [PathSegment::Key(section), PathSegment::Key(name), ..] = &mut steps[..] else {
            return None;
        };
        *name = present(section, name)?.clone().into();
        Some(format!("{}", Path(steps)))
    }

    /// Each attribute that has a `was`, with that.
    pub(crate) fn former_attributes(&self) -> Vec<(AttributeId, &str)> {
        let all = self.0.notes.0.get(AttributeId::SECTION).into_iter().flat_map(|it| &it.renamed);
        all.filter_map(|(former, name)| Some((self.attribute(name).ok()?, former.as_str())))
            .collect()
    }
}

/// The name and the range of each `{name}` in a text of `meta`.
pub(crate) fn placeholders(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let end = rest.find(['{', '}']).filter(|&end| rest[end..].starts_with('}'))?;
        Some((rest[..end].trim(), start..start + end + 2))
    })
}
