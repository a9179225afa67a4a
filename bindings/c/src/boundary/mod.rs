//! What every call goes through: statuses, pointers, text and handles.

mod handle;
mod memory;
mod status;
mod text;

use std::mem::MaybeUninit;

pub(crate) use handle::{Lock, create, free};
pub(crate) use memory::{Buffer, Room, slice};
pub(crate) use status::{Failure, Result, Status, guard, last_diagnostics};
pub(crate) use text::{Text, Texts};

/// Where a call puts its answer.
pub(crate) type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// An argument that may not be null.
pub(crate) fn given<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| Failure::null(name))
}

/// Runs a call that has one answer. Nothing is run if there is nowhere to put it.
pub(crate) fn answer<T>(out: Out<'_, T>, call: impl FnOnce() -> Result<T>) -> Status {
    guard(|| {
        given(out, "out")?.write(call()?);
        Ok(())
    })
}

/// An enum that C may have filled with any number.
///
/// # Safety
/// It is `repr(u32)`, with no fields, and its variants count from 0 to `LAST`.
pub(crate) unsafe trait Numbered: Copy {
    const NOUN: &'static str;
    const LAST: u32;

    fn from_number(number: u32) -> Result<Self> {
        if number > Self::LAST {
            return Err(Failure::invalid(format!("{number} is no Lockcast{}", Self::NOUN)));
        }
        // SAFETY: by the trait's contract, each number up to `LAST` is a variant.
        Ok(unsafe { std::mem::transmute_copy(&number) })
    }

    fn checked(written: MaybeUninit<Self>) -> Result<Self> {
        // SAFETY: it is a `u32` that the caller wrote. Only its being a variant is in doubt.
        Self::from_number(unsafe { written.as_ptr().cast::<u32>().read() })
    }
}

/// Implements [`Numbered`] for enums, given the last variant of each.
macro_rules! numbered {
    ($($name:ident::$last:ident),*) => {$(
        const _: () = assert!(size_of::<$name>() == 4);
        // SAFETY: the enums of this crate are `repr(u32)`, and none sets a discriminant.
        unsafe impl $crate::boundary::Numbered for $name {
            const NOUN: &'static str = stringify!($name);
            const LAST: u32 = $name::$last as u32;
        }
    )*};
}
pub(crate) use numbered;
