//! Reading a world, whoever holds it.

use lockcast::def::Blocks;
use lockcast::net::Simulation;
use lockcast::*;
use wasm_bindgen::JsValue;

use crate::call::Call;
use crate::fault::{Answer, Fault};
use crate::game::{Hosted, LENT};
use crate::handles::{AnyHandle, Owned, wrong_class};
use crate::input::{FromJs, property};
use crate::output::{List, decimal};
use crate::{replay, session};

/// Whatever holds a world. A callback's view has no holder, and means the world that is lent.
pub struct Holder(Option<AnyHandle>);

impl FromJs for Holder {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        match property(value, "is_lent").as_bool() {
            Some(true) => Ok(Self(None)),
            _ => AnyHandle::from_js(value, rules).map(Some).map(Self),
        }
    }
}

impl Holder {
    pub fn is_lent(&self) -> bool {
        self.0.is_none()
    }

    pub fn with_hosted<T>(
        &self,
        read: impl FnOnce(&Hosted) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let outside =
            || Fault::new("busy", "in the middle of a tick, a world has only its plain reads");
        let handle = self.0.as_ref().ok_or_else(outside)?;
        let (world, session, playback) =
            (handle.of::<Hosted>(), handle.of::<session::Joined>(), handle.of::<replay::Playing>());
        let hosted = match (&world, &session, &playback) {
            (Some(world), ..) => world.read()?,
            (_, Some(session), _) => std::cell::Ref::map(session.read()?, session::Joined::hosted),
            (.., Some(playback)) => std::cell::Ref::map(playback.read()?, replay::Playing::hosted),
            _ => return Err(wrong_class()),
        };
        read(&hosted)
    }

    pub fn with_view(&self, read: &mut dyn FnMut(&View) -> Answer) -> Answer {
        match self.0 {
            Some(_) => self.with_hosted(|hosted| read(hosted.world())),
            None if LENT.is_set() => LENT.with(read),
            None => Err(Fault::new("freed", "this view lasts only as long as its callback")),
        }
    }
}

pub fn call(call: &Call) -> Answer {
    call.take::<Holder>("this")?.with_view(&mut |world| read(call.under(world.rules()), world))
}

