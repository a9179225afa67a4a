//! What a session tells the game.

use lockcast as lc;

use crate::event::Event;

/// What one advance came to.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The match has not started.
    Connecting,
    /// The world is one tick further on, or several if it is catching up with a relay.
    Advanced,
    /// It is waiting for the others. Earlier ticks may still have been corrected.
    Stalled,
    /// The last tick has run, and every remaining peer agrees on it.
    Finished,
    /// Somebody has paused the match.
    Paused,
}

impl From<lc::net::Progress> for Progress {
    fn from(progress: lc::net::Progress) -> Self {
        match progress {
            lc::net::Progress::Connecting => Self::Connecting,
            lc::net::Progress::Advanced => Self::Advanced,
            lc::net::Progress::Finished => Self::Finished,
            lc::net::Progress::Paused => Self::Paused,
            _ => Self::Stalled,
        }
    }
}

/// Whether a player is here.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Presence {
    /// The lobby is waiting for them.
    Missing,
    /// They are in touch.
    Present,
    /// They have been out of touch for a quarter of the timeout.
    Quiet,
    /// They have left or timed out. Through a relay they may come back.
    Gone,
    /// They were put out for good.
    Kicked,
}

/// A player, as the lobby or a scoreboard shows them.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// Whether they are here.
    pub presence: Presence,
    /// The milliseconds there and back: to them on a mesh, and between them and a relay.
    pub ping_ms: u32,
    /// Who.
    pub player: u16,
    pub has_ping_ms: bool,
}

impl From<lc::net::Seat> for Seat {
    fn from(seat: lc::net::Seat) -> Self {
        let presence = match seat.presence {
            lc::net::Presence::Missing => Presence::Missing,
            lc::net::Presence::Present => Presence::Present,
            lc::net::Presence::Quiet => Presence::Quiet,
            lc::net::Presence::Kicked => Presence::Kicked,
            _ => Presence::Gone,
        };
        let ping_ms = seat.ping.unwrap_or_default().as_millis().try_into().unwrap_or(u32::MAX);
        Self { presence, ping_ms, player: seat.player, has_ping_ms: seat.ping.is_some() }
    }
}

/// Counts since the session started.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Statistics {
    /// How often a misprediction was corrected.
    pub rollbacks: u64,
    /// The ticks that those ran again.
    pub resimulated_ticks: u64,
    /// How often an advance had a tick to run, and waited.
    pub stalls: u64,
}

impl From<lc::net::Statistics> for Statistics {
    fn from(counts: lc::net::Statistics) -> Self {
        Self {
            rollbacks: counts.rollbacks,
            resimulated_ticks: counts.resimulated_ticks,
            stalls: counts.stalls,
        }
    }
}

/// What happened to a session, and which of the event's fields that sets.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum SessionEventKind {
    /// Every peer has agreed on the rules, the seed and the starting state.
    Started,
    /// `tick` will not be simulated again. It has a `checksum`, and the `events` that were asked
    /// for.
    Confirmed,
    /// `player` has been out of touch for a quarter of the timeout.
    Interrupted,
    /// `player`, who was interrupted, has been heard from.
    Resumed,
    /// `player` has no input from `tick` on, and the rest play on.
    Disconnected,
    /// `player` is back on the relay, and may have input from `tick` on.
    Rejoined,
    /// `player` has sent `bytes`, which are not to be trusted.
    Chat,
    /// The match has stopped, at the word of `player`, or with none, of the relay's host.
    Paused,
    /// The match goes on.
    Unpaused,
    /// `player` was put out for good.
    Kicked,
    /// The local player's orders overflow their tick, and the last waits `count` ticks more.
    Backlog,
    /// The match has ended for this peer, and an order that was accepted has not run. `bytes` are
    /// the order's.
    UnplayedOrder,
    /// Likewise for a message, which is `bytes`.
    UnplayedMessage,
    /// A mesh has lost touch with half of its players or more. Each of `bytes` is a player on this
    /// side, and `is_minority` says whether the other is larger.
    Split,
    /// The relay has gone quiet, and the session is connecting to it again.
    Reconnecting,
    /// The relay has taken the session back.
    Reconnected,
    /// The match was under way, at `tick`, and the session is about to catch up.
    JoinedLate,
    /// The world has jumped to another player's state, at `tick`. Any recording has been finished.
    Loaded,
    /// A relay has found the checksum of `player` to be the odd one out, from `tick` on.
    OutOfStep,
}

