//! A world with a game, as one simulation.

use lockcast::net::{Input, Match, Networked, Simulation};
use lockcast::{Error, Game, Rules, Spawn, View, World};

/// Spawns an entity for each message, and is over at two.
#[derive(Clone, Default)]
struct Crowd(u8);

impl Game for Crowd {}

impl Networked for Crowd {
    fn save(&self) -> Vec<u8> {
        vec![self.0]
    }

    fn before_tick(&mut self, input: &Input, world: &mut World) -> Result<(), Error> {
        self.0 += input.messages.len() as u8;
        input.messages.iter().try_for_each(|_| world.spawn(Spawn::new()).map(drop))
    }

    fn is_over(&self, _: &View) -> bool {
        self.0 == 2
    }
}

fn crowd(size: u8) -> Match<Crowd> {
    Match::new(World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 0), Crowd(size))
}

#[test]
fn a_match_rolls_its_game_back_with_its_world() {
    let mut crowd = crowd(1);
    let (before, checksum) = (crowd.checkpoint(), crowd.checksum());
    let mut input = Input::default();
    input.messages.push((0, Vec::new()));

    crowd.advance(&input).unwrap();
    assert_eq!((crowd.save(), crowd.world.entity_count(), crowd.is_over()), (vec![2], 1, true));

    crowd.restore(&before).unwrap();
    assert_eq!((crowd.save(), crowd.world.entity_count(), crowd.is_over()), (vec![1], 0, false));
    assert_eq!(crowd.checksum(), checksum);
}

#[test]
fn the_checksum_of_a_match_covers_both_its_game_and_its_world() {
    let mut later = crowd(0);
    later.advance(&Input::default()).unwrap();
    assert_ne!(crowd(0).checksum(), crowd(1).checksum());
    assert_ne!(crowd(0).checksum(), later.checksum());
}

#[test]
fn a_game_can_save_its_handles_with_serde() {
    let entity = crowd(0).world.spawn(Spawn::new()).unwrap();
    let bytes = postcard::to_allocvec(&entity).unwrap();
    assert_eq!(postcard::from_bytes(&bytes), Ok(entity));
    assert!(postcard::from_bytes::<lockcast::Entity>(&[0]).is_err());
}
