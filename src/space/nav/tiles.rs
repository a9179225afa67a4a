//! The tiles, as the leaves of a quadtree over the world.
//!
//! A square is split exactly when it is crowded, so the tree depends only on the obstacles that
//! stand. Only their ends crowd a square, so a long wall needs no more tiles than a short one.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::groups::Sets;
use super::obstacle::Obstacle;
use super::plane::{Rect, Xy};
use super::tile::{CellId, Links, Portal, Tile};

const MAX_ENDS_IN_TILE: usize = 48;
/// In radii of the body. In smaller tiles, most outlines would be in several.
const MIN_SPLIT_WIDTH: i64 = 16;
/// A sixteenth, which bounds the depth where the radius does not.
const MIN_SPLIT_BITS: i64 = 1 << 28;

#[derive(Clone, Debug)]
pub(super) enum Node {
    Leaf { slot: u32 },
    Branch { ends: usize, quarters: Box<[Node; 4]> },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    pub tile: Arc<Tile>,
    pub links: Arc<Links>,
    /// Where its own start, when those of all tiles are numbered in one run.
    pub first_cell: u32,
    pub first_corner: u32,
    first_region: u32,
}

/// An obstacle that comes if the flag is set, and otherwise goes.
pub(super) type Change = (Obstacle, bool);

#[derive(Clone, Debug)]
pub(super) struct Tiles {
    pub body: i64,
    pub root: Node,
    pub cell_count: u32,
    pub corner_count: u32,
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    /// The component of each region. These numbers are only ever tested for equality.
    components: Vec<u32>,
}

impl Tiles {
    pub fn new(body: i64) -> Self {
        let (slots, vacant, components) = Default::default();
        let root = Node::Leaf { slot: 0 };
        let mut tiles =
            Self { body, root, cell_count: 0, corner_count: 0, slots, vacant, components };
        let mut built = Vec::new();
        tiles.root = tiles.build(Rect::WORLD, Vec::new(), &mut built);
        tiles.link(&built);
        tiles
    }

    #[inline]
    pub fn slot(&self, slot: u32) -> &Slot {
        &self.slots[slot as usize]
    }

    #[inline]
    pub fn portals(&self, cell: CellId) -> &[Portal] {
        self.slot(cell.slot).links.portals.get(cell.index)
    }

    pub fn component(&self, cell: CellId) -> u32 {
        let region = self.slot(cell.slot).tile.regions[cell.index as usize];
        self.components_in(cell.slot)[region as usize]
    }

    pub fn components_in(&self, slot: u32) -> &[u32] {
        let slot = self.slot(slot);
        &self.components[slot.first_region as usize..][..slot.tile.region_count as usize]
    }

    /// The slot of a tile that holds a point.
    pub fn slot_at(&self, point: Xy) -> u32 {
        self.root.slot_at(Rect::WORLD, point)
    }

    /// `changes` is sorted, and each one does change whether its obstacle stands.
    pub fn apply(&mut self, changes: &[Change]) {
        let mut built = Vec::new();
        let mut root = core::mem::replace(&mut self.root, Node::Leaf { slot: 0 });
        self.update(&mut root, Rect::WORLD, changes, &mut built);
        self.root = root;
        self.link(&built);
    }

    fn update(&mut self, node: &mut Node, bounds: Rect, changes: &[Change], built: &mut Vec<u32>) {
        let here = changes.iter().filter(|change| change.0.may_reach(self.body, bounds));
        let changes: Vec<Change> = here.copied().collect();
        if changes.is_empty() {
            return;
        }
        if let Node::Branch { ends, quarters } = node {
            for (obstacle, comes) in &changes {
                let count = obstacle.ends_in(bounds);
                *ends = if *comes { *ends + count } else { *ends - count };
            }
            if self.is_crowded(bounds, *ends) {
                for (index, quarter) in quarters.iter_mut().enumerate() {
                    self.update(quarter, bounds.quarter(index), &changes, built);
                }
                return;
            }
        }
        let mut obstacles = Vec::new();
        self.dismantle(node, &mut obstacles);
        obstacles.retain(|&obstacle| changes.binary_search(&(obstacle, false)).is_err());
        obstacles.extend(changes.iter().filter(|change| change.1).map(|change| change.0));
        obstacles.sort_unstable();
        obstacles.dedup();
        *node = self.build(bounds, obstacles, built);
    }

