//! Carries the beams of one turn across one tile.
//!
//! Cells cut a cone into many pieces where it crosses the tile's top or bottom. They are taken in
//! the order in which rays meet them, so the pieces that come to one cell are joined again first.

use alloc::vec::Vec;

use super::cone::Cone;
use super::plane::Xy;
use super::tile::{CellId, Portal};
use super::tiles::Tiles;

/// Rays that enter a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    pub cell: CellId,
    pub cone: Cone,
}

impl Beam {
    /// Greater for cells that its rays meet sooner. A tile's cells are in order from west to east.
    #[inline]
    fn rank(&self) -> u32 {
        if self.cone.right.x + self.cone.left.x > 0 { !self.cell.index } else { self.cell.index }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Beams {
    /// By rank, so the next is last.
    inside: Vec<Beam>,
    /// Those that left the tile, and by which portal.
    outside: Vec<(Cone, Portal)>,
    onward: Vec<(Cone, Portal)>,
}

impl Beams {
    #[inline]
    pub fn add(&mut self, beam: Beam) {
        let mut index = self.inside.len();
        while index > 0 && self.inside[index - 1].rank() >= beam.rank() {
            index -= 1;
            let other = &mut self.inside[index];
            if other.cell == beam.cell
                && let Some(cone) = other.cone.joined(&beam.cone)
            {
                other.cone = cone;
                return;
            }
        }
        self.inside.insert(index, beam);
    }

    /// Gives the next beam in the tile, and sends it on. Rays only move away from `apex`, so it ends.
    #[inline]
    pub fn next(&mut self, tiles: &Tiles, apex: Xy) -> Option<Beam> {
        let beam = self.inside.pop()?;
        self.onward.clear();
        for portal in tiles.portals(beam.cell) {
            if let Some(cone) = beam.cone.through(apex, portal) {
                self.onward.push((cone, *portal));
            }
        }
        if self.onward.len() > 1 {
            self.drop_repeated_rays();
        }
        while let Some((cone, portal)) = self.onward.pop() {
            if portal.to.slot == beam.cell.slot {
                self.add(Beam { cell: portal.to, cone });
            } else {
                self.outside.push((cone, portal));
            }
        }
        Some(beam)
    }

    /// A lone ray that passes between two portals would otherwise double at each corner of a tile.
    fn drop_repeated_rays(&mut self) {
        for index in (0..self.onward.len()).rev() {
            let cone = self.onward[index].0;
            let holders = self.onward.iter().filter(|other| other.0.holds(cone.right));
            if cone.is_ray() && holders.count() > 1 {
                self.onward.remove(index);
            }
        }
    }

    /// Moves the beams that left for one tile to `list`. Gives a cone round them all, and a portal
    /// on the line that they crossed.
    pub fn take_leavers(&mut self, list: &mut Vec<Beam>) -> Option<(Cone, Portal)> {
        let (mut all, first) = *self.outside.first()?;
        self.outside.retain(|&(cone, portal)| {
            let stays = portal.to.slot != first.to.slot;
            if !stays {
                list.push(Beam { cell: portal.to, cone });
                all = all.around(&cone);
            }
            stays
        });
        Some((all, first))
    }
}
