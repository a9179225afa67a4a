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

    /// Prints a line on standard output, with its control characters escaped.
    pub fn line(&mut self, line: impl Display) {
        self.styled_line(printable(line));
    }

    /// As [`line`](Self::line), for text that may have colour. What it quotes must be [`printable`].
    pub fn styled_line(&mut self, line: impl Display) {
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
        self.styled_note(printable(line));
    }

    /// As [`note`](Self::note), for text that may have colour. What it quotes must be [`printable`].
    pub fn styled_note(&mut self, line: impl Display) {
        self.flush();
        // There is nowhere left to report this failing.
        let _ = writeln!(io::stderr(), "{line}");
    }

    /// Whether a write has failed, as it does once the reader has stopped.
    pub fn is_closed(&self) -> bool {
        self.error.is_some()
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

/// `1 error` or `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a terminal would obey this character, beyond starting a line or a column.
pub fn is_command(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
}

/// Escapes each [command](is_command) as TOML and JSON do, so that both stay valid.
pub fn printable(text: impl Display) -> String {
    let text = text.to_string();
    if !text.contains(is_command) {
        return text;
    }
    let escape =
        |c: char| if is_command(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    text.chars().map(escape).collect()
}
