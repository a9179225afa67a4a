//! How a call went, and the message that says why.

use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lockcast as lc;
use lockcast::net::{ReplayError, SessionError};

use super::Text;
use super::text::terminated;

/// How a call went. All but `Ok` and `Absent` are errors, which come with a message.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It worked.
    Ok,
    /// The answer is "none", as for the cast of a unit that is not casting. Nothing was written.
    Absent,
    /// A pointer that is needed is null.
    NullPointer,
    /// An id or an enum is no such thing, or text is not UTF-8 or cannot be parsed.
    BadArgument,
    /// The answer does not fit. The count or the length says what it needs.
    ShortBuffer,
    /// The handle is in use, by another thread or by the call that this callback is part of.
    Busy,
    /// The world is a session's, a playback's or a callback's, and cannot be used in this way.
    Borrowed,
    /// A bug in lockcast. A handle that was being changed can only be freed.
    Panic,
    /// Rules, a scenario or an action do not load. The error has diagnostics.
    Load,
    /// The rules have nothing of that kind and name.
    UnknownName,
    /// The entity is stale, or is none.
    NoSuchEntity,
    /// An id, a compiled action or a snapshot belongs to other rules.
    OtherRules,
    /// A coordinate is beyond 1,000,000 either way.
    OutOfBounds,
    /// The call means nothing, such as a move with no waypoint.
    Meaningless,
    /// The world has all the entities that it can hold.
    TooManyEntities,
    /// The rules call a calc that the game does not supply.
    MissingCalc,
    /// The checkpoint was forgotten, was undone by an earlier restore, or is another world's.
    UnknownCheckpoint,
    /// Bytes are not an order under these rules.
    Malformed,
    /// One of the game's callbacks failed.
    Game,
    /// A snapshot does not load.
    Snapshot,
    /// A replay cannot be written, read or played.
    Replay,
    /// A checksum differs from a replay's or another peer's.
    Desync,
    /// The session cannot go on, for a cause that has no status of its own.
    Session,
    /// Too much is waiting to be sent. The session goes on without it.
    Backlog,
    /// The match ends before the order could run. The session goes on without it.
    TooLate,
    /// The system refused an address or a socket.
    Io,
    /// The settings make no sense, or a spectator has tried to play.
    Misuse,
    /// The text is no invite.
    Invite,
    /// Another peer has other rules, another seed or another start.
    Mismatch,
    /// The relay's match has other rules, another seed or another start.
    OtherMatch,
    /// The others have dropped this peer from a mesh.
    Dropped,
    /// This peer is on the smaller side of a split mesh, and `end_minority` is set.
    Minority,
    /// This player was put out for good.
    Kicked,
    /// The relay has been out of reach for the whole timeout.
    RelayLost,
    /// A later session has taken this seat.
    Replaced,
    /// The relay has no room for another spectator.
    NoRoom,
    /// No snapshot to catch up from could be had or loaded.
    CannotCatchUp,
    /// A message is too long. The session goes on without it.
    TooLarge,
}

#[derive(Debug)]
pub(crate) struct Failure {
    status: Status,
    message: String,
    diagnostics: Vec<lc::Diagnostic>,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub const ABSENT: Self =
        Self { status: Status::Absent, message: String::new(), diagnostics: Vec::new() };

    #[cold]
    pub fn new(status: Status, message: impl ToString) -> Self {
        Self { status, message: message.to_string(), diagnostics: Vec::new() }
    }

    pub fn null(name: &str) -> Self {
        Self::new(Status::NullPointer, format_args!("`{name}` is null"))
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(Status::BadArgument, message)
    }
}

impl From<lc::Error> for Failure {
    fn from(error: lc::Error) -> Self {
        let status = match error {
            lc::Error::NoSuchEntity(_) => Status::NoSuchEntity,
            lc::Error::OtherRules(_) => Status::OtherRules,
            lc::Error::OutOfBounds(_) => Status::OutOfBounds,
            lc::Error::TooManyEntities(_) | lc::Error::TooManyValues(_) => Status::TooManyEntities,
            lc::Error::MissingCalc(_) => Status::MissingCalc,
            lc::Error::UnknownCheckpoint => Status::UnknownCheckpoint,
            lc::Error::Malformed(_) => Status::Malformed,
            lc::Error::Game(_) => Status::Game,
            _ => Status::Meaningless,
        };
        Self::new(status, error)
    }
}

