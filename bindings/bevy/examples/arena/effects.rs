//! What cues look like, floating numbers, and the camera's shake.

use std::f32::consts::TAU;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bevy::prelude::*;
use bevy_lockcast::prelude::*;
use lockcast::CuePhase;

use crate::hud::{DANGER, GOLD, LIFE};
use crate::look::{Meta, Shapes, number};
use crate::scene::CAMERA_HOME;

pub fn plugin(app: &mut App) {
    app.init_resource::<Shake>()
        .add_observer(dress_cue)
        .add_observer(float_number)
        .add_systems(Update, (animate, shake));
}

/// How far the camera is being thrown about, in pixels.
#[derive(Resource, Default)]
struct Shake(f32);

/// Grows, drifts and fades, and is then despawned. That is how the plugin learns that a cue is done.
#[derive(Component, Clone, Copy)]
struct Effect {
    age: f32,
    seconds: f32,
    grow: [f32; 2],
    spin: f32,
    velocity: Vec2,
    alpha: f32,
    fades: bool,
}

const STILL: Effect = Effect {
    age: 0.0,
    seconds: 0.25,
    grow: [1.0; 2],
    spin: 0.0,
    velocity: Vec2::ZERO,
    alpha: 1.0,
    fades: true,
};

/// It runs again when a cue is revised, as when its image has loaded.
fn dress_cue(
    inserted: On<Insert, SimCue>,
    mut commands: Commands,
    cues: Query<(&SimCue, &Transform, Has<Effect>)>,
    (sim, plane, shapes, server): (Res<Sim>, Res<Plane>, Res<Shapes>, Res<AssetServer>),
    mut shake: ResMut<Shake>,
) -> Result {
    let (cue, &(mut place), is_dressed) = cues.get(inserted.entity)?;
    if is_dressed || cue.missing_assets {
        return Ok(());
    }
    let meta = Meta::of(&sim, cue.name);
    let (color, radius) = (meta.color(), meta.number("size").unwrap_or(cue.amount.to_f64() as f32));
    let grow = |end: usize| number(meta.get("grow")?.as_list()?.get(end)?);
    let effect = Effect {
        seconds: meta.number("seconds").unwrap_or(STILL.seconds),
        grow: [0, 1].map(|end| grow(end).unwrap_or(1.0)),
        spin: meta.number("spin").unwrap_or(0.0),
        alpha: color.alpha(),
        fades: meta.get("warns").is_none(),
        ..STILL
    };
    if let Some(point) = cue.point.filter(|_| meta.get("aimed").is_some()) {
        let way = plane.translation(point) - place.translation;
        place.rotation = Quat::from_rotation_z(way.xy().to_angle());
    }
    place.translation.z =
        if cue.phase == Some(CuePhase::Active) || !effect.fades { -3.0 } else { 3.0 };

    let mut entity = commands.entity(inserted.entity);
    entity.insert((effect, place));
    if let Some(shape) = meta.text("shape") {
        entity.insert(shapes.sprite(shape, color, radius));
    } else if let Some(image) = meta.text("image") {
        entity.insert(Sprite {
            image: server.load(image.to_owned()),
            ..shapes.sprite("", color, radius)
        });
    }
    if !effect.fades {
        let filling = Effect { grow: [0.0, 1.0], ..effect };
        entity.with_child((
            shapes.sprite("wave", color, radius),
            filling,
            Transform::from_scale(Vec3::ZERO),
        ));
    }

    let sparks =
        meta.number("sparks").unwrap_or(0.0).min(100.0) as u32 * if cue.crit { 3 } else { 1 };
    for spark in 0..sparks {
        let [angle, speed] = [1, 2].map(|which| scatter(inserted.entity, 2 * spark + which));
        let velocity = Vec2::from_angle(angle * TAU) * (0.3 + speed) * (300.0 + 110.0 * radius);
        let effect = Effect { seconds: 0.3 + 0.3 * speed, grow: [1.0, 0.2], velocity, ..STILL };
        let place = place.with_rotation(Quat::from_rotation_z(angle * TAU));
        commands.spawn((Sprite::from_color(color, Vec2::new(12.0, 3.5)), place, effect));
    }
    shake.0 = shake.0.max(meta.number("shake").unwrap_or(0.0));
    Ok(())
}

/// From 0 to 1, with no pattern that the eye can see.
fn scatter(entity: Entity, draw: u32) -> f32 {
    (BuildHasherDefault::<DefaultHasher>::new().hash_one((entity, draw)) % 1000) as f32 / 1000.0
}

fn float_number(
    event: On<SimEvent>,
    mut commands: Commands,
    (sim, known): (Res<Sim>, Res<SimEntities>),
    places: Query<&Transform>,
) {
    let amount = (event.amount + event.overkill).round();
    let Some(unit) = event.entity.filter(|_| amount >= Num::from(2)) else { return };
    let (text, color, size) = match event.kind {
        EventKind::Healed => (format!("+{amount}"), LIFE, 20.0),
        EventKind::Damaged if sim.player(unit).is_some() => (format!("-{amount}"), DANGER, 20.0),
        EventKind::Damaged if event.crit => (format!("{amount}!"), GOLD, 30.0),
        EventKind::Damaged => (amount.to_string(), Color::WHITE, 20.0),
        _ => return,
    };
    let Some(at) = known.get(unit).and_then(|it| places.get(it).ok()) else { return };
    let place = Transform::from_translation(at.translation + Vec3::new(0.0, 44.0, 9.0));
    let mut number =
        commands.spawn((Text2d(text), TextFont::from_font_size(size), TextColor(color), place));
    let velocity = Vec2::new(240.0 * scatter(number.id(), 0) - 120.0, 200.0);
    number.insert(Effect { seconds: 0.9, grow: [1.4, 1.0], velocity, ..STILL });
}

type Tint<'a> = (Option<&'a mut Sprite>, Option<&'a mut TextColor>);
type Life<'a> = (&'a mut Effect, Option<&'a SimCue>, Has<Fading>);

fn animate(
    mut commands: Commands,
    time: Res<Time>,
    effects: Query<(Entity, Life, &mut Transform, Tint)>,
) {
    for (entity, (mut effect, cue, is_fading), mut transform, (sprite, text)) in effects {
        let progress = (effect.age / effect.seconds).min(1.0);
        if progress == 1.0 {
            commands.entity(entity).try_despawn();
        } else if is_fading || cue.is_none_or(|cue| cue.phase != Some(CuePhase::Active)) {
            effect.age += time.delta_secs();
        }
        let eased = if effect.fades { 1.0 - (1.0 - progress).powi(3) } else { progress };
        transform.scale = Vec3::splat(effect.grow[0].lerp(effect.grow[1], eased));
        transform.rotate_z(effect.spin * TAU * time.delta_secs());
        transform.translation += (effect.velocity * time.delta_secs()).extend(0.0);
        effect.velocity *= (-5.0 * time.delta_secs()).exp();
        let alpha = effect.alpha * if effect.fades { 1.0 - progress * progress } else { 1.0 };
        sprite.into_iter().for_each(|mut sprite| sprite.color.set_alpha(alpha));
        text.into_iter().for_each(|mut text| text.set_alpha(alpha));
    }
}

fn shake(
    time: Res<Time>,
    mut shake: ResMut<Shake>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let phase = time.elapsed_secs_wrapped() * 60.0;
    camera.translation = CAMERA_HOME + Vec3::new(phase.sin(), (1.3 * phase).cos(), 0.0) * shake.0;
    shake.0 *= (-10.0 * time.delta_secs()).exp();
}
