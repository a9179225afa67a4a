//! Making and changing a world.

use lockcast::net::Match;
use lockcast::*;

use crate::call::Call;
use crate::fault::{Answer, Fault};
use crate::game::{Hosted, JsGame};
use crate::handles::{Handle, Owned};
use crate::input::Bytes;

pub fn create(call: &Call) -> Answer {
    let game: JsGame = call.take("game")?;
    let hosted = |world| Owned(Hosted::new(world, game.clone()));
    answer! { call;
        new(rules: Rules, seed: u64) => hosted(World::new(rules, seed)),
        of_scenario(scenario: Handle<Scenario>, seed: u64) => hosted(scenario.read()?.world_with(seed, &game)?),
        from_snapshot(rules: Rules, bytes: Bytes) => hosted(World::from_snapshot(rules, &bytes.0)?),
        open(bytes: Bytes) => hosted(World::open(&bytes.0)?),
        migrate(rules: Rules, bytes: Bytes) => {
            let (world, report) = World::migrate_with(rules, &bytes.0, &game)?;
            (hosted(world), report.changes)
        },
    }
}

pub fn call(call: &Call) -> Answer {
    let handle: Handle<Hosted> = call.take("this")?;
    let Match { world, game, .. } = &mut handle.write()?.0;
    answer! { call.under(world.rules());
        spawn(spawn: Spawn) => world.spawn_with(spawn, game)?,
        submit(command: Command) => world.submit(command)?,
        step() => world.step_with(game)?,
        checkpoint() => {
            let checkpoint = world.checkpoint();
            object!(None; tick: checkpoint.tick(), checksum: checkpoint.checksum(), handle: Owned(checkpoint))
        },
        restore(checkpoint: Handle<Checkpoint>) => world.restore(*checkpoint.read()?)?,
        forget_before(checkpoint: Handle<Checkpoint>) => world.forget_before(*checkpoint.read()?)?,
        forget_checkpoints() => world.forget_checkpoints(),
        load(bytes: Bytes) => world.load(&bytes.0)?,
        set_player(entity: Entity, player: Option<Player>) => world.set_player(entity, player)?,
        set_bot(entity: Entity, driving: bool) => world.set_bot(entity, driving)?,
        set_user_data(entity: Entity, data: u64) => world.set_user_data(entity, data)?,
        set_link(entity: Entity, name: Name, to: Option<Entity>) => world.set_link(entity, name, to)?,
        set_position(entity: Entity, position: Point) => world.set_position(entity, position)?,
        set_positions(entities: Vec<Entity>, positions: Vec<Num>) => {
            if positions.len() != 2 * entities.len() {
                return Err(Fault::bad_argument("setPositions: each entity needs an x and a y"));
            }
            let points = positions.as_chunks::<2>().0.iter().map(|&pair| Point::from(pair));
            world.set_positions(&entities.into_iter().zip(points).collect::<Vec<_>>())?
        },
        set_facing(entity: Entity, degrees: Num) => world.set_facing(entity, degrees)?,
        set_walls(walls: Vec<Wall>) => world.set_walls(walls)?,
        prepare_paths(radius: Num) => world.prepare_paths(radius),
        reserve(entity: Entity, key: Name, attribute: AttributeId, amount: Num) =>
            world.reserve(entity, key, attribute, amount)?,
    }
}
