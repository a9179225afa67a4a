//! One workload at one size for a fixed number of ticks, with no peers, to run under a profiler.

use crate::battle::Battle;
use crate::crowds::{self, SHAPES};
use crate::rollback::Logged;
use crate::timing::microseconds;
use crate::workloads::{BUFF_TICKS, Crowd, Picks};

/// Runs a workload's next tick, or for rollback its next frame.
type Step = Box<dyn FnMut()>;

pub fn run(arguments: &[String]) -> Result<(), String> {
    let usage = || {
        let shapes = SHAPES.map(|(name, _)| name).join(", ");
        format!(
            "usage: solo WORKLOAD SIZE TICKS, with a size of 20 or more and a tick or more\n\
             workloads: idle, churn, rich_churn, rollback, battle, {shapes}"
        )
    };
    let [name, size, ticks] = arguments else { return Err(usage()) };
    let (Ok(size @ 20..), Ok(ticks @ 1..)) = (size.parse(), ticks.parse()) else {
        return Err(usage());
    };
    let mut step = set_up(name, size).ok_or_else(usage)?;
    let time = microseconds(|| measured_ticks(&mut step, ticks));
    println!("{name} at {size}: {:.2} microseconds a tick", time / ticks as f64);
    Ok(())
}

/// A frame of its own, so that a profiler can leave out the setting up.
#[inline(never)]
fn measured_ticks(step: &mut Step, ticks: usize) {
    (0..ticks).for_each(|_| step());
}

fn set_up(name: &str, size: usize) -> Option<Step> {
    Some(match name {
        "idle" => {
            let mut crowd = Crowd::idle(size);
            Box::new(move || _ = crowd.tick(&[]))
        }
        "churn" => churn(Crowd::churning(size)),
        "rich_churn" => churn(Crowd::rich(size)),
        "rollback" => {
            let mut logged = Logged::new(size);
            Box::new(move || _ = logged.frame())
        }
        "battle" => {
            let mut battle = Battle::joined(size);
            Box::new(move || battle.tick())
        }
        _ => {
            let scenario = SHAPES.iter().find(|shape| shape.0 == name)?.1(size);
            let mut world = scenario.world(0).unwrap();
            Box::new(move || crowds::step(&scenario, &mut world))
        }
    })
}

fn churn(mut crowd: Crowd) -> Step {
    let mut picks = Picks::new(crowd.entities.len());
    let mut step = move || _ = crowd.tick(picks.next_tick());
    (0..BUFF_TICKS).for_each(|_| step());
    Box::new(step)
}
