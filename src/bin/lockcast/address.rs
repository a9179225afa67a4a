//! Network addresses as people write them.

use std::net::{SocketAddr, ToSocketAddrs};

/// Reads `HOST:PORT`. Of a name's addresses, it prefers IPv4.
pub fn parse(text: &str) -> Result<SocketAddr, String> {
    let found =
        text.to_socket_addrs().map_err(|error| format!("{error}; write it as HOST:PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the name has no address".into())
}

/// Whether something could be sent there.
pub fn is_particular(address: &SocketAddr) -> bool {
    !address.ip().is_unspecified() && address.port() != 0
}
