//! Expansion: from a document as it is written to one with every definition written out in full.
//!
//! It works on the tree, by its [`Layout`], so a new key of the language needs nothing here. Every
//! node keeps its span, so a later error points at the template or the cell that it came from.

mod budget;
mod constants;
mod formulas;
mod inherit;
mod merge;
mod patch;
mod references;
mod sheet;
mod without;

use alloc::vec::Vec;
use core::mem::take;
use core::ops::Range;

pub(crate) use constants::Constants;
pub use references::Reference;
pub(crate) use references::references;

use super::notes;
use crate::def::{Assignment, Document, Layout, Node, Shape, Table, file_shape};
use crate::diagnostic::{Code, Problem, Report, Reporting, Span};
use budget::Budget;
use patch::Layers;

/// A document with no templates, sheets, patches or constants left in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expanded {
    pub document: Document,
    /// Each definition's `meta` and `was`, by section and name.
    pub notes: Table,
    /// The abstract definitions, likewise.
    pub templates: Table,
    pub constants: Constants,
    /// Whether expansion itself failed, so that compiling would only add follow-on errors.
    pub is_broken: bool,
}

/// `scenario` is the shape of the `scenario` table, if that is to get constants too.
pub(crate) fn expand(mut document: Document, scenario: Option<&Shape>) -> Expanded {
    let file = file_shape();
    let layout = Layout::new([&file].into_iter().chain(scenario));
    let mut layers = Layers::take_from(&mut document);
    let assignments = take(&mut document.assignments);
    let mut expander = Expander::new(document, &layout, &file);

    let (early, late): (Vec<_>, Vec<_>) =
        assignments.into_iter().partition(|it| patch::EARLY.iter().any(|&key| it.is_in(key)));
    let mut early_tables = expander.early_tables(&mut layers, early);
    let constants = expander.constants(early_tables.get("constants"));
    let sheets = expander.sheets(&mut early_tables, &constants);
    let made = expander.rows(&sheets);
    let mut root = expander.merge_layers(layers, made);
    let templates = expander.inherit(&mut root, &late);
    expander.formulas(&mut root, &early_tables, &constants, &sheets, scenario);
    let notes = notes::take(&mut root);

    let Expander { mut document, report, .. } = expander;
    document.root = root;
    let is_broken = report.has_errors();
    // A source that cannot be parsed may be the one that has the name.
    let is_follow_on = |problem: &Problem| document.is_partial && problem.code == Code::UnknownName;
    for problem in report.problems.into_iter().filter(|it| !is_follow_on(it)).collect::<Vec<_>>() {
        document.report.raise_on(problem.path.clone(), problem);
    }
    Expanded { document, notes, templates, constants, is_broken }
}

struct Expander<'a> {
    /// For its files. Its tree is taken out while it is expanded.
    document: Document,
    layout: &'a Layout,
    file: &'a Shape,
    report: Report,
    budget: Budget,
}

impl Reporting for Expander<'_> {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }
}

impl<'a> Expander<'a> {
    fn new(document: Document, layout: &'a Layout, file: &'a Shape) -> Self {
        Self { document, layout, file, report: Report::default(), budget: Budget::default() }
    }

    /// The shape of each definition in a table such as `effects`.
    fn definition_shape(&self, section: &str) -> Option<&'a Shape> {
        match self.layout.member(self.file, section)? {
            Shape::Map(shape) if matches!(**shape, Shape::Definition { .. }) => Some(shape),
            _ => None,
        }
    }

    /// Notes a problem at `span`, since its path may lead nowhere once the tree is expanded.
    fn fault(&mut self, span: Option<Span>, problem: Problem) {
        self.raise(problem.at_span(span));
    }

    /// Notes a problem with some bytes of a string.
    fn fault_within(&mut self, node: &Node, range: Range<usize>, problem: Problem) {
        self.fault(self.document.span_within(node, range), problem);
    }

    /// Runs a reader of `node`, whose problems are all with that node.
    fn read<T>(&mut self, node: &Node, read: fn(&Node, &mut Report) -> Option<T>) -> Option<T> {
        let mut report = Report::default();
        let value = read(node, &mut report).filter(|_| !report.has_errors());
        report.problems.into_iter().for_each(|problem| self.fault(node.span, problem));
        value
    }

    fn assign(&mut self, root: &mut Node, assignment: &Assignment) {
        if let Err(problem) = assignment.apply(root) {
            self.report.raise_on(Default::default(), *problem);
        }
    }
}

/// The table under `key`, which is added if it is absent. `None` if something else is there.
fn table_at<'a>(table: &'a mut Table, key: &str) -> Option<&'a mut Table> {
    table.entry(key.into()).or_insert_with(|| Table::new().into()).node.as_table_mut()
}
