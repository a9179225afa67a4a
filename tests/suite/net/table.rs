//! Some sessions on one network, with or without a relay.

use lockcast::net::{
    Input, MemoryNetwork, MemoryTransport, Progress, Session, SessionError, SessionEvent, Settings,
    Simulation,
};
#[cfg(feature = "relay")]
use lockcast::net::{Relay, RelaySettings};
use lockcast::{Checkpoint, Error, Player, Tick, World};

use super::network::{TICK, jitter, seat};
use super::{arena, flip_a_bit};

#[cfg(feature = "relay")]
pub const RELAY: u16 = 1000;

/// A game with state of its own: the sum of its messages' bytes. It is over when that reaches 100.
#[derive(Debug)]
pub struct Tally {
    pub world: World,
    pub sum: u8,
    /// The tick on which a bit of the world flips.
    pub fault: Option<Tick>,
    /// Whether `restore` wrongly leaves the sum as it is.
    pub forgetful: bool,
}

impl Tally {
    pub fn new(world: World) -> Self {
        Self { world, sum: 0, fault: None, forgetful: false }
    }
}

impl Simulation for Tally {
    type Checkpoint = (Checkpoint, u8);

    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        self.sum += input.messages.iter().flat_map(|(_, bytes)| bytes).sum::<u8>();
        self.world.advance(input)?;
        if self.fault == Some(self.world.tick()) {
            flip_a_bit(&mut self.world);
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Self::Checkpoint {
        (self.world.checkpoint(), self.sum)
    }

    fn restore(&mut self, &(checkpoint, sum): &Self::Checkpoint) -> Result<(), Error> {
        self.sum = if self.forgetful { self.sum } else { sum };
        self.world.restore(checkpoint)
    }

    fn forget_before(&mut self, (checkpoint, _): &Self::Checkpoint) -> Result<(), Error> {
        self.world.forget_before(*checkpoint)
    }

    fn checksum(&self) -> u64 {
        self.world.checksum() ^ u64::from(self.sum)
    }

    fn is_over(&self) -> bool {
        self.sum >= 100
    }

    fn save(&self) -> Vec<u8> {
        vec![self.sum]
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        self.sum = *saved.first().ok_or(Error::Game("no sum".into()))?;
        Ok(())
    }
}

pub type Peer = Session<Tally, MemoryTransport>;
pub type Outcome = Result<Progress, SessionError>;

pub struct Table {
    pub network: MemoryNetwork,
    pub peers: Vec<Peer>,
    #[cfg(feature = "relay")]
    pub relay: Option<Relay<MemoryTransport>>,
}

pub fn tallies(players: Player) -> Vec<Tally> {
    (0..players).map(|_| Tally::new(arena(players, 0))).collect()
}

impl Table {
    fn empty() -> Self {
        let network = MemoryNetwork::new(0);
        network.set_conditions(jitter(200));
        Self {
            network,
            peers: Vec::new(),
            #[cfg(feature = "relay")]
            relay: None,
        }
    }

    /// A mesh of these games.
    pub fn new(games: Vec<Tally>, change: impl Fn(Settings<Player>) -> Settings<Player>) -> Self {
        let (mut table, players) = (Self::empty(), games.len() as Player);
        for (player, game) in (0..).zip(games) {
            table.peers.push(table.open(game, player, change(seat(player, players))));
        }
        table
    }

    pub fn of(players: Player, change: impl Fn(Settings<Player>) -> Settings<Player>) -> Self {
        Self::new(tallies(players), change)
    }

    /// These games, which may be fewer than the players, through a relay.
    #[cfg(feature = "relay")]
    pub fn relayed(
        settings: RelaySettings,
        games: Vec<Tally>,
        change: impl Fn(Settings<Player>) -> Settings<Player>,
    ) -> Self {
        let mut table = Self::empty();
        table.relay = Some(Relay::new(table.network.transport(RELAY), settings).unwrap());
        for (player, game) in (0..).zip(games) {
            let settings = change(table.invited(player));
            table.peers.push(table.open(game, player, settings));
        }
        table
    }

    #[cfg(feature = "relay")]
    pub fn relay(&mut self) -> &mut Relay<MemoryTransport> {
        self.relay.as_mut().unwrap()
    }

    #[cfg(feature = "relay")]
    pub fn invited(&mut self, player: Player) -> Settings<Player> {
        Settings::relay(self.relay().invites("here").remove(player.into()), RELAY)
    }

    pub fn open(&self, game: Tally, address: u16, settings: Settings<Player>) -> Peer {
        Session::new(game, self.network.transport(address), settings).unwrap()
    }

    /// What each peer said in the last of these rounds.
    pub fn run(&mut self, rounds: usize) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for _ in 0..rounds {
            let now = self.network.wait(TICK);
            outcomes = self.peers.iter_mut().map(|peer| peer.advance(now, |_| {})).collect();
            #[cfg(feature = "relay")]
            self.relay.iter_mut().for_each(|relay| _ = relay.update(now));
        }
        outcomes
    }

    /// Runs the others while one peer hangs.
    pub fn run_without(&mut self, index: usize, rounds: usize) {
        let hung = self.peers.remove(index);
        self.run(rounds);
        self.peers.insert(index, hung);
    }

    /// Cuts every link between these and the rest, both ways.
    pub fn isolate(&self, side: &[Player], players: Player) {
        for &inside in side {
            for outside in (0..players).filter(|it| !side.contains(it)) {
                self.network.cut(inside, outside);
                self.network.cut(outside, inside);
            }
        }
    }

    pub fn tick(&self, index: usize) -> Tick {
        self.peers[index].simulation().world.tick()
    }

    /// A peer's events so far, less its confirmed ticks.
    pub fn news(&mut self, index: usize) -> Vec<SessionEvent<Player>> {
        self.peers[index]
            .take_events()
            .filter(|it| !matches!(it, SessionEvent::Confirmed(_)))
            .collect()
    }

    #[track_caller]
    pub fn assert_finishes_alike(&mut self) {
        let is_finished = |outcome: &Outcome| matches!(outcome, Ok(Progress::Finished));
        let has_finished = (0..600).any(|_| self.run(1).iter().all(is_finished));
        assert!(has_finished, "{:?} {:?}", self.run(1), self.peers);
        let checksums: Vec<_> =
            self.peers.iter().map(|peer| peer.simulation().checksum()).collect();
        assert!(checksums.iter().all(|&checksum| checksum == checksums[0]));
    }
}
