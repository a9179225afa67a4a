//! Finds rules files on disk, and decodes their text.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::format::is_ignored;
use super::{Document, Format, Layer};
use crate::diagnostic::{Code, Problem};

impl Format {
    /// By its extension, in any letter case.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        Self::of_extension(path.extension()?.to_str()?)
    }
}

impl Document {
    /// Adds a file, or every rules file in a folder tree. As patches, they go in order of name.
    pub(crate) fn add_path(&mut self, path: &Path, layer: Layer) {
        match source_files(path) {
            Ok(files) if files.is_empty() => {
                let problem =
                    Problem::new(Code::Unreadable, "this folder has no .toml or .json file");
                self.refuse(&path.to_string_lossy(), problem);
            }
            Ok(files) => files.iter().for_each(|file| self.add_file(file, layer)),
            Err(error) => self.refuse(&path.to_string_lossy(), unreadable(&error)),
        }
    }

    fn add_file(&mut self, path: &Path, layer: Layer) {
        let name = path.to_string_lossy();
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        match (self.visited.get(&real), layer) {
            (None, _) => _ = self.visited.insert(real, layer),
            (Some(Layer::Base), Layer::Patch) => {
                let problem = Problem::new(
                    Code::Duplicate,
                    "this patch is also one of the files that it patches",
                );
                return self.refuse(&name, problem.help("keep it outside the folder of the rules"));
            }
            (Some(_), _) => return,
        }
        match read_text(path) {
            Ok(text) => {
                let by_content =
                    if text.trim_start().starts_with('{') { Format::Json } else { Format::Toml };
                if let Some(node) = self.parse(&name, &text, Format::of(path).unwrap_or(by_content))
                {
                    self.read_sheets_of(&node);
                    self.add_node_to(node, layer);
                }
            }
            Err(problem) => self.refuse(&name, *problem),
        }
    }
}

/// The files that loading `path` reads, sorted: itself if it is a file, or else the `.toml` and
/// `.json` files in its tree, without hidden files and editors' backups.
///
/// # Errors
///
/// If `path`, or a folder in it, cannot be read.
pub fn source_files(path: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let (mut files, mut folders) = (Vec::new(), vec![path.to_path_buf()]);
    // Symbolic links may form a cycle.
    let mut seen = std::collections::BTreeSet::new();
    while let Some(folder) = folders.pop() {
        if !seen.insert(fs::canonicalize(&folder)?) {
            continue;
        }
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("{}: {error}", folder.display()))
        };
        for entry in fs::read_dir(&folder).map_err(named)? {
            let entry = entry?;
            let path = entry.path();
            if is_ignored(&entry.file_name().to_string_lossy()) {
                continue;
            } else if path.is_dir() {
                folders.push(path);
            } else if Format::of(&path).is_some() && (path.is_file() || !path.exists()) {
                files.push(path);
            }
        }
        folders.sort();
    }
    files.sort();
    Ok(files)
}

fn unreadable(error: &io::Error) -> Problem {
    Problem::new(Code::Unreadable, format!("cannot be read: {error}"))
}

/// Rules name their sheets, so one that is a pipe or a device must not hold up the load.
pub(super) fn read_sheet(path: &Path) -> Result<String, Box<Problem>> {
    if cfg!(target_os = "unknown") {
        return Err(Problem::new(Code::Unreadable, "it was not handed over").into());
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ["xlsx", "xls", "ods", "numbers"].iter().any(|&workbook| extension == workbook) {
        return Err(Problem::new(Code::Unreadable, "it is a workbook")
            .help("export it as CSV")
            .into());
    }
    let help = "the path is relative to the file that names it";
    if !fs::metadata(path).map_err(|error| unreadable(&error).help(help))?.is_file() {
        return Err(Problem::new(Code::Unreadable, "it is not a file").into());
    }
    read_text(path)
}

fn read_text(path: &Path) -> Result<String, Box<Problem>> {
    let mut bytes = Vec::new();
    let limit = Document::MAX_FILE_BYTES as u64 + 1;
    let read = File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    if read.map_err(|error| unreadable(&error))? > Document::MAX_FILE_BYTES {
        return Err(Document::too_large().into());
    }
    let text = source_text(bytes)
        .map_err(|message| Problem::new(Code::Encoding, message).help("save it as UTF-8"))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// The text of a rules file or a sheet that the game has read itself, in UTF-8 or UTF-16.
///
/// # Errors
/// What is wrong with its encoding.
pub fn source_text(bytes: Vec<u8>) -> Result<String, String> {
    // Without a byte-order mark, UTF-16 shows by the zero in its first character.
    let unit = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            return Err("the file is UTF-32, or is not text".into());
        }
        [0xff, 0xfe, ..] | [_, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, _, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.split(|&byte| byte == b'\n').count();
                format!("line {line} is not UTF-8; the file may be in a legacy code page such as Windows-1252")
            });
        }
    };
    let (pairs, odd) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok()
        .filter(|_| odd.is_empty())
        .ok_or_else(|| "the file starts as UTF-16, but is not valid UTF-16".into())
}
