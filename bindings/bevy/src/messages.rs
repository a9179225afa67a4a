//! What goes in and comes out. Each type is both a message and an event.

use bevy::prelude::*;
use lockcast::{Order, Player, Tick};

use crate::Sim;

/// An order for the match. Write it as a message, or trigger it.
///
/// One that cannot be sent is logged. One that the world refuses gives a `refused` [`SimEvent`].
#[derive(Message, Event, Clone, Debug)]
pub struct SendOrder {
    order: Order,
    player: Option<Player>,
}

impl SendOrder {
    /// From the [local player](Sim::local_player).
    pub fn new(order: Order) -> Self {
        Self { order, player: None }
    }

    /// From another of the players at this machine.
    #[must_use]
    pub fn from_player(self, player: Player) -> Self {
        Self { player: Some(player), ..self }
    }
}

/// Bytes of the game's own from the local player, which every peer finds in
/// [`Input::messages`](lockcast::net::Input::messages). Write it as a message, or trigger it.
#[derive(Message, Event, Clone, Debug)]
pub struct SendMessage(pub Vec<u8>);

/// Something that happened in the match. Each comes once and in order, when its tick is confirmed,
/// so no rollback takes it back. For what must not wait for that, use a cue.
#[derive(Message, Event, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct SimEvent {
    /// When.
    pub tick: Tick,
    /// What.
    #[deref]
    pub event: lockcast::Event,
}

/// Something that happened to a [session](crate::Link::session), such as a player's leaving.
#[cfg(feature = "relay")]
#[derive(Message, Event, Clone, Debug, Deref)]
pub struct SimSessionEvent(pub lockcast::net::SessionEvent<std::net::SocketAddr>);

/// Gives it to both readers and observers.
pub(crate) fn tell<M>(commands: &mut Commands, message: M)
where
    M: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    commands.write_message(message.clone());
    commands.trigger(message);
}

pub(crate) fn order_triggered(order: On<SendOrder>, mut orders: MessageWriter<SendOrder>) {
    orders.write(order.event().clone());
}

pub(crate) fn bytes_triggered(bytes: On<SendMessage>, mut all: MessageWriter<SendMessage>) {
    all.write(bytes.event().clone());
}

pub(crate) fn send(
    sim: Option<ResMut<Sim>>,
    mut orders: MessageReader<SendOrder>,
    mut bytes: MessageReader<SendMessage>,
) {
    let Some(mut sim) = sim else {
        orders.clear();
        return bytes.clear();
    };
    let local = sim.local_player();
    for SendOrder { order, player } in orders.read() {
        if let Err(error) = sim.driver.send(player.unwrap_or(local), order) {
            warn!("an order was not sent: {error}");
        }
    }
    for SendMessage(bytes) in bytes.read() {
        if let Err(error) = sim.driver.send_message(bytes) {
            warn!("some bytes were not sent: {error}");
        }
    }
}

pub(crate) fn announce(mut commands: Commands, mut sim: ResMut<Sim>) {
    let (confirmed, shown) = (sim.confirmed_tick(), &mut sim.shown);
    shown.announced = shown.announced.max(Some(confirmed));
    while let Some(event) = shown.events.pop_front_if(|event| event.tick <= confirmed) {
        tell(&mut commands, event);
    }
}
