//! Values that clones share, and the pool that recycles their memory.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

use super::{Field, Malformed, Reader, Writer};
use crate::rules::tables::Tables;
use crate::vocabulary::Entity;

/// A type with one very common value, which [`Shared`] stores without allocating.
pub(crate) trait Blank: Clone + PartialEq + 'static {
    fn blank() -> &'static Self;
}

/// A `T` that clones share, and that is only a null pointer while it is blank.
#[derive(Clone, Debug)]
pub(crate) struct Shared<T>(Option<Arc<T>>);

impl<T> Shared<T> {
    pub(crate) const BLANK: Self = Self(None);
}

impl<T: Blank> Shared<T> {
    #[inline]
    pub(crate) fn new(value: T) -> Self {
        Self((value != *T::blank()).then(|| Arc::new(value)))
    }

    /// Copies the value first, if anything else shares it.
    pub(crate) fn edit(&mut self) -> &mut T {
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(T::blank().clone())))
    }
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self::BLANK
    }
}

impl<T: Blank> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or(T::blank())
    }
}

impl<T: Blank> PartialEq for Shared<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq::<T>(&**self, &**other) || **self == **other
    }
}

impl<T: Blank + Field> Field for Shared<T> {
    fn absent() -> Option<Self> {
        Some(Self::BLANK)
    }

    #[inline(always)]
    fn is_absent(&self) -> bool {
        self.0.as_deref().is_none_or(T::is_absent)
    }

    #[inline(never)]
    fn renumber(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        if self.0.is_some() {
            self.edit().renumber(map);
        }
    }

    fn digest(&self, rules: &Tables) -> u64 {
        T::digest(self, rules)
    }

    fn write(&self, out: &mut Writer<'_>) {
        T::write(self, out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        T::read(input).map(Self::new)
    }

    fn show(&self, rules: &Tables, out: &mut String) {
        T::show(self, rules, out);
    }
}

/// Memory for [`Shared`] values, so that a steady tick allocates none.
///
/// It holds on to each value that it lends. One that nothing else holds any more is free again,
/// whether its last user was a row, an undo log or a copy of the world.
#[derive(Debug)]
pub(crate) struct Pool<T> {
    free: Vec<Arc<T>>,
    lent: Vec<Arc<T>>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { free: Vec::new(), lent: Vec::new() }
    }
}

/// A copy starts empty: two pools that held one value would each wait for the other to drop it.
impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Blank> Pool<T> {
    /// Gives `shared` a copy of its own, which it can edit without allocating until [`Self::close`].
    pub(crate) fn open(&mut self, shared: &mut Shared<T>) {
        if self.free.is_empty() {
            self.refill();
        }
        if let Some(mut own) = self.free.pop() {
            Arc::make_mut(&mut own).clone_from(shared);
            shared.0 = Some(own);
        }
    }

    /// Follows each [`Self::open`], once the edits are done and before any clone.
    pub(crate) fn close(&mut self, shared: &mut Shared<T>) {
        match &shared.0 {
            Some(own) if Arc::strong_count(own) > 1 => {}
            Some(own) if **own != *T::blank() => self.lent.push(own.clone()),
            _ => self.free.extend(shared.0.take()),
        }
    }

    /// Keeps a share of the pool free, so that sweeps cost a constant for each value, and the pool
    /// soon stops growing.
    #[cold]
    fn refill(&mut self) {
        self.free.extend(self.lent.extract_if(.., |value| Arc::strong_count(value) == 1));
        let in_use = self.lent.len();
        if self.free.len() <= in_use / 8 {
            let spare = in_use / 4 + in_use.min(64) + 1;
            self.free.reserve(in_use + spare);
            self.lent.reserve(spare);
            self.free.resize_with(spare, || Arc::new(T::blank().clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Blank for u32 {
        fn blank() -> &'static Self {
            &0
        }
    }

    fn lend(pool: &mut Pool<u32>, value: u32) -> Shared<u32> {
        let mut shared = Shared::BLANK;
        pool.open(&mut shared);
        *shared.edit() = value;
        pool.close(&mut shared);
        shared
    }

    #[test]
    fn a_pool_reuses_only_what_nothing_holds() {
        let mut pool = Pool::default();
        let kept = lend(&mut pool, 7);
        (1..1000).for_each(|value| assert_eq!(*lend(&mut pool, value), value));
        assert_eq!(*kept, 7);
        assert!(pool.free.len() + pool.lent.len() < 10);
    }

    #[test]
    fn a_value_that_stays_blank_takes_no_room() {
        let mut pool = Pool::default();
        assert!(lend(&mut pool, 0).0.is_none() && pool.lent.is_empty());
    }
}
