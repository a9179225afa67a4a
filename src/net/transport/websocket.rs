//! Datagrams over a WebSocket: one binary message each.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};

use super::{MAX_DATAGRAM_BYTES, Transport};

/// A relay sends several times a second, so a connection this quiet is dead.
const SILENCE: Duration = Duration::from_secs(4);
const REDIAL_INTERVAL: Duration = Duration::from_millis(500);

/// Small buffers, so that a connection can make the other end hold little.
pub(super) fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(8 << 10)
        .write_buffer_size(0)
        .max_write_buffer_size(64 << 10)
        .max_frame_size(Some(MAX_DATAGRAM_BYTES))
        .max_message_size(Some(MAX_DATAGRAM_BYTES))
}

/// An open WebSocket that never blocks.
#[derive(Debug)]
pub(super) struct Socket(pub WebSocket<TcpStream>);

impl Socket {
    /// What does not fit in the buffer is lost, as a datagram may be. A broken connection shows
    /// when it is next read.
    pub(super) fn send(&mut self, datagram: &[u8]) {
        let _ = self.0.send(Message::binary(datagram.to_vec()));
    }

    /// An error means that the connection is over.
    pub(super) fn receive(&mut self) -> Result<Option<Vec<u8>>, Error> {
        match self.0.read() {
            Ok(Message::Binary(bytes)) => Ok(Some(bytes.into())),
            Ok(_) => Ok(None),
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Reaches a relay over a WebSocket, from a network that lets no UDP through.
///
/// It connects to the address that it is first asked to send to, on a thread of its own, and again
/// whenever the connection fails. It speaks plain `ws`: the relay's datagrams are encrypted already.
#[derive(Debug, Default)]
pub struct WebSocketTransport {
    open: Option<(SocketAddr, Socket, Instant)>,
    dialling: Option<(SocketAddr, JoinHandle<io::Result<Socket>>)>,
    last_dial: Option<Instant>,
}

impl WebSocketTransport {
    /// One that is not connected yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn dial(&mut self, to: SocketAddr) {
        if let Some((address, thread)) = self.dialling.take_if(|(_, thread)| thread.is_finished()) {
            let socket = thread.join().ok().and_then(Result::ok);
            self.open = socket.map(|socket| (address, socket, Instant::now()));
        } else if self.dialling.is_none()
            && self.last_dial.is_none_or(|last| last.elapsed() >= REDIAL_INTERVAL)
        {
            self.last_dial = Some(Instant::now());
            self.dialling =
                thread::Builder::new().spawn(move || connect(to)).ok().map(|it| (to, it));
        }
    }
}

fn connect(address: SocketAddr) -> io::Result<Socket> {
    let stream = TcpStream::connect_timeout(&address, SILENCE)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(SILENCE))?;
    let url = format!("ws://{address}/");
    let (socket, _) = tungstenite::client::client_with_config(url, stream, Some(config()))
        .map_err(|error| io::Error::other(error.to_string()))?;
    socket.get_ref().set_nonblocking(true)?;
    Ok(Socket(socket))
}

impl Transport for WebSocketTransport {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, datagram: &[u8]) {
        self.open.take_if(|(address, _, heard)| address != to || heard.elapsed() > SILENCE);
        if self.open.is_none() {
            self.dial(*to);
        }
        if let Some((_, socket, _)) = &mut self.open {
            socket.send(datagram);
        }
    }

    fn receive(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        let (address, socket, heard) = self.open.as_mut()?;
        let Ok(datagram) = socket.receive() else {
            self.open = None;
            return None;
        };
        datagram.inspect(|_| *heard = Instant::now()).map(|datagram| (*address, datagram))
    }
}
