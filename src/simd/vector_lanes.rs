//! The lanes that byte kernels run on where there are vector instructions.

use super::WIDEST;
use crate::floats::ROUNDER;
use fearless_simd::{prelude::*, u8x16};

/// The pixels that a stage buffers on the stack.
pub(crate) const BLOCK: usize = 512;

pub(crate) type Lanes<S> = <S as Simd>::u8s;
pub(crate) type Flags<S> = <S as Simd>::mask8s;

/// The table's entry for each index, all of which are below 16.
#[inline(always)]
pub(crate) fn look_up<S: Simd>(table: &[u8; 16], indices: Lanes<S>) -> Lanes<S> {
    Lanes::<S>::block_splat(u8x16::simd_from(indices.token(), *table))
        .swizzle_dyn_within_blocks(indices)
}

/// The byte under every second one of the pixels from `first` on, where each covers three pixels.
#[inline(always)]
pub(crate) fn spread_thirds<S: Simd>(simd: S, bytes: &[u8], first: usize) -> Lanes<S> {
    const EVEN: [u8; WIDEST + 2] = byte_table!(WIDEST + 2, |lane| 2 * lane / 3);
    // The lane of the table whose pixel has the same place in its byte.
    let skipped = [0, 2, 1][first % 3];
    let indices = Lanes::<S>::from_slice(simd, &EVEN[skipped..][..Lanes::<S>::LEN]) - EVEN[skipped];
    super::load_clipped(simd, &bytes[first / 3..]).swizzle_dyn(indices)
}

/// A saturating 16-bit sum for each byte lane.
#[derive(Clone, Copy)]
pub(crate) struct WideSums<S: Simd>(S::u16s, S::u16s);

impl<S: Simd> WideSums<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(S::u16s::splat(simd, 0), S::u16s::splat(simd, 0))
    }

    #[inline(always)]
    pub fn add(&mut self, bytes: Lanes<S>) {
        let (low, high) = bytes.widen();
        *self = Self(self.0.saturating_add(low), self.1.saturating_add(high));
    }

    #[inline(always)]
    pub fn store(self, sums: &mut [u16; WIDEST]) {
        self.0.store_slice(&mut sums[..S::u16s::LEN]);
        self.1.store_slice(&mut sums[S::u16s::LEN..2 * S::u16s::LEN]);
    }

    /// 128 plus the excess over `other`, after halving both `shift` times.
    #[inline(always)]
    pub fn excess(self, other: Self, shift: u32) -> Lanes<S> {
        let low = (self.0 >> shift).saturating_add(128).saturating_sub(other.0 >> shift);
        low.saturating_narrow(
            (self.1 >> shift).saturating_add(128).saturating_sub(other.1 >> shift),
        )
    }
}

/// The floats that a kernel takes at a time.
pub(crate) const fn float_lanes<S: Simd>() -> usize {
    S::f32s::LEN
}

#[inline(always)]
pub(crate) fn load_floats<S: Simd>(simd: S, values: &[f32]) -> S::f32s {
    S::f32s::from_slice(simd, values)
}

#[inline(always)]
pub(crate) fn clamp_floats<S: Simd>(vector: S::f32s, low: f32, high: f32) -> S::f32s {
    vector.max(low).min(high)
}

#[inline(always)]
pub(crate) fn store_floats<S: Simd>(vector: S::f32s, values: &mut [f32]) {
    vector.store_slice(values);
}

/// A vector of 16-bit integers.
pub(crate) type Shorts<S> = <S as Simd>::i16s;

/// The nearest integers to the first `values` times a `factor`, within small bounds.
#[inline(always)]
pub(crate) fn round_to_shorts<S: Simd>(
    simd: S,
    values: &[f32],
    factor: f32,
    [low, high]: [f32; 2],
) -> Shorts<S> {
    let lanes = S::f32s::LEN;
    let first = clamp_floats::<S>(load_floats(simd, &values[..lanes]) * factor, low, high);
    let second =
        clamp_floats::<S>(load_floats(simd, &values[lanes..2 * lanes]) * factor, low, high);
    let first = (first + 1.5 * ROUNDER).to_bits().cast_signed();
    first.narrow((second + 1.5 * ROUNDER).to_bits().cast_signed())
}

/// Stores as many as fit of the integers plus 128, held within a byte.
#[inline(always)]
pub(crate) fn store_offset<S: Simd>(shorts: Shorts<S>, bytes: &mut [u8]) {
    let found = shorts.saturating_narrow(shorts).to_bytes() ^ 128;
    match bytes.get_mut(..S::i16s::LEN) {
        Some(whole) => whole.copy_from_slice(&found.as_slice()[..S::i16s::LEN]),
        None => super::store_start::<S>(found, bytes),
    }
}

/// Three bytes from each of the first pixels, which are `stride` apart. `picks` has the place of
/// those, and of a spare one, for each pixel.
#[inline(always)]
pub(crate) fn load_triples<S: Simd>(
    simd: S,
    pixels: &[u8],
    stride: usize,
    picks: &[u8; WIDEST],
) -> [Shorts<S>; 3] {
    let (bytes, count) = (S::u8s::LEN, S::i16s::LEN);
    let run = &pixels[..(count - 1) * stride + 3];
    let picks = S::u8s::from_slice(simd, &picks[..bytes]);
    let early = S::u8s::from_slice(simd, &run[..bytes]).swizzle_dyn(picks);
    // The second load ends where the run does.
    let start = run.len() - bytes;
    let picks = picks + (count / 2 * stride - start) as u8;
    let late = S::u8s::from_slice(simd, &run[start..]).swizzle_dyn(picks);
    let (two, third) = S::i16s::from_bytes(early).deinterleave(S::i16s::from_bytes(late));
    [two & 255, (two >> 8) & 255, third & 255]
}
