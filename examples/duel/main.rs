//! Two players duel over a shrine, on two peers that predict and roll back.
//!
//! `cargo run --example duel --features session`

mod game;

use std::error::Error;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lockcast::net::{
    Conditions, Match, MemoryNetwork, MemoryTransport, Progress, Session, SessionError,
    SessionEvent, Settings, Simulation,
};
use lockcast::present::{Cue, Stage};
use lockcast::{Order, Player, Rules, Tick};

use game::Duel;

/// Stands for a sprite or a sound.
struct Flash(Duration);

impl Cue for Flash {
    fn update(&mut self, frame_time: Duration) {
        self.0 = self.0.saturating_sub(frame_time);
    }

    fn finished(&self) -> bool {
        self.0.is_zero()
    }
}

/// All that is on one player's machine.
struct Peer {
    session: Session<Match<Duel>, MemoryTransport>,
    stage: Stage,
    /// The tick of each claim that was announced.
    claims: Receiver<Tick>,
}

impl Peer {
    fn new(player: Player, network: &MemoryNetwork) -> Result<Self, Box<dyn Error>> {
        let duel = Duel::start(Rules::from_toml(include_str!("rules.toml"))?)?;
        let session =
            Session::new(duel, network.transport(player), Settings::new(player, [1 - player]))?;

        let (announce, claims) = channel();
        let mut stage = Stage::new();
        stage.register("Cue.Hit", move |hit| {
            println!("player {player} sees a hit for {} on tick {}", hit.amount, hit.tick);
            Flash(Duration::from_millis(200))
        });
        stage.register("Cue.Claim", move |claim| {
            announce.send(claim.tick).expect("the peer outlives its stage");
            Flash(Duration::from_secs(1))
        });
        Ok(Self { session, stage, claims })
    }

    /// Stands for the player, who presses a key now and then.
    fn press_keys(&mut self) -> Result<(), Box<dyn Error>> {
        let (world, player) = (self.session.simulation().world(), self.session.player());
        let unit_of = |player| world.entities().find(|&unit| world.player(unit) == Some(player));
        let (own, foe) = unit_of(player).zip(unit_of(1 - player)).ok_or("a duellist is gone")?;
        let order = match (world.tick() + 17 * Tick::from(player)) % 30 {
            1 => Order::activate(own, world.rules().ability("Claim")?),
            10 | 22 => Order::activate(own, world.rules().ability("Bolt")?).at(foe),
            _ => return Ok(()),
        };
        match self.session.send(&order) {
            Ok(_) | Err(SessionError::TooLate) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// One tick's time. It says whether the match is over.
    fn frame(&mut self, now: Duration, frame_time: Duration) -> Result<bool, Box<dyn Error>> {
        let progress = self.session.advance(now, |duel| self.stage.record(&duel.world))?;
        if progress == Progress::Advanced {
            self.press_keys()?;
        }
        for event in self.session.take_events() {
            if let SessionEvent::Disconnected { player, .. } = event {
                return Err(format!("player {player} has left").into());
            }
        }
        self.stage.confirm(self.session.confirmed_tick());
        self.stage.update(frame_time);
        Ok(progress == Progress::Finished)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // A slow, lossy network inside the process. A real game would use `UdpTransport`.
    let network = MemoryNetwork::new(1);
    let delay = Duration::from_millis(200);
    network.set_conditions(Conditions::default().loss_percent(15).delay(delay));
    let (mut blue, mut red) = (Peer::new(0, &network)?, Peer::new(1, &network)?);

    let frame_time = blue.session.simulation().world.rules().tick_duration();
    let mut now = Duration::ZERO;
    while [blue.frame(now, frame_time)?, red.frame(now, frame_time)?] != [true; 2] {
        now = network.wait(frame_time);
        assert!(now < frame_time * 2000, "the duel should be over by now");
    }

    let [first, second] = [&blue, &red].map(|peer| {
        let (duel, rollbacks) = (peer.session.simulation(), peer.session.statistics().rollbacks);
        let (tick, scores, checksum) = (duel.world.tick(), duel.game.scores, duel.checksum());
        println!("{rollbacks} rollbacks, scores {scores:?}, tick {tick} checksum {checksum:016x}");

        let claims: Vec<Tick> = peer.claims.try_iter().collect();
        assert!(rollbacks > 0 && claims.len() > 1 && !scores.contains(&0));
        (tick, scores, checksum, claims)
    });
    assert_eq!(first, second);
    Ok(())
}
