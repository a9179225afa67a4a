//! Which [`Shape`] each part of a tree has, for whatever walks one without reading it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Field, Node, Shape, Value};
use crate::diagnostic::Reporting;

/// The fields of every record that some shapes can reach.
#[derive(Debug, Default)]
pub(crate) struct Layout(BTreeMap<(&'static str, bool), Vec<Field>>);

impl Layout {
    pub(crate) fn new<'a>(roots: impl IntoIterator<Item = &'a Shape>) -> Self {
        let mut layout = Self::default();
        roots.into_iter().for_each(|root| layout.learn(root));
        layout
    }

    fn learn(&mut self, shape: &Shape) {
        match (shape, shape.identity()) {
            (Shape::List(inner) | Shape::Tuple(inner, _) | Shape::Map(inner), _) => {
                self.learn(inner)
            }
            (Shape::AnyOf(shapes), _) => shapes.iter().for_each(|shape| self.learn(shape)),
            (_, Some(identity)) if !self.0.contains_key(&identity) => {
                // The entry is made first, because a record may hold itself.
                self.0.insert(identity, Vec::new());
                let fields = shape.fields();
                fields.iter().for_each(|field| self.learn(&field.shape));
                self.0.insert(identity, fields);
            }
            _ => {}
        }
    }

    /// Those of a record. Any other shape has none.
    pub(crate) fn fields(&self, shape: &Shape) -> &[Field] {
        shape.identity().and_then(|identity| self.0.get(&identity)).map_or(&[], Vec::as_slice)
    }

    /// The shape under `key`, unless a table of this shape has no such key.
    pub(crate) fn member<'a>(&'a self, shape: &'a Shape, key: &str) -> Option<&'a Shape> {
        match shape {
            Shape::Any => Some(shape),
            Shape::Map(value) => Some(value),
            _ => self.fields(shape).iter().find(|field| field.key == key).map(|field| &field.shape),
        }
    }

    /// The alternative of `shape` that reads `node`.
    pub(crate) fn choose<'a>(&'a self, shape: &'a Shape, node: &Node) -> &'a Shape {
        let Shape::AnyOf(shapes) = shape else { return shape };
        let misfit = |shape: &&Shape| match (&node.value, shape) {
            (Value::Table(table), _) if shape.identity().is_some() => {
                table.keys().filter(|key| self.member(shape, key).is_none()).count()
            }
            (Value::Table(_), Shape::Map(_)) => 0,
            (Value::List(_), Shape::List(_) | Shape::Tuple(..)) => 0,
            (Value::Table(_) | Value::List(_), _) => usize::MAX,
            (_, Shape::Formula | Shape::Whole { .. }) => 0,
            (_, Shape::Text | Shape::List(_)) => 1,
            _ => usize::MAX,
        };
        shapes.iter().map(|shape| self.choose(shape, node)).min_by_key(misfit).unwrap_or(shape)
    }

    /// As [`choose`](Self::choose), and it also sees an item that stands for a list of it.
    pub(crate) fn fit<'a>(&'a self, shape: &'a Shape, node: &Node) -> &'a Shape {
        let shape = self.choose(shape, node);
        let Shape::List(item) = shape else { return shape };
        let Value::List(items) = &node.value else { return self.fit(item, node) };
        // `[x, y]` is one place, where a list of places is wanted.
        let is_number = |item: &Node| item.as_text().is_some_and(|text| !text.starts_with('{'));
        match self.choose(item, node) {
            tuple @ Shape::Tuple(_, length)
                if items.len() == *length && items.iter().all(is_number) =>
            {
                tuple
            }
            _ => shape,
        }
    }

    /// Visits each number, string and boolean under `node`, with the report's path at it.
    pub(crate) fn each_leaf<R: Reporting>(
        &self,
        shape: &Shape,
        node: &mut Node,
        walker: &mut R,
        visit: &mut impl FnMut(&mut R, &Shape, &mut Node),
    ) {
        let shape = self.fit(shape, node);
        match &mut node.value {
            Value::Table(table) => {
                for (key, entry) in table {
                    if let Some(shape) = self.member(shape, key) {
                        walker.at(key, |walker| {
                            self.each_leaf(shape, &mut entry.node, walker, visit)
                        });
                    }
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    walker.at(index, |walker| self.each_leaf(shape.item(), item, walker, visit));
                }
            }
            _ => visit(walker, shape, node),
        }
    }
}
