//! A sheet's text as records, each with its line and the place of each cell.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::def::to_nfc;

/// Cells past this many in one record are counted and not kept.
pub(super) const MAX_COLUMNS: usize = 16_384;

#[derive(Debug)]
pub(super) struct Record {
    /// Where it starts, from 1.
    pub line: usize,
    pub range: Range<usize>,
    /// How many cells it has, the empty ones included.
    pub width: usize,
    /// Those that are not empty.
    pub fields: Vec<Field>,
    /// A quote that is never closed, and so swallows the lines after it.
    pub open_quote: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Field {
    pub column: usize,
    /// With no space around it.
    pub text: String,
    pub range: Range<usize>,
}

pub(super) struct Records<'a> {
    text: &'a str,
    reader: Reader,
    offset: usize,
    line: usize,
    buffer: Vec<u8>,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        // No cell is longer than the text, and the reader wants a byte to spare.
        Self { text, reader, offset: 0, line: 1, buffer: vec![0; text.len() + 1] }
    }

    fn advance(&mut self, bytes: usize) {
        let passed = &self.text.as_bytes()[self.offset..self.offset + bytes];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.offset += bytes;
    }

    fn skip(&mut self, characters: &[char]) {
        let rest = &self.text[self.offset..];
        self.advance(rest.len() - rest.trim_start_matches(characters).len());
    }

    /// Reads one cell into the buffer. Gives its length there, its range, and whether it is the last.
    fn field(&mut self) -> (usize, Range<usize>, bool) {
        // The reader takes a quote that follows a space for text.
        self.skip(&[' ']);
        let (start, mut length) = (self.offset, 0);
        loop {
            let rest = &self.text.as_bytes()[self.offset..];
            let (result, read, written) = self.reader.read_field(rest, &mut self.buffer[length..]);
            self.advance(read);
            length += written;
            let is_last = match result {
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End | ReadFieldResult::OutputFull => true,
            };
            let end = self.offset - usize::from(read > 0);
            return (length, start..start + self.text[start..end].trim_end().len(), is_last);
        }
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        self.skip(&['\r', '\n', ' ', '\u{feff}']);
        if self.offset == self.text.len() {
            return None;
        }
        let range = self.offset..self.offset;
        let mut record =
            Record { line: self.line, range, width: 0, fields: Vec::new(), open_quote: None };
        loop {
            let (length, range, is_last) = self.field();
            let written = &self.text[range.clone()];
            let is_open = written.matches('"').count() % 2 == 1 || !written.ends_with('"');
            if written.starts_with('"')
                && is_open
                && (is_last && self.offset == self.text.len() || written.contains('\n'))
            {
                record.open_quote.get_or_insert(range.start);
            }
            record.range.end = range.end;
            let text = String::from_utf8_lossy(&self.buffer[..length]);
            let text = text.trim_matches(|it: char| it.is_whitespace() || it == '\u{200b}');
            if !text.is_empty() && record.fields.len() <= MAX_COLUMNS {
                let text = to_nfc(text).replace("\r\n", "\n");
                record.fields.push(Field { column: record.width, text, range });
            }
            record.width += 1;
            if is_last {
                return Some(record);
            }
        }
    }
}
