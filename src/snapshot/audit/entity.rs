//! Entities, and the small things that they own.

use alloc::vec::Vec;

use super::{Audit, Fit, keep_if, require};
use crate::num::Num;
use crate::snapshot::SnapshotError;
use crate::snapshot::report::{Findings, Remedy};
use crate::state::rows::{
    Birth, BotState, Departed, Identity, InterceptCooldown, Reservation, UserData,
};
use crate::state::{Row, State};
use crate::vocabulary::{AttributeId, Entity, ListenerId, Name};

/// A spawn takes the lowest free index, so none is ever at the limit or past it.
pub(super) fn hold_to_limit(
    state: &mut State,
    findings: &mut Findings,
) -> Result<(), SnapshotError> {
    let limit = state.rules().tables().game.limits.entities;
    let beyond: Vec<_> =
        state.entities().map(|entity| entity.index()).filter(|&at| at >= limit).collect();
    for index in beyond {
        findings.note(
            Remedy::Drop,
            Some(index),
            Identity::NOUN,
            "it is past `game.limits.entities`",
        )?;
        findings.name_owners(state);
        state.remove_entity(index);
    }
    Ok(())
}

pub(super) fn birth(audit: Audit<'_>, _: u32, birth: &Birth) -> Fit<Birth> {
    audit.is_future(birth.expires)
}

pub(super) fn user_data(_: Audit<'_>, _: u32, row: &UserData) -> Fit<UserData> {
    require(row.data != 0, "it is 0, which has no row")
}

fn has_bot(state: &State, index: u32) -> bool {
    state.unit(index).is_some_and(|unit| unit.bot.is_some())
}

pub(super) fn bot(audit: Audit<'_>, index: u32, _: &BotState) -> Fit<BotState> {
    keep_if(has_bot(audit.state, index), "its unit has no bot")
}

pub(super) fn add_missing_bots(
    state: &mut State,
    findings: &mut Findings,
) -> Result<(), SnapshotError> {
    let lacks_row = |&index: &u32| has_bot(state, index) && state.get::<BotState>(index).is_none();
    for index in state.store::<Birth>().present().iter().filter(lacks_row).collect::<Vec<_>>() {
        findings.note(
            Remedy::Repair,
            Some(index),
            BotState::NOUN,
            "its unit has a bot, and it had none",
        )?;
        state.put(index, BotState { home: state.body(index).position, driving: true });
    }
    Ok(())
}

pub(super) fn reservation(
    _: Audit<'_>,
    _: (u32, (AttributeId, Name)),
    row: &Reservation,
) -> Fit<Reservation> {
    require(
        row.amount > Num::ZERO && row.amount == row.amount.settled(),
        "it is not a settled amount above 0",
    )
}

pub(super) fn intercept_cooldown(
    audit: Audit<'_>,
    (_, id): (u32, ListenerId),
    _: &InterceptCooldown,
) -> Fit<InterceptCooldown> {
    let mut filters = audit.rules.game.intercepts.iter().map(|intercept| &intercept.filter);
    let intervals = filters.any(|filter| filter.id == id && filter.min_interval.is_some());
    keep_if(intervals, "the game has no such intercept with a `min_interval`")
}

pub(super) fn departed(audit: Audit<'_>, _: Entity, _: &Departed) -> Fit<Departed> {
    keep_if(audit.rules.edition.teams_outlast_despawn, "its edition keeps nothing of the despawned")
}
