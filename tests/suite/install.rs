//! `cargo install --git` searches every folder that is not hidden, and gives up if it finds two
//! packages with binaries.

use std::fs;
use std::path::Path;

fn has_binary(folder: &Path) -> bool {
    fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|manifest| {
        manifest.contains("[[bin]]")
            || !manifest.contains("autobins = false")
                && ["src/main.rs", "src/bin"].iter().any(|path| folder.join(path).exists())
    })
}

#[test]
fn no_other_package_that_cargo_install_finds_has_a_binary() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut folders, mut found) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type().unwrap().is_dir() && !name.starts_with('.') && name != "target" {
                folders.push(entry.path());
            }
        }
        found.extend(has_binary(&folder).then_some(folder));
    }
    assert_eq!(found, [root], "make the others benches or examples, or hide their folders");
}
