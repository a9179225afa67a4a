//! Attack-moves: a walk that pauses for as long as there is somebody to fight.

use core::ops::ControlFlow;

use super::{activate, detour, waiting};
use crate::codec::Shared;
use crate::command::{Activation, Aim, Origin};
use crate::num::Num;
use crate::rules::tables::{Relation, TargetKind};
use crate::sim::abilities::Attempt;
use crate::sim::listeners::Firings;
use crate::sim::query::{Query, Side};
use crate::sim::search::{self, Candidate, Search};
use crate::sim::{Sim, abilities, movement, turns};
use crate::space::Exclusions;
use crate::state::rows::{AttackMove, Cast, Context, Detour, Goal, WaitingOrder, Walk};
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
    /// Likewise, for one that is behind a wall.
    GoRound(Entity, Num),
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
    let (detour, followed) = detour::review(&sim.query(), unit, &row);
    let choice =
        search::with_found(sim, |sim, found| choose(&mut sim.query(), unit, &row, followed, found));
    let (choice, detour) = settle_detour(sim, choice, detour, followed);
    let row = AttackMove { detour, ..row };
    if sim.state().get::<AttackMove>(index).is_some_and(|stored| stored.detour != detour) {
        sim.view.state.put(index, row.clone());
    }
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

/// Starts, keeps or ends a detour, as the choice needs.
fn settle_detour(
    sim: &Sim<'_>,
    choice: Choice,
    detour: Detour,
    followed: Option<Entity>,
) -> (Choice, Detour) {
    match (&choice, detour) {
        (Choice::GoRound(..), Detour::Barred { .. }) => (Choice::WalkOn, detour),
        (_, Detour::Barred { .. }) => (choice, detour),
        (&Choice::GoRound(enemy, _), _) if followed == Some(enemy) => (choice, detour),
        (&Choice::GoRound(enemy, _), _) => {
            let seen_at = sim.state().position(enemy).unwrap_or_default();
            (choice, Detour::UnderWay { seen_at })
        }
        _ => (choice, Detour::Allowed),
    }
}

/// It stays with its target for as long as that is in range, and otherwise takes the nearest. Those
/// behind a wall come last, and of them first the one that it has `followed`.
fn choose(
    query: &mut Query<'_, '_>,
    unit: Entity,
    row: &AttackMove,
    followed: Option<Entity>,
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
    let activation_on = |enemy| {
        let aim = match targeting.kind {
            TargetKind::Entity => Aim { targets: [enemy].into_iter().collect(), point: None },
            TargetKind::Point => Aim { point: state.position(enemy), ..Aim::default() },
            TargetKind::Caster => Aim::default(),
        };
        Activation { ability: row.ability, aim, keep: true, lineage: Shared::BLANK }
    };
    let (range, mut walled) = (range.unwrap_or_default(), None);
    let judge = |query: &mut Query<'_, '_>, Candidate { entity, .. }| {
        if !query.is_visible(unit, entity) {
            return ControlFlow::Continue(());
        }
        let activation = activation_on(entity);
        match objections(query, &activation) {
            Reasons::NONE => ControlFlow::Break(Choice::Attack(activation)),
            reasons if reasons == Reason::OutOfRange.into() && row.sight.is_some() => {
                if detour::is_in_the_open(query, unit, entity) {
                    return ControlFlow::Break(Choice::Close(entity, range));
                }
                walled = walled.or(Some(entity));
                ControlFlow::Continue(())
            }
            reasons if reasons.without(ABOUT_THE_TARGET).is_empty() => ControlFlow::Continue(()),
            _ => ControlFlow::Break(Choice::WalkOn),
        }
    };
    if let Some(choice) = search::nearest_first(query, &search, Exclusions::NONE, 1, found, judge) {
        return choice;
    }
    let is_only_far = |&enemy: &Entity| {
        let is_there = state.is_alive(enemy) && query.is_visible(unit, enemy);
        let rest = |reasons: Reasons| reasons.without(Reason::NoLineOfSight.into());
        is_there && rest(objections(query, &activation_on(enemy))) == Reason::OutOfRange.into()
    };
    let enemy =
        followed.filter(is_only_far).or(walled).filter(|_| query.rules.edition.walks_find_ways);
    enemy.map_or(Choice::WalkOn, |enemy| Choice::GoRound(enemy, range))
}
