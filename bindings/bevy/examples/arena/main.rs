//! Survive five waves, alone or with a friend. Every rule is in `assets/arena`.
//!
//! ```text
//! arena                  play alone, and see each file of rules take effect as you save it
//! arena host [ADDRESS]   play on a relay of your own, and write friend.invite
//! arena join INVITE      take the other seat, at any time
//! ```

mod controls;
mod effects;
mod hud;
mod look;
mod online;
mod scene;

use bevy::prelude::*;
use bevy_lockcast::prelude::*;
use lockcast::{Player, Spawn, Value, Wall};

const RULES: [&str; 4] =
    ["arena/arena.toml", "arena/heroes.toml", "arena/monsters.toml", "arena/cues.toml"];
/// Pixels for each unit of distance.
const SCALE: f32 = 40.0;

fn main() -> AppExit {
    let link = match online::link(&Vec::from_iter(std::env::args().skip(1))) {
        Ok(link) => link,
        Err(error) => {
            eprintln!("{error}");
            return AppExit::error();
        }
    };
    let window = Window { title: "lockcast arena".into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(LockcastPlugin::new(RULES, set_up).link(link))
        .insert_resource(Plane::Upright(SCALE))
        .add_plugins((look::plugin, scene::plugin, effects::plugin, controls::plugin, hud::plugin))
        .run()
}

/// The arena and a seat for each player. The rules do the rest.
fn set_up(world: &mut lockcast::World, players: Player) -> Result {
    let rules = world.rules().clone();
    let arena = rules.unit("Arena")?;
    world
        .set_walls(walls(rules.meta(arena)).ok_or("the arena's `meta.walls` must be polygons")?)?;
    world.spawn(Spawn::unit(arena).team(2).at([0, 0]))?;
    for player in 0..players {
        let x = 2 * i32::from(player) + 1 - i32::from(players);
        world.spawn(Spawn::unit(rules.unit("Seat")?).team(1).player(player).at([x, 0]))?;
    }
    Ok(())
}

fn walls(meta: Option<&Value>) -> Option<Vec<Wall>> {
    let corner = |corner: &Value| match corner.as_list()? {
        [x, y] => Some(Point::new(x.as_num()?, y.as_num()?)),
        _ => None,
    };
    let mut walls = Vec::new();
    for polygon in meta?.get("walls")?.as_list()? {
        let corners: Vec<_> = polygon.as_list()?.iter().map(corner).collect::<Option<_>>()?;
        let next = corners.iter().cycle().skip(1);
        walls.extend(corners.iter().zip(next).map(|(&from, &to)| Wall::new(from, to)));
    }
    Some(walls)
}

/// The units that the interface is about.
trait Roles {
    fn arena(&self) -> Option<lockcast::Entity>;
    fn seat(&self) -> Option<lockcast::Entity>;
    fn hero(&self) -> Option<lockcast::Entity>;
    /// The current value of an attribute, or 0.
    fn read(&self, entity: Option<lockcast::Entity>, attribute: &str) -> f32;
}

impl Roles for Sim {
    fn arena(&self) -> Option<lockcast::Entity> {
        self.entities().find(|&it| self.unit(it) == self.rules().unit("Arena").ok())
    }

    fn seat(&self) -> Option<lockcast::Entity> {
        let seat = (self.rules().unit("Seat").ok(), Some(self.local_player()));
        self.entities().find(|&it| (self.unit(it), self.player(it)) == seat)
    }

    fn hero(&self) -> Option<lockcast::Entity> {
        self.linked(self.seat()?, "hero")
    }

    fn read(&self, entity: Option<lockcast::Entity>, attribute: &str) -> f32 {
        let value = || self.current(entity?, self.rules().attribute(attribute).ok()?);
        value().map_or(0.0, |value| value.to_f64() as f32)
    }
}
