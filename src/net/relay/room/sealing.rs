//! Seals each tick on time with what has come, and sends everyone the log.

use std::collections::VecDeque;
use std::time::Duration;

use renet2::Bytes;

use super::member::Stage;
use super::{Phase, Room};
use crate::net::SessionError;
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::relay::allowance::Allowance;
use crate::net::relay::channel::{Lane, encode};
use crate::net::relay::gate::ConnectionId;
use crate::net::relay::wire::{MAX_UNSEALED_BYTES, Part, SealedTick, Tenure, ToClient};
use crate::net::session::MAX_FRAMES;
use crate::net::session::framing::Garbled;
use crate::net::session::turn::{MAX_ITEM_BYTES, TurnItem};
use crate::vocabulary::Player;

/// What the log may hold, with each frame counted as its bytes and its bookkeeping.
const MAX_LOG_BYTES: usize = 32 << 20;
const FRAME_OVERHEAD_BYTES: usize = 128;
/// What the players share of the bytes that go into ticks. Everyone is sent them all, so they have
/// to fit in a connection.
const ALL_BYTES_PER_SECOND: u32 = 384_000;
const MOST_BYTES_PER_SECOND: u32 = 64_000;
const ITEM_BURST: Duration = Duration::from_secs(4);
/// An item that asks for a later frame than this runs sooner.
const MAX_FRAMES_AHEAD: Frame = 2048;
const MAX_HOST_BYTES: usize = 256 << 10;
/// After a longer hang of its own, the relay lets the lost time go.
const MAX_SEALS_AT_ONCE: u32 = 8;

struct Waiting {
    tenure: Tenure,
    serial: u64,
    frame: Frame,
    item: TurnItem,
}

/// A player's items that wait for a tick.
pub(super) struct Inbox {
    waiting: VecDeque<Waiting>,
    bytes: usize,
    /// Of the session that holds the seat.
    next_serial: u64,
    allowance: Allowance,
    /// Whether the log has the player in the match.
    is_seated: bool,
}

impl Inbox {
    pub(super) fn new(players: Player) -> Self {
        let share = ALL_BYTES_PER_SECOND / u32::from(players);
        let allowance = Allowance::new(share.min(MOST_BYTES_PER_SECOND), ITEM_BURST);
        Self { waiting: VecDeque::new(), bytes: 0, next_serial: 0, allowance, is_seated: true }
    }

    /// What an earlier session sent still runs.
    pub(super) fn start_tenure(&mut self) {
        self.next_serial = 0;
    }

    pub(super) fn clear(&mut self) {
        self.waiting.clear();
        self.bytes = 0;
    }

    pub(super) fn add(
        &mut self,
        tenure: Tenure,
        serial: u64,
        frame: Frame,
        item: TurnItem,
        sealed: Frame,
    ) -> Result<(), Garbled> {
        if serial < self.next_serial {
            return Ok(());
        }
        // There is room for one earlier session's too.
        let is_too_much =
            item.bytes() > MAX_ITEM_BYTES || self.bytes + item.bytes() > 2 * MAX_UNSEALED_BYTES;
        if serial > self.next_serial || is_too_much {
            return Err(Garbled);
        }
        (self.next_serial, self.bytes) = (serial + 1, self.bytes + item.bytes());
        let frame = frame.min(sealed + MAX_FRAMES_AHEAD);
        self.waiting.push_back(Waiting { tenure, serial, frame, item });
        Ok(())
    }

    /// Adds the player's part of a tick. They depart only once all that they sent has run.
    fn seal(
        &mut self,
        player: Player,
        is_connected: bool,
        frame: Frame,
        now: Duration,
        tick: &mut SealedTick,
    ) {
        let is_seated = is_connected || !self.waiting.is_empty();
        if is_seated != std::mem::replace(&mut self.is_seated, is_seated) {
            tick.push(if is_seated { Part::Returned(player) } else { Part::Departed(player) });
        }
        let Some(&Waiting { tenure, serial: first_serial, .. }) = self.waiting.front() else {
            return;
        };
        let mut turn = Vec::new();
        while let Some(Waiting { item, .. }) = self.waiting.pop_front_if(|it| {
            it.tenure == tenure
                && it.frame <= frame
                && self.allowance.try_spend(it.item.bytes(), now)
        }) {
            self.bytes -= item.bytes();
            turn.push(item);
        }
        if !turn.is_empty() {
            tick.push(Part::Turn { player, tenure, first_serial, turn });
        }
    }
}

struct Entry {
    message: Bytes,
    /// Whose turns it has, each with its first serial number.
    turns: Vec<(Player, Tenure, u64)>,
}

