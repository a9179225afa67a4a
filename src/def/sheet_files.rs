//! The text of the sheets that a document names.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Document;
#[cfg(feature = "std")]
use super::Node;
use crate::diagnostic::{Problem, SourceFile, Span};

/// A sheet's text, or why there is none.
pub(super) type SheetFile = Result<Arc<SourceFile>, Box<Problem>>;

impl Document {
    /// Hands over the text of the sheet whose `file` is `name`.
    pub(crate) fn add_sheet(&mut self, name: &str, text: &str) {
        self.given_sheets.insert(normalise_path(name), Self::source_file(name, text));
    }

    /// The path of each sheet that the sources and the patches name, sorted.
    pub(crate) fn sheet_paths(&self) -> Vec<String> {
        let roots = core::iter::once(&self.root).chain(&self.patches);
        let sheets = roots.filter_map(|root| root.get("sheets")?.as_table()).flatten();
        let files = sheets.filter_map(|(_, sheet)| sheet.node.get("file"));
        let paths = files.filter_map(|file| Some(self.sheet_path(file.as_text()?, file.span)));
        BTreeSet::from_iter(paths).into_iter().collect()
    }

    /// The file that `name` means in the source that has `origin`, which becomes one of the
    /// document's.
    pub(crate) fn open_sheet(
        &mut self,
        name: &str,
        origin: Option<Span>,
    ) -> Result<(usize, Arc<SourceFile>), Box<Problem>> {
        let path = self.sheet_path(name, origin);
        let given =
            [&path, name].into_iter().find_map(|it| self.given_sheets.get(&normalise_path(it)));
        let file = match given {
            Some(given) => given.clone(),
            None => self.read_sheet(&path),
        };
        let file = file.map_err(|mut problem| {
            problem.reword(format!("the sheet `{path}`: {}", problem.message));
            problem
        })?;
        Ok((self.add_source_file(file.clone()), file))
    }

    /// Reads the sheets that a file names while it is itself read, so that a sweep's runs all get
    /// the same text.
    #[cfg(feature = "std")]
    pub(super) fn read_sheets_of(&mut self, root: &Node) {
        /// The rest are read when they are expanded, where all of them count against one limit.
        const MAX_READ_AHEAD: usize = 16;
        let sheets = root.get("sheets").and_then(Node::as_table).into_iter().flatten();
        for file in sheets.filter_map(|(_, sheet)| sheet.node.get("file")) {
            if let Some(name) = file.as_text().filter(|_| self.read_sheets.len() < MAX_READ_AHEAD) {
                _ = self.read_sheet(&self.sheet_path(name, file.span));
            }
        }
    }

    #[cfg(feature = "std")]
    fn read_sheet(&mut self, path: &str) -> SheetFile {
        let read = || Self::source_file(path, &super::files::read_sheet(path.as_ref())?);
        self.read_sheets.entry(path.into()).or_insert_with(read).clone()
    }

    #[cfg(not(feature = "std"))]
    fn read_sheet(&mut self, _: &str) -> SheetFile {
        let problem = Problem::new(crate::diagnostic::Code::Unreadable, "it was not handed over");
        Err(problem.help("without `std`, give its text to `RulesBuilder::sheet`").into())
    }

    fn sheet_path(&self, name: &str, origin: Option<Span>) -> String {
        let name = name.replace('\\', "/");
        let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
        let source = origin.filter(|_| !is_absolute).and_then(|origin| self.location(origin));
        let source = source.as_ref().map_or("", |source| source.file());
        let folder = source.rfind(['/', '\\']).map_or("", |slash| &source[..=slash]);
        [folder, &name].concat()
    }
}

/// One spelling of a path, for matching names that need not be on any disk.
pub(super) fn normalise_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|&part| part != ".") {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
