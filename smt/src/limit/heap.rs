//! How much memory each thread holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
}

/// The bytes that this thread has allocated, less those that it has freed.
pub(super) fn held() -> isize {
    HELD.get()
}

/// Adds to what this thread holds. Each kilobyte brings the next look at the limits a tick closer.
#[inline]
pub(crate) fn count(bytes: isize) {
    HELD.set(HELD.get().wrapping_add(bytes));
    super::burn(bytes.max(0) as usize >> 10);
}

/// The system's allocator, with a count. In a program that does not install it, a check's memory is
/// only estimated, from the size of its formulas.
pub struct Counting;

// SAFETY: each call is passed on as it is, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

/// Memory that the allocator does not see, such as that of C++. It counts until this is dropped.
#[derive(Default)]
pub(crate) struct Charge(usize);

impl Charge {
    pub fn set(&mut self, bytes: usize) {
        count(bytes as isize - std::mem::replace(&mut self.0, bytes) as isize);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
