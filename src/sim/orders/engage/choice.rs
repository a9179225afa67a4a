//! Whom an attack-move fights or closes on.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::detour;
use crate::codec::Shared;
use crate::command::{Activation, Aim, Origin};
use crate::num::Num;
use crate::rules::tables::{Relation, TargetKind};
use crate::sim::abilities::{self, Attempt};
use crate::sim::orders::activate;
use crate::sim::query::{Query, Side};
use crate::sim::search::{self, Candidate, Search};
use crate::space::Exclusions;
use crate::state::rows::{AttackMove, Context};
use crate::vocabulary::{Entity, Reason, Reasons};

pub(super) enum Choice {
    Attack(Activation),
    /// With the ability's range.
    Close(Entity, Num),
    /// Likewise, for one that is behind a wall.
    GoRound(Entity, Num),
    WalkOn,
}

pub(super) struct Chooser<'a> {
    pub unit: Entity,
    pub row: &'a AttackMove,
    /// The enemy that its detour leads to.
    pub followed: Option<Entity>,
}

impl Chooser<'_> {
    /// It stays with its target for as long as that is in range, and otherwise takes the nearest.
    /// Those behind a wall come last, but it turns from one that it has followed there only to attack.
    pub(super) fn choose(&self, query: &mut Query<'_, '_>, found: &mut Vec<Candidate>) -> Choice {
        if let Some(kept) = self.kept_attack(query) {
            return Choice::Attack(kept);
        }
        let Some((search, range)) = self.search_and_range(query) else { return Choice::WalkOn };
        let mut walled = None;
        let judge = |query: &mut Query<'_, '_>, it: Candidate| {
            self.judge(query, it.entity, range, &mut walled)
        };
        let choice = search::nearest_first(query, &search, Exclusions::NONE, 1, found, judge);
        let followed = self.followed.filter(|&enemy| self.is_only_far(query, enemy));
        let is_bound =
            followed.is_some_and(|enemy| !detour::is_in_the_open(query, self.unit, enemy));
        match (choice, followed.or(walled).filter(|_| query.rules.edition.walks_find_ways)) {
            (Some(choice @ Choice::Attack(_)), _) => choice,
            (Some(choice @ Choice::Close(..)), _) if !is_bound => choice,
            (_, Some(enemy)) => Choice::GoRound(enemy, range),
            (_, None) => Choice::WalkOn,
        }
    }

    /// Like any kept order, it waits through what is only about its caster.
    fn kept_attack(&self, query: &mut Query<'_, '_>) -> Option<Activation> {
        let mut waiting = query.state().waiting_orders(self.unit.index()).map(|it| &it.activation);
        let kept = waiting.find(|it| it.ability == self.row.ability)?;
        (self.row.paused.is_some() && !kept.aim.targets.is_empty()).then_some(())?;
        self.objections(query, kept)
            .without(activate::ABOUT_THE_CASTER)
            .is_empty()
            .then(|| kept.clone())
    }

    /// `None` if it lacks the ability.
    fn search_and_range(&self, query: &mut Query<'_, '_>) -> Option<(Search, Num)> {
        let (state, unit, id) = (query.state(), self.unit, self.row.ability);
        let (here, level) = query.site(unit).zip(state.level(unit.index(), id))?;
        let mut origin = Origin { ability: Some(id), ..Origin::default() };
        origin.lineage.set_level(level);
        let range = abilities::range_with_params(query, unit, id, &Context::of(unit, origin));
        let radius =
            range.into_iter().chain(self.row.sight).max().filter(|_| here.position.is_some());
        let search = Search::around(here, radius, Side::of(state, Some(unit)), Relation::Enemy);
        Some((search, range.unwrap_or_default()))
    }

    /// `walled` takes the first that it could close on but for a wall.
    fn judge(
        &self,
        query: &mut Query<'_, '_>,
        enemy: Entity,
        range: Num,
        walled: &mut Option<Entity>,
    ) -> ControlFlow<Choice> {
        if !query.is_visible(self.unit, enemy) {
            return ControlFlow::Continue(());
        }
        let (activation, ability) =
            (self.aim_at(query, enemy), &query.rules.abilities[self.row.ability]);
        match self.objections(query, &activation) {
            Reasons::NONE => ControlFlow::Break(Choice::Attack(activation)),
            reasons if reasons == Reason::OutOfRange.into() && self.row.sight.is_some() => {
                if detour::is_in_the_open(query, self.unit, enemy) {
                    return ControlFlow::Break(Choice::Close(enemy, range));
                }
                walled.get_or_insert(enemy);
                ControlFlow::Continue(())
            }
            reasons if ability.may_suit_another(reasons) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(Choice::WalkOn),
        }
    }

    /// Whether walking is all that it would take, once the unit can.
    fn is_only_far(&self, query: &mut Query<'_, '_>, enemy: Entity) -> bool {
        if !query.state().is_alive(enemy) || !query.is_visible(self.unit, enemy) {
            return false;
        }
        let activation = self.aim_at(query, enemy);
        let reasons = self.objections(query, &activation).without(Reason::Disabled.into());
        !reasons.is_empty() && reasons.without(abilities::FAR).is_empty()
    }

    fn aim_at(&self, query: &Query<'_, '_>, enemy: Entity) -> Activation {
        let aim = match query.rules.abilities[self.row.ability].target.kind {
            TargetKind::Entity => Aim { targets: [enemy].into_iter().collect(), point: None },
            TargetKind::Point => Aim { point: query.state().position(enemy), ..Aim::default() },
            TargetKind::Caster => Aim::default(),
        };
        Activation { ability: self.row.ability, aim, keep: true, lineage: Shared::BLANK }
    }

    fn objections(&self, query: &mut Query<'_, '_>, activation: &Activation) -> Reasons {
        let (caster, sender) = (self.unit, self.row.sender);
        let attempt = Attempt { caster, activation, request: None, sender, paid: None };
        activate::judge_without_drawing(query, attempt).reasons.without(activate::BUSY)
    }
}
