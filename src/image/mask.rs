//! Finds which pixels and channels count: reads a caller's mask, and applies `nodata`.

use super::{Affine, Image, Line, PlanesMut, Sample, View};
use crate::error::Result;
use crate::parallel::Runner;
use crate::simd::BLOCK;
use crate::workspace::PerWorker;
use fearless_simd::{Level, dispatch, prelude::*};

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
                let samples = view.span(offset(0)..offset(0) + mask.len());
                mask.iter_mut()
                    .zip(samples)
                    .for_each(|(valid, &sample)| *valid = 255 * sample.min(1));
            } else {
                (0..)
                    .zip(mask)
                    .for_each(|(x, valid)| *valid = 255 * view.read::<u8>(offset(x)).min(1));
            }
        }
        Ok(())
    })
}

/// Clears the mask where all of a pixel's channels are `nodata`, or any is NaN.
pub(crate) fn mask_nodata(
    image: &Image<'_>,
    nodata: f64,
    mask: &mut PlanesMut<'_>,
    runner: &Runner<'_>,
) -> Result<()> {
    let (view, height) = (&image.samples, image.shape.height);
    // A file states the value as a double, and stores the nearest sample.
    let nodata = if view.sample == Sample::F32 { f64::from(nodata as f32) } else { nodata };
    runner.for_each(mask.bands(), &mut PerWorker::none(), |band, _| {
        for (row, mask) in band {
            for (block, mask) in mask.chunks_mut(BLOCK).enumerate() {
                let start = [block * BLOCK, row % height, row / height];
                let mut has_data = [0; BLOCK];
                for channel in (0..image.value_channels()).map(|channel| image.format.stored(channel)) {
                    dispatch!(runner.level, simd => compare(simd, image, start, channel, nodata, mask, &mut has_data));
                }
                mask.iter_mut().zip(has_data).for_each(|(valid, has_data)| *valid &= has_data);
            }
        }
        Ok(())
    })
}

/// Whether a channel has one value at all the valid pixels.
pub(crate) fn is_constant(
    image: &Image<'_>,
    channel: usize,
    mask: Option<&[u8]>,
    level: Level,
) -> bool {
    let shape = image.shape;
    let Some(first) = mask.map_or(Some(0), |mask| mask.iter().position(|&valid| valid != 0)) else {
        return true;
    };
    let value = image.samples.value(shape.position(first), channel);
    (0..shape.rows()).all(|row| {
        (0..shape.width).step_by(BLOCK).all(|x| {
            let (start, length) = ([x, row % shape.height, row / shape.height], BLOCK.min(shape.width - x));
            let (mut numbers, mut differs) = ([u8::MAX; BLOCK], [0; BLOCK]);
            dispatch!(level, simd => {
                compare(simd, image, start, channel, value, &mut numbers[..length], &mut differs);
                if let Some(mask) = mask {
                    differs.iter_mut().zip(&mask[row * shape.width + x..]).for_each(|(differs, valid)| *differs &= valid);
                }
                differs[..length].iter().fold(0, |any, differs| any | differs) == 0
            })
        })
    })
}

/// For as many pixels as `numbers` holds, clears that where a sample is NaN, and sets `differs`
/// to 255 where it is not `value`.
#[inline(always)]
fn compare<S: Simd>(
    simd: S,
    image: &Image<'_>,
    [x, y, z]: [usize; 3],
    channel: usize,
    value: f64,
    numbers: &mut [u8],
    differs: &mut [u8; BLOCK],
) {
    let mut differences = [0.0; BLOCK];
    let differences = &mut differences[..numbers.len()];
    // The gain keeps the least difference between two doubles from rounding to 0.
    let map = Affine { low: if value.is_finite() { value } else { 0.0 }, gain: f64::MAX };
    Line::new(&image.samples, image.shape.width, [y, z], channel).read(simd, x, map, differences);
    let mut all_finite = true;
    for (differs, &difference) in differs.iter_mut().zip(&*differences) {
        let is_finite = !difference.is_nan();
        *differs |=
            if is_finite && (difference != 0.0 || !value.is_finite()) { u8::MAX } else { 0 };
        all_finite &= is_finite;
    }
    if all_finite {
        return;
    }
    for (at, _) in differences.iter().enumerate().filter(|(_, difference)| difference.is_nan()) {
        let sample = image.samples.value([x + at, y, z], channel);
        numbers[at] &= if sample.is_nan() { 0 } else { u8::MAX };
        differs[at] |= if sample == value { 0 } else { u8::MAX };
    }
}
