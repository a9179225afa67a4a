//! Rules as assets, and reloading them.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoadFailedEvent, AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use lockcast::def::source_text;
use lockcast::{MigrationReport, Rules, RulesBuilder};

use crate::Sim;
use crate::messages::tell;

/// One file of rules, with the sheets that it names. Saving any of them reloads it.
///
/// It loads even if the rules are wrong, since Bevy watches the sheets only of what has loaded.
#[derive(Asset, TypePath, Debug)]
pub struct RulesFile {
    name: String,
    text: String,
    /// Each sheet's name and text, or why it cannot be read.
    sheets: Vec<Result<(String, String), String>>,
}

impl RulesFile {
    fn add_to(&self, builder: RulesBuilder, is_patch: bool) -> Result<RulesBuilder, String> {
        let add = match (self.name.to_lowercase().ends_with(".json"), is_patch) {
            (true, true) => RulesBuilder::patch_json,
            (true, false) => RulesBuilder::json,
            (false, true) => RulesBuilder::patch_toml,
            (false, false) => RulesBuilder::toml,
        };
        self.sheets.iter().try_fold(add(builder, &self.name, &self.text), |builder, sheet| {
            sheet.as_ref().map(|(name, text)| builder.sheet(name, text)).map_err(String::clone)
        })
    }
}

/// It claims no extension, so a game may load other TOML as it likes.
#[derive(TypePath)]
pub(crate) struct RulesLoader;

impl AssetLoader for RulesLoader {
    type Asset = RulesFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<RulesFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (path, text) = (context.path().clone(), source_text(bytes)?);
        let mut file =
            RulesFile { name: path.path().display().to_string(), text, sheets: Vec::new() };
        for name in file.add_to(Rules::builder(), false)?.sheet_files() {
            let read = async {
                let sheet = path.resolve_str(&format!("/{name}"))?;
                let sheet = sheet.with_source(path.source().clone_owned());
                Ok::<_, BevyError>(source_text(context.read_asset_bytes(sheet).await?)?)
            };
            file.sheets.push(match read.await {
                Ok(text) => Ok((name, text)),
                Err(error) => {
                    Err(format!("{}: the sheet `{name}`: {}", file.name, message(&error)))
                }
            });
        }
        Ok(file)
    }
}

/// What is in the rules' files, as against what is being played.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RulesStatus {
    /// They have yet to be read.
    #[default]
    Loading,
    /// They are what is played.
    Current,
    /// They have changed during an online match, whose peers must keep theirs. The next match
    /// takes them.
    Waiting,
    /// They have a mistake, which this names with its file and line. The earlier rules play on.
    Broken(String),
}

impl RulesStatus {
    pub(crate) fn broken(error: &BevyError) -> Self {
        let message = message(error);
        error!("{message}");
        Self::Broken(message)
    }
}

/// An error's own words. With `RUST_BACKTRACE` set, Bevy follows them with numbered frames.
pub(crate) fn message(error: &BevyError) -> String {
    let is_frame = |line: &str| {
        line.split_once(": ").is_some_and(|(number, _)| number.trim_start().parse::<u32>().is_ok())
    };
    let text = error.to_string();
    Vec::from_iter(text.trim_end().lines().take_while(|line| !is_frame(line))).join("\n")
}

/// The running match has been migrated to new rules, so ids must be
/// [found again](Rules::find_again). It is a message and an event.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub struct RulesChanged {
    /// The rules that were played until now.
    pub earlier: Rules,
    /// What the migration repaired or dropped.
    pub report: MigrationReport,
}

#[derive(Resource)]
pub(crate) struct RulesFiles {
    /// Each with whether it is a patch.
    handles: Vec<(Handle<RulesFile>, bool)>,
    /// The last rules that had no mistake.
    pub latest: Option<Rules>,
}

impl RulesFiles {
    pub(crate) fn load(server: &AssetServer, files: &[AssetPath], patches: &[AssetPath]) -> Self {
        let paths = files.iter().map(|it| (it, false)).chain(patches.iter().map(|it| (it, true)));
        let handles = paths.map(|(path, is_patch)| (server.load(path.clone_owned()), is_patch));
        Self { handles: handles.collect(), latest: None }
    }

    /// `None` while any file is still to come.
    fn build(&self, assets: &Assets<RulesFile>) -> Option<Result<Rules>> {
        let files =
            self.handles.iter().map(|(handle, is_patch)| Some((assets.get(handle)?, *is_patch)));
        let builder = (files.collect::<Option<Vec<_>>>()?.into_iter())
            .try_fold(Rules::builder(), |builder, (file, is_patch)| file.add_to(builder, is_patch));
        Some(builder.map_err(Into::into).and_then(|builder| Ok(builder.build()?)))
    }
}

pub(crate) fn rebuild(
    mut commands: Commands,
    mut changes: MessageReader<AssetEvent<RulesFile>>,
    mut failures: MessageReader<AssetLoadFailedEvent<RulesFile>>,
    assets: Res<Assets<RulesFile>>,
    mut files: ResMut<RulesFiles>,
    mut status: ResMut<RulesStatus>,
    sim: Option<ResMut<Sim>>,
) {
    let is_new = |it: &&_| matches!(it, AssetEvent::Added { .. } | AssetEvent::Modified { .. });
    if changes.read().filter(is_new).count() > 0
        && let Some(built) = files.build(&assets)
    {
        let adopted = built.and_then(|rules| {
            rules.warnings().iter().for_each(|warning| warn!("{warning}"));
            let status =
                sim.map_or(Ok(RulesStatus::Current), |it| reload(it, &rules, &mut commands));
            files.latest = Some(rules);
            status
        });
        *status = adopted.unwrap_or_else(|error| RulesStatus::broken(&error));
    }
    if let Some(failure) = failures.read().last() {
        *status = RulesStatus::Broken(failure.error.to_string().trim_end().into());
    }
}

fn reload(mut sim: ResMut<Sim>, rules: &Rules, commands: &mut Commands) -> Result<RulesStatus> {
    let earlier = sim.rules().clone();
    if earlier.to_bytes() == rules.to_bytes() {
        return Ok(RulesStatus::Current);
    }
    let Some(played) = sim.driver.alone() else { return Ok(RulesStatus::Waiting) };
    let report = played.0.migrate(rules)?;
    report.changes.iter().for_each(|change| info!("{change}"));
    tell(commands, RulesChanged { earlier, report });
    Ok(RulesStatus::Current)
}
