//! The schema of a whole file, which may hold both rules and a scenario.

use super::table::ScenarioTable;
use crate::def::{self, Data, Field};

/// A JSON Schema (draft 7) of rules and scenario files, with a description of every key.
///
/// It comes from the same descriptions that the loader reads by. It checks keys and sorts of value,
/// and leaves names and formulas to loading.
pub fn json_schema() -> String {
    let mut fields = def::file_shape().fields();
    let doc = "A starting world, a script of commands, and what is expected of them.";
    fields.push(Field { key: "scenario", doc, required: false, shape: ScenarioTable::shape() });
    def::json_schema(fields)
}
