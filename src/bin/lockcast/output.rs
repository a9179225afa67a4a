//! Standard output and error, without the panic that `println!` gives on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use serde::Serialize;

/// Buffered standard output. After a write fails, it drops the rest.
#[derive(Debug)]
pub struct Output {
    stdout: BufWriter<Stdout>,
    error: Option<io::Error>,
}

impl Output {
    pub fn new() -> Self {
        Self { stdout: BufWriter::new(io::stdout()), error: None }
    }

    /// Prints a line on standard output.
    pub fn line(&mut self, line: impl Display) {
        if self.error.is_none() {
            self.error = writeln!(self.stdout, "{line}").err();
        }
    }

    /// Prints a value on standard output, as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) {
        if self.error.is_none() {
            let written = serde_json::to_writer(&mut self.stdout, value).map_err(io::Error::from);
            self.error = written.and_then(|()| writeln!(self.stdout)).err();
        }
    }

    /// Prints a line on standard error, after all that came before it.
    pub fn note(&mut self, line: impl Display) {
        self.flush();
        // There is nowhere left to report this failing.
        let _ = writeln!(io::stderr(), "{line}");
    }

    pub fn flush(&mut self) {
        if self.error.is_none() {
            self.error = self.stdout.flush().err();
        }
    }

    /// Reports lost output, unless its reader simply stopped, as `head` does.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush();
        match self.error.take() {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => {
                self.note(format_args!("error: cannot write the output: {error}"));
                Err(error)
            }
            _ => Ok(()),
        }
    }
}
