//! The cells of one square, which depend only on the obstacles that reach into it, and the portals
//! that lead out of them.

use alloc::vec::Vec;

use super::cell::Cell;
use super::groups::{Lists, Sets};
use super::obstacle::Obstacle;
use super::outline::{Corner, Outline};
use super::plane::{Rect, Xy};
use super::sweep;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    West,
    East,
    South,
    North,
}

impl Side {
    fn opposite(self) -> Self {
        match self {
            Self::West => Self::East,
            Self::East => Self::West,
            Self::South => Self::North,
            Self::North => Self::South,
        }
    }
}

/// Which slot a tile has depends on the history of edits, so nothing may be ordered by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CellId {
    pub slot: u32,
    pub index: u32,
}

/// A stretch of a cell's border that it shares with another cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    /// The ends, as one who leaves sees them.
    pub right: Xy,
    pub left: Xy,
    pub side: Side,
    pub to: CellId,
}

/// A side of a cell that is upright, or lies on the tile's border.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Face {
    side: Side,
    /// The coordinate that is the same all along it.
    line: i64,
    span: [i64; 2],
    cell: u32,
}

impl Face {
    fn portal(&self, other: &Self, slot: u32) -> Portal {
        let low = Xy::new(self.line, self.span[0].max(other.span[0]));
        let high = Xy::new(self.line, self.span[1].min(other.span[1]));
        let (right, left) = match self.side {
            Side::East => (low, high),
            Side::West => (high, low),
            Side::South => (low.transposed(), high.transposed()),
            Side::North => (high.transposed(), low.transposed()),
        };
        Portal { right, left, side: self.side, to: CellId { slot, index: other.cell } }
    }

    /// Those of some sorted faces that look back at this one, over more than a point.
    fn facing<'a>(&self, faces: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        let line = (self.side.opposite(), self.line);
        let first = faces.partition_point(|it| (it.side, it.line) < line);
        let on_line = faces[first..].iter().take_while(move |it| (it.side, it.line) == line);
        on_line.filter(|it| it.span[0] < self.span[1] && self.span[0] < it.span[1])
    }
}

#[derive(Debug, Default)]
pub(super) struct Tile {
    pub bounds: Rect,
    /// Sorted, and without repeats.
    pub obstacles: Vec<Obstacle>,
    /// The [`Obstacle::bounds`] of each.
    pub boxes: Vec<Rect>,
    pub cells: Vec<Cell>,
    pub corners: Vec<Corner>,
    /// The corners on the border of each cell.
    pub cell_corners: Lists<u32>,
    /// Cells have the same region if they are connected within the tile.
    pub regions: Vec<u32>,
    pub region_count: u32,
    faces: Vec<Face>,
}

impl Tile {
    pub fn new(bounds: Rect, obstacles: Vec<Obstacle>, body: i64) -> Self {
        let outlines: Vec<Outline> = obstacles.iter().map(|it| Outline::new(it, body)).collect();
        let cells = sweep::cells(bounds, &outlines);
        let (corners, cell_corners) = exposed_corners(&outlines, &cells);
        let faces = faces(bounds, &cells);
        let mut sets = Sets::new(cells.len() as u32);
        for face in faces.iter().filter(|face| face.side == Side::East) {
            face.facing(&faces).for_each(|other| sets.join(face.cell, other.cell));
        }
        let (regions, region_count) = sets.numbered();
        let boxes = obstacles.iter().map(|it| it.bounds(body)).collect();
        Self {
            bounds,
            obstacles,
            boxes,
            cells,
            corners,
            cell_corners,
            regions,
            region_count,
            faces,
        }
    }
}

fn faces(bounds: Rect, cells: &[Cell]) -> Vec<Face> {
    let mut faces = Vec::new();
    for (cell, &Cell { x, floor, ceiling }) in (0..).zip(cells) {
        for (end, side) in [Side::West, Side::East].into_iter().enumerate() {
            faces.push(Face { side, line: x[end], span: [floor[end], ceiling[end]], cell });
        }
        for (y, line, side) in
            [(floor, bounds.low.y, Side::South), (ceiling, bounds.high.y, Side::North)]
        {
            faces.extend((y == [line; 2]).then_some(Face { side, line, span: x, cell }));
        }
    }
    faces.retain(|face| face.span[0] < face.span[1]);
    faces.sort_unstable();
    faces
}

/// The corners that no other outline covers, and which of them each cell has.
fn exposed_corners(outlines: &[Outline], cells: &[Cell]) -> (Vec<Corner>, Lists<u32>) {
    let mut all: Vec<Corner> = outlines.iter().flat_map(Outline::corners).collect();
    all.sort_unstable();
    // A tangent to several outlines at one place is a tangent to each, so any one will do.
    all.dedup_by_key(|corner| corner.at);
    let (mut exposed, mut entries) = (Vec::new(), Vec::new());
    let mut numbers = alloc::vec![None; all.len()];
    for (index, cell) in (0..).zip(cells) {
        let [first, end] =
            [cell.x[0], cell.x[1] + 1].map(|x| all.partition_point(|it| it.at.x < x));
        for corner in (first..end).filter(|&corner| cell.holds(all[corner].at)) {
            let number = numbers[corner].get_or_insert_with(|| {
                exposed.push(all[corner]);
                exposed.len() as u32 - 1
            });
            entries.push((index, *number));
        }
    }
    (exposed, Lists::new(cells.len(), entries))
}

/// What changes about a tile when its neighbours do.
#[derive(Debug)]
pub(super) struct Links {
    pub portals: Lists<Portal>,
    /// A region of this tile, a neighbour's slot, and a region there that it touches.
    pub joins: Vec<(u32, u32, u32)>,
}

impl Links {
    /// `near` has the tile itself and its neighbours, with their slots, in the tree's order.
    pub fn new(tile: &Tile, near: &[(u32, &Tile)]) -> Self {
        let (mut portals, mut joins) = (Vec::new(), Vec::new());
        for &(slot, other) in near {
            let is_own = core::ptr::eq(tile, other);
            let Rect { low, high } = tile.bounds;
            let on_border =
                |face: &Face| face.side >= Side::South || [low.x, high.x].contains(&face.line);
            for face in tile.faces.iter().filter(|face| on_border(face) != is_own) {
                for beyond in face.facing(&other.faces) {
                    portals.push((face.cell, face.portal(beyond, slot)));
                    let regions = (
                        tile.regions[face.cell as usize],
                        slot,
                        other.regions[beyond.cell as usize],
                    );
                    joins.extend((!is_own).then_some(regions));
                }
            }
        }
        joins.sort_unstable();
        joins.dedup();
        Self { portals: Lists::new(tile.cells.len(), portals), joins }
    }
}

impl Default for Links {
    fn default() -> Self {
        Self { portals: Lists::new(0, Vec::new()), joins: Vec::new() }
    }
}