fn read(call: &Call, world: &View) -> Answer {
    /// A number for each entity, or NaN. With no list, they are all the world's.
    fn column(
        world: &View,
        entities: Option<Vec<Entity>>,
        read: &dyn Fn(Entity) -> Option<Num>,
    ) -> Vec<f64> {
        let entities = entities.unwrap_or_else(|| world.entities().collect());
        entities.into_iter().map(|entity| read(entity).map_or(f64::NAN, decimal)).collect()
    }
    answer! { call;
        rules() => Owned(world.rules().clone()),
        tick() => world.tick(),
        seed() => world.seed(),
        events(kinds: Option<Vec<EventKind>>) =>
            List(world.events().filter(move |it| kinds.as_ref().is_none_or(|kinds| kinds.contains(&it.kind)))),
        entities() => call.give(&world.entities().map(Entity::to_bits).collect::<Vec<_>>()[..])?,
        entity_count() => world.entity_count(),
        exists(entity: Entity) => world.exists(entity),
        is_alive(entity: Entity) => world.is_alive(entity),
        is_idle(entity: Entity) => world.is_idle(entity),
        is_hidden(entity: Entity) => world.is_hidden(entity),
        is_targetable(entity: Entity) => world.is_targetable(entity),
        is_paused(entity: Entity) => world.is_paused(entity),
        team(entity: Entity) => world.team(entity),
        player(entity: Entity) => world.player(entity),
        unit(entity: Entity) => world.unit(entity),
        summoner(entity: Entity) => world.summoner(entity),
        user_data(entity: Entity) => world.user_data(entity),
        linked(entity: Entity, name: Name) => world.linked(entity, name),
        attached_to(entity: Entity) => world.attached_to(entity),
        base(entity: Entity, attribute: AttributeId) => world.base(entity, attribute),
        current(entity: Entity, attribute: AttributeId) => world.current(entity, attribute),
        reserved(entity: Entity, attribute: AttributeId) => world.reserved(entity, attribute),
        minimum(entity: Entity, attribute: AttributeId) => world.minimum(entity, attribute),
        maximum(entity: Entity, attribute: AttributeId) => world.maximum(entity, attribute),
        explain(entity: Entity, attribute: AttributeId) => world.explain(entity, attribute),
        has_tag(entity: Entity, tag: TagId) => world.has_tag(entity, tag),
        tags(entity: Entity) => List(world.tags(entity)),
        effects(entity: Entity) => List(world.effects(entity)),
        describe_effects(entity: Entity) => List(world.describe_effects(entity)),
        stacks(entity: Entity, effect: EffectId) => world.stacks(entity, effect),
        var(entity: Entity, effect: EffectId, name: Name) => world.var(entity, effect, name),
        abilities(entity: Entity) => world.abilities(entity),
        cooldown(entity: Entity, cooldown: CooldownId) => world.cooldown(entity, cooldown),
        cast(entity: Entity) => world.cast(entity),
        waiting_ability(entity: Entity) => world.waiting_ability(entity),
        position(entity: Entity) => world.position(entity),
        facing(entity: Entity) => world.facing(entity),
        radius(entity: Entity) => world.radius(entity),
        destination(entity: Entity) => world.destination(entity),
        age(entity: Entity) => world.age(entity),
        is_moving(entity: Entity) => world.is_moving(entity),
        travelled(entity: Entity) => world.travelled(entity),
        last_released(entity: Entity) => world.last_released(entity),
        wall(entity: Entity) => world.wall(entity),
        walls() => List(world.walls().iter().copied()),
        projectiles() => List(world.projectiles()),
        active_cues() => List(world.active_cues()),
        path(from: Point, to: Point, radius: Num) => world.path(from, to, radius),
        ray_cast(from: Point, to: Point, what: Blocks) => world.ray_cast(from, to, what),
        within(centre: Point, radius: Num) => world.within(centre, radius),
        positions(entities: Option<Vec<Entity>>) => {
            let entities = entities.unwrap_or_else(|| world.entities().collect());
            let place = |entity| world.position(entity).map_or([f64::NAN; 2], Point::to_f64);
            call.give(&entities.into_iter().flat_map(place).collect::<Vec<_>>()[..])?
        },
        facings(entities: Option<Vec<Entity>>) => call.give(&column(world, entities, &|it| world.facing(it))[..])?,
        currents(attribute: AttributeId, entities: Option<Vec<Entity>>) =>
            call.give(&column(world, entities, &|it| world.current(it, attribute))[..])?,
        bases(attribute: AttributeId, entities: Option<Vec<Entity>>) =>
            call.give(&column(world, entities, &|it| world.base(it, attribute))[..])?,
    }
}

/// The reads that need a whole world, between ticks.
pub fn ask(call: &Call) -> Answer {
    call.take::<Holder>("this")?.with_hosted(|Hosted(hosted)| {
        let (world, game) = (&hosted.world, &hosted.game);
        answer! { call.under(world.rules());
            checksum() => world.checksum(),
            snapshot() => call.give(&world.snapshot()[..])?,
            snapshot_with_rules() => call.give(&world.snapshot_with_rules()[..])?,
            diff(other: Holder) => other.with_hosted(|other| Ok(world.diff(other.world())))?,
            preview(order: Command) => world.preview_with(order, game)?,
            action_bar(unit: Entity) => world.action_bar_with(unit, game)?,
            describe(caster: Entity, ability: AbilityId, level: inspect::Level, target: Option<Entity>) =>
                world.describe_with(caster, ability, level, target, game)?,
            is_visible(looker: Entity, target: Entity) => world.is_visible_with(looker, target, game)?,
            bot_order(unit: Entity) => world.bot_order_with(unit, game)?,
        }
    })
}
