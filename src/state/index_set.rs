//! A set of entity indices that is walked in order, at a cost that follows its members.

use alloc::vec::Vec;

#[derive(Clone, Debug, Default)]
pub(crate) struct IndexSet {
    words: Vec<u64>,
    /// A bit for each word that is not 0.
    summary: Vec<u64>,
    len: u32,
}

impl IndexSet {
    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn contains(&self, index: u32) -> bool {
        self.words.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// It does the same work for a member as for a newcomer, since a branch would be mispredicted.
    #[inline]
    pub(crate) fn insert(&mut self, index: u32) {
        let (word, bit) = (index as usize / 64, 1 << (index % 64));
        if word >= self.words.len() {
            self.grow(word);
        }
        self.len += u32::from(self.words[word] & bit == 0);
        self.words[word] |= bit;
        self.summary[word / 64] |= 1 << (word % 64);
    }

    #[cold]
    fn grow(&mut self, word: usize) {
        self.words.resize(word + 1, 0);
        self.summary.resize(word / 64 + 1, 0);
    }

    #[inline]
    pub(crate) fn remove(&mut self, index: u32) {
        let word = index as usize / 64;
        let Some(bits) = self.words.get_mut(word) else { return };
        let bit = 1 << (index % 64);
        self.len -= u32::from(*bits & bit != 0);
        *bits &= !bit;
        if *bits == 0 {
            self.summary[word / 64] &= !(1 << (word % 64));
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, index: u32, member: bool) {
        if member { self.insert(index) } else { self.remove(index) }
    }

    /// The lowest member that is `from` or more.
    #[inline]
    pub(crate) fn next_from(&self, from: u32) -> Option<u32> {
        if self.is_empty() {
            return None;
        }
        let word = from as usize / 64;
        let rest = self.words.get(word)? >> (from % 64);
        if rest != 0 {
            return Some(from + rest.trailing_zeros());
        }
        let word = first_bit_from(&self.summary, word + 1)?;
        Some(word as u32 * 64 + self.words[word].trailing_zeros())
    }

    /// The lowest member that is `from` or more and passes `test`.
    #[inline]
    pub(crate) fn find_from(&self, from: u32, test: impl Fn(u32) -> bool) -> Option<u32> {
        let mut first = self.next_from(from)?;
        loop {
            let mut bits = self.words[first as usize / 64] >> (first % 64);
            while bits != 0 {
                if test(first + bits.trailing_zeros()) {
                    return Some(first + bits.trailing_zeros());
                }
                bits &= bits - 1;
            }
            first = self.next_from((first | 63) + 1)?;
        }
    }

    /// Costs what it holds, and keeps its room.
    pub(crate) fn clear(&mut self) {
        if core::mem::take(&mut self.len) == 0 {
            return;
        }
        for (at, summary) in self.summary.iter_mut().enumerate() {
            while *summary != 0 {
                self.words[at * 64 + summary.trailing_zeros() as usize] = 0;
                *summary &= *summary - 1;
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        core::iter::successors(self.next_from(0), |&index| self.next_from(index + 1))
    }
}

fn first_bit_from(words: &[u64], from: usize) -> Option<usize> {
    let mut masks = core::iter::once(u64::MAX << (from % 64)).chain(core::iter::repeat(u64::MAX));
    words.iter().enumerate().skip(from / 64).find_map(|(at, word)| {
        let bits = word & masks.next()?;
        (bits != 0).then(|| at * 64 + bits.trailing_zeros() as usize)
    })
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_agrees_with_an_ordered_set(
            edits in prop::collection::vec((prop_oneof![0..130_u32, 4090..4100_u32, 0..20_000_u32], any::<bool>()), 0..80),
        ) {
            let (mut set, mut model) = (IndexSet::default(), BTreeSet::new());
            for (index, member) in edits {
                set.set(index, member);
                if member { model.insert(index) } else { model.remove(&index) };
            }
            prop_assert_eq!(set.len() as usize, model.len());
            let wanted = |index: u32| index.is_multiple_of(5);
            prop_assert_eq!(set.find_from(70, wanted), model.range(70..).copied().find(|&it| wanted(it)));
            prop_assert!(set.iter().eq(model));
        }
    }
}
