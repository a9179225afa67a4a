//! Searching the index nearest first.

use arrayvec::ArrayVec;

use super::search::{Reach, SETTLING, square};
use super::{
    BUCKET, Entry, Exclusions, Key, Kind, Line, MAX_DEPTH, NONE, Nearest, Node, SpatialIndex,
    Summary, TeamFilter,
};
use crate::num::{Num, Point};

/// Entries, each as its gap and index.
pub(crate) type Ranking = ArrayVec<(Num, u32), { Nearest::MAX }>;

impl SpatialIndex {
    /// Fills `found` with the `count` nearest of those that come after `after`, in order.
    pub(crate) fn nearest(
        &self,
        search: &Nearest,
        excluded: &Exclusions,
        after: Option<(Num, u32)>,
        count: usize,
        found: &mut Ranking,
    ) {
        found.clear();
        debug_assert!((1..=Nearest::MAX).contains(&count));
        let cutoff = Cutoff::new(search, search.limit);
        let centre = search.centre.clamped();
        let best = &mut Best { search, centre, excluded, after, count, found, cutoff };
        // A copy of the loop for each kind of filter, which then tests no kind.
        match search.teams {
            TeamFilter::Any => self.improve(best, TeamFilter::Any),
            TeamFilter::Only(team) => self.improve(best, TeamFilter::Only(team)),
            TeamFilter::Except(team) => self.improve(best, TeamFilter::Except(team)),
        };
    }

    /// Starts at the centre's own leaf and works outward, so that most of the tree is out of reach
    /// by the time that its turn comes.
    #[inline(always)]
    fn improve(&self, best: &mut Best<'_>, teams: TeamFilter) -> Option<()> {
        let (key, widest) = (Key::at(best.centre), self.widest());
        let mut reach = best.cutoff.reach.to(widest);
        // Each node that is left for later comes with the least that it can be away.
        let mut later = ArrayVec::<(u64, u32), MAX_DEPTH>::new();
        let mut at = self.leaf_toward(key)?;
        let mut covered = at;
        loop {
            let node = &self.nodes[at as usize];
            if best.excluded.teams(self, at).may_pass(teams) && best.may_improve(&node.summary) {
                match node.kind {
                    Kind::Fork { children, line, .. } => {
                        let (near, across) = sides(line, key);
                        later.push((across, children[1 - near]));
                        at = children[near];
                        continue;
                    }
                    Kind::Leaf { bucket } => {
                        best.offer_all(&self.buckets[bucket as usize], node.summary.widest, teams);
                        reach = best.cutoff.reach.to(widest);
                    }
                }
            }
            at = match core::iter::from_fn(|| later.pop()).find(|it| it.0 <= reach) {
                Some((_, next)) => next,
                None => self.widen(&mut covered, key, reach)?,
            };
        }
    }

    /// The leaf that is on the key's side of every fork above it.
    #[inline(always)]
    fn leaf_toward(&self, key: Key) -> Option<u32> {
        let mut at = self.root;
        while let Kind::Fork { children, line, .. } = self.nodes.get(at as usize)?.kind {
            at = children[sides(line, key).0];
        }
        Some(at)
    }

    /// Moves `covered` up to the next fork whose other child is within reach, and gives that child.
    #[inline(always)]
    fn widen(&self, covered: &mut u32, key: Key, reach: u64) -> Option<u32> {
        let mut parent = self.nodes[*covered as usize].parent;
        while parent != NONE {
            *covered = parent;
            let Node { kind, parent: above, .. } = &self.nodes[parent as usize];
            if let Kind::Fork { children, line, .. } = kind
                && let (near, across) = sides(*line, key)
                && across <= reach
            {
                return Some(children[1 - near]);
            }
            parent = *above;
        }
        None
    }
}

/// Which child of a fork is on the key's side, and the least distance to the other.
#[inline(always)]
fn sides(line: Option<Line>, key: Key) -> (usize, u64) {
    line.map_or((0, 0), |line| (line.side_of(key), line.gap_to(key)))
}

/// The nearest so far.
struct Best<'s> {
    search: &'s Nearest,
    /// Within the world's bounds, which takes it no further from any entry.
    centre: Point,
    excluded: &'s Exclusions,
    after: Option<(Num, u32)>,
    count: usize,
    found: &'s mut Ranking,
    cutoff: Cutoff,
}

