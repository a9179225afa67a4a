//! Which params and vars are times, so that a description can show them as such.

use alloc::collections::BTreeSet;

use crate::diagnostic::{Path, PathSegment};
use crate::vocabulary::Name;

/// By name, and by the section and name of the definition whose own `let` or `vars` has it. Those
/// are empty for one that an action sets.
#[derive(Debug, Default)]
pub(crate) struct TimeParams(BTreeSet<(Name, Name, Name)>);

impl TimeParams {
    /// `path` leads to the entry `name`.
    pub(super) fn insert(&mut self, path: &Path, name: &str) {
        let (section, definition) = match &path.0[..] {
            [PathSegment::Key(section), PathSegment::Key(definition), _, _] => {
                (&**section, &**definition)
            }
            _ => ("", ""),
        };
        self.0.insert((name.into(), section.into(), definition.into()));
    }

    pub(crate) fn in_definition(&self, name: Name, section: &str, definition: &str) -> bool {
        self.0.contains(&(name, section.into(), definition.into()))
    }

    /// For a param that is passed, whose origin is not known.
    pub(crate) fn anywhere(&self, name: Name) -> bool {
        let least = Name::from_bits(0);
        self.0.range((name, least, least)..).next().is_some_and(|entry| entry.0 == name)
    }
}
