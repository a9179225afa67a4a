//! Estimates with 95% confidence intervals.

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The mean of one sample has none.
    pub interval: Option<(f64, f64)>,
    pub samples: u64,
}

impl Estimate {
    pub fn divided_by(self, divisor: f64) -> Self {
        let interval = self.interval.map(|(low, high)| (low / divisor, high / divisor));
        Self { value: self.value / divisor, interval, ..self }
    }
}

/// A proportion with Wilson's interval, which stays sound at 0% and 100%. `trials` is not 0.
pub fn rate(successes: u64, trials: u64) -> Estimate {
    debug_assert!(trials > 0 && successes <= trials);
    let (n, value) = (trials as f64, successes as f64 / trials as f64);
    let centre = (value + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
    let margin = Z * (value * (1.0 - value) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
    let interval = ((centre - margin).max(0.0), (centre + margin).min(1.0));
    Estimate { value, interval: Some(interval), samples: trials }
}

/// A running mean of samples that are never negative, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    count: u64,
    mean: f64,
    /// The sum of squared distances from the mean.
    squared_deviations: f64,
}

impl Mean {
    pub fn add(&mut self, sample: f64) {
        debug_assert!(sample >= 0.0, "the interval is clamped at 0");
        self.count += 1;
        let distance = sample - self.mean;
        self.mean += distance / self.count as f64;
        self.squared_deviations += distance * (sample - self.mean);
    }

    /// With as many samples of 0 as bring it to `count`, which is not 0.
    pub fn padded_to(self, count: u64) -> Self {
        debug_assert!(count > 0 && count >= self.count);
        let (share, zeros) = (self.count as f64 / count as f64, (count - self.count) as f64);
        let squared_deviations = self.squared_deviations + self.mean * self.mean * share * zeros;
        Self { count, mean: self.mean * share, squared_deviations }
    }

    /// The mean with Student's interval, if there is a sample.
    pub fn estimate(self) -> Option<Estimate> {
        let freedom = self.count.checked_sub(1)?;
        let interval = (freedom > 0).then(|| {
            let margin = student_t(freedom)
                * (self.squared_deviations / freedom as f64 / self.count as f64).sqrt();
            ((self.mean - margin).max(0.0), self.mean + margin)
        });
        Some(Estimate { value: self.mean, interval, samples: self.count })
    }
}

/// The 97.5th percentile of Student's t, to within 0.001: a table, then a series in `1 / freedom`.
fn student_t(freedom: u64) -> f64 {
    const TABLE: [f64; 7] = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646];
    const TERMS: [f64; 4] = [2.372_271, 2.822_499, 2.555_850, 1.589_534];
    match freedom {
        1..=7 => TABLE[freedom as usize - 1],
        _ => Z + TERMS.iter().rev().fold(0.0, |rest, term| (term + rest) / freedom as f64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(estimate: Estimate, expected: [f64; 3]) {
        let (low, high) = estimate.interval.unwrap();
        let mut pairs = [estimate.value, low, high].into_iter().zip(expected);
        assert!(pairs.all(|(found, wanted)| (found - wanted).abs() < 1e-4), "{estimate:?}");
    }

    fn mean_of(samples: &[f64]) -> Mean {
        let mut mean = Mean::default();
        samples.iter().for_each(|&sample| mean.add(sample));
        mean
    }

    #[test]
    fn rates_have_wilson_intervals() {
        assert_near(rate(50, 100), [0.5, 0.4038, 0.5962]);
        assert_near(rate(0, 10), [0.0, 0.0, 0.2775]);
        assert_near(rate(10, 10), [1.0, 0.7225, 1.0]);
    }

    #[test]
    fn means_have_student_intervals_from_the_second_sample_on() {
        assert_eq!(mean_of(&[]).estimate(), None);
        assert_eq!(mean_of(&[4.0]).estimate().unwrap().interval, None);
        assert_near(mean_of(&[1.0, 2.0, 3.0, 4.0, 5.0]).estimate().unwrap(), [3.0, 1.0368, 4.9632]);
        for (freedom, wanted) in [(8, 2.3060), (10, 2.2281), (30, 2.0423), (1000, 1.9623)] {
            assert!((student_t(freedom) - wanted).abs() < 1e-3, "{freedom}");
        }
    }

    #[test]
    fn padding_is_the_same_as_adding_zeros() {
        let added = mean_of(&[7.0, 0.0, 9.0, 0.0, 8.0, 6.0]).estimate().unwrap();
        let (low, high) = added.interval.unwrap();
        let padded = mean_of(&[7.0, 9.0, 8.0, 6.0]).padded_to(6);
        assert_near(padded.estimate().unwrap(), [5.0, low, high]);
    }
}
