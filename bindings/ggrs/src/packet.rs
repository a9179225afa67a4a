//! Orders of any length, as inputs of one size.

use std::collections::VecDeque;

use lockcast::net::MatchParams;
use serde::{Deserialize, Serialize};

/// The most that one order or message may take. The largest legal order is under half of it.
pub(crate) const MAX_ITEM_BYTES: usize = 64_000;

/// One player's input for one frame: the next 64 bytes of what they have sent. The default is
/// empty, which is also the prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Packet {
    /// Counts the packets that are not empty. GGRS repeats an input when its delay is raised, and
    /// drops one when it is lowered, and this shows both.
    serial: u8,
    /// Whether it goes on with an item that an earlier packet began.
    continues: bool,
    length: u8,
    /// In halves, since `serde` stops at arrays of 32.
    bytes: [[u8; 32]; 2],
}

impl Packet {
    /// How many bytes of orders a frame carries.
    pub const BYTES: usize = 64;
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Item {
    /// Every player's first.
    Hello(MatchParams),
    Order(Vec<u8>),
    Message(Vec<u8>),
}

/// Cuts a local player's items into packets.
#[derive(Debug, Default)]
pub(crate) struct Sender {
    items: VecDeque<VecDeque<u8>>,
    /// Whether some of the first item has gone.
    is_midway: bool,
    serial: u8,
    pub bytes: usize,
}

impl Sender {
    pub(crate) fn push(&mut self, item: &Item) {
        // It fails only for sequences of unknown length.
        let body = postcard::to_allocvec(item).unwrap_or_default();
        let framed: VecDeque<u8> =
            (body.len() as u16).to_le_bytes().into_iter().chain(body).collect();
        self.bytes += framed.len();
        self.items.push_back(framed);
    }

    pub(crate) fn next_packet(&mut self) -> Packet {
        if self.items.is_empty() {
            return Packet::default();
        }
        self.serial = self.serial.wrapping_add(1);
        let mut packet =
            Packet { serial: self.serial, continues: self.is_midway, ..Packet::default() };
        for place in packet.bytes.as_flattened_mut() {
            let Some(byte) = self.items.front_mut().and_then(VecDeque::pop_front) else { break };
            (*place, packet.length) = (byte, packet.length + 1);
            self.is_midway = self.items.pop_front_if(|item| item.is_empty()).is_none();
        }
        self.bytes -= usize::from(packet.length);
        packet
    }
}

/// Joins a player's packets into items. It is part of the state that rolls back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Receiver {
    serial: u8,
    /// The start of an item that is not whole yet.
    partial: Vec<u8>,
    /// Whether a packet went missing, and none has begun with a new item since.
    is_lost: bool,
}

impl Receiver {
    /// Gives the items that this packet completes. Any bytes give the same on every peer.
    pub(crate) fn add(&mut self, packet: &Packet) -> Vec<Item> {
        let bytes = packet.bytes.as_flattened().get(..packet.length.into()).unwrap_or_default();
        if bytes.is_empty() || packet.serial == self.serial {
            return Vec::new();
        }
        let follows = packet.serial == self.serial.wrapping_add(1) && !self.is_lost;
        (self.serial, self.is_lost) = (packet.serial, packet.continues && !follows);
        if !packet.continues || self.is_lost {
            self.partial.clear();
        }
        if !self.is_lost {
            self.partial.extend(bytes);
        }
        let (mut items, mut rest) = (Vec::new(), self.partial.as_slice());
        while let Some((&length, after)) = rest.split_first_chunk()
            && let Some((body, after)) = after.split_at_checked(u16::from_le_bytes(length).into())
        {
            items.extend(postcard::from_bytes(body));
            rest = after;
        }
        self.partial.drain(..self.partial.len() - rest.len());
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_packet_loses_its_items_and_no_later_ones() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        sender.push(&Item::Message(vec![1; 150]));
        let mut packets: Vec<_> = (0..3).map(|_| sender.next_packet()).collect();
        sender.push(&Item::Message(vec![2; 100]));
        packets.extend((0..3).map(|_| sender.next_packet()));
        packets.remove(1);
        let items: Vec<_> = packets.iter().flat_map(|packet| receiver.add(packet)).collect();
        assert!(matches!(&items[..], [Item::Message(bytes)] if *bytes == [2; 100]), "{items:?}");
    }
}
