//! Float operations that round alike everywhere, vectorise, and need no library on firmware.

use fearless_simd::{f32x4, prelude::*};

/// Adding this to a small float leaves the nearest integer in its low bits.
pub(crate) const ROUNDER: f32 = 8_388_608.0;

/// The correctly rounded square root, as one instruction where the level has it.
#[inline(always)]
pub(crate) fn sqrt<S: Simd>(simd: S, value: f32) -> f32 {
    f32x4::splat(simd, value).sqrt()[0]
}

/// Rounds the square roots of some values to bytes. `squares` has room up to a whole vector.
#[inline(always)]
pub(crate) fn roots_to_bytes<S: Simd>(simd: S, squares: &mut [f32], bytes: &mut [u8]) {
    for squares in
        squares[..bytes.len().next_multiple_of(S::f32s::LEN)].chunks_exact_mut(S::f32s::LEN)
    {
        S::f32s::from_slice(simd, squares).sqrt().store_slice(squares);
    }
    bytes.iter_mut().zip(squares).for_each(|(byte, root)| *byte = round_to_byte(*root));
}

/// The nearest byte to a value, which is clamped first. Unlike `as u8` it vectorises well.
#[inline(always)]
pub(crate) fn round_to_byte(value: f32) -> u8 {
    (clamp(value, 0.0, 255.0) + ROUNDER).to_bits() as u8
}

/// Clamps in two instructions; NaN gives `low`.
#[inline(always)]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    smaller(high, larger(low, value))
}

/// As `max` in one instruction; `a` if either is NaN.
#[inline(always)]
pub(crate) fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// As `min` in one instruction; `a` if either is NaN.
#[inline(always)]
pub(crate) fn smaller<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}
