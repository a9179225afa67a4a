//! Selectors that have names, and may read one another.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Compiler;
use super::names::ROLES;
use crate::def;
use crate::diagnostic::{Code, Path, PathSegment, Problem};
use crate::formula::{Formula, Lookup};
use crate::rules::graph;
use crate::rules::tables::{Catalog, Selector};
use crate::vocabulary::{Id, SelectorId};

/// How many selectors may read one another in a chain. Each takes room on the stack.
const MAX_DEPTH: usize = 8;

impl Compiler<'_> {
    /// They come before all else, which needs to know whether they draw.
    pub(super) fn selectors(
        &mut self,
        definitions: &BTreeMap<String, def::Selector>,
    ) -> Catalog<SelectorId, Selector> {
        let mut needs = Vec::new();
        let selectors = self.section("selectors", definitions, |this, selector| {
            let earlier = core::mem::take(&mut this.used_selectors);
            let compiled = this.selector(selector);
            this.selecting = false;
            needs.push(this.used_selectors.iter().map(|id| id.index()).collect::<Vec<_>>());
            let read: BTreeSet<_> = core::mem::replace(&mut this.used_selectors, earlier);
            this.used_selectors.extend(read);
            compiled
        });
        let names: Vec<&String> = definitions.keys().collect();
        for &name in names.iter().filter(|name| is_role(name)) {
            let message = format!("a selector may not be called `{name}`, which is a role");
            self.raise_on_selector(name, Problem::new(Code::BadName, message));
        }
        self.follow_reads(&selectors, &needs, &names);
        Catalog::new(self.declarations.selectors.clone(), selectors)
    }

    fn follow_reads(&mut self, selectors: &[Selector], needs: &[Vec<usize>], names: &[&String]) {
        let order = graph::order(needs);
        for cycle in &order.cycles {
            let chain = graph::describe(cycle, |at| names[at]);
            let message = format!("selectors read each other in a cycle: {chain}");
            self.raise_on_selector(names[cycle[0]], Problem::new(Code::Cycle, message));
        }
        let mut depths = alloc::vec![0; needs.len()];
        for &at in &order.sorted {
            depths[at] = 1 + needs[at].iter().map(|&need| depths[need]).max().unwrap_or(0);
            if depths[at] == MAX_DEPTH + 1 {
                let message = format!("selectors may read one another {MAX_DEPTH} deep at most");
                self.raise_on_selector(names[at], Problem::new(Code::TooLarge, message));
            }
            if selectors[at].any_formula(&mut Formula::uses_chance)
                || needs[at].iter().any(|&need| self.drawing.contains(&SelectorId::at(need)))
            {
                self.drawing.insert(SelectorId::at(at));
            }
        }
    }

    fn raise_on_selector(&mut self, name: &str, problem: Problem) {
        let path = Path(["selectors".into(), PathSegment::key(name)].into());
        self.report.raise_on(path, problem.on_key());
    }

    pub(super) fn find_selector(&mut self, name: &str) -> Lookup<SelectorId> {
        let names = &self.declarations.selectors;
        let id = names.find(name).ok_or_else(|| {
            if self.is_template("selectors", name) {
                return crate::diagnostic::UnknownName::template(SelectorId::NOUN, name).into();
            }
            let candidates =
                names.iter().map(|(_, text)| text).take_while(|_| self.report.suggests());
            Problem::unknown(Code::UnknownName, SelectorId::NOUN, name, candidates)
                .or_help(|| format!("define it as `[selectors.{name}]`"))
        })?;
        self.used_selectors.insert(id);
        Ok(id)
    }
}

fn is_role(name: &str) -> bool {
    name == "point" || ROLES.iter().any(|&(role, _)| role == name)
}
