//! Chooses the link from the command line.

use std::error::Error;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use bevy_lockcast::prelude::*;
use lockcast::net::{Progress, Relay, RelaySettings, RelaySockets};

const USAGE: &str = "usage: arena [host [ADDRESS:PORT] | join INVITE_FILE]";
const INVITE: &str = "friend.invite";

pub fn link(arguments: &[String]) -> Result<Link, Box<dyn Error>> {
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => Ok(Link::alone().seed(SystemTime::UNIX_EPOCH.elapsed()?.as_secs())),
        ["host"] => host("127.0.0.1:0"),
        ["host", address] => host(address),
        ["join", file] => {
            let invite = fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
            Ok(Link::relay(invite.parse()?)?)
        }
        _ => Err(USAGE.into()),
    }
}

/// Runs a relay on a thread, and takes its first seat.
fn host(address: &str) -> Result<Link, Box<dyn Error>> {
    let address: std::net::SocketAddr = address.parse().map_err(|_| USAGE)?;
    if address.ip().is_unspecified() {
        return Err("the address goes in the invite, so give one that your friend can reach".into());
    }
    let sockets = RelaySockets::bind(address)?;
    let address = sockets.local_address()?;
    let mut relay = Relay::new(sockets, RelaySettings::new(2))?;
    relay.start();
    let invites = relay.invites(address);
    fs::write(INVITE, invites[1].to_string())?;
    println!("Give {INVITE} to a friend, who adds `join {INVITE}` to the command.");
    thread::spawn(move || {
        let start = Instant::now();
        while relay.update(start.elapsed()) != Progress::Finished {
            thread::sleep(Duration::from_millis(2));
        }
    });
    Ok(Link::relay(invites[0].clone())?)
}
