//! Converts an image of any format to feature planes, a block of a row at a time.

use super::lab::{Colour, LabCode, rgb565_to_srgb, srgb_to_xyz, xyz_to_lab, yuv_to_srgb};
use super::scale::{SPAN, Survey, pack_plain};
use super::{Affine, BLOCK, Format, Image, Line, PlanesMut, Sample, Strides, View, depth};
use crate::error::{Result, Status};
use crate::parallel::Runner;
use crate::simd::{Lanes, WIDEST, store_clipped, unzip_four};
use crate::workspace::{Arena, PerWorker};
use fearless_simd::{dispatch, prelude::*};

/// Writes a mask as 0 and 255.
pub(crate) fn read_mask(
    view: &View<'_>,
    mask: &mut PlanesMut<'_>,
    runner: &Runner<'_>,
) -> Result<()> {
    let height = mask.shape.height;
    runner.for_each(mask.bands(), &mut PerWorker::none(), |band, _| {
        for (row, mask) in band {
            let offset = |x| view.offset([x, row % height, row / height], 0);
            if view.strides.x == 1 {
                let samples = &view.bytes[offset(0)..][..mask.len()];
                mask.iter_mut()
                    .zip(samples)
                    .for_each(|(valid, &sample)| *valid = 255 * sample.min(1));
            } else {
                (0..).zip(mask).for_each(|(x, valid)| *valid = 255 * view.bytes[offset(x)].min(1));
            }
        }
        Ok(())
    })
}

/// The scratch of a conversion.
pub(crate) struct Converter<'a> {
    survey: Survey<'a>,
    /// One for each feature channel.
    maps: &'a mut [Affine],
    depth_distances: &'a mut [u16],
}

impl<'a> Converter<'a> {
    pub fn carve(arena: &mut Arena<'a>, image: &Image<'_>) -> Self {
        let with_depth = image.depth_map.is_some();
        let surveyed = match image.format {
            Format::Plain => 1,
            _ if needs_colour_survey(image) => 3,
            _ => usize::from(with_depth),
        };
        Self {
            survey: Survey::carve(arena, image.shape, surveyed),
            maps: arena.take(image.feature_channels()),
            depth_distances: arena.take(if with_depth { image.shape.pixels() } else { 0 }),
        }
    }

    /// Fills `features` from a checked image, whose `mask` has `valid` pixels. A video passes the
    /// maps `held` from its last frame, which stay in force until the values stray far from them.
    #[inline(never)]
    pub fn convert(
        mut self,
        image: &Image<'_>,
        (mask, valid): (Option<&[u8]>, usize),
        (code, held): (LabCode, &mut [Affine]),
        features: &mut PlanesMut<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        self.survey.pick(mask.filter(|_| cfg!(feature = "masks")), valid);
        self.choose_maps(image, mask);
        if cfg!(feature = "video") && !held.is_empty() {
            let own = if image.format == Format::Plain { SPAN } else { 1.0 };
            let spans = (0..image.feature_channels()).map(|channel| {
                if channel < held.len() - usize::from(has_depth(image)) { own } else { SPAN }
            });
            for ((map, &held), span) in self.maps.iter_mut().zip(&*held).zip(spans) {
                *map = if image.range.is_none() && held.is_near(map, span) { held } else { *map };
            }
            held.copy_from_slice(self.maps);
        }
        let heaviest = image
            .weights
            .unwrap_or_default()
            .iter()
            .fold(f32::MIN_POSITIVE, |a, &b| if b > a { b } else { a });
        let rows = Rows { image, mask, maps: self.maps, code, heaviest };
        runner.for_each(features.bands(), &mut PerWorker::none(), |band, _| {
            let mut blocks = Blocks { values: [[0.0; BLOCK]; 3], packed: [0; BLOCK] };
            for (row, features) in band {
                dispatch!(runner.level, simd => rows.convert(simd, row, &mut blocks, features))?;
            }
            Ok(())
        })?;
        if has_depth(image) {
            depth::fill(features, self.depth_distances);
        }
        Ok(())
    }

