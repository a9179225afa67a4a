//! What the files under a path are: rules, scenarios, or the patches that scenarios name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lockcast::def::source_files;
use lockcast::scenario::Source;
use lockcast::{Rules, RulesBuilder};

use crate::scenario::Patches;

pub struct Folder {
    path: PathBuf,
    /// Every file that `Rules::load` would read.
    pub sources: Vec<(PathBuf, Source)>,
    /// These two are by canonical path.
    named_rules: HashSet<PathBuf>,
    patches: HashSet<PathBuf>,
}

impl Folder {
    /// `path` may also be one file. `given` are the command line's patches.
    pub fn read(path: &Path, given: &Patches) -> Self {
        let files = source_files(path).unwrap_or_default();
        let sources: Vec<_> = files.into_iter().map(|file| (Source::load(&file), file)).collect();
        let (mut named_rules, mut patches) = (HashSet::new(), HashSet::new());
        for (source, file) in &sources {
            let folder = file.parent().unwrap_or(file);
            named_rules.extend(source.named_rules().flat_map(|it| real_files(&folder.join(it))));
            patches.extend(source.named_patches().flat_map(|it| real_files(&folder.join(it))));
        }
        patches.extend(given.paths().flat_map(real_files));
        let sources = sources.into_iter().map(|(source, file)| (file, source)).collect();
        Self { path: path.into(), sources, named_rules, patches }
    }

    pub fn scenarios(&self) -> impl Iterator<Item = &(PathBuf, Source)> {
        self.sources.iter().filter(|(_, source)| source.is_scenario())
    }

    /// Whether it has rules that none of its scenarios names, or else no file at all.
    pub fn has_rules_of_its_own(&self) -> bool {
        let is_free = |file: &Path| !has(&self.named_rules, file) && !has(&self.patches, file);
        let mut rules = self.sources.iter().filter(|(_, source)| !source.is_scenario());
        rules.any(|(file, _)| is_free(file))
            || self.sources.iter().all(|it| has(&self.patches, &it.0))
    }

    /// All its rules, merged, under `patches`.
    pub fn rules(&self, patches: &Patches) -> RulesBuilder {
        // A file that does not parse may be rules, so it is included: otherwise every use of its
        // names would be reported too.
        let rules = self.sources.iter().filter(|(file, source)| {
            (!source.is_scenario() || is_broken(file)) && !has(&self.patches, file)
        });
        let mut files: Vec<&Path> = rules.map(|(file, _)| file.as_path()).collect();
        if files.is_empty() {
            // Loading it anyway reports why it has no rules.
            files.push(&self.path);
        }
        let builder = files.into_iter().fold(Rules::builder(), RulesBuilder::path);
        patches.paths().fold(builder, RulesBuilder::patch)
    }
}

fn real_files(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    source_files(path).into_iter().flatten().filter_map(|file| file.canonicalize().ok())
}

fn has(files: &HashSet<PathBuf>, file: &Path) -> bool {
    !files.is_empty() && file.canonicalize().is_ok_and(|file| files.contains(&file))
}

/// Whether a file has a fault that lies in no definition, as one of syntax or encoding does.
fn is_broken(file: &Path) -> bool {
    Rules::load(file)
        .is_err_and(|error| error.diagnostics().iter().all(|it| it.definition().is_none()))
}
