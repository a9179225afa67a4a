//! The spatial index: nested levels of hashed cells, so that it suits any scale.

use alloc::vec::Vec;

use crate::num::{Num, Point};

const NONE: u32 = u32::MAX;
const LEVELS: u32 = 8;
/// The finest cells are 2³⁰ bits wide, which is 0.25, and each level's are 4 times the last's.
const FINEST_SHIFT: u32 = 30;
const LEVEL_SHIFT: u32 = 2;
/// Up to this many entries there are no cells, because a scan is as quick.
const MAX_TO_SCAN: usize = 32;
/// Looking in a cell costs about as much as scanning this many entries.
const CELL_COST: u64 = 4;
/// How many cells a search follows at once. A box mostly covers 25 or fewer.
const MAX_CHAINS: usize = 26;
/// Added around a box, so that it holds whatever is in range once settled.
const MARGIN: Num = Num::ratio(2, 10_000);

/// Finds entries by position. The order in which it gives them depends on its history, so a caller
/// must not let that order reach a result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// For each index, its slot in `entries` or [`NONE`].
    slots: Vec<u32>,
    entries: Vec<(u32, Point)>,
    /// Finest first.
    levels: Vec<Level>,
}

impl Grid {
    /// Adds, moves or removes the entry for `index`.
    pub(crate) fn set(&mut self, index: u32, position: Option<Point>) {
        let slot = self.slots.get(index as usize).copied().filter(|&slot| slot != NONE);
        match (slot, position) {
            (Some(slot), Some(position)) => self.shift(slot, position),
            (Some(slot), None) => self.remove(slot),
            (None, Some(position)) => self.add(index, position),
            (None, None) => {}
        }
    }

    /// Visits each entry in the box, or within settling of it, exactly once.
    #[inline]
    pub(crate) fn near(&self, low: Point, high: Point, mut visit: impl FnMut(u32, Point)) {
        let low = Point::new(low.x - MARGIN, low.y - MARGIN);
        let high = Point::new(high.x + MARGIN, high.y + MARGIN);
        let holds =
            |at: Point| (low.x <= at.x) & (at.x <= high.x) & (low.y <= at.y) & (at.y <= high.y);
        let Some(level) = self.level_for(low, high) else {
            self.entries.iter().filter(|it| holds(it.1)).for_each(|it| visit(it.0, it.1));
            return;
        };
        let ([left, bottom], [right, top]) = (level.cell(low), level.cell(high));
        let (mut chains, mut count) = ([Chain::default(); MAX_CHAINS], 0);
        for y in bottom..=top {
            for x in left..=right {
                let slot = level.heads[level.bucket([x, y])];
                chains[count] = Chain { slot, cell: [x as i32, y as i32] };
                count += usize::from(slot != NONE);
                if count == MAX_CHAINS {
                    self.follow(level, &mut chains, holds, &mut visit);
                    count = 0;
                }
            }
        }
        self.follow(level, &mut chains[..count], holds, &mut visit);
    }

    /// Takes a step along every chain by turns, so that their waits for memory overlap. It counts
    /// instead of branching, since neither a hit nor a chain's end can be predicted.
    #[inline]
    fn follow(
        &self,
        level: &Level,
        mut chains: &mut [Chain],
        holds: impl Fn(Point) -> bool,
        visit: &mut impl FnMut(u32, Point),
    ) {
        let mut hits = [0; MAX_CHAINS];
        while !chains.is_empty() {
            let (mut found, mut unfinished) = (0, 0);
            for at in 0..chains.len() {
                let Chain { slot, cell } = chains[at];
                let (position, next) =
                    (self.entries[slot as usize].1, level.links[slot as usize].next);
                // Cells share buckets, and an entry must come up only for its own.
                let [x, y] = level.cell(position).map(|part| part as i32);
                hits[found] = slot;
                found += usize::from(holds(position) & (x == cell[0]) & (y == cell[1]));
                chains[unfinished] = Chain { slot: next, cell };
                unfinished += usize::from(next != NONE);
            }
            chains = &mut chains[..unfinished];
            for &slot in &hits[..found] {
                let (index, position) = self.entries[slot as usize];
                visit(index, position);
            }
        }
    }

