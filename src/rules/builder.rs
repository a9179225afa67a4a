//! The ways to get rules: from files, strings and values.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Additions, Rules};
#[cfg(any(feature = "toml", feature = "json"))]
use crate::def::Format;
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
/// Their order does not matter, and each name or `game` key may be defined only once. Whatever
/// goes wrong is reported by [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RulesBuilder {
    document: Document,
    overrides: Vec<(String, String)>,
}

impl RulesBuilder {
    /// Adds a file or a folder tree, as [`Rules::load`] reads it.
    #[cfg(feature = "std")]
    pub fn path(mut self, path: impl AsRef<std::path::Path>) -> Self {
        self.document.add_path(path.as_ref());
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

    /// Overrides one key once all sources are merged, as in
    /// `set("abilities.Nova.on_release[0].damage", "40")`.
    ///
    /// The definition must exist, and the key need not. `value` is TOML, or else a string without
    /// its quotes, such as `2s`. Lists and tables need the `toml` feature.
    pub fn set(mut self, path: &str, value: &str) -> Self {
        self.overrides.push((path.into(), value.into()));
        self
    }

    /// Checks and compiles what was added.
    ///
    /// # Errors
    ///
    /// With every error in every source.
    pub fn build(mut self) -> Result<Rules, LoadError> {
        for (path, value) in &self.overrides {
            self.document.set(path, value);
        }
        Rules::from_document(&self.document, Additions::default())
    }
}
