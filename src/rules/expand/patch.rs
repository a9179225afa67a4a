//! Patches: files laid over the base, in order, before anything is expanded.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use super::merge::into_items;
use super::sheet::RowDefinitions;
use super::without::{Dropped, remove};
use super::{Expander, table_at};
use crate::def::{Assignment, Document, Entry, Node, Shape, Table, Value, inherits, to_nfc};
use crate::diagnostic::{Code, PathSegment, Problem, Reporting};

/// The tables that are patched first, since the definitions that sheets make depend on them.
pub(super) const EARLY: [&str; 2] = ["constants", "sheets"];

pub(super) struct Layers {
    pub base: Table,
    pub patches: Vec<Patch>,
    /// For each sheet that a patch adds, which patch that is, from 1.
    pub sheet_layers: BTreeMap<String, usize>,
}

pub(super) struct Patch {
    pub table: Table,
    dropped: Vec<Dropped>,
}

impl Layers {
    pub(super) fn take_from(document: &mut Document) -> Self {
        let table = |node: &mut Node| {
            compose_keys(node);
            node.as_table_mut().map(take).unwrap_or_default()
        };
        let patches = take(&mut document.patches).into_iter();
        Self {
            base: table(&mut document.root),
            patches: patches
                .map(|mut it| Patch { table: table(&mut it), dropped: Vec::new() })
                .collect(),
            sheet_layers: BTreeMap::new(),
        }
    }
}

/// Two spellings of one accented name must merge. If one table has both, reading it says so.
fn compose_keys(node: &mut Node) {
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(compose_keys),
        Value::Table(table) => {
            let accented: Vec<_> = table.keys().filter(|key| !key.is_ascii()).cloned().collect();
            for (composed, key) in accented.iter().map(|key| (to_nfc(key), key)) {
                if !table.contains_key(&composed)
                    && let Some(entry) = table.remove(key)
                {
                    table.insert(composed, entry);
                }
            }
            table.values_mut().for_each(|entry| compose_keys(&mut entry.node));
        }
        _ => {}
    }
}

impl<'a> Expander<'a> {
    /// Takes the [`EARLY`] tables out of every layer, and merges them.
    pub(super) fn early_tables(
        &mut self,
        layers: &mut Layers,
        assignments: Vec<Assignment>,
    ) -> Node {
        let early = |table: &mut Table| -> Table {
            EARLY.iter().filter_map(|&key| table.remove_entry(key)).collect()
        };
        if let Some(without) = layers.base.remove("without") {
            let problem = Problem::new(Code::UnknownKey, "only a patch has a top-level `without`");
            let help = "keep the patch apart from the rules, and name it in `--patch` or `patches`";
            self.at("without", |this| this.fault(without.key_span, problem.help(help)));
        }
        let mut root = Node::from(early(&mut layers.base));
        for (layer, patch) in (1..).zip(&mut layers.patches) {
            let without = patch.table.remove("without");
            let all = without
                .map_or_else(Vec::new, |it| self.at("without", |this| this.dropped(&it.node)));
            let is_early = |it: &Dropped| EARLY.iter().any(|&key| it.steps[0] == key.into());
            let dropped;
            (dropped, patch.dropped) = all.into_iter().partition(is_early);
            self.drop_paths(&mut root, &dropped);
            let table = early(&mut patch.table);
            for name in table
                .get("sheets")
                .and_then(|it| it.node.as_table())
                .into_iter()
                .flat_map(Table::keys)
            {
                if root.get("sheets").and_then(|sheets| sheets.get(name)).is_none() {
                    layers.sheet_layers.insert(name.clone(), layer);
                }
            }
            self.patch_root(&mut root, table);
        }
        for assignment in assignments {
            let assignment = self.spell_out_cell(assignment);
            self.assign(&mut root, &assignment);
        }
        root
    }

