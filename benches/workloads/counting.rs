//! An allocator that counts on request. Otherwise it only reads one flag, so it can stay in place
//! while other crates are timed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Allocations and reallocations.
    pub calls: u64,
    /// Bytes allocated, less bytes freed.
    pub bytes: i64,
}

thread_local! {
    static COUNT: Cell<Option<Count>> = const { Cell::new(None) };
}

/// Counts what `body` allocates on this thread.
pub fn count<T>(body: impl FnOnce() -> T) -> (T, Count) {
    COUNT.set(Some(Count::default()));
    let result = body();
    (result, COUNT.take().unwrap_or_default())
}

fn note(calls: u64, bytes: i64) {
    if let Some(count) = COUNT.get() {
        COUNT.set(Some(Count { calls: count.calls + calls, bytes: count.bytes + bytes }));
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed unchanged to the system's allocator, and counting never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(1, layout.size() as i64);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(0, -(layout.size() as i64));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(1, size as i64 - layout.size() as i64);
        unsafe { System.realloc(pointer, layout, size) }
    }
}
