//! Reads and writes about one entity that take more than one row, or a rule about rows.

use super::rows::{
    Birth, Body, Cast, Grant, Identity, Instance, Reservation, Terrain, WaitingOrder,
};
use super::{Slot, State, Tie, Value};
use crate::num::{Direction, Num, Point};
use crate::rules::tables::{EffectMask, Unit};
use crate::space::Walls;
use crate::state::rows::{Departed, LastRelease, OrderQueue, SideOrders};
use crate::vocabulary::{AbilityId, AttributeId, Entity, Id, Name, Player, TagId, Team};

impl State {
    #[inline]
    pub(crate) fn identity(&self, entity: Entity) -> Option<&Identity> {
        self.get::<Identity>(entity.index()).filter(|identity| identity.stamp == entity.stamp())
    }

    /// The entity's index, unless the handle is stale.
    #[inline]
    pub(crate) fn index_of(&self, entity: Entity) -> Option<u32> {
        self.identity(entity).map(|_| entity.index())
    }

    #[inline]
    pub(crate) fn exists(&self, entity: Entity) -> bool {
        self.identity(entity).is_some()
    }

    #[inline]
    pub(crate) fn is_alive(&self, entity: Entity) -> bool {
        self.identity(entity).is_some_and(|identity| !identity.dead)
    }

    /// Whether it is alive, and should not be.
    #[inline]
    pub(crate) fn is_out_of_life(&self, entity: Entity) -> bool {
        let life = self.rules.tables().game.life.map(|life| self.value(entity.index(), life));
        life.is_some_and(|life| life.base.min(life.current) <= Num::ZERO) && self.is_alive(entity)
    }

    #[inline(always)]
    pub(crate) fn is_life_of_the_dead(&self, index: u32, attribute: AttributeId) -> bool {
        Some(attribute) == self.rules.tables().game.life
            && self.get::<Identity>(index).is_some_and(|identity| identity.dead)
    }

    /// Every instance, in entity order and then oldest first.
    pub(crate) fn all_instances(&self) -> impl Iterator<Item = (Slot, &Instance)> {
        self.entities().flat_map(|entity| self.held(entity.index()))
    }

    #[inline]
    pub(crate) fn entity_at(&self, index: u32) -> Option<Entity> {
        self.get::<Identity>(index).map(|identity| Entity::new(index, identity.stamp))
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.store::<Identity>().present().iter().filter_map(|index| self.entity_at(index))
    }

    pub(crate) fn entity_count(&self) -> u32 {
        self.store::<Identity>().present().len()
    }

    /// Removes every row that the entity at `index` has.
    pub(crate) fn remove_entity(&mut self, index: u32) {
        let newest = |state: &Self| state.held(index).next_back().map(|(slot, _)| slot);
        while let Some(slot) = newest(self) {
            self.remove_instance(slot);
        }
        for attribute in (0..self.rules.tables().attributes.len()).map(AttributeId::at) {
            self.set_value(index, attribute, Value::default());
        }
        self.clear_tables(index);
        self.forget_pause(index);
    }

    /// The tags that an entity holds itself, without their parents.
    pub(crate) fn tags(&self, index: u32) -> impl Iterator<Item = TagId> {
        self.indexes.tags.of(index).iter().map(|&(tag, _)| tag)
    }

    pub(crate) fn has_exactly(&self, index: u32, tag: TagId) -> bool {
        self.indexes.tags.of(index).binary_search_by_key(&tag, |&(held, _)| held).is_ok()
    }

    /// Whether it holds `tag` or a descendant.
    #[inline]
    pub(crate) fn has(&self, index: u32, tag: TagId) -> bool {
        let held = self.indexes.tags.of(index);
        let first = held.get(held.partition_point(|&(held, _)| held < tag));
        first.is_some_and(|&(held, _)| self.rules.tables().tag_matches(tag, held))
    }

