//! Walls, and a tree that finds the ones in the way.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::Bounds;
use super::wall_grid::WallGrid;
use crate::num::Vector;
use crate::num::{Num, Point};

/// A segment that blocks sight, walking and projectiles, from either side. Its ends block too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wall {
    /// One end.
    pub from: Point,
    /// The other end.
    pub to: Point,
}

impl Wall {
    /// The wall between two points.
    pub fn new(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    /// How far along a line this wall blocks it, in the measure of [`Walls::first_crossing`].
    pub(crate) fn crossed_by(self, from: Point, to: Point) -> Option<u64> {
        self.crossing(&Path::new(from, to))
    }

    /// How far along `path` this wall blocks it, out of [`WHOLE_PATH`]. It does when the path
    /// starts strictly off its line, and meets that line between the wall's ends.
    fn crossing(self, path: &Path) -> Option<u64> {
        let (first, second) = (self.from.bounded(), self.to.bounded());
        let side = |point: Point| first.to(second).cross(first.to(point));
        let (start, end) = (side(path.from), side(path.to));
        if start == 0 || start.signum() == end.signum() {
            return None;
        }
        if path.side(first).signum() * path.side(second).signum() > 0 {
            return None;
        }
        let span = start.abs_diff(end);
        let excess = 64_u32.saturating_sub(span.leading_zeros());
        Some(((start.unsigned_abs() >> excess) * WHOLE_PATH as u128 / (span >> excess)) as u64)
    }
}

const WHOLE_PATH: i128 = 1 << 62;
/// How far before a wall a move stops: about 0.001.
const GAP: i128 = Num::ratio(1, 1000).wide();
const MAX_IN_LEAF: usize = 4;

/// A fixed set of walls. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walls(Option<Arc<Tree>>);

impl Walls {
    pub(crate) fn new(walls: Vec<Wall>) -> Self {
        Self((!walls.is_empty()).then(|| Arc::new(Tree::new(walls))))
    }

    /// As they were given.
    pub(crate) fn as_slice(&self) -> &[Wall] {
        self.0.as_ref().map_or(&[], |tree| &tree.walls)
    }

    #[inline]
    pub(crate) fn blocks(&self, from: Point, to: Point) -> bool {
        self.0.as_ref().is_some_and(|tree| {
            tree.crossings(&Path::new(from, to), |_, _| ControlFlow::Break(())).is_break()
        })
    }

    /// Of walls that are met at the same place, the one given first.
    pub(crate) fn first_hit(&self, from: Point, to: Point) -> Option<Wall> {
        self.first_crossing(from, to).map(|(_, index)| self.as_slice()[index])
    }

    /// Visits, in no order and perhaps twice, each that may come within `reach` of a segment.
    #[inline]
    pub(crate) fn each_near(
        &self,
        [from, to]: [Point; 2],
        reach: Num,
        mut visit: impl FnMut(Wall),
    ) {
        let Some(tree) = &self.0 else { return };
        let bounds = Bounds::between(from, to).grown(reach);
        let _ = tree.each_overlapping(
            bounds,
            |node| bounds.overlaps(node),
            |index| {
                visit(tree.walls[index]);
                ControlFlow::Continue(())
            },
        );
    }

    /// The least of all crossings, so the order in which the tree finds them cannot matter.
    #[inline]
    pub(crate) fn first_crossing(&self, from: Point, to: Point) -> Option<(u64, usize)> {
        let mut first: Option<(u64, usize)> = None;
        let _ = self.0.as_ref()?.crossings(&Path::new(from, to), |share, index| {
            first = Some(first.map_or((share, index), |first| first.min((share, index))));
            ControlFlow::Continue(())
        });
        first
    }
}

/// A point just before a wall that is met after `share` of the way, or `from`. `is_blocked` says
/// whether a wall is in the way to a point.
pub(crate) fn stop_short_of(
    from: Point,
    to: Point,
    share: u64,
    is_blocked: impl Fn(Point) -> bool,
) -> Point {
    let path = Path::new(from, to);
    let length = path.way().length();
    let reached = length * i128::from(share) / WHOLE_PATH;
    // At a grazing angle, rounding can put the point back on a wall. The gap doubles until it
    // does not, which takes under 64 tries.
    let mut gap = GAP;
    while gap < reached {
        let stop = path.from.plus(path.way().scaled(reached - gap, length));
        if !is_blocked(stop) {
            return stop;
        }
        gap *= 2;
    }
    from
}

struct Path {
    from: Point,
    to: Point,
    bounds: Bounds,
}

impl Path {
    #[inline]
    fn new(from: Point, to: Point) -> Self {
        let (from, to) = (from.bounded(), to.bounded());
        Self { from, to, bounds: Bounds::between(from, to) }
    }

