//! Text in both directions.

use std::ffi::{CStr, CString, c_char};

use super::{Failure, Result};

/// UTF-8 that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Text(*const c_char);

impl Text {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    /// For C to read. Whoever makes one keeps `text` for as long as it says that C may.
    pub(crate) const fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub(crate) fn optional(&self, name: &str) -> Result<Option<&str>> {
        (!self.0.is_null()).then(|| self.get(name)).transpose()
    }

    pub(crate) fn get(&self, name: &str) -> Result<&str> {
        if self.0.is_null() {
            return Err(Failure::null(name));
        }
        // SAFETY: the caller's text ends in a NUL, and outlasts the call that owns `self`.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|error| Failure::invalid(format!("`{name}` is not UTF-8: {error}")))
    }
}

/// A NUL within the text would cut it short, so it becomes U+FFFD.
pub(super) fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The strings that a handle's structs point into.
#[derive(Debug, Default)]
pub(crate) struct Texts(Vec<CString>);

impl Texts {
    pub fn keep(&mut self, text: &str) -> Text {
        self.0.push(terminated(text));
        self.0.last().map_or(Text::NULL, |kept| Text::of(kept))
    }

    pub fn keep_any(&mut self, text: Option<&str>) -> Text {
        text.map_or(Text::NULL, |text| self.keep(text))
    }
}

/// The library's version, such as "0.2.0". It should equal the header's `LOCKCAST_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_version() -> Text {
    Text(concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast())
}
