//! What is wrong with some rules, and where.
//!
//! Whatever reads or checks data walks it with a [`Report`], which stamps each [`Problem`] with
//! the [`Path`] of keys that led there. Only at the end does a path become a line in a file.

mod code;
mod error;
mod escape;
mod nearest;
mod path;
mod problem;

pub use code::Code;
pub(crate) use error::SourceFile;
pub use error::{Diagnostic, LoadError, Location, UnknownName};
pub(crate) use nearest::nearest;
pub(crate) use path::{Path, PathSegment};
pub(crate) use problem::{Focus, Problem, Report, Reporting, Span, either};
