//! Making, sharing and freeing handles.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use super::{Failure, Out, Result, Status, given, guard};

/// The inside of a handle that can change. C keeps no borrowing rules, so a second use, from a
/// callback or another thread, is found here and refused. It never waits.
#[derive(Debug)]
pub(crate) struct Lock<T>(RwLock<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub fn read(&self) -> Result<RwLockReadGuard<'_, T>> {
        self.0.try_read().map_err(refusal)
    }

    pub fn write(&self) -> Result<RwLockWriteGuard<'_, T>> {
        self.0.try_write().map_err(refusal)
    }

    pub fn into_inner(self) -> Option<T> {
        self.0.into_inner().ok()
    }

    /// Whether it can be freed, which a poisoned one can.
    pub fn check_idle(&self) -> Result {
        match self.0.try_write() {
            Err(busy @ TryLockError::WouldBlock) => Err(refusal(busy)),
            _ => Ok(()),
        }
    }
}

fn refusal<T>(error: TryLockError<T>) -> Failure {
    match error {
        TryLockError::WouldBlock => Failure::new(
            Status::Busy,
            "the handle is in use by another thread, or by the call that made this callback, \
             which must use the world that it was given",
        ),
        TryLockError::Poisoned(_) => {
            Failure::new(Status::Panic, "an earlier call panicked, so the handle can only be freed")
        }
    }
}

/// Runs a call that makes a handle. It gives null if it fails, so that freeing is always right.
pub(crate) fn create<T>(out: Out<'_, *mut T>, call: impl FnOnce() -> Result<T>) -> Status {
    guard(|| {
        let out = given(out, "out")?.write(std::ptr::null_mut());
        *out = Box::into_raw(Box::new(call()?));
        Ok(())
    })
}

/// Frees a handle, unless it is null or `check` refuses.
///
/// # Safety
/// `handle` is null or live, and if `check` passes it came from [`create`].
pub(crate) unsafe fn free<T>(handle: *mut T, check: impl FnOnce(&T) -> Result) -> Status {
    guard(|| {
        // SAFETY: it is null or live.
        let Some(value) = (unsafe { handle.as_ref() }) else { return Ok(()) };
        check(value)?;
        // SAFETY: it is the box that `create` let go of, and nothing is using it.
        drop(unsafe { Box::from_raw(handle) });
        Ok(())
    })
}
