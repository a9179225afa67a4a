//! Modules depend one way.

use std::fs;
use std::path::Path;

use crate::cases::path;

/// The code of a file or a folder tree, without its comments and its tests.
fn code(path: &Path) -> String {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        String::new()
    } else if path.is_dir() {
        path.read_dir().unwrap().map(|entry| code(&entry.unwrap().path())).collect()
    } else {
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .map(|it| [it, "\n"].concat())
            .collect()
    }
}

/// A path through one of the root's re-exports fails too, since it hides where it leads.
#[test]
fn each_module_uses_only_those_listed_before_it() {
    let root = code(&path("src/lib.rs"));
    let modules: Vec<_> = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert!(modules.starts_with(&["num", "space"]), "{modules:?}");
    for (position, module) in modules.iter().enumerate() {
        let folder = path(&format!("src/{module}"));
        let code = code(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
            // A verb's checks and behaviour stand together, so its two users reach down to it.
            let is_verb = used == "verbs" && ["rules", "sim"].contains(module);
            assert!(
                is_verb || modules[..=position].contains(&used),
                "`{module}` uses `crate::{used}`"
            );
        }
    }
}