impl From<lc::LoadError> for Failure {
    fn from(error: lc::LoadError) -> Self {
        Self { diagnostics: error.diagnostics().into(), ..Self::new(Status::Load, error) }
    }
}

impl From<lc::UnknownName> for Failure {
    fn from(error: lc::UnknownName) -> Self {
        Self::new(Status::UnknownName, error)
    }
}

impl From<lc::SnapshotError> for Failure {
    fn from(error: lc::SnapshotError) -> Self {
        let status = match error {
            lc::SnapshotError::OtherRules { .. } => Status::OtherRules,
            lc::SnapshotError::MissingCalc(_) => Status::MissingCalc,
            _ => Status::Snapshot,
        };
        Self::new(status, error)
    }
}

impl From<ReplayError> for Failure {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::World(error) => error.into(),
            ReplayError::Desync { .. } => Self::new(Status::Desync, error),
            _ => Self::new(Status::Replay, error),
        }
    }
}

impl From<SessionError> for Failure {
    fn from(error: SessionError) -> Self {
        let status = match error {
            SessionError::World(error) => return error.into(),
            SessionError::Desync { .. } => Status::Desync,
            SessionError::Misuse(_) => Status::Misuse,
            SessionError::Mismatch { .. } => Status::Mismatch,
            SessionError::OtherMatch(_) => Status::OtherMatch,
            SessionError::Dropped { .. } => Status::Dropped,
            SessionError::Minority { .. } => Status::Minority,
            SessionError::Kicked => Status::Kicked,
            SessionError::RelayLost => Status::RelayLost,
            SessionError::Replaced => Status::Replaced,
            SessionError::NoRoom => Status::NoRoom,
            SessionError::CannotCatchUp(_) => Status::CannotCatchUp,
            SessionError::TooLarge { .. } => Status::TooLarge,
            SessionError::Backlog => Status::Backlog,
            SessionError::TooLate => Status::TooLate,
            _ => Status::Session,
        };
        Self::new(status, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<(CString, Vec<lc::Diagnostic>)> = RefCell::default();
}

/// Runs a call, keeps its error for the caller to ask about, and stops any panic.
pub(crate) fn guard(call: impl FnOnce() -> Result) -> Status {
    // What a panic leaves half changed is behind a `Lock`, which then refuses every use.
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(failure)) => remember(failure),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            remember(Failure::new(Status::Panic, format_args!("lockcast panicked: {text}")))
        }
    }
}

fn remember(Failure { status, message, diagnostics }: Failure) -> Status {
    if status != Status::Absent {
        // It is gone only while the thread exits, as for a call from a static's destructor.
        let _ = LAST_ERROR.try_with(|last| last.replace((terminated(&message), diagnostics)));
    }
    status
}

pub(crate) fn last_diagnostics() -> Vec<lc::Diagnostic> {
    LAST_ERROR.with_borrow(|last| last.1.clone())
}

/// The message of this thread's last error, or "". It lasts until the thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_error_message() -> Text {
    LAST_ERROR.try_with(|last| Text::of(&last.borrow().0)).unwrap_or(Text::of(c""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::Lock;

    #[test]
    fn a_panic_becomes_a_status_and_poisons_what_it_was_changing() {
        let lock = Lock::new(1);
        let status = guard(|| {
            let held = lock.write()?;
            panic!("at {}", *held)
        });
        assert_eq!(status, Status::Panic);
        assert_eq!(lockcast_error_message().get("message").unwrap(), "lockcast panicked: at 1");
        assert_eq!(guard(|| lock.read().map(drop)), Status::Panic);
        assert_eq!(guard(|| lock.check_idle()), Status::Ok);
    }
}
