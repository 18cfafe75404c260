//! Structs that can grow between releases.

use crate::error::{Result, Status};
use core::ptr;

/// A struct whose first field is its size, so that programs built against an older header run.
///
/// # Safety
/// It starts with a `usize`, and any bytes that C can put in its fields are valid.
pub(super) unsafe trait Versioned: Copy {
    /// Where the last field of its oldest form ends. It stays as it is when fields are added.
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
        let size = unsafe { address.cast::<usize>().read() };
        let mut value = Self::defaults();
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
