//! `lockcast expand`: rules as they are once templates, sheets, patches and constants are applied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lockcast::{Expansion, LoadError, Value};

use crate::exit::{Exit, Fault};
use crate::folder::Folder;
use crate::output::Output;
use crate::scenario::Changes;
use crate::{files, toml_text};

/// Print a definition, or all the rules, with templates, sheets, patches and constants applied
///
/// All the rules come out as one file, which loads to the same fingerprint. If they have errors,
/// those follow on standard error, and the exit status is 2.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  lockcast expand definitions/arena Fireball
  lockcast expand definitions/arena --patch season-2.toml > flat.toml")]
pub struct Args {
    /// Rules or a scenario. It may be left out, for the current folder
    path: Option<PathBuf>,
    /// A name such as Fireball, or abilities.Fireball for one kind, or a table such as units
    name: Option<String>,
    /// Print JSON in place of TOML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

type Table = BTreeMap<String, Value>;

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let (path, name) = self.path_and_name();
        let (expansion, loaded) = self.expand(&path)?;
        let tables = match name {
            Some(name) => select(&expansion, &name).ok_or_else(|| {
                let hint =
                    if self.name.is_none() { ", and there is no such file or folder" } else { "" };
                Fault::bad_input(format_args!(
                    "nothing in {} is named `{name}`{hint}",
                    path.display()
                ))
            })?,
            None => expansion.rules.as_table().cloned().unwrap_or_default(),
        };
        if self.json {
            out.line(format_args!("{:#}", serde_json::json!(tables)));
        } else {
            toml_text::lines(&tables).iter().for_each(|line| out.line(line));
        }
        Ok(loaded.map(|()| Exit::Success)?)
    }

    /// Whichever of the arguments is a file or a folder is the path.
    fn path_and_name(&self) -> (PathBuf, Option<String>) {
        let Some(first) = self.path.clone() else { return (".".into(), None) };
        let as_name = Some(first.to_string_lossy().into_owned());
        match &self.name {
            _ if first.exists() || first.components().count() > 1 => (first, self.name.clone()),
            Some(second) if Path::new(second).exists() => (second.into(), as_name),
            Some(_) => (first, self.name.clone()),
            None => (".".into(), as_name),
        }
    }

    /// Also whether they load.
    fn expand(&self, path: &Path) -> Result<(Expansion, Result<(), LoadError>), LoadError> {
        if let Some(source) = files::scenario(path) {
            let source = self.changes.to_source(source);
            return Ok((source.expand()?, source.compile().map(drop)));
        }
        let builder = self.changes.to_rules(&Folder::read(path, &self.changes.patches));
        Ok((builder.clone().expand()?, builder.build().map(drop)))
    }
}

/// The table, or the definitions of any kind, that `name` names.
fn select(expansion: &Expansion, name: &str) -> Option<Table> {
    if let Some(table) = expansion.rules.get(name) {
        return Some([(name.into(), table.clone())].into());
    }
    let mut found = Table::new();
    for (all, is_abstract) in [(&expansion.rules, false), (&expansion.templates, true)] {
        for (section, definitions) in all.as_table()?.iter().filter(|(key, _)| *key != "game") {
            let within = name.strip_prefix(section).and_then(|rest| rest.strip_prefix('.'));
            let within = within.map(|name| name.trim_matches(['"', '\'']));
            let mut names = [Some(name), within].into_iter().flatten();
            let Some((name, keys)) =
                names.find_map(|it| Some((it, definitions.get(it)?.as_table()?)))
            else {
                continue;
            };
            let mut keys = keys.clone();
            keys.extend(is_abstract.then(|| ("abstract".into(), Value::Bool(true))));
            found.insert(section.clone(), Value::Table([(name.into(), Value::Table(keys))].into()));
        }
    }
    (!found.is_empty()).then_some(found)
}