    fn way(&self) -> Vector {
        self.from.to(self.to)
    }

    /// Positive to the left of the path's line, and 0 on it.
    fn side(&self, point: Point) -> i128 {
        self.way().cross(self.from.to(point))
    }

    fn touches(&self, bounds: Bounds) -> bool {
        if !self.bounds.overlaps(bounds) {
            return false;
        }
        // True of most nodes on the way down for a short path, and it spares the products.
        if bounds.holds(self.from) {
            return true;
        }
        let Bounds { low, high } = bounds;
        // The two corners that lie furthest to each side of the line.
        let rises = (self.to.x < self.from.x) == (self.to.y < self.from.y);
        let corners = if rises {
            [Point::new(low.x, high.y), Point::new(high.x, low.y)]
        } else {
            [low, high]
        };
        self.side(corners[0]).signum() * self.side(corners[1]).signum() <= 0
    }
}

/// A bounding-volume tree, laid out depth first.
#[derive(Debug)]
struct Tree {
    walls: Vec<Wall>,
    boxes: Vec<Bounds>,
    nodes: Vec<Node>,
    grid: WallGrid,
}

#[derive(Debug)]
struct Node {
    bounds: Bounds,
    /// The first node that is not under this one.
    after: u32,
    /// Indices into the walls. Only a leaf has any.
    walls: arrayvec::ArrayVec<u32, MAX_IN_LEAF>,
}

impl Tree {
    fn new(walls: Vec<Wall>) -> Self {
        let bounds = |wall: &Wall| Bounds::between(wall.from.bounded(), wall.to.bounded());
        let boxes: Vec<Bounds> = walls.iter().map(bounds).collect();
        let mut numbered: Vec<(usize, Bounds)> = boxes.iter().copied().enumerate().collect();
        let mut tree = Self { walls, grid: WallGrid::new(&boxes), boxes, nodes: Vec::new() };
        tree.grow(&mut numbered);
        tree
    }

    /// Splits in half each time, so the recursion is as deep as the count has bits.
    fn grow(&mut self, boxes: &mut [(usize, Bounds)]) {
        let Some(bounds) = boxes.iter().map(|it| it.1).reduce(Bounds::union) else { return };
        let node = self.nodes.len();
        self.nodes.push(Node { bounds, after: 0, walls: arrayvec::ArrayVec::new() });
        if boxes.len() <= MAX_IN_LEAF {
            self.nodes[node].walls.extend(boxes.iter().map(|it| it.0 as u32));
        } else {
            let middle = |it: Bounds| Point::new(it.low.x + it.high.x, it.low.y + it.high.y);
            let middles = boxes.iter().map(|it| Bounds::between(middle(it.1), middle(it.1)));
            let spread = middles.reduce(Bounds::union).unwrap_or(bounds);
            let spread = spread.low.to(spread.high);
            let half = boxes.len() / 2;
            boxes.select_nth_unstable_by_key(half, |it| {
                if spread.x >= spread.y { middle(it.1).x } else { middle(it.1).y }
            });
            let (lower, upper) = boxes.split_at_mut(half);
            self.grow(lower);
            self.grow(upper);
        }
        self.nodes[node].after = self.nodes.len() as u32;
    }

    /// Gives how far along the path each blocking wall is, and its index. One may come twice.
    #[inline]
    fn crossings(
        &self,
        path: &Path,
        mut visit: impl FnMut(u64, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.each_overlapping(
            path.bounds,
            |node| path.touches(node),
            |index| match self.walls[index].crossing(path) {
                Some(share) => visit(share, index),
                None => ControlFlow::Continue(()),
            },
        )
    }

    /// Visits each wall whose box overlaps `bounds`, but perhaps none in a box that fails `is_open`.
    #[inline]
    fn each_overlapping(
        &self,
        bounds: Bounds,
        is_open: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut visit_all = |walls: &[u32]| {
            let walls = walls.iter().map(|&index| index as usize);
            walls.filter(|&index| bounds.overlaps(self.boxes[index])).try_for_each(&mut visit)
        };
        if !bounds.overlaps(self.nodes[0].bounds) {
            return ControlFlow::Continue(());
        }
        if let Some(lists) = self.grid.candidates(bounds) {
            for walls in lists {
                visit_all(walls)?;
            }
            return ControlFlow::Continue(());
        }
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if is_open(node.bounds) {
                visit_all(&node.walls)?;
                next += 1;
            } else {
                next = node.after as usize;
            }
        }
        ControlFlow::Continue(())
    }
}
