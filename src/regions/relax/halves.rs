//! Fills one row of the ring.

use super::Relaxation;
use super::layout::{RingLayout, VOID};
use crate::simd::{Lanes, load_pair, look_up, spread_thirds};
use fearless_simd::prelude::*;

/// The even and the odd columns of a row in the ring.
pub(super) struct Halves<'a, S> {
    pub simd: S,
    pub layout: RingLayout,
    pub even: &'a mut [u8],
    pub odd: &'a mut [u8],
}

impl<S: Simd> Halves<'_, S> {
    /// Fills a plane with the two vectors that `pair` gives for the columns from twice a number on.
    #[inline(always)]
    fn fill(&mut self, plane: usize, pair: impl Fn(usize) -> (Lanes<S>, Lanes<S>)) {
        let (lanes, start) = (Lanes::<S>::LEN, plane * self.layout.plane);
        let span = start..start + self.layout.width.div_ceil(2).next_multiple_of(lanes);
        let evens = self.even[span.clone()].chunks_exact_mut(lanes);
        for (index, (even, odd)) in evens.zip(self.odd[span].chunks_exact_mut(lanes)).enumerate() {
            let vectors = pair(index * lanes);
            vectors.0.store_slice(even);
            vectors.1.store_slice(odd);
        }
    }

    /// Fills the labels and means from `coarse` ones that each cover `across` pixels.
    #[inline(always)]
    pub fn enlarge(&mut self, coarse: &[u8], across: usize) {
        let (simd, RingLayout { width, plane, .. }) = (self.simd, self.layout);
        for index in 0..self.layout.carried() {
            let bytes = &coarse[index * 2 * plane..][..2 * plane];
            match across {
                1 => self.fill(
                    index,
                    #[inline(always)]
                    |x| load_pair(simd, &bytes[2 * x..]),
                ),
                2 => self.fill(
                    index,
                    #[inline(always)]
                    |x| [Lanes::<S>::from_slice(simd, &bytes[x..x + Lanes::<S>::LEN]); 2].into(),
                ),
                _ => self.fill(
                    index,
                    #[inline(always)]
                    |x| (spread_thirds(simd, bytes, 2 * x), spread_thirds(simd, bytes, 2 * x + 1)),
                ),
            }
            // The last cell may overhang the image.
            self.even[index * plane + width.div_ceil(2)] = VOID;
            self.odd[index * plane + width / 2] = VOID;
        }
    }

    /// Fills the features and the charges, and voids what is masked.
    #[inline(always)]
    pub fn load_pixels(&mut self, level: &Relaxation<'_>, row: usize) {
        let simd = self.simd;
        let RingLayout { width, plane, channels, .. } = self.layout;
        let (raster, carried) = (&level.raster, self.layout.carried());
        for channel in 0..channels {
            let pixels = &raster.features.bytes[(row * channels + channel) * width..];
            self.fill(
                carried + channel,
                #[inline(always)]
                |x| load_pair(simd, &pixels[2 * x..]),
            );
        }
        if let Some(edges) = raster.edges.filter(|_| cfg!(feature = "accurate")) {
            for (axis, charges) in level.smoothness.by_edge[..edges.channels].iter().enumerate() {
                let edge_bytes = &edges.bytes[(row * edges.channels + axis) * width..];
                self.fill(
                    carried + channels + axis,
                    #[inline(always)]
                    |x| {
                        let (even, odd) = load_pair(simd, &edge_bytes[2 * x..]);
                        (look_up::<S>(charges, even >> 4), look_up::<S>(charges, odd >> 4))
                    },
                );
            }
        }
        let Some(mask) = raster.mask() else { return };
        let (lanes, void) = (Lanes::<S>::LEN, Lanes::<S>::splat(simd, VOID));
        for x in (0..width.div_ceil(2)).step_by(lanes) {
            let shares = load_pair(simd, &mask[row * width + 2 * x..]);
            for (half, shares) in [(&mut *self.even, shares.0), (&mut *self.odd, shares.1)] {
                for index in 0..carried {
                    let bytes = &mut half[index * plane + x..][..lanes];
                    shares
                        .simd_eq(0)
                        .select(void, Lanes::<S>::from_slice(simd, bytes))
                        .store_slice(bytes);
                }
            }
        }
    }
}
