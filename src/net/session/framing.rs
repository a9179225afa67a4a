//! Messages in a stream of bytes: each is its length, and then itself.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::net::{pack, unpack};

pub(in crate::net) fn framed(message: &impl Serialize) -> Vec<u8> {
    let body = pack(message);
    [pack(&(body.len() as u64)), body].concat()
}

/// The stream holds something that is too long, or is no message. Nothing after it can be read.
#[derive(Debug)]
pub(in crate::net) struct Garbled;

/// Takes the first message off the front, if it is whole.
pub(in crate::net) fn take_framed<M: DeserializeOwned>(
    stream: &mut &[u8],
    max_bytes: usize,
) -> Result<Option<M>, Garbled> {
    let (length, rest) = match postcard::take_from_bytes::<u64>(stream) {
        Ok((length, rest)) if length <= max_bytes as u64 => (length as usize, rest),
        Err(postcard::Error::DeserializeUnexpectedEnd) => return Ok(None),
        _ => return Err(Garbled),
    };
    let Some((body, rest)) = rest.split_at_checked(length) else { return Ok(None) };
    let message = unpack(body).ok_or(Garbled)?;
    *stream = rest;
    Ok(Some(message))
}
