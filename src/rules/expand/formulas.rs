//! The last pass: constants are put into formulas, and the columns that `cell` reads are kept.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::budget::Size;
use super::sheet::Sheets;
use super::{Constants, Expander, table_at};
use crate::def::{self, Data, Definitions, Node, Shape, Table, Value, to_nfc};
use crate::diagnostic::{Code, Focus, Problem, Report, Reporting};
use crate::formula::{self, Allowed, Compiled, cell_reads};
use crate::num::Num;
use crate::rules::Compiler;
use crate::rules::declared::Declarations;
use crate::rules::notes::placeholders;
use crate::rules::tables::LATEST_EDITION;

struct Pass<'p, 'a> {
    expander: &'p mut Expander<'a>,
    constants: &'p Constants,
    sheets: &'p Sheets,
    /// The `sheets` table of the expanded rules.
    kept: Table,
    /// Stand in for the rules, which are not read yet. `game.tick_rate` may itself be a constant.
    game: def::Game,
    declarations: Declarations,
}

impl Reporting for Pass<'_, '_> {
    fn report(&mut self) -> &mut Report {
        &mut self.expander.report
    }
}

impl Expander<'_> {
    pub(super) fn formulas(
        &mut self,
        root: &mut Node,
        early_tables: &Node,
        constants: &Constants,
        sheets: &Sheets,
        scenario: Option<&Shape>,
    ) {
        if constants.is_empty() && early_tables.get("sheets").is_none() {
            return;
        }
        let mut stand_in = Definitions::default();
        stand_in.game.edition = LATEST_EDITION;
        let Some(mut declarations) = Declarations::new(&stand_in, &mut self.report) else { return };
        declarations.constants = constants.clone();
        let (layout, file, kept) = (self.layout, self.file, sheets.written_out.clone());
        let mut pass =
            Pass { expander: self, constants, sheets, kept, game: stand_in.game, declarations };
        sheets.written_out.iter().for_each(|(name, sheet)| pass.learn(name, &sheet.node));
        for (name, entry) in
            early_tables.get("constants").and_then(Node::as_table).into_iter().flatten()
        {
            pass.at("constants", |pass| {
                pass.at(name, |pass| pass.check_constant(name, &entry.node))
            });
        }
        layout.each_leaf(file, root, &mut pass, &mut Pass::leaf);
        if let Some((shape, node)) = scenario.zip(root.get_mut("scenario")) {
            pass.at("scenario", |pass| layout.each_leaf(shape, node, pass, &mut Pass::leaf));
        }
        if let Some(root) = root.as_table_mut().filter(|_| !pass.kept.is_empty()) {
            root.insert("sheets".into(), pass.kept.into());
        }
    }
}

impl Pass<'_, '_> {
    fn check_constant(&mut self, name: &str, node: &Node) {
        let Some(text) = self.constants.text(name).filter(|&text| text != "infinite") else {
            return;
        };
        let earlier = self.report().problems.len();
        self.keep_columns(text, node);
        if self.report().problems.len() == earlier {
            self.evaluate(text, node);
        }
    }

    fn leaf(&mut self, shape: &Shape, node: &mut Node) {
        if matches!(shape, Shape::Any) {
            return self.meta_text(node);
        }
        let is_number = matches!(shape, Shape::Formula | Shape::Whole { .. } | Shape::Bool);
        let Some(written) = node.as_text().filter(|_| is_number) else { return };
        let filled = match self.constants.put_in(written) {
            Some(Err(problem)) => return self.expander.fault(node.span, *problem),
            Some(Ok(text)) if self.expander.spend(Size::text(text.len()), node.span).is_none() => {
                return;
            }
            filled => filled.and_then(Result::ok),
        };
        let text = filled.as_deref().unwrap_or(written);
        let reads_cells = self.keep_columns(text, node);
        node.value = match shape {
            Shape::Whole { .. } if reads_cells || written.contains("const.") => {
                Value::Number(self.whole_number(text, node).unwrap_or_else(|| "1".into()))
            }
            Shape::Bool if filled.is_some() => Value::Text(text.into()),
            _ if filled.is_some() => Value::Number(text.into()),
            _ => return,
        };
    }

    /// Fills in each `{const.Name}`, so that a description keeps up with its number.
    fn meta_text(&mut self, node: &mut Node) {
        let Some(text) = node.as_text().filter(|text| text.contains("const.")) else { return };
        let (mut filled, mut done) = (String::new(), 0);
        for (placeholder, range) in placeholders(text) {
            let name =
                placeholder.strip_prefix("const.").map(|name| to_nfc(name.trim_matches('\'')));
            let Some(constant) = name.and_then(|name| self.constants.text(&name)) else { continue };
            if self.expander.spend(Size::text(constant.len()), node.span).is_none() {
                return;
            }
            filled += &text[done..range.start];
            filled += &self.shown_value(constant).unwrap_or_else(|| constant.into());
            done = range.end;
        }
        node.value = Value::Text(filled + &text[done..]);
    }

