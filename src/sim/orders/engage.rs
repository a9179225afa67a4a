//! Attack-moves: a walk that pauses for as long as there is somebody to fight.

use core::ops::ControlFlow;

use super::{activate, waiting};
use crate::codec::Shared;
use crate::command::{Activation, Aim, Origin};
use crate::num::Num;
use crate::rules::tables::{Relation, TargetKind};
use crate::sim::abilities::Attempt;
use crate::sim::listeners::Firings;
use crate::sim::query::{Passer, Query, Side};
use crate::sim::search::{self, Candidate, Search};
use crate::sim::{Sim, abilities, turns};
use crate::space::Exclusions;
use crate::state::rows::{AttackMove, Cast, Context, Goal, WaitingOrder, Walk};
use crate::vocabulary::{Entity, Reason, Reasons};
use alloc::vec::Vec;

const ABOUT_THE_TARGET: Reasons = Reasons::NONE
    .with(Reason::Condition)
    .with(Reason::InvalidTarget)
    .with(Reason::OutOfRange)
    .with(Reason::NoLineOfSight);

enum Choice {
    Attack(Activation),
    /// With the ability's range.
    Close(Entity, Num),
    WalkOn,
}

pub(crate) fn run_attack_moves(sim: &mut Sim<'_>) {
    let next_from =
        |sim: &Sim<'_>, from| sim.state().store::<AttackMove>().present().next_from(from);
    turns::each(sim, next_from, |_, _| {}, |sim, index| _ = advance(sim, index));
}

fn advance(sim: &mut Sim<'_>, index: u32) -> Option<()> {
    let (unit, row) = (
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
    let choice = search::with_found(sim, |sim, found| choose(&mut sim.query(), unit, &row, found));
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
                activate::try_new(
                    sim,
                    unit,
                    WaitingOrder::new(activation, request, row.sender, sim.now()),
                    None,
                );
            }
        }
        _ if is_rooted => {}
        Choice::Close(quarry, range) => {
            let goal =
                Goal::Chase { quarry, reach: range.scaled(9.into(), 10.into()), within: false };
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

/// It stays with its target for as long as that is in range, and otherwise takes the nearest.
fn choose(
    query: &mut Query<'_, '_>,
    unit: Entity,
    row: &AttackMove,
    found: &mut Vec<Candidate>,
) -> Choice {
    let (state, index) = (query.state(), unit.index());
    let objections = |query: &mut Query<'_, '_>, activation: &Activation| {
        let attempt =
            Attempt { caster: unit, activation, request: None, sender: row.sender, paid: None };
        activate::judge_without_drawing(query, attempt).reasons.without(activate::BUSY)
    };
    let kept = state.waiting_orders(index).find(|order| order.activation.ability == row.ability);
    // Like any kept order, it waits through what is only about its caster.
    if let Some(kept) =
        kept.filter(|it| row.paused.is_some() && !it.activation.aim.targets.is_empty())
        && objections(query, &kept.activation).without(activate::ABOUT_THE_CASTER).is_empty()
    {
        return Choice::Attack(kept.activation.clone());
    }
    let Some((here, level)) = query.site(unit).zip(state.level(index, row.ability)) else {
        return Choice::WalkOn;
    };
    let mut origin = Origin { ability: Some(row.ability), ..Origin::default() };
    origin.lineage.set_level(level);
    let (targeting, drawn) =
        (&query.rules.abilities[row.ability].target, query.draws.count(Some(unit)));
    let mut context = Context::of(unit, origin);
    let firings = &mut Firings::new();
    abilities::capture_params(
        query,
        unit,
        &query.rules.abilities[row.ability],
        &mut context,
        firings,
    );
    let range = abilities::range_of(query, unit, targeting, &context, firings);
    query.draws.rewind(Some(unit), drawn);
    let radius = range.into_iter().chain(row.sight).max().filter(|_| here.position.is_some());
    let search = Search::around(here, radius, Side::of(state, Some(unit)), Relation::Enemy);
    let judge = |query: &mut Query<'_, '_>, Candidate { entity, .. }| {
        if !query.is_visible(unit, entity) {
            return ControlFlow::Continue(());
        }
        let aim = match targeting.kind {
            TargetKind::Entity => Aim { targets: [entity].into_iter().collect(), point: None },
            TargetKind::Point => Aim { point: state.position(entity), ..Aim::default() },
            TargetKind::Caster => Aim::default(),
        };
        let activation =
            Activation { ability: row.ability, aim, keep: true, lineage: Shared::BLANK };
        match objections(query, &activation) {
            Reasons::NONE => ControlFlow::Break(Choice::Attack(activation)),
            reasons
                if reasons == Reason::OutOfRange.into()
                    && row.sight.is_some()
                    && is_in_the_open(query, unit, entity) =>
            {
                ControlFlow::Break(Choice::Close(entity, range.unwrap_or_default()))
            }
            reasons if reasons.without(ABOUT_THE_TARGET).is_empty() => ControlFlow::Continue(()),
            _ => ControlFlow::Break(Choice::WalkOn),
        }
    };
    search::nearest_first(query, &search, Exclusions::NONE, 1, found, judge)
        .unwrap_or(Choice::WalkOn)
}

/// A detour to one behind a wall would take it out of `sight`, and so back, for ever.
fn is_in_the_open(query: &Query<'_, '_>, unit: Entity, enemy: Entity) -> bool {
    let passer = Passer { toward: Some(enemy), ..query.walker(unit) };
    let ends = query.state().position(unit).zip(query.state().position(enemy));
    ends.is_some_and(|(from, to)| !query.is_walled(passer, from, to))
}
