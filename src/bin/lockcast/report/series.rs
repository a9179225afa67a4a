//! A number over time, kept as the corners of a line.

use lockcast::{Num, Tick};
use serde::{Serialize, Serializer};

/// Whole numbers by tick. It runs straight between corners, and stays level after the last.
///
/// A sample replaces the last corner while the line still passes within `TOLERANCE` of every sample
/// since the corner before. A steady walk or regeneration is thus two corners, however long.
#[derive(Debug, Default)]
pub struct Series<const TOLERANCE: i64> {
    corners: Vec<(Tick, i64)>,
    /// The least and greatest slope from the corner before the last that still does so.
    slopes: (f64, f64),
}

impl<const TOLERANCE: i64> Series<TOLERANCE> {
    /// Adds a sample after the last. On the ticks between, the value stood still.
    pub fn push(&mut self, tick: Tick, value: i64) {
        match self.corners.last() {
            Some(&(_, last)) if last == value => return,
            Some(&(since, last)) if since + 1 < tick => self.extend(tick - 1, last),
            _ => {}
        }
        self.extend(tick, value);
    }

    fn extend(&mut self, tick: Tick, value: i64) {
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
                (least.max(slope(anchor, -TOLERANCE)), greatest.min(slope(anchor, TOLERANCE)));
        }
        self.corners.push((tick, value));
    }
}

/// As `[tick, value, tick, value, ...]`, each less the one before, which packs well.
impl<const TOLERANCE: i64> Serialize for Series<TOLERANCE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let before = [(0, 0)].into_iter().chain(self.corners.iter().copied());
        let steps = self.corners.iter().zip(before);
        serializer.collect_seq(
            steps.flat_map(|(&(tick, value), (since, last))| [(tick - since).into(), value - last]),
        )
    }
}

/// How many `parts` of 1 make `number`, to the nearest.
pub fn in_parts(number: Num, parts: f64) -> i64 {
    (number.to_f64() * parts).round() as i64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn series_of<const TOLERANCE: i64>(samples: impl Iterator<Item = i64>) -> Series<TOLERANCE> {
        let mut series = Series::default();
        (0..).zip(samples).for_each(|(tick, value)| series.push(tick, value));
        series
    }

    fn worst_error<const TOLERANCE: i64>(samples: &[i64]) -> f64 {
        let corners = series_of::<TOLERANCE>(samples.iter().copied()).corners;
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
        let series = series_of::<0>((0..100).map(|tick| 5 + 3 * (tick - 40).clamp(0, 20)));
        assert_eq!(serde_json::to_string(&series).unwrap(), "[0,5,40,0,20,60]");
    }

    proptest! {
        #[test]
        fn every_sample_is_within_the_tolerance(samples in prop::collection::vec(-4_i64..4, 1..60)) {
            prop_assert!(worst_error::<0>(&samples) < 1e-9);
            prop_assert!(worst_error::<2>(&samples) < 2.0 + 1e-9);
        }
    }
}
