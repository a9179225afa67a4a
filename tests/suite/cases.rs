//! The scenarios under `tests/cases`, each under every check of determinism.

use std::path::{Path, PathBuf};

use lockcast::def::source_files;
use lockcast::scenario::Source;

/// A file or folder of the project.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Every file under a folder of the project.
pub fn files(folder: &str) -> Vec<PathBuf> {
    source_files(path(folder)).unwrap()
}

/// The files under a folder, but for the rules and patches in its `parts`, which the others name.
pub fn scenarios(folder: &str) -> Vec<PathBuf> {
    let mut all = files(folder);
    all.retain(|file| !file.parent().is_some_and(|folder| folder.ends_with("parts")));
    all
}

/// Asserts that each scenario passes, and with no warning.
pub fn all_pass(files: &[PathBuf]) {
    assert!(!files.is_empty());
    let failures: Vec<String> = files.iter().filter_map(|file| failure(file)).collect();
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}

/// The cases that test saturation itself, and so must be warned of it.
const SATURATING: [&str; 2] = ["formulas-are-total.toml", "formulas-round-pick-and-curve.toml"];

fn failure(file: &Path) -> Option<String> {
    let mut faults = Vec::new();
    let result = Source::load(file).test_with_warnings(|it| faults.push(format!("warning: {it}")));
    if SATURATING.iter().any(|name| file.ends_with(name)) {
        let warning = faults.iter().position(|fault| fault.contains("saturated"));
        faults.remove(warning.expect("a warning of saturation"));
    }
    faults.extend(result.err().map(|error| error.to_string()));
    (!faults.is_empty()).then(|| format!("{}\n{}", file.display(), faults.join("\n")))
}

/// A test for each folder, so that they run in parallel and one can be run alone.
macro_rules! subjects {
    ($($subject:ident),* $(,)?) => {
        const SUBJECTS: &[&str] = &[$(stringify!($subject)),*];

        $(#[test]
        fn $subject() {
            all_pass(&scenarios(concat!("tests/cases/", stringify!($subject))));
        })*
    };
}

subjects! {
    actions, attributes, auras, authoring, casts, cooldowns, costs, cues, damage, death, effects,
    formulas, intercepts, limits, loading, movement, orders, pauses, periods, projectiles, selectors,
    stacking, summons, tags, ties, triggers, vars,
}

#[test]
fn every_case_is_in_a_folder_that_has_a_test() {
    let mut untested = files("tests/cases");
    for subject in SUBJECTS {
        untested.retain(|file| !file.starts_with(path("tests/cases").join(subject)));
    }
    assert!(untested.is_empty(), "list their folders in `subjects!`: {untested:?}");
}
