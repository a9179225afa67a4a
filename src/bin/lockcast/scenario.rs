//! What the commands that play a scenario share.

use std::path::{Path, PathBuf};

use lockcast::scenario::Source;
use lockcast::{Error, LoadError, RulesBuilder, Scenario, World};

use crate::folder::Folder;

/// How one run differs from the scenario as it is written.
#[derive(Debug, clap::Args)]
pub struct Overrides {
    /// The seed of chance, in place of the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    changes: Changes,
}

/// How the rules differ from their files.
#[derive(Debug, clap::Args)]
pub struct Changes {
    #[command(flatten)]
    pub patches: Patches,
    /// Override a key, a constant or a cell, as in abilities.Fireball.cooldown=2s,
    /// constants.Scaling=0.7 or sheets.guns.Rifle.RPM=700. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

#[derive(Debug, clap::Args)]
pub struct Patches {
    /// Lay this file over the rules, after a scenario's own patches. May be repeated
    #[arg(long, value_name = "FILE")]
    patch: Vec<PathBuf>,
}

impl Patches {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.patch.iter().map(PathBuf::as_path)
    }

    pub fn to_source(&self, source: Source) -> Source {
        self.paths().fold(source, Source::patch)
    }
}

impl Changes {
    pub fn to_source(&self, source: Source) -> Source {
        let source = self.patches.to_source(source);
        self.set.iter().fold(source, |source, (key, value)| source.set(key, value))
    }

    pub fn to_rules(&self, folder: &Folder) -> RulesBuilder {
        let builder = folder.rules(&self.patches);
        self.set.iter().fold(builder, |builder, (key, value)| builder.set(key, value))
    }
}

impl Overrides {
    /// The scenario, and the seed to play it with.
    pub fn load(&self, path: &Path) -> Result<(Scenario, u64), LoadError> {
        let scenario = self.changes.to_source(Source::load(path)).compile()?;
        let seed = self.seed.unwrap_or(scenario.seed());
        Ok((scenario, seed))
    }
}

/// Splits `KEY=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.trim().into()))
}

pub fn compile_with<S: AsRef<str>>(
    source: Source,
    settings: &[(S, S)],
) -> Result<Scenario, LoadError> {
    settings
        .iter()
        .fold(source, |source, (key, value)| source.set(key.as_ref(), value.as_ref()))
        .compile()
}

/// Runs the next tick with the script's commands, and no checks.
pub fn advance(scenario: &Scenario, world: &mut World) -> Result<(), Error> {
    submit_script(scenario, world)?;
    world.step()
}

/// Submits the script's commands for the next tick.
pub fn submit_script(scenario: &Scenario, world: &mut World) -> Result<(), Error> {
    let commands = scenario.commands(world.tick() + 1);
    commands.iter().try_for_each(|command| world.submit(command.clone()))
}
