//! A number over time, kept as the corners of a line.

use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use crate::inspect::number::scaled;
use crate::num::Point;
use crate::vocabulary::Tick;

/// A whole number by tick, as the corners of a line. It has no value before the first corner, runs
/// straight from each to the next, and stays level after the last.
///
/// A steady walk or regeneration is two corners, however long it is. It is serialised as
/// `[tick, value, tick, value, ...]`, each pair less the pair before, which compresses well.
#[derive(Clone, Debug, Default)]
pub struct Series {
    corners: Vec<(Tick, i64)>,
    /// The least and greatest slope from the corner before the last at which the line still passes
    /// within the tolerance of every sample since that corner.
    slopes: (f64, f64),
}

impl Series {
    /// Each corner's tick and value, in order of tick.
    pub fn corners(&self) -> &[(Tick, i64)] {
        &self.corners
    }

    /// Adds a sample that the line must pass through exactly.
    pub(super) fn push(&mut self, tick: Tick, value: i64) {
        self.push_within(tick, value, 0);
    }

    /// Adds a sample. The value is taken to have been constant since the one before.
    fn push_within(&mut self, tick: Tick, value: i64, tolerance: i64) {
        match self.corners.last() {
            Some(&(_, last)) if last == value => return,
            Some(&(since, last)) if since + 1 < tick => self.extend(tick - 1, last, tolerance),
            _ => {}
        }
        self.extend(tick, value, tolerance);
    }

    /// Moves the last corner here if that keeps the line within the tolerance, or else adds one.
    fn extend(&mut self, tick: Tick, value: i64, tolerance: i64) {
        debug_assert!(
            self.corners.last().is_none_or(|&(last, _)| last < tick),
            "a slope divides by the ticks since the last corner"
        );
        let slope = |(since, start): (Tick, i64), slack: i64| {
            (value + slack - start) as f64 / f64::from(tick - since)
        };
        let (mut least, mut greatest) = self.slopes;
        match self.corners[..] {
            [.., anchor, _] if (least..=greatest).contains(&slope(anchor, 0)) => {
                self.corners.pop();
            }
            _ => (least, greatest) = (f64::NEG_INFINITY, f64::INFINITY),
        }
        if let Some(&anchor) = self.corners.last() {
            self.slopes =
                (least.max(slope(anchor, -tolerance)), greatest.min(slope(anchor, tolerance)));
        }
        self.corners.push((tick, value));
    }
}

impl Serialize for Series {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let before = [(0, 0)].into_iter().chain(self.corners.iter().copied());
        let steps = self.corners.iter().zip(before);
        serializer.collect_seq(
            steps.flat_map(|(&(tick, value), (since, last))| [(tick - since).into(), value - last]),
        )
    }
}

/// Adds a position in hundredths. The tolerance absorbs rounding, so a straight walk is one line.
pub(super) fn push_position([x, y]: &mut [Series; 2], tick: Tick, position: Point) {
    const TOLERANCE: i64 = 2;
    x.push_within(tick, scaled(position.x, 100.0), TOLERANCE);
    y.push_within(tick, scaled(position.y, 100.0), TOLERANCE);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn series_of(samples: impl Iterator<Item = i64>, tolerance: i64) -> Series {
        let mut series = Series::default();
        (0..).zip(samples).for_each(|(tick, value)| series.push_within(tick, value, tolerance));
        series
    }

    fn worst_error(samples: &[i64], tolerance: i64) -> f64 {
        let corners = series_of(samples.iter().copied(), tolerance).corners;
        let errors = (0..).zip(samples).map(|(tick, &sample)| {
            let next = corners.partition_point(|&(at, _)| at <= tick);
            let (since, start) = corners[next - 1];
            let slope =
                |&(until, end): &(Tick, i64)| (end - start) as f64 / f64::from(until - since);
            let rise = corners.get(next).map_or(0.0, slope) * f64::from(tick - since);
            ((start - sample) as f64 + rise).abs()
        });
        errors.fold(0.0, f64::max)
    }

    #[test]
    fn a_wait_and_a_steady_climb_take_three_corners() {
        let series = series_of((0..100).map(|tick| 5 + 3 * (tick - 40).clamp(0, 20)), 0);
        assert_eq!(series.corners(), [(0, 5), (40, 5), (60, 65)]);
    }

    proptest! {
        #[test]
        fn every_sample_is_within_the_tolerance(samples in prop::collection::vec(-4_i64..4, 1..60)) {
            prop_assert!(worst_error(&samples, 0) < 1e-9);
            prop_assert!(worst_error(&samples, 2) < 2.0 + 1e-9);
        }
    }
}
