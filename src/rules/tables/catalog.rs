//! Definitions of one kind, by dense id and by name.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Index;

use hashbrown::HashMap;

use crate::vocabulary::{Id, Name};

/// The names of one kind. Ids are given in the order in which names are added.
#[derive(Clone, Debug)]
pub(crate) struct Names<I> {
    texts: Vec<Box<str>>,
    hashes: Vec<Name>,
    ids: HashMap<Box<str>, I>,
}

impl<I> Default for Names<I> {
    fn default() -> Self {
        Self { texts: Vec::new(), hashes: Vec::new(), ids: HashMap::new() }
    }
}

impl<I: Id> Names<I> {
    /// Adds a name that is not there yet. The caller keeps the count within [`Id::MAX`].
    pub(crate) fn add(&mut self, text: &str) -> I {
        let id = I::at(self.texts.len());
        self.texts.push(text.into());
        self.hashes.push(text.into());
        self.ids.insert(text.into(), id);
        id
    }

    pub(crate) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(crate) fn find(&self, text: &str) -> Option<I> {
        self.ids.get(text).copied()
    }

    pub(crate) fn text(&self, id: I) -> Option<&str> {
        self.texts.get(id.index()).map(|text| &**text)
    }

    /// What stands for the id in a checksum, so that the order of ids is no part of the format.
    #[inline]
    pub(crate) fn hash(&self, id: I) -> Name {
        self.hashes[id.index()]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (I, &str)> {
        self.texts.iter().enumerate().map(|(index, text)| (I::at(index), &**text))
    }
}

/// A definition for each name.
#[derive(Debug)]
pub(crate) struct Catalog<I, T> {
    names: Names<I>,
    items: Box<[T]>,
}

impl<I: Id, T> Catalog<I, T> {
    /// `items` are in the order of `names`.
    pub(crate) fn new(names: Names<I>, items: Vec<T>) -> Self {
        debug_assert_eq!(names.len(), items.len());
        Self { names, items: items.into() }
    }

    pub(crate) fn names(&self) -> &Names<I> {
        &self.names
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// For ids from outside, which may belong to other rules.
    #[inline]
    pub(crate) fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (I, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (I::at(index), item))
    }
}

impl<I: Id, T> Index<I> for Catalog<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}
