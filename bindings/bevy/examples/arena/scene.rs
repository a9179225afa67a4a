//! The floor, the walls, and a look for each unit and projectile.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_lockcast::prelude::*;

use crate::look::{Meta, Shapes};
use crate::{Roles, SCALE};

const WALL: Color = Color::srgb(0.42, 0.5, 0.86);
const BAR_WIDTH: f32 = 40.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.035, 0.04, 0.075)))
        .add_systems(Startup, camera)
        .add_systems(Update, (floor.run_if(resource_added::<Sim>), bodies, plates, bars))
        .add_observer(dress_unit)
        .add_observer(dress_projectile)
        .add_observer(flash);
}

/// Low, to leave room for the action bar.
pub const CAMERA_HOME: Vec3 = Vec3::new(0.0, -45.0, 0.0);

fn camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 34.0 * SCALE, min_height: 21.5 * SCALE };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Msaa::Off, Projection::from(projection), AssetFocus));
}

fn floor(mut commands: Commands, sim: Res<Sim>, shapes: Res<Shapes>, plane: Res<Plane>) {
    let at = |x, y| Transform::from_xyz(x * SCALE, y * SCALE, -9.0);
    commands.spawn((shapes.sprite("glow", WALL.with_alpha(0.07), 24.0), at(0.0, 0.0)));
    commands.spawn((shapes.sprite("wave", WALL.with_alpha(0.03), 4.0), at(0.0, 0.0)));
    for (x, y) in (-7..=7).flat_map(|x| (-3..=3).map(move |y| (2.0 * x as f32, 2.0 * y as f32))) {
        commands.spawn((shapes.sprite("cross", WALL.with_alpha(0.1), 0.1), at(x, y)));
    }
    for wall in sim.walls() {
        let (from, to) = (plane.translation(wall.from), plane.translation(wall.to));
        let place = Transform::from_translation(from.midpoint(to).with_z(-8.0))
            .with_rotation(Quat::from_rotation_z((to - from).xy().to_angle()));
        for (width, alpha) in [(3.0, 1.0), (12.0, 0.04)] {
            let size = Vec2::new(from.distance(to) + 2.0, width);
            commands.spawn((Sprite::from_color(WALL.with_alpha(alpha), size), place));
        }
    }
}

/// A unit's shape, which flashes when it is hit.
#[derive(Component)]
struct Body {
    color: Color,
    flash: f32,
}

/// Holds a unit's bars upright, this far above it.
#[derive(Component)]
struct Plate(f32);

#[derive(Component)]
enum Bar {
    Life(lockcast::Entity),
    Cast(lockcast::Entity),
}

fn dress_unit(
    added: On<Add, SimEntity>,
    mut commands: Commands,
    units: Query<&SimEntity>,
    sim: Res<Sim>,
    shapes: Res<Shapes>,
) -> Result {
    let unit = **units.get(added.entity)?;
    let Some(meta) = sim.unit(unit).map(|kind| Meta::of(&sim, kind)) else { return Ok(()) };
    let Some(shape) = meta.text("shape") else { return Ok(()) };
    let (color, radius) = (meta.color(), sim.radius(unit).unwrap_or_default().to_f64() as f32);
    let mut entity = commands.entity(added.entity);
    entity.insert(Visibility::default());
    entity.with_child((shapes.sprite("glow", color.with_alpha(0.35), radius * 3.2), layer(-2.0)));
    entity.with_child((shapes.sprite(shape, color, radius * 1.15), Body { color, flash: 0.0 }));
    if sim.player(unit).is_some() {
        let color = if sim.hero() == Some(unit) { Color::WHITE } else { color.with_alpha(0.4) };
        entity.with_child((shapes.sprite("ring", color, radius * 1.5), layer(-1.0)));
    }
    if sim.rules().tag("Loot").is_ok_and(|loot| sim.has_tag(unit, loot)) {
        return Ok(());
    }
    let bar = |color, height, y, z| {
        let place = Transform::from_xyz(-BAR_WIDTH / 2.0, y, z);
        (Sprite::from_color(color, Vec2::new(BAR_WIDTH, height)), Anchor::CENTER_LEFT, place)
    };
    let life = if sim.player(unit).is_some() { crate::hud::LIFE } else { crate::hud::DANGER };
    entity.with_child((
        Plate(radius * SCALE + 16.0),
        layer(5.0),
        Visibility::default(),
        children![
            bar(Color::srgb(0.16, 0.17, 0.26), 4.0, 0.0, 0.0),
            (bar(life, 4.0, 0.0, 0.1), Bar::Life(unit)),
            (bar(crate::hud::GOLD, 3.0, 5.0, 0.1), Bar::Cast(unit)),
        ],
    ));
    Ok(())
}

fn dress_projectile(
    added: On<Add, SimProjectile>,
    mut commands: Commands,
    projectiles: Query<&SimProjectile>,
    sim: Res<Sim>,
    shapes: Res<Shapes>,
) -> Result {
    let meta = Meta::of(&sim, projectiles.get(added.entity)?.projectile);
    let trail = Transform::from_xyz(-14.0, 0.0, 1.0).with_scale(Vec3::new(2.4, 0.8, 1.0));
    commands.entity(added.entity).insert((
        Visibility::default(),
        children![
            (shapes.sprite("glow", meta.color(), 0.7), trail),
            (shapes.sprite(meta.text("shape").unwrap_or("disc"), meta.color(), 0.26), layer(2.0)),
        ],
    ));
    Ok(())
}

fn layer(z: f32) -> Transform {
    Transform::from_xyz(0.0, 0.0, z)
}

fn flash(event: On<SimEvent>, known: Res<SimEntities>, bodies: Query<(&ChildOf, &mut Body)>) {
    if event.kind == EventKind::Damaged {
        let unit = event.entity.and_then(|unit| known.get(unit));
        let hit = bodies.into_iter().filter(|(child, _)| Some(child.parent()) == unit);
        hit.for_each(|(_, mut body)| body.flash = 1.0);
    }
}

fn bodies(
    time: Res<Time>,
    bodies: Query<(&ChildOf, &mut Body, &mut Sprite, &mut Transform)>,
    dead: Query<(), With<Dead>>,
) {
    for (child, mut body, mut sprite, mut transform) in bodies {
        let color =
            if dead.contains(child.parent()) { Color::srgb(0.3, 0.3, 0.36) } else { body.color };
        sprite.color = color.mix(&Color::WHITE, body.flash);
        transform.scale = Vec3::splat(1.0 + 0.25 * body.flash);
        body.flash = (body.flash - 7.0 * time.delta_secs()).max(0.0);
    }
}

fn plates(
    plates: Query<(&ChildOf, &Plate, &mut Transform)>,
    units: Query<&Transform, Without<Plate>>,
) {
    for (child, plate, mut transform) in plates {
        let upright = units.get(child.parent()).map_or(Quat::IDENTITY, |it| it.rotation.inverse());
        (transform.rotation, transform.translation) =
            (upright, upright * Vec3::new(0.0, plate.0, 5.0));
    }
}

fn bars(sim: If<Res<Sim>>, bars: Query<(&Bar, &mut Transform)>) {
    for (bar, mut transform) in bars {
        transform.scale.x = match *bar {
            Bar::Life(unit) => {
                sim.read(Some(unit), "Health") / sim.read(Some(unit), "MaxHealth").max(1.0)
            }
            Bar::Cast(unit) => crate::hud::cast_progress(&sim, unit).unwrap_or(0.0),
        };
    }
}