    /// Most lists of tags are empty, and so are most entities'.
    #[inline(always)]
    pub(crate) fn has_any(&self, index: u32, tags: &[TagId]) -> bool {
        !tags.is_empty()
            && !self.indexes.tags.of(index).is_empty()
            && tags.iter().any(|&tag| self.has(index, tag))
    }

    #[inline]
    pub(crate) fn has_all(&self, index: u32, tags: &[TagId]) -> bool {
        tags.iter().all(|&tag| self.has(index, tag))
    }

    /// Every grant of an ability, by key or by effect, with its level.
    pub(crate) fn grants(&self, index: u32) -> impl Iterator<Item = (AbilityId, Num)> {
        let by_key = self.store::<Grant>().of(index).iter();
        let granting = self
            .held_with(index, EffectMask::GRANTS_ABILITIES, 0)
            .filter(|(_, held)| held.is_active());
        let by_effect = granting.flat_map(|(_, instance)| {
            let abilities = &self.rules.tables().effects[instance.effect].grants_abilities;
            abilities.iter().map(|&ability| (ability, instance.extras.lineage.level))
        });
        by_key.map(|((ability, _), grant)| (*ability, grant.level)).chain(by_effect)
    }

    /// The level at which it holds an ability, if it does.
    #[inline]
    pub(crate) fn level(&self, index: u32, ability: AbilityId) -> Option<Num> {
        if self.mask(index).overlaps(EffectMask::GRANTS_ABILITIES) {
            return self.grants(index).filter(|grant| grant.0 == ability).map(|it| it.1).max();
        }
        let by_key = self.store::<Grant>().of(index).iter();
        by_key.filter(|((granted, _), _)| *granted == ability).map(|(_, grant)| grant.level).max()
    }

    /// What the game holds back of an attribute.
    pub(crate) fn reserved_by_game(&self, index: u32, attribute: AttributeId) -> Num {
        let rows = self.store::<Reservation>().of(index).iter();
        rows.filter(|((reserved, _), _)| *reserved == attribute).map(|(_, row)| row.amount).sum()
    }

    /// What casts hold back of an attribute: its own, and those that it pays for. That of `except`
    /// does not count.
    pub(crate) fn reserved_by_casts(
        &self,
        entity: Entity,
        attribute: AttributeId,
        except: Option<Entity>,
    ) -> Num {
        let reserved_by = |caster: Entity| {
            let cast = self
                .get::<Cast>(caster.index())
                .filter(|cast| !cast.committed && Some(caster) != except)?;
            let cost = cast.costs.iter().find(|cost| cost.attribute == attribute)?;
            Some(
                match cast.payer {
                    None => cost.total(),
                    Some(_) if caster == entity => cost.by_effect,
                    Some(_) => cost.direct,
                }
                .max(Num::ZERO),
            )
        };
        let own = reserved_by(entity).unwrap_or_default();
        match self.has_ties() {
            true => own + self.tied_to(entity, Tie::PaidFor).filter_map(reserved_by).sum(),
            false => own,
        }
    }

    /// The last ability that it released, of those with one of `tags` if there are any, and its level.
    pub(crate) fn last_release(&self, entity: Entity, tags: &[TagId]) -> Option<(AbilityId, Num)> {
        let (rules, rows) =
            (self.rules.tables(), self.store::<LastRelease>().of(self.index_of(entity)?));
        let tagged = rows.iter().filter(|(id, _)| {
            tags.is_empty() || rules.any_tag_matches(tags, &rules.abilities[*id].tags)
        });
        tagged.max_by_key(|(_, row)| row.number).map(|(id, row)| (*id, row.level))
    }

    pub(crate) fn note_release(&mut self, index: u32, ability: AbilityId, level: Num) {
        let latest = self.store::<LastRelease>().of(index).iter().max_by_key(|(_, row)| row.number);
        if latest.is_none_or(|(id, row)| (*id, row.level) != (ability, level)) {
            let number = latest.map_or(0, |(_, row)| row.number.saturating_add(1));
            self.put((index, ability), LastRelease { number, level });
        }
    }

