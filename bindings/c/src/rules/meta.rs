//! What definitions say about themselves, for an interface.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use lockcast as lc;

use super::Rules;
use crate::boundary::{Failure, Result, Room, Status, Text, answer, given, guard};
use crate::num::Num;
use crate::vocabulary::Subject;

fn find<'a>(
    rules: Option<&'a Rules>,
    subject: Subject,
    key: Option<&str>,
) -> Result<&'a lc::Value> {
    let rules = &given(rules, "rules")?.0;
    let meta = rules.meta(subject.within(rules)?);
    key.map_or(meta, |key| meta?.get(key)).ok_or(Failure::ABSENT)
}

/// The whole `meta` of a definition or a cue, as a JSON object. It is absent if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_meta(
    rules: Option<&Rules>,
    subject: Subject,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| {
        room.write(&serde_json::to_string(find(rules, subject, None)?).map_err(Failure::invalid)?)
    })
}

/// One key of a `meta`, such as "icon". It is absent unless that is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_meta_text(
    rules: Option<&Rules>,
    subject: Subject,
    key: Text,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| {
        room.write(find(rules, subject, Some(key.get("key")?))?.as_str().ok_or(Failure::ABSENT)?)
    })
}

/// One key of a `meta`. It is absent unless that is a number.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_meta_num(
    rules: Option<&Rules>,
    subject: Subject,
    key: Text,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    answer(out, || {
        Ok(find(rules, subject, Some(key.get("key")?))?.as_num().ok_or(Failure::ABSENT)?.into())
    })
}
