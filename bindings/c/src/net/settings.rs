//! Who plays, and how far apart they may run.

use std::mem::MaybeUninit;
use std::time::Duration;

use lockcast as lc;
use lockcast::net::Invite;

use super::transport::{Link, RELAY_PEER};
use crate::boundary::{Failure, Result, Status, Text, slice};
use crate::kinds::EventKind;

/// How a session is set up. Start from `lockcast_settings_new` or `lockcast_settings_relay`.
#[repr(C)]
pub struct Settings {
    /// A relay's invite, which says who plays. With null the players reach each other directly.
    pub invite: Text,
    /// On a mesh, the local player, from 0.
    pub player: u16,
    /// On a mesh, how many play: 8 at most.
    pub players: u16,
    /// How many ticks it may run on guesses: 8 by default, 64 at most, and 0 for lockstep.
    pub prediction_window: u8,
    /// How many ticks a local order waits, to reach the others in time: 2 by default.
    pub input_delay: u8,
    /// If this is more, the delay follows the ping between the two.
    pub max_input_delay: u8,
    /// Whether one who is out of step with a relay's match loads a snapshot and plays on: true by
    /// default.
    pub resync: bool,
    /// Whether the smaller side of a split mesh fails, where by default it plays on.
    pub end_minority: bool,
    /// How long a peer or the relay may be out of reach. 0 is 5 s on a mesh, and 60 s for a relay.
    pub timeout_ms: u32,
    /// Ends the match after this tick. With 0 it runs until the game says that it is over.
    pub last_tick: u32,
    /// The real microseconds between advances. With 0 it is as the rules say.
    pub tick_time_us: u32,
    /// The kinds of event to give with each confirmed tick, such as those of a kill feed.
    pub confirmed_events: *const MaybeUninit<EventKind>,
    pub confirmed_event_count: usize,
}

/// The default settings for playing on a mesh as `player`, one of `players`.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_settings_new(player: u16, players: u16) -> Settings {
    Settings {
        invite: Text::NULL,
        player,
        players,
        prediction_window: 8,
        input_delay: lc::net::DEFAULT_INPUT_DELAY,
        max_input_delay: 0,
        resync: true,
        end_minority: false,
        timeout_ms: 0,
        last_tick: 0,
        tick_time_us: 0,
        confirmed_events: std::ptr::null(),
        confirmed_event_count: 0,
    }
}

/// The default settings for playing or watching through a relay. They point to `invite`.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_settings_relay(invite: Text) -> Settings {
    Settings { invite, ..lockcast_settings_new(0, 0) }
}

impl Settings {
    pub(super) fn to_settings(&self, link: &mut Link) -> Result<lc::net::Settings<u16>> {
        // SAFETY: only C gives settings, and the pointer has as many as its count says.
        let kinds = unsafe {
            slice(self.confirmed_events, self.confirmed_event_count, "confirmed_events")
        }?;
        let kinds = kinds.iter().map(|&kind| EventKind::read(kind)).collect::<Result<Vec<_>>>()?;
        let mut settings = self
            .route(link)?
            .prediction_window(self.prediction_window)
            .adaptive_delay(self.input_delay..=self.input_delay.max(self.max_input_delay))
            .resync(self.resync)
            .end_minority(self.end_minority)
            .confirmed_events(kinds);
        if self.timeout_ms > 0 {
            settings = settings.timeout(Duration::from_millis(self.timeout_ms.into()));
        }
        if self.tick_time_us > 0 {
            settings = settings.tick_time(Duration::from_micros(self.tick_time_us.into()));
        }
        Ok(if self.last_tick > 0 { settings.last_tick(self.last_tick) } else { settings })
    }

    fn route(&self, link: &mut Link) -> Result<lc::net::Settings<u16>> {
        let misuse = |message: String| Err(Failure::new(Status::Misuse, message));
        let Self { player, players, .. } = *self;
        if let Some(invite) = self.invite.optional("invite")? {
            let invite: Invite =
                invite.parse().map_err(|error| Failure::new(Status::Invite, error))?;
            if link.lacks(RELAY_PEER) {
                link.set_address(RELAY_PEER, invite.address())?;
            }
            return Ok(lc::net::Settings::relay(invite, RELAY_PEER));
        } else if player >= players {
            return misuse(format!("player {player} is not one of {players}, who count from 0"));
        }
        let others = (0..players).filter(|&other| other != player);
        match others.clone().find(|&other| link.lacks(other)) {
            Some(other) => misuse(format!("the transport has no address for player {other}")),
            None => Ok(lc::net::Settings::new(player, others)),
        }
    }
}
