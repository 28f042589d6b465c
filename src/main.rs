//! The `aplikant` command.

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

/// A block of up to this many bytes is small.
const MOST_SMALL_BYTES: usize = 1024;

/// Takes small blocks from mimalloc, and the others from the system.
///
/// Reading a PDF is mostly making and dropping small objects, at which the system's allocator is slow. But mimalloc
/// keeps pages of every size for each thread, which more than doubles the memory of hundreds of requests in flight.
struct AllocatorBySize;

#[global_allocator]
static ALLOCATOR: AllocatorBySize = AllocatorBySize;

fn is_small(bytes: usize) -> bool {
    bytes <= MOST_SMALL_BYTES
}

// SAFETY: A caller must give a block's own size with it, so each block goes back to the allocator that made it.
unsafe impl GlobalAlloc for AllocatorBySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if is_small(layout.size()) { MiMalloc.alloc(layout) } else { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { if is_small(layout.size()) { MiMalloc.alloc_zeroed(layout) } else { System.alloc_zeroed(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { if is_small(layout.size()) { MiMalloc.dealloc(block, layout) } else { System.dealloc(block, layout) } }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !is_small(layout.size()) && !is_small(new_size) {
            return unsafe { System.realloc(block, layout, new_size) };
        }
        // SAFETY: The caller promises that the new size makes a valid layout, and the two blocks are distinct.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

fn main() -> std::process::ExitCode {
    aplikant::main()
}
