//! Searching the index, by region or nearest first.

use arrayvec::ArrayVec;

use super::{BUCKET, Entry, Exclusions, Key, Kind, NONE, SpatialIndex, Summary, TeamFilter};
use crate::num::{Num, Point};
use crate::space::Bounds;

/// A fork takes a bit of the key, so the tree is no deeper.
const MAX_DEPTH: usize = 129;
/// More than settling can move a distance.
const SETTLING: Num = Num::from_bits(1 << 20);

/// A search for the entries nearest to `centre`, by settled distance and then by index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    pub centre: Point,
    /// With the radius at the centre, distances are between edges.
    pub edge: Option<Num>,
    /// Settled.
    pub limit: Num,
    pub teams: TeamFilter,
}

/// Entries, each as its gap and index.
pub(crate) type Ranking = ArrayVec<(Num, u32), { Nearest::MAX }>;

impl Nearest {
    /// The most that one search finds.
    pub(crate) const MAX: usize = 64;

    /// How far apart centres can be with no gap between bodies, if the other's radius is this.
    #[inline]
    fn overlap(&self, radius: Num) -> Num {
        self.edge.map_or(Num::ZERO, |own| own + radius)
    }

    #[inline]
    fn gap(&self, squared: u128, radius: Num) -> Num {
        (Num::root_of(squared) - self.overlap(radius)).max(Num::ZERO).settled()
    }

    /// False only if something at that squared distance has a gap of more than `limit`.
    #[inline]
    fn may_reach(&self, squared: u128, radius: Num, limit: Num) -> bool {
        squared <= square(limit + self.overlap(radius) + SETTLING)
    }

    /// Whether the entry's gap is within the limit. It takes a square root only at the boundary.
    #[inline]
    pub(crate) fn reaches(&self, entry: &Entry) -> bool {
        let squared = self.squared_to(entry);
        self.may_reach(squared, entry.radius, self.limit)
            && (squared < square(self.limit + self.overlap(entry.radius) - SETTLING)
                || self.gap(squared, entry.radius) <= self.limit)
    }

    #[inline]
    pub(crate) fn gap_to(&self, entry: &Entry) -> Num {
        self.gap(self.squared_to(entry), entry.radius)
    }

    /// Both are within the world's bounds, so nothing overflows.
    #[inline]
    fn squared_to(&self, entry: &Entry) -> u128 {
        let along =
            |a: Num, b: Num| i128::from(a.to_bits().wrapping_sub(b.to_bits())).pow(2) as u128;
        along(entry.position.x, self.centre.x) + along(entry.position.y, self.centre.y)
    }
}

#[inline]
fn square(length: Num) -> u128 {
    u128::from(length.to_bits().max(0) as u64).pow(2)
}

impl SpatialIndex {
    /// The deepest node that holds every entry in the box.
    #[inline]
    fn enclosing(&self, bounds: Bounds) -> u32 {
        let low = Key::at(bounds.low.clamped());
        let (shared, mut at) = (low.shared_bits(Key::at(bounds.high.clamped())).min(64), self.root);
        while let Some(Kind::Fork { children, bit, .. }) =
            self.nodes.get(at as usize).map(|it| it.kind)
            && bit < shared
        {
            at = children[low.bit(bit)];
        }
        at
    }

    /// The largest radius of any entry.
    #[inline]
    pub(crate) fn widest(&self) -> Num {
        self.nodes.get(self.root as usize).map_or(Num::ZERO, |root| root.summary.widest)
    }

    /// Visits, in no order, the entries of each leaf in `bounds` for which `may_hold` passes. That
    /// gets a box of centres, and the largest radius in it.
    #[inline]
    pub(crate) fn each_in(
        &self,
        bounds: Bounds,
        teams: TeamFilter,
        excluded: &Exclusions,
        may_hold: impl Fn(Bounds, Num) -> bool,
        mut visit: impl FnMut(&Entry),
    ) {
        let mut stack = ArrayVec::<u32, MAX_DEPTH>::new();
        let mut next = Some(self.enclosing(bounds)).filter(|&at| at != NONE);
        while let Some(at) = next.take().or_else(|| stack.pop()) {
            let node = &self.nodes[at as usize];
            if !excluded.teams(self, at).may_pass(teams)
                || !may_hold(node.summary.bounds, node.summary.widest)
            {
                continue;
            }
            match node.kind {
                Kind::Fork { children, .. } => {
                    next = Some(children[0]);
                    stack.push(children[1]);
                }
                Kind::Leaf { bucket } => {
                    let entries = self.buckets[bucket as usize].iter();
                    entries
                        .filter(|it| teams.takes(it.team) && !excluded.contains(it.index))
                        .for_each(&mut visit);
                }
            }
        }
    }