/// Something that happened to a session.
#[repr(C)]
pub struct SessionEvent {
    /// What happened.
    pub kind: SessionEventKind,
    /// The tick that it is about.
    pub tick: u32,
    /// The world's checksum after a confirmed tick.
    pub checksum: u64,
    /// A confirmed tick's events, of the kinds that the settings ask for.
    pub events: *const Event,
    pub event_count: usize,
    /// What was said, or what else its kind gives here.
    pub bytes: *const u8,
    pub byte_count: usize,
    /// How many, for the kinds that count something.
    pub count: u32,
    /// The player that it is about.
    pub player: u16,
    pub has_player: bool,
    /// Whether this side of a split is the smaller.
    pub is_minority: bool,
}

/// An event, with the arrays that it is to point into.
pub(super) struct KeptEvent {
    event: SessionEvent,
    events: Vec<Event>,
    bytes: Vec<u8>,
}

impl KeptEvent {
    pub fn lend(&self) -> SessionEvent {
        SessionEvent {
            events: self.events.as_ptr(),
            event_count: self.events.len(),
            bytes: self.bytes.as_ptr(),
            byte_count: self.bytes.len(),
            ..self.event
        }
    }

    fn new(kind: SessionEventKind, player: Option<u16>, tick: u32) -> Self {
        let event = SessionEvent {
            kind,
            tick,
            checksum: 0,
            events: std::ptr::null(),
            event_count: 0,
            bytes: std::ptr::null(),
            byte_count: 0,
            count: 0,
            player: player.unwrap_or_default(),
            has_player: player.is_some(),
            is_minority: false,
        };
        Self { event, events: Vec::new(), bytes: Vec::new() }
    }

    fn with_bytes(kind: SessionEventKind, player: Option<u16>, bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::new(kind, player, 0) }
    }

    /// Adds what C is told of an event. That is nothing for a mesh's spectators, which this library
    /// does not admit.
    pub fn add(all: &mut Vec<Self>, event: lc::net::SessionEvent<u16>, rules: &lc::Rules) {
        use SessionEventKind as Kind;
        use lc::net::SessionEvent as It;

        let kept = match event {
            It::Started => Self::new(Kind::Started, None, 0),
            It::Confirmed(confirmed) => {
                let mut kept = Self::new(Kind::Confirmed, None, confirmed.tick);
                kept.events.extend(confirmed.events.into_iter().map(Event::from));
                kept.event.checksum = confirmed.checksum;
                kept
            }
            It::Interrupted(player) => Self::new(Kind::Interrupted, Some(player), 0),
            It::Resumed(player) => Self::new(Kind::Resumed, Some(player), 0),
            It::Disconnected { player, tick, .. } => {
                Self::new(Kind::Disconnected, Some(player), tick)
            }
            It::Rejoined { player, tick, .. } => Self::new(Kind::Rejoined, Some(player), tick),
            It::Chat { player, bytes, .. } => Self::with_bytes(Kind::Chat, Some(player), bytes),
            It::Paused(player) => Self::new(Kind::Paused, player, 0),
            It::Unpaused => Self::new(Kind::Unpaused, None, 0),
            It::Kicked(player) => Self::new(Kind::Kicked, Some(player), 0),
            It::Backlog { ticks, .. } => {
                let mut kept = Self::new(Kind::Backlog, None, 0);
                kept.event.count = ticks;
                kept
            }
            It::Unplayed(left) => {
                let orders = left.orders.iter().flat_map(|order| order.to_bytes(rules));
                let messages = left.messages.into_iter();
                all.extend(orders.map(|it| Self::with_bytes(Kind::UnplayedOrder, None, it)));
                all.extend(messages.map(|it| Self::with_bytes(Kind::UnplayedMessage, None, it)));
                return;
            }
            It::Split { side, is_minority, .. } => {
                let side = side.into_iter().flat_map(u8::try_from).collect();
                let mut kept = Self::with_bytes(Kind::Split, None, side);
                kept.event.is_minority = is_minority;
                kept
            }
            It::Reconnecting => Self::new(Kind::Reconnecting, None, 0),
            It::Reconnected => Self::new(Kind::Reconnected, None, 0),
            It::JoinedLate { tick, .. } => Self::new(Kind::JoinedLate, None, tick),
            It::Loaded { tick, .. } => Self::new(Kind::Loaded, None, tick),
            It::OutOfStep { player, tick, .. } => Self::new(Kind::OutOfStep, Some(player), tick),
            _ => return,
        };
        all.push(kept);
    }
}
