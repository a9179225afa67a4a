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
const MAX_CANDIDATES: usize = 32;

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
            listings.extend(grid.runs_of(bounds).flatten().map(|cell| (cell, wall)));
        }
        listings.sort_unstable();
        grid.starts = vec![0; grid.columns * grid.rows + 1];
        listings.iter().for_each(|&(cell, _)| grid.starts[cell + 1] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        grid.listed = listings.into_iter().map(|(_, wall)| wall).collect();
        grid
    }

    /// Lists that hold every wall whose box overlaps this one, some more than once. `None` if they
    /// would be long.
    #[inline(always)]
    pub(super) fn candidates(&self, bounds: Bounds) -> Option<impl Iterator<Item = &[u32]>> {
        let runs = self.runs_of(bounds);
        (runs.len() <= MAX_ROWS).then_some(())?;
        let lists = runs.map(|cells| {
            &self.listed[self.starts[cells.start] as usize..self.starts[cells.end] as usize]
        });
        (lists.clone().map(<[u32]>::len).sum::<usize>() <= MAX_CANDIDATES).then_some(lists)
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

    /// The cells that a box overlaps, a row at a time.
    #[inline(always)]
    fn runs_of(
        &self,
        bounds: Bounds,
    ) -> impl ExactSizeIterator<Item = Range<usize>> + Clone + use<> {
        let (columns, rows) = (self.columns, self.rows);
        let nearest = |point| {
            let [column, row] = self.cell(point);
            (column.min(columns as u64 - 1) as usize, row.min(rows as u64 - 1) as usize)
        };
        let ((left, bottom), (right, top)) = (nearest(bounds.low), nearest(bounds.high));
        (bottom..top + 1).map(move |row| row * columns + left..row * columns + right + 1)
    }
}
