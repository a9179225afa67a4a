//! One player's peer.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::time::Duration;

use lockcast as lc;
use lockcast::net::{SessionError, Simulation};

use super::events::{KeptEvent, Progress, Seat, SessionEvent, Statistics};
use super::settings::Settings;
use super::transport::{Link, Transport};
use super::{HostedMatch, Recording};
use crate::boundary::{Failure, Result, Room, Status, answer, create, free, given, guard, slice};
use crate::command::Order;
use crate::world::{Host, World};

/// Sees the world after every tick that a session runs, again or for the first time.
pub type ObserveCallback = Option<extern "C" fn(user: *mut c_void, world: &World)>;

/// One player's peer. It owns a world, and runs it on the inputs that all peers agree on, in
/// lockstep or with rollback. It reads no clock: `now_us` is microseconds since any fixed moment.
pub struct Session(World<'static>);

pub(crate) struct Peer {
    pub session: lc::net::Session<HostedMatch, Link>,
    pub recording: Recording,
    events: Vec<KeptEvent>,
    /// What the caller's last events point into.
    taken: Vec<KeptEvent>,
}

impl Peer {
    /// Records what a call confirmed, and keeps its events for the game.
    fn settle<T>(&mut self, outcome: std::result::Result<T, SessionError>) -> Result<T> {
        let mut recorded = Ok(());
        for event in self.session.take_events() {
            match (&event, self.recording.recorder()) {
                (lc::net::SessionEvent::Confirmed(tick), Some(recorder)) => {
                    recorded = recorded.and(recorder.confirmed(tick))
                }
                (lc::net::SessionEvent::Loaded { .. }, _) => self.recording.finish(),
                _ => {}
            }
            KeptEvent::add(&mut self.events, event, self.session.simulation().world().rules());
        }
        if let (Err(SessionError::Desync { .. }), Some(recorder)) =
            (&outcome, self.recording.recorder())
        {
            recorder.evidence(self.session.simulation().world());
            self.recording.finish();
        }
        let value = outcome?;
        Ok(recorded.map(|()| value)?)
    }
}

fn with_peer<T>(session: Option<&Session>, call: impl FnOnce(&mut Peer) -> Result<T>) -> Result<T> {
    match &mut *given(session, "session")?.0.0.write()? {
        Host::Session(peer) => call(peer),
        _ => Err(Failure::invalid("this handle is no session")),
    }
}

/// Sets up a match that starts from a copy of the world, with its game. It takes over the
/// transport, which may be gone even if it fails. Both of those handles are still yours to free.
/// cbindgen:changes=transport
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_new(
    world: Option<&World>,
    transport: Option<&Transport>,
    settings: Option<&Settings>,
    out: Option<&mut MaybeUninit<*mut Session>>,
) -> Status {
    create(out, || {
        let simulation =
            given(world, "world")?.ask(|world, game| Ok(HostedMatch::new(world.clone(), *game)))?;
        let settings =
            Transport::with_link(transport, |link| given(settings, "settings")?.to_settings(link))?;
        let session = lc::net::Session::new(simulation, Transport::take(transport)?, settings)?;
        let peer = Peer {
            session,
            recording: Recording::default(),
            events: Vec::new(),
            taken: Vec::new(),
        };
        Ok(Session(World::with_host(Host::Session(peer.into()))))
    })
}

/// Frees it and its world, unless it is in use. The other peers are not told, and wait for their
/// timeout. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_session_free(session: *mut Session) -> Status {
    // SAFETY: the caller gives null, or a live handle that it has finished with.
    unsafe { free(session, |it| it.0.0.check_idle()) }
}

/// Tells the other peers that it is leaving, and frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_session_leave(session: *mut Session) -> Status {
    guard(|| {
        // SAFETY: the caller gives null, or a live handle.
        with_peer(unsafe { session.as_ref() }, |_| Ok(()))?;
        // SAFETY: it came from `create`, nothing is using it, and the caller has finished with it.
        if let Some(Host::Session(peer)) = unsafe { Box::from_raw(session) }.0.0.into_inner() {
            peer.session.leave();
        }
        Ok(())
    })
}

/// Its world, to read, whose last ticks may be predictions. It is borrowed for as long as the
/// session lives.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_world(
    session: Option<&Session>,
    out: Option<&mut MaybeUninit<*const World>>,
) -> Status {
    answer(out, || Ok(std::ptr::from_ref(&given(session, "session")?.0).cast()))
}

