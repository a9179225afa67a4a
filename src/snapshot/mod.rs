//! Snapshots: saving, loading, migrating and comparing them.

mod audit;
mod captures;
mod diff;
mod envelope;
mod error;
mod label;
mod migrate;
mod read;
mod report;
mod values;
mod write;

use alloc::vec::Vec;

pub use diff::Difference;
pub(crate) use diff::diff;
pub use envelope::SnapshotHeader;
pub use error::SnapshotError;
pub(crate) use migrate::migrate;
pub use report::{MigrationChange, MigrationReport};

use crate::rules::Rules;
use crate::state::State;
use envelope::Envelope;
use report::Findings;
use values::Bases;

pub use crate::rules::tables::SIMULATION_VERSION;

/// `carried` is the bytes of the rules, or nothing.
pub(crate) fn save(state: &State, carried: &[u8]) -> Vec<u8> {
    Envelope::seal(state.rules().fingerprint(), carried, &write::rows(state))
}

pub(crate) fn load(rules: &Rules, bytes: &[u8]) -> Result<State, SnapshotError> {
    let envelope = Envelope::open(bytes)?;
    let (saved, given) = (envelope.header.fingerprint, rules.fingerprint());
    if saved != given {
        return Err(SnapshotError::OtherRules { saved, given });
    }
    let findings = &mut Findings::new(false);
    let read::Draft { mut state, legend, has_attribute } =
        read::rows(rules, envelope.rows, findings)?;
    audit::rows(&mut state, findings)?;
    if legend != captures::legend(&state) {
        return Err(report::impossible(None, "effects", "they captured what the rules do not"));
    }
    Bases::of(&state, has_attribute).aggregate_and_compare(&mut state, findings)?;
    if let Some(entity) = state.entities().find(|&entity| state.is_out_of_life(entity)) {
        return Err(report::impossible(Some(entity.index()), "entity", migrate::NO_LIFE));
    }
    Ok(state)
}

pub(crate) fn carried_rules(bytes: &[u8]) -> Result<Rules, SnapshotError> {
    match Envelope::open(bytes)?.rules {
        [] => Err(SnapshotError::NoRules),
        rules => Rules::from_bytes(rules).map_err(SnapshotError::BadRules),
    }
}
