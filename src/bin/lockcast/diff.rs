//! `lockcast diff`: where two runs first differ.

use std::path::{Path, PathBuf};

use lockcast::net::{Replay, ReplayError};
use lockcast::{Difference, Entity, Rules, SnapshotError, SnapshotHeader, World};

use crate::exit::{Exit, Fault};
use crate::output::Output;
use crate::scenario::Patches;
use crate::{files, recording};

/// Name the first tick on which two replays or snapshots differ, and the rows that do
///
/// A replay and a snapshot are compared at the snapshot's tick. The exit status is 0 if they agree,
/// and 1 if they differ.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast diff player0.replay player1.replay")]
pub struct Args {
    /// A replay or a snapshot
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// The rules of snapshots that do not carry their own: a file, a folder or a scenario
    #[arg(long, value_name = "PATH")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    patches: Patches,
}

enum File {
    Replay(Box<Replay>),
    Snapshot(Vec<u8>),
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let (a, b) = (File::read(&self.a, out)?, File::read(&self.b, out)?);
        let names: Vec<_> = [&a, &b].into_iter().flat_map(File::names).collect();
        if let (File::Replay(a), File::Replay(b)) = (&a, &b) {
            return self.compare_replays(a, b, &names, out);
        }
        let given =
            self.rules.as_deref().map(|path| files::rules(path, &self.patches)).transpose()?;
        let rules = given.or_else(|| a.rules()).or_else(|| b.rules());
        let (left, right) = if let File::Replay(_) = a {
            let right = b.world(&self.b, rules.clone(), None)?;
            (a.world(&self.a, rules, Some(&right))?, right)
        } else {
            let left = a.world(&self.a, rules.clone(), None)?;
            let right = b.world(&self.b, rules, Some(&left))?;
            (left, right)
        };

        let other_rules = note_other_rules(&left, &right, out);
        let differences = left.diff(&right);
        if differences.is_empty() {
            out.line(format_args!("no row differs at tick {}", left.tick()));
            return Ok(if other_rules { Exit::Failed } else { Exit::Success });
        }
        out.line(match (left.tick(), right.tick()) {
            (left, right) if left == right => format!("they differ at tick {left}"),
            (left, right) => format!("they are at tick {left} and tick {right}"),
        });
        self.print_rows(&differences, &names, out);
        Ok(Exit::Failed)
    }

    fn compare_replays(
        &self,
        a: &Replay,
        b: &Replay,
        names: &[(String, Entity)],
        out: &mut Output,
    ) -> Result<Exit, Fault> {
        let other_rules = note_other_rules(a.start(), b.start(), out);
        let Some(divergence) = a.diff(b).map_err(Fault::bad_input)? else {
            let (first, last) =
                (a.start().tick().max(b.start().tick()), a.last_tick().min(b.last_tick()));
            if a.last_tick() != b.last_tick() {
                out.line(format_args!(
                    "they end on tick {} and tick {}",
                    a.last_tick(),
                    b.last_tick()
                ));
            }
            out.line(format_args!("no row differs from tick {first} to tick {last}"));
            return Ok(if other_rules { Exit::Failed } else { Exit::Success });
        };
        let cause = match (divergence.edited, divergence.inputs_differ) {
            (true, _) => ", in direct edits made after it",
            (_, true) => ", for which they had different inputs",
            _ => "",
        };
        out.line(format_args!("they first differ at tick {}{cause}", divergence.tick));
        match &divergence.rows {
            _ if divergence.game_only => {
                out.line("the worlds agree, and it is the game's own state that differs")
            }
            Some(differences) => self.print_rows(differences, names, out),
            None => out.line(
                "the rows are unknown: one state was not kept, and its inputs do not give it",
            ),
        }
        Ok(Exit::Failed)
    }

    fn print_rows(&self, differences: &[Difference], names: &[(String, Entity)], out: &mut Output) {
        out.line(format_args!("{} vs {}:", self.a.display(), self.b.display()));
        out.line(rows(differences, names));
    }
}

/// One indented line for each row, with no final newline.
pub fn rows(differences: &[Difference], names: &[(String, Entity)]) -> String {
    let line = |difference: &Difference| match names
        .iter()
        .find(|(_, entity)| Some(*entity) == difference.entity)
    {
        Some((name, _)) => format!("  {}: {difference}", name.escape_debug()),
        None => format!("  {difference}"),
    };
    differences.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn note_other_rules(left: &World, right: &World, out: &mut Output) -> bool {
    let [left, right] = [left, right].map(|world| world.rules().fingerprint());
    if left != right {
        out.line(format_args!("they have different rules: {left:016x} and {right:016x}"));
    }
    left != right
}

impl File {
    fn read(path: &Path, out: &mut Output) -> Result<Self, Fault> {
        let bytes = files::read(path)?;
        match Replay::from_bytes(&bytes) {
            Ok(replay) => {
                recording::note_if_cut_short(path, &replay, out);
                Ok(Self::Replay(Box::new(replay)))
            }
            Err(ReplayError::NotAReplay) => match SnapshotHeader::read(&bytes) {
                Ok(_) => Ok(Self::Snapshot(bytes)),
                Err(SnapshotError::NotASnapshot) => {
                    Err(Fault::bad_file(path, "this is neither a replay nor a snapshot"))
                }
                Err(error) => Err(Fault::bad_file(path, error)),
            },
            Err(error) => Err(Fault::bad_file(path, error)),
        }
    }

    fn names(&self) -> Vec<(String, Entity)> {
        match self {
            Self::Replay(replay) => recording::names(replay),
            Self::Snapshot(_) => Vec::new(),
        }
    }

    fn rules(&self) -> Option<Rules> {
        match self {
            Self::Replay(replay) => Some(replay.start().rules().clone()),
            Self::Snapshot(bytes) => World::open(bytes).ok().map(|world| world.rules().clone()),
        }
    }

    /// A snapshot's world, or a replay's at the tick of `other`.
    fn world(
        &self,
        path: &Path,
        rules: Option<Rules>,
        other: Option<&World>,
    ) -> Result<World, Fault> {
        match self {
            Self::Snapshot(bytes) => match (World::open(bytes), rules) {
                (Err(SnapshotError::NoRules), Some(rules)) => World::from_snapshot(rules, bytes),
                (Err(error @ SnapshotError::NoRules), None) => {
                    return Err(Fault::bad_file(
                        path,
                        format_args!("{error}: name them with --rules"),
                    ));
                }
                (opened, _) => opened,
            }
            .map_err(|error| Fault::bad_file(path, error)),
            Self::Replay(replay) => {
                let tick = other.map_or(replay.last_tick(), |other| other.tick());
                replay.world_at(tick).map_err(|error| match error {
                    ReplayError::Desync { .. } => {
                        Fault::failed(format_args!("{}: {error}", path.display()))
                    }
                    _ => Fault::bad_file(path, error),
                })
            }
        }
    }
}
