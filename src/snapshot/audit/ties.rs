//! Attachments, and what the world tracks of an entity.

use alloc::collections::BTreeMap;

use super::{Audit, Fit, keep_if, require};
use crate::num::{Num, Point};
use crate::snapshot::SnapshotError;
use crate::snapshot::report::impossible;
use crate::state::rows::{Attachment, LastRelease, Moving, SpawnTick, Travelled};
use crate::state::{Row, State, Store};
use crate::vocabulary::{AbilityId, Tracked};

pub(super) fn attachment(audit: Audit<'_>, _: u32, row: &Attachment) -> Fit<Attachment> {
    let most = if row.hidden { Num::ZERO } else { Point::LIMIT + Point::LIMIT };
    require(
        [row.x, row.y].iter().all(|part| (-most..=most).contains(part)),
        "its offset is too long",
    )?;
    keep_if(audit.state.is_alive(row.host), "its host is dead or gone")
}

/// Follows each chain of hosts once.
pub(super) fn refuse_cycles(state: &State) -> Result<(), SnapshotError> {
    let mut reached_from = BTreeMap::new();
    for (first, _) in state.store::<Attachment>().rows() {
        let mut index = first;
        while let Some(row) = state.get::<Attachment>(index) {
            match reached_from.get(&index) {
                Some(&from) if from == first => {
                    return Err(impossible(
                        Some(index),
                        Attachment::NOUN,
                        "it carries its own host",
                    ));
                }
                Some(_) => break,
                None => reached_from.insert(index, first),
            };
            index = row.host.index();
        }
    }
    Ok(())
}

fn is_tracked<T>(audit: Audit<'_>, what: Tracked) -> Fit<T> {
    keep_if(audit.rules.usage.tracks(what), "the rules do not track it")
}

pub(super) fn spawn_tick(audit: Audit<'_>, _: u32, row: &SpawnTick) -> Fit<SpawnTick> {
    require(row.tick > 0, "it is 0, which has no row")?;
    audit.is_past(row.tick)?;
    is_tracked(audit, Tracked::Age)
}

pub(super) fn moving(audit: Audit<'_>, _: u32, _: &Moving) -> Fit<Moving> {
    is_tracked(audit, Tracked::Moving)
}

pub(super) fn travelled(audit: Audit<'_>, _: u32, row: &Travelled) -> Fit<Travelled> {
    require(row.distance >= Num::ZERO, "it is below 0")?;
    is_tracked(audit, Tracked::Travelled)
}

pub(super) fn last_release(
    audit: Audit<'_>,
    _: (u32, AbilityId),
    _: &LastRelease,
) -> Fit<LastRelease> {
    is_tracked(audit, Tracked::LastOf)
}