    fn choose_maps(&mut self, image: &Image<'_>, mask: Option<&[u8]>) {
        let (samples, survey) = (&image.samples, &mut self.survey);
        let (maps, depth_map) =
            self.maps.split_at_mut(self.maps.len() - usize::from(has_depth(image)));
        let scaled = |low: f64, gain: f64| Affine { low, gain };
        match (image.format, image.range, image.format.rgb_order()) {
            (Format::Plain, Some(range), _) if cfg!(feature = "formats") => {
                maps.fill(Affine::stretching(range, SPAN))
            }
            (Format::Plain, ..) if cfg!(feature = "grey") => {
                for (channel, map) in maps.iter_mut().enumerate() {
                    *map = survey.plain(samples, channel, mask, f64::is_finite);
                }
            }
            (_, Some(range), _) if cfg!(feature = "formats") => {
                maps.fill(Affine::stretching(range, 1.0))
            }
            (_, _, Some(order)) if needs_colour_survey(image) => {
                maps.fill(survey.colour(samples, order, mask))
            }
            (_, _, Some(_)) => maps.fill(scaled(0.0, 1.0 / 255.0)),
            (Format::Lab, ..) if samples.sample == Sample::U8 => {
                maps.copy_from_slice(&[
                    scaled(0.0, 1.0 / 2.55),
                    scaled(128.0, 1.0),
                    scaled(128.0, 1.0),
                ]);
            }
            (Format::Lab | Format::Rgb565, ..) => maps.fill(Affine::IDENTITY),
            _ => {
                maps.fill(scaled(128.0, 1.0 / 224.0));
                maps[0] = scaled(16.0, 1.0 / 219.0);
            }
        }
        if let (Some(view), [map]) = (&image.depth_map.filter(|_| has_depth(image)), depth_map) {
            *map = survey.plain(view, 0, mask, depth::is_reading);
        }
    }
}

fn needs_colour_survey(image: &Image<'_>) -> bool {
    cfg!(feature = "formats")
        && image.format.rgb_order().is_some()
        && image.samples.sample != Sample::U8
}

fn has_depth(image: &Image<'_>) -> bool {
    cfg!(feature = "formats") && image.depth_map.is_some()
}

/// A block of a row on its way.
#[repr(align(64))]
struct Blocks {
    values: [[f32; BLOCK]; 3],
    packed: [u32; BLOCK],
}

/// All that is needed to convert any row.
struct Rows<'a> {
    image: &'a Image<'a>,
    mask: Option<&'a [u8]>,
    maps: &'a [Affine],
    code: LabCode,
    heaviest: f32,
}

impl Rows<'_> {
    #[inline(always)]
    fn convert<S: Simd>(
        &self,
        simd: S,
        row: usize,
        blocks: &mut Blocks,
        features: &mut [u8],
    ) -> Result<()> {
        let Image { shape, samples, .. } = self.image;
        let (width, at) = (shape.width, [row % shape.height, row / shape.height]);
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
                self.pack_colour(simd, values, length, packed);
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
            if has_depth(self.image) {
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
        if let Some(order) = format.rgb_order() {
            return whole(order[coordinate]);
        }
        if *format == Format::Rgb565 || !cfg!(feature = "formats") {
            return whole(0);
        }
        let (luma, is_v) = (usize::from(*format == Format::Uyvy), usize::from(coordinate == 2));
        let (view, y, channel) = match format {
            Format::Lab => return whole(coordinate),
            _ if coordinate == 0 => return whole(luma),
            Format::Nv12 => (chroma[0], at[0] / 2, is_v),
            Format::Nv21 => (chroma[0], at[0] / 2, 1 - is_v),
            Format::I420 => (chroma[is_v], at[0] / 2, 0),
            _ => {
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
        let (format, length) = (self.image.format, length.min(BLOCK));
        if format == Format::Rgb565 {
            map_colours(
                simd,
                blocks,
                length,
                #[inline(always)]
                |[pixel, ..]| rgb565_to_srgb::<S>(pixel),
            );
        } else if cfg!(feature = "formats") && format.rgb_order().is_none() && format != Format::Lab
        {
            map_colours(
                simd,
                blocks,
                length,
                #[inline(always)]
                |yuv| yuv_to_srgb::<S>(yuv),
            );
        }
        if format != Format::Lab {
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
