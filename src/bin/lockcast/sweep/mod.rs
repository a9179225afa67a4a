//! `lockcast sweep`: play a scenario many times, and measure its balance.

mod grid;
mod measures;
mod print;
mod statistics;
mod trial;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lockcast::scenario::Source;
use lockcast::{Error, Scenario};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::exit::{Exit, Fault};
use crate::output::Output;
use crate::scenario::{Patches, compile_with};
use grid::{Axis, Settings};
use measures::{Measures, Row};
use trial::Trial;

/// How many trials are held in memory at once.
const BATCH: usize = 4096;

/// Idle threads try to steal work from every other, so far more than this would stall the pool.
const MAX_THREADS: i64 = 1024;

/// Play a scenario over many seeds and settings, and measure its balance
///
/// It gives win rates, the time to kill, and damage and healing by ability, each with a 95%
/// confidence interval. The results do not depend on the number of threads.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast sweep definitions/scenarios/skirmish.toml --seeds 0..1000 --set abilities.Fireball.cooldown=2s,3s")]
pub struct Args {
    /// A TOML or JSON file with a [scenario] table
    scenario: PathBuf,
    /// The seeds to play: 0..1000 leaves out 1000, and 1..=1000 takes it in
    #[arg(long, value_name = "FROM..TO", default_value = "0..100", value_parser = grid::seeds)]
    seeds: RangeInclusive<u64>,
    /// Try each of these values of a key, a constant or a cell. Several give every combination
    #[arg(long, value_name = "KEY=A,B,...", value_parser = Axis::parse)]
    set: Vec<Axis>,
    #[command(flatten)]
    patches: Patches,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    #[command(flatten)]
    format: print::Format,
}

/// What one combination of settings came to.
#[derive(Debug)]
struct Combination<'a> {
    settings: Settings<'a>,
    is_first: bool,
    is_last: bool,
    runs: u64,
    rows: Vec<Row>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let combinations = grid::combinations(&self.set).map_err(Fault::bad_input)?;
        let source = self.patches.to_source(Source::load(&self.scenario));
        let compile = |settings: &Settings<'_>| compile_with(source.clone(), settings);
        // All are checked first, so that a typo in the last value is found before any run. Only the
        // first is kept, so that memory does not grow with their number.
        let (mut first, mut all_end) = (None, true);
        for settings in combinations.clone() {
            let scenario = compile(&settings)?;
            all_end &= scenario.has_ending();
            first.get_or_insert(scenario);
        }
        if !all_end {
            out.note("note: nobody wins a scenario that has no `until`; try \"one_team_left\"");
        }
        let threads = self.threads.map_or(0, usize::from);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|error| Fault::bad_input(format!("cannot start threads: {error}")))?;
        let count = combinations.len();
        let progress = self.progress_bar(count);
        for (position, settings) in combinations.enumerate() {
            let scenario = first.take().map_or_else(|| compile(&settings), Ok)?;
            let measures = pool.install(|| self.measure(&scenario, &progress))?;
            let combination = Combination {
                settings,
                is_first: position == 0,
                is_last: position + 1 == count,
                runs: measures.runs(),
                rows: measures.rows(&scenario),
            };
            progress.suspend(|| self.format.print(&combination, out))?;
        }
        Ok(Exit::Success)
    }

    /// Trials run on any thread, but are added in order of seed, since float sums depend on order.
    fn measure(&self, scenario: &Scenario, progress: &ProgressBar) -> Result<Measures, Error> {
        let (mut measures, mut seeds) = (Measures::default(), self.seeds.clone());
        while !seeds.is_empty() {
            let batch: Vec<u64> = seeds.by_ref().take(BATCH).collect();
            let trials = batch.into_par_iter().map(|seed| Trial::run(scenario, seed));
            for trial in trials.inspect(|_| progress.inc(1)).collect::<Vec<_>>() {
                measures.add(&trial?);
            }
        }
        Ok(measures)
    }

    /// It draws on standard error, and only if that is a terminal.
    fn progress_bar(&self, results: usize) -> ProgressBar {
        let seeds = (self.seeds.end() - self.seeds.start()).saturating_add(1);
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left");
        ProgressBar::new(seeds.saturating_mul(results as u64))
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear)
    }
}
