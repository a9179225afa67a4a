//! Two players duel over a shrine, on two peers that predict and roll back.
//!
//! `cargo run --example duel --features ggrs`

mod game;
mod lossy_link;

use std::error::Error;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lockcast::net::{Match, Progress, Session, SessionError, SessionEvent, Settings, Simulation};
use lockcast::present::{Cue, Stage};
use lockcast::{Order, Player, Rules, Tick};

use game::Duel;
use lossy_link::LossyLink;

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
    session: Session<Match<Duel>, LossyLink>,
    stage: Stage,
    /// The tick of each claim that was announced.
    claims: Receiver<Tick>,
}

impl Peer {
    fn new(player: Player, link: LossyLink) -> Result<Self, Box<dyn Error>> {
        let duel = Duel::start(Rules::from_toml(include_str!("rules.toml"))?)?;
        let session = Session::new(duel, link, Settings::new(player, [()]))?;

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
    fn frame(&mut self, number: u32) -> Result<bool, Box<dyn Error>> {
        let frame_time = self.session.simulation().world.rules().tick_duration();
        let progress =
            self.session.advance(frame_time * number, |duel| self.stage.record(&duel.world))?;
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
    let [near, far] = LossyLink::pair();
    let (mut blue, mut red) = (Peer::new(0, near)?, Peer::new(1, far)?);

    let mut frame = 0;
    while [blue.frame(frame)?, red.frame(frame)?] != [true; 2] {
        frame += 1;
        assert!(frame < 2000, "the duel should be over by now");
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
