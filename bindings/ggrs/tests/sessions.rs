//! The adapter in real GGRS sessions.

#[path = "../examples/p2p/socket.rs"]
mod socket;

use std::time::{Duration, Instant};

use lockcast::net::{Conditions, ConfirmedTick, MemoryNetwork, Mismatch, Simulation};
use lockcast::{Entity, Order, Player, Rules, Spawn, Tick, World};
use lockcast_ggrs::ggrs::{
    DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState,
};
use lockcast_ggrs::{Adapter, Config, Error};

use socket::Socket;

const TICK: Duration = Duration::from_millis(50);

fn arena(players: Player, seed: u64) -> World {
    let rules = Rules::from_toml(
        r#"
        game = { edition = 2, life = "Health", speed = "Speed" }
        attributes = { Health.default = 10000, Speed.default = 5 }
        abilities.Zap = { target = { kind = "entity" }, on_release = { damage = "roll(1, 9)" } }
        "#,
    );
    let mut world = World::new(rules.unwrap(), seed);
    let zap = world.rules().ability("Zap").unwrap();
    (0..players)
        .for_each(|player| _ = world.spawn(Spawn::new().player(player).ability(zap)).unwrap());
    world
}

fn unit(world: &World, player: Player) -> Entity {
    world.entities().nth(player.into()).unwrap()
}

/// Every seventh takes several packets.
fn order(world: &World, player: Player, request: u32) -> Order {
    let (own, zap) = (unit(world, player), world.rules().ability("Zap").unwrap());
    match request % 7 {
        0 => Order::move_along(own, (0..20).map(|x| [x, x])),
        _ => Order::activate(own, zap).at(unit(world, 0)),
    }
    .with_request(request)
}

struct Peer {
    session: P2PSession<Config<u16>>,
    adapter: Adapter<World>,
    confirmed: Vec<ConfirmedTick>,
    /// Every tick that ran, again or for the first time.
    runs: Tick,
}

struct Table {
    network: MemoryNetwork,
    peers: Vec<Peer>,
}

type Builder = SessionBuilder<Config<u16>>;

impl Table {
    /// GGRS repeats its handshake by the real clock, so the network turns bad only after that.
    fn new(worlds: Vec<World>, seed: u64, change: impl Fn(Builder) -> Builder) -> Self {
        let (network, players) = (MemoryNetwork::new(seed), worlds.len() as Player);
        let peer = |(player, world)| {
            let never = Duration::from_secs(3600);
            let mut builder = (Builder::new().with_num_players(players.into()).unwrap())
                .with_disconnect_timeout(never)
                .with_desync_detection_mode(DesyncDetection::On { interval: 3 });
            for other in 0..players {
                let kind =
                    if other == player { PlayerType::Local } else { PlayerType::Remote(other) };
                builder = builder.add_player(kind, other.into()).unwrap();
            }
            let session =
                change(builder).start_p2p_session(Socket(network.transport(player))).unwrap();
            Peer { session, adapter: Adapter::new(world, players), confirmed: Vec::new(), runs: 0 }
        };
        let mut peers: Vec<_> = (0..).zip(worlds).map(peer).collect();
        while peers.iter().any(|peer| peer.session.current_state() != SessionState::Running) {
            peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients());
        }
        Self { network, peers }
    }

    /// Gives whether each peer advanced.
    fn round(&mut self) -> Vec<Result<bool, Error>> {
        self.network.wait(TICK);
        let advance = |peer: &mut Peer| {
            let advanced = peer.adapter.advance(&mut peer.session, |_| peer.runs += 1);
            peer.confirmed.extend(peer.adapter.take_confirmed());
            assert!(
                !peer.session.events().any(|it| matches!(it, GgrsEvent::DesyncDetected { .. }))
            );
            advanced
        };
        self.peers.iter_mut().map(advance).collect()
    }

    /// `act` is called for each peer that has just advanced.
    fn play_to(&mut self, tick: Tick, mut act: impl FnMut(Player, &mut Peer)) {
        let (start, mut stalled_rounds) = (Instant::now(), 0);
        while self.peers.iter().any(|peer| peer.adapter.confirmed_tick() < tick) {
            let advanced: Vec<_> = self.round().into_iter().map(Result::unwrap).collect();
            (0..)
                .zip(&mut self.peers)
                .filter(|(at, _)| advanced[usize::from(*at)])
                .for_each(|(at, peer)| act(at, peer));
            // With everyone stalled, only GGRS's own timer sends a lost input again.
            stalled_rounds = if advanced.contains(&true) { 0 } else { stalled_rounds + 1 };
            if stalled_rounds > 10 {
                assert!(start.elapsed() < Duration::from_secs(120), "the match is stuck");
                std::thread::sleep(Duration::from_millis(20));
            }
        }
    }

    fn requests_run(&self, player: Player) -> Vec<u32> {
        let commands = self.peers[0].confirmed.iter().flat_map(|tick| &tick.input.commands);
        commands
            .filter(|it| it.player() == Some(player))
            .filter_map(|it| it.order()?.request())
            .collect()
    }
}

