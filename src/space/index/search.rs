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

    #[inline]
    fn reach(&self, limit: Num) -> Reach {
        Reach {
            length: (limit + self.overlap(Num::ZERO) + SETTLING).to_bits().max(0) as u64,
            radius_mask: if self.edge.is_some() { u64::MAX } else { 0 },
        }
    }

    /// Whether the gap is within the limit. It takes a square root only at the boundary.
    #[inline]
    fn reaches(&self, squared: u128, radius: Num) -> bool {
        squared < square(self.limit + self.overlap(radius) - SETTLING)
            || self.gap(squared, radius) <= self.limit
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

/// A limit on the gap, in the form that is quickest to test.
#[derive(Clone, Copy)]
struct Reach {
    length: u64,
    /// All ones if the other's radius counts.
    radius_mask: u64,
}

impl Reach {
    /// False only if something at that squared distance is past the limit.
    #[inline(always)]
    fn may_cover(self, squared: u128, radius: Num) -> bool {
        squared <= u128::from(self.to(radius)).pow(2)
    }

    /// How far away the centre of something with this radius may be.
    #[inline(always)]
    fn to(self, radius: Num) -> u64 {
        self.length.wrapping_add(radius.to_bits() as u64 & self.radius_mask)
    }
}

#[inline]
fn square(length: Num) -> u128 {
    u128::from(length.to_bits().max(0) as u64).pow(2)
}

impl SpatialIndex {
    /// The largest radius of any entry.
    #[inline]
    pub(crate) fn widest(&self) -> Num {
        self.nodes.get(self.root as usize).map_or(Num::ZERO, |root| root.summary.widest)
    }

    /// Visits, in no order, the entries in `bounds`, of each leaf for which `may_hold` passes. That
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
        let [low, high] = [bounds.low, bounds.high].map(|corner| Key::at(corner.clamped()));
        let mut at = self.root;
        while let Some(node) = self.nodes.get(at as usize) {
            if let Kind::Fork { children, line: Some(line), .. } = node.kind
                && line.side_of(low) == line.side_of(high)
            {
                at = children[line.side_of(low)];
                continue;
            }
            let is_open = bounds.overlaps(node.summary.bounds)
                && excluded.teams(self, at).may_pass(teams)
                && may_hold(node.summary.bounds, node.summary.widest);
            match node.kind {
                _ if !is_open => {}
                Kind::Fork { children, .. } => {
                    stack.push(children[1]);
                    at = children[0];
                    continue;
                }
                Kind::Leaf { bucket } => {
                    for entry in &self.buckets[bucket as usize] {
                        if bounds.holds(entry.position)
                            && teams.takes(entry.team)
                            && !excluded.contains(entry.index)
                        {
                            visit(entry);
                        }
                    }
                }
            }
            at = stack.pop().unwrap_or(NONE);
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
        let reach = search.reach(search.limit);
        let may_hold = |bounds: Bounds, widest| {
            reach.may_cover(bounds.squared_distance(search.centre), widest)
                && may_hold(bounds, widest)
        };
        self.each_in(self.bounds_of(search), search.teams, excluded, may_hold, |entry| {
            let squared = search.squared_to(entry);
            if reach.may_cover(squared, entry.radius) && search.reaches(squared, entry.radius) {
                visit(entry)
            }
        });
    }

    #[inline]
    fn bounds_of(&self, search: &Nearest) -> Bounds {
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
        let best =
            &mut Best { search, after, count, found, cutoff: Cutoff::new(search, search.limit) };
        // A copy of the loop for each kind of filter, which then tests no kind.
        match search.teams {
            TeamFilter::Any => self.improve(best, TeamFilter::Any, excluded),
            TeamFilter::Only(team) => self.improve(best, TeamFilter::Only(team), excluded),
            TeamFilter::Except(team) => self.improve(best, TeamFilter::Except(team), excluded),
        }
    }

    /// Goes first to the centre's side of each fork, so that the other can mostly be passed by.
    #[inline(always)]
    fn improve(&self, best: &mut Best<'_>, teams: TeamFilter, excluded: &Exclusions) {
        let (centre, widest) = (best.search.centre, self.widest());
        // Each node that is left for later comes with the least that it can be away.
        let mut stack = ArrayVec::<(u64, u32), MAX_DEPTH>::new();
        let (key, mut at) = (Key::at(centre.clamped()), self.root);
        let mut reach = best.cutoff.reach.to(widest);
        // The first way down leads to the centre, so those forks are seldom too far to open.
        let mut is_first_descent = true;
        while let Some(node) = self.nodes.get(at as usize) {
            let is_open = |best: &Best<'_>, is_near: bool| {
                excluded.teams(self, at).may_pass(teams)
                    && (is_near || best.may_improve(&node.summary))
            };
            match node.kind {
                Kind::Fork { children, line, .. } => {
                    let (near, across) =
                        line.map_or((0, 0), |it| (it.side_of(key), it.gap_to(key)));
                    // A fork whose far side is out of reach is only passed through.
                    if across > reach {
                        at = children[near];
                        continue;
                    }
                    if is_open(best, is_first_descent) {
                        stack.push((across, children[1 - near]));
                        at = children[near];
                        continue;
                    }
                }
                Kind::Leaf { bucket } if is_open(best, false) => {
                    let wanted = |it: &Entry| teams.takes(it.team) && !excluded.contains(it.index);
                    best.offer_all(&self.buckets[bucket as usize], wanted);
                    reach = best.cutoff.reach.to(widest);
                }
                Kind::Leaf { .. } => {}
            }
            is_first_descent = false;
            at = core::iter::from_fn(|| stack.pop())
                .find(|it| it.0 <= reach)
                .map_or(NONE, |it| it.1);
        }
    }
}

/// The nearest so far.
struct Best<'s> {
    search: &'s Nearest,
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
    #[inline(always)]
    fn offer_all(&mut self, entries: &[Entry], wanted: impl Fn(&Entry) -> bool) {
        let (search, reach, mut near) =
            (self.search, self.cutoff.reach, ArrayVec::<_, BUCKET>::new());
        for entry in entries.iter().filter(|it| wanted(it)) {
            let squared = search.squared_to(entry);
            if reach.may_cover(squared, entry.radius) {
                near.push((squared, entry));
                let last = near.len() - 1;
                if squared < near[0].0 {
                    near.swap(0, last);
                }
            }
        }
        for &(squared, entry) in &near {
            if self.cutoff.reach.may_cover(squared, entry.radius) {
                self.offer(squared, entry);
            }
        }
    }

    fn offer(&mut self, squared: u128, entry: &Entry) {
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
