//! Converts an image of any format to feature planes, a block of a row at a time.

use super::lab::{LabCode, srgb_to_lab, yuv_to_srgb};
use super::scale::{SPAN, Survey, pack_plain};
use super::{Affine, BLOCK, Format, Image, Line, PlanesMut, Sample, Strides, View, depth};
use crate::error::{Result, Status};
use crate::parallel::Runner;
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

    /// Fills `features` from a checked image, whose `mask` has `valid` pixels.
    pub fn convert(
        mut self,
        image: &Image<'_>,
        (mask, valid): (Option<&[u8]>, usize),
        code: LabCode,
        features: &mut PlanesMut<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        self.survey.pick(mask, valid);
        self.choose_maps(image, mask);
        let heaviest = image
            .weights
            .unwrap_or_default()
            .iter()
            .fold(f32::MIN_POSITIVE, |a, &b| if b > a { b } else { a });
        let rows = Rows { image, mask, maps: self.maps, code, heaviest };
        runner.for_each(features.bands(), &mut PerWorker::none(), |band, _| {
            let mut blocks = [[0.0; BLOCK]; 3];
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
            (Format::Plain, Some(range), _) => maps.fill(Affine::stretching(range, SPAN)),
            (Format::Plain, None, _) => {
                for (channel, map) in maps.iter_mut().enumerate() {
                    *map = survey.plain(samples, channel, mask, f64::is_finite);
                }
            }
            (_, Some(range), _) => maps.fill(Affine::stretching(range, 1.0)),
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
        if let (Some(view), [map]) = (&image.depth_map, depth_map) {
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
        blocks: &mut [[f32; BLOCK]; 3],
        features: &mut [u8],
    ) -> Result<()> {
        let Image { shape, samples, .. } = self.image;
        let (width, at) = (shape.width, [row % shape.height, row / shape.height]);
        let mask = self.mask.map(|mask| &mask[row * width..][..width]);
        let plain = self.image.format == Format::Plain;
        let mut bytes = [[0; BLOCK]; 3];
        for x in (0..width).step_by(BLOCK) {
            let length = BLOCK.min(width - x);
            // Whole vectors are cheaper than a remainder, so stale values are converted too.
            let padded = length.next_multiple_of(S::f32s::LEN);
            let mask = mask.map(|mask| &mask[x..x + length]);
            let mut store = |channel: usize, bytes: &[u8; BLOCK]| {
                let features = &mut features[channel * width + x..][..length];
                features.copy_from_slice(&bytes[..length]);
                features
                    .iter_mut()
                    .zip(mask.unwrap_or_default())
                    .for_each(|(byte, valid)| *byte &= valid);
            };
            for channel in 0..if plain { self.image.channels } else { 3 } {
                let line = if plain {
                    Line::new(samples, width, at, channel)
                } else {
                    self.colour_line(at, channel)
                };
                let block = &mut blocks[if plain { 0 } else { channel }];
                line.read(simd, x, self.maps[channel], &mut block[..length]);
                if cfg!(feature = "formats") && samples.sample.is_float() {
                    Status::NotFinite.unless(all_valid_are_numbers(&block[..length], mask))?;
                }
                if plain {
                    let weight =
                        self.image.weights.map_or(1.0, |weights| weights[channel] / self.heaviest);
                    for (byte, &value) in bytes[0].iter_mut().zip(&block[..padded]) {
                        *byte = pack_plain(value, weight);
                    }
                    store(channel, &bytes[0]);
                }
            }
            if !plain {
                self.pack_colour(blocks, padded, &mut bytes);
                (0..3).for_each(|channel| store(channel, &bytes[channel]));
            }
            if has_depth(self.image) {
                simd.vectorize(
                    #[inline(always)]
                    || self.pack_depth([x, at[0], at[1]], &mut bytes[0][..length]),
                );
                store(self.maps.len() - 1, &bytes[0]);
            }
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

    #[inline(always)]
    fn pack_colour(
        &self,
        blocks: &mut [[f32; BLOCK]; 3],
        length: usize,
        bytes: &mut [[u8; BLOCK]; 3],
    ) {
        #[inline(always)]
        fn each(
            blocks: &mut [[f32; BLOCK]; 3],
            length: usize,
            convert: impl Fn([f32; 3]) -> [f32; 3],
        ) {
            let [first, second, third] = blocks;
            for ((a, b), c) in first[..length].iter_mut().zip(second).zip(third) {
                [*a, *b, *c] = convert([*a, *b, *c]);
            }
        }
        let format = self.image.format;
        if format == Format::Rgb565 {
            each(
                blocks,
                length,
                #[inline(always)]
                |[pixel, ..]| {
                    let bits = (pixel + 8_388_608.0).to_bits() as i32;
                    [
                        (bits >> 11 & 31) as f32 / 31.0,
                        (bits >> 5 & 63) as f32 / 63.0,
                        (bits & 31) as f32 / 31.0,
                    ]
                },
            );
        } else if cfg!(feature = "formats") && format != Format::Lab && format.rgb_order().is_none()
        {
            each(blocks, length, yuv_to_srgb);
        }
        if format != Format::Lab {
            each(blocks, length, srgb_to_lab);
        }
        let [l, a, b] = bytes;
        for index in 0..length.min(BLOCK) {
            [l[index], a[index], b[index]] =
                self.code.pack([blocks[0][index], blocks[1][index], blocks[2][index]]);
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