    /// A constant as a player reads it. The tick rate is not known yet, so a time is worked out at
    /// two, and is `None` if its seconds depend on that.
    fn shown_value(&mut self, constant: &str) -> Option<String> {
        let usual = self.declarations.tick_rate;
        let [first, second] = [usual * 3, usual].map(|tick_rate| {
            self.declarations.tick_rate = tick_rate;
            let mut compiler = Compiler::new(&self.declarations, None);
            let compiled = formula::compile(constant, Allowed::Constants, &mut compiler)?;
            let value = compiled.formula.constant()?;
            Some(match compiled.has_unit {
                true => format!("{}s", (value / Num::from_count(tick_rate)).settled()),
                false => value.settled().to_string(),
            })
        });
        first.filter(|first| Some(first) == second.as_ref())
    }

    /// What a key that takes no formula gets from one.
    fn whole_number(&mut self, text: &str, node: &Node) -> Option<String> {
        // A seed may be too large for a formula.
        if text.trim().parse::<u64>().is_ok() {
            return Some(text.trim().into());
        }
        let compiled = self.evaluate(text, node)?;
        if compiled.has_unit {
            let problem = Problem::new(Code::WrongType, format!("`{text}` is a time"));
            self.expander
                .fault(node.span, problem.help("this key takes a whole number, with no unit"));
            return None;
        }
        compiled.formula.constant().map(Num::settled).map(|value| value.to_string())
    }

    /// Compiles a formula of constants, which was written as `node`.
    fn evaluate(&mut self, text: &str, node: &Node) -> Option<Compiled> {
        if text.parse::<u64>().is_ok() || self.expander.report.is_full() {
            return None;
        }
        let mut compiler = Compiler::new(&self.declarations, None);
        let compiled = formula::compile(text, Allowed::Constants, &mut compiler);
        for problem in compiler.report.problems {
            match problem.focus.clone() {
                Focus::Within(range) if node.as_text() == Some(text) => {
                    self.expander.fault_within(node, range, problem);
                }
                _ => self.expander.fault(node.span, problem),
            }
        }
        compiled
    }

    /// Keeps each column that `text` reads, and says whether there is any.
    fn keep_columns(&mut self, text: &str, node: &Node) -> bool {
        let reads = cell_reads(text);
        for [(sheet, sheet_range), (column, column_range)] in &reads {
            let (name, column) = (to_nfc(sheet), to_nfc(column));
            let kept = self.kept.get(&name).and_then(|it| it.node.get("columns")?.get(&column));
            if kept.is_some() || self.sheets.lacks_file(&name) || self.expander.report.is_full() {
                continue;
            }
            let found = match self.sheets.read.get(&name) {
                Some(sheet) => {
                    sheet.column(&column).map(|at| (sheet, at)).map_err(|it| (*it, column_range))
                }
                None => Err((
                    Problem::unknown(Code::UnknownName, "sheet", &name, self.sheets.names()),
                    sheet_range,
                )),
            };
            match found {
                Ok((sheet, index)) => {
                    let lists = [sheet.key, index].map(|index| self.expander.numbers(sheet, index));
                    self.keep(&name, column, lists);
                }
                Err((problem, range)) if node.as_text() == Some(text) => {
                    self.expander.fault_within(node, range.clone(), problem);
                }
                Err((problem, _)) => self.expander.fault(node.span, problem),
            }
        }
        !reads.is_empty()
    }

    fn keep(&mut self, name: &str, column: String, lists: [Vec<Node>; 2]) {
        let [keys, cells] = lists.map(|items| Node {
            span: items.first().and_then(|it| it.span),
            value: Value::List(items),
        });
        let columns = Node::table([(column.clone(), cells.clone())]);
        self.learn(name, &Node::table([("keys", keys.clone()), ("columns", columns)]));
        let Some(sheet) = table_at(&mut self.kept, name) else { return };
        sheet.insert("keys".into(), keys.into());
        table_at(sheet, "columns").map(|columns| columns.insert(column, cells.into()));
    }

    /// Lets constants read a sheet's columns. Its faults are reported when the rules are read.
    fn learn(&mut self, name: &str, sheet: &Node) {
        let ignored = &mut Report::default();
        let sheet = def::Sheet::read(sheet, ignored).unwrap_or_default();
        self.declarations.columns.add(name, &sheet, &self.game, ignored);
    }
}
