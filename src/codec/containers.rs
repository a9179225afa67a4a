//! The fields that hold other fields.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

use super::{Field, Malformed, Reader, Writer, term};
use crate::rules::tables::Tables;
use crate::vocabulary::Entity;

impl<A: Field, B: Field> Field for (A, B) {
    const DROPPABLE: bool = A::DROPPABLE;

    fn renumber(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.0.renumber(map);
        self.1.renumber(map);
    }

    #[inline(always)]
    fn digest(&self, rules: &Tables) -> u64 {
        term(1, self.0.digest(rules)).wrapping_add(term(2, self.1.digest(rules)))
    }

    fn write(&self, out: &mut Writer<'_>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok((A::read(input)?, B::read(input)?))
    }

    fn show(&self, rules: &Tables, out: &mut String) {
        out.push('(');
        self.0.show(rules, out);
        out.push_str(", ");
        self.1.show(rules, out);
        out.push(')');
    }
}

/// Only for the fields of records, which leave `None` out: it has no bytes of its own.
impl<T: Field> Field for Option<T> {
    fn absent() -> Option<Self> {
        Some(None)
    }

    #[inline]
    fn is_absent(&self) -> bool {
        self.is_none()
    }

    fn renumber(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.iter_mut().for_each(|value| value.renumber(map));
    }

    #[inline]
    fn digest(&self, rules: &Tables) -> u64 {
        self.as_ref().map_or(0, |value| value.digest(rules))
    }

    fn write(&self, out: &mut Writer<'_>) {
        debug_assert!(self.is_some(), "`None` has no bytes, so it could not be read back");
        if let Some(value) = self {
            value.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        input.read_or_drop()
    }

    fn show(&self, rules: &Tables, out: &mut String) {
        match self {
            Some(value) => value.show(rules, out),
            None => out.push_str("none"),
        }
    }
}

macro_rules! list {
    ($type:ident $(, $size:ident)?) => {
        impl<T: Field + Clone $(, const $size: usize)?> Field for $type<T $(, $size)?> {
            fn absent() -> Option<Self> {
                Some(Self::default())
            }

            #[inline]
            fn is_absent(&self) -> bool {
                self.is_empty()
            }

            fn renumber(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                let renumbered = self.iter().cloned().map(|mut item| {
                    item.renumber(map);
                    item
                });
                *self = renumbered.collect();
            }

            fn digest(&self, rules: &Tables) -> u64 {
                let terms = (0..).zip(self.iter()).map(|(at, item)| term(at, item.digest(rules)));
                terms.fold(0, u64::wrapping_add)
            }

            fn write(&self, out: &mut Writer<'_>) {
                out.number(self.len() as u64);
                self.iter().for_each(|item| item.write(out));
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                (0..input.length()?).filter_map(|_| input.read_or_drop().transpose()).collect()
            }

            fn show(&self, rules: &Tables, out: &mut String) {
                out.push('[');
                for (position, item) in self.iter().enumerate() {
                    out.push_str(if position == 0 { "" } else { ", " });
                    item.show(rules, out);
                }
                out.push(']');
            }
        }
    };
}

list!(Vec);
list!(SmallList);
list!(InlineList, N);

/// A list that can be edited, and allocates nothing for up to `N` items.
pub(crate) type InlineList<T, const N: usize> = smallvec::SmallVec<[T; N]>;

/// A list that is cheap to clone, and allocates nothing for the usual single item.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum SmallList<T> {
    #[default]
    Empty,
    One(T),
    Many(Arc<[T]>),
}

impl<T> Deref for SmallList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Empty => &[],
            Self::One(item) => core::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

impl<T> FromIterator<T> for SmallList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return Self::Empty };
        let Some(second) = items.next() else { return Self::One(first) };
        Self::Many([first, second].into_iter().chain(items).collect())
    }
}
