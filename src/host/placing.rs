//! Working out where in the tick each of a game's systems runs.

use alloc::vec;
use alloc::vec::Vec;

use super::systems::Declaration;
use super::{Anchor, Phase};
use crate::error::Error;

const PHASES: usize = Phase::ALL.len();

/// For each system, the phase that it runs just before, and its rank among those that do.
pub(super) fn places(systems: Vec<&Declaration>) -> Result<Vec<(Phase, usize)>, Error> {
    let graph = Graph::new(systems)?;
    let next_phases = graph.next_phases()?;
    if next_phases.contains(&PHASES) {
        return Err(Error::Meaningless("no system can run after the cues phase"));
    }
    let mut places = vec![(Phase::Cues, 0); graph.systems.len()];
    for &phase in Phase::ALL {
        // Sorted apart from the rest, so that no system elsewhere in the tick breaks their ties.
        let together = (PHASES..graph.len()).filter(|&node| next_phases[node] == phase as usize);
        for (rank, node) in graph.sorted(together.collect())?.into_iter().enumerate() {
            places[node - PHASES] = (phase, rank);
        }
    }
    Ok(places)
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

    fn len(&self) -> usize {
        PHASES + self.systems.len()
    }

    fn earlier(&self, node: usize) -> impl Iterator<Item = usize> {
        self.edges.iter().filter(move |edge| edge.1 == node).map(|edge| edge.0)
    }

    fn later(&self, node: usize) -> impl Iterator<Item = usize> {
        self.edges.iter().filter(move |edge| edge.0 == node).map(|edge| edge.1)
    }

    /// Some nodes, each after those of them that it follows, and otherwise as given.
    fn sorted(&self, mut left: Vec<usize>) -> Result<Vec<usize>, Error> {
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

    /// For each node, the phase that it runs just before. That is a phase's own number, and may be
    /// past the last for a system.
    fn next_phases(&self) -> Result<Vec<usize>, Error> {
        let mut systems = self.sorted((0..self.len()).collect())?;
        systems.retain(|&node| node >= PHASES);
        let past = |node: usize, next_phase: usize| next_phase + usize::from(node < PHASES);

        // What phases fix: the earliest place for a system that follows one, or else its latest.
        let mut fixed: Vec<_> =
            (0..self.len()).map(|node| (node < PHASES).then_some(node)).collect();
        for &node in &systems {
            fixed[node] = self.earlier(node).filter_map(|it| Some(past(it, fixed[it]?))).max();
        }
        for &node in systems.iter().rev() {
            fixed[node] = fixed[node].or(self.later(node).filter_map(|it| fixed[it]).min());
        }
        let mut next: Vec<_> =
            fixed.iter().map(|it| it.unwrap_or(Phase::Effects as usize)).collect();
        for &node in &systems {
            next[node] =
                self.earlier(node).map(|it| past(it, next[it])).max().unwrap_or(next[node]);
        }
        Ok(next)
    }
}
