//! The spatial index: a binary tree over the bits of positions, with small buckets for leaves.
//!
//! It splits only where entries are, so it suits any scale and any crowding. Each node says which
//! teams are under it, so a search for enemies skips a crowd of allies at once. Its shape depends
//! on its history, so a caller must not let the order of a search's results reach a result.

mod exclusions;
mod key;
mod nearest;
mod search;
mod teams;

use alloc::vec::Vec;

use arrayvec::ArrayVec;

pub(crate) use exclusions::Exclusions;
use key::{Key, Line};
pub(crate) use nearest::Ranking;
pub(crate) use search::Nearest;
pub(crate) use teams::TeamFilter;
use teams::Teams;

use super::Bounds;
use crate::num::{Num, Point};

const NONE: u32 = u32::MAX;
const BUCKET: usize = 16;
/// A fork takes a bit of the key, so the tree is no deeper.
const MAX_DEPTH: usize = 129;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub position: Point,
    pub radius: Num,
    pub index: u32,
    pub team: u16,
}

/// What is true of all the entries under a node.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Summary {
    /// Perhaps larger than it need be: a move only grows it.
    bounds: Bounds,
    widest: Num,
    teams: Teams,
    lowest_index: u32,
}

impl Summary {
    fn of(entry: &Entry) -> Self {
        Self {
            bounds: Bounds::of(entry.position),
            widest: entry.radius,
            teams: Teams::of(entry.team),
            lowest_index: entry.index,
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            widest: self.widest.max(other.widest),
            teams: self.teams.union(other.teams),
            lowest_index: self.lowest_index.min(other.lowest_index),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    summary: Summary,
    parent: u32,
    kind: Kind,
    /// How many leading bits of a key are decided above this node.
    decided: u8,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Leaf {
        bucket: u32,
    },
    /// Every key under it agrees with `prefix` before `bit`, which chooses the child.
    Fork {
        children: [u32; 2],
        bit: u8,
        prefix: Key,
        line: Option<Line>,
    },
}

/// A set of entries, at most one for each index.
#[derive(Clone, Debug)]
pub(crate) struct SpatialIndex {
    root: u32,
    nodes: Vec<Node>,
    buckets: Vec<ArrayVec<Entry, BUCKET>>,
    free_nodes: Vec<u32>,
    free_buckets: Vec<u32>,
    /// For each index.
    places: Vec<Place>,
}

/// Where an entry is kept.
#[derive(Clone, Copy, Debug)]
struct Place {
    leaf: u32,
    /// In the leaf's bucket.
    at: u8,
}

const NOWHERE: Place = Place { leaf: NONE, at: 0 };

impl Default for SpatialIndex {
    fn default() -> Self {
        Self {
            root: NONE,
            nodes: Vec::new(),
            buckets: Vec::new(),
            free_nodes: Vec::new(),
            free_buckets: Vec::new(),
            places: Vec::new(),
        }
    }
}

fn store<T>(items: &mut Vec<T>, free: &mut Vec<u32>, item: T) -> u32 {
    match free.pop() {
        Some(at) => {
            items[at as usize] = item;
            at
        }
        None => {
            items.push(item);
            // So that removing entries never allocates.
            free.reserve(items.capacity());
            items.len() as u32 - 1
        }
    }
}

impl SpatialIndex {
    /// The leaf that holds `index`, its bucket, and its place in that.
    #[inline]
    fn find(&self, index: u32) -> Option<(u32, usize, usize)> {
        let Place { leaf, at } = *self.places.get(index as usize)?;
        let Kind::Leaf { bucket } = self.nodes.get(leaf as usize)?.kind else { return None };
        Some((leaf, bucket as usize, at.into()))
    }

    /// After a change to which entries a leaf has.
    fn note_places(&mut self, leaf: u32, bucket: usize) {
        for (at, entry) in (0..).zip(&self.buckets[bucket]) {
            self.places[entry.index as usize] = Place { leaf, at };
        }
    }

    pub(crate) fn get(&self, index: u32) -> Option<&Entry> {
        self.find(index).map(|(_, bucket, at)| &self.buckets[bucket][at])
    }

    pub(crate) fn clear(&mut self) {
        self.root = NONE;
        self.nodes.clear();
        self.buckets.clear();
        self.free_nodes.clear();
        self.free_buckets.clear();
        self.places.clear();
    }

    /// Moves the entry for `index`, and gives whether there is one.
    #[inline]
    pub(crate) fn shift(&mut self, index: u32, to: Point) -> bool {
        let Some((leaf, bucket, at)) = self.find(index) else { return false };
        let old = self.buckets[bucket][at];
        let new = Entry { position: to, ..old };
        if Key::of(&old).shared_bits(Key::of(&new)) < self.nodes[leaf as usize].decided {
            self.remove(index);
            self.insert(new);
            return true;
        }
        self.buckets[bucket][at] = new;
        let mut next = leaf;
        while let Some(node) =
            self.nodes.get_mut(next as usize).filter(|it| !it.summary.bounds.holds(to))
        {
            node.summary.bounds = node.summary.bounds.union(Bounds::of(to));
            next = node.parent;
        }
        true
    }

    /// Its index must have no entry yet.
    pub(crate) fn insert(&mut self, entry: Entry) {
        debug_assert!(entry.position.in_bounds() && self.find(entry.index).is_none());
        if self.places.len() <= entry.index as usize {
            self.places.resize(entry.index as usize + 1, NOWHERE);
        }
        if self.root == NONE {
            self.root = self.new_leaf(&[entry]);
            return;
        }
        let (key, mut at) = (Key::of(&entry), self.root);
        loop {
            match self.nodes[at as usize].kind {
                Kind::Fork { bit, prefix, .. } if key.shared_bits(prefix) < bit => {
                    let leaf = self.new_leaf(&[entry]);
                    return self.fork(at, leaf, key, key.shared_bits(prefix));
                }
                Kind::Leaf { bucket } if self.buckets[bucket as usize].is_full() => {
                    return self.split(at, bucket as usize, entry);
                }
                kind => {
                    let summary = &mut self.nodes[at as usize].summary;
                    *summary = summary.union(Summary::of(&entry));
                    match kind {
                        Kind::Fork { children, bit, .. } => at = children[key.bit(bit)],
                        Kind::Leaf { bucket } => {
                            let entries = &mut self.buckets[bucket as usize];
                            self.places[entry.index as usize] =
                                Place { leaf: at, at: entries.len() as u8 };
                            return entries.push(entry);
                        }
                    }
                }
            }
        }
    }

    pub(crate) fn remove(&mut self, index: u32) {
        let Some((leaf, bucket, at)) = self.find(index) else { return };
        self.places[index as usize] = NOWHERE;
        self.buckets[bucket].swap_remove(at);
        if let Some(moved) = self.buckets[bucket].get(at) {
            self.places[moved.index as usize].at = at as u8;
        }
        let left = self.buckets[bucket].len();
        match self.sibling(leaf) {
            None if left == 0 => self.clear_nodes(leaf),
            Some(sibling) if left == 0 || left + self.leaf_len(sibling) <= BUCKET / 2 => {
                self.merge(leaf, bucket, sibling)
            }
            _ => self.refit(leaf),
        }
    }

    fn clear_nodes(&mut self, root: u32) {
        self.free_node(root);
        self.root = NONE;
    }

    fn free_node(&mut self, at: u32) {
        self.free_nodes.push(at);
        if let Kind::Leaf { bucket } = self.nodes[at as usize].kind {
            self.free_buckets.push(bucket);
        }
    }

    fn sibling(&self, at: u32) -> Option<u32> {
        let Kind::Fork { children, .. } =
            self.nodes.get(self.nodes[at as usize].parent as usize)?.kind
        else {
            return None;
        };
        Some(children[usize::from(children[0] == at)])
    }

    /// A fork counts as full.
    fn leaf_len(&self, at: u32) -> usize {
        match self.nodes[at as usize].kind {
            Kind::Leaf { bucket } => self.buckets[bucket as usize].len(),
            Kind::Fork { .. } => BUCKET,
        }
    }

    /// A leaf that is not yet in the tree. There is at least one entry.
    fn new_leaf(&mut self, entries: &[Entry]) -> u32 {
        let bucket =
            store(&mut self.buckets, &mut self.free_buckets, entries.iter().copied().collect());
        let summary =
            entries.iter().map(Summary::of).fold(Summary::of(&entries[0]), Summary::union);
        let node = Node { summary, parent: NONE, kind: Kind::Leaf { bucket }, decided: 0 };
        let leaf = store(&mut self.nodes, &mut self.free_nodes, node);
        self.note_places(leaf, bucket as usize);
        leaf
    }

    /// Puts a fork in the place of `old`, with `new` on the side of `key`.
    fn fork(&mut self, old: u32, new: u32, key: Key, bit: u8) {
        let children = if key.bit(bit) == 0 { [new, old] } else { [old, new] };
        let node = self.nodes[old as usize];
        let summary = node.summary.union(self.nodes[new as usize].summary);
        let kind = Kind::Fork { children, bit, prefix: key, line: key.line_at(bit) };
        let fork = store(&mut self.nodes, &mut self.free_nodes, Node { summary, kind, ..node });
        self.replace(old, fork);
        for child in children {
            let child = &mut self.nodes[child as usize];
            (child.parent, child.decided) = (fork, bit + 1);
        }
    }

    /// Hangs `new` where `old` hangs.
    fn replace(&mut self, old: u32, new: u32) {
        let Node { parent, decided, .. } = self.nodes[old as usize];
        (self.nodes[new as usize].parent, self.nodes[new as usize].decided) = (parent, decided);
        match self.nodes.get_mut(parent as usize).map(|node| &mut node.kind) {
            Some(Kind::Fork { children, .. }) => children[usize::from(children[1] == old)] = new,
            _ => self.root = new,
        }
    }

    /// Parts a full leaf at the first bit on which its keys differ. No two keys are equal.
    fn split(&mut self, leaf: u32, bucket: usize, entry: Entry) {
        let (key, entries) = (Key::of(&entry), &mut self.buckets[bucket]);
        let bit = entries.iter().map(|it| key.shared_bits(Key::of(it))).fold(u8::MAX, u8::min);
        let goes_along = |it: &Entry| Key::of(it).bit(bit) == key.bit(bit);
        let along: ArrayVec<Entry, BUCKET> =
            entries.iter().copied().filter(goes_along).chain([entry]).collect();
        entries.retain(|it| !goes_along(it));
        self.note_places(leaf, bucket);
        self.nodes[leaf as usize].summary = self.summary_from_parts(leaf);
        let new = self.new_leaf(&along);
        self.fork(leaf, new, key, bit);
    }

    /// Moves what a leaf has left to its sibling, which takes their parent's place.
    fn merge(&mut self, leaf: u32, bucket: usize, sibling: u32) {
        if let Kind::Leaf { bucket: other } = self.nodes[sibling as usize].kind {
            while let Some(entry) = self.buckets[bucket].pop() {
                self.buckets[other as usize].push(entry);
            }
            self.note_places(sibling, other as usize);
        }
        let parent = self.nodes[leaf as usize].parent;
        self.replace(parent, sibling);
        self.free_node(leaf);
        self.free_node(parent);
        self.nodes[sibling as usize].summary = self.summary_from_parts(sibling);
        self.refit(self.nodes[sibling as usize].parent);
    }

    fn refit(&mut self, mut at: u32) {
        while at != NONE {
            let summary = self.summary_from_parts(at);
            let node = &mut self.nodes[at as usize];
            if core::mem::replace(&mut node.summary, summary) == summary {
                return;
            }
            at = node.parent;
        }
    }

    fn summary_from_parts(&self, at: u32) -> Summary {
        match self.nodes[at as usize].kind {
            Kind::Fork { children: [left, right], .. } => {
                self.nodes[left as usize].summary.union(self.nodes[right as usize].summary)
            }
            Kind::Leaf { bucket } => {
                let entries = &self.buckets[bucket as usize];
                entries[1..].iter().map(Summary::of).fold(Summary::of(&entries[0]), Summary::union)
            }
        }
    }
}
