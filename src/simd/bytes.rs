//! Loads, stores and shuffles of vectors of bytes.

use super::{Lanes, WIDEST};
use fearless_simd::prelude::*;

/// The first bytes of `bytes` as a vector, with zeros past their end.
#[inline(always)]
pub(crate) fn load_clipped<S: Simd>(simd: S, bytes: &[u8]) -> Lanes<S> {
    if let Some(whole) = bytes.get(..Lanes::<S>::LEN) {
        return Lanes::<S>::from_slice(simd, whole);
    }
    let mut padded = [0; WIDEST];
    padded[..bytes.len()].copy_from_slice(bytes);
    Lanes::<S>::from_slice(simd, &padded[..Lanes::<S>::LEN])
}

/// Stores as much of a vector as fits at the start of `bytes`.
#[inline(always)]
pub(crate) fn store_clipped<S: Simd>(vector: Lanes<S>, bytes: &mut [u8]) {
    match bytes.get_mut(..Lanes::<S>::LEN) {
        Some(whole) => vector.store_slice(whole),
        None => bytes.copy_from_slice(&vector.as_slice()[..bytes.len()]),
    }
}

/// Turns four planes of bytes into four vectors of 4-byte groups.
#[inline(always)]
pub(crate) fn zip_four<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> [Lanes<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) =
        (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}

/// Turns four vectors' worth of 4-byte groups into four planes of bytes.
#[inline(always)]
pub(crate) fn unzip_four<S: Simd>(simd: S, groups: &[u8]) -> [Lanes<S>; 4] {
    let lanes = Lanes::<S>::LEN;
    let (ac_low, bd_low) = load_pair(simd, &groups[..2 * lanes]);
    let (ac_high, bd_high) = load_pair(simd, &groups[2 * lanes..4 * lanes]);
    let ((a, c), (b, d)) = (ac_low.deinterleave(ac_high), bd_low.deinterleave(bd_high));
    [a, b, c, d]
}

/// The even and the odd bytes at the start of `bytes`, with zeros past their end.
#[inline(always)]
pub(crate) fn load_pair<S: Simd>(simd: S, bytes: &[u8]) -> (Lanes<S>, Lanes<S>) {
    let later = bytes.get(Lanes::<S>::LEN..).unwrap_or_default();
    load_clipped(simd, bytes).deinterleave(load_clipped(simd, later))
}

#[inline(always)]
pub(crate) fn abs_diff<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    a.max(b) - a.min(b)
}
