//! The one form of some definitions: what the fingerprint hashes, and what replays embed.
//!
//! It is the tree of the definitions with every key at its default left out, so a key that a later
//! version adds changes nothing while it is absent.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::expand::Expanded;
use super::{Additions, Rules};
use crate::def::{
    Data, Definitions, Document, Node, Spelling, Table, Value, decode, encode, read_alone,
};
use crate::diagnostic::{Code, LoadError, Problem};

/// After these two come the definitions, what the fingerprint leaves out of them, and extra words.
/// Last is a hash of all that.
const MAGIC: &[u8] = b"LCRU";
const VERSION: u8 = 1;
/// Where `meta` and `was` are, among what the fingerprint leaves out.
const NOTES: &str = "notes";

/// Drops what is a default only where it stands, and gives the fingerprint and the bytes.
pub(super) fn seal(
    definitions: &mut Definitions,
    notes: &Table,
    words: &BTreeSet<String>,
) -> (u64, Vec<u8>) {
    definitions.drop_implied();
    let mut aside = Definitions::default();
    swap_aside(definitions, &mut aside);
    let (meaning, mut rest) =
        (definitions.write(Spelling::Canonical), aside.write(Spelling::Canonical));
    swap_aside(definitions, &mut aside);
    if let Some(rest) = rest.as_table_mut().filter(|_| !notes.is_empty()) {
        rest.insert(NOTES.into(), Node::from(Value::Table(notes.clone())).into());
    }
    let mut bytes = [MAGIC, &[VERSION]].concat();
    encode(&meaning, &mut bytes);
    let fingerprint = xxh3_64(&bytes[MAGIC.len() + 1..]);
    encode(&rest, &mut bytes);
    encode(&words.write(Spelling::Canonical), &mut bytes);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    (fingerprint, bytes)
}

/// Exchanges what never touches the simulation.
fn swap_aside(a: &mut Definitions, b: &mut Definitions) {
    core::mem::swap(&mut a.cues, &mut b.cues);
    core::mem::swap(&mut a.asset_groups, &mut b.asset_groups);
    core::mem::swap(&mut a.game.external, &mut b.game.external);
}

impl Rules {
    /// The definitions in a compact form that every later version reads, with no cargo feature.
    /// The same rules give the same bytes, however they were laid out. They include `meta`.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.bytes.to_vec()
    }

    /// The rules that gave `bytes`. They are checked like any others.
    ///
    /// # Errors
    ///
    /// [`Code::BadBytes`] if the bytes are not rules, are truncated or corrupt, or are in a newer
    /// format. Rules that use a newer version's keys give the errors that their text would.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let bad = |message: &str| Problem::new(Code::BadBytes, message);
        let content = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, content @ ..]) => content,
            Some([newer @ 2..=u8::MAX, ..]) => {
                return Err(bad(&format!(
                    "the rules are in format {newer}, which needs a newer lockcast"
                ))
                .into());
            }
            _ => return Err(bad("the bytes are not lockcast rules").into()),
        };
        let (content, _) = content
            .split_last_chunk::<8>()
            .filter(|(_, hash)| xxh3_64(&bytes[..bytes.len() - 8]).to_le_bytes() == **hash)
            .ok_or_else(|| bad("the bytes are truncated or corrupt"))?;
        let [meaning, mut aside, words] = decode(content).map_err(|problem| *problem)?;
        let notes = aside.as_table_mut().and_then(|aside| aside.remove(NOTES));
        let notes = notes.and_then(|notes| notes.node.as_table().cloned()).unwrap_or_default();
        let mut document = Document::default();
        document.add_node(meaning);
        document.add_node(aside);
        // They are expanded already, and bytes from a peer must not name a file to read.
        Self::from_expanded(
            &Expanded { document, notes, ..Expanded::default() },
            Additions { words: read_alone(&words)?, ..Additions::default() },
        )
    }
}
