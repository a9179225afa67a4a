//! Files and folders as people save them.

use std::fs;
use std::path::Path;

use lockcast::{Code, Rules};

use super::BROAD;

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn load_file(name: &str, content: impl AsRef<[u8]>) -> Result<Rules, lockcast::LoadError> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), name, content);
    Rules::load(folder.path())
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn encodings_line_ends_and_file_names_leave_the_fingerprint_alone() {
    let marked = format!("\u{feff}{BROAD}");
    for (name, content) in [
        ("bom.toml", marked.clone().into_bytes()),
        ("little.toml", utf16(&marked, u16::to_le_bytes)),
        ("big.toml", utf16(&marked, u16::to_be_bytes)),
        ("unmarked.toml", utf16(BROAD, u16::to_le_bytes)),
        ("decomposed.toml", BROAD.replace('É', "E\u{301}").into_bytes()),
        ("crlf.toml", BROAD.replace('\n', "\r\n").into_bytes()),
        ("cr.toml", BROAD.replace('\n', "\r").into_bytes()),
        ("mes règles/héros 1.TOML", BROAD.into()),
    ] {
        let rules = load_file(name, content).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(rules.fingerprint(), Rules::from_toml(BROAD).unwrap().fingerprint(), "{name}");
    }
}

#[test]
fn a_folder_merges_its_tree_and_skips_backups_and_hidden_files() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "z.toml", "game = { life = 'Health', limits.depth = 9 }");
    write(
        folder.path(),
        "deep/er/a.Json",
        r#"{ "game": { "limits": { "steps": 9 } }, "attributes": { "Health": {} } }"#,
    );
    for litter in [
        "z.toml~",
        "z.toml.bak",
        ".z.toml",
        "#z.toml",
        "~$z.toml",
        "._z.toml",
        ".git/z.toml",
        "notes.txt",
        "rules.schema.json",
    ] {
        write(folder.path(), litter, "not rules");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("deep/loop")).unwrap();
    let whole =
        "game = { life = 'Health', limits = { depth = 9, steps = 9 } }\nattributes.Health = {}";
    assert_eq!(
        Rules::load(folder.path()).unwrap().to_bytes(),
        Rules::from_toml(whole).unwrap().to_bytes()
    );
}

#[test]
fn a_name_defined_in_two_files_names_both() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.toml", "[effects.Burn]");
    write(folder.path(), "b.toml", "\n[effects.Burn]");
    let error = Rules::load(folder.path()).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert!(only.location().unwrap().to_string().ends_with("b.toml:2:10"), "{error}");
    assert!(only.related().unwrap().to_string().ends_with("a.toml:1:10"), "{error}");
}

#[test]
fn names_may_be_in_any_script() {
    let text = "[attributes]\n'生命' = {}\n'स्वास्थ्य'.max = '生命 * 2'\n[abilities.'Огонь']\nwhen = 'self.स्वास्थ्य > 0'";
    assert!(Rules::from_toml(text).unwrap().ability("Огонь").is_ok());
}

#[test]
fn what_cannot_be_read_says_why() {
    for (result, code, words) in [
        (load_file("a.toml", b"\n# caf\xe9\n"), Code::Encoding, "line 2"),
        (load_file("a.toml", b"\xff\xfe\0\0a\0\0\0"), Code::Encoding, "UTF-32"),
        (load_file("a.toml", b"\xff\xfea"), Code::Encoding, "UTF-16"),
        (load_file("a.txt", ""), Code::Unreadable, "no .toml or .json"),
        (load_file("a.toml", vec![b'#'; (16 << 20) + 1]), Code::TooLarge, "16 MiB"),
        (Rules::load("no/such/rules"), Code::Unreadable, "no/such/rules"),
    ] {
        let error = result.unwrap_err();
        assert_eq!(error.diagnostics()[0].code(), code, "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}
