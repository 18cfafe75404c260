//! Reads the commonest input, 8-bit RGB whose pixels lie side by side, straight into integers.

use super::format::Encoding;
use super::opponents::Triple;
use super::{Image, Sample};
use crate::simd::{WIDEST, load_triples};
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
    pub fn read<S: Simd>(&self, simd: S, row: &[u8], x: usize) -> Triple<S> {
        load_triples(simd, &row[x * self.stride..], self.stride, &self.picks)
    }
}
