//! How a command ends.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use lockcast::{CheckError, Error, LoadError};

use crate::diagnostics;
use crate::output::{Output, printable};

/// The exit status. Of several, the greatest is the one to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// A failed expectation or a desync.
    Failed = 1,
    BadInput = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// What stops a command before its end.
#[derive(Debug)]
pub enum Fault {
    Load(LoadError),
    Other(Exit, String),
}

impl Fault {
    pub fn bad_input(message: impl Display) -> Self {
        Self::Other(Exit::BadInput, message.to_string())
    }

    /// A file that cannot be read or written, or has the wrong content.
    pub fn bad_file(path: &Path, why: impl Display) -> Self {
        Self::bad_input(format_args!("{}: {why}", path.display()))
    }

    pub fn failed(message: impl Display) -> Self {
        Self::Other(Exit::Failed, message.to_string())
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Load(_) => Exit::BadInput,
            Self::Other(exit, _) => *exit,
        }
    }

    /// Its text, with no final newline.
    pub fn render(&self) -> String {
        match self {
            Self::Load(error) => diagnostics::render_all(error.diagnostics()),
            Self::Other(_, message) => format!("error: {}", printable(message)),
        }
    }

    /// Prints it on standard error.
    pub fn report(&self, out: &mut Output) -> Exit {
        out.styled_note(self.render());
        self.exit()
    }
}

impl From<LoadError> for Fault {
    fn from(error: LoadError) -> Self {
        Self::Load(error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::bad_input(error)
    }
}

impl From<CheckError> for Fault {
    fn from(error: CheckError) -> Self {
        match error {
            CheckError::World(error) => error.into(),
            desync => Self::failed(desync),
        }
    }
}