/// Gives the local player's order, and says the earliest tick that it can run on. Every peer runs
/// it exactly once. Its `sent_by` is passed over.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_send(
    session: Option<&Session>,
    order: Option<&Order>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(out, || {
        with_peer(session, |Peer { session, .. }| {
            let order = given(order, "order")?.to_order(session.simulation().world().rules())?;
            Ok(session.send(&order)?)
        })
    })
}

/// Gives bytes of the game's own, which every peer's `before_tick` gets on the same tick.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_session_send_message(
    session: Option<&Session>,
    bytes: *const u8,
    count: usize,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    answer(out, || with_peer(session, |peer| Ok(peer.session.send_message(bytes?)?)))
}

/// Sends up to 1,000 bytes that wait for no tick and change no result. It works in the lobby too.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_session_chat(
    session: Option<&Session>,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    guard(|| with_peer(session, |peer| Ok(peer.session.chat(bytes?)?)))
}

/// Sends and receives, corrects what was mispredicted, and runs the next tick if it may. Call it at
/// the rules' tick rate. `observe` may be null. An error ends the match.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_advance(
    session: Option<&Session>,
    now_us: u64,
    observe: ObserveCallback,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<Progress>>,
) -> Status {
    answer(out, || {
        with_peer(session, |peer| {
            let outcome = peer.session.advance(Duration::from_micros(now_us), |simulation| {
                if let Some(observe) = observe {
                    observe(user, &World::with_host(Host::Observing(simulation)));
                }
            });
            peer.settle(outcome).map(Progress::from)
        })
    })
}

/// Sends and receives, without running a tick. Call it on the frames between advances.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_poll(session: Option<&Session>, now_us: u64) -> Status {
    guard(|| {
        with_peer(session, |peer| {
            let outcome = peer.session.poll(Duration::from_micros(now_us));
            peer.settle(outcome)
        })
    })
}

/// Takes what has happened since the last call. If it does not fit, none is taken. The events'
/// arrays last until the next call.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_session_take_events(
    session: Option<&Session>,
    events: *mut SessionEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(events, capacity, count) };
    guard(|| {
        with_peer(session, |Peer { events, taken, .. }| {
            room.fill(events.iter().map(KeptEvent::lend))?;
            // Only the structs move, so what was lent stays where it is.
            std::mem::swap(events, taken);
            events.clear();
            Ok(())
        })
    })
}

/// The local player. For a relay's spectator it is the count of players, which is nobody.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_player(
    session: Option<&Session>,
    out: Option<&mut MaybeUninit<u16>>,
) -> Status {
    answer(out, || with_peer(session, |peer| Ok(peer.session.player())))
}

/// The last tick that will not be simulated again.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_confirmed_tick(
    session: Option<&Session>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(out, || with_peer(session, |peer| Ok(peer.session.confirmed_tick())))
}

/// How many ticks a local order waits at present.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_input_delay(
    session: Option<&Session>,
    out: Option<&mut MaybeUninit<u8>>,
) -> Status {
    answer(out, || with_peer(session, |peer| Ok(peer.session.input_delay())))
}

/// How many ticks are known for certain and have yet to run, as while it catches up.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_ticks_behind(
    session: Option<&Session>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(out, || with_peer(session, |peer| Ok(peer.session.ticks_behind())))
}

/// Its rollbacks and stalls so far.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_statistics(
    session: Option<&Session>,
    out: Option<&mut MaybeUninit<Statistics>>,
) -> Status {
    answer(out, || with_peer(session, |peer| Ok(peer.session.statistics().into())))
}

/// Every player's presence and ping, in the order of their numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_session_seats(
    session: Option<&Session>,
    seats: *mut Seat,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(seats, capacity, count) };
    guard(|| with_peer(session, |peer| room.fill(peer.session.seats())))
}

/// Stops the match for everyone, until any player resumes it. Go on advancing.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_pause(session: Option<&Session>) -> Status {
    guard(|| with_peer(session, |peer| Ok(peer.session.pause()?)))
}

/// Ends a pause, whoever began it.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_resume(session: Option<&Session>) -> Status {
    guard(|| with_peer(session, |peer| Ok(peer.session.resume()?)))
}

/// Votes to put a player out for good. It takes more than half of the others.
/// cbindgen:changes=session
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_session_kick(session: Option<&Session>, player: u16) -> Status {
    guard(|| with_peer(session, |peer| Ok(peer.session.kick(player)?)))
}
