//! One tick of the idle, churn and rich churn workloads, at three sizes.

mod workloads;

use criterion::{BatchSize, BenchmarkId, Criterion};
use workloads::{BUFF_TICKS, Crowd, Picks};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

fn idle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("idle");
    for size in SIZES {
        let mut crowd = Crowd::idle(size);
        group.bench_function(BenchmarkId::from_parameter(size), |bench| {
            bench.iter(|| crowd.tick(&[]))
        });
    }
}

fn churn(criterion: &mut Criterion, name: &str, crowd: fn(usize) -> Crowd) {
    let mut group = criterion.benchmark_group(name);
    for size in SIZES {
        let (mut crowd, mut picks) = (crowd(size), Picks::new(size));
        for _ in 0..BUFF_TICKS {
            crowd.tick(picks.next_tick());
        }
        group.bench_function(BenchmarkId::from_parameter(size), |bench| {
            let next = || picks.next_tick().to_vec();
            bench.iter_batched(next, |picks| crowd.tick(&picks), BatchSize::PerIteration);
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    idle(&mut criterion);
    churn(&mut criterion, "churn", Crowd::churning);
    churn(&mut criterion, "rich_churn", Crowd::rich);
    criterion.final_summary();
}