    pub(crate) fn is_idle(&self, entity: Entity) -> bool {
        let index = entity.index();
        self.is_alive(entity)
            && !self.has_orders_to_finish(index)
            && !self.is_steering(index)
            && self.get::<OrderQueue>(index).is_none()
    }

    /// The activations that a unit has waiting, its main one first.
    pub(crate) fn waiting_orders(&self, index: u32) -> impl Iterator<Item = &WaitingOrder> {
        let beside = self.get::<SideOrders>(index).into_iter().flat_map(|row| &row.orders);
        self.get::<WaitingOrder>(index).into_iter().chain(beside)
    }

    /// The lowest index, from `from` on, of a unit that has an activation waiting.
    #[inline]
    pub(crate) fn next_waiting_from(&self, from: u32) -> Option<u32> {
        let main = self.store::<WaitingOrder>().present().next_from(from);
        main.into_iter().chain(self.store::<SideOrders>().present().next_from(from)).min()
    }

    /// Its team and player: as they are, or as they were if it has despawned and they were kept.
    pub(crate) fn owner(&self, entity: Entity) -> Option<(Team, Option<Player>)> {
        let present = self.identity(entity).map(|it| (it.team, it.player));
        present.or_else(|| self.get::<Departed>(entity).map(|it| (it.team, it.player)))
    }

    #[inline]
    pub(crate) fn radius(&self, index: u32) -> Num {
        self.unit(index).map_or(Num::ZERO, |unit| unit.radius)
    }

    #[inline]
    pub(crate) fn unit(&self, index: u32) -> Option<&Unit> {
        self.get::<Birth>(index)?.unit.map(|unit| &self.rules.tables().units[unit])
    }

    #[inline]
    pub(crate) fn is_targetable(&self, index: u32) -> bool {
        self.unit(index).is_none_or(|unit| unit.targetable) && !self.is_out_of_reach(index)
    }

    /// Whether it cannot be targeted just now, whatever its kind.
    #[inline]
    pub(crate) fn is_out_of_reach(&self, index: u32) -> bool {
        self.has_any(index, &self.rules.tables().game.untargetable_by) || self.is_hidden(index)
    }

    #[inline]
    pub(crate) fn is_disabled(&self, index: u32) -> bool {
        self.has_any(index, &self.rules.tables().game.disabled_by) || self.is_hidden(index)
    }

    pub(crate) fn summoner(&self, entity: Entity) -> Option<Entity> {
        self.get::<Birth>(self.index_of(entity)?)?.summoner
    }

    #[inline]
    pub(crate) fn body(&self, index: u32) -> Body {
        self.get::<Body>(index).copied().unwrap_or_default()
    }

    /// A body at its defaults has no row, so that it adds nothing to the checksum.
    pub(crate) fn set_body(&mut self, index: u32, body: Body) {
        debug_assert!(body.position.is_none_or(Point::in_bounds));
        if body == Body::default() {
            self.remove::<Body>(index);
        } else if body != self.body(index) {
            self.put(index, body);
        }
    }

    pub(crate) fn set_position(&mut self, index: u32, position: Point) {
        self.set_body(index, Body { position: Some(position), ..self.body(index) });
    }

    pub(crate) fn set_facing(&mut self, index: u32, facing: Direction) {
        self.set_body(index, Body { facing, ..self.body(index) });
    }

    pub(crate) fn set_reservation(
        &mut self,
        index: u32,
        attribute: AttributeId,
        key: Name,
        amount: Num,
    ) {
        match amount.settled() {
            amount if amount > Num::ZERO => {
                self.put((index, (attribute, key)), Reservation { amount })
            }
            _ => self.remove::<Reservation>((index, (attribute, key))),
        }
    }

    #[inline]
    pub(crate) fn position(&self, entity: Entity) -> Option<Point> {
        self.get::<Body>(self.index_of(entity)?)?.position
    }

    pub(crate) fn walls(&self) -> Option<&Walls> {
        self.get::<Terrain>(0).map(|terrain| &*terrain.0)
    }
}
