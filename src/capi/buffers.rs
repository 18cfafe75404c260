//! Turns the caller's pointers and integers into slices and enumerators, or refuses them.

use crate::error::{Result, Status};
use core::ops::Range;
use core::slice;

/// No call has more buffers than this.
const MOST: usize = 20;

/// The buffers of one call. None that is written may overlap another.
pub(super) struct Buffers {
    spans: [(Range<usize>, bool); MOST],
    count: usize,
    /// Sizing a workspace reads no data, so data pointers may be anything.
    sizing: bool,
}

impl Buffers {
    pub fn new() -> Self {
        Self { spans: [const { (0..0, false) }; MOST], count: 0, sizing: false }
    }

    /// For a call that only sizes a workspace. Its [`Buffers::data`] are empty.
    pub fn sizing() -> Self {
        Self { sizing: true, ..Self::new() }
    }

    fn claim<T>(&mut self, start: *const T, length: usize, written: bool) -> Result<()> {
        Status::NullPointer.unless(!start.is_null())?;
        Status::Misaligned.unless(start.is_aligned())?;
        let bytes =
            length.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
        let end =
            bytes.and_then(|bytes| start.addr().checked_add(bytes)).ok_or(Status::TooLarge)?;
        let clashes = |(other, other_written): &(Range<usize>, bool)| {
            (written || *other_written) && other.start < end && start.addr() < other.end
        };
        Status::Overlap.unless(!self.spans[..self.count].iter().any(clashes))?;
        self.spans[self.count] = (start.addr()..end, written);
        self.count += 1;
        Ok(())
    }

    /// An array that the call reads. It may be null if it is empty.
    pub unsafe fn input<'a, T>(&mut self, start: *const T, length: usize) -> Result<&'a [T]> {
        if length == 0 {
            return Ok(&[]);
        }
        self.claim(start, length, false)?;
        Ok(unsafe { slice::from_raw_parts(start, length) })
    }

    /// An input that sizing a workspace does without.
    pub unsafe fn data<'a, T>(&mut self, start: *const T, length: usize) -> Result<&'a [T]> {
        unsafe { self.input(start, if self.sizing { 0 } else { length }) }
    }

    /// Likewise, without making a slice of it. Says whether the call will read it.
    pub fn claim_data(&mut self, start: *const u8, length: usize) -> Result<bool> {
        if !self.sizing {
            self.claim(start, length, false)?;
        }
        Ok(!self.sizing)
    }

    /// An array that the call writes. It may be null if it is empty.
    pub unsafe fn output<'a, T>(&mut self, start: *mut T, capacity: usize) -> Result<&'a mut [T]> {
        if capacity == 0 {
            return Ok(&mut []);
        }
        self.claim(start, capacity, true)?;
        freeze(start);
        Ok(unsafe { slice::from_raw_parts_mut(start, capacity) })
    }

    /// An output that null leaves out.
    pub unsafe fn optional<'a, T>(
        &mut self,
        start: *mut T,
        capacity: usize,
    ) -> Result<Option<&'a mut [T]>> {
        (!start.is_null()).then(|| unsafe { self.output(start, capacity) }).transpose()
    }
}

/// Makes memory that the caller never initialised, such as that of `malloc`, valid to read.
///
/// The compiler must assume that this assembly has written some fixed bytes through the pointer,
/// though it is empty and costs nothing. No result depends on what those bytes are.
fn freeze<T>(start: *mut T) {
    #[cfg(not(target_family = "wasm"))]
    unsafe {
        core::arch::asm!("/* {0} */", in(reg) start, options(nostack, preserves_flags));
    }
    // WebAssembly has no stable assembly, and no uninitialised memory.
    #[cfg(target_family = "wasm")]
    core::hint::black_box(start);
}

/// The enumerator with a value from C, or the status for an unknown one.
pub(super) fn enumerator<T: bytemuck::Contiguous<Int = i32>>(
    value: i32,
    unknown: Status,
) -> Result<T> {
    T::from_integer(value).ok_or(unknown.into())
}
