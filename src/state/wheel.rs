//! The schedule: which rows are due on which tick, so that nothing counts down.
//!
//! It is derived from the rows, and it may hold timers that are stale or repeated. Whoever takes
//! a tick's timers checks each against its row and sorts them, so its layout is never observable.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::reserve_total;
use crate::vocabulary::{NEVER, Tick};

/// Timers nearer than this go in a bucket, and the rest in an ordered set.
const HORIZON_TICKS: Tick = 1024;
const CHUNK_TIMERS: usize = 30;
const NO_CHUNK: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Wheel<T> {
    /// The newest chunk of each bucket. Buckets share one pool, so that room follows the number of
    /// timers and not the fullest that each bucket has been.
    buckets: Vec<u32>,
    chunks: Vec<Chunk<T>>,
    first_free: u32,
    far: BTreeSet<(Tick, T)>,
}

#[derive(Clone, Debug)]
struct Chunk<T> {
    timers: ArrayVec<T, CHUNK_TIMERS>,
    next: u32,
}

impl<T> Default for Wheel<T> {
    fn default() -> Self {
        Self { buckets: Vec::new(), chunks: Vec::new(), first_free: NO_CHUNK, far: BTreeSet::new() }
    }
}

fn bucket_of(tick: Tick) -> usize {
    (tick % HORIZON_TICKS) as usize
}

impl<T: Copy + Ord> Wheel<T> {
    pub(super) fn reserve(&mut self, timers: usize) {
        self.buckets.resize(HORIZON_TICKS as usize, NO_CHUNK);
        reserve_total(&mut self.chunks, timers / CHUNK_TIMERS + 64);
    }

    /// Moves a row's timer from the tick `old` to the tick `new`. Either may be [`NEVER`].
    #[inline(always)]
    pub(super) fn reschedule(&mut self, now: Tick, timer: T, old: Tick, new: Tick) {
        if old == new {
            return;
        }
        if old != NEVER && old > now {
            self.disarm(timer, old);
        }
        if new != NEVER && new > now {
            self.arm(now, timer, new);
        }
    }

    #[inline(always)]
    fn arm(&mut self, now: Tick, timer: T, due: Tick) {
        if due - now >= HORIZON_TICKS {
            return self.arm_far(timer, due);
        }
        let head = self.buckets.get(bucket_of(due)).copied().unwrap_or(NO_CHUNK);
        match self.chunks.get_mut(head as usize) {
            Some(chunk) if !chunk.timers.is_full() => chunk.timers.push(timer),
            _ => self.start_chunk(bucket_of(due), timer),
        }
    }

    #[inline(never)]
    fn arm_far(&mut self, timer: T, due: Tick) {
        self.far.insert((due, timer));
    }

    #[inline(never)]
    fn start_chunk(&mut self, bucket: usize, timer: T) {
        self.buckets.resize(HORIZON_TICKS as usize, NO_CHUNK);
        if self.first_free == NO_CHUNK {
            self.first_free = self.chunks.len() as u32;
            self.chunks.push(Chunk { timers: ArrayVec::new(), next: NO_CHUNK });
        }
        let at = self.first_free;
        let chunk = &mut self.chunks[at as usize];
        self.first_free = chunk.next;
        chunk.next = core::mem::replace(&mut self.buckets[bucket], at);
        chunk.timers.push(timer);
    }

    /// A near timer goes only if it is its bucket's newest, which it is when a write is undone.
    #[inline]
    fn disarm(&mut self, timer: T, due: Tick) {
        if !self.far.is_empty() && self.far.remove(&(due, timer)) {
            return;
        }
        let Some(&head) = self.buckets.get(bucket_of(due)) else { return };
        let Some(chunk) = self.chunks.get_mut(head as usize) else { return };
        if chunk.timers.last() == Some(&timer) {
            chunk.timers.pop();
            if chunk.timers.is_empty() {
                self.buckets[bucket_of(due)] = self.free(head);
            }
        }
    }

