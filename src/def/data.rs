//! Reading and writing the plain values and collections that definitions are made of.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Shape;
use super::name::{check_name, to_nfc};
use super::{Node, Value};
use crate::diagnostic::{Code, Problem, Report, Reporting};
use crate::formula::canonical;

/// A type that definitions hold.
pub(crate) trait Data: Sized {
    /// Reports every problem in `node`, and gives as much of the value as made sense.
    fn read(node: &Node, report: &mut Report) -> Option<Self>;

    /// A tree that reads as this value. It leaves out every key that is at its default.
    fn write(&self, spelling: Spelling) -> Node;

    fn shape() -> Shape;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    AsTyped,
    /// One tree for all the ways to write a value. Fingerprints hash it, so it never changes.
    Canonical,
}

/// `node` is not what was `expected`.
pub(crate) fn mismatch(expected: &str, node: &Node) -> Problem {
    Problem::new(Code::WrongType, format!("expected {expected}, found {}", node.noun()))
}

impl Data for bool {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match &node.value {
            Value::Bool(value) => Some(*value),
            Value::Text(text) if text == "true" || text == "false" => Some(text == "true"),
            _ => report.fail(mismatch("`true` or `false`", node)),
        }
    }

    fn write(&self, _: Spelling) -> Node {
        Value::Bool(*self).into()
    }

    fn shape() -> Shape {
        Shape::Bool
    }
}

macro_rules! whole_numbers {
    ($($int:ty),*) => {$(
        impl Data for $int {
            fn read(node: &Node, report: &mut Report) -> Option<Self> {
                let Some(text) = node.as_text() else {
                    return report.fail(mismatch("a whole number", node));
                };
                let fault = || not_whole(text, Self::MIN.into(), Self::MAX.into());
                canonical(text).parse().ok().or_else(|| report.fail(fault()))
            }

            fn write(&self, _: Spelling) -> Node {
                Value::Number(self.to_string()).into()
            }

            fn shape() -> Shape {
                Shape::Whole { min: Self::MIN.into(), max: Self::MAX.into() }
            }
        }
    )*};
}

whole_numbers!(u16, u32, u64, i32);

fn not_whole(text: &str, min: i128, max: i128) -> Problem {
    if !canonical(text).chars().all(|c| c.is_ascii_digit() || "-.,".contains(c)) {
        Problem::new(Code::WrongType, format!("`{text}` is not a plain whole number"))
            .help("this key takes no formula and no unit")
    } else if text.contains(',') {
        Problem::decimal_comma()
    } else {
        let message = format!("`{text}` is not a whole number from {min} to {max}");
        Problem::new(Code::OutOfRange, message)
    }
}

/// Every plain string in a definition is a name.
impl Data for String {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let Value::Text(name) = &node.value else {
            return report.fail(mismatch("a name in quotes", node));
        };
        check_name(name).map_or_else(|| Some(to_nfc(name)), |problem| report.fail(problem))
    }

    fn write(&self, _: Spelling) -> Node {
        self.as_str().into()
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

impl<T: Data> Data for Option<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        T::read(node, report).map(Some)
    }

    fn write(&self, spelling: Spelling) -> Node {
        write_list(self, spelling)
    }

    fn shape() -> Shape {
        T::shape()
    }
}

/// For records that are large and rare, or that hold themselves.
macro_rules! boxed {
    ($($record:ident),*) => {$(
        impl Data for Box<super::$record> {
            fn read(node: &Node, report: &mut Report) -> Option<Self> {
                Data::read(node, report).map(Self::new)
            }

            fn write(&self, spelling: Spelling) -> Node {
                (**self).write(spelling)
            }

            fn shape() -> Shape {
                super::$record::shape()
            }
        }
    )*};
}

boxed!(Offset, Push, Selector);

/// A list of one is written as its item, so that writing never nests deeper than reading did.
fn write_list<'a, T: Data + 'a>(
    items: impl IntoIterator<Item = &'a T>,
    spelling: Spelling,
) -> Node {
    let nodes: Vec<Node> = items.into_iter().map(|item| item.write(spelling)).collect();
    match <[Node; 1]>::try_from(nodes) {
        Ok([only]) => only,
        Err(nodes) => Value::List(nodes).into(),
    }
}

/// An item that cannot be read keeps its place, so that later problems point at the right ones.
impl<T: Data + Default> Data for Vec<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let read =
            |(index, item)| report.at(index, |report| T::read(item, report).unwrap_or_default());
        Some(node.items().iter().enumerate().map(read).collect())
    }

    fn write(&self, spelling: Spelling) -> Node {
        write_list(self, spelling)
    }

    fn shape() -> Shape {
        Shape::List(T::shape().into())
    }
}

impl<T: Data + Ord> Data for BTreeSet<T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let read = |(index, item)| report.at(index, |report| T::read(item, report));
        Some(node.items().iter().enumerate().filter_map(read).collect())
    }

    fn write(&self, spelling: Spelling) -> Node {
        write_list(self, spelling)
    }

    fn shape() -> Shape {
        Shape::List(T::shape().into())
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        if node.items().len() != N {
            return report.fail(Problem::new(Code::WrongType, format!("expected a list of {N}")));
        }
        let read = |(index, item)| report.at(index, |report| T::read(item, report));
        node.items().iter().enumerate().filter_map(read).collect::<Vec<T>>().try_into().ok()
    }

    fn write(&self, spelling: Spelling) -> Node {
        write_list(self, spelling)
    }

    fn shape() -> Shape {
        Shape::Tuple(T::shape().into(), N)
    }
}

/// A name whose value cannot be read is still defined, so that its uses give no more errors.
impl<T: Data + Default> Data for BTreeMap<String, T> {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let Some(table) = node.as_table() else {
            return report.fail(mismatch("a table of names", node));
        };
        let mut map = Self::new();
        for (name, entry) in table {
            report.at(name, |report| {
                if let Some(problem) = check_name(name) {
                    return report.raise(problem.on_key());
                }
                let value = T::read(&entry.node, report).unwrap_or_default();
                if map.insert(to_nfc(name), value).is_some() {
                    report.raise(Problem::duplicate(name, None).on_key());
                }
            });
        }
        Some(map)
    }

    fn write(&self, spelling: Spelling) -> Node {
        Node::table(self.iter().map(|(name, value)| (name, value.write(spelling))))
    }

    fn shape() -> Shape {
        Shape::Map(T::shape().into())
    }
}
