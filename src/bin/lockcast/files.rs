//! Reading and writing files, so that a mistyped argument or a full disk destroys no existing file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process;

use lockcast::net::{Replay, ReplayError};
use lockcast::scenario::Source;
use lockcast::{LoadError, Rules, RulesBuilder, SnapshotError, SnapshotHeader};

use crate::exit::Fault;
use crate::scenario::Patches;

/// What the commands write. Each overwrites only its own kind, or an empty file.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Replay,
    Snapshot,
    Report,
}

/// A path to write to. It is checked on creation, so that a bad one fails before the match is
/// played.
#[derive(Debug)]
pub struct Destination {
    path: PathBuf,
    kind: Kind,
}

impl Destination {
    pub fn new(path: &Path, kind: Kind) -> Result<Self, Fault> {
        let destination = Self { path: path.into(), kind };
        destination.check().map_err(|error| destination.fault(error))?;
        Ok(destination)
    }

    /// Writes all of it, or leaves what was there.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Fault> {
        // Another option may have named the same path, and written there since.
        self.check().and_then(|()| replace(&self.path, bytes)).map_err(|error| self.fault(error))
    }

    /// An empty file, for output that is written a piece at a time.
    pub fn create(&self) -> Result<File, Fault> {
        File::create(&self.path).map_err(|error| self.fault(error))
    }

    pub fn fault(&self, why: impl std::fmt::Display) -> Fault {
        Fault::bad_file(&self.path, why)
    }

    fn check(&self) -> io::Result<()> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let why = match fs::metadata(&self.path) {
            Ok(found) if found.is_dir() => "this is a folder",
            Ok(found) if found.permissions().readonly() => "this is read-only",
            Ok(found) if found.is_file() && found.len() > 0 && !self.holds_its_kind()? => {
                match self.kind {
                    Kind::Replay => "a replay overwrites only another replay",
                    Kind::Snapshot => "a snapshot overwrites only another snapshot",
                    Kind::Report => {
                        "a report overwrites only an .html file, and no replay or snapshot"
                    }
                }
            }
            Err(_) if folder.is_some_and(|folder| !folder.is_dir()) => "there is no such folder",
            _ => return Ok(()),
        };
        Err(io::Error::other(why))
    }

    fn holds_its_kind(&self) -> io::Result<bool> {
        let head = || read_head(&mut File::open(&self.path)?);
        let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match self.kind {
            Kind::Replay => starts_a_replay(&head()?),
            Kind::Snapshot => starts_a_snapshot(&head()?),
            Kind::Report => {
                let head = head()?;
                (extension == "html" || extension == "htm")
                    && !starts_a_replay(&head)
                    && !starts_a_snapshot(&head)
            }
        })
    }
}

/// A failure leaves the old content.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A rename would replace a pipe or a device with a plain file.
        return fs::write(path, bytes);
    }
    // It would replace a symbolic link too, so the link is resolved first.
    write_atomically(&canonical(path), File::options(), |file| {
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.write_all(bytes)?;
        file.sync_all()
    })
}

/// Creates a temporary file with `options`, has `write` fill it, and renames it over `path`.
pub fn write_atomically(
    path: &Path,
    mut options: OpenOptions,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let temporary = path.with_file_name(format!(".lockcast-{}.tmp", process::id()));
    let mut file = options.write(true).create_new(true).open(&temporary)?;
    let written = write(&mut file);
    drop(file);
    written
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))
}

/// One spelling for all the paths to a file. A path that leads nowhere stays as it is.
pub fn canonical(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// `None` for a folder, or for a file of rules alone.
pub fn scenario(path: &Path) -> Option<Source> {
    path.is_file().then(|| Source::load(path)).filter(Source::is_scenario)
}

/// The rules in a file or a folder, or those of a scenario.
pub fn rules(path: &Path, patches: &Patches) -> Result<Rules, LoadError> {
    match scenario(path) {
        Some(source) => Ok(patches.to_source(source).compile()?.rules().clone()),
        None => patches.paths().fold(Rules::builder(), RulesBuilder::patch).path(path).build(),
    }
}

/// Reads a replay or a snapshot. Anything else may be endless, and its first bytes are enough to
/// refuse it, so only those are read.
pub fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    let read = File::open(path).and_then(|mut file| {
        let mut bytes = read_head(&mut file)?;
        if starts_a_replay(&bytes) || starts_a_snapshot(&bytes) {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    });
    read.map_err(|error| Fault::bad_file(path, error))
}

fn read_head(file: &mut File) -> io::Result<Vec<u8>> {
    const MAGIC_BYTES: u64 = 8;
    let mut head = Vec::new();
    file.take(MAGIC_BYTES).read_to_end(&mut head).map(|_| head)
}

fn starts_a_replay(head: &[u8]) -> bool {
    !matches!(Replay::from_bytes(head), Err(ReplayError::NotAReplay))
}

fn starts_a_snapshot(head: &[u8]) -> bool {
    SnapshotHeader::read(head) != Err(SnapshotError::NotASnapshot)
}
