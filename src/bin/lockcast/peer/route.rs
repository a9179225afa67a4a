//! How a peer reaches the others: at their own addresses, or through a relay.

use std::fs::File;
use std::io::{self, Read};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use lockcast::Player;
use lockcast::net::{Invite, Settings, UdpTransport, WebSocketTransport};

use super::lossy_transport::Socket;
use crate::address;
use crate::exit::Fault;

/// An invite is one short line, so more than this is not read.
const MAX_INVITE_BYTES: u64 = 4096;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Options {
    /// Which player this is, counting from 0
    #[arg(long, value_name = "N", required_unless_present = "invite")]
    player: Option<Player>,
    /// The one address to listen on. With an invite, any port that can reach the relay by default
    #[arg(long, value_name = "ADDR", value_parser = address::parse, required_unless_present = "invite")]
    bind: Option<SocketAddr>,
    /// The other players' addresses, in the order of their numbers
    #[arg(long, value_name = "ADDR", value_parser = address::parse, num_args = 1..)]
    #[arg(required_unless_present = "invite")]
    with: Vec<SocketAddr>,
    /// Join, rejoin or watch the match on the relay that wrote this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["player", "with"])]
    invite: Option<PathBuf>,
    /// Reach the relay over a WebSocket, and not UDP
    #[arg(long, conflicts_with_all = ["player", "with", "bind"])]
    websocket: bool,
    /// Stop if the relay finds this peer out of step, and do not load the others' state
    #[arg(long, conflicts_with_all = ["player", "with"])]
    no_resync: bool,
}

pub struct Route {
    pub socket: Socket,
    pub settings: Settings<SocketAddr>,
    pub players: usize,
    pub relay: Option<SocketAddr>,
    /// The first line to print.
    pub greeting: String,
}

impl Options {
    pub fn open(self) -> Result<Route, Fault> {
        match (&self.invite, self.player.zip(self.bind)) {
            (Some(path), _) => self.through_relay(path),
            (None, Some((player, own))) => self.direct(player, own),
            (None, None) => Err(Fault::bad_input("give --invite, or --player, --bind and --with")),
        }
    }

    fn direct(&self, player: Player, own: SocketAddr) -> Result<Route, Fault> {
        for other in &self.with {
            let why = if *other == own {
                "is this peer's own address"
            } else if other.is_ipv4() != own.is_ipv4() {
                "is not of the same IP version as --bind"
            } else if !address::is_particular(other) {
                "names no particular host and port"
            } else {
                continue;
            };
            return Err(Fault::bad_input(format_args!("--with {other} {why}")));
        }
        Ok(Route {
            socket: bind(own)?,
            settings: Settings::new(player, self.with.iter().copied()),
            players: self.with.len() + 1,
            relay: None,
            greeting: format!("player {player} is waiting on {own}"),
        })
    }

    fn through_relay(&self, path: &Path) -> Result<Route, Fault> {
        let invite = read_invite(path)?;
        let relay = address::parse(invite.address()).map_err(|why| {
            Fault::bad_file(path, format_args!("the relay's address {}: {why}", invite.address()))
        })?;
        let own = self.bind.unwrap_or_else(|| (own_ip_for(relay.ip()), 0).into());
        if own.is_ipv4() != relay.is_ipv4() {
            let why = format_args!("the relay at {relay} is not of the same IP version as --bind");
            return Err(Fault::bad_input(why));
        }
        let who = invite.player().map_or("a spectator".into(), |player| format!("player {player}"));
        Ok(Route {
            socket: if self.websocket { Box::new(WebSocketTransport::new()) } else { bind(own)? },
            players: invite.players().into(),
            settings: Settings::relay(invite, relay).resync(!self.no_resync),
            relay: Some(relay),
            greeting: format!("{who} is joining the relay at {relay}"),
        })
    }
}

fn read_invite(path: &Path) -> Result<Invite, Fault> {
    let text = File::open(path).and_then(|file| io::read_to_string(file.take(MAX_INVITE_BYTES)));
    let text = text.map_err(|error| Fault::bad_file(path, error))?;
    text.parse().map_err(|error| Fault::bad_file(path, error))
}

/// It listens beyond this machine only for a relay that is beyond it.
fn own_ip_for(relay: IpAddr) -> IpAddr {
    match (relay.is_ipv4(), relay.is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

fn bind(address: SocketAddr) -> Result<Socket, Fault> {
    match UdpTransport::bind(address) {
        Ok(socket) => Ok(Box::new(socket)),
        Err(error) => Err(Fault::bad_input(format_args!("cannot bind {address}: {error}"))),
    }
}
