//! What a session receives from the other player: one datagram for each frame. Nothing leaves
//! memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use lockcast::net::{Session, Settings, Transport};
use lockcast::{Order, Player, Rules, Spawn, World};

use crate::framing;

const FRAME: Duration = Duration::from_millis(50);

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let rules = Rules::from_toml(include_str!("../../../tests/suite/snapshots/busy.toml")).unwrap();
    let with_abilities = rules.abilities().fold(Spawn::new(), Spawn::ability);
    let mut world = World::new(rules, 0);
    for player in [0, 1] {
        world.spawn(with_abilities.clone().player(player).at([i32::from(player), 0])).unwrap();
    }
    world
});

type Queue = Rc<RefCell<VecDeque<Vec<u8>>>>;

#[derive(Default)]
struct Pipe {
    incoming: Queue,
    outgoing: Queue,
}

impl Transport for Pipe {
    type Address = ();

    fn send(&mut self, (): &(), datagram: &[u8]) {
        self.outgoing.borrow_mut().push_back(datagram.into());
    }

    fn receive(&mut self) -> Option<((), Vec<u8>)> {
        Some(((), self.incoming.borrow_mut().pop_front()?))
    }
}

fn session(player: Player, window: u8, incoming: &Queue, outgoing: &Queue) -> Session<World, Pipe> {
    let pipe = Pipe { incoming: incoming.clone(), outgoing: outgoing.clone() };
    let settings = Settings::new(player, [()]).prediction_window(window % 9);
    Session::new(WORLD.clone(), pipe, settings).unwrap()
}

pub fn run(input: &[u8]) {
    let Some((&window, datagrams)) = input.split_first() else { return };
    let incoming = Queue::default();
    let mut session = session(0, window, &incoming, &Queue::default());
    for (frame, datagram) in (1..).zip(framing::split(datagrams)) {
        incoming.borrow_mut().push_back(framing::with_hash(datagram));
        // Any error is allowed, but the session must still be safe to call after it.
        let _ = session.advance(FRAME * frame, |_| {});
    }
}

/// What an honest player sends, in lockstep and with rollback.
pub fn seeds() -> Vec<Vec<u8>> {
    let capture = |window| {
        let [there, back] = [Queue::default(), Queue::default()];
        let mut sessions = [session(0, window, &back, &there), session(1, window, &there, &back)];
        let units: Vec<_> = WORLD.entities().collect();
        let mut received = Vec::new();
        for (frame, ability) in (1..16).zip(WORLD.rules().abilities().cycle()) {
            received.extend(back.borrow().iter().map(|datagram| framing::without_hash(datagram)));
            sessions[1].send(&Order::activate(units[1], ability).at(units[0])).unwrap();
            for session in &mut sessions {
                session.advance(FRAME * frame, |_| {}).unwrap();
            }
        }
        [vec![window], framing::join(&received)].concat()
    };
    [0, 2, 8].map(capture).into()
}
