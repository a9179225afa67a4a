//! Turns what a flood found into corners.

use alloc::vec::Vec;
use core::iter;

use super::flood::Turn;
use super::plane::Xy;
use super::tiles::Tiles;
use crate::num::{Num, Point};

/// What a list of corners amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Way {
    /// Of the whole way. It is the sum of its legs to within one part in 2^28.
    pub length: Num,
    /// False if it only gets as near as it can.
    pub reaches: bool,
    /// False if corners were left off the end.
    pub is_whole: bool,
}

/// What was asked for.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub from: Xy,
    pub goal: Xy,
    pub max_corners: usize,
}

/// A way across the mesh: from `entry` straight to a turn, and on from turn to turn.
pub(super) struct Found<'a> {
    pub entry: Xy,
    pub first: u32,
    pub turns: &'a [Turn],
}

impl Request {
    pub fn straight(self, corners: &mut Vec<Point>) -> Way {
        self.write(iter::once(self.goal), (self.goal - self.from).length(), true, corners)
    }

    /// For a body with nowhere to go.
    pub fn stay(self, corners: &mut Vec<Point>) -> Way {
        self.write(iter::once(self.from), 0, self.from == self.goal, corners)
    }

    /// Either end may be free and yet off the mesh, since an outline is a little wider than the
    /// clearance. The step between it and the mesh is then cut out, where that is clear.
    pub fn along(self, tiles: &Tiles, found: &Found, corners: &mut Vec<Point>) -> Way {
        let turn = |index: u32| &found.turns[index as usize];
        let (first, from, goal) = (turn(found.first), self.from, self.goal);
        let last = turn(first.last);
        let end = last.next.map_or(last, turn).at;
        let skips_entry = found.entry == from || tiles.is_clear(from, first.at);
        let entry = if skips_entry { from } else { found.entry };
        let before_end = if last.next.is_some() { last.at } else { entry };
        let reaches = end == goal || tiles.is_clear(end, goal);
        let skips_end = end == goal || reaches && tiles.is_clear(before_end, goal);

        let leg = |from: Xy, to: Xy| (to - from).quick_length();
        let last_legs = match (reaches, skips_end) {
            (_, true) => leg(before_end, goal) - leg(before_end, end),
            (true, false) => leg(end, goal),
            (false, false) => 0,
        };
        let length =
            first.length.saturating_add(leg(from, entry) + leg(entry, first.at) + last_legs);
        let turns = iter::successors(Some(first), |it| it.next.map(turn));
        let points = (!skips_entry)
            .then_some(entry)
            .into_iter()
            .chain(turns.filter(|it| it.next.is_some() || !skips_end).map(|it| it.at))
            .chain(reaches.then_some(goal));
        self.write(points, length, reaches, corners)
    }

    /// Leaves out the points at which the way goes straight on.
    fn write(
        self,
        points: impl Iterator<Item = Xy>,
        length: i64,
        reaches: bool,
        corners: &mut Vec<Point>,
    ) -> Way {
        let (mut points, mut before) = (points.peekable(), self.from);
        corners.clear();
        while corners.len() < self.max_corners
            && let Some(at) = points.next()
        {
            let goes_on = |&next: &Xy| {
                (at - before).cross(next - at) == 0 && (at - before).dot(next - at) >= 0
            };
            if !points.peek().is_some_and(goes_on) {
                corners.push(at.point());
                before = at;
            }
        }
        Way { length: Num::from_bits(length), reaches, is_whole: points.peek().is_none() }
    }
}
