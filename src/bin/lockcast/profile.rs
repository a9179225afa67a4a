//! `lockcast run --profile`: the time in each phase of the tick.

use std::time::{Duration, Instant};

use lockcast::{Error, Phase, Scenario, Tick, World};

use crate::output::Output;
use crate::scenario::submit_script;
use crate::table;

/// The time that one phase took, or that whole ticks did.
#[derive(Clone, Copy, Debug, Default)]
struct Spent {
    total: Duration,
    slowest: Duration,
}

impl Spent {
    fn add(&mut self, time: Duration) {
        self.total += time;
        self.slowest = self.slowest.max(time);
    }
}

#[derive(Debug)]
pub struct Profile {
    /// In the order of [`Phase::ALL`].
    phases: Vec<Spent>,
    whole: Spent,
    ticks: Tick,
}

impl Profile {
    /// Plays `ticks` on a world of its own, so that no log or second peer disturbs the caches.
    pub fn measure(scenario: &Scenario, seed: u64, ticks: Tick) -> Result<Self, Error> {
        let phases = vec![Spent::default(); Phase::ALL.len()];
        let mut profile = Self { phases, whole: Spent::default(), ticks };
        let mut world = scenario.world(seed)?;
        for _ in 0..ticks {
            submit_script(scenario, &mut world)?;
            profile.step(&mut world)?;
        }
        Ok(profile)
    }

    fn step(&mut self, world: &mut World) -> Result<(), Error> {
        let mut marks = Vec::with_capacity(Phase::ALL.len() + 1);
        world.step_profiled(|_| marks.push(Instant::now()))?;
        marks.push(Instant::now());
        for (spent, ends) in self.phases.iter_mut().zip(marks.windows(2)) {
            spent.add(ends[1] - ends[0]);
        }
        self.whole.add(marks[marks.len() - 1] - marks[0]);
        Ok(())
    }

    /// On standard error, so that standard output is the same on every run.
    pub fn print(&self, out: &mut Output) {
        let header = ["phase", "total ms", "share", "mean µs", "slowest µs"].map(String::from);
        let phases = Phase::ALL.iter().zip(&self.phases);
        let mut rows = vec![header];
        rows.extend(phases.map(|(phase, &spent)| self.row(phase.to_string(), spent)));
        rows.push(self.row("tick".into(), self.whole));
        table::lines(&rows, &[1, 2, 3, 4]).for_each(|line| out.note(line));
    }

    fn row(&self, name: String, Spent { total, slowest }: Spent) -> [String; 5] {
        let share = total.div_duration_f64(self.whole.total.max(Duration::from_nanos(1)));
        [
            name,
            format!("{:.2}", total.as_secs_f64() * 1e3),
            format!("{:.1}%", share * 100.0),
            format!("{:.1}", total.as_secs_f64() * 1e6 / f64::from(self.ticks.max(1))),
            format!("{:.1}", slowest.as_secs_f64() * 1e6),
        ]
    }
}