    /// `sheets.guns.Rifle.RPM` is short for `sheets.guns.cells.Rifle.RPM`.
    fn spell_out_cell(&self, mut assignment: Assignment) -> Assignment {
        let sheet = self.layout.member(self.file, "sheets").map_or(&Shape::Any, Shape::item);
        if let [_, _, PathSegment::Key(row), _] = &assignment.steps[..]
            && self.layout.member(sheet, row).is_none()
        {
            assignment.steps.insert(2, "cells".into());
        }
        assignment
    }

    /// Merges the layers. What a sheet makes belongs to the layer that added the sheet.
    pub(super) fn merge_layers(&mut self, layers: Layers, made: Vec<RowDefinitions>) -> Node {
        let Layers { mut base, patches, sheet_layers } = layers;
        let mut by_layer = BTreeMap::<usize, Vec<RowDefinitions>>::new();
        for made in made {
            let layer = sheet_layers.get(&made.sheet).copied().unwrap_or(0);
            by_layer.entry(layer).or_default().push(made);
        }
        self.add_rows(&mut base, by_layer.remove(&0).unwrap_or_default());
        let mut root = Node::from(base);
        for (layer, patch) in (1..).zip(patches) {
            let mut rows = Table::new();
            self.add_rows(&mut rows, by_layer.remove(&layer).unwrap_or_default());
            self.drop_paths(&mut root, &patch.dropped);
            self.patch_root(&mut root, rows);
            self.patch_root(&mut root, patch.table);
        }
        root
    }

    fn add_rows(&mut self, root: &mut Table, made: Vec<RowDefinitions>) {
        for RowDefinitions { section, definitions, .. } in made {
            let Some(table) = table_at(root, section) else { continue };
            for (name, entry) in definitions {
                let Some(first) = table.get(&name) else {
                    table.insert(name, entry);
                    continue;
                };
                let problem = Problem::duplicate(&name, first.key_span).help(
                    "to change what a row makes, use a patch, or extend it under another name",
                );
                self.at(section, |this| this.at(&name, |this| this.fault(entry.key_span, problem)));
            }
        }
    }

    /// A patch's top-level `without`. Dropping a definition's own key uncovers the one that it
    /// inherits.
    fn drop_paths(&mut self, root: &mut Node, all: &[Dropped]) {
        for dropped in all {
            let definition = match &dropped.steps[..] {
                [PathSegment::Key(section), PathSegment::Key(name), _, ..] if inherits(section) => {
                    root.get_mut(section).and_then(|section| section.get_mut(name))
                }
                _ => None,
            };
            match definition.filter(|it| it.get("extends").is_some() || it.get("append").is_some())
            {
                Some(definition) => {
                    let steps: Vec<_> = dropped.steps[2..].into();
                    if !drop_own(definition, &steps) {
                        drop_inherited(definition, Dropped { steps, span: dropped.span });
                    }
                }
                None => self.at("without", |this| this.drop_from(this.file, root, dropped)),
            }
        }
    }

    fn patch_root(&mut self, root: &mut Node, patch: Table) {
        let Some(root) = root.as_table_mut() else { return };
        for (key, entry) in patch {
            let shape = self.layout.member(self.file, &key).unwrap_or(&Shape::Any);
            let (definition, defers) = (self.definition_shape(&key), inherits(&key));
            let old = root.entry(key.clone()).or_insert_with(|| empty_table_like(&entry));
            self.at(&key, |this| match (definition, &mut old.node.value, entry.node.value) {
                (Some(shape), Value::Table(section), Value::Table(patch)) => {
                    for (name, entry) in patch {
                        let old =
                            section.entry(name.clone()).or_insert_with(|| empty_table_like(&entry));
                        this.at(&name, |this| this.patch(shape, &mut old.node, entry.node, defers));
                    }
                }
                (_, Value::Table(sheets), Value::Table(patch)) if key == "sheets" => {
                    for (name, entry) in patch {
                        let old =
                            sheets.entry(name.clone()).or_insert_with(|| empty_table_like(&entry));
                        this.at(&name, |this| {
                            this.patch_sheet(shape.item(), &mut old.node, entry.node)
                        });
                    }
                }
                (_, _, value) if key == "game" => {
                    this.patch(shape, &mut old.node, Node { value, span: entry.node.span }, false);
                }
                (_, _, value) => {
                    this.overlay(shape, &mut old.node, Node { value, span: entry.node.span })
                }
            });
        }
    }

