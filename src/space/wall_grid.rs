//! A grid over the walls, which finds those near a small box without descending their tree.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::Bounds;
use crate::num::{Num, Point};

/// For each wall. Cells grow until there are no more than this, nor more listings.
const MAX_CELLS: u64 = 8;
/// Past either of these, the tree is the quicker.
const MAX_ROWS: usize = 8;
const MAX_CANDIDATES: u32 = 32;

#[derive(Debug, Default)]
pub(super) struct WallGrid {
    low: Point,
    /// A cell is 2 to this power wide, in the bits of a number.
    shift: u32,
    columns: usize,
    rows: usize,
    /// Where each cell's walls start in `listed`, row by row, and where the last one's end.
    starts: Vec<u32>,
    listed: Vec<u32>,
    /// For each corner of a cell, row by row, how many listings are below and to the left of it.
    totals: Vec<u32>,
}

impl WallGrid {
    /// Each wall's box is of [bounded](Point::bounded) points.
    pub(super) fn new(boxes: &[Bounds]) -> Self {
        let Some(all) = boxes.iter().copied().reduce(Bounds::union) else { return Self::default() };
        let most = MAX_CELLS * boxes.len() as u64;
        let mut grid = Self { low: all.low, shift: 32, ..Self::default() };
        while grid.count_cells(all) > most
            || boxes.iter().map(|&it| grid.count_cells(it)).fold(0, u64::saturating_add) > most
        {
            grid.shift += 1;
        }
        [grid.columns, grid.rows] = grid.cell(all.high).map(|last| last as usize + 1);
        let mut listings = Vec::new();
        for (wall, &bounds) in (0..).zip(boxes) {
            let (columns, rows) = grid.cells_of(bounds);
            for row in rows {
                listings.extend(columns.clone().map(|column| (row * grid.columns + column, wall)));
            }
        }
        listings.sort_unstable();
        grid.starts = vec![0; grid.columns * grid.rows + 1];
        listings.iter().for_each(|&(cell, _)| grid.starts[cell + 1] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        grid.listed = listings.into_iter().map(|(_, wall)| wall).collect();
        grid.totals = vec![0; grid.columns + 1];
        for row in grid.starts.windows(grid.columns + 1).step_by(grid.columns) {
            for start in row {
                let below = grid.totals[grid.totals.len() - row.len()];
                grid.totals.push(below + (start - row[0]));
            }
        }
        grid
    }

    /// Lists that hold every wall whose box overlaps this one, some more than once. `None` if they
    /// would be long.
    #[inline(always)]
    pub(super) fn candidates(&self, bounds: Bounds) -> Option<impl Iterator<Item = &[u32]>> {
        let (columns, mut rows) = self.cells_of(bounds);
        let up_to = |row: usize| {
            let totals = &self.totals[row * (self.columns + 1)..];
            totals[columns.end] - totals[columns.start]
        };
        match up_to(rows.end) - up_to(rows.start) {
            0 => rows = 0..0,
            1..=MAX_CANDIDATES if rows.len() <= MAX_ROWS => {}
            _ => return None,
        }
        Some(rows.map(move |row| {
            let start = |column| self.starts[row * self.columns + column] as usize;
            &self.listed[start(columns.start)..start(columns.end)]
        }))
    }

    /// Its column and row, which may be past the last.
    #[inline]
    fn cell(&self, point: Point) -> [u64; 2] {
        let along = |at: Num, low: Num| (at - low).to_bits().max(0) as u64 >> self.shift;
        [along(point.x, self.low.x), along(point.y, self.low.y)]
    }

    fn count_cells(&self, bounds: Bounds) -> u64 {
        let (low, high) = (self.cell(bounds.low), self.cell(bounds.high));
        (high[0] - low[0] + 1) * (high[1] - low[1] + 1)
    }

    /// The columns and the rows that a box overlaps, or else the nearest.
    #[inline(always)]
    fn cells_of(&self, bounds: Bounds) -> (Range<usize>, Range<usize>) {
        let (low, high) = (self.cell(bounds.low), self.cell(bounds.high));
        let span = |axis: usize, count: usize| {
            let nearest = |at: u64| at.min(count as u64 - 1) as usize;
            nearest(low[axis])..nearest(high[axis]) + 1
        };
        (span(0, self.columns), span(1, self.rows))
    }
}
