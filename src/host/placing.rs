//! Working out where in the tick each of a game's systems runs.

use alloc::vec;
use alloc::vec::Vec;

use super::systems::Declaration;
use super::{Anchor, Phase};
use crate::error::Error;

const PHASES: usize = Phase::ALL.len();

/// For each system, the phase that it runs just before, and its rank among those that do.
pub(super) fn places(systems: Vec<&Declaration>) -> Result<Vec<(Phase, usize)>, Error> {
    Graph::new(systems)?.places()
}

/// The phases are the first nodes, and the systems follow.
struct Graph<'a> {
    systems: Vec<&'a Declaration>,
    /// Each is (earlier, later).
    edges: Vec<(usize, usize)>,
}

impl<'a> Graph<'a> {
    fn new(systems: Vec<&'a Declaration>) -> Result<Self, Error> {
        let find = |name: &str| {
            systems.iter().position(|system| system.name == name).map(|at| at + PHASES)
        };
        let mut edges: Vec<_> = (1..PHASES).map(|phase| (phase - 1, phase)).collect();
        for (node, system) in (PHASES..).zip(&systems) {
            if find(&system.name) != Some(node) {
                return Err(Error::DuplicateSystem(system.name.clone()));
            }
            let resolve = |anchor: &Anchor| match anchor {
                Anchor::Phase(phase) => Ok(*phase as usize),
                Anchor::System(name) => find(name).ok_or_else(|| Error::UnknownSystem {
                    system: system.name.clone(),
                    missing: name.clone(),
                }),
            };
            for anchor in &system.before {
                edges.push((node, resolve(anchor)?));
            }
            for anchor in &system.after {
                edges.push((resolve(anchor)?, node));
            }
        }
        Ok(Self { systems, edges })
    }

    fn earlier(&self, node: usize) -> impl Iterator<Item = usize> {
        self.edges.iter().filter(move |edge| edge.1 == node).map(|edge| edge.0)
    }

    fn later(&self, node: usize) -> impl Iterator<Item = usize> {
        self.edges.iter().filter(move |edge| edge.0 == node).map(|edge| edge.1)
    }

    fn sorted(&self) -> Result<Vec<usize>, Error> {
        let mut left: Vec<usize> = (0..PHASES + self.systems.len()).collect();
        let mut sorted = Vec::new();
        while !left.is_empty() {
            let ready = left
                .iter()
                .position(|&node| self.earlier(node).all(|other| !left.contains(&other)));
            sorted.push(left.remove(ready.ok_or_else(|| self.cycle_among(&left))?));
        }
        Ok(sorted)
    }

    /// Every one of `stuck` waits for another of them, so walking back must come round.
    fn cycle_among(&self, stuck: &[usize]) -> Error {
        let mut path = vec![stuck[0]];
        while let Some(node) = self.earlier(path[0]).find(|node| stuck.contains(node)) {
            if let Some(at) = path.iter().position(|&seen| seen == node) {
                path.truncate(at + 1);
                break;
            }
            path.insert(0, node);
        }
        let name = |node: usize| match Phase::ALL.get(node) {
            Some(phase) => phase.code().into(),
            None => self.systems[node - PHASES].name.clone(),
        };
        Error::SystemCycle(path.into_iter().map(name).collect())
    }

    fn places(&self) -> Result<Vec<(Phase, usize)>, Error> {
        let sorted = self.sorted()?;
        let systems = || sorted.iter().copied().filter(|&node| node >= PHASES);
        let mut next_phase: Vec<Option<usize>> = vec![None; sorted.len()];
        for node in systems() {
            let after =
                |other: usize| if other < PHASES { Some(other + 1) } else { next_phase[other] };
            next_phase[node] = self.earlier(node).filter_map(after).max();
        }
        for node in systems().rev() {
            let before =
                |other: usize| if other < PHASES { Some(other) } else { next_phase[other] };
            let latest = self.later(node).filter_map(before).min();
            next_phase[node] = next_phase[node].or(latest).or(Some(Phase::Effects as usize));
        }
        let mut places = vec![(Phase::Cues, 0); self.systems.len()];
        for (rank, node) in systems().enumerate() {
            let phase = next_phase[node].and_then(|phase| Phase::ALL.get(phase));
            let phase =
                phase.ok_or(Error::Meaningless("no system can run after the cues phase"))?;
            places[node - PHASES] = (*phase, rank);
        }
        Ok(places)
    }
}
