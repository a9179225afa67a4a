//! The shapes in which rows are kept. Each iterates in key order and takes no room until used.

use alloc::vec::Vec;
use core::hash::Hash;

use hashbrown::HashMap;

use super::{IndexSet, reserve_total};

pub(crate) trait Store<K, T>: Default {
    fn get(&self, key: K) -> Option<&T>;
    /// Leaves in `row` what was there.
    fn swap(&mut self, key: K, row: &mut Option<T>);
    fn rows<'a>(&'a self) -> impl Iterator<Item = (K, &'a T)>
    where
        T: 'a;
    /// The index of the entity that the row belongs to.
    fn owner(key: K) -> Option<u32>;
    /// The key of the last row that belongs to the entity at `index`.
    fn last_key_of(&self, index: u32) -> Option<K>;

    /// The rows of the entity at one index, with the keys that they would have at another.
    fn rows_moved<'a>(&'a self, _from: u32, _to: u32) -> impl Iterator<Item = (K, &'a T)>
    where
        T: 'a,
    {
        core::iter::empty()
    }
}

/// At most one row for each entity.
#[derive(Clone, Debug)]
pub(crate) struct Column<T> {
    rows: Vec<Option<T>>,
    present: IndexSet,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), present: IndexSet::default() }
    }
}

impl<T> Column<T> {
    pub(crate) fn present(&self) -> &IndexSet {
        &self.present
    }

    pub(super) fn reserve(&mut self, entities: usize) {
        reserve_total(&mut self.rows, entities);
    }

    #[cold]
    fn grow(&mut self, index: u32) {
        self.rows.resize_with(index as usize + 1, || None);
    }
}

impl<T> Store<u32, T> for Column<T> {
    #[inline]
    fn get(&self, index: u32) -> Option<&T> {
        // Large rows are mostly absent, and the set says so without fetching a line of the table.
        if size_of::<T>() > 48 && !self.present.contains(index) {
            return None;
        }
        self.rows.get(index as usize)?.as_ref()
    }

    #[inline(always)]
    fn swap(&mut self, index: u32, row: &mut Option<T>) {
        if index as usize >= self.rows.len() {
            self.grow(index);
        }
        self.present.set(index, row.is_some());
        core::mem::swap(&mut self.rows[index as usize], row);
    }

    fn rows<'a>(&'a self) -> impl Iterator<Item = (u32, &'a T)>
    where
        T: 'a,
    {
        self.present.iter().filter_map(|index| Some((index, self.get(index)?)))
    }

    fn owner(index: u32) -> Option<u32> {
        Some(index)
    }

    fn last_key_of(&self, index: u32) -> Option<u32> {
        self.get(index).map(|_| index)
    }

    fn rows_moved<'a>(&'a self, from: u32, to: u32) -> impl Iterator<Item = (u32, &'a T)>
    where
        T: 'a,
    {
        self.get(from).map(|row| (to, row)).into_iter()
    }
}

/// A few rows for each entity, told apart by a second key.
#[derive(Clone, Debug)]
pub(crate) struct Keyed<K, T>(Vec<Vec<(K, T)>>);

impl<K, T> Default for Keyed<K, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, T> Keyed<K, T> {
    /// Makes room for `each` rows of each entity, which would otherwise allocate for its first.
    pub(super) fn reserve(&mut self, entities: usize, each: usize) {
        if each > 0 && self.0.try_reserve_exact(entities.saturating_sub(self.0.len())).is_ok() {
            self.0.resize_with(entities.max(self.0.len()), Vec::new);
            self.0.iter_mut().for_each(|rows| reserve_total(rows, each));
        }
    }

    /// One entity's rows, by key.
    #[inline]
    pub(crate) fn of(&self, index: u32) -> &[(K, T)] {
        self.0.get(index as usize).map_or(&[], Vec::as_slice)
    }
}

impl<K: Copy + Ord, T> Store<(u32, K), T> for Keyed<K, T> {
    #[inline]
    fn get(&self, (index, key): (u32, K)) -> Option<&T> {
        let rows = self.of(index);
        if rows.len() <= 8 {
            return rows.iter().find(|row| row.0 == key).map(|row| &row.1);
        }
        rows.binary_search_by_key(&key, |row| row.0).ok().map(|at| &rows[at].1)
    }

