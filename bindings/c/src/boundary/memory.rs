//! Arrays that the caller owns, and bytes that the library does.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::{Failure, Out, Result, Status, given};

fn check_extent<T>(items: *const T, count: usize, name: &str) -> Result {
    if items.is_null() {
        Err(Failure::null(name))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::invalid(format!("`{name}` cannot have {count} items")))
    } else {
        Ok(())
    }
}

/// The caller's array, which may be null if it is empty.
///
/// # Safety
/// `items` is null, or points to `count` values that outlast `'a`.
pub(crate) unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_extent(items, count, name)?;
    // SAFETY: it is not null, and the rest is this function's contract.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// The caller's room for a list, and for how long the list is.
pub(crate) struct Room<'a, T> {
    items: *mut T,
    capacity: usize,
    count: Out<'a, usize>,
}

impl<'a, T> Room<'a, T> {
    /// # Safety
    /// `items` is null, or has room for `capacity` values that nothing else uses during `'a`.
    pub unsafe fn new(items: *mut T, capacity: usize, count: Out<'a, usize>) -> Self {
        Self { items, capacity, count }
    }

    fn slots(&self) -> Result<&'a mut [MaybeUninit<T>]> {
        if self.capacity == 0 {
            return Ok(&mut []);
        }
        check_extent(self.items, self.capacity, "the buffer")?;
        // SAFETY: it is not null, the rest is the contract of `new`, and each room is filled once.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.items.cast(), self.capacity) })
    }

    /// Writes as many as fit, and counts them all.
    pub fn fill(self, items: impl IntoIterator<Item: Into<T>>) -> Result {
        let (slots, mut items, mut needed) = (self.slots()?, items.into_iter(), 0);
        let count = given(self.count, "count")?;
        for (slot, item) in slots.iter_mut().zip(&mut items) {
            slot.write(item.into());
            needed += 1;
        }
        needed += items.count();
        count.write(needed);
        check_fit(needed, self.capacity)
    }
}

impl Room<'_, c_char> {
    /// Writes all of the text and a NUL, or else only a NUL. The length is optional.
    pub fn write(self, text: &str) -> Result {
        let (slots, fit) = (self.slots()?, check_fit(text.len() + 1, self.capacity));
        if let Some(length) = self.count {
            length.write(text.len());
        }
        let written = if fit.is_ok() { text } else { "" };
        for (slot, byte) in slots.iter_mut().zip(written.bytes().chain([0])) {
            slot.write(byte as c_char);
        }
        fit
    }

    /// Writes a line for each, or is absent if there are none.
    pub fn write_lines(self, lines: impl IntoIterator<Item: ToString>) -> Result {
        let lines: Vec<String> = lines.into_iter().map(|line| line.to_string()).collect();
        if lines.is_empty() { Err(Failure::ABSENT) } else { self.write(&lines.join("\n")) }
    }
}

fn check_fit(needed: usize, capacity: usize) -> Result {
    if needed <= capacity {
        return Ok(());
    }
    let message = format_args!("the buffer has room for {capacity}, and {needed} are needed");
    Err(Failure::new(Status::ShortBuffer, message))
}

/// Bytes that the library allocated. Give them back with `lockcast_buffer_free`.
#[repr(C)]
#[derive(Debug)]
pub struct Buffer {
    /// The bytes.
    pub bytes: *mut u8,
    /// How many there are.
    pub length: usize,
}

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self { length: bytes.len(), bytes: Box::into_raw(bytes.into_boxed_slice()).cast() }
    }
}

/// Frees a buffer that the library filled, and empties it. One that is all zeros is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_buffer_free(buffer: *mut Buffer) {
    // SAFETY: the caller's pointer is null or valid.
    let Some(buffer) = (unsafe { buffer.as_mut() }).filter(|it| !it.bytes.is_null()) else {
        return;
    };
    let bytes = std::ptr::slice_from_raw_parts_mut(buffer.bytes, buffer.length);
    *buffer = Buffer { bytes: std::ptr::null_mut(), length: 0 };
    // SAFETY: it is the box that `from` let go of, and the buffer no longer names it.
    drop(unsafe { Box::from_raw(bytes) });
}
