//! What formulas read.

use super::Query;
use super::space::Side;
use crate::command::Origin;
use crate::formula::{EntityRef, EventNumber, Formula, Gather, PlaceRef, Read, Scope};
use crate::host::{Calc, Site, Situation, Stance};
use crate::num::{Exact, Num};
use crate::rules::tables::{InterceptKind, Relation};
use crate::sim::listeners;
use crate::sim::listeners::{Firings, Occurrence};
use crate::state::rows::{Cast, Context, Cooldown, EventNumbers, Instance, Moving, SpawnTick};
use crate::vocabulary::{AbilityId, AttributeId, CooldownId, EffectId, Entity, NEVER, Name};

struct InContext<'q, 'r, 's> {
    query: &'q mut Query<'r, 's>,
    context: &'q Context,
}

impl Scope for InContext<'_, '_, '_> {
    #[inline]
    fn is_decimal(&self) -> bool {
        self.query.rules.edition.decimal_arithmetic
    }

    #[inline]
    fn read(&mut self, read: &Read) -> Num {
        match *read {
            Read::Current(ref who, id) => self.query.current(who, id, self.context),
            Read::Event(EventNumber::Amount) => self.context.event.amount,
            _ => self.query.read(read, self.context),
        }
    }

    fn draw(&mut self) -> u64 {
        self.query.draws.next(self.context.source)
    }

    fn calc(&mut self, name: Name, arguments: &[Num]) -> Num {
        let call =
            Calc { name, arguments, situation: Situation(self.context), tick: self.query.now };
        self.query.game.calc(&call, self.query.view)
    }

    fn gather(&mut self, gather: &Gather) -> Exact {
        self.query.gather(gather, self.context)
    }

    fn saturated(&mut self, formula: &Formula, result: Num) {
        if let Some(saturations) = &mut self.query.saturations {
            saturations.note_formula(formula, self.context, result);
        }
    }
}

