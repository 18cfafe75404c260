//! Chooses the vector instructions. Kernels are written once over `fearless_simd::Simd`, marked
//! `#[inline(always)]`, and entered through `fearless_simd::dispatch!`.

use fearless_simd::{Level, f32x4, prelude::*};

/// The bytes in the widest vector.
pub(crate) const WIDEST: usize = 64;
/// Adding this to a small float leaves the nearest integer in its low bits.
pub(crate) const ROUNDER: f32 = 8_388_608.0;

/// The widest vector instructions that a call may use on x86. The labels are the same for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
pub enum Vectors {
    /// The best that the processor has.
    #[default]
    Best = 0,
    /// AVX2 at most.
    Avx2 = 1,
    /// SSE4.2 at most.
    Sse4 = 2,
    /// Only what the library was compiled to assume.
    Baseline = 3,
}

impl Vectors {
    /// Every limit, for tests that compare them.
    /// cbindgen:ignore
    pub const ALL: [Self; 4] = [Self::Best, Self::Avx2, Self::Sse4, Self::Baseline];

    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    pub(crate) fn level(self) -> Level {
        Level::baseline()
    }

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    pub(crate) fn level(self) -> Level {
        use fearless_simd::x86::{Avx2, Avx512, Sse4_2};
        cpufeatures::new!(sse4, "fxsr", "sse4.2", "cmpxchg16b", "popcnt");
        cpufeatures::new!(avx2, "avx2", "bmi1", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave");
        #[rustfmt::skip]
        cpufeatures::new!(
            avx512, "adx", "aes", "avx512bitalg", "avx512bw", "avx512cd", "avx512dq", "avx512f",
            "avx512ifma", "avx512vbmi", "avx512vbmi2", "avx512vl", "avx512vnni", "avx512vpopcntdq",
            "gfni", "pclmulqdq", "rdrand", "rdseed", "sha", "vaes", "vpclmulqdq", "xsavec",
            "xsaveopt", "xsaves"
        );
        // SAFETY: each token is made only after all the features it stands for were detected.
        // `fearless_simd` has no detection of its own without `std`.
        unsafe {
            if self == Self::Baseline || !sse4::get() {
                Level::baseline()
            } else if self == Self::Sse4 || !avx2::get() {
                Level::Sse4_2(Sse4_2::assume_supported())
            } else if self == Self::Avx2 || !avx512::get() {
                Level::Avx2(Avx2::assume_supported())
            } else {
                Level::Avx512(Avx512::assume_supported())
            }
        }
    }
}

/// The first bytes of `bytes` as a vector, with zeros past their end.
#[inline(always)]
pub(crate) fn load_clipped<S: Simd>(simd: S, bytes: &[u8]) -> S::u8s {
    if let Some(whole) = bytes.get(..S::u8s::LEN) {
        return S::u8s::from_slice(simd, whole);
    }
    let mut padded = [0; WIDEST];
    padded[..bytes.len()].copy_from_slice(bytes);
    S::u8s::from_slice(simd, &padded[..S::u8s::LEN])
}

/// Stores as much of a vector as fits at the start of `bytes`.
#[inline(always)]
pub(crate) fn store_clipped<S: Simd>(vector: S::u8s, bytes: &mut [u8]) {
    match bytes.get_mut(..S::u8s::LEN) {
        Some(whole) => vector.store_slice(whole),
        None => bytes.copy_from_slice(&vector.as_slice()[..bytes.len()]),
    }
}

/// Turns four planes of bytes into four vectors of 4-byte groups.
#[inline(always)]
pub(crate) fn zip_four<S: Simd>([a, b, c, d]: [S::u8s; 4]) -> [S::u8s; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) =
        (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}

/// Turns four vectors' worth of 4-byte groups into four planes of bytes.
#[inline(always)]
pub(crate) fn unzip_four<S: Simd>(simd: S, groups: &[u8]) -> [S::u8s; 4] {
    let lanes = S::u8s::LEN;
    let (ac_low, bd_low) = load_pair(simd, &groups[..2 * lanes]);
    let (ac_high, bd_high) = load_pair(simd, &groups[2 * lanes..4 * lanes]);
    let ((a, c), (b, d)) = (ac_low.deinterleave(ac_high), bd_low.deinterleave(bd_high));
    [a, b, c, d]
}

/// The even and the odd bytes at the start of `bytes`, with zeros past their end.
#[inline(always)]
pub(crate) fn load_pair<S: Simd>(simd: S, bytes: &[u8]) -> (S::u8s, S::u8s) {
    let later = bytes.get(S::u8s::LEN..).unwrap_or_default();
    load_clipped(simd, bytes).deinterleave(load_clipped(simd, later))
}

#[inline(always)]
pub(crate) fn abs_diff<S: Simd>(a: S::u8s, b: S::u8s) -> S::u8s {
    a.max(b) - a.min(b)
}

/// The correctly rounded square root, as one instruction where the level has it.
#[inline(always)]
pub(crate) fn sqrt<S: Simd>(simd: S, value: f32) -> f32 {
    f32x4::splat(simd, value).sqrt()[0]
}

/// The nearest byte to a value, which is clamped first. Unlike `as u8` it vectorises well.
#[inline(always)]
pub(crate) fn round_to_byte(value: f32) -> u8 {
    (clamp(value, 0.0, 255.0) + ROUNDER).to_bits() as u8
}

/// Clamps in two instructions; NaN gives `low`.
#[inline(always)]
pub(crate) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}
