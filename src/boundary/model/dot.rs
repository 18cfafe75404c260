//! The four-way dot product of bytes, in which the network spends nearly all its time.

use fearless_simd::{i8x64, i16x32, i32x16, prelude::*, u16x32};

/// Adds to each of the `sums` the products of its four `weights` with the same four `inputs`.
///
/// The trainer keeps the sum of each pair of products within 16 bits, so all paths agree.
#[inline(always)]
pub(super) fn add<S: Simd>(
    simd: S,
    sums: i32x16<S>,
    inputs: [u8; 4],
    weights: i8x64<S>,
) -> i32x16<S> {
    let inputs = i32::from_ne_bytes(inputs);
    #[cfg(target_arch = "x86_64")]
    if let Some(sums) = x86::add(simd, sums, inputs, weights) {
        return sums;
    }
    let inputs: u16x32<S> = i32x16::splat(simd, inputs).bitcast();
    let weights: i16x32<S> = weights.bitcast();
    let (even_weights, even_inputs) = ((weights << 8) >> 8, (inputs & 0xff).bitcast::<i16x32<S>>());
    let (odd_weights, odd_inputs) = (weights >> 8, (inputs >> 8).bitcast::<i16x32<S>>());
    // NEON has no dot product of pairs, but it multiplies and adds, and widens and adds, in one step.
    if cfg!(target_arch = "aarch64") {
        return sums
            + (even_weights * even_inputs + odd_weights * odd_inputs).pairwise_widening_add();
    }
    sums + even_weights.pairwise_dot_product(even_inputs)
        + odd_weights.pairwise_dot_product(odd_inputs)
}

/// The portable vectors cannot multiply unsigned bytes by signed ones.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use core::arch::x86_64::*;
    use fearless_simd::{i8x64, i32x4, i32x8, i32x16, kernel, prelude::*};

    #[inline(always)]
    pub fn add<S: Simd>(
        simd: S,
        sums: i32x16<S>,
        inputs: i32,
        weights: i8x64<S>,
    ) -> Option<i32x16<S>> {
        if let Some(avx512) = simd.level().as_avx512() {
            return Some(add_512(avx512, sums.into(), inputs, weights.into()).simd_into(simd));
        }
        let ((a, b), (u, v)) = (sums.split(), weights.split());
        if let Some(avx2) = simd.level().as_avx2() {
            let a: i32x8<S> = add_256(avx2, a.into(), inputs, u.into()).simd_into(simd);
            let b: i32x8<S> = add_256(avx2, b.into(), inputs, v.into()).simd_into(simd);
            return Some(a.combine(b));
        }
        let sse = simd.level().as_sse4_2()?;
        let ((a, b), (c, d), (u, v), (w, x)) = (a.split(), b.split(), u.split(), v.split());
        let a: i32x4<S> = add_128(sse, a.into(), inputs, u.into()).simd_into(simd);
        let b: i32x4<S> = add_128(sse, b.into(), inputs, v.into()).simd_into(simd);
        let c: i32x4<S> = add_128(sse, c.into(), inputs, w.into()).simd_into(simd);
        let d: i32x4<S> = add_128(sse, d.into(), inputs, x.into()).simd_into(simd);
        Some(a.combine(b).combine(c.combine(d)))
    }

    kernel!(
        #[inline(always)]
        fn add_512(simd: Avx512, sums: __m512i, inputs: i32, weights: __m512i) -> __m512i {
            _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(inputs), weights)
        }
    );

    kernel!(
        #[inline(always)]
        fn add_256(simd: Avx2, sums: __m256i, inputs: i32, weights: __m256i) -> __m256i {
            let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(inputs), weights);
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
    );

    kernel!(
        #[inline(always)]
        fn add_128(simd: Sse4_2, sums: __m128i, inputs: i32, weights: __m128i) -> __m128i {
            let pairs = _mm_maddubs_epi16(_mm_set1_epi32(inputs), weights);
            _mm_add_epi32(sums, _mm_madd_epi16(pairs, _mm_set1_epi16(1)))
        }
    );
}
