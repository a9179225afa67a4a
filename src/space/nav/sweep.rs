//! Cuts what the outlines leave of a tile into cells, from left to right.
//!
//! A slab is a strip with no vertex inside it. Once no two edges cross in it, its gaps are read off
//! from the bottom up. A gap between the same two edges as in the slab before lengthens that cell.

use alloc::vec::Vec;

use super::cell::Cell;
use super::outline::Outline;
use super::plane::{Rect, Xy};

/// An edge, within a slab.
#[derive(Clone, Copy)]
struct Line {
    /// The outline, counted from 1, and the edge of its chain. The tile's border has zeros.
    edge: (usize, usize),
    /// At the slab's left side, and its right.
    y: [i64; 2],
}

impl Line {
    fn border(y: i64) -> Self {
        Self { edge: (0, 0), y: [y; 2] }
    }

    /// The part of a chain over a slab. It is rounded up if `sign` is -1, and down if it is 1.
    fn of_chain(outline: usize, chain: &[Xy], x: [i64; 2], sign: i64) -> Self {
        let edge = chain.partition_point(|vertex| vertex.x <= x[0]);
        let (from, way) = (chain[edge - 1], chain[edge] - chain[edge - 1]);
        let rise = |x: i64| match way.y {
            0 => 0,
            _ => {
                (i128::from(sign * way.y) * i128::from(x - from.x)).div_euclid(way.x.into()) as i64
            }
        };
        Self { edge: (outline + 1, edge), y: x.map(|x| from.y + sign * rise(x)) }
    }

    /// Twice the height in the middle of the slab.
    fn height(self) -> i64 {
        self.y[0] + self.y[1]
    }

    fn least(self) -> i64 {
        self.y[0].min(self.y[1])
    }

    fn greatest(self) -> i64 {
        self.y[0].max(self.y[1])
    }

    /// Fails with how far apart they are at each side, if they cross.
    fn keeps_apart(self, other: Self) -> Result<(), Crossing> {
        let [left, right] = [0, 1].map(|side| self.y[side] - other.y[side]);
        if left.signum() * right.signum() < 0 { Err([left.abs(), right.abs()]) } else { Ok(()) }
    }
}

type Crossing = [i64; 2];

/// What lies between two lines: a piece of an outline, or a gap.
#[derive(Clone, Copy)]
struct Band {
    lower: Line,
    upper: Line,
}

impl Band {
    /// The level band inside this one.
    fn levelled(self) -> Self {
        let lower = Line { y: [self.lower.greatest(); 2], ..self.lower };
        Self { lower, upper: Line { y: [self.upper.least(); 2], ..self.upper } }
    }
}

struct Sweep<'a> {
    bounds: Rect,
    outlines: &'a [Outline],
    cells: Vec<Cell>,
    /// The gaps of the slab before, with their cells.
    open: Vec<(Band, usize)>,
    solids: Vec<Band>,
    gaps: Vec<Band>,
}

/// The cells, in the order of their left sides.
pub(super) fn cells(bounds: Rect, outlines: &[Outline]) -> Vec<Cell> {
    let vertices = outlines.iter().flat_map(|outline| outline.lower.iter().chain(&outline.upper));
    let inside = vertices.map(|vertex| vertex.x).filter(|&x| bounds.low.x < x && x < bounds.high.x);
    let mut stops: Vec<i64> = inside.chain([bounds.high.x]).collect();
    stops.sort_unstable_by(|a, b| b.cmp(a));
    stops.dedup();
    let (cells, open, solids, gaps) = Default::default();
    let mut sweep = Sweep { bounds, outlines, cells, open, solids, gaps };
    let mut left = bounds.low.x;
    while let Some(&right) = stops.last() {
        if let Err([before, after]) = sweep.slab([left, right]) {
            let width = right - left;
            let share = i128::from(width) * i128::from(before) / i128::from(before + after);
            stops.push(left + (share as i64).clamp(1, width - 1));
        } else {
            left = right;
            stops.pop();
        }
    }
    sweep.cells
}

