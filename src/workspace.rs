//! Sizes the caller's buffer, and lays arrays out in it.
//!
//! Each stage's buffers have one constructor, `new_in`, that takes them from an [`Arena`]. On a
//! measuring arena it gives the size, and on a real one the arrays, so the two cannot disagree.
//! Stages that run in turn share one block of scratch, which each lays out anew.
//!
//! ```text
//! | slack to 64 | features | mask | edge map | scratch: convert, then model, then method |
//! ```
//!
//! Arrays hold no pointer or `usize`, so sizes are the same on every target.

use crate::error::{Result, Status};
use bytemuck::Pod;
use core::sync::atomic::AtomicI32;

/// Every array starts on a cache line, which is also the widest vector.
pub(crate) const ALIGNMENT: usize = 64;

/// Hands out arrays of unspecified contents from a buffer, or only counts their bytes.
pub(crate) struct Arena<'a> {
    /// `None` while measuring.
    rest: Option<&'a mut [u8]>,
    used: u64,
}

impl<'a> Arena<'a> {
    /// Hands out `buffer`, which is at least as long as [`Arena::measure`] said.
    pub fn new(buffer: &'a mut [u8]) -> Self {
        let slack = buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        Self { rest: Some(&mut buffer[slack..]), used: 0 }
    }

    /// Hands out a caller's workspace, if it has the `needed` bytes.
    pub fn checked(workspace: &'a mut [u8], needed: usize) -> Result<Self> {
        let too_small = Status::WorkspaceTooSmall.with_amount(needed as u64);
        workspace.get_mut(..needed).map(Self::new).ok_or(too_small)
    }

    /// The bytes that `lay_out` needs in a buffer of any alignment. Its arrays come back empty.
    pub fn measure<T>(lay_out: impl FnOnce(&mut Arena<'a>) -> T) -> u64 {
        let mut arena = Self { rest: None, used: 0 };
        lay_out(&mut arena);
        arena.used.saturating_add(ALIGNMENT as u64)
    }

    /// An array of `count` elements.
    pub fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        self.take_each(count, 1)
    }

    /// An array of `count * each` elements, a product that may overflow a `usize`.
    pub fn take_each<T: Pod>(&mut self, count: usize, each: usize) -> &'a mut [T] {
        let elements = (count as u64).saturating_mul(each as u64);
        let bytes = self.take_bytes(elements.saturating_mul(size_of::<T>() as u64));
        if bytes.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(bytes) }
    }

    /// A block of `size` bytes, such as scratch for a later [`Arena::new`].
    pub fn take_bytes(&mut self, size: u64) -> &'a mut [u8] {
        let padded = size.div_ceil(ALIGNMENT as u64).saturating_mul(ALIGNMENT as u64);
        self.used = self.used.saturating_add(padded);
        let Some(rest) = self.rest.take() else { return &mut [] };
        let (block, rest) = rest.split_at_mut(padded as usize);
        self.rest = Some(rest);
        &mut block[..size as usize]
    }

    /// A block of `size` bytes for each of `workers`.
    pub fn take_per_worker(&mut self, workers: usize, size: u64) -> PerWorker<'a> {
        let bytes = self.take_bytes(size.saturating_mul(workers as u64));
        PerWorker { bytes, workers }
    }
}

/// The bytes that `lay_out` needs, as the public calls return them.
pub(crate) fn size<'a, T>(lay_out: impl FnOnce(&mut Arena<'a>) -> T) -> Result<usize> {
    let size = Arena::measure(lay_out);
    Status::TooLarge.unless(size <= isize::MAX as u64)?;
    Ok(size as usize)
}

/// Scratch that is split evenly between the workers of a parallel loop.
pub(crate) struct PerWorker<'a> {
    pub bytes: &'a mut [u8],
    pub workers: usize,
}

impl PerWorker<'_> {
    /// For loops that need no scratch.
    pub fn none() -> Self {
        Self { bytes: &mut [], workers: usize::MAX }
    }
}

/// Lets several tasks write to one array where their parts interleave.
pub(crate) fn shareable(values: &mut [i32]) -> &[AtomicI32] {
    const { assert!(align_of::<AtomicI32>() == align_of::<i32>()) };
    // SAFETY: the two types have the same size, alignment and bits, and the exclusive borrow
    // lasts as long as the result. The safe `AtomicI32::from_mut_slice` is not stable yet.
    unsafe { &*(core::ptr::from_mut(values) as *const [AtomicI32]) }
}
