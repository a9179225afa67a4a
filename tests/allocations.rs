//! A steady tick allocates nothing. It is a binary of its own, since it replaces the allocator.

#[path = "../benches/workloads/counting.rs"]
mod counting;
#[path = "../benches/workloads/mod.rs"]
mod workloads;

use workloads::{Crowd, Picks};

#[test]
fn churn_allocates_nothing_once_capacity_is_reserved() {
    let (mut crowd, mut picks) = (Crowd::churning(1_000), Picks::new(1_000));
    let (events, count) =
        counting::count(|| (0..300).map(|_| crowd.tick(picks.next_tick())).sum::<usize>());
    assert!(events > 300 * 400, "the workload did its work");
    assert_eq!(count.calls, 0);
}

#[test]
fn rich_churn_allocates_nothing_on_a_steady_tick() {
    let (mut crowd, mut picks) = (Crowd::rich(1_000), Picks::new(1_000));
    let mut play = || (0..300).map(|_| crowd.tick(picks.next_tick())).sum::<usize>();
    play();
    let (events, count) = counting::count(play);
    assert!(events > 300 * 200, "the workload did its work");
    assert_eq!(count.calls, 0);
}

#[test]
fn an_idle_tick_allocates_nothing_and_gives_no_event() {
    let mut crowd = Crowd::idle(100);
    let (events, count) = counting::count(|| crowd.tick(&[]));
    assert_eq!((events, count.calls), (0, 0));
}

#[test]
fn the_counter_sees_an_allocation() {
    let (_kept, count) = counting::count(|| std::hint::black_box(vec![1_u8; 10]));
    assert_eq!((count.calls, count.bytes), (1, 10));
}
