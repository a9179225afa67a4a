//! The header around a snapshot's rows. Every later format keeps it, so that a newer snapshot can
//! be told from a damaged one.

use alloc::format;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::{SIMULATION_VERSION, SnapshotError};

const MAGIC: [u8; 8] = *b"LCSNAP\r\n";
const FORMAT: u64 = 1;
/// The magic and seven little-endian words, of which the last is a hash of all before it.
const HEADER_BYTES: usize = 64;

/// What a snapshot says of itself, read without its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotHeader {
    /// The [`SIMULATION_VERSION`] that wrote it. Any other version still loads it.
    pub simulation_version: u32,
    /// The [fingerprint](crate::Rules::fingerprint) of the rules that it was taken under.
    pub fingerprint: u64,
    /// Whether it carries those rules.
    pub has_rules: bool,
}

impl SnapshotHeader {
    /// Checks that `bytes` are a whole and undamaged snapshot, without reading its rows.
    ///
    /// # Errors
    /// [`SnapshotError::NotASnapshot`], [`SnapshotError::Truncated`], [`SnapshotError::Corrupt`]
    /// or [`SnapshotError::Newer`].
    pub fn read(bytes: &[u8]) -> Result<Self, SnapshotError> {
        Envelope::open(bytes).map(|envelope| envelope.header)
    }
}

pub(super) struct Envelope<'a> {
    pub header: SnapshotHeader,
    pub rules: &'a [u8],
    pub rows: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub(super) fn seal(fingerprint: u64, rules: &[u8], rows: &[u8]) -> Vec<u8> {
        let mut bytes = [&[0; HEADER_BYTES], rules, rows].concat();
        let (header, content) = bytes.split_at_mut(HEADER_BYTES);
        let words = [
            u64::from_le_bytes(MAGIC),
            FORMAT,
            SIMULATION_VERSION.into(),
            fingerprint,
            rules.len() as u64,
            content.len() as u64,
            xxh3_64(content),
        ];
        let (hashed, hash) = header.split_at_mut(HEADER_BYTES - 8);
        hashed.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
        hash.copy_from_slice(&xxh3_64(hashed).to_le_bytes());
        bytes
    }

    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        if bytes.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
            return Err(SnapshotError::NotASnapshot);
        }
        let (header, content) =
            bytes.split_first_chunk::<HEADER_BYTES>().ok_or(SnapshotError::Truncated)?;
        let [_, format, simulation, fingerprint, rules_length, length, content_hash, header_hash] =
            core::array::from_fn(|at| u64::from_le_bytes(header.as_chunks().0[at]));
        if xxh3_64(&header[..HEADER_BYTES - 8]) != header_hash {
            return Err(SnapshotError::corrupt("its header does not match its hash"));
        }
        if format > FORMAT {
            return Err(SnapshotError::Newer(format!("it is in format {format}")));
        }
        if (content.len() as u64) < length {
            return Err(SnapshotError::Truncated);
        }
        if content.len() as u64 > length {
            return Err(SnapshotError::corrupt("there are bytes past the end"));
        }
        if xxh3_64(content) != content_hash {
            return Err(SnapshotError::corrupt("its content does not match its hash"));
        }
        let parts = usize::try_from(rules_length).ok().and_then(|at| content.split_at_checked(at));
        let (FORMAT, Ok(simulation_version), Some((rules, rows))) =
            (format, u32::try_from(simulation), parts)
        else {
            return Err(SnapshotError::corrupt("a number in its header is out of range"));
        };
        let header =
            SnapshotHeader { simulation_version, fingerprint, has_rules: !rules.is_empty() };
        Ok(Self { header, rules, rows })
    }
}