    fn swap(&mut self, (index, key): (u32, K), row: &mut Option<T>) {
        if index as usize >= self.0.len() {
            self.0.resize_with(index as usize + 1, Vec::new);
        }
        let rows = &mut self.0[index as usize];
        *row = match (rows.binary_search_by_key(&key, |row| row.0), row.take()) {
            (Ok(at), Some(row)) => Some(core::mem::replace(&mut rows[at].1, row)),
            (Ok(at), None) => Some(rows.remove(at).1),
            (Err(at), Some(row)) => {
                rows.insert(at, (key, row));
                None
            }
            (Err(_), None) => None,
        };
    }

    fn rows<'a>(&'a self) -> impl Iterator<Item = ((u32, K), &'a T)>
    where
        T: 'a,
    {
        let owned = (0..).zip(&self.0);
        owned.flat_map(|(index, rows)| rows.iter().map(move |(key, row)| ((index, *key), row)))
    }

    fn owner((index, _): (u32, K)) -> Option<u32> {
        Some(index)
    }

    fn last_key_of(&self, index: u32) -> Option<(u32, K)> {
        self.of(index).last().map(|&(key, _)| (index, key))
    }

    fn rows_moved<'a>(&'a self, from: u32, to: u32) -> impl Iterator<Item = ((u32, K), &'a T)>
    where
        T: 'a,
    {
        self.of(from).iter().map(move |(key, row)| ((to, *key), row))
    }
}

/// Rows that belong to no entity. Unlike a tree, it allocates nothing as rows come and go.
#[derive(Clone, Debug)]
pub(crate) struct Unordered<K, T>(HashMap<K, T>);

impl<K, T> Default for Unordered<K, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Copy, T> Unordered<K, T> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// In an order that must not reach a result. [`Store::rows`] sorts them.
    pub(crate) fn unsorted(&self) -> impl Iterator<Item = (K, &T)> {
        self.0.iter().map(|(key, row)| (*key, row))
    }
}

impl<K: Copy + Ord + Hash, T> Store<K, T> for Unordered<K, T> {
    #[inline]
    fn get(&self, key: K) -> Option<&T> {
        self.0.get(&key)
    }

    #[inline]
    fn swap(&mut self, key: K, row: &mut Option<T>) {
        match (self.0.get_mut(&key), &mut *row) {
            (Some(old), Some(new)) => core::mem::swap(old, new),
            (Some(_), None) => *row = self.0.remove(&key),
            (None, _) => self.0.extend(row.take().map(|new| (key, new))),
        }
    }

    fn rows<'a>(&'a self) -> impl Iterator<Item = (K, &'a T)>
    where
        T: 'a,
    {
        let mut rows: Vec<_> = self.unsorted().collect();
        rows.sort_unstable_by_key(|row| row.0);
        rows.into_iter()
    }

    fn owner(_: K) -> Option<u32> {
        None
    }

    fn last_key_of(&self, _: u32) -> Option<K> {
        None
    }
}

/// One row, under the key 0. A row under any other is kept only for the audit to refuse.
#[derive(Clone, Debug)]
pub(crate) struct Single<T>(Option<(u8, T)>);

impl<T> Default for Single<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Store<u8, T> for Single<T> {
    #[inline]
    fn get(&self, key: u8) -> Option<&T> {
        self.0.as_ref().filter(|row| row.0 == key).map(|row| &row.1)
    }

    fn swap(&mut self, key: u8, row: &mut Option<T>) {
        let new = row.take().map(|new| (key, new));
        *row = core::mem::replace(&mut self.0, new).map(|old| old.1);
    }

    fn rows<'a>(&'a self) -> impl Iterator<Item = (u8, &'a T)>
    where
        T: 'a,
    {
        self.0.iter().map(|(key, row)| (*key, row))
    }

    fn owner(_: u8) -> Option<u32> {
        None
    }

    fn last_key_of(&self, _: u32) -> Option<u8> {
        None
    }
}
