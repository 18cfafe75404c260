//! Converts one row to features, a block at a time.

use super::format::{Chroma, Encoding};
use super::lab::{Colour, LabCode, rgb565_to_srgb, srgb_to_xyz, xyz_to_lab, yuv_to_srgb};
use super::scale::pack_plain;
use super::{Affine, Format, Image, Line, Strides, View, depth};
use crate::error::{Result, Status};
use crate::simd::{BLOCK, Lanes, WIDEST, apart, store_clipped, unzip_four};
use fearless_simd::prelude::*;

/// A block of a row on its way.
#[repr(align(64))]
pub(super) struct Blocks {
    values: [[f32; BLOCK]; 3],
    packed: [u32; BLOCK],
}

impl Blocks {
    pub(super) const EMPTY: Self = Self { values: [[0.0; BLOCK]; 3], packed: [0; BLOCK] };
}

/// All that is needed to convert any row.
pub(super) struct Rows<'a> {
    pub image: &'a Image<'a>,
    pub mask: Option<&'a [u8]>,
    pub maps: &'a [Affine],
    pub code: LabCode,
    /// The greatest of the channels' weights.
    pub heaviest: f32,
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
        let Image { shape, samples, .. } = self.image;
        let width = shape.width;
        let at = [row % shape.height, row / shape.height];
        let mask =
            self.mask.filter(|_| cfg!(feature = "masks")).map(|mask| &mask[row * width..][..width]);
        let plain = cfg!(feature = "grey") && self.image.format == Format::Plain;
        let Blocks { values, packed } = blocks;
        for x in (0..width).step_by(BLOCK) {
            let length = BLOCK.min(width - x);
            for channel in 0..if plain { self.image.channels } else { 3 } {
                let line = if plain {
                    Line::new(samples, width, at, channel)
                } else {
                    self.colour_line(at, channel)
                };
                let values = &mut values[if plain { 0 } else { channel }];
                line.read(simd, x, self.maps[channel], &mut values[..length]);
                if cfg!(feature = "formats") && samples.sample.is_float() {
                    Status::NotFinite.unless(all_valid_are_numbers(
                        &values[..length],
                        mask.map(|mask| &mask[x..]),
                    ))?;
                }
                if plain {
                    let weight =
                        self.image.weights.map_or(1.0, |weights| weights[channel] / self.heaviest);
                    // Whole vectors are cheaper than a remainder, so stale values are packed too.
                    let bytes: &mut [u8] = bytemuck::cast_slice_mut(packed);
                    for (byte, &value) in
                        bytes.iter_mut().zip(&values[..length.next_multiple_of(WIDEST)])
                    {
                        *byte = pack_plain(value, weight);
                    }
                    features[channel * width + x..][..length].copy_from_slice(&bytes[..length]);
                }
            }
            if !plain {
                apart(
                    simd,
                    #[inline(always)]
                    || self.pack_colour(simd, values, length, packed),
                );
                for start in (0..length).step_by(Lanes::<S>::LEN) {
                    let planes = unzip_four(simd, bytemuck::cast_slice(&packed[start..]));
                    for (channel, &plane) in planes[..3].iter().enumerate() {
                        store_clipped::<S>(
                            plane,
                            &mut features[channel * width..][..width][x + start..],
                        );
                    }
                }
            }
            if self.image.has_depth() {
                self.pack_depth(
                    [x, at[0], at[1]],
                    &mut features[(self.maps.len() - 1) * width + x..][..length],
                );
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

    /// The line that holds the first, second or third coordinate of the colour.
    #[inline(always)]
    fn colour_line(&self, at: [usize; 2], coordinate: usize) -> Line<'_> {
        let Image { shape, format, samples, chroma, .. } = self.image;
        let whole = |channel| Line::new(samples, shape.width, at, channel);
        let layout = match format.encoding() {
            Encoding::Rgb(order) => return whole(order[coordinate]),
            Encoding::Plain | Encoding::Lab => return whole(coordinate),
            Encoding::Yuv(layout) if cfg!(feature = "formats") => layout,
            Encoding::Rgb565 | Encoding::Yuv(_) => return whole(0),
        };
        let is_v = usize::from(coordinate == 2);
        let (view, y, channel) = match layout {
            Chroma::Packed { luma } if coordinate == 0 => return whole(luma),
            Chroma::Pairs { .. } | Chroma::Planes if coordinate == 0 => return whole(0),
            Chroma::Pairs { u } => (chroma[0], at[0] / 2, u ^ is_v),
            Chroma::Planes => (chroma[is_v], at[0] / 2, 0),
            Chroma::Packed { luma } => {
                let strides = Strides { x: samples.strides.x.wrapping_mul(2), ..samples.strides };
                let origin = samples.offset([is_v, 0, 0], 0);
                (View { origin, strides, ..*samples }, at[0], 1 - luma)
            }
        };
        Line::new(&view, shape.width.div_ceil(2), [y, at[1]], channel).doubled()
    }

    /// Packs the first `length` colours, and stale ones up to a whole vector.
    #[inline(always)]
    fn pack_colour<S: Simd>(
        &self,
        simd: S,
        blocks: &mut [[f32; BLOCK]; 3],
        length: usize,
        packed: &mut [u32; BLOCK],
    ) {
        // Short passes keep more vectors in flight than one long chain would.
        let (encoding, length) = (self.image.format.encoding(), length.min(BLOCK));
        match encoding {
            Encoding::Rgb565 => map_colours(
                simd,
                blocks,
                length,
                #[inline(always)]
                |[pixel, ..]| rgb565_to_srgb::<S>(pixel),
            ),
            Encoding::Yuv(_) if cfg!(feature = "formats") => map_colours(
                simd,
                blocks,
                length,
                #[inline(always)]
                |yuv| yuv_to_srgb::<S>(yuv),
            ),
            Encoding::Plain | Encoding::Rgb(_) | Encoding::Lab | Encoding::Yuv(_) => {}
        }
        if encoding != Encoding::Lab {
            map_colours(
                simd,
                blocks,
                length,
                #[inline(always)]
                |rgb| srgb_to_xyz::<S>(rgb),
            );
            map_colours(
                simd,
                blocks,
                length,
                #[inline(always)]
                |xyz| xyz_to_lab::<S>(xyz),
            );
        }
        for start in (0..length).step_by(S::f32s::LEN) {
            self.code
                .pack::<S>(load_colour(simd, blocks, start))
                .store_slice(&mut packed[start..start + S::f32s::LEN]);
        }
    }

    #[inline(always)]
    fn pack_depth(&self, [x, y, z]: [usize; 3], bytes: &mut [u8]) {
        let (Some(view), Some(map)) = (&self.image.depth_map, self.maps.last()) else { return };
        let mut readings = [0.0; BLOCK];
        for (x, reading) in (x..).zip(&mut readings[..bytes.len()]) {
            *reading = view.value([x, y, z], 0);
        }
        for (byte, &reading) in bytes.iter_mut().zip(&readings) {
            let packed = pack_plain(map.of_float(reading), self.image.depth_weight).max(1);
            *byte = if depth::is_reading(reading) { packed } else { depth::MISSING };
        }
    }
}

