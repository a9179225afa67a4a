//! Churn on `bevy_gauge`, called straight on the ECS world so that no schedule is timed.

use bevy::app::App;
use bevy::ecs::entity::Entity;
use bevy::ecs::system::SystemState;
use bevy_gauge::prelude::{Attributes, AttributesMut, AttributesPlugin, Modifier, ReduceFn};

use super::countdown::{Due, Effect, count_down};
use super::{
    ADDED, ATTRIBUTES, BUFF, Contender, FIRST_MODIFIED, HEALTH, LANDINGS, MAX_HEALTH, MULTIPLIED,
};
use crate::workloads::HIT;

/// A product's modifiers are each one less than their factor.
const BUFF_SHARE: f32 = BUFF - 1.0;

pub struct Units {
    app: App,
    access: SystemState<AttributesMut<'static, 'static>>,
    units: Vec<(Entity, Vec<Effect<()>>)>,
}

impl Units {
    pub fn new(count: usize) -> Self {
        let mut app = App::new();
        app.add_plugins(AttributesPlugin);
        let world = app.world_mut();
        let entities: Vec<Entity> =
            (0..count).map(|_| world.spawn(Attributes::new()).id()).collect();
        let mut access = SystemState::<AttributesMut>::new(world);
        let mut attributes = access.get_mut(world).unwrap();
        let units = entities.into_iter().enumerate().map(|(at, entity)| {
            set_up(&mut attributes, entity);
            (entity, (0..8).map(|_| Effect::lasting(())).chain(Effect::periodics(at)).collect())
        });
        let units = units.collect();
        Self { app, access, units }
    }
}

fn set_up(attributes: &mut AttributesMut, entity: Entity) {
    let (plain, modified) = ATTRIBUTES.split_at(FIRST_MODIFIED);
    for &(name, base) in plain {
        attributes.flat_attribute(entity, name, base);
    }
    for &(name, base) in modified {
        let parts = [("added", ReduceFn::Sum), ("more", ReduceFn::Product)];
        attributes.complex_attribute(entity, name, &parts, "added * more").unwrap();
        attributes.add_modifier(entity, &format!("{name}.added"), base);
        attributes.add_modifier(entity, &format!("{name}.added"), ADDED);
        attributes.add_modifier(entity, &format!("{name}.more"), MULTIPLIED - 1.0);
    }
}

fn change(attributes: &mut AttributesMut, entity: Entity, attribute: usize, amount: f32) {
    let name = ATTRIBUTES[attribute].0;
    let max = if attribute == HEALTH {
        attributes.value(entity, ATTRIBUTES[MAX_HEALTH].0)
    } else {
        f32::MAX
    };
    let base = (attributes.value(entity, name) + amount).clamp(0.0, max);
    attributes.set_base(entity, name, base);
}

impl Contender for Units {
    fn tick(&mut self, picks: &[u32]) {
        let mut attributes = self.access.get_mut(self.app.world_mut()).unwrap();
        for &pick in picks {
            let (entity, effects) = &mut self.units[pick as usize];
            change(&mut attributes, *entity, HEALTH, -HIT as f32);
            attributes.add_modifier(*entity, "Speed.more", BUFF_SHARE);
            effects.push(Effect::buff(()));
        }
        for (entity, effects) in &mut self.units {
            count_down(effects, |due| match due {
                Due::Landing(which) => change(&mut attributes, *entity, which, LANDINGS[which]),
                Due::Expiry => {
                    attributes.remove_modifier(*entity, "Speed.more", &Modifier::Flat(BUFF_SHARE))
                }
            });
        }
    }

    fn values(&mut self, entity: usize) -> [f64; 8] {
        let attributes = self.app.world().get::<Attributes>(self.units[entity].0).unwrap();
        ATTRIBUTES.map(|(name, _)| attributes.value(name).into())
    }
}
