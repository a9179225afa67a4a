//! Eight ticks of churn after a restore, each with a checkpoint and a checksum.

use std::collections::VecDeque;
use std::hint::black_box;

use lockcast::Checkpoint;
use xxhash_rust::xxh3::xxh3_64;

use crate::churn::footprint;
use crate::timing::{median, microseconds, print_table};
use crate::workloads::{BUFF_TICKS, Crowd, Picks};
use crate::{Figure, SIZES};

const WINDOW: usize = 8;
const ROUNDS: usize = 9;

pub fn compare() -> Vec<Figure> {
    let by_size = SIZES.map(race);
    let names = ["8 plain ticks", "rollback", "rollback by flat copy and xxh3"];
    let rows: Vec<_> = names
        .iter()
        .enumerate()
        .map(|(at, &name)| (name, by_size.map(|medians| medians[at])))
        .collect();
    print_table("rollback, microseconds a frame", &rows);
    let [plain, ours, flat] = by_size[1];
    vec![
        ("rollback_vs_plain_ticks".into(), ours / plain),
        ("rollback_vs_flat_copy".into(), flat / ours),
    ]
}

fn race(size: usize) -> [f64; 3] {
    let (mut plain, mut logged, mut copied) =
        (Run::new(size), Logged::new(size), Copied::new(size));
    let mut samples = [const { Vec::new() }; 3];
    let frames = (50_000 / size).max(2);
    for _ in 0..ROUNDS {
        samples[0].extend((0..frames).map(|_| plain.frame()));
        samples[1].extend((0..frames).map(|_| logged.frame()));
        samples[2].extend((0..frames).map(|_| copied.frame()));
    }
    samples.map(|samples| median(&samples))
}

struct Run {
    crowd: Crowd,
    picks: Picks,
}

impl Run {
    fn new(size: usize) -> Self {
        let (mut crowd, mut picks) = (Crowd::churning(size), Picks::new(size));
        for _ in 0..BUFF_TICKS {
            crowd.tick(picks.next_tick());
        }
        Self { crowd, picks }
    }

    fn inputs(&mut self) -> [Vec<u32>; WINDOW] {
        std::array::from_fn(|_| self.picks.next_tick().to_vec())
    }

    fn frame(&mut self) -> f64 {
        let inputs = self.inputs();
        microseconds(|| inputs.iter().map(|picks| self.crowd.tick(picks)).sum::<usize>())
    }
}

/// Every frame undoes eight ticks and runs eight. Their picks are new each time, as if every input
/// had been mispredicted, so that running a tick again finds nothing more in the cache.
pub struct Logged {
    run: Run,
    checkpoints: VecDeque<Checkpoint>,
}

impl Logged {
    pub fn new(size: usize) -> Self {
        let mut run = Run::new(size);
        let checkpoints = [run.crowd.world.checkpoint()].into();
        let mut logged = Self { run, checkpoints };
        logged.frame();
        logged
    }

    pub fn frame(&mut self) -> f64 {
        let inputs = self.run.inputs();
        let (crowd, checkpoints) = (&mut self.run.crowd, &mut self.checkpoints);
        let time = microseconds(|| {
            crowd.world.forget_before(checkpoints[0]).unwrap();
            crowd.world.restore(checkpoints[0]).unwrap();
            checkpoints.truncate(1);
            for picks in &inputs {
                crowd.tick(picks);
                checkpoints.push_back(crowd.world.checkpoint());
                black_box(crowd.world.checksum());
            }
        });
        // The frame's own new tick moves the window on.
        crowd.tick(self.run.picks.next_tick());
        checkpoints.pop_front();
        time
    }
}

/// The same plain ticks, beside the copying and hashing of as many bytes as the world holds.
struct Copied {
    run: Run,
    state: Vec<u8>,
    saves: [Vec<u8>; WINDOW],
}

impl Copied {
    fn new(size: usize) -> Self {
        let state = vec![1; footprint(size).0 as usize];
        Self { run: Run::new(size), saves: std::array::from_fn(|_| state.clone()), state }
    }

    fn frame(&mut self) -> f64 {
        let inputs = self.run.inputs();
        microseconds(|| {
            black_box(&mut self.state).copy_from_slice(&self.saves[0]);
            for (picks, save) in inputs.iter().zip(&mut self.saves) {
                self.run.crowd.tick(picks);
                black_box(save).copy_from_slice(&self.state);
                black_box(xxh3_64(&self.state));
            }
        })
    }
}
