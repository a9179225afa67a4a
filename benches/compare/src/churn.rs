//! The churn and idle workloads, and what churn costs in memory.

use crate::contenders::{self, Contender, NAMES};
use crate::counting;
use crate::timing::{median, microseconds, print_table};
use crate::workloads::{BUFF_TICKS, Crowd, PERIOD_TICKS, Picks};
use crate::{Figure, SIZES};

const ROUNDS: usize = 15;

pub fn compare() -> Vec<Figure> {
    let by_size = SIZES.map(race);
    let rows: Vec<_> = NAMES
        .iter()
        .enumerate()
        .map(|(at, &name)| (name, by_size.map(|medians| medians[at])))
        .collect();
    print_table("churn, microseconds a tick", &rows);
    let worst = |peer: usize| {
        by_size.iter().map(|medians| medians[peer] / medians[0]).fold(f64::MAX, f64::min)
    };
    vec![("churn_vs_game_stat", worst(1)), ("churn_vs_bevy_gauge", worst(2))]
}

/// Each round gives every contender the same ticks, enough of them to warm the caches.
fn race(size: usize) -> [f64; 4] {
    let (mut contenders, mut picks) = (contenders::all(size), Picks::new(size));
    let mut round = |ticks: usize| {
        let picks: Vec<Vec<u32>> = (0..ticks).map(|_| picks.next_tick().to_vec()).collect();
        contenders
            .each_mut()
            .map(|it| microseconds(|| picks.iter().for_each(|picks| it.tick(picks))) / ticks as f64)
    };
    round(BUFF_TICKS as usize);
    // Short rounds are the more easily disturbed, so there are more of them.
    let rounds: Vec<_> = (0..ROUNDS.max(60_000 / size))
        .map(|_| round((PERIOD_TICKS as usize).max(400_000 / size)))
        .collect();
    check_agreement(&mut contenders, size);
    std::array::from_fn(|at| median(&rounds.iter().map(|round| round[at]).collect::<Vec<_>>()))
}

/// Pools are whole numbers and must be equal. Products may differ by `f32`'s rounding.
fn check_agreement(contenders: &mut [Box<dyn Contender>; 4], size: usize) {
    for entity in 0..size {
        let [ours, peers @ ..] = contenders.each_mut().map(|it| it.values(entity));
        for (name, theirs) in NAMES[1..].iter().zip(peers) {
            let agree = ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 0.01);
            assert!(agree, "{name} has {theirs:?} for entity {entity}, and lockcast {ours:?}");
        }
    }
}

pub fn idle() -> Vec<Figure> {
    const TICKS: usize = 20_000;
    let mut crowds = SIZES.map(Crowd::idle);
    let time = |crowd: &mut Crowd| {
        microseconds(|| (0..TICKS).map(|_| crowd.tick(&[])).sum::<usize>()) / TICKS as f64
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| crowds.each_mut().map(time)).collect();
    let medians =
        std::array::from_fn(|at| median(&rounds.iter().map(|round| round[at]).collect::<Vec<_>>()));
    print_table("idle, microseconds a tick", &[("lockcast", medians)]);
    vec![("idle_growth", medians[2] / medians[0])]
}

/// The heap that a churning world holds, less its rules, and its allocations in each tick.
pub fn footprint(size: usize) -> (f64, f64) {
    const TICKS: usize = 200;
    let mut picks = Picks::new(size);
    let mut crowd = Crowd::churning(size);
    let (_, ran) =
        counting::count(|| (0..TICKS).map(|_| crowd.tick(picks.next_tick())).sum::<usize>());
    let _rules = crowd.world.rules().clone();
    let (_, freed) = counting::count(|| drop(crowd.world));
    (-freed.bytes as f64, ran.calls as f64 / TICKS as f64)
}

pub fn memory() -> Vec<Figure> {
    let footprints = SIZES.map(|size| (size, footprint(size)));
    let bytes = footprints.map(|(size, (bytes, _))| bytes / size as f64);
    let allocations = footprints.map(|(_, (_, allocations))| allocations);
    print_table(
        "memory on churn",
        &[("bytes an entity", bytes), ("allocations a tick", allocations)],
    );
    let worst = |figures: [f64; 3]| figures.into_iter().fold(0.0, f64::max);
    vec![("bytes_per_entity", worst(bytes)), ("allocations_per_tick", worst(allocations))]
}
