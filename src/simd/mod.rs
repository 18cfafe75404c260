//! Chooses the vector instructions. Kernels are written once over `fearless_simd::Simd`, marked
//! `#[inline(always)]`, and entered through `fearless_simd::dispatch!`.

/// A constant array of bytes, from an expression in their index.
macro_rules! byte_table {
    ($length:expr, |$index:ident| $value:expr) => {{
        let (mut table, mut $index) = ([0; $length], 0);
        while $index < $length {
            table[$index] = $value as u8;
            $index += 1;
        }
        table
    }};
}

mod bytes;
#[cfg_attr(
    any(
        target_feature = "sse2",
        target_feature = "simd128",
        all(target_arch = "aarch64", target_feature = "neon")
    ),
    path = "vector_lanes.rs"
)]
#[cfg_attr(
    not(any(
        target_feature = "sse2",
        target_feature = "simd128",
        all(target_arch = "aarch64", target_feature = "neon")
    )),
    path = "one_lane.rs"
)]
mod lanes;

pub(crate) use bytes::*;
pub(crate) use lanes::*;

use fearless_simd::{Level, prelude::*};

/// The bytes in the widest vector.
pub(crate) const WIDEST: usize = 64;

/// The widest vector instructions that a call may use on x86. The labels are the same for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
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
        #[cfg(test)]
        if self == Self::Best && BEST.get() != Self::Best {
            return BEST.get().level();
        }
        use fearless_simd::x86::{Avx2, Avx512, Sse4_2};
        #[cfg(target_arch = "x86_64")]
        cpufeatures::new!(sse4, "fxsr", "sse4.2", "cmpxchg16b", "popcnt");
        // That instruction exists only in 64-bit code, and asking for it would always say no.
        #[cfg(target_arch = "x86")]
        cpufeatures::new!(sse4, "fxsr", "sse4.2", "popcnt");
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

#[cfg(test)]
std::thread_local! {
    /// What `Vectors::Best` stands for in this test. It reaches the calls that take no options.
    pub(crate) static BEST: core::cell::Cell<Vectors> = const { core::cell::Cell::new(Vectors::Best) };
}

/// The 16-bit integers in a [`Shorts`].
pub(crate) const fn short_lanes<S: Simd>() -> usize {
    Lanes::<S>::LEN.div_ceil(2)
}

/// Runs a kernel as a function of its own. Inlined into a large one, its loops would lose their
/// registers.
#[inline(never)]
pub(crate) fn apart<S: Simd, T>(simd: S, kernel: impl FnOnce() -> T) -> T {
    simd.vectorize(kernel)
}
