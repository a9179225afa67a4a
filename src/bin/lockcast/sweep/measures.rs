//! What a sweep measures, over the runs of one combination of settings.

use std::collections::BTreeMap;

use lockcast::{Scenario, Team};

use super::statistics::{Estimate, Mean, rate};
use super::trial::{AMOUNTS, Sums, Trial};

/// What a measure's numbers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Share,
    Seconds,
    PerRun,
}

#[derive(Debug)]
pub struct Row {
    pub measure: &'static str,
    pub unit: Unit,
    pub team: Option<Team>,
    pub ability: Option<String>,
    pub estimate: Estimate,
}

impl Row {
    fn new(measure: &'static str, unit: Unit, team: Option<Team>, estimate: Estimate) -> Self {
        Self { measure, unit, team, ability: None, estimate }
    }
}

/// Each run gives one sample to a mean, because only runs are independent of each other.
#[derive(Debug, Default)]
pub struct Measures {
    runs: u64,
    wins: BTreeMap<Team, u64>,
    draws: u64,
    undecided: u64,
    unmet: u64,
    length_ticks: Mean,
    kill_ticks: BTreeMap<Team, Mean>,
    amounts: [Sums<Mean>; 4],
}

impl Measures {
    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn add(&mut self, trial: &Trial) {
        self.runs += 1;
        self.unmet += u64::from(!trial.met_expectations);
        trial.teams.iter().for_each(|&team| _ = self.wins.entry(team).or_default());
        match trial.outcome.winner {
            Some(team) => *self.wins.entry(team).or_default() += 1,
            None if trial.outcome.decided => self.draws += 1,
            None => self.undecided += 1,
        }
        if trial.outcome.decided {
            self.length_ticks.add(trial.outcome.tick.into());
        }
        for (&team, kills) in &trial.kills {
            let sum: f64 = kills.iter().copied().map(f64::from).sum();
            self.kill_ticks.entry(team).or_default().add(sum / kills.len() as f64);
        }
        for (means, sums) in self.amounts.iter_mut().zip(&trial.amounts) {
            sums.iter().for_each(|(&key, &sum)| means.entry(key).or_default().add(sum));
        }
    }

    pub fn rows(&self, scenario: &Scenario) -> Vec<Row> {
        let mut rows = self.rates(scenario);
        let rate = f64::from(scenario.rules().tick_rate());
        let kills = self.kill_ticks.iter().map(|(&team, mean)| ("time_to_kill", Some(team), mean));
        for (measure, team, mean) in
            [("match_length", None, &self.length_ticks)].into_iter().chain(kills)
        {
            let seconds = mean.estimate().map(|ticks| ticks.divided_by(rate));
            rows.extend(seconds.map(|seconds| Row::new(measure, Unit::Seconds, team, seconds)));
        }
        for (measure, means) in AMOUNTS.into_iter().zip(&self.amounts) {
            rows.extend(self.amounts(measure, means, scenario));
        }
        rows
    }

    fn rates(&self, scenario: &Scenario) -> Vec<Row> {
        let mut counts = Vec::new();
        if scenario.has_ending() {
            counts.extend(self.wins.iter().map(|(&team, &wins)| ("win_rate", Some(team), wins)));
            counts.push(("draw_rate", None, self.draws));
            counts.push(("undecided_rate", None, self.undecided));
        }
        if self.unmet > 0 {
            counts.push(("failed_expectation_rate", None, self.unmet));
        }
        let row =
            |(measure, team, count)| Row::new(measure, Unit::Share, team, rate(count, self.runs));
        counts.into_iter().map(row).collect()
    }

    /// By team, and then greatest first. A run in which an ability did nothing counts as 0.
    fn amounts(&self, measure: &'static str, means: &Sums<Mean>, scenario: &Scenario) -> Vec<Row> {
        let rows = means.iter().filter_map(|(&(team, ability), mean)| {
            let row =
                Row::new(measure, Unit::PerRun, Some(team), mean.padded_to(self.runs).estimate()?);
            let ability = ability.and_then(|ability| scenario.rules().name(ability));
            Some(Row { ability: ability.map(String::from), ..row })
        });
        let mut rows: Vec<Row> = rows.collect();
        rows.sort_by(|a, b| {
            a.team.cmp(&b.team).then(b.estimate.value.total_cmp(&a.estimate.value))
        });
        rows
    }
}
