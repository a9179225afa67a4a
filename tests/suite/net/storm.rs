//! Whole matches on a mesh, on a bad network.

use std::time::Duration;

use lockcast::net::{
    Input, MemoryNetwork, MemoryTransport, Progress, Session, SessionEvent, Simulation, Spectator,
};
use lockcast::present::{Cue, Dispatch, Ending, Stage};
use lockcast::{CuePhase, Entity, EventKind, Name, Order, Player, Subject, Tick, World};

use super::network::{Dice, TICK, play_storms, seat};
use super::{arena, mage_of, zap};

const TICKS: Tick = 120;
/// A cue mispredicted after this is still waiting for the ticks that it could have moved to.
const SETTLED: Tick = TICKS - 2;
const WATCHER: Player = 99;

/// It never finishes, so what is playing at the end is all that was played and not cancelled.
struct Lasts(Name);

impl Cue for Lasts {
    fn update(&mut self, _: Duration) {}

    fn finished(&self) -> bool {
        false
    }

    fn dispose(&mut self, ending: Ending) {
        assert!(
            self.0 != "Critical" || ending == Ending::Cleared,
            "a confirmed cue was {ending:?}"
        );
    }
}

fn stage() -> Stage {
    let mut stage = Stage::new();
    stage.register_fallback(|dispatch: &Dispatch| Lasts(dispatch.name));
    stage
}

type Shown = (Tick, Name, Option<Entity>, Option<Entity>);

struct Peer {
    session: Session<World, MemoryTransport>,
    stage: Stage,
    /// The request number of each order, with the tick that it was promised.
    sent: Vec<(Tick, Option<u32>)>,
    confirmed: Vec<Input>,
    disconnects: Vec<(Player, Tick)>,
    finished: bool,
}

impl Peer {
    fn give_orders(&mut self, dice: &mut Dice, players: Player) {
        for order in random_orders(self.session.simulation(), self.session.player(), players, dice)
        {
            let request = self.sent.len() as u32;
            self.sent.extend(
                self.session.send(&order.with_request(request)).map(|tick| (tick, Some(request))),
            );
        }
    }

    fn run(&mut self, now: Duration) {
        let progress = self.session.advance(now, |world| self.stage.record(world)).unwrap();
        self.finished = progress == Progress::Finished;
        self.stage.confirm(self.session.confirmed_tick());
        self.stage.update(TICK);
        for event in self.session.take_events() {
            match event {
                SessionEvent::Confirmed(confirmed) => {
                    self.confirmed.push(confirmed.input);
                    assert_eq!(confirmed.tick as usize, self.confirmed.len());
                }
                SessionEvent::Disconnected { player, tick, .. } => {
                    self.disconnects.push((player, tick))
                }
                SessionEvent::SpectatorAsked(address) => self.session.admit(address),
                _ => {}
            }
        }
    }
}

/// The world that the inputs give with no network, and its cues that are not `active` ones.
fn straight_run(mut world: World, inputs: &[Input]) -> (World, Vec<Shown>) {
    let mut cues = Vec::new();
    for input in inputs {
        world.advance(input).unwrap();
        for event in world.events().filter(|event| event.kind == EventKind::Cue) {
            match event.name {
                Some(Subject::Name(name)) if name != "Flames" && world.tick() <= SETTLED => {
                    cues.push((world.tick(), name, event.other, event.entity));
                }
                _ => {}
            }
        }
    }
    cues.sort();
    (world, cues)
}

fn assert_shows(stage: &Stage, world: &World, cues: &[Shown]) {
    let (active, once): (Vec<&Dispatch>, Vec<_>) =
        stage.playing().partition(|cue| cue.phase == Some(CuePhase::Active));
    let settled = once.iter().filter(|cue| cue.tick <= SETTLED);
    let mut shown: Vec<_> =
        settled.map(|cue| (cue.tick, cue.name, cue.source, cue.target)).collect();
    shown.sort();
    assert_eq!(shown, cues);
    for mage in world.entities().map(Some) {
        let burning = world.active_cues().filter(|cue| cue.target == mage).count();
        let flames = || active.iter().filter(|cue| cue.target == mage);
        assert!(
            (flames().filter(|cue| cue.tick <= SETTLED).count()..=flames().count())
                .contains(&burning)
        );
    }
}

/// Now and then one, a burst that overflows a tick, or one that overflows a datagram.
pub fn random_orders(
    world: &World,
    player: Player,
    players: Player,
    dice: &mut Dice,
) -> Vec<Order> {
    let count = if dice.percent(1) { 60 } else { u16::from(dice.percent(25)) };
    let order = |_| {
        let by = if dice.percent(10) { dice.below(players) } else { player };
        if dice.percent(80) {
            return zap(world, by, dice.below(players));
        }
        let waypoints = if dice.percent(3) { 200 } else { 1 };
        Order::move_along(
            mage_of(world, by),
            (0..waypoints).map(|_| [0, 1].map(|_| i32::from(dice.below(14)))),
        )
    };
    (0..count).map(order).collect()
}

/// Fails some links, one way or both, but leaves a way round among those who stay: a ring of them,
/// in one direction. Those who will go keep a link to and from player 0.
fn fail_links(network: &MemoryNetwork, dice: &mut Dice, players: Player, staying: Player) -> u64 {
    let pairs = (0..players).flat_map(|from| (0..players).map(move |to| (from, to)));
    let is_spared = |&(from, to): &(Player, Player)| {
        from == to
            || (from < staying && to == (from + 1) % staying)
            || (from.min(to) == 0 && from.max(to) >= staying)
    };
    let chance = dice.below(60);
    let failed = pairs.filter(|pair| !is_spared(pair) && dice.percent(chance));
    failed.map(|(from, to)| network.cut(from, to)).count() as u64
}

