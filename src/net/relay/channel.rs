//! Reliable, ordered messages of any length over one connection, on `renet2`.

use std::collections::VecDeque;
use std::time::Duration;

use renet2::{Bytes, ChannelConfig, ConnectionConfig, RenetClient, SendType};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::rate_limit::RateLimit;
use super::screen::is_sound_renet;
use crate::net::session::framing::{Garbled, framed, take_framed};

/// What either end sends in a second, at most.
const BYTES_PER_SECOND: u32 = 512 << 10;
/// The least that a packet counts as, for the work that it makes.
const MIN_PACKET_COST: usize = 512;
/// One of these fits in a packet, so `renet2` never slices.
const PIECE_BYTES: usize = 1100;
/// What `renet2` may hold of each lane, out of order.
const MAX_HELD_BYTES: usize = 1 << 20;
/// With more messages than this waiting, the other end is not reading.
const MAX_QUEUED_MESSAGES: usize = 2048;

/// Each lane keeps its own order, so that no order waits behind a snapshot.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lane {
    Live,
    Bulk,
}

impl Lane {
    const ALL: [Self; 2] = [Self::Live, Self::Bulk];

    /// Live messages are repeated on nearly every tick until they are acknowledged, which hides a
    /// loss better than waiting to learn of it.
    fn resend_time(self) -> Duration {
        Duration::from_millis(match self {
            Self::Live => 45,
            Self::Bulk => 300,
        })
    }

    /// How much may be unacknowledged.
    fn window_bytes(self) -> usize {
        match self {
            Self::Live => 24 << 10,
            Self::Bulk => 128 << 10,
        }
    }
}

#[derive(Debug, Default)]
struct Buffers {
    /// Shared, so that a tick or a snapshot is held once however many it goes to.
    outgoing: VecDeque<Bytes>,
    incoming: Vec<u8>,
    /// How many bytes of `incoming` are done with, and how many pieces have come in all.
    taken: usize,
    pieces: u64,
}

#[derive(Debug)]
pub(super) struct Channel {
    /// Both ends of a connection are this type. `RenetServer` is only a map of them.
    renet: RenetClient,
    lanes: [Buffers; 2],
    now: Duration,
    sending: RateLimit,
    receiving: RateLimit,
}

pub(super) fn encode(message: &impl Serialize) -> Bytes {
    framed(message).into()
}

impl Channel {
    pub(super) fn new(now: Duration) -> Self {
        let lanes = Lane::ALL.map(|lane| ChannelConfig {
            channel_id: lane as u8,
            max_memory_usage_bytes: MAX_HELD_BYTES,
            send_type: SendType::ReliableOrdered { resend_time: lane.resend_time() },
        });
        let mut config = ConnectionConfig::from_shared_channels(lanes.into());
        config.available_bytes_per_tick = 32 << 10;
        config.ack_config.ack_burst = 2;
        let mut renet = RenetClient::new(config, false);
        renet.set_connected();
        Self {
            renet,
            lanes: Default::default(),
            now,
            sending: RateLimit::new(BYTES_PER_SECOND, Duration::from_millis(100)),
            receiving: RateLimit::new(2 * BYTES_PER_SECOND, Duration::from_millis(500)),
        }
    }

    pub(super) fn set_time(&mut self, now: Duration) {
        self.renet.update(now.saturating_sub(self.now));
        self.now = self.now.max(now);
    }

    pub(super) fn send(&mut self, message: &impl Serialize) {
        self.send_encoded(Lane::Live, encode(message));
    }

    pub(super) fn send_encoded(&mut self, lane: Lane, message: Bytes) {
        self.lanes[lane as usize].outgoing.push_back(message);
    }

    /// Whether more should wait, for the other end to catch up with what is queued.
    pub(super) fn is_backed_up(&self) -> bool {
        let queued = &self.lanes[Lane::Live as usize].outgoing;
        queued.len() >= MAX_QUEUED_MESSAGES / 4
            || queued.iter().map(Bytes::len).sum::<usize>() >= Lane::Live.window_bytes()
    }

    pub(super) fn has_queued(&self, lane: Lane) -> bool {
        !self.lanes[lane as usize].outgoing.is_empty()
    }

    /// Whether all that was sent on a lane has been acknowledged.
    pub(super) fn is_delivered(&self, lane: Lane) -> bool {
        !self.has_queued(lane) && self.unacknowledged(lane) == 0
    }

    fn unacknowledged(&self, lane: Lane) -> usize {
        MAX_HELD_BYTES - self.renet.channel_available_memory(lane as u8)
    }

    pub(super) fn is_broken(&self) -> bool {
        self.renet.is_disconnected()
            || self.lanes.iter().any(|lane| lane.outgoing.len() > MAX_QUEUED_MESSAGES)
    }

    pub(super) fn ping(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.renet.rtt()).ok()
    }

    /// Takes a packet that is known to be from the other end.
    pub(super) fn on_packet(&mut self, packet: &[u8]) {
        if !self.receiving.try_spend(packet.len().max(MIN_PACKET_COST), self.now)
            || !is_sound_renet(packet, self.lanes.each_ref().map(|lane| lane.pieces))
        {
            return;
        }
        self.renet.process_packet(packet);
        for (id, lane) in (0_u8..).zip(&mut self.lanes) {
            while let Some(piece) = self.renet.receive_message(id) {
                lane.incoming.extend(piece);
                lane.pieces += 1;
            }
        }
    }

    /// The next whole message of a lane.
    pub(super) fn receive<M: DeserializeOwned>(
        &mut self,
        lane: Lane,
        max_bytes: usize,
    ) -> Result<Option<M>, Garbled> {
        let lane = &mut self.lanes[lane as usize];
        let mut rest = &lane.incoming[lane.taken..];
        let message = take_framed(&mut rest, max_bytes)?;
        lane.taken = lane.incoming.len() - rest.len();
        if message.is_none() && lane.taken > 0 {
            lane.incoming = lane.incoming.split_off(std::mem::take(&mut lane.taken));
        }
        Ok(message)
    }

    /// Gives `send` each packet that is due.
    pub(super) fn flush(&mut self, mut send: impl FnMut(&[u8])) {
        if !self.sending.has_any(self.now) {
            return;
        }
        for lane in Lane::ALL {
            while self.has_queued(lane) && self.unacknowledged(lane) < lane.window_bytes() {
                let piece = take_piece(&mut self.lanes[lane as usize].outgoing);
                self.renet.send_message(lane as u8, piece);
            }
        }
        for packet in self.renet.get_packets_to_send() {
            self.sending.spend(packet.len().max(MIN_PACKET_COST), self.now);
            send(packet);
        }
    }
}

fn take_piece(queue: &mut VecDeque<Bytes>) -> Vec<u8> {
    let mut piece = Vec::new();
    while let Some(message) = queue.front_mut().filter(|_| piece.len() < PIECE_BYTES) {
        piece.extend(message.split_to(message.len().min(PIECE_BYTES - piece.len())));
        queue.pop_front_if(|message| message.is_empty());
    }
    piece
}
