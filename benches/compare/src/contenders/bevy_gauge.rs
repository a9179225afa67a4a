//! Churn and rich churn on `bevy_gauge`, called straight on the ECS world so that no schedule is
//! timed.

use bevy::app::App;
use bevy::ecs::entity::Entity;
use bevy::ecs::system::SystemState;
use bevy_gauge::prelude::{Attributes, AttributesMut, AttributesPlugin, Modifier, ReduceFn};

use super::countdown::{Due, Effect, count_down};
use super::rich::{Guard, mitigated_hit};
use super::{
    ADDED, ARMOR, ATTRIBUTES, BUFF, Contender, FIRST_MODIFIED, HEALTH, LANDINGS, MAX_HEALTH,
    MULTIPLIED, POWER,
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
        Self::with_guard_on(count, None)
    }

    /// `guarded` is the attribute, if any, that has a part for what is added after its product.
    fn with_guard_on(count: usize, guarded: Option<&str>) -> Self {
        let mut app = App::new();
        app.add_plugins(AttributesPlugin);
        let world = app.world_mut();
        let entities: Vec<Entity> =
            (0..count).map(|_| world.spawn(Attributes::new()).id()).collect();
        let mut access = SystemState::<AttributesMut>::new(world);
        let mut attributes = access.get_mut(world).unwrap();
        let units = entities.into_iter().enumerate().map(|(at, entity)| {
            set_up(&mut attributes, entity, guarded);
            (entity, (0..8).map(|_| Effect::lasting(())).chain(Effect::periodics(at)).collect())
        });
        let units = units.collect();
        Self { app, access, units }
    }
}

fn set_up(attributes: &mut AttributesMut, entity: Entity, guarded: Option<&str>) {
    let (plain, modified) = ATTRIBUTES.split_at(FIRST_MODIFIED);
    for &(name, base) in plain {
        attributes.flat_attribute(entity, name, base);
    }
    for &(name, base) in modified {
        let parts =
            [("added", ReduceFn::Sum), ("more", ReduceFn::Product), ("guard", ReduceFn::Sum)];
        let (parts, total) = if guarded == Some(name) {
            (&parts[..], "added * more + guard")
        } else {
            (&parts[..2], "added * more")
        };
        attributes.complex_attribute(entity, name, parts, total).unwrap();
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

pub struct RichUnits {
    plain: Units,
    guards: Vec<Guard>,
}

impl RichUnits {
    pub fn new(count: usize) -> Self {
        let guards = (0..count).map(|_| Guard::default()).collect();
        Self { plain: Units::with_guard_on(count, Some(ATTRIBUTES[ARMOR].0)), guards }
    }
}

impl Contender for RichUnits {
    fn tick(&mut self, picks: &[u32]) {
        let Units { app, access, units } = &mut self.plain;
        let mut attributes = access.get_mut(app.world_mut()).unwrap();
        for &pick in picks {
            let entity = units[pick as usize].0;
            let values = attributes.get_attributes(entity).unwrap();
            let [armor, power] = [ARMOR, POWER].map(|at| values.value(ATTRIBUTES[at].0));
            change(&mut attributes, entity, HEALTH, -mitigated_hit(armor));
            if let Some(armor) = self.guards[pick as usize].apply(power) {
                attributes.set_base(entity, "Armor.guard", armor);
            }
        }
        for ((entity, effects), guard) in units.iter_mut().zip(&mut self.guards) {
            count_down(effects, |due| {
                if let Due::Landing(which) = due {
                    change(&mut attributes, *entity, which, LANDINGS[which]);
                }
            });
            if guard.expires() {
                attributes.set_base(*entity, "Armor.guard", 0.0);
            }
        }
    }

    fn values(&mut self, entity: usize) -> [f64; 8] {
        self.plain.values(entity)
    }

    fn is_guarded(&self, entity: usize) -> bool {
        self.guards[entity].grants_tag()
    }
}