    /// The finest level at which the box is under 4 cells across, or `None` if a scan is cheaper.
    fn level_for(&self, low: Point, high: Point) -> Option<&Level> {
        let size = (high.x - low.x).max(high.y - low.y).to_bits();
        let fits = |level: &&Level| size >> level.shift < 1 << LEVEL_SHIFT;
        let level = self.levels.iter().find(fits).or(self.levels.last())?;
        let (first, last) = (level.cell(low), level.cell(high));
        let across = |axis: usize| last[axis].abs_diff(first[axis]) + 1;
        (across(0) * across(1) * CELL_COST < self.entries.len() as u64).then_some(level)
    }

    fn add(&mut self, index: u32, position: Point) {
        if self.slots.len() <= index as usize {
            self.slots.resize(index as usize + 1, NONE);
        }
        let slot = self.entries.len();
        self.slots[index as usize] = slot as u32;
        self.entries.push((index, position));
        if slot < self.levels.first().map_or(MAX_TO_SCAN, |level| level.links.len()) {
            self.levels.iter_mut().for_each(|level| level.link(slot as u32, position));
        } else {
            let shifts = (0..LEVELS).map(|level| FINEST_SHIFT + level * LEVEL_SHIFT);
            self.levels = shifts.map(|shift| Level::new(shift, &self.entries)).collect();
        }
    }

    fn shift(&mut self, slot: u32, to: Point) {
        let from = core::mem::replace(&mut self.entries[slot as usize].1, to);
        // Cells nest, so once a level's cell is unchanged, so are all coarser ones.
        for level in self.levels.iter_mut().take_while(|it| it.cell(from) != it.cell(to)) {
            level.unlink(slot, from);
            level.link(slot, to);
        }
    }

    /// The last entry takes the slot, which keeps a scan dense.
    fn remove(&mut self, slot: u32) {
        let (index, position) = self.entries.swap_remove(slot as usize);
        self.slots[index as usize] = NONE;
        self.levels.iter_mut().for_each(|level| level.unlink(slot, position));
        if let Some(&(moved, position)) = self.entries.get(slot as usize) {
            self.slots[moved as usize] = slot;
            for level in &mut self.levels {
                level.unlink(self.entries.len() as u32, position);
                level.link(slot, position);
            }
        }
    }
}

/// Where a search is in one cell's bucket.
#[derive(Clone, Copy, Debug, Default)]
struct Chain {
    slot: u32,
    /// The low bits, which tell apart all the cells of one box.
    cell: [i32; 2],
}

/// Cells of one size, hashed into buckets that are doubly linked lists of slots.
#[derive(Clone, Debug)]
struct Level {
    shift: u32,
    /// As many as a power of two.
    heads: Vec<u32>,
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    previous: u32,
    next: u32,
}

impl Level {
    fn new(shift: u32, entries: &[(u32, Point)]) -> Self {
        let room = entries.len().next_power_of_two();
        let links = alloc::vec![Link { previous: NONE, next: NONE }; room];
        let mut level = Self { shift, heads: alloc::vec![NONE; 2 * room], links };
        (0..).zip(entries).for_each(|(slot, entry)| level.link(slot, entry.1));
        level
    }

    #[inline]
    fn cell(&self, position: Point) -> [i64; 2] {
        [position.x.to_bits() >> self.shift, position.y.to_bits() >> self.shift]
    }

    /// A block of 4 by 4 cells has neighbouring buckets, so that a search reads few cache lines.
    /// The multipliers are from the plastic number, which spreads a plane's lattice evenly.
    #[inline]
    fn bucket(&self, [x, y]: [i64; 2]) -> usize {
        let block = ((x >> 2) as u64)
            .wrapping_mul(0xC13F_A9A9_02A6_328F)
            .wrapping_add(((y >> 2) as u64).wrapping_mul(0x91E1_0DA5_C79E_7B1D));
        let within = ((y & 3) << 2 | x & 3) as usize;
        (block >> (64 - self.heads.len().trailing_zeros())) as usize ^ within
    }

    fn link(&mut self, slot: u32, position: Point) {
        let bucket = self.bucket(self.cell(position));
        let next = core::mem::replace(&mut self.heads[bucket], slot);
        self.links[slot as usize] = Link { previous: NONE, next };
        if next != NONE {
            self.links[next as usize].previous = slot;
        }
    }

    fn unlink(&mut self, slot: u32, position: Point) {
        let Link { previous, next } = self.links[slot as usize];
        if previous == NONE {
            let bucket = self.bucket(self.cell(position));
            self.heads[bucket] = next;
        } else {
            self.links[previous as usize].next = next;
        }
        if next != NONE {
            self.links[next as usize].previous = previous;
        }
    }
}
