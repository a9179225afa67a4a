//! The link between peers that reach each other with no server.
//!
//! Each player has a [stream](stream) of turns, checksums and chat, and a
//! [report](wire::Report) of what it has and whom it hears. A peer sends its own to all, and passes
//! on those of others to whoever cannot hear them. So the match holds while there is any way
//! round, and [`membership`] deals with what is left.

mod membership;
mod peer;
mod reassembly;
mod receive;
mod send;
mod stream;
#[cfg(test)]
mod tests;
mod wire;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

pub(super) use reassembly::{Reassembly, WINDOW_BYTES};
pub(super) use wire::{Datagram, MAX_PLAYERS};

use super::frame_queue::{Frame, FrameQueue};
use super::session::MAX_UNVERIFIED_FRAMES;
use super::session::link::{Link, Local, Request, quiet_after, ticks_in};
use super::session::turn::RawInput;
use super::{MatchParams, Presence, Seat, SessionError, Transport, pack};
use crate::vocabulary::Player;
use peer::Peer;
use stream::{Record, Stream};
use wire::{Instance, Out, Pause, PlayerSet};

/// A peer that is ahead of the others waits once in this many frames.
const WAIT_INTERVAL_FRAMES: Frame = 8;
/// Chat is refused while this much of the local stream is unacknowledged.
const MAX_CHAT_BACKLOG_BYTES: usize = 256 << 10;
const LEAVE_REPEATS: usize = 8;

#[derive(Debug)]
pub(super) struct Mesh<A> {
    params: MatchParams,
    match_id: [u8; 4],
    player: Player,
    instance: Instance,
    timeout: Duration,
    ends_minority: bool,
    /// The others, and every player's stream.
    peers: Vec<Peer<A>>,
    streams: Vec<Stream>,
    /// When each of this peer's recent reports was made, by its beat.
    beat_times: FrameQueue<Duration>,
    now: Duration,
    started: bool,
    suspects: PlayerSet,
    kick_votes: PlayerSet,
    out: Out,
    pause: Pause,
    /// The frame on which it last waited for slower peers.
    last_wait: Frame,
}

impl<A> Mesh<A> {
    pub(super) fn new(
        params: MatchParams,
        player: Player,
        others: Vec<A>,
        timeout: Duration,
        ends_minority: bool,
    ) -> Self {
        let instance = (RandomState::new().hash_one(player) as u32).to_le_bytes();
        let mut streams: Vec<_> = (0..=others.len()).map(|_| Stream::default()).collect();
        streams[usize::from(player)] = Stream::of(instance);
        let numbers = (0..).filter(|&other| other != player);
        Self {
            params,
            match_id: (xxh3_64(&pack(&params)) as u32).to_le_bytes(),
            player,
            instance,
            timeout,
            ends_minority,
            peers: numbers.zip(others).map(|(other, address)| Peer::new(other, address)).collect(),
            streams,
            beat_times: FrameQueue::starting_at(1),
            now: Duration::ZERO,
            started: false,
            suspects: PlayerSet::default(),
            kick_votes: PlayerSet::default(),
            out: Out::default(),
            pause: Pause::default(),
            last_wait: 0,
        }
    }

    fn stream(&self, player: Player) -> &Stream {
        &self.streams[usize::from(player)]
    }

    fn own_stream(&mut self) -> &mut Stream {
        &mut self.streams[usize::from(self.player)]
    }

    /// The other players who are still in the match.
    fn live(&self) -> impl Iterator<Item = &Peer<A>> {
        self.peers.iter().filter(|peer| !self.out.dropped.contains(peer.player))
    }

    /// How many frames every remaining peer has confirmed, with the same checksum as this one.
    fn verified_frames(&self) -> Frame {
        let confirmed = self.stream(self.player).checksums.end();
        self.live().map(|peer| peer.verified).fold(confirmed, Frame::min)
    }

    fn presence(&self, peer: &Peer<A>) -> Presence {
        if self.out.kicked.contains(peer.player) {
            Presence::Kicked
        } else if self.out.dropped.contains(peer.player) {
            Presence::Gone
        } else if peer.silence(self.now) <= quiet_after(self.timeout) {
            Presence::Present
        } else if self.started {
            Presence::Quiet
        } else {
            Presence::Missing
        }
    }

    /// Whether to skip this frame. A peer that runs ahead does all the rollbacks, so it waits now
    /// and then for the others to catch up.
    fn should_wait(&mut self, frames: Frame) -> bool {
        // Both leads include the time in flight, so their difference is twice the true one.
        let is_ahead = self.live().any(|peer| {
            i32::from(peer.lead_over(frames)) - i32::from(peer.heard(self.player).lead) >= 4
        });
        if is_ahead && frames >= self.last_wait + WAIT_INTERVAL_FRAMES {
            self.last_wait = frames;
            return true;
        }
        frames.saturating_sub(self.verified_frames()) >= MAX_UNVERIFIED_FRAMES
    }
}

