//! `extends`, `abstract`, `without` and `append`.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::take;

use super::Expander;
use super::budget::Size;
use crate::def::{
    Assignment, Data, Definitions, Entry, Node, Record, Shape, Table, Value, inherits,
};
use crate::diagnostic::{Code, PathSegment, Problem, Report, Reporting, Span};
use crate::rules::{graph, notes};

/// The assignments to the keys of each definition, by section and name.
type Within<'s> = BTreeMap<(&'s str, &'s str), Vec<&'s Assignment>>;

struct Definition {
    name: String,
    entry: Entry,
    parents: Vec<usize>,
    /// Where `extends` is.
    span: Option<Span>,
    is_abstract: bool,
    /// It is set aside so that nothing inherits it.
    was: Option<Entry>,
}

impl<'a> Expander<'a> {
    /// Writes out every definition, and takes out the abstract ones.
    ///
    /// An assignment to a key is made once its definition has inherited, and before others inherit
    /// from it. So it can reach into an inherited list, and one to a template reaches its heirs.
    pub(super) fn inherit(&mut self, root: &mut Node, assignments: &[Assignment]) -> Table {
        let mut within = Within::new();
        for assignment in assignments {
            match &assignment.steps[..] {
                [PathSegment::Key(section), PathSegment::Key(name), PathSegment::Key(key), ..]
                    if inherits(section)
                        && !["extends", "without", "append"].contains(&&**key)
                        && root.get(section).is_some_and(|it| it.get(name).is_some()) =>
                {
                    within.entry((section, name)).or_default().push(assignment);
                }
                _ => self.assign(root, assignment),
            }
        }
        let mut templates = Table::new();
        for (section, entry) in root.as_table_mut().into_iter().flatten() {
            let shape = self.definition_shape(section).filter(|_| inherits(section));
            if let Some((shape, table)) = shape.zip(entry.node.as_table_mut()) {
                let found = self.at(section, |this| this.section(section, shape, table, &within));
                templates.insert(section.clone(), found.into());
            }
        }
        templates
    }

    fn section(
        &mut self,
        section: &str,
        shape: &'a Shape,
        table: &mut Table,
        within: &Within<'_>,
    ) -> Table {
        let mut all = self.with_parents(take(table));
        let needs: Vec<_> = all.iter().map(|it| it.parents.clone()).collect();
        let order = graph::order(&needs);
        for cycle in &order.cycles {
            let trail = graph::describe(cycle, |index| &all[index].name);
            let problem = Problem::new(Code::Cycle, format!("it extends itself: {trail}"));
            let Definition { name, span, .. } = &all[cycle[0]];
            self.at(name, |this| this.at("extends", |this| this.fault(*span, problem)));
        }
        let mut is_extended = vec![false; all.len()];
        for &index in &order.sorted {
            let name = all[index].name.clone();
            let assignments = within.get(&(section, &name)).map_or(&[][..], Vec::as_slice);
            self.at(&name, |this| this.write_out(shape, &mut all, index, assignments));
            needs[index].iter().for_each(|&parent| is_extended[parent] = true);
        }
        let mut templates = Table::new();
        for (Definition { name, mut entry, is_abstract, was, .. }, is_extended) in
            all.into_iter().zip(is_extended)
        {
            if is_abstract && !is_extended && !self.report.has_errors() {
                self.check_template(section, &name, &entry);
            }
            if let Some((keys, was)) = entry.node.as_table_mut().zip(was) {
                keys.insert("was".into(), was);
            }
            if is_abstract { &mut templates } else { &mut *table }.insert(name, entry);
        }
        templates
    }

    /// Takes each definition's `extends` out, and finds whom it names.
    fn with_parents(&mut self, table: Table) -> Vec<Definition> {
        let (names, entries): (Vec<String>, Vec<Entry>) = table.into_iter().unzip();
        let definition = |(name, mut entry): (&String, Entry)| {
            let extends = entry.node.as_table_mut().and_then(|keys| keys.remove("extends"));
            let items = extends.iter().flat_map(|extends| extends.node.items());
            let parents = items.filter_map(|item| {
                self.at(name, |this| this.at("extends", |this| this.parent(item, &names)))
            });
            Definition {
                name: name.clone(),
                parents: parents.collect(),
                span: extends.and_then(|extends| extends.node.span),
                entry,
                is_abstract: false,
                was: None,
            }
        };
        names.iter().zip(entries).map(definition).collect()
    }

    fn parent(&mut self, item: &Node, names: &[String]) -> Option<usize> {
        let name = self.read(item, String::read)?;
        names.binary_search(&name).ok().or_else(|| {
            let candidates =
                names.iter().map(String::as_str).take_while(|_| self.report.suggests());
            let problem = Problem::unknown(Code::UnknownName, "template", &name, candidates)
                .or_help(|| "a definition can extend only another of its own kind".into());
            self.fault(item.span, problem);
            None
        })
    }

    fn write_out(
        &mut self,
        shape: &'a Shape,
        all: &mut [Definition],
        index: usize,
        assignments: &[&Assignment],
    ) {
        let Some(mut own) = all[index].entry.node.as_table_mut().map(take) else { return };
        let (without, append) = (own.remove("without"), own.remove("append"));
        let mut node = Node { value: Value::Table(Table::new()), span: all[index].entry.node.span };
        for &parent in &all[index].parents {
            if self.budget.is_spent() {
                break;
            }
            let parent = &all[parent].entry.node;
            if parent.as_table().is_some()
                && self.spend(Size::of(parent), all[index].span).is_some()
            {
                self.overlay(shape, &mut node, parent.clone());
            }
        }
        // With a parent missing, whatever it has would be reported as not there.
        if let Some(without) =
            without.filter(|_| !self.budget.is_spent() && !self.document.is_partial)
        {
            self.at("without", |this| {
                this.dropped(&without.node)
                    .iter()
                    .for_each(|it| this.drop_from(shape, &mut node, it));
            });
        }
        if let Some(keys) = node.as_table_mut() {
            if keys.is_empty() {
                *keys = own
            } else {
                self.overlay_entries(shape, keys, own)
            }
            if let Some(Entry { key_span, node: extra }) = append {
                self.at("append", |this| this.append(shape, keys, extra));
                if node.is_deeper_than(Node::MAX_DEPTH - 2) {
                    self.fault(key_span, Node::too_deep());
                }
            }
        }
        for problem in assignments.iter().filter_map(|it| it.apply_from(2, &mut node).err()) {
            self.report.raise_on(Default::default(), *problem);
        }
        let mut take = |key| node.as_table_mut().and_then(|keys| keys.remove(key));
        let definition = &mut all[index];
        definition.was = take("was");
        definition.is_abstract = take("abstract")
            .and_then(|it| self.at("abstract", |this| this.read(&it.node, bool::read)))
            .unwrap_or(false);
        definition.entry.node = node;
    }

    /// A template is checked in its heirs. One that has none still gets its keys checked.
    fn check_template(&mut self, section: &str, name: &str, entry: &Entry) {
        let mut root = Node::table([(section, Node::table([(name, entry.node.clone())]))]);
        notes::take(&mut root);
        let mut report = Report::default();
        Definitions::read_entries(root.as_table().into_iter().flatten(), &mut report);
        let is_sure = |it: &Problem| {
            matches!(it.code, Code::UnknownKey | Code::LetterCase | Code::UnknownChoice)
        };
        for problem in report.problems.into_iter().filter(is_sure) {
            let problem = self.document.pinned(&root, problem);
            self.report.raise_on(problem.path.clone(), problem);
        }
    }
}