    /// Visits every entry within the search's limit, in no order, of those for which `may_hold`
    /// passes as for [`each_in`](Self::each_in).
    #[inline]
    pub(crate) fn each_within(
        &self,
        search: &Nearest,
        excluded: &Exclusions,
        may_hold: impl Fn(Bounds, Num) -> bool,
        mut visit: impl FnMut(&Entry),
    ) {
        let may_hold = |bounds: Bounds, widest| {
            search.may_reach(bounds.squared_distance(search.centre), widest, search.limit)
                && may_hold(bounds, widest)
        };
        self.each_in(self.reach_of(search), search.teams, excluded, may_hold, |entry| {
            if search.reaches(entry) {
                visit(entry)
            }
        });
    }

    #[inline]
    fn reach_of(&self, search: &Nearest) -> Bounds {
        Bounds::of(search.centre)
            .grown(search.limit.max(Num::ZERO) + search.overlap(self.widest()) + SETTLING)
    }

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
        let mut best = Best { search, after, count, found, worst: (search.limit, u32::MAX) };
        let measure = |at: u32| {
            let has_any = excluded.teams(self, at).may_pass(search.teams);
            (
                if has_any {
                    self.nodes[at as usize].summary.bounds.squared_distance(search.centre)
                } else {
                    u128::MAX
                },
                at,
            )
        };
        let mut stack = ArrayVec::<(u128, u32), MAX_DEPTH>::new();
        let mut next =
            Some(self.enclosing(self.reach_of(search))).filter(|&at| at != NONE).map(measure);
        while let Some((squared, at)) = next.take().or_else(|| stack.pop()) {
            let node = &self.nodes[at as usize];
            if !best.may_improve(squared, &node.summary) {
                continue;
            }
            match node.kind {
                Kind::Fork { children, .. } => {
                    let [left, right] = children.map(measure);
                    let (near, far) = if right.0 < left.0 { (right, left) } else { (left, right) };
                    next = Some(near);
                    if far.0 != u128::MAX {
                        stack.push(far);
                    }
                }
                Kind::Leaf { bucket } => {
                    let entries = self.buckets[bucket as usize].iter();
                    let wanted =
                        |it: &&Entry| search.teams.takes(it.team) && !excluded.contains(it.index);
                    best.offer_all(entries.filter(wanted), node.summary.widest);
                }
            }
        }
    }
}

/// The nearest so far.
struct Best<'s> {
    search: &'s Nearest,
    after: Option<(Num, u32)>,
    count: usize,
    found: &'s mut Ranking,
    /// What an entry must come before.
    worst: (Num, u32),
}

impl Best<'_> {
    /// A crowd on one spot all ties for distance, so a node is also judged by its lowest index.
    #[inline]
    fn may_improve(&self, squared: u128, summary: &Summary) -> bool {
        let (search, (gap, index)) = (self.search, self.worst);
        search.may_reach(squared, summary.widest, gap)
            && (summary.lowest_index < index
                || (gap > Num::ZERO
                    && (squared < square(gap + search.overlap(summary.widest) - SETTLING)
                        || search.gap(squared, summary.widest) < gap)))
    }

    /// Offers the one whose centre is nearest first, which spares most of the rest a square root.
    #[inline]
    fn offer_all<'e>(&mut self, entries: impl Iterator<Item = &'e Entry>, widest: Num) {
        let (search, mut near) = (self.search, ArrayVec::<_, BUCKET>::new());
        let (mut least, mut first) = (u128::MAX, 0);
        for entry in entries {
            let squared = search.squared_to(entry);
            if search.may_reach(squared, widest, self.worst.0) {
                if squared < least {
                    (least, first) = (squared, near.len());
                }
                near.push((squared, entry));
            }
        }
        if !near.is_empty() {
            near.swap(0, first);
        }
        near.iter().for_each(|&(squared, entry)| self.offer(squared, entry));
    }

    #[inline]
    fn offer(&mut self, squared: u128, entry: &Entry) {
        if !self.search.may_reach(squared, entry.radius, self.worst.0) {
            return;
        }
        let ranked = (self.search.gap(squared, entry.radius), entry.index);
        if ranked >= self.worst || Some(ranked) <= self.after {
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
            self.worst = self.found[self.count - 1];
        }
    }
}
