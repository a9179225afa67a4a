//! `[constants]`, which are put into formulas as text.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Expander;
use super::budget::Size;
use crate::def::{Data, Formula, Layout, Node, Shape, Value, check_name, mismatch, to_nfc};
use crate::diagnostic::{Code, Problem, Report, Reporting};
use crate::formula::{Member, is_operand, members};
use crate::rules::graph;

/// The most bytes in a formula that has had constants put in.
const MAX_FORMULA_BYTES: usize = 64 << 10;

/// Each constant's text, with the constants that it reads put in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constants(BTreeMap<String, Constant>);

#[derive(Clone, Debug)]
struct Constant {
    text: String,
    needs_brackets: bool,
}

impl Constant {
    fn new(text: &str) -> Self {
        Self { text: text.trim().into(), needs_brackets: !is_operand(text) }
    }
}

impl Constants {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|constant| constant.text.as_str())
    }

    /// `text` with its constants put in, if it has any. An unknown one is left for the compiler,
    /// since `const` may be the name of a scenario's entity.
    ///
    /// Brackets are added only beside an operator, as a person would write them, because the
    /// fingerprint sees brackets.
    pub(super) fn put_in(&self, text: &str) -> Option<Result<String, Box<Problem>>> {
        let (mut result, mut done) = (String::new(), 0);
        for Member { name, range, stands_alone } in members(text, "const") {
            let Some(constant) = self.0.get(&to_nfc(&name)) else { continue };
            let (open, close) =
                if constant.needs_brackets && !stands_alone { ("(", ")") } else { ("", "") };
            result.extend([&text[done..range.start], open, &constant.text, close]);
            done = range.end;
            if result.len() > MAX_FORMULA_BYTES {
                let most = MAX_FORMULA_BYTES >> 10;
                let message = format!("with its constants, a formula may have {most} KiB at most");
                return Some(Err(Problem::new(Code::TooLarge, message).into()));
            }
        }
        (done > 0).then(|| Ok(result + &text[done..]))
    }

    /// Puts them into the formulas of a tree that is no part of the rules.
    pub(crate) fn put_into(&self, shape: &Shape, node: &mut Node, report: &mut Report) {
        if self.is_empty() || !node.mentions("const") {
            return;
        }
        Layout::new([shape]).each_leaf(shape, node, report, &mut |report, shape, leaf| {
            let text = leaf.as_text().filter(|_| matches!(shape, Shape::Formula));
            match text.and_then(|text| self.put_in(text)) {
                Some(Ok(text)) => leaf.value = Value::Number(text),
                Some(Err(problem)) => report.raise(*problem),
                None => {}
            }
        });
    }
}

impl Expander<'_> {
    /// One that has a fault counts as 0, so that its uses give no more errors.
    pub(super) fn constants(&mut self, table: Option<&Node>) -> Constants {
        let Some(table) = table else { return Constants::default() };
        self.at("constants", |this| {
            let written = this.written_constants(table);
            let index = |name: &str| written.binary_search_by(|it| it.0.as_str().cmp(name)).ok();
            let reads = |text: &str| {
                members(text, "const").iter().filter_map(|it| index(&it.name)).collect()
            };
            let needs: Vec<Vec<usize>> =
                written.iter().map(|(_, text, _)| reads(text.as_str())).collect();
            let order = graph::order(&needs);
            for cycle in &order.cycles {
                let trail = graph::describe(cycle, |index| written[index].0);
                let problem =
                    Problem::new(Code::Cycle, format!("it is defined by itself: {trail}"));
                let (name, _, node) = written[cycle[0]];
                this.at(name, |this| this.fault(node.span, problem));
            }
            let zeros = written.iter().map(|it| (it.0.clone(), Constant::new("0")));
            let mut constants = Constants(zeros.collect());
            for (name, text, node) in order.sorted.iter().map(|&index| &written[index]) {
                let text =
                    constants.put_in(text.as_str()).unwrap_or_else(|| Ok(text.as_str().into()));
                this.at(*name, |this| match text {
                    Ok(text) if this.spend(Size::text(text.len()), node.span).is_some() => {
                        constants.0.insert((*name).clone(), Constant::new(&text));
                    }
                    Ok(_) => {}
                    Err(problem) => this.fault(node.span, *problem),
                });
            }
            constants
        })
    }

    /// In order of name.
    fn written_constants<'n>(&mut self, table: &'n Node) -> Vec<(&'n String, Formula, &'n Node)> {
        let Some(entries) = table.as_table() else {
            self.fault(table.span, mismatch("a table of names", table));
            return Vec::new();
        };
        let constant = |(name, entry): (&'n String, &'n crate::def::Entry)| {
            let text = self.at(name, |this| {
                check_name(name)
                    .into_iter()
                    .for_each(|problem| this.fault(entry.key_span, problem));
                this.read(&entry.node, Formula::read)
            });
            (name, text.unwrap_or_default(), &entry.node)
        };
        entries.iter().map(constant).collect()
    }
}
