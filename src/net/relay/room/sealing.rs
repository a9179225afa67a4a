//! Seals each tick on time with what has come, and sends everyone the log.

use super::member::Stage;
use super::{Phase, Room};
use crate::net::SessionError;
use crate::net::frame_queue::Frame;
use crate::net::relay::channel::Lane;
use crate::net::relay::gate::ConnectionId;
use crate::net::relay::wire::{Part, SealedTick, ToClient};
use crate::net::session::MAX_FRAMES;
use crate::net::session::turn::MAX_ITEM_BYTES;

const MAX_HOST_BYTES: usize = 256 << 10;
/// After a longer hang of its own, the relay does not make up the lost ticks.
const MAX_SEALS_AT_ONCE: u32 = 8;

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
            for (player, seat) in (0..).zip(&mut self.seats) {
                let is_connected = seat.is_connected();
                seat.inbox.seal(player, is_connected, self.log.end(), self.now, &mut tick);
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
            let inbox = &self.seats[usize::from(player)].inbox;
            let sealed = self.log.first_serial(frame, player, member.tenure);
            sealed.unwrap_or_else(|| inbox.first_unsealed_serial(member.tenure))
        });
        member.restart(Stage::Following { next: frame });
        member.is_told_over = false;
        member.channel.send(&ToClient::Following { frame, first_serial });
    }

    /// Sends only what a connection has room for, so a member that reads nothing costs little.
    pub(super) fn feed_ticks(&mut self) {
        for member in self.members.values_mut() {
            let Stage::Following { next } = &mut member.stage else { continue };
            while let Some(message) =
                self.log.message(*next).filter(|_| !member.channel.is_backed_up())
            {
                member.channel.send_encoded(Lane::Live, message.clone());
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