impl<'s> Query<'_, 's> {
    #[inline]
    pub(crate) fn number(&mut self, formula: &Formula, context: &Context) -> Num {
        formula.eval(&mut InContext { query: self, context })
    }

    /// For a formula that is part of another.
    pub(super) fn unrounded(&mut self, formula: &Formula, context: &Context) -> Exact {
        formula.eval_unrounded(&mut InContext { query: self, context })
    }

    /// Each value that a formula can give, whatever it draws.
    pub(crate) fn outcomes(
        &mut self,
        formula: &Formula,
        context: &Context,
    ) -> alloc::vec::Vec<Num> {
        formula.outcomes(&mut InContext { query: self, context })
    }

    /// By far the commonest read, so it stays out of the long function below.
    #[inline(always)]
    fn current(&self, who: &EntityRef, id: AttributeId, context: &Context) -> Num {
        match self.who(who, context).and_then(|entity| self.state().index_of(entity)) {
            Some(index) => self.state().value(index, id).current,
            None => self.rules.attributes[id].absent,
        }
    }

    #[inline(never)]
    fn read(&mut self, read: &Read, context: &Context) -> Num {
        let state = self.state();
        let present =
            |who: &EntityRef| self.who(who, context).filter(|&entity| state.exists(entity));
        let index = |who: &EntityRef| present(who).map(Entity::index);
        let position = |spot: &PlaceRef| self.spot(spot, context)?.position;
        match *read {
            Read::Current(ref who, id) => self.current(who, id, context),
            Read::Base(ref who, id) => match index(who) {
                Some(index) => state.value(index, id).base,
                None => self.rules.attributes[id].absent,
            },
            Read::Has(ref who, tag) => index(who).is_some_and(|index| state.has(index, tag)).into(),
            Read::Alive(ref who) => {
                present(who).is_some_and(|entity| state.is_alive(entity)).into()
            }
            Read::Exists(ref who) => present(who).is_some().into(),
            Read::Casting(ref who) => {
                index(who).and_then(|index| state.get::<Cast>(index)).is_some().into()
            }
            Read::Idle(ref who) => present(who).is_some_and(|entity| state.is_idle(entity)).into(),
            Read::Enemy(ref a, ref b) => {
                let side = Side::of(state, self.who(a, context));
                match (present(b), self.who(b, context)) {
                    (Some(b), _) => self.relates(side, b, Relation::Enemy).into(),
                    (None, gone) => {
                        (side.stance_by_team(Side::of(state, gone).team) == Stance::Enemy).into()
                    }
                }
            }
            Read::Same(ref a, ref b) => {
                let (a, b) = (self.who(a, context), self.who(b, context));
                (a.is_some() && a == b).into()
            }
            Read::StacksOf(ref who, effect, ref by) => {
                let held = self.instances(index(who), effect, by.as_deref(), context);
                held.map(|instance| Num::from_count(instance.stacks.into())).sum()
            }
            Read::Remaining(ref who, effect, ref by) => {
                match self
                    .instances(index(who), effect, by.as_deref(), context)
                    .map(|held| held.ends)
                    .max()
                {
                    Some(NEVER) => Num::MAX,
                    ends => Num::from_count(ends.unwrap_or(0).saturating_sub(self.now)),
                }
            }
            Read::Cooldown(ref who, cooldown) => {
                Num::from_count(index(who).map_or(0, |index| self.cooldown_left(index, cooldown)))
            }
            Read::Charges(ref who, ability) => {
                let holds = |caster: &Entity| {
                    !self.rules.edition.charges_need_grant
                        || state.level(caster.index(), ability).is_some()
                };
                let caster = present(who).filter(holds);
                Num::from_count(caster.map_or(0, |caster| self.charges(caster, ability).0))
            }
            Read::Distance(ref a, ref b) => {
                let sites = self.spot(a, context).zip(self.spot(b, context));
                sites.and_then(|(a, b)| self.distance(a, b)).unwrap_or_default()
            }
            Read::X(ref spot) => position(spot).unwrap_or_default().x,
            Read::Y(ref spot) => position(spot).unwrap_or_default().y,
            Read::Age(ref who) => {
                let born = |index| state.get::<SpawnTick>(index).map_or(0, |row| row.tick);
                Num::from_count(index(who).map_or(0, |index| self.now - born(index)))
            }
            Read::Team(ref who) => Num::from_count(Side::of(state, present(who)).team.into()),
            Read::Facing(ref who) => {
                index(who).map_or(Num::ZERO, |index| state.body(index).facing.degrees())
            }
            Read::Bearing(ref who, ref spot) => index(who)
                .zip(position(spot))
                .and_then(|(index, to)| self.bearing(index, to))
                .unwrap_or_default(),
            Read::Moving(ref who) => {
                index(who).and_then(|index| state.get::<Moving>(index)).is_some().into()
            }
            Read::Travelled(ref who) => {
                present(who).and_then(|entity| self.view.travelled(entity)).unwrap_or_default()
            }
            Read::LevelOf(ref who, ability) => {
                index(who).and_then(|index| state.level(index, ability)).unwrap_or_default()
            }
            Read::VarOf(ref who, effect, name, ref by) => {
                let held = self.instances(index(who), effect, by.as_deref(), context);
                held.filter_map(|it| it.extras.memory.var(name)).sum::<Num>().settled()
            }
            Read::Var(name) => state.own_var(context, name),
            Read::Now => Num::from_count(self.now),
            Read::Share => Num::ONE - context.event.excess_of(EventNumbers::UNLANDED),
            Read::Level => context.origin.lineage.level,
            Read::Stacks => Num::from_count(context.stacks.into()),
            Read::Index => Num::from_count(context.index),
            Read::Count => Num::from_count(context.count),
            Read::Elapsed => Num::from_count(context.origin.lineage.elapsed),
            Read::Param(name) => context.origin.lineage.param(name),
            Read::Event(number) => event_number(&context.event, number),
        }
    }

    fn spot(&self, spot: &PlaceRef, context: &Context) -> Option<Site> {
        match spot {
            PlaceRef::Entity(who) => self.site(self.who(who, context)?),
            PlaceRef::Point => context.point.map(Site::from),
        }
    }

    fn instances(
        &self,
        carrier: Option<u32>,
        effect: EffectId,
        by: Option<&EntityRef>,
        context: &Context,
    ) -> impl Iterator<Item = &'s Instance> + use<'s> {
        let (state, source) = (self.state(), by.map(|by| self.who(by, context)));
        let held = carrier.into_iter().flat_map(move |index| state.held_of(index, effect));
        held.map(|(_, instance)| instance)
            .filter(move |held| source.is_none_or(|source| held.source == source))
    }

    #[inline]
    pub(crate) fn cooldown_left(&self, index: u32, cooldown: CooldownId) -> u32 {
        self.state().get::<Cooldown>((index, cooldown)).map_or(0, |row| match row.ready {
            NEVER => row.counts_left,
            ready => ready.saturating_sub(self.now),
        })
    }

    /// The charges that are ready, and the most that there can be.
    #[inline]
    pub(crate) fn charges(&mut self, caster: Entity, ability: AbilityId) -> (u32, u32) {
        let most = self
            .rules
            .constant_charges(ability)
            .unwrap_or_else(|| self.varying_charges(caster, ability));
        let most = most.count().max(1);
        (most.saturating_sub(self.charges_spent(caster, ability)), most)
    }

    /// Bots ask this of every ability, and nearly all have one charge.
    #[inline(always)]
    pub(crate) fn is_out_of_charges(&mut self, caster: Entity, ability: AbilityId) -> bool {
        match self.rules.constant_charges(ability) {
            Some(most) if most == Num::ONE => self.charges_spent(caster, ability) > 0,
            _ => self.charges(caster, ability).0 == 0,
        }
    }

    #[inline(always)]
    fn charges_spent(&self, caster: Entity, ability: AbilityId) -> u32 {
        let row = self.state().get::<Cooldown>((caster.index(), ability.into()));
        // A charge that is due counts as back, though this tick may not have got to it yet.
        row.map_or(0, |row| row.spent.saturating_sub(u32::from(row.ready <= self.now)))
    }

    /// Inside the formula, the charges of an ability whose own vary read as if it had one, so
    /// that abilities which count each other's cannot recurse.
    #[inline(never)]
    fn varying_charges(&mut self, caster: Entity, ability: AbilityId) -> Num {
        let formula = &self.rules.abilities[ability].charges;
        if self.counting_charges {
            return formula.constant().unwrap_or(Num::ONE);
        }
        let mut origin = Origin { ability: Some(ability), ..Origin::default() };
        let level = self.state().level(caster.index(), ability).unwrap_or(Num::ONE);
        self.set_level(&mut origin.lineage, level);
        self.counting_charges = true;
        let context = Context::of(caster, origin);
        let own = self.number(formula, &context);
        let most = listeners::adjust(
            self,
            InterceptKind::Charges,
            own,
            || Occurrence::of_cast(caster, &context),
            &mut Firings::new(),
        );
        self.counting_charges = false;
        most
    }
}

fn event_number(numbers: &EventNumbers, number: EventNumber) -> Num {
    match number {
        EventNumber::Amount => numbers.amount,
        EventNumber::Absorbed => numbers.absorbed,
        EventNumber::Overkill => numbers.excess_of(EventNumbers::OVERKILL),
        EventNumber::Overheal => numbers.excess_of(EventNumbers::OVERHEAL),
        EventNumber::Prevented => numbers.excess_of(EventNumbers::PREVENTED),
        EventNumber::Crit => numbers.crit.into(),
    }
}
