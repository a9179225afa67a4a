//! A Bevy entity for each cue that is playing.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use lockcast::CuePhase;
use lockcast::present::{CueChange, CueStep, Dispatch};

use crate::messages::tell;
use crate::mirror::try_despawn;
use crate::{Plane, Sim, SimEntities, SimEntity};

/// A cue that is playing. Observe its being added to give it a look or a sound, and despawn it
/// once it has played out. The plugin despawns one that is cancelled, evicted or 10 seconds old.
///
/// It starts at its projectile, its target, its point or its source: the first of those that it has.
/// An `active` one follows that until it is [`Fading`]. Its `Name` is the cue's.
#[derive(Component, Clone, Copy, Debug, Deref)]
#[require(Transform)]
pub struct SimCue(pub Dispatch);

/// Marks an `active` [`SimCue`] whose effect or projectile has ended.
#[derive(Component, Clone, Copy, Debug)]
pub struct Fading;

/// A step in the life of a cue. It is a message and an event.
#[derive(Message, Event, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct CueChanged {
    /// Its [`SimCue`], which the game may have despawned.
    pub entity: Entity,
    /// What happened.
    #[deref]
    pub change: CueChange,
}

/// Finds where cues are.
#[derive(SystemParam)]
pub(crate) struct Places<'w, 's> {
    plane: Res<'w, Plane>,
    known: Res<'w, SimEntities>,
    mirrors: Query<'w, 's, &'static Transform, With<SimEntity>>,
}

impl Places<'_, '_> {
    /// `from`, moved on the plane to the cue.
    fn of(&self, sim: &Sim, cue: &Dispatch, from: Vec3) -> Vec3 {
        let of = |entity: Option<_>| {
            let transform = self.mirrors.get(self.known.get(entity?)?).ok()?;
            Some(self.plane.point(transform.translation).to_f64())
        };
        let point = cue.point.map(|point| point.to_f64());
        let place = projectile_place(sim, cue)
            .or_else(|| of(cue.target))
            .or(point)
            .or_else(|| of(cue.source));
        place.map_or(from, |place| self.plane.moved(from, place))
    }
}

pub(crate) fn play(
    mut commands: Commands,
    mut sim: ResMut<Sim>,
    time: Res<Time>,
    places: Places,
    cues: Query<(), With<SimCue>>,
) {
    let (confirmed, shown) = (sim.confirmed_tick(), &mut sim.shown);
    for (&id, _) in shown.cue_entities.iter().filter(|&(_, &entity)| !cues.contains(entity)) {
        shown.cues.finish(id);
    }
    shown.cues.confirm(confirmed);
    shown.cues.update(time.delta());
    for change @ CueChange { id, step, dispatch, .. } in Vec::from_iter(shown.cues.drain()) {
        if step == CueStep::Started {
            let name = Name::new(sim.rules().name(dispatch.name).unwrap_or_default().to_owned());
            let transform = Transform::from_translation(places.of(&sim, &dispatch, Vec3::ZERO));
            let entity = commands.spawn((SimCue(dispatch), name, transform)).id();
            sim.shown.cue_entities.insert(id, entity);
        }
        let Some(&entity) = sim.shown.cue_entities.get(&id) else { continue };
        match (step, commands.get_entity(entity)) {
            (CueStep::Revised, Ok(mut entity)) => _ = entity.try_insert(SimCue(dispatch)),
            (CueStep::Fading, Ok(mut entity)) => _ = entity.try_insert(Fading),
            _ => {}
        }
        tell(&mut commands, CueChanged { entity, change });
        if let CueStep::Ended(_) = step {
            sim.shown.cue_entities.remove(&id);
            try_despawn(&mut commands, entity);
        }
    }
}

type Following = (Without<Fading>, Without<SimEntity>);

pub(crate) fn follow(
    sim: Res<Sim>,
    places: Places,
    cues: Query<(&mut Transform, &SimCue), Following>,
) {
    for (mut transform, cue) in cues {
        if cue.phase == Some(CuePhase::Active) {
            transform.translation = places.of(&sim, cue, transform.translation);
        }
    }
}

/// Where the projectile is drawn, if the cue is one's.
fn projectile_place(sim: &Sim, cue: &Dispatch) -> Option<[f64; 2]> {
    cue.phase.and(cue.point)?;
    let projectile =
        sim.projectiles().find(|it| (it.source, it.position) == (cue.source, cue.point));
    sim.shown.motion.projectile(&projectile?).map(|pose| [pose.x, pose.y])
}
