//! The lanes that byte kernels run on without vector instructions: just one.
//!
//! `fearless_simd` would repeat each operation 16 times, which no microcontroller has room for.
//! These types have the names and methods of those in `vector_lanes.rs`.

use super::WIDEST;
use crate::floats::{ROUNDER, clamp};
use core::marker::PhantomData;
use core::ops;
use fearless_simd::{Simd, SimdBase};

/// A microcontroller has little stack.
pub(crate) const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S>(u8, PhantomData<S>);

#[derive(Clone, Copy)]
pub(crate) struct Flags<S>(bool, PhantomData<S>);

impl<S> From<u8> for Lanes<S> {
    fn from(value: u8) -> Self {
        Self(value, PhantomData)
    }
}

macro_rules! lane_methods {
    ($($name:ident -> $result:ident: $operation:expr;)*) => {$(
        pub fn $name(self, other: impl Into<Self>) -> $result<S> {
            $result($operation(self.0, other.into().0), PhantomData)
        }
    )*};
}

impl<S: Copy> Lanes<S> {
    pub const LEN: usize = 1;

    lane_methods! {
        min -> Lanes: u8::min;
        max -> Lanes: u8::max;
        saturating_add -> Lanes: u8::saturating_add;
        saturating_sub -> Lanes: u8::saturating_sub;
        simd_eq -> Flags: |a, b| a == b;
        simd_lt -> Flags: |a, b| a < b;
        simd_le -> Flags: |a, b| a <= b;
        simd_gt -> Flags: |a, b| a > b;
    }

    pub fn splat(_: S, value: u8) -> Self {
        value.into()
    }

    pub fn load_array(_: S, value: u8) -> Self {
        value.into()
    }

    pub fn to_array(self) -> u8 {
        self.0
    }

    pub fn from_slice(_: S, bytes: &[u8]) -> Self {
        bytes[0].into()
    }

    pub fn as_slice(&self) -> &[u8] {
        core::slice::from_ref(&self.0)
    }

    pub fn store_slice(self, bytes: &mut [u8]) {
        bytes[0] = self.0;
    }

    pub fn interleave(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    pub fn deinterleave(self, other: Self) -> (Self, Self) {
        (self, other)
    }
}

impl<S: Copy> Flags<S> {
    pub fn splat(_: S, value: bool) -> Self {
        Self(value, PhantomData)
    }

    pub fn to_bitmask(self) -> u64 {
        self.0.into()
    }

    pub fn all_true(self) -> bool {
        self.0
    }

    pub fn select(self, if_true: Lanes<S>, if_false: Lanes<S>) -> Lanes<S> {
        if self.0 { if_true } else { if_false }
    }
}

macro_rules! lane_operators {
    ($($lanes:ident: $operator:ident $name:ident $operation:expr;)*) => {$(
        impl<S> ops::$operator for $lanes<S> {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                Self($operation(self.0, other.0), PhantomData)
            }
        }
    )*};
}

lane_operators! {
    Lanes: Add add u8::wrapping_add;
    Lanes: Sub sub u8::wrapping_sub;
    Lanes: BitAnd bitand |a, b| a & b;
    Lanes: BitOr bitor |a, b| a | b;
    Lanes: BitXor bitxor |a, b| a ^ b;
    Flags: BitAnd bitand |a, b| a & b;
}

impl<S> ops::Not for Lanes<S> {
    type Output = Self;

    fn not(self) -> Self {
        (!self.0).into()
    }
}

impl<S> ops::Shr<u32> for Lanes<S> {
    type Output = Self;

    fn shr(self, shift: u32) -> Self {
        (self.0 >> shift).into()
    }
}

pub(crate) fn look_up<S>(table: &[u8; 16], index: Lanes<S>) -> Lanes<S> {
    table[usize::from(index.0)].into()
}

pub(crate) fn spread_thirds<S>(_: S, bytes: &[u8], first: usize) -> Lanes<S> {
    bytes[first / 3].into()
}

#[derive(Clone, Copy)]
pub(crate) struct WideSums<S>(u16, PhantomData<S>);

impl<S> WideSums<S> {
    pub fn new(_: S) -> Self {
        Self(0, PhantomData)
    }

    pub fn add(&mut self, bytes: Lanes<S>) {
        self.0 = self.0.saturating_add(bytes.0.into());
    }

    pub fn store(self, sums: &mut [u16; WIDEST]) {
        sums[0] = self.0;
    }

    pub fn excess(self, other: Self, shift: u32) -> Lanes<S> {
        let excess = (self.0 >> shift).saturating_add(128).saturating_sub(other.0 >> shift);
        (excess.min(255) as u8).into()
    }
}

/// Float kernels keep their vector types. Only one lane is stored, so the compiler drops the rest.
#[allow(clippy::extra_unused_type_parameters)]
pub(crate) const fn float_lanes<S: Simd>() -> usize {
    1
}

#[inline(always)]
pub(crate) fn load_floats<S: Simd>(simd: S, values: &[f32]) -> S::f32s {
    <S::f32s as SimdBase<S>>::splat(simd, values[0])
}

/// By comparisons, since `min` and `max` would call the C library. NaN gives `low`.
#[inline(always)]
pub(crate) fn clamp_floats<S: Simd>(mut vector: S::f32s, low: f32, high: f32) -> S::f32s {
    vector.as_mut_slice().iter_mut().for_each(|value| *value = clamp(*value, low, high));
    vector
}

#[inline(always)]
pub(crate) fn store_floats<S: Simd>(vector: S::f32s, values: &mut [f32]) {
    values[0] = vector[0];
}

/// Lets [`Shorts`] take a parameter that it does not need.
pub(crate) trait OneLane {
    type Short;
}

impl<S> OneLane for S {
    type Short = i16;
}

pub(crate) type Shorts<S> = <S as OneLane>::Short;

pub(crate) fn round_to_shorts<S>(_: S, values: &[f32], factor: f32, [low, high]: [f32; 2]) -> i16 {
    (clamp(values[0] * factor, low, high) + 1.5 * ROUNDER).to_bits() as i16
}

pub(crate) fn store_offset<S>(short: Shorts<S>, bytes: &mut [u8]) {
    bytes[0] = (short.clamp(-128, 127) + 128) as u8;
}

pub(crate) fn load_triples<S>(_: S, pixels: &[u8], _: usize, picks: &[u8; WIDEST]) -> [i16; 3] {
    let sample = |channel: usize| pixels[usize::from(picks[channel])].into();
    [sample(0), sample(1), sample(2)]
}
