//! Keeps from `renetcode2` and `renet2` the packets that they take on trust.
//!
//! In 1.0.0 the first panics on a header whose lengths are wrong, before it checks who sent it.
//! The second panics on a slice whose index is wrong, and holds any number of empty messages.

use octets::Octets;

const MAC_BYTES: usize = 16;
/// How far past the messages that have been read another may be. A correct peer stays far below.
const MESSAGE_WINDOW: u64 = 2048;

/// The header is that of the netcode standard: a byte whose high half is the length of the
/// sequence number that follows.
pub(super) fn is_sound_netcode(packet: &[u8]) -> bool {
    let Some((&prefix, rest)) = packet.split_first() else { return false };
    let length = usize::from(prefix >> 4);
    // A sequence number this near the top would overflow.
    length <= 8 && rest.len() >= length + MAC_BYTES && !(length == 8 && rest[7] == u8::MAX)
}

/// Passes acknowledgements, and reliable messages that are near `read` for their channel. The
/// channels cut up long messages themselves, so a correct peer sends no slices.
pub(super) fn is_sound_renet(packet: &[u8], read: [u64; 2]) -> bool {
    const SMALL_RELIABLE: u8 = 0;
    const ACK: u8 = 4;
    const SEQUENCE: u8 = 5;
    match packet.split_first() {
        Some((&SMALL_RELIABLE, rest)) => {
            messages_are_near(Octets::with_slice(rest), read).is_some()
        }
        Some((&(ACK | SEQUENCE), _)) => true,
        _ => false,
    }
}

fn messages_are_near(mut packet: Octets<'_>, read: [u64; 2]) -> Option<()> {
    let _sequence = packet.get_varint().ok()?;
    let read = read.get(usize::from(packet.get_u8().ok()?))?;
    (0..packet.get_u16().ok()?).try_for_each(|_| {
        let id = packet.get_varint().ok()?;
        packet.get_bytes_with_varint_length().ok()?;
        (id < read + MESSAGE_WINDOW).then_some(())
    })
}
