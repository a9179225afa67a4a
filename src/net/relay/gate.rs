//! The relay's end of the encrypted connections, on `renetcode2`.
//!
//! A netcode token works once, from one address, so it cannot be an invite. Instead each invite has
//! a door: a netcode server of its own, whose private key is the invite's. The holder makes a fresh
//! token for every connection, and can make none for another door.
//!
//! A client's datagram is its door, two bytes that tell its attempts apart, and a netcode packet.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4};
use std::time::Duration;

use renetcode2::{
    NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig,
    generate_random_bytes,
};

use super::invite::{Key, VERSION};
use super::screen::is_sound_netcode;
use crate::net::Transport;
use crate::net::transport::arrivals;

pub(super) const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"lockcas\0") | (VERSION as u64) << 56;
/// Netcode wants the server's address in each token. The transport does the addressing here, so
/// this is only a label, and nothing is ever sent to it.
pub(super) const NOMINAL_ADDRESS: SocketAddr =
    SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0));
/// Netcode remembers 2,048 tokens and then takes no more, so a door is renewed before that.
const MAX_TOKENS: usize = 1024;
/// Lets a player's new connection in before their old one has timed out.
const SPARE_CONNECTIONS: usize = 3;

/// Counts the connections that a relay has had.
pub(super) type ConnectionId = u64;

pub(super) enum Arrival {
    Connected {
        id: ConnectionId,
        door: u8,
    },
    Packet(ConnectionId, Vec<u8>),
    /// The client said goodbye.
    Left(ConnectionId),
    /// Its door was renewed.
    Lost(ConnectionId),
}

struct Door {
    key: Key,
    capacity: usize,
    server: NetcodeServer,
    tokens: usize,
    last_client: Option<u64>,
}

impl Door {
    fn new(key: Key, capacity: usize) -> Self {
        let server = NetcodeServer::new(ServerConfig {
            current_time: Duration::ZERO,
            max_token_lifetime: 0,
            max_clients: capacity,
            protocol_id: PROTOCOL_ID,
            sockets: vec![ServerSocketConfig::new(vec![NOMINAL_ADDRESS])],
            authentication: ServerAuthentication::Secure { private_key: key },
        });
        Self { key, capacity, server, tokens: 0, last_client: None }
    }
}

struct Connection<A> {
    door: usize,
    /// Netcode's names for it. The client chooses the second.
    slot: usize,
    client: u64,
    address: A,
}

pub(super) struct Gate<A> {
    doors: Vec<Door>,
    connections: BTreeMap<ConnectionId, Connection<A>>,
    next_id: ConnectionId,
    hasher: RandomState,
    now: Option<Duration>,
}

impl<A: Hash> Gate<A> {
    /// A door for each player, and then the spectators'.
    pub(super) fn new(players: usize, spectators: usize) -> Self {
        let capacities = std::iter::repeat_n(1, players).chain([spectators]);
        let door = |capacity| Door::new(generate_random_bytes(), capacity + SPARE_CONNECTIONS);
        let doors = capacities.map(door).collect();
        Self {
            doors,
            connections: BTreeMap::new(),
            next_id: 0,
            hasher: RandomState::new(),
            now: None,
        }
    }

    pub(super) fn key(&self, door: u8) -> Key {
        self.doors[usize::from(door)].key
    }

    pub(super) fn receive(
        &mut self,
        transport: &mut impl Transport<Address = A>,
        now: Duration,
    ) -> Vec<Arrival> {
        let elapsed = now.saturating_sub(self.now.replace(now).unwrap_or(now));
        self.doors.iter_mut().for_each(|door| door.server.update(elapsed));
        let mut arrived = Vec::new();
        for (from, mut datagram) in arrivals(transport) {
            if let Some((&mut [door, ref attempt @ ..], packet)) =
                datagram.split_first_chunk_mut::<3>()
                && usize::from(door) < self.doors.len()
                && is_sound_netcode(packet)
            {
                // Netcode knows a client by a socket address, which this stands in for.
                let hash = self.hasher.hash_one((&from, attempt));
                let alias = SocketAddr::from((Ipv6Addr::from_bits(hash.into()), 0));
                arrived.extend(self.on_packet(transport, from, door, alias, packet));
                arrived.extend(self.renew_if_worn(door.into()).into_iter().map(Arrival::Lost));
            }
        }
        arrived
    }

    fn on_packet(
        &mut self,
        transport: &mut impl Transport<Address = A>,
        address: A,
        number: u8,
        alias: SocketAddr,
        packet: &mut [u8],
    ) -> Option<Arrival> {
        let (index, connections) = (usize::from(number), &mut self.connections);
        let door = &mut self.doors[index];
        let find = |client| {
            let mut all = connections.iter();
            all.find(|(_, it)| (it.door, it.client) == (index, client)).map(|(&id, _)| id)
        };
        match door.server.process_packet(0, alias, packet) {
            ServerResult::Payload { client_id, payload } => {
                Some(Arrival::Packet(find(client_id)?, payload.into()))
            }
            ServerResult::ConnectionAccepted { client_id, payload, .. } => {
                transport.send(&address, payload);
                door.tokens += usize::from(door.last_client.replace(client_id) != Some(client_id));
                None
            }
            ServerResult::ClientConnected { client_id: client, payload, .. } => {
                transport.send(&address, payload);
                let (slot, _) =
                    door.server.clients_id_iter_with_slots().find(|it| it.1 == client)?;
                let id = self.next_id;
                self.next_id += 1;
                connections.insert(id, Connection { door: index, slot, client, address });
                Some(Arrival::Connected { id, door: number })
            }
            ServerResult::ClientDisconnected { client_id, .. } => {
                let id = find(client_id)?;
                connections.remove(&id);
                Some(Arrival::Left(id))
            }
            // Whoever has no invite gets no answer at all.
            _ => None,
        }
    }

    /// Gives the connections that a renewal has ended. Their clients connect again.
    fn renew_if_worn(&mut self, index: usize) -> Vec<ConnectionId> {
        let door = &mut self.doors[index];
        if door.tokens < MAX_TOKENS {
            return Vec::new();
        }
        *door = Door::new(door.key, door.capacity);
        self.connections.extract_if(.., |_, it| it.door == index).map(|(id, _)| id).collect()
    }

    pub(super) fn send(
        &mut self,
        transport: &mut impl Transport<Address = A>,
        id: ConnectionId,
        packet: &[u8],
    ) {
        if let Some(Connection { door, slot, client, address }) = self.connections.get(&id)
            && let server = &mut self.doors[*door].server
            && let Ok((_, _, datagram)) = server.generate_payload_packet(*slot, *client, packet)
        {
            transport.send(address, datagram);
        }
    }

    /// Repeats the last step of the handshake, if that is due. The client may have missed it.
    pub(super) fn keep_alive(
        &mut self,
        transport: &mut impl Transport<Address = A>,
        id: ConnectionId,
    ) {
        if let Some(Connection { door, slot, client, address }) = self.connections.get(&id)
            && let ServerResult::PacketToSend { payload, .. } =
                self.doors[*door].server.generate_client_ping(*slot, *client)
        {
            transport.send(address, payload);
        }
    }

    pub(super) fn close(&mut self, transport: &mut impl Transport<Address = A>, id: ConnectionId) {
        if let Some(Connection { door, client, address, .. }) = self.connections.remove(&id)
            && let ServerResult::ClientDisconnected { payload: Some(payload), .. } =
                self.doors[door].server.disconnect(client)
        {
            transport.send(&address, payload);
        }
    }
}
