//! Everything that can be read of a world.

use alloc::vec::Vec;

use super::{ActiveCue, ActiveEffect, CastPhase, CastStatus, CueOwner, ProjectileStatus, Timer};
use crate::num::{Num, Point};
use crate::rules::Rules;
use crate::rules::tables::{Corrections, EffectMask};
use crate::space::Wall;
use crate::state::rows::{
    Birth, Blocker, Cast, Cooldown, Flight, Goal, Instance, Path, Projectile, Push, Stage,
    UserData, WaitingOrder, Walk,
};
use crate::state::{Event, EventLog, State, Store, Value};
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, EffectId, Entity, Player, TagId, Team, Tick, UnitId,
};

/// A world that can only be read. A [`World`](crate::World) dereferences to one.
///
/// No read changes anything. A stale handle reads as `None`, `false` or empty, and so does an id
/// beyond those of the world's rules.
#[derive(Clone, Debug)]
pub struct View {
    pub(crate) state: State,
    pub(crate) events: EventLog,
    /// Neither saved nor hashed.
    pub(crate) corrections: Corrections,
}

impl View {
    pub(crate) fn new(state: State) -> Self {
        Self { state, events: EventLog::default(), corrections: Corrections::CURRENT }
    }

    /// The rules that it runs on.
    pub fn rules(&self) -> &Rules {
        self.state.rules()
    }

    /// The tick that is running, or that ran last. A new world is at 0.
    pub fn tick(&self) -> Tick {
        self.state.tick()
    }

    /// The seed of its chance.
    pub fn seed(&self) -> u64 {
        self.state.clock.seed
    }