/// Plays one match and checks it. Gives its rollbacks, its disconnects and its failed links.
fn storm(seed: u64) -> [u64; 3] {
    let mut dice = Dice { seed, rolls: 0 };
    let network = dice.bad_network();
    let players = if dice.percent(20) { 5 + dice.below(4) } else { 2 + dice.below(3) };
    let lockstep = seed.is_multiple_of(3);
    let mut peers: Vec<_> = (0..players)
        .map(|player| {
            let settings = seat(player, players).last_tick(TICKS).input_delay(dice.below(4) as u8);
            let settings =
                settings.prediction_window(if lockstep { 0 } else { 2 + dice.below(11) as u8 });
            Peer {
                session: Session::new(arena(players, seed), network.transport(player), settings)
                    .unwrap(),
                stage: stage(),
                sent: Vec::new(),
                confirmed: Vec::new(),
                disconnects: Vec::new(),
                finished: false,
            }
        })
        .collect();
    // The last peer vanishes, leaves or is cut off on each of these ticks, and the two may be close.
    let first_drop = 10 + Tick::from(dice.below(70));
    let mut drops = vec![first_drop + Tick::from(dice.below(12)), first_drop];
    drops.truncate(dice.below(3).min(players - 1).into());
    let staying = players - drops.len() as Player;
    let mut links_fail_on = dice.percent(60).then(|| Tick::from(dice.below(60)));
    let (mut failed_links, mut cut_off) = (0, Vec::new());
    let joins = Tick::from(dice.below(80));
    let (mut spectator, mut watched) = (Spectator::new(network.transport(WATCHER), 0), stage());
    let mut first_watched = None;

    let over = (0..20_000).any(|_| {
        let now = network.wait(TICK);
        for peer in &mut peers {
            if dice.percent(95) {
                peer.give_orders(&mut dice, players);
                peer.run(now);
            }
        }
        let tick = peers[0].session.simulation().tick();
        if links_fail_on.take_if(|due| *due <= tick).is_some() {
            failed_links = fail_links(&network, &mut dice, players, staying);
        }
        if let Some(gone) = drops.pop_if(|due| *due <= tick).and_then(|_| peers.pop()) {
            let (player, fate) = (gone.session.player(), dice.below(4));
            match fate {
                0 => _ = gone.session.leave(),
                1 => {}
                // It goes deaf or mute, and carries on as best it can.
                _ => {
                    for other in 0..players {
                        if fate == 2 {
                            network.cut(other, player)
                        } else {
                            network.cut(player, other)
                        }
                    }
                    cut_off.push(gone.session);
                }
            }
        }
        cut_off.iter_mut().for_each(|session| _ = session.advance(now, |_| {}));
        let observe = |world: &World| {
            first_watched.get_or_insert(world.tick());
            watched.record(world);
        };
        let seen = tick >= joins && spectator.advance(now, observe).unwrap() == Progress::Finished;
        watched.update(TICK);
        seen && peers.iter().all(|peer| peer.finished)
    });
    assert!(over, "the match never ended");

    let inputs = &peers[0].confirmed;
    let (world, cues) = straight_run(arena(players, seed), inputs);
    assert_eq!(world.tick(), TICKS);
    let ticked = || (1..).zip(inputs);
    let mut departures: Vec<_> = ticked()
        .flat_map(|(tick, input)| input.departed.iter().map(move |&player| (player, tick)))
        .collect();
    departures.sort_unstable();
    assert!(departures.iter().map(|&(player, _)| player).eq(peers.len() as Player..players));
    for peer in &peers {
        assert_eq!(&peer.confirmed, inputs);
        assert_eq!(peer.session.simulation().snapshot(), world.snapshot());
        assert_shows(&peer.stage, &world, &cues);
        let own = ticked()
            .flat_map(|(tick, input)| input.commands.iter().map(move |command| (tick, command)))
            .filter(|(_, command)| command.player() == Some(peer.session.player()));
        let ran: Vec<_> =
            own.map(|(tick, command)| (tick, command.order().unwrap().request())).collect();
        assert_eq!(ran, peer.sent);
        let mut disconnects = peer.disconnects.clone();
        disconnects.sort_unstable();
        assert_eq!(disconnects, departures);
    }
    assert_eq!(spectator.simulation().unwrap().snapshot(), world.snapshot());
    assert_shows(
        &watched,
        &world,
        &cues[cues.partition_point(|cue| Some(cue.0) < first_watched)..],
    );

    let rollbacks = peers.iter().map(|peer| peer.session.statistics().rollbacks).sum();
    assert!(!lockstep || rollbacks == 0);
    assert!((0..players).all(|player| network.traffic(player).largest <= 1200));
    [rollbacks, departures.len() as u64, failed_links]
}

#[test]
fn every_peer_equals_a_straight_run_and_plays_each_confirmed_cue_once() {
    play_storms(12, ["rollbacks", "disconnects", "failed links"], storm);
}

#[test]
fn a_seed_gives_the_same_match_every_time() {
    assert_eq!(storm(1), storm(1));
}