impl Entry {
    fn bytes(&self) -> usize {
        self.message.len() + size_of_val(self.turns.as_slice()) + FRAME_OVERHEAD_BYTES
    }
}

/// The most recent sealed ticks, ready to send.
#[derive(Default)]
pub(super) struct Log {
    entries: FrameQueue<Entry>,
    bytes: usize,
}

impl Log {
    pub(super) fn first(&self) -> Frame {
        self.entries.first()
    }

    pub(super) fn end(&self) -> Frame {
        self.entries.end()
    }

    pub(super) fn can_follow_from(&self, frame: Frame) -> bool {
        (self.first()..=self.end()).contains(&frame)
    }

    fn push(&mut self, tick: SealedTick) {
        let turns = tick.iter().filter_map(|part| match *part {
            Part::Turn { player, tenure, first_serial, .. } => Some((player, tenure, first_serial)),
            _ => None,
        });
        let entry = Entry { turns: turns.collect(), message: encode(&ToClient::Tick(tick)) };
        self.bytes += entry.bytes();
        self.entries.push(entry);
        while self.bytes > MAX_LOG_BYTES {
            self.bytes -= self.entries.pop_first().map_or(self.bytes, |entry| entry.bytes());
        }
    }
}

impl Room {
    pub(in crate::net::relay) fn command(&mut self, bytes: Vec<u8>) -> Result<(), SessionError> {
        if matches!(self.phase, Phase::Over { .. }) {
            return Err(SessionError::TooLate);
        } else if bytes.len() > MAX_ITEM_BYTES {
            return Err(SessionError::TooLarge { bytes: bytes.len(), most: MAX_ITEM_BYTES });
        } else if self.host_bytes + bytes.len() > MAX_HOST_BYTES {
            return Err(SessionError::Backlog);
        }
        self.host_bytes += bytes.len();
        self.host_commands.push(bytes);
        Ok(())
    }

    /// Gives whether it sealed any.
    pub(super) fn seal_due_ticks(&mut self) -> bool {
        let Some(terms) = self.terms.filter(|_| self.phase == Phase::Playing) else { return false };
        if self.paused.is_some() {
            self.next_seal = self.next_seal.max(self.now + terms.tick_time);
        }
        self.next_seal =
            self.next_seal.max(self.now.saturating_sub(terms.tick_time * MAX_SEALS_AT_ONCE));
        let before = self.log.end();
        while self.next_seal <= self.now && self.log.end() < MAX_FRAMES {
            self.next_seal += terms.tick_time;
            let mut tick: SealedTick = self.host_commands.drain(..).map(Part::Host).collect();
            self.host_bytes = 0;
            for (player, place) in (0..).zip(&mut self.places) {
                let is_connected = place.is_connected();
                place.inbox.seal(player, is_connected, self.log.end(), self.now, &mut tick);
            }
            self.log.push(tick);
        }
        self.log.end() > before
    }

    /// Starts sending a member the log from `frame`, or has it wait for a state if that is gone.
    pub(super) fn follow(&mut self, id: ConnectionId, frame: Frame) {
        let Some(member) = self.members.get_mut(&id) else { return };
        if !self.log.can_follow_from(frame) {
            return member.restart(Stage::Waiting { since: self.now, fallback: None });
        }
        let first_serial = member.player.map_or(0, |player| {
            let inbox = &self.places[usize::from(player)].inbox;
            let sealed =
                self.log.entries.since(frame).flat_map(|(_, entry)| entry.turns.iter().copied());
            let waiting = inbox.waiting.iter().map(|it| (player, it.tenure, it.serial));
            let first = sealed.chain(waiting).find(|it| (it.0, it.1) == (player, member.tenure));
            first.map_or(inbox.next_serial, |(.., serial)| serial)
        });
        member.restart(Stage::Following { next: frame });
        member.is_told_over = false;
        member.channel.send(&ToClient::Following { frame, first_serial });
    }

    /// A member is given only what its connection has room for, so a deaf one costs little.
    pub(super) fn feed_ticks(&mut self) {
        for member in self.members.values_mut() {
            let Stage::Following { next } = &mut member.stage else { continue };
            while let Some(entry) =
                self.log.entries.get(*next).filter(|_| !member.channel.is_backed_up())
            {
                member.channel.send_encoded(Lane::Live, entry.message.clone());
                *next += 1;
            }
            let is_over = matches!(self.phase, Phase::Over { .. }) && *next == self.log.end();
            if *next < self.log.first() {
                member.restart(Stage::Waiting { since: self.now, fallback: None });
            } else if is_over && !std::mem::replace(&mut member.is_told_over, true) {
                member.channel.send(&ToClient::Over(self.log.end()));
            }
        }
    }
}