/// What an entry must come before.
struct Cutoff {
    gap: Num,
    index: u32,
    reach: Reach,
    /// Whatever is at a smaller squared distance has a smaller gap.
    clear: u128,
}

impl Cutoff {
    #[inline]
    fn new(search: &Nearest, gap: Num) -> Self {
        let clear = square(gap + search.overlap(Num::ZERO) - SETTLING);
        let clear = if gap > Num::ZERO { clear } else { 0 };
        Self { gap, index: u32::MAX, reach: search.reach(gap), clear }
    }
}

/// A squared distance that is cut short to fit one word. Its lowest bits are spare, for a place
/// in a bucket.
type Rough = u64;

/// Leaves the distance across the world under 2³¹.
const ROUGH_SHIFT: u32 = 22;
const PLACE: Rough = BUCKET as u64 - 1;

/// The most that a [`Rough`] can be for something within this length.
#[inline(always)]
fn rough_limit(length: u64) -> Rough {
    // Rounding can lengthen each of the two sides by one.
    ((length >> ROUGH_SHIFT) + 3).min(u32::MAX.into()).pow(2) | PLACE
}

impl Best<'_> {
    /// A crowd on one spot all ties for distance, so a node is also judged by its lowest index.
    #[inline(always)]
    fn may_improve(&self, summary: &Summary) -> bool {
        let squared = summary.bounds.squared_distance(self.search.centre);
        let Cutoff { gap, index, reach, clear } = self.cutoff;
        squared < clear
            || (reach.may_cover(squared, summary.widest)
                && (summary.lowest_index < index
                    || (gap > Num::ZERO && self.search.gap(squared, summary.widest) < gap)))
    }

    /// Offers the one whose centre is nearest first, which spares most of the rest a square root.
    /// Finding it takes no branch, since none could be predicted.
    #[inline(always)]
    fn offer_all(&mut self, entries: &[Entry], widest: Num, teams: TeamFilter) {
        let (centre, mut roughs, mut least) = (self.centre, [0; BUCKET], Rough::MAX);
        for ((place, entry), rough) in (0..).zip(entries).zip(&mut roughs) {
            let along = |a: Num, b: Num| {
                (a.to_bits().wrapping_sub(b.to_bits()) >> ROUGH_SHIFT).pow(2) as u64
            };
            let squared = along(entry.position.x, centre.x) + along(entry.position.y, centre.y);
            let unwanted = Rough::from(teams.takes(entry.team)).wrapping_sub(1);
            *rough = squared & !PLACE | place | unwanted;
            least = least.min(*rough);
        }
        if least > rough_limit(self.cutoff.reach.to(widest)) {
            return;
        }
        self.offer(&entries[(least & PLACE) as usize]);
        roughs[(least & PLACE) as usize] = Rough::MAX;
        let limit = rough_limit(self.cutoff.reach.to(widest));
        let mut others = (roughs[..entries.len()].iter().rev())
            .fold(0_u32, |mask, &rough| 2 * mask + u32::from(rough <= limit));
        while let Some(entry) = entries.get(others.trailing_zeros() as usize) {
            others &= others - 1;
            self.offer(entry);
        }
    }

    fn offer(&mut self, entry: &Entry) {
        let squared = self.search.squared_to(entry);
        if !self.cutoff.reach.may_cover(squared, entry.radius)
            || self.excluded.contains(entry.index)
        {
            return;
        }
        let ranked = (self.search.gap(squared, entry.radius), entry.index);
        if ranked >= (self.cutoff.gap, self.cutoff.index) || Some(ranked) <= self.after {
            return;
        }
        self.found.truncate(self.count - 1);
        self.found.push(ranked);
        // The list is short and this is mostly its last, so swapping beats shifting.
        for at in (1..self.found.len()).rev() {
            if self.found[at - 1] < ranked {
                break;
            }
            self.found.swap(at - 1, at);
        }
        if self.found.len() == self.count {
            let (gap, index) = self.found[self.count - 1];
            self.cutoff = Cutoff { index, ..Cutoff::new(self.search, gap) };
        }
    }
}
