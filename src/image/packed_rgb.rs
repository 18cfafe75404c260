//! Reads the commonest input, 8-bit RGB whose pixels lie side by side, straight into integers.

use super::format::Encoding;
use super::opponents::Shorts;
use super::{Image, Sample};
use crate::simd::{Lanes, WIDEST};
use fearless_simd::prelude::*;

/// Where the samples of each row of such an image are.
pub(super) struct PackedRgb {
    /// The channel that comes first in memory.
    lowest: usize,
    /// The bytes from one pixel to the next.
    stride: usize,
    /// The byte of a load for the red, green and blue of each pixel, and a spare one.
    picks: [u8; WIDEST],
}

impl PackedRgb {
    pub fn of(image: &Image<'_>) -> Option<Self> {
        let Encoding::Rgb(order) = image.format.encoding() else { return None };
        let strides = image.samples.strides;
        let lowest =
            order.into_iter().min_by_key(|&channel| channel as isize * strides.channel.signum())?;
        let offsets = order.map(|channel| channel.abs_diff(lowest));
        let is_packed = image.samples.sample == Sample::U8
            && (3..=4).contains(&strides.x)
            && strides.channel.unsigned_abs() == 1
            && image.shape.width >= WIDEST / 2;
        let stride = strides.x as usize;
        let pick = |byte: usize| (byte / 4 * stride + offsets[byte % 4 % 3]) as u8;
        is_packed.then(|| Self { lowest, stride, picks: core::array::from_fn(pick) })
    }

    #[inline(always)]
    pub fn row<'a>(&self, image: &Image<'a>, [y, z]: [usize; 2]) -> &'a [u8] {
        let first = image.samples.offset([0, y, z], self.lowest);
        image.samples.span(first..first + (image.shape.width - 1) * self.stride + 3)
    }

    /// A vector of a row's pixels from `x` on, all of which must be there.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, row: &[u8], x: usize) -> Shorts<S> {
        let (bytes, pixels) = (S::u8s::LEN, S::i16s::LEN);
        if Lanes::<S>::LEN == 1 {
            let sample = |channel: usize| row[x * self.stride + usize::from(self.picks[channel])];
            return [0, 1, 2].map(|channel| S::i16s::splat(simd, sample(channel).into()));
        }
        let run = &row[x * self.stride..][..(pixels - 1) * self.stride + 3];
        let picks = S::u8s::from_slice(simd, &self.picks[..bytes]);
        let first = S::u8s::from_slice(simd, &run[..bytes]).swizzle_dyn(picks);
        // The second load ends where the run does.
        let start = run.len() - bytes;
        let later = picks + (pixels / 2 * self.stride - start) as u8;
        let second = S::u8s::from_slice(simd, &run[start..]).swizzle_dyn(later);
        let (red_green, blue) =
            S::i16s::from_bytes(first).deinterleave(S::i16s::from_bytes(second));
        [red_green & 255, (red_green >> 8) & 255, blue & 255]
    }
}
