//! Searching the index by region.

use arrayvec::ArrayVec;

use super::{Entry, Exclusions, Key, Kind, MAX_DEPTH, NONE, SpatialIndex, TeamFilter};
use crate::num::{Num, Point};
use crate::space::Bounds;

/// More than settling can move a distance.
pub(super) const SETTLING: Num = Num::from_bits(1 << 20);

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

impl Nearest {
    /// The most that one search finds.
    pub(crate) const MAX: usize = 64;

    /// How far apart centres can be with no gap between bodies, if the other's radius is this.
    #[inline]
    pub(super) fn overlap(&self, radius: Num) -> Num {
        self.edge.map_or(Num::ZERO, |own| own + radius)
    }

    #[inline]
    pub(super) fn gap(&self, squared: u128, radius: Num) -> Num {
        (Num::root_of(squared) - self.overlap(radius)).max(Num::ZERO).settled()
    }

    #[inline]
    pub(super) fn reach(&self, limit: Num) -> Reach {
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
    pub(super) fn squared_to(&self, entry: &Entry) -> u128 {
        let along =
            |a: Num, b: Num| i128::from(a.to_bits().wrapping_sub(b.to_bits())).pow(2) as u128;
        along(entry.position.x, self.centre.x) + along(entry.position.y, self.centre.y)
    }
}

/// A limit on the gap, in the form that is quickest to test.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    length: u64,
    /// All ones if the other's radius counts.
    radius_mask: u64,
}

impl Reach {
    /// False only if something at that squared distance is past the limit.
    #[inline(always)]
    pub(super) fn may_cover(self, squared: u128, radius: Num) -> bool {
        squared <= u128::from(self.to(radius)).pow(2)
    }

    /// How far away the centre of something with this radius may be.
    #[inline(always)]
    pub(super) fn to(self, radius: Num) -> u64 {
        self.length.wrapping_add(radius.to_bits() as u64 & self.radius_mask)
    }
}

#[inline]
pub(super) fn square(length: Num) -> u128 {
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
                    let entries = &self.buckets[bucket as usize];
                    // All are tested before any is visited, since no branch on one can be predicted.
                    let mut inside = (entries.iter().rev())
                        .fold(0_u32, |mask, it| 2 * mask + u32::from(bounds.holds(it.position)));
                    while let Some(entry) = entries.get(inside.trailing_zeros() as usize) {
                        inside &= inside - 1;
                        if teams.takes(entry.team) && !excluded.contains(entry.index) {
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
}