#[inline(always)]
fn all_valid_are_numbers(values: &[f32], mask: Option<&[u8]>) -> bool {
    match mask {
        None => values.iter().fold(true, |all, value| all & !value.is_nan()),
        Some(mask) => values
            .iter()
            .zip(mask)
            .fold(true, |all, (value, &valid)| all & (valid == 0 || !value.is_nan())),
    }
}

#[inline(always)]
fn load_colour<S: Simd>(simd: S, [a, b, c]: &[[f32; BLOCK]; 3], start: usize) -> Colour<S> {
    let end = start + S::f32s::LEN;
    let first = S::f32s::from_slice(simd, &a[start..end]);
    [first, S::f32s::from_slice(simd, &b[start..end]), S::f32s::from_slice(simd, &c[start..end])]
}

#[inline(always)]
fn map_colours<S: Simd>(
    simd: S,
    blocks: &mut [[f32; BLOCK]; 3],
    length: usize,
    map: impl Fn(Colour<S>) -> Colour<S>,
) {
    for start in (0..length).step_by(S::f32s::LEN) {
        let colour = map(load_colour(simd, blocks, start));
        for (block, coordinate) in blocks.iter_mut().zip(colour) {
            coordinate.store_slice(&mut block[start..start + S::f32s::LEN]);
        }
    }
}
