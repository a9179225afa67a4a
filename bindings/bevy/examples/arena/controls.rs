//! Keys and the mouse, as orders.

use bevy::prelude::*;
use bevy_lockcast::prelude::*;
use lockcast::Decision;

use crate::Roles;
use crate::hud::{Notice, Slot};
use crate::look::Meta;

/// How often a held button gives its order again, in seconds.
const REPEAT: f32 = 0.1;

pub fn plugin(app: &mut App) {
    app.init_resource::<Cursor>().add_systems(Update, (aim, walk, cast).chain());
}

#[derive(Resource, Default)]
struct Cursor {
    point: Point,
    /// Whether a held button repeats on this frame.
    repeats: bool,
    since_repeat: f32,
}

fn aim(
    mut cursor: ResMut<Cursor>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    plane: Res<Plane>,
    time: Res<Time>,
) {
    let (camera, place) = *camera;
    if let Some(at) =
        window.cursor_position().and_then(|at| camera.viewport_to_world_2d(place, at).ok())
    {
        cursor.point = plane.point(at.extend(0.0));
    }
    cursor.repeats = cursor.since_repeat >= REPEAT;
    cursor.since_repeat =
        time.delta_secs() + if cursor.repeats { 0.0 } else { cursor.since_repeat };
}

fn walk(
    sim: If<Res<Sim>>,
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    cursor: Res<Cursor>,
    mut orders: MessageWriter<SendOrder>,
    mut was_steering: Local<bool>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let Some(hero) = sim.hero().filter(|&hero| sim.is_alive(hero)) else { return };
    let held = |any: [KeyCode; 2]| i32::from(keys.any_pressed(any));
    let x = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
    let way = Point::new(x, held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]));
    if way != Point::ZERO || *was_steering {
        // The link leaves out a steer that changes nothing.
        orders.write(SendOrder::new(Order::steer(hero, way)));
    } else if mouse.just_pressed(MouseButton::Right)
        || mouse.pressed(MouseButton::Right) && cursor.repeats
    {
        orders.write(SendOrder::new(Order::move_to(hero, cursor.point)));
    }
    *was_steering = way != Point::ZERO;
}

/// Each ability says in its `meta` which key casts it. A click on its slot does too.
fn cast(
    sim: If<Res<Sim>>,
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    cursor: Res<Cursor>,
    slots: Query<(&Slot, &Interaction)>,
    mut orders: MessageWriter<SendOrder>,
    mut notice: ResMut<Notice>,
) -> Result {
    let hovered =
        slots.iter().find(|(_, it)| **it != Interaction::None).map(|(slot, _)| slot.subject);
    let click = mouse.just_pressed(MouseButton::Left);
    for unit in [sim.seat(), sim.hero()].into_iter().flatten() {
        for (ability, _) in sim.abilities(unit) {
            let key = Meta::of(&sim, ability).text("key").unwrap_or_default();
            let is_key = |code: &KeyCode| {
                let name = format!("{code:?}");
                ["", "Key", "Digit"].iter().any(|prefix| name.strip_prefix(prefix) == Some(key))
            };
            let is_mouse = key == "LMB" && hovered.is_none();
            let pressed = keys.get_just_pressed().any(is_key)
                || click && (is_mouse || hovered == Some(ability.into()));
            let held = is_mouse && mouse.pressed(MouseButton::Left) && cursor.repeats;
            if !pressed && !held {
                continue;
            }
            let mut order = Order::activate(unit, ability);
            if Some(unit) == sim.hero() {
                order = order.at_point(cursor.point);
            }
            let verdict = sim.preview(order.clone())?;
            if verdict.is_ready() || verdict.decision == Decision::Waits && is_soon(&sim, &order) {
                orders.write(SendOrder::new(order));
            } else if !is_mouse && Some(unit) == sim.hero() {
                notice.show(verdict.message(sim.rules()).unwrap_or_default());
            }
        }
    }
    Ok(())
}

/// Whether the ability will be ready while the rules still buffer the press.
fn is_soon(sim: &Sim, order: &Order) -> bool {
    let cooldown = order.ability().and_then(|ability| sim.cooldown(order.unit(), ability));
    cooldown.is_none_or(|timer| timer.left_ticks <= sim.rules().tick_rate() / 5)
}
