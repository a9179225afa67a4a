//! A seat at a relay. JavaScript owns the socket, and hands datagrams in and out.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use js_sys::Function;
use lockcast::net::*;
use lockcast::{EventKind, Order, Player, Rules, Tick};
use wasm_bindgen::{JsCast, JsValue};

use crate::call::Call;
use crate::fault::{Answer, Fault};
use crate::game::{Hosted, LENT};
use crate::handles::{Handle, Owned};
use crate::input::{Bytes, FromJs, property};
use crate::output::{List, ToJs};
use crate::view::Holder;

#[derive(Default)]
struct Queues {
    arrived: VecDeque<Vec<u8>>,
    outgoing: Vec<Vec<u8>>,
}

#[derive(Clone, Default)]
struct Datagrams(Rc<RefCell<Queues>>);

impl Transport for Datagrams {
    /// There is only the relay.
    type Address = ();

    fn send(&mut self, (): &(), datagram: &[u8]) {
        self.0.borrow_mut().outgoing.push(datagram.into());
    }

    fn receive(&mut self) -> Option<((), Vec<u8>)> {
        self.0.borrow_mut().arrived.pop_front().map(|datagram| ((), datagram))
    }
}

pub struct Joined {
    session: Session<Hosted, Datagrams>,
    datagrams: Datagrams,
}

impl Joined {
    pub fn hosted(&self) -> &Hosted {
        self.session.simulation()
    }
}

pub fn create(call: &Call) -> Answer {
    answer! { call;
        address(invite: String) => invite.parse::<Invite>()?.address().to_owned(),
        join(world: Holder, invite: String, settings: JsValue) => {
            let (settings, datagrams) = (read_settings(invite.parse()?, &settings)?, Datagrams::default());
            let hosted = world.with_hosted(|it| Ok(Hosted(it.0.clone())))?;
            Owned(Joined { session: Session::new(hosted, datagrams.clone(), settings)?, datagrams })
        },
    }
}

fn read_settings(invite: Invite, given: &JsValue) -> Result<Settings<()>, Fault> {
    let mut settings = Settings::relay(invite, ());
    macro_rules! set {
        ($($name:ident: $type:ty),*) => {$(
            if let Some(value) = read_setting::<$type>(given, stringify!($name))? {
                settings = settings.$name(value);
            }
        )*};
    }
    set!(prediction_window: u8, input_delay: u8, timeout: Duration, last_tick: Tick, tick_time: Duration);
    set!(confirmed_events: Vec<EventKind>, resync: bool);
    if let Some(most) = read_setting::<u8>(given, "max_input_delay")? {
        let least = read_setting(given, "input_delay")?.unwrap_or(DEFAULT_INPUT_DELAY);
        settings = settings.adaptive_delay(least..=most.max(least));
    }
    Ok(settings)
}

fn read_setting<T: FromJs>(given: &JsValue, name: &'static str) -> Result<Option<T>, Fault> {
    Option::from_js(&property(given, name), None).map_err(|fault| fault.within("join", name))
}

pub fn call(call: &Call) -> Answer {
    let handle: Handle<Joined> = call.take("this")?;
    let Joined { session, datagrams } = &mut *handle.write()?;
    answer! { call.under(session.simulation().world().rules());
        deliver(arrived: Vec<Bytes>) => datagrams.0.borrow_mut().arrived.extend(arrived.into_iter().map(|it| it.0)),
        take_outgoing() => {
            let outgoing = std::mem::take(&mut datagrams.0.borrow_mut().outgoing);
            call.give(List(outgoing.iter().map(Vec::as_slice)))?
        },
        advance(now: Duration, observe: JsValue) => {
            let mut thrown = None;
            let progress = session.advance(now, |hosted| {
                let Some(observe) = observe.dyn_ref::<Function>() else { return };
                let failure = LENT.set(hosted.world(), || observe.call0(&JsValue::UNDEFINED)).err();
                thrown = thrown.take().or(failure);
            })?;
            match thrown {
                Some(thrown) => return Err(Fault::new("game", "`observe` failed").caused_by(thrown)),
                None => progress,
            }
        },
        poll(now: Duration) => session.poll(now)?,
        send(order: Order) => session.send(&order)?,
        send_message(bytes: Bytes) => session.send_message(&bytes.0)?,
        chat(bytes: Bytes) => session.chat(&bytes.0)?,
        pause() => session.pause()?,
        resume() => session.resume()?,
        kick(player: Player) => session.kick(player)?,
        take_events() => List(session.take_events()),
        player() => session.player(),
        confirmed_tick() => session.confirmed_tick(),
        input_delay() => session.input_delay(),
        ticks_behind() => session.ticks_behind(),
        seats() => session.seats(),
        statistics() => session.statistics(),
    }
}

/// Gives the datagrams that say goodbye. The handle is gone afterwards.
pub fn leave(call: &Call) -> Answer {
    let Joined { session, datagrams } = call.take::<Handle<Joined>>("this")?.into_inner()?;
    session.leave();
    let queues = datagrams.0.take();
    call.give(List(queues.outgoing.iter().map(Vec::as_slice)))
}

impl ToJs for SessionEvent<()> {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        match self {
            Self::Started => object!(rules; kind: "started"),
            Self::Confirmed(it) => {
                object!(rules; kind: "confirmed", tick: it.tick, checksum: it.checksum, events: it.events)
            }
            Self::Interrupted(player) => object!(rules; kind: "interrupted", player: player),
            Self::Resumed(player) => object!(rules; kind: "resumed", player: player),
            Self::Disconnected { player, tick, .. } => {
                object!(rules; kind: "disconnected", player: player, tick: tick)
            }
            Self::Rejoined { player, tick, .. } => {
                object!(rules; kind: "rejoined", player: player, tick: tick)
            }
            Self::OutOfStep { player, tick, .. } => {
                object!(rules; kind: "out_of_step", player: player, tick: tick)
            }
            Self::Chat { player, bytes, .. } => {
                object!(rules; kind: "chat", player: player, bytes: &bytes[..])
            }
            Self::Paused(player) => object!(rules; kind: "paused", player: player),
            Self::Unpaused => object!(rules; kind: "unpaused"),
            Self::Kicked(player) => object!(rules; kind: "kicked", player: player),
            Self::Backlog { ticks, .. } => object!(rules; kind: "backlog", ticks: ticks),
            Self::Unplayed(it) => {
                object!(rules; kind: "unplayed", orders: it.orders, messages: List(it.messages.iter().map(Vec::as_slice)))
            }
            Self::Reconnecting => object!(rules; kind: "reconnecting"),
            Self::Reconnected => object!(rules; kind: "reconnected"),
            Self::JoinedLate { tick, .. } => object!(rules; kind: "joined_late", tick: tick),
            Self::Loaded { tick, .. } => object!(rules; kind: "loaded", tick: tick),
            _ => object!(rules; kind: "other"),
        }
    }
}

impl ToJs for Statistics {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules;
            rollbacks: self.rollbacks as f64,
            resimulated_ticks: self.resimulated_ticks as f64,
            stalls: self.stalls as f64,
        )
    }
}

variants! {
    Progress { Connecting Advanced Stalled Finished Paused }
    Presence { Missing Present Quiet Gone Kicked }
}

records! {
    Seat { player presence ping }
}
