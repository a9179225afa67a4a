//! What the relay makes of each of a client's messages. One that no correct client sends ends the
//! connection.

use super::Room;
use super::member::Stage;
use crate::net::relay::channel::Lane;
use crate::net::relay::gate::ConnectionId;
use crate::net::relay::wire::{ToClient, ToRelay};
use crate::net::relay::{MAX_STATE_BYTES, RelayEvent};
use crate::net::session::framing::Garbled;
use crate::net::session::link::Request;
use crate::net::session::turn::{MAX_CHAT_BYTES, MAX_ITEM_BYTES};
use crate::vocabulary::Player;

const MAX_LIVE_MESSAGE_BYTES: usize = MAX_ITEM_BYTES + 32;

impl Room {
    pub(super) fn on_packet(&mut self, id: ConnectionId, packet: &[u8]) {
        let Some(member) = self.members.get_mut(&id) else { return };
        member.channel.on_packet(packet);
        member.last_heard = self.now;
        if let Some(player) = member.player.filter(|_| member.is_admitted()) {
            self.seats[usize::from(player)].last_heard = self.now;
        }
        if [Lane::Live, Lane::Bulk].into_iter().any(|lane| self.read_lane(id, lane).is_err()) {
            self.close(id);
        }
    }

    fn read_lane(&mut self, id: ConnectionId, lane: Lane) -> Result<(), Garbled> {
        while let Some(member) = self.members.get_mut(&id) {
            let max_bytes = match lane {
                Lane::Live => MAX_LIVE_MESSAGE_BYTES,
                Lane::Bulk if member.is_asked_for_state => MAX_STATE_BYTES,
                Lane::Bulk => 0,
            };
            let Some(message) = member.channel.receive(lane, max_bytes)? else { break };
            self.on_message(id, message)?;
        }
        Ok(())
    }

    /// The seat is the connection's, so nothing that a client says can speak for another.
    fn on_message(&mut self, id: ConnectionId, message: ToRelay) -> Result<(), Garbled> {
        let Some(member) = self.members.get_mut(&id) else { return Ok(()) };
        let restarts = matches!(message, ToRelay::Follow(_) | ToRelay::NeedState);
        if restarts && !member.restarts.try_spend(1, self.now) {
            return Err(Garbled);
        }
        match (message, member.stage, member.player) {
            (_, Stage::Refused { .. }, _) => {}
            (ToRelay::Hello(hello), Stage::Opening, _) => self.on_hello(id, hello),
            (ToRelay::Hello(_), ..) | (_, Stage::Opening, _) => return Err(Garbled),
            (ToRelay::Item { serial, frame, item }, _, Some(player)) => {
                let sealed = self.log.end();
                self.seats[usize::from(player)].inbox.add(
                    member.tenure,
                    serial,
                    frame,
                    item,
                    sealed,
                )?;
            }
            (ToRelay::Checksum { frame, checksum }, Stage::Following { next }, _)
                if frame < next =>
            {
                member.add_checksum(frame, u64::from_le_bytes(checksum))?;
            }
            (ToRelay::Done(end), Stage::Following { .. }, _) => member.end = Some(end),
            (ToRelay::Follow(frame), Stage::Deciding, _) => self.follow(id, frame),
            (ToRelay::NeedState, ..) => {
                member.restart(Stage::Waiting { since: self.now, fallback: None });
            }
            (ToRelay::State(state), ..) if member.is_asked_for_state => {
                member.is_asked_for_state = false;
                self.states.offer(state);
            }
            (ToRelay::Request(request), _, Some(player)) => self.on_request(player, request)?,
            // These may have crossed with a change of stage.
            (ToRelay::Checksum { .. } | ToRelay::Done(_) | ToRelay::Follow(_), ..) => {}
            (ToRelay::Item { .. } | ToRelay::State(_) | ToRelay::Request(_), ..) => {
                return Err(Garbled);
            }
        }
        Ok(())
    }

    fn on_request(&mut self, player: Player, request: Request) -> Result<(), Garbled> {
        if !self.seats[usize::from(player)].requests.try_spend(1, self.now) {
            return Err(Garbled);
        }
        match request {
            Request::Chat(bytes) if bytes.len() > MAX_CHAT_BYTES => return Err(Garbled),
            Request::Chat(bytes) => {
                self.broadcast(&ToClient::Chat { player, bytes: bytes.clone() }, Some(player));
                self.note(RelayEvent::Chat { player, bytes });
            }
            Request::Pause(pauses) => self.on_pause_request(player, pauses),
            Request::Kick(target) => self.on_kick_vote(player, target),
        }
        Ok(())
    }
}
