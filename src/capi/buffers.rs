//! Turns the caller's pointers into slices and structs, refusing those that cannot be.

use crate::error::{Result, Status};
use core::ops::Range;
use core::{ptr, slice};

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

    /// An array that the call writes. It may be null if it is empty.
    pub unsafe fn output<'a, T>(&mut self, start: *mut T, capacity: usize) -> Result<&'a mut [T]> {
        if capacity == 0 {
            return Ok(&mut []);
        }
        self.claim(start, capacity, true)?;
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

/// A struct whose first field is its size, so that programs built against an older header run.
///
/// # Safety
/// It starts with a `usize`, and any bytes that C can put in its fields are valid.
pub(super) unsafe trait Versioned: Copy {
    /// The size of its oldest form.
    const LEAST_SIZE: usize;

    /// The values of the fields that a caller's form lacks.
    fn defaults() -> Self;

    fn check(address: *const Self, size: usize) -> Result<()> {
        Status::NullPointer.unless(!address.is_null())?;
        Status::Misaligned.unless(address.is_aligned())?;
        let known = (Self::LEAST_SIZE..=size_of::<Self>()).contains(&size);
        Status::StructSize.unless(known && size.is_multiple_of(align_of::<Self>()))
    }

    unsafe fn load(address: *const Self) -> Result<Self> {
        Self::check(address, size_of::<Self>())?;
        let (size, mut value) = (unsafe { address.cast::<usize>().read() }, Self::defaults());
        Self::check(address, size)?;
        unsafe { ptr::copy_nonoverlapping(address.cast::<u8>(), (&raw mut value).cast(), size) };
        Ok(value)
    }

    /// Writes the first `size` bytes, and that size.
    unsafe fn store(self, address: *mut Self, size: usize) -> Result<()> {
        Self::check(address, size)?;
        unsafe {
            ptr::copy_nonoverlapping((&raw const self).cast::<u8>(), address.cast(), size);
            address.cast::<usize>().write(size);
        }
        Ok(())
    }
}

/// The enumerator with a value from C, or the status for an unknown one.
pub(super) fn enumerator<T: bytemuck::Contiguous<Int = i32>>(
    value: i32,
    unknown: Status,
) -> Result<T> {
    T::from_integer(value).ok_or(unknown.into())
}
