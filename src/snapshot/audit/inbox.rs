//! Commands and actions that are waiting for a later tick.

use alloc::vec::Vec;

use super::{Audit, Fit, lineage, require, submittable};
use crate::command::{Command, CommandKind, Order};
use crate::rules::tables::Tables;
use crate::snapshot::report::{Findings, impossible};
use crate::snapshot::{SnapshotError, label};
use crate::state::State;
use crate::state::rows::Job;
use crate::vocabulary::Tick;

pub(super) fn audit(state: &mut State, findings: &mut Findings) -> Result<(), SnapshotError> {
    let (rules, inbox) = (state.rules().clone(), &mut state.inbox);
    let rules = rules.tables();
    if !inbox.from_players.is_sorted_by_key(|&(player, _)| player) {
        return Err(impossible(None, label::PLAYER_ORDER, "it is out of order"));
    }
    queue(&mut inbox.from_actions, label::ACTION_ORDER, findings, |it| order(it, rules))?;
    queue(&mut inbox.from_host, label::COMMAND, findings, |it| command(it, rules))?;
    queue(&mut inbox.from_players, label::PLAYER_ORDER, findings, |(_, it)| order(it, rules))
}

fn queue<T>(
    items: &mut Vec<T>,
    noun: &str,
    findings: &mut Findings,
    check: impl Fn(&T) -> Fit<T>,
) -> Result<(), SnapshotError> {
    for item in core::mem::take(items) {
        match check(&item) {
            Ok(()) => items.push(item),
            Err(flaw) => items.extend(flaw.note(None, noun, findings)?),
        }
    }
    Ok(())
}

pub(super) fn order<T>(order: &Order, rules: &Tables) -> Fit<T> {
    order.activation().into_iter().try_for_each(|activation| lineage(&activation.lineage))?;
    submittable(order.check(rules))
}

fn command(command: &Command, rules: &Tables) -> Fit<Command> {
    require(command.player().is_none(), "a player's order is among the host's")?;
    match &command.kind {
        CommandKind::Order { order: given, .. } => order(given, rules),
        CommandKind::Action { action } => {
            lineage(&action.lineage).and(submittable(action.check(rules)))
        }
    }
}

pub(super) fn delayed(audit: Audit<'_>, (due, serial): (Tick, u64), job: &Job) -> Fit<Job> {
    audit.is_future(due)?;
    audit.issued(serial)?;
    lineage(&job.context.origin.lineage)?;
    submittable(job.work.check(audit.rules))
}
