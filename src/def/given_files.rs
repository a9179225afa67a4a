//! Files that are handed over as text, and found as if they were on a disk.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;

use super::format::is_ignored;
use super::sheet_files::normalise_path;
use super::{Document, Format, Layer};

pub(crate) struct GivenFiles<'a> {
    /// Each one's path as it was given, and its text, by its normalised path.
    files: BTreeMap<String, (&'a str, &'a str)>,
    added: BTreeSet<&'a str>,
}

impl<'a> GivenFiles<'a> {
    pub(crate) fn new(files: &[(&'a str, &'a str)]) -> Self {
        let files = files.iter().map(|&file| (normalise_path(file.0), file)).collect();
        Self { files, added: BTreeSet::new() }
    }

    /// Adds the file at `path`, or the rules files under it, but none twice. With nothing there,
    /// it gives the normalised path.
    pub(crate) fn add(
        &mut self,
        document: &mut Document,
        path: &str,
        layer: Layer,
    ) -> Result<(), String> {
        let (path, mut is_found) = (normalise_path(path), false);
        for (key, &(name, text)) in &self.files {
            let inside = if path.is_empty() {
                Some(&key[..])
            } else {
                key.strip_prefix(&path).and_then(|rest| rest.strip_prefix('/'))
            };
            let is_listed = inside.is_some_and(|rest| !rest.split('/').any(is_ignored));
            if *key == path || (is_listed && format_of(name).is_some()) {
                is_found = true;
                if self.added.insert(name) {
                    document.add_layer(name, text, format_of(name).unwrap_or(Format::Toml), layer);
                }
            }
        }
        if is_found { Ok(()) } else { Err(path) }
    }

    /// Hands over all that are no rules files.
    pub(crate) fn add_sheets(&self, document: &mut Document) {
        let sheets = self.files.values().filter(|(name, _)| format_of(name).is_none());
        sheets.for_each(|(name, text)| document.add_sheet(name, text));
    }
}

fn format_of(name: &str) -> Option<Format> {
    Format::of_extension(name.rsplit_once('.')?.1)
}