impl Sweep<'_> {
    /// Never fails for a slab that is one bit wide.
    fn slab(&mut self, x: [i64; 2]) -> Result<(), Crossing> {
        self.find_solids(x);
        let is_thinnest = x[1] - x[0] == 1;
        if is_thinnest {
            // A crossing here is between two bits. Level lines cannot cross, and give up no more
            // than one bit of an outline's width.
            self.solids.iter_mut().for_each(|solid| *solid = solid.levelled());
            self.solids.retain(|solid| solid.lower.height() <= solid.upper.height());
        }
        self.find_gaps()?;
        if is_thinnest {
            self.restore_slopes(x);
        }
        self.extend_cells(x);
        Ok(())
    }

    fn solid(&self, index: usize, x: [i64; 2]) -> Band {
        let Outline { lower, upper } = &self.outlines[index];
        Band {
            lower: Line::of_chain(index, lower, x, -1),
            upper: Line::of_chain(index, upper, x, 1),
        }
    }

    fn find_solids(&mut self, x: [i64; 2]) {
        let Rect { low, high } = self.bounds;
        self.solids.clear();
        for (index, Outline { lower, .. }) in self.outlines.iter().enumerate() {
            if lower[0].x <= x[0] && x[1] <= lower[lower.len() - 1].x {
                let solid = self.solid(index, x);
                if solid.upper.greatest() > low.y && solid.lower.least() < high.y {
                    self.solids.push(solid);
                }
            }
        }
        self.solids.push(Band { lower: Line::border(high.y), upper: Line::border(1 << 60) });
    }

    fn find_gaps(&mut self) -> Result<(), Crossing> {
        // No two have the same edge, so the order is total.
        self.solids.sort_unstable_by_key(|solid| (solid.lower.height(), solid.lower.edge));
        self.gaps.clear();
        let mut top = Line::border(self.bounds.low.y);
        for (index, &Band { lower, upper }) in self.solids.iter().enumerate() {
            lower.keeps_apart(top)?;
            if lower.height() > top.height() {
                self.solids[index + 1..].iter().try_for_each(|it| it.lower.keeps_apart(lower))?;
                self.gaps.push(Band { lower: top, upper: lower });
            }
            upper.keeps_apart(top)?;
            if upper.height() > top.height() {
                top = upper;
            }
        }
        Ok(())
    }

    /// Gives levelled gaps their true edges back, so that a crossing cuts only the cells beside it.
    /// A gap whose own edges cross stays level, under a name that joins it to no other.
    fn restore_slopes(&mut self, x: [i64; 2]) {
        for index in 0..self.gaps.len() {
            let level = self.gaps[index];
            let solid = |line: Line| Some(self.solid(line.edge.0.checked_sub(1)?, x));
            let lower = solid(level.lower).map_or(level.lower, |it| it.upper);
            let upper = solid(level.upper).map_or(level.upper, |it| it.lower);
            self.gaps[index] = match lower.keeps_apart(upper) {
                Ok(()) => Band { lower, upper },
                Err(_) => {
                    let edge = (usize::MAX, self.cells.len());
                    Band { lower: Line { edge, ..level.lower }, ..level }
                }
            };
        }
    }

    fn extend_cells(&mut self, x: [i64; 2]) {
        let before = self.open.len();
        for &gap @ Band { lower, upper } in &self.gaps {
            let is_same = |it: &Band| (it.lower.edge, it.upper.edge) == (lower.edge, upper.edge);
            let same = self.open[..before].iter().find(|it| is_same(&it.0));
            let index = same.map_or(self.cells.len(), |it| it.1);
            match self.cells.get_mut(index) {
                Some(cell) => {
                    (cell.x[1], cell.floor[1], cell.ceiling[1]) = (x[1], lower.y[1], upper.y[1])
                }
                None => self.cells.push(Cell { x, floor: lower.y, ceiling: upper.y }),
            }
            self.open.push((gap, index));
        }
        self.open.drain(..before);
    }
}
