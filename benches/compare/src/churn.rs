//! The churn, rich churn and idle workloads, and what they cost in memory.

use crate::contenders::{self, Entry};
use crate::timing::{column_median, microseconds, print_table};
use crate::workloads::{BUFF_TICKS, Crowd, Picks};
use crate::{Figure, SIZES, battle, counting};

/// For each size, the rounds and the ticks in each. Short rounds are the more easily disturbed,
/// so there are more of them.
const SCHEDULES: [(usize, usize); 3] = [(31, 200), (11, 30), (5, 10)];

pub fn plain() -> Vec<Figure> {
    compare("churn", contenders::churn)
}

pub fn rich() -> Vec<Figure> {
    compare("rich_churn", contenders::rich_churn)
}

fn compare(workload: &str, enter: fn(usize) -> Vec<Entry>) -> Vec<Figure> {
    let by_size = [0, 1, 2].map(|at| race(enter(SIZES[at]), SIZES[at], SCHEDULES[at]));
    let row = |at: usize| (by_size[0][at].0, by_size.each_ref().map(|medians| medians[at].1));
    let rows: Vec<_> = (0..by_size[0].len()).map(row).collect();
    print_table(&format!("{workload}, microseconds a tick"), &rows);
    let ours = rows[0].1;
    let peers = rows.iter().filter(|(name, _)| ["game_stat", "bevy_gauge"].contains(name));
    let worst = |theirs: &[f64; 3]| (0..3).map(|at| theirs[at] / ours[at]).fold(f64::MAX, f64::min);
    peers.map(|(name, theirs)| (format!("{workload}_vs_{name}"), worst(theirs))).collect()
}

/// Each round gives every contender the same ticks, enough of them to warm the caches.
fn race(
    mut entries: Vec<Entry>,
    size: usize,
    (rounds, ticks): (usize, usize),
) -> Vec<(&'static str, f64)> {
    let mut picks = Picks::new(size);
    let mut round = |ticks: usize| -> Vec<f64> {
        let picks: Vec<Vec<u32>> = (0..ticks).map(|_| picks.next_tick().to_vec()).collect();
        let time = |(_, it): &mut Entry| {
            microseconds(|| picks.iter().for_each(|picks| it.tick(picks))) / ticks as f64
        };
        entries.iter_mut().map(time).collect()
    };
    round(BUFF_TICKS as usize);
    let rounds: Vec<_> = (0..rounds).map(|_| round(ticks)).collect();
    check_agreement(&mut entries, size);
    entries.iter().enumerate().map(|(at, entry)| (entry.0, column_median(&rounds, at))).collect()
}

/// Pools are whole numbers and must be equal. Products may differ by `f32`'s rounding.
fn check_agreement(entries: &mut [Entry], size: usize) {
    let ((_, lockcast), peers) = entries.split_first_mut().unwrap();
    for entity in 0..size {
        let (ours, guarded) = (lockcast.values(entity), lockcast.is_guarded(entity));
        for (name, peer) in peers.iter_mut() {
            let theirs = peer.values(entity);
            let agree = ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 0.01);
            assert!(agree, "{name} has {theirs:?} for entity {entity}, and lockcast {ours:?}");
            assert_eq!(peer.is_guarded(entity), guarded, "{name}'s tag on entity {entity}");
        }
    }
}

pub fn idle() -> Vec<Figure> {
    const ROUNDS: usize = 15;
    const TICKS: usize = 20_000;
    let mut crowds = SIZES.map(Crowd::idle);
    let time = |crowd: &mut Crowd| {
        microseconds(|| (0..TICKS).map(|_| crowd.tick(&[])).sum::<usize>()) / TICKS as f64
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| crowds.each_mut().map(time)).collect();
    let medians = std::array::from_fn(|at| column_median(&rounds, at));
    print_table("idle, microseconds a tick", &[("lockcast", medians)]);
    vec![("idle_growth".into(), medians[2] / medians[0])]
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

/// Allocations in each tick of rich churn, once its stacks have built up.
fn rich_allocations(size: usize) -> f64 {
    const TICKS: usize = 100;
    let (mut crowd, mut picks) = (Crowd::rich(size), Picks::new(size));
    let mut play = || (0..TICKS).map(|_| crowd.tick(picks.next_tick())).sum::<usize>();
    play();
    counting::count(play).1.calls as f64 / TICKS as f64
}

pub fn memory() -> Vec<Figure> {
    let footprints = SIZES.map(|size| (size, footprint(size)));
    let bytes = footprints.map(|(size, (bytes, _))| bytes / size as f64);
    let allocations = footprints.map(|(_, (_, allocations))| allocations);
    let rich = SIZES.map(rich_allocations);
    let rows = [
        ("churn, bytes an entity", bytes),
        ("churn, allocations a tick", allocations),
        ("rich churn, allocations a tick", rich),
    ];
    print_table("memory", &rows);
    let worst = |figures: [f64; 3]| figures.into_iter().fold(0.0, f64::max);
    vec![
        ("bytes_per_entity".into(), worst(bytes)),
        ("allocations_per_tick".into(), worst(allocations)),
        ("rich_churn_allocations_per_tick".into(), worst(rich)),
        ("battle_allocations_per_tick".into(), battle::allocations()),
    ]
}
