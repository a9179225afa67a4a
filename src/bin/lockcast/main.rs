//! The `lockcast` command line. It uses the library's public API only.

mod address;
mod check;
mod diagnostics;
mod diff;
mod exit;
mod expand;
mod explain;
mod files;
mod folder;
mod log;
mod match_output;
mod migrate;
mod new;
mod output;
mod peer;
mod profile;
mod recording;
mod refs;
mod relay;
mod replay;
mod report;
mod run;
mod scenario;
mod schema;
mod sweep;
mod table;
mod test;
mod toml_text;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::{Exit, Fault};
use output::Output;

/// Check, run and test the rules of a game's abilities.
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "\
Example:
  lockcast run definitions/scenarios/skirmish.toml

Exit status: 0 for success, 1 for a failed expectation or a desync, 2 for bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Each command is a module, whose `Args` has a `run`.
#[derive(Debug, Subcommand)]
enum Command {
    New(new::Args),
    Check(check::Args),
    Run(run::Args),
    Test(test::Args),
    Peer(peer::Args),
    Relay(relay::Args),
    Replay(replay::Args),
    Diff(diff::Args),
    Migrate(migrate::Args),
    Explain(explain::Args),
    Expand(expand::Args),
    Refs(refs::Args),
    Sweep(sweep::Args),
    Schema(schema::Args),
}

impl Command {
    fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        match self {
            Self::New(args) => args.run(out),
            Self::Check(args) => args.run(out),
            Self::Run(args) => args.run(out),
            Self::Test(args) => args.run(out),
            Self::Peer(args) => args.run(out),
            Self::Relay(args) => args.run(out),
            Self::Replay(args) => args.run(out),
            Self::Diff(args) => args.run(out),
            Self::Migrate(args) => args.run(out),
            Self::Explain(args) => args.run(out),
            Self::Expand(args) => args.run(out),
            Self::Refs(args) => args.run(out),
            Self::Sweep(args) => args.run(out),
            Self::Schema(args) => args.run(out),
        }
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let mut out = Output::new();
    let exit = command.run(&mut out).unwrap_or_else(|fault| fault.report(&mut out));
    out.finish().map_or(Exit::BadInput, |()| exit).into()
}
