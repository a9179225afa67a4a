//! Timing, medians and the table.

use std::hint::black_box;
use std::time::Instant;

use crate::SIZES;

pub fn microseconds<T>(body: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(body());
    start.elapsed().as_secs_f64() * 1e6
}

pub fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn median(samples: &[f64]) -> f64 {
    quantile(samples, 0.5)
}

/// The median over the rounds of the time at one place in each.
pub fn column_median(rounds: &[impl AsRef<[f64]>], at: usize) -> f64 {
    median(&rounds.iter().map(|round| round.as_ref()[at]).collect::<Vec<_>>())
}

/// One row of medians for each name, and one column for each size.
pub fn print_table(title: &str, rows: &[(&str, [f64; 3])]) {
    println!("\n{title:<44}{}", SIZES.map(|size| format!("{size:>12}")).concat());
    for (name, medians) in rows {
        println!("  {name:<42}{}", medians.map(|median| format!("{median:>12.2}")).concat());
    }
}

/// One line for work that was timed at two sizes. Gives how many times as long the larger took.
pub fn print_growth(name: &str, sizes: [usize; 2], [small, large]: [f64; 2]) -> f64 {
    let ([few, many], growth) = (sizes, large / small);
    println!("  {name:<48}{few:>7}: {small:>10.2}{many:>8}: {large:>11.2}{growth:>8.1} times");
    growth
}