    /// Returns a chunk to the pool, and gives the one that followed it.
    fn free(&mut self, at: u32) -> u32 {
        let chunk = &mut self.chunks[at as usize];
        chunk.timers.clear();
        core::mem::replace(&mut chunk.next, core::mem::replace(&mut self.first_free, at))
    }

    /// Takes the timers of this tick, and gives `fire` those whose row is really due.
    #[inline]
    pub(super) fn take(&mut self, now: Tick, due_of: impl Fn(T) -> Tick, mut fire: impl FnMut(T)) {
        let bucket = self.buckets.get_mut(bucket_of(now));
        let mut at = bucket.map_or(NO_CHUNK, |head| core::mem::replace(head, NO_CHUNK));
        while at != NO_CHUNK {
            // Newest first, like the chunks, so that timers armed in order come out in reverse.
            for &timer in self.chunks[at as usize].timers.iter().rev() {
                let due = due_of(timer);
                if due == now {
                    fire(timer);
                } else if due != NEVER && due > now && bucket_of(due) == bucket_of(now) {
                    // It was near when it was armed, and a restore has since moved the clock back.
                    self.far.insert((due, timer));
                }
            }
            at = self.free(at);
        }
        while let Some(&(due, timer)) = self.far.first().filter(|&&(due, _)| due <= now) {
            self.far.pop_first();
            if due_of(timer) == due {
                fire(timer);
            }
        }
    }

    /// Every timer that may be due on `tick`.
    pub(super) fn peek(&self, tick: Tick) -> impl Iterator<Item = T> {
        let head = self.buckets.get(bucket_of(tick)).and_then(|&at| self.chunks.get(at as usize));
        let near = core::iter::successors(head, |chunk| self.chunks.get(chunk.next as usize));
        let far = self.far.iter().take_while(move |&&(due, _)| due <= tick);
        near.flat_map(|chunk| chunk.timers.iter().copied()).chain(far.map(|&(_, timer)| timer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fired_on(wheel: &mut Wheel<u32>, ticks: core::ops::Range<Tick>, due: Tick) -> Vec<Tick> {
        let mut fired = Vec::new();
        for now in ticks {
            wheel.take(now, |_| due, |_| fired.push(now));
        }
        fired
    }

    #[test]
    fn timers_fire_once_on_either_side_of_the_horizon() {
        for due in [1, HORIZON_TICKS - 1, HORIZON_TICKS, 3 * HORIZON_TICKS + 5] {
            let mut wheel = Wheel::default();
            wheel.reschedule(0, 7, NEVER, due);
            assert_eq!(fired_on(&mut wheel, 1..5000, due), [due]);
        }
    }

    #[test]
    fn a_timer_survives_the_clock_going_back_a_whole_turn() {
        let mut wheel = Wheel::default();
        wheel.reschedule(900, 7, NEVER, 1500);
        assert_eq!(fired_on(&mut wheel, 1..3000, 1500), [1500]);
    }

    #[test]
    fn a_far_timer_whose_row_is_no_longer_due_does_not_fire() {
        let mut wheel = Wheel::default();
        wheel.reschedule(0, 7, NEVER, 2000);
        assert_eq!(fired_on(&mut wheel, 1..3000, NEVER).len(), 0);
    }

    #[test]
    fn a_peek_sees_far_timers_and_every_chunk_of_near_ones() {
        let mut wheel = Wheel::default();
        wheel.reschedule(0, 100, NEVER, 2000);
        (0..100).for_each(|timer| wheel.reschedule(1999, timer, NEVER, 2000));
        assert_eq!(wheel.peek(2000).collect::<BTreeSet<u32>>(), (0..=100).collect());
    }

    #[test]
    fn a_far_timer_that_is_moved_leaves_nothing_behind() {
        let mut wheel = Wheel::default();
        wheel.reschedule(0, 7_u32, NEVER, 50_000);
        wheel.reschedule(0, 7, 50_000, NEVER);
        assert!(wheel.far.is_empty());
    }
}
