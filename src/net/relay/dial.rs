//! One attempt of a client to be connected to the relay. See [`gate`](super::gate) for the other end.

use std::time::Duration;

use renetcode2::{ClientAuthentication, ConnectToken, NetcodeClient, generate_random_bytes};

use super::Invite;
use super::channel::Channel;
use super::gate::{NOMINAL_ADDRESS, PROTOCOL_ID};
use super::screen::is_sound_netcode;
use crate::net::{SessionError, Transport};

/// A relay sends four times a second or more, so after this long the address has probably changed.
const SILENCE: Duration = Duration::from_millis(1500);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(4);
/// The token's clock starts at zero, so it never expires. It dies with its one use.
const TOKEN_SECONDS: u64 = 1 << 40;
/// Netcode's own timeout is off: each end has one that it can choose.
const NO_TIMEOUT: i32 = -1;
const GOODBYE_REPEATS: usize = 8;

pub(super) struct Dial {
    header: [u8; 3],
    netcode: NetcodeClient,
    pub channel: Channel,
    now: Duration,
    /// When the attempt began, until a packet of the relay's channel has come.
    last_heard: Duration,
    is_answered: bool,
}

impl Dial {
    pub(super) fn new(invite: &Invite, now: Duration) -> Result<Self, SessionError> {
        let client: [u8; 8] = generate_random_bytes();
        let token = ConnectToken::generate(
            Duration::ZERO,
            PROTOCOL_ID,
            TOKEN_SECONDS,
            u64::from_le_bytes(client),
            NO_TIMEOUT,
            0,
            vec![NOMINAL_ADDRESS],
            None,
            &invite.key,
        );
        let connect_token = token.map_err(|error| SessionError::Internal(error.to_string()))?;
        let netcode =
            NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token })
                .map_err(|error| SessionError::Internal(error.to_string()))?;
        let [first, second] = generate_random_bytes();
        let (header, channel) = ([invite.door, first, second], Channel::new(now));
        Ok(Self { header, netcode, channel, now, last_heard: now, is_answered: false })
    }

    pub(super) fn set_time(&mut self, now: Duration) {
        self.netcode.update(now.saturating_sub(self.now));
        self.channel.set_time(now);
        self.now = self.now.max(now);
    }

    pub(super) fn on_datagram(&mut self, datagram: &mut [u8]) {
        if is_sound_netcode(datagram)
            && let Some(packet) = self.netcode.process_packet(datagram)
        {
            (self.last_heard, self.is_answered) = (self.now, true);
            self.channel.on_packet(packet);
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        let patience = if self.is_answered { SILENCE } else { HANDSHAKE_TIMEOUT };
        self.netcode.is_disconnected()
            || self.channel.is_broken()
            || self.now.saturating_sub(self.last_heard) > patience
    }

    pub(super) fn flush<T: Transport>(&mut self, transport: &mut T, relay: &T::Address) {
        let Self { header, netcode, channel, .. } = self;
        let mut send = |packet: &[u8]| transport.send(relay, &[header.as_slice(), packet].concat());
        if netcode.is_connected() {
            channel.flush(|packet| {
                if let Ok((_, sealed)) = netcode.generate_payload_packet(packet) {
                    send(sealed);
                }
            });
        } else if let Some((packet, _)) = netcode.generate_ping() {
            send(packet);
        }
    }

    pub(super) fn say_goodbye<T: Transport>(&mut self, transport: &mut T, relay: &T::Address) {
        if let Ok((_, packet)) = self.netcode.disconnect() {
            let datagram = [self.header.as_slice(), packet].concat();
            (0..GOODBYE_REPEATS).for_each(|_| transport.send(relay, &datagram));
        }
    }
}
