//! What players send for a tick, and how it becomes an input.

use serde::{Deserialize, Serialize};

use crate::command::{Command, Order};
use crate::net::Input;
use crate::rules::Rules;
use crate::vocabulary::Player;

/// The most that one order or message may take. The largest legal order is under half of it.
pub(in crate::net) const MAX_ITEM_BYTES: usize = 64_000;
/// The most that a message which waits for no tick may take.
pub(in crate::net) const MAX_CHAT_BYTES: usize = 1000;

/// All that one player sends for one tick.
pub(in crate::net) type Turn = Vec<TurnItem>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::net) enum TurnItem {
    Order(Vec<u8>),
    Message(Vec<u8>),
}

impl TurnItem {
    /// What it takes on the wire, at most.
    pub(in crate::net) fn bytes(&self) -> usize {
        let (Self::Order(bytes) | Self::Message(bytes)) = self;
        bytes.len() + 4
    }
}

/// A frame's input as it travels. A prediction was right if it equals the real one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::net) struct RawInput {
    /// Each as [`Command::encode`] gave it.
    pub host_commands: Vec<Vec<u8>>,
    /// In the order of the players' numbers. None is empty.
    pub turns: Vec<(Player, Turn)>,
    pub departed: Vec<Player>,
    pub returned: Vec<Player>,
}

impl RawInput {
    /// What cannot be read is left out, alike on every peer.
    pub(super) fn read(&self, rules: &Rules) -> Input {
        let host = self.host_commands.iter().flat_map(|bytes| Command::decode(bytes, rules));
        let mut input = Input {
            commands: host.flatten().collect(),
            messages: Vec::new(),
            departed: self.departed.clone(),
            returned: self.returned.clone(),
        };
        for &(player, ref turn) in &self.turns {
            for item in turn {
                match item {
                    TurnItem::Order(bytes) => {
                        let order = Order::from_bytes(bytes, rules).ok();
                        input.commands.extend(order.map(|order| order.sent_by(player)));
                    }
                    TurnItem::Message(bytes) => input.messages.push((player, bytes.clone())),
                }
            }
        }
        input
    }
}