impl<T: Transport> Link<T> for Mesh<T::Address> {
    fn receive(
        &mut self,
        transport: &mut T,
        now: Duration,
        local: &mut Local<T::Address>,
    ) -> Result<(), SessionError> {
        self.now = now;
        for (from, datagram) in Datagram::receive(transport) {
            self.on_datagram(from, datagram, local)?;
        }
        local.spectators.drop_lost(now, self.timeout, &mut local.events);
        self.deliver_chat(local);
        self.compare_checksums(local)?;
        self.update_membership(local)?;
        self.forget_old(local.confirmed);
        Ok(())
    }

    fn flush(&mut self, transport: &mut T, now: Duration, local: &Local<T::Address>) {
        self.now = now;
        self.send_statuses(transport, local.frames);
    }

    fn leave(&mut self, transport: &mut T, local: &Local<T::Address>) {
        self.out.dropped |= PlayerSet::of(self.player);
        self.out.left |= PlayerSet::of(self.player);
        (0..LEAVE_REPEATS).for_each(|_| self.send_statuses(transport, local.frames));
    }

    fn is_started(&self) -> bool {
        self.started
    }

    fn is_paused(&self) -> bool {
        self.pause.by.is_some()
    }

    fn seats(&self) -> Vec<Seat> {
        let seat =
            |it: &Peer<_>| Seat { player: it.player, presence: self.presence(it), ping: it.ping };
        let mut seats: Vec<_> = self.peers.iter().map(seat).collect();
        let own =
            Seat { player: self.player, presence: Presence::Present, ping: Some(Duration::ZERO) };
        seats.insert(self.player.into(), own);
        seats
    }

    fn request(
        &mut self,
        request: Request,
        local: &mut Local<T::Address>,
    ) -> Result<(), SessionError> {
        match request {
            Request::Chat(_) if self.own_stream().kept_bytes() > MAX_CHAT_BACKLOG_BYTES => {
                return Err(SessionError::Backlog);
            }
            Request::Chat(bytes) => self.own_stream().write(Record::Chat(bytes)),
            Request::Pause(paused) => {
                let serial = self.pause.serial.saturating_add(1);
                self.merge_pause(Pause { serial, by: paused.then_some(self.player) }, local);
            }
            Request::Kick(player) => self.kick_votes |= PlayerSet::of(player),
        }
        Ok(())
    }

    fn earliest_frame(&self, local: &Local<T::Address>) -> Frame {
        self.stream(self.player).turns.end().max(local.frames + local.delay)
    }

    fn delay_needed(&self, tick_time: Duration) -> Frame {
        let slowest = self.live().filter_map(|peer| peer.ping).max();
        ticks_in(slowest.unwrap_or_default() / 2, tick_time)
    }

    fn pace(&mut self, local: &mut Local<T::Address>) -> Frame {
        if self.pause.by.is_some() || self.should_wait(local.frames) {
            return 0;
        }
        let stream = self.own_stream();
        for frame in stream.turns.end()..local.end.min(local.frames + local.delay + 1) {
            stream.write(Record::Turn(local.outbox.seal(frame)));
        }
        1
    }

    fn final_frames(&self) -> Frame {
        let open = self.streams.iter().filter(|stream| !stream.closed);
        open.map(|stream| stream.turns.end()).min().unwrap_or_default()
    }

    /// The guess is that a player whose turn has not come does nothing.
    fn input(&self, frame: Frame, _: &Local<T::Address>) -> RawInput {
        let mut input = RawInput::default();
        for (player, stream) in (0..).zip(&self.streams) {
            let turn = stream.turns.get(frame).filter(|turn| !turn.is_empty());
            input.turns.extend(turn.map(|turn| (player, turn.clone())));
            input.departed.extend((stream.closed && frame == stream.turns.end()).then_some(player));
        }
        input
    }

    fn confirm(&mut self, checksum: u64) {
        self.own_stream().write(Record::Checksum(checksum.to_le_bytes()));
    }

    fn verified(&self) -> Frame {
        self.verified_frames()
    }

    /// It stays until all have verified, since some may hear each other only through it.
    fn is_finished(&self, local: &Local<T::Address>) -> bool {
        self.verified_frames() >= local.end
            && self.live().all(|peer| peer.report.verified >= local.end)
    }
}
