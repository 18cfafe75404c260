//! Finds where labels change, 64 pixels at a time.

use core::ops::Range;
use fearless_simd::prelude::*;

const BLOCK: usize = u64::BITS as usize;

/// The indices at which two rows differ, rising, as far as the shorter reaches.
pub(super) struct Differences<'a, S> {
    simd: S,
    near: &'a [i32],
    far: &'a [i32],
    /// The end of the block that `bits` stands for.
    end: usize,
    bits: u64,
}

#[inline(always)]
pub(super) fn differences<'a, S>(simd: S, near: &'a [i32], far: &'a [i32]) -> Differences<'a, S> {
    let length = near.len().min(far.len());
    Differences { simd, near: &near[..length], far: &far[..length], end: 0, bits: 0 }
}

impl<S: Simd> Iterator for Differences<'_, S> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.bits = differing(self.simd, self.near.get(self.end..)?, self.far.get(self.end..)?);
            self.end += BLOCK;
        }
        let index = self.end - BLOCK + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(index)
    }
}

/// A bit for each of the first 64 pairs that differs.
#[inline(always)]
fn differing<S: Simd>(simd: S, near: &[i32], far: &[i32]) -> u64 {
    let (lanes, mut bits) = (S::i32s::LEN, 0);
    if let (Some(near), Some(far)) = (near.first_chunk::<BLOCK>(), far.first_chunk::<BLOCK>()) {
        for start in (0..BLOCK).step_by(lanes) {
            let near = S::i32s::from_slice(simd, &near[start..start + lanes]);
            let far = S::i32s::from_slice(simd, &far[start..start + lanes]);
            bits |= near.simd_eq(far).to_bitmask() << start;
        }
        return !bits;
    }
    for (bit, (near, far)) in near.iter().zip(far).enumerate() {
        bits |= u64::from(near != far) << bit;
    }
    bits
}

/// The runs of equal labels in a row, with their label.
pub(super) struct Runs<'a, S> {
    row: &'a [i32],
    start: usize,
    last_pixels: Differences<'a, S>,
}

#[inline(always)]
pub(super) fn runs<S>(simd: S, row: &[i32]) -> Runs<'_, S> {
    Runs { row, start: 0, last_pixels: differences(simd, row, row.get(1..).unwrap_or_default()) }
}

impl<S: Simd> Iterator for Runs<'_, S> {
    type Item = (Range<usize>, i32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (start, label) = (self.start, *self.row.get(self.start)?);
        self.start = self.last_pixels.next().map_or(self.row.len(), |last| last + 1);
        Some((start..self.start, label))
    }
}
