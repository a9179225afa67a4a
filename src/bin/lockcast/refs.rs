//! `lockcast refs`: each place that defines or uses a name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lockcast::def::source_files;
use lockcast::scenario::Source;
use lockcast::{Location, Reference};
use serde_json::json;

use crate::exit::{Exit, Fault};
use crate::folder::Folder;
use crate::output::{Output, counted};
use crate::scenario::Patches;
use crate::toml_text::visible;
use crate::{diagnostics, files};

/// List each place that defines or uses a name
///
/// It looks in rules, patches, scenarios and sheets, and inside formulas. The rules need not load.
/// The last line is `N definitions, N uses`. With none of either, the exit status is 2.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast refs Stunned definitions/arena")]
pub struct Args {
    /// A definition, tag, constant, column, param, cue or any other name
    name: String,
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each place, one to a line, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    patches: Patches,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let mut sources = Vec::new();
        for path in self.paths.iter().map(PathBuf::as_path).chain(self.patches.paths()) {
            source_files(path).map_err(|error| Fault::bad_file(path, error))?;
            sources.extend(Folder::read(path, &self.patches).sources.into_iter().map(|it| it.1));
        }
        // Scenarios repeat what is in the rules that they name.
        let (mut found, mut faults) = (BTreeMap::new(), BTreeMap::new());
        for source in &sources {
            for reference in self.references(source) {
                keep_shortest(&mut found, reference.location.clone(), reference);
            }
            for fault in source.unreadable() {
                fault
                    .location()
                    .cloned()
                    .into_iter()
                    .for_each(|at| keep_shortest(&mut faults, at, fault.clone()));
            }
        }
        let found: Vec<Reference> = found.into_values().map(|(_, it)| it).collect();
        found.iter().for_each(|reference| self.print(reference, out));
        if !faults.is_empty() {
            let faults: Vec<_> = faults.into_values().map(|(_, it)| it).collect();
            out.styled_note(diagnostics::render_all(&faults));
            return Err(Fault::bad_input("some files could not be searched"));
        }
        if found.is_empty() {
            return Err(Fault::bad_input(format_args!("nothing defines or uses `{}`", self.name)));
        }
        if !self.json {
            let definitions = found.iter().filter(|it| it.is_definition).count();
            let [definitions, uses] =
                [(definitions, "definition"), (found.len() - definitions, "use")]
                    .map(|(count, noun)| counted(count, noun));
            out.line(format_args!("{definitions}, {uses}"));
        }
        Ok(Exit::Success)
    }

    /// `const.Range` and `effects.Burn` are what diagnostics and formulas call `Range` and `Burn`.
    fn references(&self, source: &Source) -> Vec<Reference> {
        const KINDS: [&str; 12] = [
            "const",
            "constants",
            "param",
            "row",
            "sheets",
            "attributes",
            "damage",
            "effects",
            "abilities",
            "projectiles",
            "units",
            "selectors",
        ];
        let name = self.name.split_once('.').filter(|(kind, _)| KINDS.contains(kind));
        let mut found = name.map_or_else(Vec::new, |(_, name)| source.references(name));
        if found.is_empty() {
            found = source.references(&self.name);
        }
        found
    }

    fn print(&self, Reference { location, path, is_definition, .. }: &Reference, out: &mut Output) {
        let kind = if *is_definition { "definition" } else { "use" };
        if self.json {
            let (file, line, column) = (location.file(), location.line(), location.column());
            out.line(
                json!({ "file": file, "line": line, "column": column, "kind": kind, "path": path }),
            );
        } else {
            out.line(visible(&format!("{location}: {kind}: {path}")));
        }
    }
}

type ByPlace<T> = BTreeMap<(PathBuf, usize), (usize, T)>;

/// Of the ways to spell one file's path, `rules/a.toml` is kept over `scenarios/../rules/a.toml`.
fn keep_shortest<T>(all: &mut ByPlace<T>, at: Location, item: T) {
    let file = Path::new(at.file());
    let place = (files::canonical(file), at.span().start);
    if all.get(&place).is_none_or(|&(length, _)| at.file().len() < length) {
        all.insert(place, (at.file().len(), item));
    }
}
