//! Measures lockcast beside other crates and two baselines, interleaved in one run.
//!
//! Arguments choose sections by name. With none, all of them run. `solo WORKLOAD SIZE TICKS` runs
//! one workload alone instead.

mod battle;
mod churn;
mod contenders;
#[path = "../../workloads/counting.rs"]
mod counting;
mod crowds;
mod endurance;
mod growth;
mod hud;
mod loading;
mod maze_chase;
mod paths;
mod relay;
mod rollback;
mod solo;
mod timing;
#[path = "../../workloads/mod.rs"]
mod workloads;

use std::process::ExitCode;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

/// A target's name, and what was measured for it.
type Figure = (String, f64);
type Section = (&'static str, fn() -> Vec<Figure>);

const SECTIONS: [Section; 15] = [
    ("churn", churn::plain),
    ("rich_churn", churn::rich),
    ("idle", churn::idle),
    ("rollback", rollback::compare),
    ("battle", battle::grow),
    ("crowds", crowds::measure),
    ("hud", hud::measure),
    ("memory", churn::memory),
    ("growth", growth::measure),
    ("loading", loading::measure),
    ("paths", paths::compare),
    ("maze_chase", maze_chase::measure),
    ("relay", relay::measure),
    ("endurance", endurance::skirmish),
    ("maze_endurance", endurance::maze),
];

fn main() -> ExitCode {
    // `cargo bench` adds `--bench` to the arguments.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let outcome = match arguments.split_first() {
        Some((first, rest)) if first == "solo" => solo::run(rest),
        _ => run_sections(&arguments),
    };
    if let Err(message) = outcome {
        eprintln!("{message}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn run_sections(wanted: &[String]) -> Result<(), String> {
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no section {unknown}: choose from {}", names.join(", ")));
    }
    let chosen =
        SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name));
    let figures: Vec<Figure> = chosen.flat_map(|(_, run)| run()).collect();
    println!();
    for (name, figure) in figures {
        println!("{name} {}", (figure * 100.0).round() / 100.0);
    }
    Ok(())
}
