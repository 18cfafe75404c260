//! Loads, stores and shuffles of vectors of bytes.

use super::{Lanes, WIDEST};
use fearless_simd::prelude::*;

const LANE_NUMBERS: [u8; WIDEST] = byte_table!(WIDEST, |lane| lane);

/// The first bytes of `bytes` as a vector, with zeros past their end.
#[inline(always)]
pub(crate) fn load_clipped<S: Simd>(simd: S, bytes: &[u8]) -> Lanes<S> {
    let padded;
    let whole = match bytes.get(..Lanes::<S>::LEN) {
        Some(whole) => whole,
        None => {
            padded = pad(bytes);
            &padded[..Lanes::<S>::LEN]
        }
    };
    Lanes::<S>::from_slice(simd, whole)
}

#[cold]
#[inline(never)]
fn pad(bytes: &[u8]) -> [u8; WIDEST] {
    let mut padded = [0; WIDEST];
    padded[..bytes.len()].copy_from_slice(bytes);
    padded
}

/// Stores as much of a vector as fits at the start of `bytes`.
#[inline(always)]
pub(crate) fn store_clipped<S: Simd>(vector: Lanes<S>, bytes: &mut [u8]) {
    match bytes.get_mut(..Lanes::<S>::LEN) {
        Some(whole) => vector.store_slice(whole),
        None => store_start::<S>(vector, bytes),
    }
}

/// Stores less than a vector. With a copy of its own, the usual case stays in registers.
#[inline(always)]
pub(super) fn store_start<S: Simd>(vector: Lanes<S>, bytes: &mut [u8]) {
    let mut whole = [0; WIDEST];
    vector.store_slice(&mut whole[..Lanes::<S>::LEN]);
    unpad(&whole, bytes);
}

#[cold]
#[inline(never)]
fn unpad(whole: &[u8; WIDEST], bytes: &mut [u8]) {
    bytes.copy_from_slice(&whole[..bytes.len()]);
}

/// Turns four planes of bytes into four vectors of 4-byte groups.
#[inline(always)]
pub(crate) fn zip_four<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> [Lanes<S>; 4] {
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (first, second) = ac_low.interleave(bd_low);
    let (third, fourth) = ac_high.interleave(bd_high);
    [first, second, third, fourth]
}

/// Turns four vectors' worth of 4-byte groups into four planes of bytes.
#[inline(always)]
pub(crate) fn unzip_four<S: Simd>(simd: S, groups: &[u8]) -> [Lanes<S>; 4] {
    let lanes = Lanes::<S>::LEN;
    let (ac_low, bd_low) = load_pair(simd, &groups[..2 * lanes]);
    let (ac_high, bd_high) = load_pair(simd, &groups[2 * lanes..4 * lanes]);
    let (a, c) = ac_low.deinterleave(ac_high);
    let (b, d) = bd_low.deinterleave(bd_high);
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

/// The sum of the first `length` bytes. Those after them may be read, which spares a remainder.
#[inline(always)]
pub(crate) fn sum_bytes<S: Simd>(simd: S, bytes: &[u8], length: usize) -> u32 {
    let (lanes, mut sum) = (S::u8s::LEN, 0);
    let numbers = S::u8s::from_slice(simd, &LANE_NUMBERS[..lanes]);
    for start in (0..length).step_by(lanes) {
        let Some(whole) = bytes.get(start..start + lanes) else {
            return sum + bytes[start..length].iter().map(|&byte| u32::from(byte)).sum::<u32>();
        };
        let wanted = numbers.simd_lt((length - start).min(lanes) as u8);
        let vector = wanted.select(S::u8s::from_slice(simd, whole), S::u8s::splat(simd, 0));
        sum += u32::from(vector.pairwise_widening_add().reduce_sum());
    }
    sum
}