    fn is_crowded(&self, bounds: Rect, ends: usize) -> bool {
        let width = bounds.high.x - bounds.low.x;
        ends > MAX_ENDS_IN_TILE && width > (MIN_SPLIT_WIDTH * self.body).max(MIN_SPLIT_BITS)
    }

    fn dismantle(&mut self, node: &Node, obstacles: &mut Vec<Obstacle>) {
        match node {
            Node::Leaf { slot } => {
                obstacles.extend(&core::mem::take(&mut self.slots[*slot as usize]).tile.obstacles);
                self.vacant.push(*slot);
            }
            Node::Branch { quarters, .. } => {
                quarters.iter().for_each(|it| self.dismantle(it, obstacles))
            }
        }
    }

    fn build(&mut self, bounds: Rect, obstacles: Vec<Obstacle>, built: &mut Vec<u32>) -> Node {
        let ends = obstacles.iter().map(|obstacle| obstacle.ends_in(bounds)).sum();
        if self.is_crowded(bounds, ends) {
            let quarters = core::array::from_fn(|index| {
                let quarter = bounds.quarter(index);
                let here = obstacles.iter().filter(|it| it.may_reach(self.body, quarter));
                self.build(quarter, here.copied().collect(), built)
            });
            return Node::Branch { ends, quarters: Box::new(quarters) };
        }
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].tile = Arc::new(Tile::new(bounds, obstacles, self.body));
        built.push(slot);
        Node::Leaf { slot }
    }

    /// Renews the portals of new tiles and of their neighbours, and then the components.
    fn link(&mut self, built: &[u32]) {
        let mut stale: Vec<u32> =
            built.iter().flat_map(|&slot| self.near(slot)).map(|it| it.0).collect();
        stale.sort_unstable();
        stale.dedup();
        for slot in stale {
            let links = Links::new(&self.slot(slot).tile, &self.near(slot));
            self.slots[slot as usize].links = Arc::new(links);
        }
        let mut sets = Sets::new(self.renumber());
        for slot in &self.slots {
            for &(region, other, beyond) in &slot.links.joins {
                sets.join(slot.first_region + region, self.slot(other).first_region + beyond);
            }
        }
        self.components = sets.numbered().0;
    }

    /// Gives how many regions there are.
    fn renumber(&mut self) -> u32 {
        let (mut cells, mut corners, mut regions) = (0, 0, 0);
        for slot in &mut self.slots {
            (slot.first_cell, slot.first_corner, slot.first_region) = (cells, corners, regions);
            cells += slot.tile.cells.len() as u32;
            corners += slot.tile.corners.len() as u32;
            regions += slot.tile.region_count;
        }
        (self.cell_count, self.corner_count) = (cells, corners);
        regions
    }

    /// A tile and those that touch it, in an order that only the tree decides.
    fn near(&self, slot: u32) -> Vec<(u32, &Tile)> {
        let (bounds, mut near) = (self.slot(slot).tile.bounds, Vec::new());
        self.root.any(Rect::WORLD, bounds.low, &|square| square.meets(bounds), &mut |slot| {
            near.push((slot, &*self.slot(slot).tile));
            false
        });
        near
    }
}

impl Node {
    /// The deepest node that holds all of `inner`, and its square. `square` is this one's.
    #[inline]
    pub fn around(&self, mut square: Rect, inner: Rect) -> (&Self, Rect) {
        let mut node = self;
        while let Self::Branch { quarters, .. } = node
            && let index = square.quarter_at(inner.low)
            && index == square.quarter_at(inner.high)
        {
            (node, square) = (&quarters[index], square.quarter(index));
        }
        (node, square)
    }

    #[inline]
    pub fn slot_at(&self, mut square: Rect, point: Xy) -> u32 {
        let mut node = self;
        loop {
            match node {
                Self::Leaf { slot } => return *slot,
                Self::Branch { quarters, .. } => {
                    let index = square.quarter_at(point);
                    (node, square) = (&quarters[index], square.quarter(index));
                }
            }
        }
    }

    /// Whether `test` is true of any tile in the squares that `enters` accepts. Of each square's
    /// quarters, it starts with the one that is nearest to `first`.
    pub fn any(
        &self,
        bounds: Rect,
        first: Xy,
        enters: &impl Fn(Rect) -> bool,
        test: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        match self {
            Self::Leaf { slot } => test(*slot),
            Self::Branch { quarters, .. } => (0..4).any(|step| {
                let index = bounds.quarter_at(first) ^ step;
                let quarter = bounds.quarter(index);
                enters(quarter) && quarters[index].any(quarter, first, enters, test)
            }),
        }
    }
}
