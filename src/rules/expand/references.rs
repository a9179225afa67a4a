//! Finding each place that defines or uses a name.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use super::Expander;
use super::patch::Layers;
use super::sheet::row_placeholders;
use crate::def::{Document, Layout, Node, Shape, Table, Value, file_shape, parse_path, to_nfc};
use crate::diagnostic::{Location, PathSegment, Report, Reporting, Span};
use crate::formula;
use crate::rules::notes;

/// One place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// Where it is, in a file of rules or in a sheet.
    pub location: Location,
    /// The definition and key, such as `abilities.Fireball.on_release[1].apply`.
    pub path: String,
    /// Whether this defines the name, and does not only use it.
    pub is_definition: bool,
}

/// In order of file and line. The rules need not load, so this finds what a rename has broken.
pub(crate) fn references(mut document: Document, scenario: &Shape, name: &str) -> Vec<Reference> {
    let file = file_shape();
    let layout = Layout::new([&file, scenario]);
    let mut layers = Layers::take_from(&mut document);
    let patches = layers.patches.iter().map(|patch| patch.table.clone());
    let written: Vec<Table> = [layers.base.clone()].into_iter().chain(patches).collect();
    let mut expander = Expander::new(document, &layout, &file);
    let mut early_tables = expander.early_tables(&mut layers, Vec::new());
    let constants = expander.constants(early_tables.get("constants"));
    let sheets = expander.sheets(&mut early_tables, &constants);
    let made = expander.rows(&sheets);

    let name = &to_nfc(name);
    let (document, report) = (&expander.document, Report::default());
    let mut finder = Finder { document, layout: &layout, name, report, found: Vec::new() };
    for table in &written {
        finder.table(&file, table);
        if let Some(entry) = table.get("scenario") {
            finder.at("scenario", |finder| finder.node(scenario, &entry.node));
        }
    }
    for made in made {
        let shape = layout.member(&file, made.section).unwrap_or(&Shape::Any);
        finder.at(made.section, |finder| finder.table(shape, &made.definitions));
    }
    for (sheet_name, sheet) in &sheets.read {
        for cell in sheet.header.cells.iter().filter(|cell| cell.text == *name) {
            finder
                .at("sheets", |finder| finder.at(sheet_name, |finder| finder.add(cell.span, true)));
        }
    }
    let mut found = finder.found;
    found.sort_by_cached_key(|it| (String::from(it.location.file()), it.location.span().start));
    // Each row repeats what its sheet's template says, and the template itself was found first.
    found.dedup_by(|later, first| later.location == first.location);
    found
}

struct Finder<'a> {
    document: &'a Document,
    layout: &'a Layout,
    name: &'a str,
    /// For its path.
    report: Report,
    found: Vec<Reference>,
}

impl Reporting for Finder<'_> {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }
}

impl Finder<'_> {
    fn add(&mut self, span: Option<Span>, is_definition: bool) {
        let Some(location) = span.and_then(|span| self.document.location(span)) else { return };
        self.found.push(Reference { location, path: self.report.path.to_string(), is_definition });
    }

    fn is_under(&self, key: &'static str) -> bool {
        self.report.path.0.iter().rfind(|it| matches!(it, PathSegment::Key(_))) == Some(&key.into())
    }

    fn table(&mut self, shape: &Shape, table: &Table) {
        let is_section = self.report.path.0.len() == 1;
        let binds = is_section || ["let", "vars"].into_iter().any(|key| self.is_under(key));
        let has_names = matches!(shape, Shape::Map(value) if !matches!(**value, Shape::Any));
        for (key, entry) in table {
            let Some(member) = self.layout.member(shape, key) else { continue };
            self.at(key, |this| {
                if has_names && key == this.name {
                    this.add(entry.key_span, binds);
                }
                this.node(member, &entry.node);
            });
        }
    }

    fn node(&mut self, shape: &Shape, node: &Node) {
        let shape = self.layout.fit(shape, node);
        match &node.value {
            Value::Table(table) => self.table(shape, table),
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.at(index, |this| this.node(shape.item(), item));
                }
            }
            Value::Text(text) => {
                for range in self.ranges(shape, text) {
                    self.add(self.document.span_within(node, range), false);
                }
            }
            Value::Number(_) | Value::Bool(_) => {}
        }
    }

    /// Where the name is in a string of this shape.
    fn ranges(&self, shape: &Shape, text: &str) -> Vec<Range<usize>> {
        let is_it = |name: &str| to_nfc(name) == self.name;
        let mut ranges: Vec<_> =
            row_placeholders(text).filter(|it| is_it(it.0)).map(|it| it.1).collect();
        let in_formula = |text: &str| {
            formula::names(text)
                .into_iter()
                .filter(|it| is_it(&it.0))
                .map(|it| it.1)
                .collect::<Vec<_>>()
        };
        let all = 0..text.len();
        match shape {
            Shape::Formula | Shape::Whole { .. } | Shape::Bool => {
                // A placeholder is no part of the syntax, so a number of its length stands in.
                let mut plain = String::from(text);
                row_placeholders(text)
                    .for_each(|(_, it)| plain.replace_range(it.clone(), &"0".repeat(it.len())));
                ranges.extend(in_formula(&plain));
            }
            Shape::Any => {
                let placeholders = notes::placeholders(text).filter(|(placeholder, _)| {
                    is_it(placeholder) || placeholder.split_once('.').is_some_and(|it| is_it(it.1))
                });
                ranges.extend(placeholders.map(|(_, range)| range));
            }
            Shape::Text if self.is_under("without") => {
                let steps = parse_path(text).unwrap_or_default();
                ranges.extend(steps.contains(&PathSegment::key(self.name)).then_some(all));
            }
            Shape::Text if is_it(text) => ranges.push(all),
            // A role, such as `summoner(hero)`.
            Shape::Text if text.ends_with(')') => ranges.extend(in_formula(text)),
            _ => {}
        }
        ranges
    }
}