    /// What happened on the last tick and in spawns since, in order. A restore or a load empties it.
    #[inline]
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        self.events.iter()
    }

    /// Who was teleported on the last tick, and so should not be drawn gliding. It is emptied
    /// with the events.
    pub(crate) fn teleported(&self) -> &[Entity] {
        &self.events.teleported
    }

    /// Every entity, living or dead, in entity order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.state.entities()
    }

    /// How many entities there are.
    pub fn entity_count(&self) -> usize {
        self.state.entity_count() as usize
    }

    /// Whether it is in the world.
    pub fn exists(&self, entity: Entity) -> bool {
        self.state.exists(entity)
    }

    /// Whether it is in the world and not dead.
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.state.is_alive(entity)
    }

    /// Whether it is alive, with no cast, walk or waiting order.
    pub fn is_idle(&self, entity: Entity) -> bool {
        self.state.is_idle(entity)
    }

    /// Its team.
    pub fn team(&self, entity: Entity) -> Option<Team> {
        self.state.identity(entity).map(|identity| identity.team)
    }

    /// The player that it belongs to.
    pub fn player(&self, entity: Entity) -> Option<Player> {
        self.state.identity(entity)?.player
    }

    /// The kind of unit that it was spawned as.
    pub fn unit(&self, entity: Entity) -> Option<UnitId> {
        self.state.get::<Birth>(self.state.index_of(entity)?)?.unit
    }

    /// Who summoned it.
    pub fn summoner(&self, entity: Entity) -> Option<Entity> {
        self.state.summoner(entity)
    }

    /// The number that the game keeps on it, which starts at 0.
    pub fn user_data(&self, entity: Entity) -> Option<u64> {
        Some(self.state.get::<UserData>(self.state.index_of(entity)?).map_or(0, |row| row.data))
    }

    #[inline]
    fn value(&self, entity: Entity, attribute: AttributeId) -> Option<Value> {
        self.rules().tables().attributes.get(attribute)?;
        Some(self.state.value(self.state.index_of(entity)?, attribute))
    }

    /// An attribute before held modifiers.
    #[inline]
    pub fn base(&self, entity: Entity, attribute: AttributeId) -> Option<Num> {
        self.value(entity, attribute).map(|value| value.base)
    }

    /// An attribute after held modifiers.
    #[inline]
    pub fn current(&self, entity: Entity, attribute: AttributeId) -> Option<Num> {
        self.value(entity, attribute).map(|value| value.current)
    }

    /// How much of an attribute the game, its cast and those that it pays for hold back.
    pub fn reserved(&self, entity: Entity, attribute: AttributeId) -> Option<Num> {
        self.rules().tables().attributes.get(attribute)?;
        let (state, index) = (&self.state, self.state.index_of(entity)?);
        Some(
            (state.reserved_by_game(index, attribute)
                + state.reserved_by_casts(entity, attribute, None))
            .settled(),
        )
    }

    /// Whether it has the tag, or one under it.
    pub fn has_tag(&self, entity: Entity, tag: TagId) -> bool {
        self.rules().tables().tags.get(tag).is_some()
            && self.state.index_of(entity).is_some_and(|index| self.state.has(index, tag))
    }

    /// Its tags, loose or granted, by name.
    pub fn tags(&self, entity: Entity) -> impl Iterator<Item = TagId> {
        self.state.index_of(entity).into_iter().flat_map(|index| self.state.tags(index))
    }

    /// Its instances of effects, oldest first.
    pub fn effects(&self, entity: Entity) -> impl Iterator<Item = ActiveEffect> {
        let held = self.state.index_of(entity).into_iter().flat_map(|index| self.state.held(index));
        held.map(|(_, instance)| self.describe(instance))
    }

    pub(crate) fn describe(&self, instance: &Instance) -> ActiveEffect {
        let effect = &self.rules().tables().effects[instance.effect];
        ActiveEffect {
            effect: instance.effect,
            source: instance.source,
            ability: instance.ability,
            stacks: instance.stacks.into(),
            timer: Timer::until(instance.ends, instance.duration_ticks(effect), self.tick()),
            active: instance.is_active(),
            shield: effect.absorb.as_ref().map(|_| instance.extras.shield),
            key: instance.extras.memory.key,
            uses: instance.extras.memory.uses.iter().map(|uses| uses.1).min(),
        }
    }

    /// Its stacks of an effect, summed over instances.
    pub fn stacks(&self, entity: Entity, effect: EffectId) -> Option<u32> {
        self.rules().tables().effects.get(effect)?;
        let held = self.state.held_of(self.state.index_of(entity)?, effect);
        Some(held.fold(0, |sum: u32, (_, instance)| sum.saturating_add(instance.stacks.into())))
    }

    /// The abilities that it holds, by name, each with its level.
    pub fn abilities(&self, entity: Entity) -> Vec<(AbilityId, Num)> {
        let grants =
            self.state.index_of(entity).into_iter().flat_map(|index| self.state.grants(index));
        let mut abilities: Vec<_> = grants.collect();
        abilities.sort_unstable_by_key(|&(ability, level)| (ability, core::cmp::Reverse(level)));
        abilities.dedup_by_key(|&mut (ability, _)| ability);
        abilities
    }

    /// The charge of an ability that is now coming back, or a shared key that is running. With
    /// `cooldown_counts`, its ticks are those signals.
    pub fn cooldown(&self, entity: Entity, cooldown: impl Into<CooldownId>) -> Option<Timer> {
        let row = self.state.get::<Cooldown>((self.state.index_of(entity)?, cooldown.into()))?;
        let counted = || Timer::until(row.counts_left, row.total_ticks, 0);
        Timer::until(row.ready, row.total_ticks, self.tick()).or_else(counted)
    }

    /// Its running cast.
    pub fn cast(&self, entity: Entity) -> Option<CastStatus> {
        let cast = self.state.get::<Cast>(self.state.index_of(entity)?)?;
        let (phase, ends) = match &cast.stage {
            Stage::Winding { releases } => (CastPhase::Windup, *releases),
            Stage::Holding { releases, .. } => (CastPhase::Hold, *releases),
            Stage::Released { deliveries, channel_ends, completes, .. } => {
                match deliveries.last().map_or(0, |last| last.due).max(*channel_ends) {
                    delivered if delivered > self.tick() => (CastPhase::Channel, delivered),
                    _ => (CastPhase::Recovery, *completes),
                }
            }
        };
        Some(CastStatus {
            ability: cast.ability,
            target: cast.aim.targets.first().copied(),
            point: cast.aim.point,
            phase,
            elapsed_ticks: self.tick().saturating_sub(cast.started),
            timer: Timer::until(ends, ends.saturating_sub(cast.started), self.tick()),
        })
    }

    /// The ability of its order that is buffered, kept, or walking into range.
    pub fn waiting_ability(&self, entity: Entity) -> Option<AbilityId> {
        Some(self.state.waiting_orders(self.state.index_of(entity)?).next()?.activation.ability)
    }

    /// Where it is.
    pub fn position(&self, entity: Entity) -> Option<Point> {
        self.state.position(entity)
    }

    /// Which way it faces, in degrees counter-clockwise from +x, from 0 to under 360.
    pub fn facing(&self, entity: Entity) -> Option<Num> {
        Some(self.state.body(self.state.index_of(entity)?).facing.degrees())
    }

    /// The size of its body.
    pub fn radius(&self, entity: Entity) -> Option<Num> {
        self.state.index_of(entity)?;
        Some(self.unit(entity).map_or(Num::ZERO, |unit| self.rules().tables().units[unit].radius))
    }

    /// Where it is being pushed to, or else where it is walking next.
    pub fn destination(&self, entity: Entity) -> Option<Point> {
        let index = self.state.index_of(entity)?;
        if let Some(push) = self.state.get::<Push>(index) {
            return Some(self.position(entity)?.offset(push.heading, push.left));
        }
        let walk = self.state.get::<Walk>(index)?;
        let corner = self.state.get::<Path>(index).and_then(|path| path.corners.first());
        corner.or(walk.waypoints.get(walk.passed as usize)).copied().or_else(|| match walk.goal {
            Goal::Arrive => None,
            Goal::Steer { way } => {
                Some(self.position(entity)?.plus(Point::default().to(way)).clamped())
            }
            Goal::Chase { quarry, .. } | Goal::Approach { target: Some(quarry), .. } => {
                self.position(quarry)
            }
            Goal::Approach { .. } => self.state.get::<WaitingOrder>(index)?.activation.aim.point,
        })
    }

    /// The walls.
    pub fn walls(&self) -> &[Wall] {
        self.state.walls().map_or(&[], |walls| walls.as_slice())
    }

    /// The wall that a unit is, where the latest motion phase placed it.
    pub fn wall(&self, entity: Entity) -> Option<Wall> {
        self.state.get::<Blocker>(self.state.index_of(entity)?)?.wall
    }

    /// The projectiles in flight, oldest first.
    pub fn projectiles(&self) -> impl Iterator<Item = ProjectileStatus> {
        self.state.store::<Projectile>().rows().map(|(number, projectile)| {
            let flight = self.state.get::<Flight>(number);
            ProjectileStatus {
                number,
                projectile: projectile.kind,
                source: projectile.context.source,
                target: projectile.aimed_at,
                launched: projectile.launched,
                position: flight.map(|flight| flight.position),
                heading: flight.map_or(Num::ZERO, |flight| flight.heading.degrees()),
            }
        })
    }

    /// The `active` cues of every instance, in entity order, and then of every projectile.
    pub fn active_cues(&self) -> impl Iterator<Item = ActiveCue> {
        let (state, rules) = (&self.state, self.rules().tables());
        let held = state
            .showing()
            .iter()
            .flat_map(|index| state.held_with(index, EffectMask::ACTIVE_CUES, 0));
        let of_effects = held.flat_map(move |(_, instance)| {
            rules.effects[instance.effect].cues.active.iter().map(move |&name| ActiveCue {
                name,
                owner: CueOwner::Effect(instance.effect),
                source: instance.source,
                ability: instance.ability,
                target: state.entity_at(instance.carrier),
                amount: Num::from_count(instance.stacks.into()),
                point: None,
            })
        });
        let of_projectiles =
            state.store::<Projectile>().rows().flat_map(move |(number, projectile)| {
                rules.projectiles[projectile.kind].cues.active.iter().map(move |&name| ActiveCue {
                    name,
                    owner: CueOwner::Projectile(projectile.kind, projectile.launched),
                    source: projectile.context.source,
                    ability: projectile.context.origin.ability,
                    target: projectile.aimed_at,
                    amount: Num::ZERO,
                    point: state.get::<Flight>(number).map(|flight| flight.position),
                })
            });
        of_effects.chain(of_projectiles)
    }
}
