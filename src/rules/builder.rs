//! The ways to get rules: from files, strings and values.

use super::{Additions, Expansion, Rules, expand};
#[cfg(any(feature = "toml", feature = "json"))]
use crate::def::Format;
#[cfg(any(feature = "std", feature = "toml", feature = "json"))]
use crate::def::Layer;
use crate::def::{Data, Definitions, Document, Spelling};
use crate::diagnostic::LoadError;

impl Rules {
    /// Loads a TOML or JSON file, or merges all those in a folder tree. Hidden files and editors'
    /// backups are skipped, and so is a `[scenario]` table.
    ///
    /// # Errors
    ///
    /// With every error in the rules, or if they cannot be read.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, LoadError> {
        Self::builder().path(path).build()
    }

    /// Compiles rules from TOML text.
    ///
    /// # Errors
    ///
    /// With every error in the rules.
    #[cfg(feature = "toml")]
    pub fn from_toml(text: &str) -> Result<Self, LoadError> {
        Self::builder().toml("rules", text).build()
    }

    /// Compiles rules from JSON text.
    ///
    /// # Errors
    ///
    /// With every error in the rules.
    #[cfg(feature = "json")]
    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        Self::builder().json("rules", text).build()
    }

    /// Compiles rules that were built in code.
    ///
    /// ```
    /// use lockcast::{Rules, def};
    ///
    /// let mut health = def::Attribute::default();
    /// health.default = 100.into();
    /// let mut definitions = def::Definitions::default();
    /// definitions.attributes.insert("Health".into(), health);
    /// definitions.game.life = Some("Health".into());
    ///
    /// let rules = Rules::from_definitions(&definitions)?;
    /// assert_eq!(rules.life(), rules.attribute("Health").ok());
    /// # Ok::<(), lockcast::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// With every error in the rules.
    pub fn from_definitions(definitions: &Definitions) -> Result<Self, LoadError> {
        Self::builder().definitions(definitions).build()
    }

    /// Starts rules that are merged from several sources.
    pub fn builder() -> RulesBuilder {
        RulesBuilder::default()
    }
}

/// Merges files, strings and values into one set of [`Rules`].
///
/// Their order does not matter, and each name or `game` key may be defined only once. Patches
/// are laid over them in the order given. Whatever goes wrong is reported by
/// [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RulesBuilder {
    document: Document,
}

impl RulesBuilder {
    /// Adds a file or a folder tree, as [`Rules::load`] reads it.
    #[cfg(feature = "std")]
    pub fn path(mut self, path: impl AsRef<std::path::Path>) -> Self {
        self.document.add_path(path.as_ref(), Layer::Base);
        self
    }

    /// Adds TOML text. Errors give `name` as its file.
    #[cfg(feature = "toml")]
    pub fn toml(mut self, name: &str, text: &str) -> Self {
        self.document.add_text(name, text, Format::Toml);
        self
    }

    /// Adds JSON text. Errors give `name` as its file.
    #[cfg(feature = "json")]
    pub fn json(mut self, name: &str, text: &str) -> Self {
        self.document.add_text(name, text, Format::Json);
        self
    }

    /// Adds values built in code.
    pub fn definitions(mut self, definitions: &Definitions) -> Self {
        self.document.add_node(definitions.write(Spelling::AsTyped));
        self
    }

    /// Lays a file over the rules and the earlier patches, or each file of a folder in order of name.
    #[cfg(feature = "std")]
    pub fn patch(mut self, path: impl AsRef<std::path::Path>) -> Self {
        self.document.add_path(path.as_ref(), Layer::Patch);
        self
    }

    /// Lays TOML text over the rules and the earlier patches. Errors give `name` as its file.
    #[cfg(feature = "toml")]
    pub fn patch_toml(mut self, name: &str, text: &str) -> Self {
        self.document.add_layer(name, text, Format::Toml, Layer::Patch);
        self
    }

    /// Lays JSON text over the rules and the earlier patches. Errors give `name` as its file.
    #[cfg(feature = "json")]
    pub fn patch_json(mut self, name: &str, text: &str) -> Self {
        self.document.add_layer(name, text, Format::Json, Layer::Patch);
        self
    }

    /// Hands over the text of a sheet, in place of a file on disk.
    ///
    /// `name` is the sheet's `file` as the rules write it, or that joined to the folder in the name
    /// of the source that has it.
    pub fn sheet(mut self, name: &str, text: &str) -> Self {
        self.document.add_sheet(name, text);
        self
    }

    /// The sheets that the sources so far name, each joined to the folder in its source's name.
    /// A game that reads its own files hands each of them to [`sheet`](Self::sheet).
    pub fn sheet_files(&self) -> alloc::vec::Vec<alloc::string::String> {
        self.document.sheet_paths()
    }

    /// Overrides one key once all sources and patches are merged, as in
    /// `set("abilities.Nova.on_release[0].damage", "40")`, `set("constants.Scaling", "0.7")`, or for
    /// a cell `set("sheets.guns.Rifle.RPM", "700")`.
    ///
    /// The definition must exist, and the key need not. `value` is TOML, or else a string without
    /// its quotes, such as `2s`. Lists and tables need the `toml` feature.
    pub fn set(mut self, path: &str, value: &str) -> Self {
        self.document.set(path, value);
        self
    }

    /// Checks and compiles what was added.
    ///
    /// # Errors
    ///
    /// With every error in every source.
    pub fn build(self) -> Result<Rules, LoadError> {
        Rules::from_expanded(&expand(self.document, None), Additions::default())
    }

    /// What was added, with every definition written out in full, as `lockcast expand` prints it.
    ///
    /// # Errors
    ///
    /// If a source cannot be read, or a template, sheet, patch or constant is at fault.
    pub fn expand(self) -> Result<Expansion, LoadError> {
        Expansion::new(expand(self.document, None), &Default::default())
    }
}
