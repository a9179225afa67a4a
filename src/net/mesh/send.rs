//! Tells each peer what it lacks, whoever first said it.

use std::time::Duration;

use super::Mesh;
use super::peer::Peer;
use super::wire::{Chunk, Datagram, Heard, MAX_DATAGRAM_BYTES, Report, Status};
use crate::net::frame_queue::Frame;
use crate::net::session::link::quiet_after;
use crate::net::{Transport, pack};
use crate::vocabulary::Player;

const MAX_DATAGRAMS_PER_FLUSH: usize = 12;
/// Room for the magic, the hash, and the lengths that grow as a datagram fills.
const OVERHEAD_BYTES: usize = 16;
/// The most that a chunk takes beside its bytes.
const CHUNK_HEADER_BYTES: usize = 18;
/// After this long without a datagram from a player, it asks the others for theirs.
const DIRECT_SILENCE: Duration = Duration::from_millis(300);
/// How many reports back a ping can be timed from.
const TIMED_BEATS: u32 = 256;

impl<A> Mesh<A> {
    pub(super) fn send_statuses(
        &mut self,
        transport: &mut impl Transport<Address = A>,
        frames: Frame,
    ) {
        let report = self.new_report(frames);
        for peer in &self.peers {
            let empty = Status {
                match_id: self.match_id,
                to: peer.player,
                to_instance: self.stream(peer.player).instance,
                report: report.clone(),
                forwarded: Vec::new(),
                chunks: Vec::new(),
            };
            let mut send = |datagram: Datagram| datagram.send(transport, &peer.address);
            if self.out.dropped.contains(peer.player) {
                if peer.needs_drop_notice {
                    send(Datagram::Status(empty));
                }
                continue;
            }
            if !peer.report.started {
                send(Datagram::Hello { params: self.params, from: self.player, to: peer.player });
            }
            self.statuses_for(peer, empty).into_iter().map(Datagram::Status).for_each(send);
        }
        self.peers.iter_mut().for_each(|peer| peer.needs_drop_notice = false);
    }

    fn new_report(&mut self, frames: Frame) -> Report {
        let (now, beat) = (self.now, self.beat_times.end());
        self.beat_times.push(now);
        self.beat_times.forget_before(beat.saturating_sub(TIMED_BEATS));

        let mut heard = vec![Heard::default(); self.streams.len()];
        for peer in &self.peers {
            let held = now.saturating_sub(peer.report_time.unwrap_or(now));
            heard[usize::from(peer.player)] = Heard {
                beat: peer.report.beat,
                held_ms: held.as_millis().try_into().unwrap_or(u16::MAX),
                lead: peer.lead_over(frames),
                bytes: self.stream(peer.player).end(),
            };
        }
        let direct_silence = DIRECT_SILENCE.min(self.timeout / 8);
        let is_direct = |peer: &&Peer<A>| {
            peer.direct.is_some_and(|(_, time)| now.saturating_sub(time) <= direct_silence)
        };
        Report {
            player: self.player,
            instance: self.instance,
            beat,
            started: self.started,
            frames,
            verified: self.verified_frames(),
            heard,
            direct: self.live().filter(is_direct).map(|peer| peer.player).collect(),
            suspects: self.suspects,
            kick_votes: self.kick_votes,
            out: self.out,
            pause: self.pause,
        }
    }

    /// Copies of `empty` that carry what `peer` lacks and cannot get at first hand.
    fn statuses_for(&self, peer: &Peer<A>, empty: Status) -> Vec<Status> {
        let is_current =
            |peer: &Peer<A>| peer.has_reported_within(quiet_after(self.timeout), self.now);
        let needs_help =
            |player: Player| player != peer.player && !peer.report.direct.contains(player);
        let mut packer = Packer::new(empty);
        // A peer whose own report is stale may be heard by nobody yet, so it gets every report.
        for other in self.live().filter(|other| other.player != peer.player && is_current(other)) {
            if needs_help(other.player) || !is_current(peer) {
                packer.add_report(&other.report);
            }
        }
        // This peer's stream goes first and the rest in turn, so that peers forward different ones.
        let players = self.streams.len() as Player;
        for player in (0..players).map(|step| (self.player + step) % players) {
            let stream = self.stream(player);
            let is_wanted = player == self.player || (needs_help(player) && is_current(peer));
            if let Some(instance) =
                stream.instance.filter(|_| is_wanted && peer.report_time.is_some())
            {
                let (offset, bytes) = stream.since(peer.heard(player).bytes);
                packer.add_bytes(Chunk { player, instance, offset, bytes: Vec::new() }, bytes);
            }
        }
        packer.finish()
    }
}

/// Fills statuses up to the size of a datagram.
struct Packer {
    empty: Status,
    full: Vec<Status>,
    last: Status,
    room: usize,
}

impl Packer {
    fn new(empty: Status) -> Self {
        Self { room: Self::room_in(&empty), last: empty.clone(), empty, full: Vec::new() }
    }

    fn room_in(status: &Status) -> usize {
        MAX_DATAGRAM_BYTES - OVERHEAD_BYTES - pack(status).len()
    }

    /// Gives whether there is room, in the last status or a new one.
    fn make_room(&mut self, bytes: usize) -> bool {
        if bytes > self.room && self.full.len() + 1 < MAX_DATAGRAMS_PER_FLUSH {
            self.full.push(std::mem::replace(&mut self.last, self.empty.clone()));
            self.room = Self::room_in(&self.empty);
        }
        bytes <= self.room
    }

    fn add_report(&mut self, report: &Report) {
        let bytes = pack(report).len();
        if self.make_room(bytes) {
            self.room -= bytes;
            self.last.forwarded.push(report.clone());
        }
    }

    fn add_bytes(&mut self, mut header: Chunk, mut bytes: &[u8]) {
        while !bytes.is_empty() && self.make_room(CHUNK_HEADER_BYTES + 1) {
            let taken;
            (taken, bytes) = bytes.split_at(bytes.len().min(self.room - CHUNK_HEADER_BYTES));
            self.room -= CHUNK_HEADER_BYTES + taken.len();
            self.last.chunks.push(Chunk { bytes: taken.into(), ..header.clone() });
            header.offset += taken.len() as u64;
        }
    }

    fn finish(mut self) -> Vec<Status> {
        self.full.push(self.last);
        self.full
    }
}
