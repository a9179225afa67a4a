//! Attack-moves: a walk that pauses for as long as there is somebody to fight.

mod choice;
mod detour;

use super::{activate, waiting};
use crate::sim::{Sim, movement, search, turns};
use crate::state::rows::{AttackMove, Cast, Goal, WaitingOrder, Walk};
use crate::vocabulary::Entity;
use choice::{Choice, Chooser};

pub(crate) fn run_attack_moves(sim: &mut Sim<'_>) {
    let next_from =
        |sim: &Sim<'_>, from| sim.state().store::<AttackMove>().present().next_from(from);
    turns::each(sim, next_from, |_, _| {}, |sim, index| _ = advance(sim, index));
}

fn advance(sim: &mut Sim<'_>, index: u32) -> Option<()> {
    let (unit, mut row) = (
        sim.state().entity_at(index).filter(|_| !sim.state().is_paused(index))?,
        sim.state().get::<AttackMove>(index)?.clone(),
    );
    let walk = sim.state().get::<Walk>(index).cloned();
    let Some(paused) =
        row.paused.clone().or_else(|| walk.clone().filter(|it| it.goal == Goal::Arrive))
    else {
        // A cast that was ordered earlier has ended the walk, and so the attack-move.
        sim.view.state.remove::<AttackMove>(index);
        return None;
    };
    let choice = choose(sim, unit, &mut row);
    let is_ours = |order: &WaitingOrder| order.activation.ability == row.ability;
    if row.paused.is_some() && !matches!(choice, Choice::Attack(_)) {
        waiting::take_waiting(sim, index, is_ours);
    }
    let is_rooted =
        sim.state().get::<Cast>(index).is_some_and(|it| sim.rules.abilities[it.ability].stationary);
    let pause = |sim: &mut Sim<'_>, paused: Option<Walk>| {
        if paused.is_some() != row.paused.is_some() {
            sim.view.state.put(index, AttackMove { paused, ..row.clone() });
        }
    };
    match choice {
        Choice::Attack(activation) => {
            let request = paused.request;
            pause(sim, Some(paused));
            sim.view.state.end_walk(index);
            if !sim.state().waiting_orders(index).any(|order| order.activation == activation) {
                let order = WaitingOrder::new(activation, request, row.sender, sim.now());
                activate::try_engaging(sim, unit, order);
            }
        }
        _ if is_rooted => {}
        Choice::Close(quarry, range) | Choice::GoRound(quarry, range) => {
            let goal = Goal::Chase { quarry, reach: movement::reach_for(range), within: false };
            if walk.is_none_or(|walk| walk.goal != goal) {
                sim.view.state.start_walk(index, Walk::new(goal, paused.request));
            }
            pause(sim, Some(paused));
        }
        Choice::WalkOn if row.paused.is_some() => {
            pause(sim, None);
            sim.view.state.start_walk(index, paused);
        }
        Choice::WalkOn => {}
    }
    Some(())
}

/// Also brings the row's detour up to date.
fn choose(sim: &mut Sim<'_>, unit: Entity, row: &mut AttackMove) -> Choice {
    let (detour, followed) = detour::review(&sim.query(), unit, row);
    let chooser = Chooser { unit, row, followed };
    let choice = search::with_found(sim, |sim, found| chooser.choose(&mut sim.query(), found));
    let (choice, detour) = detour::settle(sim.state(), choice, detour, followed);
    if core::mem::replace(&mut row.detour, detour) != detour {
        sim.view.state.put(unit.index(), row.clone());
    }
    choice
}
