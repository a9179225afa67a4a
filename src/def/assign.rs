//! Overriding one value in a tree, as `abilities.Fireball.cooldown=2s` asks.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Format, Node, Table, Value, to_nfc};
use crate::diagnostic::{Code, Path, PathSegment, Problem, Report};

/// `text` as a TOML value, or else as a string. Its spans use a file index that is never valid, so
/// its problems get no location.
fn value(text: &str) -> Node {
    let parsed = Format::Toml.parse(usize::MAX, &format!("value = {text}"), &mut Report::default());
    let alone = parsed.filter(|root| root.as_table().is_some_and(|table| table.len() == 1));
    match alone.as_ref().and_then(|root| root.get("value")) {
        Some(node) => node.clone(),
        None if text == "true" || text == "false" => Value::Bool(text == "true").into(),
        None => text.into(),
    }
}

/// One `--set`.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub steps: Vec<PathSegment>,
    path: String,
    value: Node,
}

impl Assignment {
    /// `text` is TOML, or else a string without its quotes.
    pub(crate) fn new(path: &str, text: &str) -> Result<Self, Box<Problem>> {
        let mut steps = parse_path(path).ok_or_else(|| {
            Problem::new(Code::Syntax, format!("cannot set `{path}`: it is not a path"))
                .help("write one like `abilities.Nova.on_release[0].damage`")
        })?;
        // It is what formulas call them.
        if steps[0] == "const".into() {
            steps[0] = "constants".into();
        }
        let value = value(text);
        if steps.len() >= Node::MAX_DEPTH || value.is_deeper_than(Node::MAX_DEPTH - steps.len()) {
            return Err(Node::too_deep().into());
        }
        Ok(Self { steps, path: path.into(), value })
    }

    pub(crate) fn is_in(&self, section: &'static str) -> bool {
        self.steps[0] == section.into()
    }

    /// Keys that are absent are added, but the definition itself must be there: a typo in its name
    /// would otherwise define another, and change nothing.
    pub(crate) fn apply(&self, root: &mut Node) -> Result<(), Box<Problem>> {
        if let ([section, PathSegment::Key(name)], _) = Path(self.steps.clone()).split() {
            let names = root.follow(section).and_then(|(node, _)| node.as_table());
            if !names.is_some_and(|names| names.contains_key(&**name)) {
                let names = names.into_iter().flat_map(Table::keys).map(String::as_str);
                return Err(self.fault(Problem::unknown(
                    Code::UnknownName,
                    "definition",
                    name,
                    names,
                )));
            }
        }
        self.apply_from(0, root)
    }

    /// `node` is what the first `depth` steps lead to.
    pub(crate) fn apply_from(&self, depth: usize, mut node: &mut Node) -> Result<(), Box<Problem>> {
        for (position, step) in self.steps.iter().enumerate().skip(depth) {
            node = enter(node, step).ok_or_else(|| {
                let (outer, step) =
                    (Path(self.steps[..position].into()), Path([step.clone()].into()));
                self.fault(Problem::new(
                    Code::WrongType,
                    format!("`{outer}` has no place for `{step}`"),
                ))
            })?;
        }
        *node = self.value.clone();
        Ok(())
    }

    fn fault(&self, mut problem: Problem) -> Box<Problem> {
        problem.reword(format!("cannot set `{}`: {}", self.path, problem.message));
        problem.into()
    }
}

/// A list of one and its item stand for each other, as they do in a file.
fn enter<'a>(node: &'a mut Node, step: &PathSegment) -> Option<&'a mut Node> {
    if *step == PathSegment::Index(0) && !matches!(node.value, Value::List(_)) {
        return Some(node);
    }
    match (&mut node.value, step) {
        (Value::List(items), PathSegment::Index(index)) => items.get_mut(*index),
        (Value::List(items), PathSegment::Key(_)) if items.len() == 1 => enter(&mut items[0], step),
        (Value::Table(table), PathSegment::Key(key)) => {
            Some(&mut table.entry(key.to_string()).or_insert_with(|| Table::new().into()).node)
        }
        _ => None,
    }
}

/// The steps of a path such as `effects."Poison.Weak".modifiers[0]`, of which there is at least one.
pub(crate) fn parse_path(mut rest: &str) -> Option<Vec<PathSegment>> {
    let mut steps = Vec::new();
    loop {
        let (key, mut after) = match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split_once(&rest[..1])?,
            None => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
        };
        steps.push(PathSegment::Key(to_nfc(Some(key).filter(|key| !key.is_empty())?).into()));
        while let Some(inside) = after.strip_prefix('[') {
            let (index, more) = inside.split_once(']')?;
            steps.push(PathSegment::Index(index.parse().ok()?));
            after = more;
        }
        if after.is_empty() {
            return Some(steps);
        }
        rest = after.strip_prefix('.')?;
    }
}
