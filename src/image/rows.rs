//! Converts one row to features, a block at a time.
//!
//! Samples are read as floats, go through their curve and, if they are colour, to CIELAB, and are
//! packed into planes of bytes. A block stays in the first-level cache through all those passes,
//! and each pass is a short loop over whole vectors.

use super::colour::{Coordinates, map_colours, read_colours, srgb_to_lab};
use super::depth::Relief;
use super::format::Encoding;
use super::lab::LabCode;
use super::{Affine, Image, Line, Scale};
use crate::error::{Result, Status};
use crate::floats::round_to_byte;
use crate::simd::{BLOCK, Lanes, WIDEST, apart, store_clipped, unzip_four};
use fearless_simd::prelude::*;

/// A block of a row on its way.
#[repr(align(64))]
pub(super) struct Blocks {
    values: [[f32; BLOCK]; 3],
    bytes: [u8; BLOCK],
}

impl Blocks {
    pub(super) const EMPTY: Self = Self { values: [[0.0; BLOCK]; 3], bytes: [0; BLOCK] };
}

/// All that is needed to convert any row.
pub(super) struct Rows<'a> {
    pub image: &'a Image<'a>,
    pub mask: Option<&'a [u8]>,
    /// One for each channel of values. That of the first coordinate of a colour serves all three.
    pub scales: &'a [Scale],
    pub relief: Option<&'a Relief<'a>>,
    pub colour_maps: [Affine; 3],
    pub code: LabCode,
    /// The greatest of the channels' weights.
    pub heaviest: f32,
}

/// A block of pixels in a row.
#[derive(Clone, Copy)]
struct Span<'a> {
    start: [usize; 3],
    length: usize,
    mask: Option<&'a [u8]>,
}

impl Rows<'_> {
    #[inline(always)]
    pub fn convert<S: Simd>(
        &self,
        simd: S,
        row: usize,
        blocks: &mut Blocks,
        features: &mut [u8],
    ) -> Result<()> {
        let (shape, width) = (self.image.shape, self.image.shape.width);
        let mask =
            self.mask.filter(|_| cfg!(feature = "masks")).map(|mask| &mask[row * width..][..width]);
        for x in (0..width).step_by(BLOCK) {
            let start = [x, row % shape.height, row / shape.height];
            let span =
                Span { start, length: BLOCK.min(width - x), mask: mask.map(|mask| &mask[x..]) };
            if self.image.is_colour() {
                self.convert_colour(simd, span, blocks, features)?;
            }
            for channel in self.image.plain_channels() {
                self.convert_plain(simd, span, channel, blocks)?;
                features[channel * width + x..][..span.length]
                    .copy_from_slice(&blocks.bytes[..span.length]);
            }
            if let (Some(view), Some(relief)) = (self.image.depth(), self.relief) {
                relief.convert(
                    simd,
                    view,
                    start,
                    &mut blocks.values,
                    &mut blocks.bytes,
                    span.length,
                );
                features[self.scales.len() * width + x..][..span.length]
                    .copy_from_slice(&blocks.bytes[..span.length]);
            }
        }
        for channel in features.chunks_mut(width) {
            channel
                .iter_mut()
                .zip(mask.unwrap_or_default())
                .for_each(|(byte, valid)| *byte &= valid);
        }
        Ok(())
    }

    /// Leaves the bytes in `blocks`.
    #[inline(always)]
    fn convert_plain<S: Simd>(
        &self,
        simd: S,
        span: Span<'_>,
        channel: usize,
        blocks: &mut Blocks,
    ) -> Result<()> {
        let (Span { start: [x, y, z], length, .. }, scale) = (span, &self.scales[channel]);
        let values = &mut blocks.values[0];
        let line = Line::new(&self.image.samples, self.image.shape.width, [y, z], channel);
        line.read(simd, x, scale.affine, &mut values[..length]);
        self.check_numbers(&values[..length], span.mask)?;
        scale.curve.apply(simd, values, length, 1.0);
        let weight = self.image.weights.map_or(1.0, |weights| weights[channel] / self.heaviest);
        // Whole vectors are cheaper than a remainder, so stale values are packed too.
        for (byte, &level) in
            blocks.bytes.iter_mut().zip(&values[..length.next_multiple_of(WIDEST)])
        {
            *byte = round_to_byte(128.0 + weight * (level - 128.0));
        }
        Ok(())
    }

    #[inline(always)]
    fn convert_colour<S: Simd>(
        &self,
        simd: S,
        span: Span<'_>,
        blocks: &mut Blocks,
        features: &mut [u8],
    ) -> Result<()> {
        let (Span { start, length, mask }, width) = (span, self.image.shape.width);
        let mut colours = blocks.values.each_mut().map(|values| values.as_mut_slice());
        read_colours(simd, self.image, start, &self.colour_maps, length, &mut colours);
        for values in &colours {
            self.check_numbers(&values[..length], mask)?;
        }
        let Scale { curve, cast, .. } = &self.scales[0];
        if !curve.is_none() {
            for values in &mut colours {
                curve.apply(simd, values, length, 1.0 / 255.0);
            }
        }
        apart(
            simd,
            #[inline(always)]
            || self.pack_colours(simd, &mut colours, *cast, length),
        );
        let packed = bytemuck::cast_slice::<f32, u8>(&blocks.values[0]);
        for first in (0..length).step_by(Lanes::<S>::LEN) {
            let planes = unzip_four(simd, &packed[4 * first..]);
            for (channel, &plane) in planes[..3].iter().enumerate() {
                store_clipped::<S>(
                    plane,
                    &mut features[channel * width..][..width][start[0] + first..],
                );
            }
        }
        Ok(())
    }

    /// Leaves the three bytes of each colour in the bits of its first coordinate.
    #[inline(always)]
    fn pack_colours<S: Simd>(
        &self,
        simd: S,
        colours: &mut Coordinates<'_>,
        cast: [f32; 2],
        length: usize,
    ) {
        if self.image.format.encoding() != Encoding::Lab {
            srgb_to_lab(simd, colours, length);
        }
        let code = self.code;
        map_colours(
            simd,
            colours,
            length,
            #[inline(always)]
            |[l, a, b]| [S::f32s::from_bits(code.pack::<S>([l, a - cast[0], b - cast[1]])), a, b],
        );
    }

    #[inline(always)]
    fn check_numbers(&self, values: &[f32], mask: Option<&[u8]>) -> Result<()> {
        if !(cfg!(feature = "formats") && self.image.samples.sample.is_float()) {
            return Ok(());
        }
        Status::NotFinite.unless(match mask {
            None => values.iter().fold(true, |all, value| all & !value.is_nan()),
            Some(mask) => values
                .iter()
                .zip(mask)
                .fold(true, |all, (value, &valid)| all & (valid == 0 || !value.is_nan())),
        })
    }
}
