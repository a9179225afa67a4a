//! One description of a value's fields gives its checksum, its bytes and its text.
//!
//! All three are over logical content. Ids stand as their names, and a field at its default adds
//! nothing, so a later version can add fields and change layouts and still read what this wrote.
//! A field's number and default are part of the format: never change or reuse one.

mod bytes;
mod containers;
mod leaves;
mod record;
mod shared;

use alloc::string::String;

pub(crate) use bytes::{Malformed, Reader, Writer};
pub(crate) use containers::{InlineList, SmallList};
pub(crate) use leaves::{read_id, write_id};
pub(crate) use record::{
    check_field_numbers, field_absent, field_is_absent, record, show_field, variants,
};
pub(crate) use shared::{Blank, Pool, Shared};

use crate::rules::tables::Tables;
use crate::vocabulary::Entity;

/// A value that can be part of the saved state.
pub(crate) trait Field: Sized {
    /// Whether a value whose name the rules lack is dropped from its `Option` or list, so that a
    /// migration keeps the rest of the row.
    const DROPPABLE: bool = false;

    /// The value of a field that was not written, if it may be left out.
    fn absent() -> Option<Self> {
        None
    }

    fn is_absent(&self) -> bool {
        false
    }

    /// Replaces each handle that it holds. A type that holds other fields must pass it on.
    fn renumber(&mut self, _map: &mut dyn FnMut(Entity) -> Entity) {}

    fn digest(&self, rules: &Tables) -> u64;
    fn write(&self, out: &mut Writer<'_>);
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed>;
    fn show(&self, rules: &Tables, out: &mut String);
}

/// Hashes `value` in a way that depends on its `position` among its siblings.
///
/// A digest is a sum of these, hashed again by its parent. No term depends on another, so the
/// processor computes a row's terms in parallel.
#[inline(always)]
pub(crate) const fn term(position: u64, value: u64) -> u64 {
    const POSITION_SALT: u64 = 0x9e37_79b9_7f4a_7c15;
    const MULTIPLIER: u64 = 0xd6e8_feb8_6659_fd93;
    let salted = value ^ position.wrapping_add(1).wrapping_mul(POSITION_SALT);
    let product = salted as u128 * MULTIPLIER as u128;
    (product >> 64) as u64 ^ product as u64
}

/// What one row of the given kind adds to the checksum.
#[inline(always)]
pub(crate) const fn row_hash(kind: u64, key: u64, value: u64) -> u64 {
    term(kind, term(kind, key).wrapping_add(term(0, value)))
}
