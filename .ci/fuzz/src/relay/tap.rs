//! Stands between one session and the relay, holding that player's key, so that it can put anything
//! into either direction at any layer.

use std::net::SocketAddr;
use std::time::Duration;

use lockcast::net::{Invite, MemoryTransport, Transport};
use renet2::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use renetcode2::{
    ClientAuthentication, ConnectToken, NetcodeClient, NetcodeServer, ServerAuthentication,
    ServerConfig, ServerResult, ServerSocketConfig,
};

use super::{RELAY, TAPPED};

const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"lockcas\x01");
const HEADER: [u8; 3] = [TAPPED as u8, 0, 0];
pub const UP: usize = 0;
pub const DOWN: usize = 1;

pub struct Tap {
    transport: MemoryTransport,
    /// The encrypted connections to the relay and to the session.
    client: NetcodeClient,
    server: NetcodeServer,
    /// By the direction that each sends in.
    channels: [RenetClient; 2],
    /// What has passed, by direction and lane.
    pub seen: [[Vec<u8>; 2]; 2],
}

impl Tap {
    pub fn new(transport: MemoryTransport, invite: &Invite) -> Self {
        let text = invite.to_string();
        let hex = text.split(' ').nth(2).unwrap();
        let key = std::array::from_fn(|at| u8::from_str_radix(&hex[2 * at..][..2], 16).unwrap());
        let (zero, label) = (Duration::ZERO, vec![SocketAddr::from(([127, 0, 0, 1], 0))]);
        let token =
            ConnectToken::generate(zero, PROTOCOL_ID, 9999, 1, -1, 0, label.clone(), None, &key);
        let authentication = ClientAuthentication::Secure { connect_token: token.unwrap() };
        let server = NetcodeServer::new(ServerConfig {
            current_time: zero,
            max_token_lifetime: 0,
            max_clients: 1,
            protocol_id: PROTOCOL_ID,
            sockets: vec![ServerSocketConfig::new(label)],
            authentication: ServerAuthentication::Secure { private_key: key },
        });
        let lanes = [0, 1].map(|channel_id| ChannelConfig {
            channel_id,
            max_memory_usage_bytes: 1 << 20,
            send_type: SendType::ReliableOrdered { resend_time: Duration::from_millis(200) },
        });
        let config = ConnectionConfig::from_shared_channels(lanes.into());
        let mut channels = [(); 2].map(|()| RenetClient::new(config.clone(), false));
        channels.iter_mut().for_each(RenetClient::set_connected);
        let client = NetcodeClient::new(zero, authentication).unwrap();
        Self { transport, client, server, channels, seen: Default::default() }
    }

    pub fn send_message(&mut self, direction: usize, lane: u8, message: &[u8]) {
        let framed = [&postcard::to_allocvec(&message.len()).unwrap(), message].concat();
        framed
            .chunks(1100)
            .for_each(|piece| self.channels[direction].send_message(lane, piece.to_vec()));
    }

    pub fn send_packet(&mut self, direction: usize, packet: &[u8]) {
        let sealed = match self.server.clients_id_with_slots().first() {
            _ if direction == UP => {
                self.client.generate_payload_packet(packet).map(|it| it.1.to_vec())
            }
            Some(&(slot, id)) => {
                self.server.generate_payload_packet(slot, id, packet).map(|it| it.2.to_vec())
            }
            None => return,
        };
        sealed.into_iter().for_each(|datagram| self.send_datagram(direction, &datagram));
    }

    pub fn send_datagram(&mut self, direction: usize, datagram: &[u8]) {
        match direction {
            UP => self.transport.send(&RELAY, &[&HEADER, datagram].concat()),
            _ => self.transport.send(&TAPPED, datagram),
        }
    }

    /// Passes on what has come.
    pub fn update(&mut self, elapsed: Duration) {
        self.client.update(elapsed);
        self.server.update(elapsed);
        while let Some((from, mut datagram)) = self.transport.receive() {
            if from == RELAY {
                self.client
                    .process_packet(&mut datagram)
                    .inspect(|it| self.channels[UP].process_packet(it));
                continue;
            }
            match self.server.process_packet(
                0,
                ([127, 0, 0, 1], 1).into(),
                &mut datagram[HEADER.len()..],
            ) {
                ServerResult::Payload { payload, .. } => {
                    self.channels[DOWN].process_packet(payload)
                }
                ServerResult::ConnectionAccepted { payload, .. }
                | ServerResult::ClientConnected { payload, .. } => {
                    self.transport.send(&TAPPED, payload)
                }
                _ => {}
            }
        }
        if let Some(handshake) = self.client.generate_ping().map(|(packet, _)| packet.to_vec()) {
            self.send_datagram(UP, &handshake);
        }
        for direction in [UP, DOWN] {
            for lane in 0..2 {
                while let Some(piece) = self.channels[1 - direction].receive_message(lane) {
                    self.seen[direction][usize::from(lane)].extend(&piece);
                    self.channels[direction].send_message(lane, piece);
                }
            }
            self.channels[direction].update(elapsed);
            for packet in self.channels[direction].get_packets_to_send().to_vec() {
                self.send_packet(direction, &packet);
            }
        }
    }
}
