//! The scenarios under `tests/cases`, each under every check of determinism.

use std::path::Path;

use lockcast::def::source_files;
use lockcast::scenario::Source;

fn all_pass(folder: &str) {
    let files =
        source_files(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder))
            .unwrap();
    assert!(!files.is_empty());
    let failure =
        |file: &Path| Some(format!("{}\n{}", file.display(), Source::load(file).test().err()?));
    let failures: Vec<String> = files.iter().filter_map(|file| failure(file)).collect();
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn the_core_cases_pass() {
    all_pass("core");
}

#[test]
fn the_combat_cases_pass() {
    all_pass("combat");
}

#[test]
fn the_space_cases_pass() {
    all_pass("space");
}
