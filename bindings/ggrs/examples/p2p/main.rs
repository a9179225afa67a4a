//! Two GGRS `P2PSession`s play a duel, with the game's own score beside the world.
//!
//! `cargo run -p lockcast-ggrs --example p2p`

mod socket;

use std::error::Error;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lockcast::net::{Conditions, Input, Match, MemoryNetwork, Networked, Simulation};
use lockcast::present::{Cue, Stage};
use lockcast::{EventKind, Game, Order, Player, Rules, Spawn, Tick, World};
use lockcast_ggrs::ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder};
use lockcast_ggrs::{Adapter, Config};

use socket::Socket;

const RULES: &str = r#"
game = { edition = 2, life = "Health" }
attributes.Health = { default = 100, min = 0 }
cues.Thud.confirmed = true

[abilities.Jab]
cooldown = "5t"
target = { kind = "entity", range = 5 }
on_release = [{ damage = "roll(5, 12)" }, { cue = "Thud" }]
"#;

/// The game's own state. It rolls back with the world, and is in the checksum.
#[derive(Clone, Default)]
struct Taunts([u8; 2]);

impl Game for Taunts {}

impl Networked for Taunts {
    fn save(&self) -> Vec<u8> {
        self.0.into()
    }

    fn before_tick(&mut self, input: &Input, _: &mut World) -> Result<(), lockcast::Error> {
        for &(player, _) in &input.messages {
            self.0[usize::from(player)] = self.0[usize::from(player)].saturating_add(1);
        }
        Ok(())
    }
}

/// Stands for a sound that must never be played by mistake.
struct Thud;

impl Cue for Thud {
    fn update(&mut self, _: Duration) {}

    fn finished(&self) -> bool {
        true
    }
}

/// All that is on one player's machine.
struct Peer {
    player: Player,
    session: P2PSession<Config<u16>>,
    adapter: Adapter<Match<Taunts>>,
    stage: Stage,
    /// The tick of each thud that was played.
    thuds: Receiver<Tick>,
    /// The tick of the first death, and the checksum after it.
    result: Option<(Tick, u64)>,
}

impl Peer {
    fn new(player: Player, network: &MemoryNetwork) -> Result<Self, Box<dyn Error>> {
        let rules = Rules::from_toml(RULES)?;
        let (jab, mut world) = (rules.ability("Jab")?, World::new(rules, 7));
        for player in 0..2 {
            world.spawn(Spawn::new().player(player).team(player + 1).ability(jab))?;
        }
        let adapter = Adapter::new(Match::new(world, Taunts::default()), 2)
            .confirmed_events([EventKind::Died]);

        let other = 1 - player;
        let session = SessionBuilder::<Config<u16>>::new()
            .with_num_players(2)?
            .with_input_delay(1)
            .with_desync_detection_mode(DesyncDetection::On { interval: 5 })
            .add_player(PlayerType::Local, player.into())?
            .add_player(PlayerType::Remote(other), other.into())?
            .start_p2p_session(Socket(network.transport(player)))?;

        let (mut stage, (play, thuds)) = (Stage::new(), channel());
        stage.register("Thud", move |thud| {
            play.send(thud.tick).expect("the peer outlives its stage");
            Thud
        });
        Ok(Self { player, session, adapter, stage, thuds, result: None })
    }

    /// Stands for the player, who presses a key now and then.
    fn press_keys(&mut self) -> Result<(), Box<dyn Error>> {
        let world = self.adapter.simulation().world();
        let units: Vec<_> = world.entities().collect();
        let [own, foe] = [self.player, 1 - self.player].map(|player| units[usize::from(player)]);
        match (world.tick() + 4 * Tick::from(self.player)) % 9 {
            0 => self
                .adapter
                .send(self.player, &Order::activate(own, world.rules().ability("Jab")?).at(foe))?,
            5 => self.adapter.send_message(self.player, b"taunt")?,
            _ => {}
        }
        Ok(())
    }

    /// One tick's time.
    fn frame(&mut self, frame_time: Duration) -> Result<(), Box<dyn Error>> {
        if self.adapter.advance(&mut self.session, |duel| self.stage.record(&duel.world))? {
            self.press_keys()?;
        }
        for event in self.session.events() {
            if let GgrsEvent::DesyncDetected { frame, .. } = event {
                return Err(format!("desync on frame {frame}").into());
            }
        }
        let death = self.adapter.take_confirmed().find(|tick| !tick.events.is_empty());
        self.result = self.result.or(death.map(|tick| (tick.tick, tick.game_checksum)));
        self.stage.confirm(self.adapter.confirmed_tick());
        self.stage.update(frame_time);
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (network, frame_time) = (MemoryNetwork::new(1), Duration::from_millis(50));
    network.set_conditions(Conditions::default().delay(frame_time * 3));
    let mut peers = [Peer::new(0, &network)?, Peer::new(1, &network)?];

    while peers.iter().any(|peer| peer.result.is_none()) {
        assert!(network.wait(frame_time) < frame_time * 2000, "the duel should be over by now");
        peers.iter_mut().try_for_each(|peer| peer.frame(frame_time))?;
    }

    let [first, second] = peers.map(|peer| {
        let (tick, checksum) = peer.result.expect("the loop waited for it");
        let thuds: Vec<_> = peer.thuds.try_iter().filter(|&thud| thud <= tick).collect();
        let taunts = peer.adapter.simulation().game.0;
        println!("{} thuds, taunts {taunts:?}, tick {tick} checksum {checksum:016x}", thuds.len());
        assert!(thuds.len() > 8 && !taunts.contains(&0));
        (tick, checksum, thuds)
    });
    assert_eq!(first, second);
    Ok(())
}
