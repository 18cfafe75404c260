//! Finds where labels or a mask change, a block of pixels at a time.

use crate::simd::Lanes;
use core::ops::Range;
use fearless_simd::prelude::*;

/// A block has a bit for each pixel.
pub(crate) const BLOCK: usize = u64::BITS as usize;

/// An element of a mask or a label map.
pub(crate) trait Scanned: bytemuck::Pod + PartialEq + Into<i32> + TryFrom<i32> {
    /// What a pixel that belongs to nothing holds.
    const VOID: Self;

    /// A bit for each equal pair in two vectors.
    fn equal<S: Simd>(simd: S, near: &[Self], far: &[Self]) -> u64;
}

impl Scanned for u8 {
    const VOID: Self = 0;

    #[inline(always)]
    fn equal<S: Simd>(simd: S, near: &[u8], far: &[u8]) -> u64 {
        S::u8s::from_slice(simd, near).simd_eq(S::u8s::from_slice(simd, far)).to_bitmask()
    }
}

impl Scanned for i32 {
    const VOID: Self = -1;

    #[inline(always)]
    fn equal<S: Simd>(simd: S, near: &[i32], far: &[i32]) -> u64 {
        S::i32s::from_slice(simd, near).simd_eq(S::i32s::from_slice(simd, far)).to_bitmask()
    }
}

/// A bit for each pair that differs, in a range of at most a block within both rows.
#[inline(always)]
pub(crate) fn differing<S: Simd, T: Scanned>(
    simd: S,
    [near, far]: [&[T]; 2],
    Range { start, end }: Range<usize>,
) -> u64 {
    let lanes = S::u8s::LEN / size_of::<T>();
    if end < lanes || Lanes::<S>::LEN == 1 {
        return (start..end).map(|at| u64::from(near[at] != far[at]) << (at - start)).sum();
    }
    let mut equal = 0;
    if end - start == BLOCK {
        let (near, far) = (&near[start..][..BLOCK], &far[start..][..BLOCK]);
        for at in (0..BLOCK).step_by(lanes) {
            equal |= T::equal(simd, &near[at..at + lanes], &far[at..at + lanes]) << at;
        }
        return !equal;
    }
    for at in (start..end).step_by(lanes) {
        // The last vector overlaps the one before.
        let from = at.min(end - lanes);
        let bits = T::equal(simd, &near[from..from + lanes], &far[from..from + lanes]);
        equal |= bits >> (at - from) << (at - start);
    }
    !equal & ((1 << (end - start)) - 1)
}

/// A bit for each pixel in the block at `start` that is the last of its run.
#[inline(always)]
pub(crate) fn run_ends<S: Simd, T: Scanned>(simd: S, row: &[T], start: usize) -> u64 {
    let last = row.len() - 1;
    let inner = differing(simd, [row, &row[1..]], start..last.min(start + BLOCK));
    if last < start + BLOCK { inner | 1 << (last - start) } else { inner }
}

/// The indices of the set bits, rising.
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = core::num::NonZeroU64::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(index as usize)
    }
}

/// The indices at which two rows differ, rising, as far as the shorter reaches.
pub(crate) struct Differences<'a, S, T> {
    simd: S,
    rows: [&'a [T]; 2],
    /// The end of the block that `bits` stands for.
    end: usize,
    bits: Bits,
}

#[inline(always)]
pub(crate) fn differences<'a, S, T>(simd: S, near: &'a [T], far: &'a [T]) -> Differences<'a, S, T> {
    let length = near.len().min(far.len());
    Differences { simd, rows: [&near[..length], &far[..length]], end: 0, bits: Bits(0) }
}

impl<S: Simd, T: Scanned> Iterator for Differences<'_, S, T> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            if let Some(bit) = self.bits.next() {
                return Some(self.end - BLOCK + bit);
            }
            let (start, length) = (self.end, self.rows[0].len());
            if start >= length {
                return None;
            }
            self.end += BLOCK;
            self.bits = Bits(differing(self.simd, self.rows, start..self.end.min(length)));
        }
    }
}

/// The runs of equal values in a row, with their value.
pub(crate) struct Runs<'a, S, T> {
    row: &'a [T],
    start: usize,
    last_pixels: Differences<'a, S, T>,
}

#[inline(always)]
pub(crate) fn runs<S, T>(simd: S, row: &[T]) -> Runs<'_, S, T> {
    Runs { row, start: 0, last_pixels: differences(simd, row, row.get(1..).unwrap_or_default()) }
}

impl<S: Simd, T: Scanned> Iterator for Runs<'_, S, T> {
    type Item = (Range<usize>, T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (start, value) = (self.start, *self.row.get(self.start)?);
        self.start = self.last_pixels.next().map_or(self.row.len(), |last| last + 1);
        Some((start..self.start, value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Vectors;
    use alloc::vec::Vec;
    use fearless_simd::dispatch;

    fn check<T: Scanned + core::fmt::Debug>(mut draw: impl FnMut() -> T) {
        for (length, vectors) in (0..200).flat_map(|length| Vectors::ALL.map(|own| (length, own))) {
            let [near, far] = [(); 2].map(|()| (0..length).map(|_| draw()).collect::<Vec<_>>());
            let unequal: Vec<_> = (0..length).filter(|&at| near[at] != far[at]).collect();
            let plain_runs: Vec<_> = near.chunk_by(T::eq).map(|run| (run.len(), run[0])).collect();
            dispatch!(vectors.level(), simd => {
                assert_eq!(differences(simd, &near, &far).collect::<Vec<_>>(), unequal);
                let found: Vec<_> = runs(simd, &near).map(|(run, value)| (run.len(), value)).collect();
                assert_eq!(found, plain_runs);
            });
        }
    }

    #[test]
    fn every_vector_level_and_length_equals_a_plain_scan() {
        let mut rng = fastrand::Rng::with_seed(0);
        check(|| rng.u8(..3) / 2 * 255);
        check(|| rng.i32(-1..1) << rng.u32(..2) << 20);
    }
}
