//! Overriding one value in a tree, as `abilities.Fireball.cooldown=2s` asks.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Format, Node, Table, Value};
use crate::diagnostic::{Code, Path, PathSegment, Problem, Report};

/// `text` as a TOML value, or else as a string. Its spans use a file index that is never valid, so
/// its problems get no location.
pub(super) fn value(text: &str) -> Node {
    let parsed = Format::Toml.parse(usize::MAX, &format!("value = {text}"), &mut Report::default());
    let alone = parsed.filter(|root| root.as_table().is_some_and(|table| table.len() == 1));
    match alone.as_ref().and_then(|root| root.get("value")) {
        Some(node) => node.clone(),
        None if text == "true" || text == "false" => Value::Bool(text == "true").into(),
        None => text.into(),
    }
}

/// Keys that are absent are added, but the definition itself must be there: a typo in its name
/// would otherwise define another, and change nothing.
pub(super) fn assign(root: &mut Node, path: &str, value: Node) -> Result<(), Box<Problem>> {
    let fault = |code, why: &str| Problem::new(code, format!("cannot set `{path}`: {why}"));
    let steps = Path(parse(path).ok_or_else(|| {
        fault(Code::Syntax, "it is not a path")
            .help("write one like `abilities.Nova.on_release[0].damage`")
    })?);
    if steps.0.len() >= Node::MAX_DEPTH || value.is_deeper_than(Node::MAX_DEPTH - steps.0.len()) {
        return Err(Node::too_deep().into());
    }
    if let ([section, PathSegment::Key(name)], _) = steps.split() {
        let names = root.follow(section).and_then(|(node, _)| node.as_table());
        if !names.is_some_and(|names| names.contains_key(&**name)) {
            let names = names.into_iter().flat_map(Table::keys).map(String::as_str);
            let mut problem = Problem::unknown(Code::UnknownName, "definition", name, names);
            problem.message = fault(problem.code, &problem.message).message;
            return Err(problem.into());
        }
    }
    let mut node = root;
    for (position, step) in steps.0.iter().enumerate() {
        node = enter(node, step).ok_or_else(|| {
            let (outer, step) = (Path(steps.0[..position].into()), Path([step.clone()].into()));
            fault(Code::WrongType, &format!("`{outer}` has no place for `{step}`"))
        })?;
    }
    *node = value;
    Ok(())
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
            let empty = || Node::from(Value::Table(Table::new())).into();
            Some(&mut table.entry(key.to_string()).or_insert_with(empty).node)
        }
        _ => None,
    }
}

fn parse(mut rest: &str) -> Option<Vec<PathSegment>> {
    let mut steps = Vec::new();
    loop {
        let (key, mut after) = match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split_once(&rest[..1])?,
            None => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
        };
        steps.push(PathSegment::Key(Some(key).filter(|key| !key.is_empty())?.to_string().into()));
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
