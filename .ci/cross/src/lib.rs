//! The golden report, with an interface of plain numbers for WebAssembly.

#[path = "../../../tests/golden/mod.rs"]
pub mod golden;

use std::cell::RefCell;

thread_local! {
    /// The input until `run`, and the output after it.
    static TEXT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Adds a byte to the input.
#[unsafe(no_mangle)]
pub extern "C" fn push(byte: u8) {
    TEXT.with_borrow_mut(|text| text.push(byte));
}

/// Makes the report, and gives its length.
#[unsafe(no_mangle)]
pub extern "C" fn run() -> usize {
    TEXT.set(golden::report(&String::from_utf8(TEXT.take()).unwrap()).into_bytes());
    TEXT.with_borrow(Vec::len)
}

/// A byte of the report.
#[unsafe(no_mangle)]
pub extern "C" fn byte_at(index: usize) -> u8 {
    TEXT.with_borrow(|text| text[index])
}
