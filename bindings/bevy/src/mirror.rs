//! A Bevy entity for each entity and projectile of the match.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use lockcast::present::Pose;
use lockcast::{Point, ProjectileStatus, Subject};

use crate::Sim;

/// Stands for one of the match's entities. Observe its being added to give it a look.
///
/// The plugin sets its translation on the [`Plane`] and its rotation, and despawns it with the
/// entity. Its height and scale are the game's. If it is a unit, its `Name` is its kind's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref)]
#[require(Transform)]
#[component(immutable)]
pub struct SimEntity(pub lockcast::Entity);

/// Stands for a projectile in flight, as a [`SimEntity`] does for an entity.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref)]
#[require(Transform)]
pub struct SimProjectile(pub ProjectileStatus);

/// Marks a [`SimEntity`] while it is dead.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Dead;

/// Marks a [`SimEntity`] while it is inside another, and so is not to be drawn.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Hidden;

/// What is kept up on each [`SimEntity`].
type Mirrored = (&'static mut Transform, Has<Dead>, Has<Hidden>);

/// How the match's plane lies in Bevy's space.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// For 2D: x and y are Bevy's, times this scale. It is the default, with 1.
    Upright(f32),
    /// For 3D: y is Bevy's -z, and both are times this scale.
    Ground(f32),
}

impl Default for Plane {
    fn default() -> Self {
        Self::Upright(1.0)
    }
}

impl Plane {
    /// Where a point is in Bevy's space.
    pub fn translation(self, point: Point) -> Vec3 {
        self.moved(Vec3::ZERO, point.to_f64())
    }

    /// The point that is under a place in Bevy's space, such as the cursor's.
    pub fn point(self, translation: Vec3) -> Point {
        let flat = match self {
            Self::Upright(scale) => translation.xy() / scale,
            Self::Ground(scale) => Vec2::new(translation.x, -translation.z) / scale,
        };
        Point::from_f64(flat.x.into(), flat.y.into())
    }

    /// Keeps the height.
    pub(crate) fn moved(self, from: Vec3, [x, y]: [f64; 2]) -> Vec3 {
        match self {
            Self::Upright(scale) => Vec3::new(x as f32 * scale, y as f32 * scale, from.z),
            Self::Ground(scale) => Vec3::new(x as f32 * scale, from.y, -y as f32 * scale),
        }
    }

    /// Its +x comes to face the way that the pose does.
    fn posed(self, transform: Transform, pose: Option<Pose>) -> Transform {
        let Some(pose) = pose else { return transform };
        let up = if matches!(self, Self::Upright(_)) { Vec3::Z } else { Vec3::Y };
        Transform {
            translation: self.moved(transform.translation, [pose.x, pose.y]),
            rotation: Quat::from_axis_angle(up, pose.facing.to_radians() as f32),
            ..transform
        }
    }
}

/// Finds the Bevy entity that stands for one of the match's.
#[derive(Resource, Debug, Default)]
pub struct SimEntities {
    entities: HashMap<lockcast::Entity, Entity>,
    /// By number.
    projectiles: HashMap<u64, Entity>,
}

impl SimEntities {
    /// Its [`SimEntity`]. Observers of an entity's last events and cues can still find it.
    pub fn get(&self, entity: lockcast::Entity) -> Option<Entity> {
        self.entities.get(&entity).copied()
    }
}

fn name(sim: &Sim, subject: Option<impl Into<Subject>>) -> Name {
    Name::new(subject.and_then(|it| sim.rules().name(it)).unwrap_or_default().to_owned())
}

pub(crate) fn entities(
    mut commands: Commands,
    sim: Res<Sim>,
    plane: Res<Plane>,
    mut known: ResMut<SimEntities>,
    mut mirrors: Query<Mirrored, With<SimEntity>>,
) {
    for entity in sim.entities() {
        let pose = sim.shown.motion.entity(entity);
        let found = known.get(entity).and_then(|id| Some((id, mirrors.get_mut(id).ok()?)));
        let (id, was_dead, was_hidden) = match found {
            Some((id, (mut transform, was_dead, was_hidden))) => {
                transform.set_if_neq(plane.posed(*transform, pose));
                (id, was_dead, was_hidden)
            }
            None => {
                let transform = plane.posed(Transform::IDENTITY, pose);
                let id =
                    commands.spawn((SimEntity(entity), name(&sim, sim.unit(entity)), transform));
                known.entities.insert(entity, id.id());
                (id.id(), false, false)
            }
        };
        mark::<Dead>(commands.entity(id), was_dead, !sim.is_alive(entity));
        mark::<Hidden>(commands.entity(id), was_hidden, sim.is_hidden(entity));
    }
}

fn mark<M: Component + Default>(mut entity: EntityCommands, has: bool, should_have: bool) {
    match (has, should_have) {
        (false, true) => _ = entity.try_insert(M::default()),
        (true, false) => _ = entity.try_remove::<M>(),
        _ => {}
    }
}

pub(crate) fn projectiles(
    mut commands: Commands,
    sim: Res<Sim>,
    plane: Res<Plane>,
    mut known: ResMut<SimEntities>,
    mut mirrors: Query<(&mut Transform, &mut SimProjectile, &Name)>,
) {
    let mut earlier = std::mem::take(&mut known.projectiles);
    for status in sim.projectiles() {
        let pose = sim.shown.motion.projectile(&status);
        let kind = sim.rules().name(status.projectile);
        let id = earlier.get(&status.number).copied();
        // A rollback may have given its number to another.
        let found = (id.and_then(|id| Some((id, mirrors.get_mut(id).ok()?)))).filter(
            |(_, (_, was, name))| was.source == status.source && Some(name.as_str()) == kind,
        );
        let id = match found {
            Some((id, (mut transform, mut was, _))) => {
                transform.set_if_neq(plane.posed(*transform, pose));
                was.set_if_neq(SimProjectile(status));
                earlier.remove(&status.number);
                id
            }
            None => {
                let (name, transform) =
                    (name(&sim, Some(status.projectile)), plane.posed(Transform::IDENTITY, pose));
                commands.spawn((SimProjectile(status), name, transform)).id()
            }
        };
        known.projectiles.insert(status.number, id);
    }
    earlier.into_values().for_each(|id| try_despawn(&mut commands, id));
}

pub(crate) fn despawn(mut commands: Commands, sim: Res<Sim>, mut known: ResMut<SimEntities>) {
    let gone = known.entities.extract_if(|&entity, _| !sim.exists(entity));
    gone.for_each(|(_, id)| try_despawn(&mut commands, id));
}

/// The game may have despawned it already.
pub(crate) fn try_despawn(commands: &mut Commands, entity: Entity) {
    if let Ok(mut entity) = commands.get_entity(entity) {
        entity.try_despawn();
    }
}
