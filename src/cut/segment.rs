//! A connected set of pixels, held as runs.

use core::ops::Range;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Neighbouring pixels of one row.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Run {
    /// The dense index of its first pixel.
    pub start: u32,
    pub end: u32,
}

impl Run {
    pub fn pixels(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Sets its pixels in a dense map.
    pub fn paint(self, map: &[AtomicI32], value: i32) {
        map[self.pixels()].iter().for_each(|pixel| pixel.store(value, Relaxed));
    }
}

/// A segment owns one slot for each of its pixels, out of those of the whole picture, and hands
/// them on to its halves. The slots give it room for its runs, and numbers to mark its pixels
/// with, so that any segments can be split at the same time.
pub(crate) struct Segment<'a> {
    /// The first `used` are its runs, in raster order.
    pub slots: &'a mut [Run],
    pub used: usize,
    pub first_slot: u32,
    /// For each pixel of the picture, a slot of its segment, or -1. Between splits, the first.
    pub owners: &'a [AtomicI32],
    /// The width of the picture.
    pub width: usize,
}

impl Segment<'_> {
    pub fn area(&self) -> usize {
        self.slots.len()
    }

    pub fn runs(&self) -> &[Run] {
        &self.slots[..self.used]
    }

    #[inline(always)]
    pub fn position(&self, pixel: u32) -> [usize; 2] {
        [pixel % self.width as u32, pixel / self.width as u32].map(|along| along as usize)
    }

    /// A pixel's mark, which is 0 at first, or `None` if it is not in the segment or the picture.
    #[inline(always)]
    pub fn mark(&self, pixel: usize) -> Option<usize> {
        let slot = self.owners.get(pixel)?.load(Relaxed) as u32;
        Some(slot.wrapping_sub(self.first_slot) as usize).filter(|&mark| mark < self.area())
    }

    /// Marks one of its pixels with a number below its area.
    #[inline(always)]
    pub fn set_mark(&self, pixel: usize, mark: usize) {
        self.owners[pixel].store((self.first_slot as usize + mark) as i32, Relaxed);
    }

    pub fn clear_marks(&self) {
        self.runs().iter().for_each(|run| run.paint(self.owners, self.first_slot as i32));
    }
}

/// Calls `meet` for each two runs of which the second lies under the first, with their indices
/// and the pixels of the first that it lies under. The runs are in raster order.
#[inline(always)]
pub(super) fn stacked_runs(runs: &[Run], width: usize, mut meet: impl FnMut([usize; 2], Run)) {
    let (mut upper, mut lower, width) = (0, 0, width as u32);
    while let Some(&below) = runs.get(lower) {
        let (start, end) = (runs[upper].start + width, runs[upper].end + width);
        if start < below.end && below.start < end {
            let start = start.max(below.start) - width;
            let end = end.min(below.end) - width;
            meet([upper, lower], Run { start, end });
        }
        if end < below.end { upper += 1 } else { lower += 1 }
    }
}
