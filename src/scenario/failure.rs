//! Why a scenario did not pass.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::checker::CheckError;
use crate::diagnostic::{LoadError, Location};
use crate::vocabulary::Tick;

/// An expectation that was not met. It is shown with its place, and a line for each actual value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub(super) tick: Tick,
    pub(super) message: String,
    pub(super) actual: Vec<String>,
    pub(super) location: Option<Location>,
}

impl Failure {
    /// The tick that it was about.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// What was expected. The wording may change between versions.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What there was instead: each value that the formula reads, such as `hero.Mana = 30`, or the
    /// tick's events of the kind expected.
    pub fn actual(&self) -> &[String] {
        &self.actual
    }

    /// Its line of the script, unless an override gave it.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.iter().try_for_each(|location| write!(f, "{location}: "))?;
        write!(f, "tick {}: {}", self.tick, self.message)?;
        self.actual.iter().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

impl core::error::Error for Failure {}

/// Why [`Source::test`](super::Source::test) failed. `Debug` gives the same text as `Display`, so
/// that `unwrap` in a test is readable.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestError {
    /// It does not load.
    Load(LoadError),
    /// It desynced, or could not be run.
    Run(CheckError),
    /// These expectations were not met.
    Unmet(Vec<Failure>),
    /// It has an `expect_error`, and no such error.
    #[non_exhaustive]
    ErrorExpected {
        /// What was to be in the error.
        word: String,
        /// The errors that it has instead, unless it loads.
        found: Option<LoadError>,
    },
}

impl From<LoadError> for TestError {
    fn from(error: LoadError) -> Self {
        Self::Load(error)
    }
}

impl From<CheckError> for TestError {
    fn from(error: CheckError) -> Self {
        Self::Run(error)
    }
}

impl fmt::Display for TestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => error.fmt(f),
            Self::Run(error) => error.fmt(f),
            Self::Unmet(failures) => {
                let mut separator = "";
                failures.iter().try_for_each(|it| {
                    write!(f, "{}{it}", core::mem::replace(&mut separator, "\n"))
                })
            }
            Self::ErrorExpected { word, found } => {
                write!(f, "expected an error with `{word}` in it, but ")?;
                match found {
                    Some(error) => write!(f, "got:\n{error}"),
                    None => f.write_str("it loads"),
                }
            }
        }
    }
}

impl fmt::Debug for TestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for TestError {}
