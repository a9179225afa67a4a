//! A hero casts a fireball wherever you click.

use bevy::prelude::*;
use bevy_lockcast::prelude::*;
use lockcast::Spawn;

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins(LockcastPlugin::new(["spell.toml"], set_up).link(Link::alone()))
        .insert_resource(Plane::Upright(40.0))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, (cast, report))
        .add_observer(dress_unit)
        .add_observer(dress_projectile)
        .add_observer(|died: On<Add, Dead>, mut commands: Commands| {
            commands.entity(died.entity).insert(Visibility::Hidden);
        })
        .run();
}

fn set_up(world: &mut lockcast::World, _players: lockcast::Player) -> Result {
    let rules = world.rules().clone();
    world.spawn(Spawn::unit(rules.unit("Hero")?).team(1).player(0).at([-5, 0]))?;
    world.spawn(Spawn::unit(rules.unit("Dummy")?).team(2).at([5, 0]))?;
    Ok(())
}

fn dress_unit(added: On<Add, SimEntity>, mut commands: Commands) {
    commands.entity(added.entity).insert(Sprite::from_color(Color::WHITE, Vec2::splat(40.0)));
}

fn dress_projectile(added: On<Add, SimProjectile>, mut commands: Commands) {
    let orange = Color::srgb(1.0, 0.5, 0.1);
    commands.entity(added.entity).insert(Sprite::from_color(orange, Vec2::new(24.0, 10.0)));
}

fn cast(
    sim: If<Res<Sim>>,
    plane: Res<Plane>,
    mouse: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut orders: MessageWriter<SendOrder>,
) -> Result {
    if mouse.just_pressed(MouseButton::Left)
        && let Some(cursor) = window.cursor_position()
        && let Some(hero) = sim.entities().find(|&it| sim.player(it) == Some(sim.local_player()))
    {
        let point = plane.point(camera.0.viewport_to_world_2d(camera.1, cursor)?.extend(0.0));
        let order = Order::activate(hero, sim.rules().ability("Fireball")?).at_point(point);
        orders.write(SendOrder::new(order));
    }
    Ok(())
}

fn report(mut events: MessageReader<SimEvent>) {
    for event in events.read().filter(|event| event.kind == EventKind::Damaged) {
        info!("hit for {}", event.amount);
    }
}
