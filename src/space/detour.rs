//! The way that a bot takes round walls.

use crate::num::{Direction, Num, Point};
use crate::space::{Wall, Walls};
use arrayvec::ArrayVec;

/// How far from the end of a wall the way turns.
const CLEARANCE: Num = Num::ratio(3, 4);

/// Bounds the search, at four turns to a wall. A game with mazes routes its units itself.
const MAX_TURNS: usize = 96;

/// The start, and the places where the way may turn.
type Turns = ArrayVec<Turn, { MAX_TURNS + 1 }>;
type Way = ArrayVec<Point, MAX_TURNS>;

/// A place where the way may turn.
struct Turn {
    at: Point,
    /// The length of the shortest way to it so far, and the turn before it on that way.
    way: Option<(Num, usize)>,
    explored: bool,
}

/// The turns that lead from `from` to where `to` is in plain sight, if any are found.
///
/// This is A* over the ends of walls. It learns of a wall only on running into it, so its cost
/// follows what is in the way, and not the size of the map.
pub(crate) fn detour(walls: &Walls, from: Point, to: Point) -> Option<Way> {
    let mut turns =
        Turns::from_iter([Turn { at: from, way: Some((Num::ZERO, 0)), explored: false }]);
    loop {
        let open = turns.iter().enumerate().filter(|(_, turn)| !turn.explored);
        let (_, current, length) = open
            .filter_map(|(index, turn)| {
                turn.way.map(|(length, _)| (length + turn.at.distance(to), index, length))
            })
            .min()?;
        turns[current].explored = true;
        let here = turns[current].at;
        let Some(wall) = walls.first_hit(here, to) else { return Some(way_to(&turns, current)) };
        learn(&mut turns, wall);
        let mut next = 0;
        while let Some(turn) = turns.get_mut(next) {
            next += 1;
            let through = length + here.distance(turn.at);
            if turn.explored || turn.way.is_some_and(|(known, _)| known <= through) {
                continue;
            }
            match walls.first_hit(here, turn.at) {
                Some(wall) => learn(&mut turns, wall),
                None => turn.way = Some((through, current)),
            }
        }
    }
}

/// Adds a turn on either side of each end of a wall.
fn learn(turns: &mut Turns, wall: Wall) {
    let Some(along) = Direction::between(wall.from, wall.to) else { return };
    let beside = |end: Point, outward: Direction| {
        let sides = [45, -45].map(|degrees| Direction::from_degrees(degrees.into()));
        sides.map(|side| end.offset(outward.rotated(side), CLEARANCE).clamped())
    };
    for at in beside(wall.to, along).into_iter().chain(beside(wall.from, along.reversed())) {
        if !turns.is_full() && turns.iter().all(|turn| turn.at != at) {
            turns.push(Turn { at, way: None, explored: false });
        }
    }
}

/// Without the start.
fn way_to(turns: &[Turn], last: usize) -> Way {
    let back = core::iter::successors(Some(last), |&index| Some(turns[index].way?.1));
    let mut way: Way = back.take_while(|&index| index != 0).map(|index| turns[index].at).collect();
    way.reverse();
    way
}
