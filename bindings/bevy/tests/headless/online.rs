//! bevy_ggrs over channels, and the relay on loopback.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;
use bevy_lockcast::bevy_ggrs::ggrs::{DesyncDetection, Message, NonBlockingSocket};
use bevy_lockcast::bevy_ggrs::prelude::{GgrsEvent, PlayerType, SessionBuilder};
use bevy_lockcast::bevy_ggrs::{Session, SyncTestMismatch};
use bevy_lockcast::prelude::*;
use bevy_lockcast::{GgrsConfig, SimSessionEvent};
use lockcast::net::{Input, Networked, Relay, RelaySettings, RelaySockets, SessionEvent};

use crate::{Game, RULES, TICK, heroes, until};

#[derive(Resource, Default)]
struct Mismatches(usize);

fn sync_test() -> Link {
    let builder = SessionBuilder::<GgrsConfig>::new().with_num_players(2).unwrap();
    Link::ggrs(Session::SyncTest(builder.with_check_distance(4).start_synctest_session().unwrap()))
}

fn mismatches_in(game: &mut Game) -> usize {
    game.init_resource::<Mismatches>()
        .add_observer(|_: On<SyncTestMismatch>, mut count: ResMut<Mismatches>| count.0 += 1);
    for round in 0..10 {
        game.play(game.jab(round % 2), 7);
    }
    game.world().resource::<Mismatches>().0
}

#[test]
fn a_sync_test_passes_and_shows_each_hit_and_cue_once() {
    let mut game = Game::new(sync_test());
    assert_eq!(mismatches_in(&mut game), 0);
    assert_eq!((game.hits().len(), game.starts("Thud"), game.starts("Blood")), (10, 10, 10));
    assert!(game.sim().tick() >= 70);
}

/// It keeps a count that no rollback takes back.
#[derive(Clone, Default)]
struct Leaky(std::sync::Arc<std::sync::atomic::AtomicU64>);

impl lockcast::Game for Leaky {}

impl Networked for Leaky {
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    fn before_tick(
        &mut self,
        _: &Input,
        world: &mut lockcast::World,
    ) -> Result<(), lockcast::Error> {
        let (count, hero) =
            (self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed), world.entities().next());
        world.set_user_data(hero.unwrap(), count)
    }
}

#[test]
fn a_sync_test_finds_a_game_that_does_not_roll_back() {
    let set_up = |world: &mut _, players| heroes(world, players).map(|()| Leaky::default());
    let plugin = LockcastPlugin::new(["rules/main.toml"], set_up).link(sync_test());
    assert!(mismatches_in(&mut Game::unstarted(RULES, plugin).started()) > 0);
}

/// GGRS's own socket would bind every interface.
struct Post {
    inbox: std::sync::Mutex<std::sync::mpsc::Receiver<Message>>,
    outbox: std::sync::mpsc::Sender<Message>,
}

impl NonBlockingSocket<()> for Post {
    fn send_to(&mut self, message: &Message, (): &()) {
        self.outbox.send(message.clone()).unwrap();
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        self.inbox.lock().unwrap().try_iter().map(|message| ((), message)).collect()
    }
}

/// Each jabs the other ten times. They run three frames at a go, so each mispredicts the other.
/// Afterwards they have seen the same, and stand in the same state.
fn fight(games: &mut [Game; 2], mut between: impl FnMut()) {
    let mut checksums = [BTreeMap::new(), BTreeMap::new()];
    for round in 0..40 {
        for (player, game) in games.iter_mut().enumerate() {
            if round < 10 {
                let jab = game.jab(player);
                game.world_mut().write_message(jab);
            }
            for _ in 0..3 {
                game.update();
                checksums[player].insert(game.sim().tick(), game.sim().checksum());
                if player == 0 {
                    between();
                }
            }
        }
    }
    let last = games.iter().map(|game| game.sim().tick()).min().unwrap();
    let common =
        (0..=last).rev().find(|tick| checksums.iter().all(|it| it.contains_key(tick))).unwrap();
    assert!(common > games[0].hits()[19].0);
    assert_eq!(checksums[0][&common], checksums[1][&common]);
    assert_eq!((games[0].hits(), games[0].hits().len()), (games[1].hits(), 20));
    for game in games {
        assert!(game.starts("Thud") >= 20);
        assert_eq!(game.world().resource::<LinkStatus>(), &LinkStatus::Playing);
    }
}

#[test]
fn two_peers_agree_through_bevy_ggrs() {
    let [(to_0, for_0), (to_1, for_1)] = [(); 2].map(|()| std::sync::mpsc::channel());
    let mut games = [(0, for_0, to_1), (1, for_1, to_0)].map(|(player, inbox, outbox)| {
        let builder = SessionBuilder::<GgrsConfig<()>>::new()
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
            .with_disconnect_timeout(Duration::from_secs(600));
        let builder = builder.add_player(PlayerType::Local, player).unwrap();
        let builder = builder.add_player(PlayerType::Remote(()), 1 - player).unwrap();
        let session = builder.start_p2p_session(Post { inbox: inbox.into(), outbox }).unwrap();
        Game::new(Link::ggrs(Session::P2P(session)))
    });
    let [first, second] = &mut games;
    until(first, |world| {
        second.update();
        world.resource::<Sim>().confirmed_tick() > 3
    });
    fight(&mut games, || {});
    for game in &mut games {
        let mut session = game.world_mut().resource_mut::<Session<GgrsConfig<()>>>();
        let Session::P2P(session) = &mut *session else { unreachable!() };
        assert!(!session.events().any(|event| matches!(event, GgrsEvent::DesyncDetected { .. })));
    }
}

#[test]
fn two_peers_agree_through_a_relay_that_one_joins_late_and_new_rules_wait() {
    let sockets = RelaySockets::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = sockets.local_address().unwrap();
    let mut relay = Relay::new(sockets, RelaySettings::new(2)).unwrap();
    let links = relay.invites(address).into_iter().map(|invite| Link::relay(invite).unwrap());
    // Their clocks start with their links.
    let mut games = [(); 2].map(|()| {
        let mut game = Game::unstarted(RULES, LockcastPlugin::new(["rules/main.toml"], heroes));
        until(&mut game, |world| *world.resource::<RulesStatus>() == RulesStatus::Current);
        game
    });
    games.iter_mut().zip(links).for_each(|(game, link)| _ = game.insert_resource(link));
    relay.start();
    let mut now = Duration::ZERO;
    let mut serve = || {
        now += TICK;
        relay.update(now);
    };

    #[derive(Resource)]
    struct Loaded;
    let [first, second] = &mut games;
    second.add_observer(|news: On<SimSessionEvent>, mut commands: Commands| {
        if let SessionEvent::Loaded { .. } = news.0 {
            commands.insert_resource(Loaded);
        }
    });
    let tick = |world: &World| world.get_resource::<Sim>().map_or(0, Sim::confirmed_tick);
    until(first, |world| {
        serve();
        tick(world) > 300
    });
    until(second, |world| {
        first.update();
        serve();
        tick(world) > 400
    });
    assert!(second.world().contains_resource::<Loaded>());
    fight(&mut games, &mut serve);

    let [first, second] = &mut games;
    first.save("sheets/ranks.csv", "Rank,Damage\n1,99\n");
    until(first, |world| *world.resource::<RulesStatus>() == RulesStatus::Waiting);
    assert_eq!(first.sim().rules().fingerprint(), second.sim().rules().fingerprint());
}
