//! Converts one row to features, a block at a time.
//!
//! Samples are read as floats, go through their curve, and are packed into planes of bytes.
//! A block stays in the first-level cache through all those passes,
//! and each pass is a short loop over whole vectors. The commonest input, 8-bit RGB, needs no floats.

use super::colour::{read_colours, srgb_to_lab};
use super::depth::Relief;
use super::format::Encoding;
use super::lab::{ColourCode, lab_levels};
use super::opponents::{Opponents, Triple};
use super::packed_rgb::PackedRgb;
use super::{Affine, Image, Line, Scale};
use crate::error::{Result, Status};
use crate::floats::round_to_byte;
use crate::simd::{BLOCK, WIDEST, apart, short_lanes, store_offset};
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
    pub code: ColourCode,
    /// If the colour is such, and needs no floats.
    pub packed: Option<PackedRgb>,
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
        let [y, z] = [row % shape.height, row / shape.height];
        if let Some(packed) = &self.packed {
            self.convert_packed(simd, packed, [y, z], features);
        }
        for x in (0..width).step_by(BLOCK) {
            let start = [x, y, z];
            let span =
                Span { start, length: BLOCK.min(width - x), mask: mask.map(|mask| &mask[x..]) };
            if self.image.is_colour() && self.packed.is_none() {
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
        let is_lab = cfg!(feature = "formats") && self.image.format.encoding() == Encoding::Lab;
        let is_uniform = cfg!(feature = "ergc") && self.code == ColourCode::Lab;
        if is_uniform && !is_lab {
            srgb_to_lab(simd, &mut colours, length);
        }
        let (code, values) = (Opponents::new(*cast), &blocks.values);
        apart(
            simd,
            #[inline(always)]
            || {
                // Whole vectors are cheaper than a remainder, so stale values are packed too.
                for at in (0..length).step_by(short_lanes::<S>()) {
                    let colour = [&values[0][at..], &values[1][at..], &values[2][at..]];
                    let levels = match (is_uniform, is_lab) {
                        (true, _) => lab_levels(simd, colour),
                        (_, true) => code.of_lab(simd, colour),
                        _ => code.of_srgb(simd, colour),
                    };
                    store_levels::<S>(levels, [start[0] + at, width], features);
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn convert_packed<S: Simd>(
        &self,
        simd: S,
        packed: &PackedRgb,
        at: [usize; 2],
        features: &mut [u8],
    ) {
        let (row, code) = (packed.row(self.image, at), Opponents::new(self.scales[0].cast));
        let (width, lanes) = (self.image.shape.width, short_lanes::<S>());
        apart(
            simd,
            #[inline(always)]
            || {
                // The last vector overlaps the one before.
                for x in (0..width).step_by(lanes).map(|x| x.min(width - lanes)) {
                    store_levels::<S>(
                        code.of_samples::<S>(packed.read(simd, row, x)),
                        [x, width],
                        features,
                    );
                }
            },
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

/// Stores levels less 128 as bytes, as far as they lie within a row's `width`.
#[inline(always)]
fn store_levels<S: Simd>(levels: Triple<S>, [x, width]: [usize; 2], features: &mut [u8]) {
    for (channel, levels) in levels.into_iter().enumerate() {
        store_offset::<S>(levels, &mut features[channel * width + x..][..width - x]);
    }
}