#[test]
fn under_loss_and_delay_every_peer_equals_a_straight_run_and_every_order_runs_once() {
    const TICKS: Tick = 200;
    let seeds = std::env::var("LOCKCAST_NET_SEEDS").map_or(8, |text| text.parse().unwrap());
    for seed in 0..seeds {
        let players = 2 + (seed % 3) as Player;
        let change = |builder: Builder| {
            builder.with_input_delay(seed as usize % 4).with_sparse_saving_mode(seed % 5 == 4)
        };
        let mut table = Table::new(vec![arena(players, seed); players.into()], seed, change);
        let (loss_percent, jitter) = (5 + (seed * 7 % 21) as u8, TICK * (seed % 4) as u32);
        table.network.set_conditions(
            Conditions::default()
                .loss_percent(loss_percent)
                .repeat_percent(3)
                .delay(TICK * 2)
                .jitter(jitter),
        );

        let mut sent = vec![0; players.into()];
        table.play_to(TICKS, |player, peer| {
            let (world, count) = (peer.adapter.simulation(), &mut sent[usize::from(player)]);
            if world.tick() < TICKS - 40 && world.tick().is_multiple_of(3) {
                peer.adapter.send(player, &order(world, player, *count)).unwrap();
                *count += 1;
            }
        });

        let mut world = arena(players, seed);
        for (at, tick) in table.peers[0].confirmed.iter().enumerate().take(TICKS as usize) {
            world.advance(&tick.input).unwrap();
            assert_eq!(world.checksum(), tick.checksum, "seed {seed}");
            assert!(table.peers.iter().all(|peer| peer.confirmed[at] == *tick), "seed {seed}");
        }
        for (player, count) in (0..).zip(sent) {
            assert_eq!(table.requests_run(player), (0..count).collect::<Vec<_>>(), "seed {seed}");
        }
        assert!(table.peers.iter().any(|peer| peer.runs > peer.adapter.simulation().tick()));
    }
}

#[test]
fn an_order_that_is_given_in_a_stall_is_not_lost() {
    for window in [0, 4] {
        let change = |builder: Builder| builder.with_max_prediction_window(window);
        let mut table = Table::new(vec![arena(2, 0); 2], 0, change);
        table.network.set_conditions(Conditions::default().delay(TICK * 9));
        for request in 1..7 {
            table.peers[1].adapter.send(1, &order(&arena(2, 0), 1, request)).unwrap();
            (0..5).for_each(|_| drop(table.round()));
        }
        table.network.set_conditions(Conditions::default());
        table.play_to(40, |_, _| {});
        assert_eq!(table.requests_run(1), [1, 2, 3, 4, 5, 6]);
    }
}

#[test]
fn raising_the_input_delay_repeats_no_order() {
    let mut table = Table::new(vec![arena(2, 0); 2], 0, |same| same);
    table.play_to(5, |_, _| {});
    table.peers[1].adapter.send(1, &order(&arena(2, 0), 1, 1)).unwrap();
    table.round();
    table.peers[1].session.set_input_delay(1, 3).unwrap();
    table.play_to(30, |_, _| {});
    assert_eq!(table.requests_run(1), [1]);
}

#[test]
fn a_held_steer_is_sent_once() {
    let mut table = Table::new(vec![arena(2, 0); 2], 0, |builder| builder.with_input_delay(2));
    let steer = Order::steer(unit(&arena(2, 0), 1), [1, 0]).with_request(5);
    table.play_to(60, |player, peer| {
        if player == 1 {
            peer.adapter.send(1, &steer).unwrap();
        }
    });
    assert_eq!(table.requests_run(1), [5]);
}

#[test]
fn peers_with_other_rules_or_another_seed_are_both_told() {
    let other_rules = World::new(Rules::from_toml("game.edition = 2").unwrap(), 0);
    for (world, expected) in [(other_rules, Mismatch::Rules), (arena(2, 1), Mismatch::Seed)] {
        let mut table = Table::new(vec![arena(2, 0), world], 0, |same| same);
        let outcomes = (0..10).map(|_| table.round()).last().unwrap();
        for (own, outcome) in (0..).zip(outcomes) {
            let is_told = matches!(outcome, Err(Error::Mismatch { player, cause, .. }) if (player, cause) == (1 - own, expected));
            assert!(is_told, "{outcome:?}");
        }
    }
}

#[test]
fn a_disconnected_player_departs_once() {
    let mut table = Table::new(vec![arena(2, 0); 2], 0, |same| same);
    table.play_to(10, |_, _| {});
    table.peers.pop();
    (0..4).for_each(|_| drop(table.round()));
    table.peers[0].session.disconnect_player(1).unwrap();
    table.play_to(30, |_, _| {});
    let departed = table.peers[0].confirmed.iter().flat_map(|tick| tick.input.departed.clone());
    assert_eq!(departed.collect::<Vec<_>>(), [1]);
}

#[test]
fn it_passes_the_sync_test_of_ggrs_with_orders_that_span_packets() {
    let builder = Builder::new().with_num_players(1).unwrap().with_check_distance(5);
    let mut session = builder.start_synctest_session().unwrap();
    let mut adapter = Adapter::new(arena(1, 0), 1);
    for frame in 0..200 {
        adapter.send(0, &order(adapter.simulation(), 0, frame as u32)).unwrap();
        session.add_local_input(0, adapter.local_input(0, frame).unwrap()).unwrap();
        adapter.handle(session.advance_frame().unwrap(), |_| {}).unwrap();
        adapter.confirm(frame).unwrap();
    }
    assert!(adapter.take_confirmed().filter(|tick| !tick.input.commands.is_empty()).count() > 100);
    assert!(matches!(adapter.send_message(1, b""), Err(Error::NoSuchPlayer(1))));
    assert!(matches!(adapter.send_message(0, &[0; 64_001]), Err(Error::TooLarge(_))));
}
