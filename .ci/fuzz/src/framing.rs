//! The formats' hashes, and inputs that hold several parts.

use xxhash_rust::xxh3::xxh3_64;

/// Parts are split on a marker, because a length would break under most mutations.
const MARKER: &[u8] = b"\xfe\xfd|";
const SNAPSHOT_HEADER_BYTES: usize = 64;

pub fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    parts.join(MARKER)
}

pub fn split(mut input: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(at) = input.windows(MARKER.len()).position(|window| window == MARKER) {
        parts.push(&input[..at]);
        input = &input[at + MARKER.len()..];
    }
    parts.push(input);
    parts
}

pub fn with_hash(bytes: &[u8]) -> Vec<u8> {
    [bytes, &xxh3_64(bytes).to_le_bytes()].concat()
}

pub fn without_hash(bytes: &[u8]) -> Vec<u8> {
    bytes[..bytes.len() - 8].to_vec()
}

/// The rows of a snapshot that carries no rules.
pub fn rows(snapshot: &[u8]) -> &[u8] {
    &snapshot[SNAPSHOT_HEADER_BYTES..]
}

/// A snapshot of these rows. `rules` is empty for one that carries none.
pub fn snapshot(fingerprint: u64, rules: &[u8], rows: &[u8]) -> Vec<u8> {
    let content = [rules, rows].concat();
    let words = [
        u64::from_le_bytes(*b"LCSNAP\r\n"),
        1,
        lockcast::SIMULATION_VERSION.into(),
        fingerprint,
        rules.len() as u64,
        content.len() as u64,
        xxh3_64(&content),
    ];
    [with_hash(words.map(u64::to_le_bytes).as_flattened()), content].concat()
}
