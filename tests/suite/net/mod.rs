//! Replays and sessions.

mod game;
#[cfg(feature = "relay")]
mod life;
#[cfg(feature = "session")]
mod mesh;
#[cfg(feature = "session")]
mod network;
#[cfg(feature = "relay")]
mod relay;
#[cfg(feature = "relay")]
mod relay_storm;
mod replay;
#[cfg(feature = "session")]
mod session;
#[cfg(feature = "session")]
mod storm;
#[cfg(feature = "session")]
mod table;

use std::sync::LazyLock;

use lockcast::{Entity, Num, Order, Player, Rules, Spawn, World};

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    Rules::from_toml(
        r#"
        game = { life = "Health", speed = "Speed" }
        attributes = { Health.default = 1000, Speed.default = 5 }
        cues.Critical.confirmed = true

        [effects.Burn]
        duration = "7t"
        period = "3t"
        stacking = { max = 3 }
        on_period = { damage = "stacks" }
        cues = { active = "Flames", period = "Crackle" }

        [abilities.Zap]
        cooldown = "3t"
        windup = "2t"
        target = { kind = "entity", range = 12 }
        on_release = [
          { damage = "roll(1, 9)" },
          { cue = "Hit" },
          { cue = "Critical", when = "chance(0.3)" },
          { apply = "Burn", when = "chance(0.5)" },
        ]

        [units.Mage]
        abilities = "Zap"
        "#,
    )
    .unwrap()
});

/// A mage for each player, in the order of their numbers.
fn arena(players: Player, seed: u64) -> World {
    let mut world = World::new(RULES.clone(), seed);
    for player in 0..players {
        world.spawn(mage().team(player + 1).player(player).at([i32::from(player), 0])).unwrap();
    }
    world
}

fn mage() -> Spawn {
    Spawn::unit(RULES.unit("Mage").unwrap())
}

fn mage_of(world: &World, player: Player) -> Entity {
    world.entities().nth(player.into()).unwrap()
}

fn zap(world: &World, by: Player, at: Player) -> Order {
    Order::activate(mage_of(world, by), RULES.ability("Zap").unwrap()).at(mage_of(world, at))
}

/// The least fault that there can be: the lowest bit of player 1's x.
fn flip_a_bit(world: &mut World) {
    let mage = mage_of(world, 1);
    let at = world.position(mage).unwrap();
    world.set_position(mage, [Num::from_bits(at.x.to_bits() ^ 1), at.y]).unwrap();
}
