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

pub fn all_pass(files: &[PathBuf]) {
    assert!(!files.is_empty());
    let failure =
        |file: &Path| Some(format!("{}\n{}", file.display(), Source::load(file).test().err()?));
    let failures: Vec<String> = files.iter().filter_map(|file| failure(file)).collect();
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn the_core_cases_pass() {
    all_pass(&files("tests/cases/core"));
}

#[test]
fn the_combat_cases_pass() {
    all_pass(&files("tests/cases/combat"));
}

#[test]
fn the_space_cases_pass() {
    all_pass(&files("tests/cases/space"));
}

#[test]
fn the_extra_cases_pass() {
    all_pass(&files("tests/cases/extra"));
}

#[test]
fn the_contract_cases_pass() {
    all_pass(&files("tests/cases/contract"));
}
