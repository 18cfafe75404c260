//! The 8-bit planes that every stage works on, whatever the caller's format.

use super::Shape;
use crate::simd::{WideSums, abs_diff, load_clipped};
use crate::workspace::Arena;
use fearless_simd::Simd;

/// Rows are handed to workers in bands of about this many pixels.
const BAND_PIXELS: usize = 1 << 16;

/// One byte for each pixel and channel, stored as `[row][channel][x]` with no padding. Rows run
/// on through the slices of a volume.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a> {
    pub bytes: &'a [u8],
    pub shape: Shape,
    pub channels: usize,
}

impl<'a> Planes<'a> {
    #[inline(always)]
    pub fn row(&self, row: usize, channel: usize) -> &'a [u8] {
        &self.bytes[(row * self.channels + channel) * self.shape.width..][..self.shape.width]
    }

    /// For a vector of pixels from `x` on, the difference to the next pixel along an axis, summed
    /// over the channels. Lanes beyond the row, or with no such pixel, are unspecified.
    #[inline(always)]
    pub fn contrasts<S: Simd>(&self, simd: S, [x, row]: [usize; 2], axis: usize) -> WideSums<S> {
        let Shape { width, height, .. } = self.shape;
        let next = [1, self.channels * width, height * self.channels * width][axis];
        let mut sums = WideSums::new(simd);
        for channel in 0..self.channels {
            let pixels = &self.bytes[(row * self.channels + channel) * width + x..];
            sums.add(abs_diff::<S>(
                load_clipped(simd, pixels),
                load_clipped(simd, &pixels[next..]),
            ));
        }
        sums
    }

    #[inline(always)]
    pub fn at(&self, x: usize, row: usize, channel: usize) -> u8 {
        self.bytes[(row * self.channels + channel) * self.shape.width + x]
    }
}

/// [`Planes`] that are being written.
pub(crate) struct PlanesMut<'a> {
    pub bytes: &'a mut [u8],
    pub shape: Shape,
    pub channels: usize,
}

impl<'a> PlanesMut<'a> {
    #[inline(never)]
    pub fn new_in(arena: &mut Arena<'a>, shape: Shape, channels: usize) -> Self {
        Self { bytes: arena.take_each(shape.pixels(), channels), shape, channels }
    }

    /// A copy at the start of `room`.
    pub fn copy_of(&Planes { bytes, shape, channels }: &Planes<'_>, room: &'a mut [u8]) -> Self {
        let copy = &mut room[..bytes.len()];
        copy.copy_from_slice(bytes);
        Self { bytes: copy, shape, channels }
    }

    /// The same room, for fewer channels. The contents are lost.
    pub fn first_channels(self, channels: usize) -> Self {
        Self { bytes: &mut self.bytes[..self.shape.pixels() * channels], channels, ..self }
    }

    pub fn view(&self) -> Planes<'_> {
        Planes { bytes: self.bytes, shape: self.shape, channels: self.channels }
    }

    pub fn finish(self) -> Planes<'a> {
        Planes { bytes: self.bytes, shape: self.shape, channels: self.channels }
    }

    /// Bands for a parallel loop. Each yields its rows' numbers and their bytes in all channels.
    pub fn bands(
        &mut self,
    ) -> impl ExactSizeIterator<Item = impl Iterator<Item = (usize, &mut [u8])>> + Send {
        let rows = BAND_PIXELS.div_ceil(self.shape.width);
        let row_bytes = self.shape.width * self.channels;
        let bands = self.bytes.chunks_mut(rows * row_bytes).enumerate();
        bands.map(move |(band, bytes)| (band * rows..).zip(bytes.chunks_mut(row_bytes)))
    }
}

/// An image as the stages see it, at full resolution or in cells.
#[derive(Clone, Copy)]
pub(crate) struct Raster<'a> {
    /// Values whose Euclidean distance is the difference between two pixels. Where the mask
    /// is 0, they do not depend on the caller's values there.
    pub features: Planes<'a>,
    /// For each axis, 255 times the square root of the probability that a boundary follows the pixel.
    pub edges: Option<Planes<'a>>,
    /// Dense: the valid share of each pixel from 0 to 255, and 0 only if none of it is valid.
    pub mask: Option<&'a [u8]>,
}

impl<'a> Raster<'a> {
    /// As the field, but plainly `None` in a build without masks, so the linker drops their code.
    #[inline(always)]
    pub fn mask(&self) -> Option<&'a [u8]> {
        self.mask.filter(|_| cfg!(feature = "masks"))
    }

    pub fn shape(&self) -> Shape {
        self.features.shape
    }

    /// The number of pixels in the mask.
    pub fn valid(&self) -> usize {
        let count = |mask: &[u8]| mask.iter().map(|&share| u32::from(share != 0)).sum::<u32>();
        self.mask().map_or(self.shape().pixels(), |mask| count(mask) as usize)
    }

    /// Whether all valid pixels are alike.
    pub fn is_flat(&self) -> bool {
        let (features, width) = (&self.features, self.shape().width);
        (0..features.channels).all(|channel| {
            let values = (0..self.shape().rows())
                .flat_map(|row| (row * width..).zip(features.row(row, channel)));
            let mut valid =
                values.filter(|&(pixel, _)| self.mask().is_none_or(|mask| mask[pixel] != 0));
            valid.next().is_none_or(|(_, first)| valid.all(|(_, value)| value == first))
        })
    }
}