    /// What its rows make is patched as a definition is.
    fn patch_sheet(&mut self, shape: &'a Shape, base: &mut Node, mut patch: Node) {
        let is_template =
            |key: &String, _: &mut Entry| inherits(key) && self.definition_shape(key).is_some();
        let templates = patch.as_table_mut().map(|keys| keys.extract_if(.., is_template).collect());
        self.patch(shape, base, patch, false);
        self.patch_templates(base, templates.unwrap_or_default());
    }

    fn patch_templates(&mut self, sheet: &mut Node, templates: Table) {
        let Some(sheet) = sheet.as_table_mut() else { return };
        for (section, entry) in templates {
            let Some(shape) = self.definition_shape(&section) else { continue };
            let old = sheet.entry(section.clone()).or_insert_with(|| empty_table_like(&entry));
            self.at(&section, |this| this.patch(shape, &mut old.node, entry.node, true));
        }
    }

    /// With `defers`, the definition may inherit, so `without` and `append` wait for its parents.
    fn patch(&mut self, shape: &'a Shape, base: &mut Node, mut patch: Node, defers: bool) {
        let mut take = |key| patch.as_table_mut().and_then(|table| table.remove(key));
        let (without, append) = (take("without"), take("append"));
        self.at("without", |this| {
            for mut dropped in without.map_or_else(Vec::new, |it| this.dropped(&it.node)) {
                if !defers {
                    this.drop_from(shape, base, &dropped);
                    continue;
                }
                let was_own = drop_own(base, &dropped.steps);
                dropped.span.take_if(|_| was_own);
                // An own list replaces the inherited one whole, so its items hide nothing.
                if !was_own || dropped.steps.iter().all(|it| matches!(it, PathSegment::Key(_))) {
                    drop_inherited(base, dropped);
                }
            }
        });
        if let Some(appended) = base.get_mut("append") {
            self.forget_replaced(shape, appended, &patch);
        }
        self.overlay(shape, base, patch);
        let lists = base.as_table_mut().filter(|_| append.is_some());
        let lists = if defers { lists.and_then(|base| table_at(base, "append")) } else { lists };
        if let Some((lists, append)) = lists.zip(append) {
            self.at("append", |this| this.append(shape, lists, append.node));
        }
    }

    /// A list that a patch replaces loses what earlier layers appended to it.
    fn forget_replaced(&self, shape: &Shape, appended: &mut Node, patch: &Node) {
        let Some(appended) = appended.as_table_mut() else { return };
        appended.retain(|key, entry| {
            let Some((new, member)) = patch.get(key).zip(self.layout.member(shape, key)) else {
                return true;
            };
            let member = self.layout.choose(member, new);
            let merges = new.as_table().is_some() && !matches!(member, Shape::List(_));
            if merges {
                self.forget_replaced(member, &mut entry.node, new);
            }
            merges
        });
    }
}

/// An empty table, written where `entry` is.
fn empty_table_like(entry: &Entry) -> Entry {
    let node = Node { value: Value::Table(Table::new()), span: entry.node.span };
    Entry { key_span: entry.key_span, node }
}

/// Drops a definition's own key, and what it appends to that key.
fn drop_own(definition: &mut Node, steps: &[PathSegment]) -> bool {
    let is_whole_key = steps.iter().all(|step| matches!(step, PathSegment::Key(_)));
    let appended = definition.get_mut("append").filter(|_| is_whole_key);
    appended.is_some_and(|appended| remove(appended, steps)) | remove(definition, steps)
}

/// Adds to a definition's own `without`.
fn drop_inherited(definition: &mut Node, mut dropped: Dropped) {
    let Some(table) = definition.as_table_mut() else { return };
    let mut items = table.remove("without").map_or_else(Vec::new, |old| into_items(old.node));
    dropped.count_past(&items);
    items.push(dropped.to_node());
    table.insert("without".into(), Node::from(Value::List(items)).into());
}
