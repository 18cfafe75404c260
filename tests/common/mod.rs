//! Pictures and checks that the tests share.

#![allow(dead_code)]

pub mod promises;

use fastrand::Rng;
use superpix::{Image, Method, Options, Segmentation, Shape};

pub const METHODS: [Method; 4] = [Method::Fast, Method::Accurate, Method::Ergc, Method::Cuts];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Flat,
    Noise,
    Checkerboard,
    Stripes,
    Spiral,
    BrightPixel,
    /// Patches of colour with a little noise, which stand in for a photo.
    Patches,
}

pub const CONTENTS: [Content; 7] = {
    use Content::*;
    [Flat, Noise, Checkerboard, Stripes, Spiral, BrightPixel, Patches]
};

pub fn position(shape: Shape, index: usize) -> [usize; 3] {
    [index % shape.width, index / shape.width % shape.height, index / shape.width / shape.height]
}

/// A dense array with a value for each position.
pub fn draw<T>(shape: Shape, mut value: impl FnMut([usize; 3]) -> T) -> Vec<T> {
    (0..shape.pixels()).map(|index| value(position(shape, index))).collect()
}

/// The number of the nearest of some random points, for each pixel.
pub fn patches(shape: Shape, count: usize, rng: &mut Rng) -> Vec<usize> {
    let centres: Vec<_> =
        (0..count).map(|_| position(shape, rng.usize(..shape.pixels()))).collect();
    let distance = |a: [usize; 3], b: [usize; 3]| {
        (0..3).map(|axis| a[axis].abs_diff(b[axis]).pow(2)).sum::<usize>()
    };
    draw(shape, |at| (0..count).min_by_key(|&patch| distance(at, centres[patch])).unwrap())
}

/// Interleaved 8-bit samples.
pub fn picture(content: Content, shape: Shape, channels: usize, rng: &mut Rng) -> Vec<u8> {
    let colours: Vec<u8> = (0..9 * channels).map(|_| rng.u8(10..240)).collect();
    let patch = patches(shape, 9, rng);
    let bright = rng.usize(..shape.pixels());
    let sample = |index: usize| {
        let (pixel, channel) = (index / channels, index % channels);
        let [x, y, z] = position(shape, pixel);
        let dx = x as f32 - shape.width as f32 / 2.0;
        let dy = y as f32 - shape.height as f32 / 2.0;
        match content {
            Content::Flat => colours[channel],
            Content::Noise => rng.u8(..),
            Content::Checkerboard => 255 * ((x + y + z) % 2) as u8,
            Content::Stripes => 255 * (x / 2 % 2) as u8,
            Content::Spiral => 255 * u8::from((dx.hypot(dy) + dy.atan2(dx)).sin() > 0.0),
            Content::BrightPixel => 255 * u8::from(pixel == bright),
            Content::Patches => colours[patch[pixel] * channels + channel] + rng.u8(..5),
        }
    };
    (0..shape.pixels() * channels).map(sample).collect()
}

/// Masks of several kinds, by number; 0 is left out.
pub const MASK_KINDS: usize = 9;

pub fn mask(kind: usize, shape: Shape, rng: &mut Rng) -> Vec<u8> {
    let (patch, period) = (patches(shape, 12, rng), rng.usize(2..9));
    let mut pixel = 0;
    draw(shape, |[x, y, z]| {
        pixel += 1;
        let radius =
            (x as f32 - shape.width as f32 / 2.0).hypot(y as f32 - shape.height as f32 / 2.0);
        u8::from(match kind {
            0 => patch[pixel - 1].is_multiple_of(2),
            1 => (radius as usize / period).is_multiple_of(2),
            2 => y % period == 0,
            3 => (x + y + z) % 2 == 0,
            4 => rng.usize(..10) > 0,
            5 => x % (3 * period) != 0 && y % (4 * period) != 0,
            6 => x % period == 0 || y == 0,
            7 => false,
            _ => true,
        })
    })
}

/// The areas of the connected pieces of equal values other than `void`, by a plain flood fill.
pub fn piece_areas<T: PartialEq + Copy>(values: &[T], void: T, shape: Shape) -> Vec<usize> {
    let sides = [shape.width, shape.height, shape.depth];
    let steps = [1, shape.width, shape.width * shape.height];
    let (mut seen, mut areas) = (vec![false; values.len()], Vec::new());
    for start in 0..values.len() {
        let (mut stack, mut area) = (vec![start], 0);
        while let Some(pixel) = stack.pop() {
            if seen[pixel] || values[pixel] == void || values[pixel] != values[start] {
                continue;
            }
            (seen[pixel], area) = (true, area + 1);
            for (axis, at) in position(shape, pixel).into_iter().enumerate() {
                stack.extend((at > 0).then(|| pixel - steps[axis]));
                stack.extend((at + 1 < sides[axis]).then(|| pixel + steps[axis]));
            }
        }
        areas.extend((area > 0).then_some(area));
    }
    areas
}

/// Asserts exactly `asked` connected regions (or one a valid pixel), with -1 just where masked.
#[track_caller]
pub fn assert_regions(result: &Segmentation, shape: Shape, mask: Option<&[u8]>, asked: usize) {
    let valid = |pixel: usize| mask.is_none_or(|mask| mask[pixel] != 0);
    let expected = asked.min((0..shape.pixels()).filter(|&pixel| valid(pixel)).count());
    assert_eq!(result.count, expected, "the count, on {shape:?}");
    let mut used = vec![false; expected];
    for (pixel, &label) in result.labels.iter().enumerate() {
        let allowed = if valid(pixel) { 0..expected as i32 } else { -1..0 };
        assert!(allowed.contains(&label), "label {label} at {pixel}, of {expected} on {shape:?}");
        used.get_mut(label as usize).into_iter().for_each(|used| *used = true);
    }
    assert!(used.iter().all(|&used| used), "an empty region, of {expected} on {shape:?}");
    assert_eq!(piece_areas(&result.labels, -1, shape).len(), expected, "the pieces, on {shape:?}");
}

/// Asserts that no region is under the least area, unless it is a whole piece of the mask.
#[track_caller]
pub fn assert_floor(result: &Segmentation, shape: Shape, floor: usize) {
    let mut areas = vec![0; result.count];
    result.labels.iter().filter(|&&label| label >= 0).for_each(|&label| areas[label as usize] += 1);
    let steps = [1, shape.width, shape.width * shape.height];
    for (pixel, &label) in result.labels.iter().enumerate() {
        for (axis, at) in position(shape, pixel).into_iter().enumerate().filter(|(_, at)| *at > 0) {
            let pair = [label, result.labels[pixel - steps[axis]]];
            if pair[0] != pair[1] && pair[0].min(pair[1]) >= 0 {
                let least = areas[pair[0] as usize].min(areas[pair[1] as usize]);
                assert!(
                    least >= floor,
                    "{least} pixels at {at}, under {floor}, of {} on {shape:?}",
                    result.count
                );
            }
        }
    }
}

/// Asserts that the areas lie within 0.1 to 4 times their mean.
#[track_caller]
pub fn assert_even(result: &Segmentation, shape: Shape) {
    let areas = piece_areas(&result.labels, -1, shape);
    let mean = areas.iter().sum::<usize>() as f64 / areas.len() as f64;
    for ratio in areas.iter().map(|&area| area as f64 / mean) {
        assert!(
            (0.1..=4.0).contains(&ratio),
            "{ratio} times the mean, of {} on {shape:?}",
            result.count
        );
    }
}

/// The least area that is promised by default.
pub fn default_floor(result: &Segmentation) -> usize {
    let (valid, count) =
        (result.labels.iter().filter(|&&label| label >= 0).count(), result.count.max(1));
    valid.div_ceil(10 * count).max(if valid >= 8 * count { 3 } else { 1 })
}

/// Segments in a dirty, misaligned workspace of exactly the size asked for.
pub fn try_segment(
    image: &Image<'_>,
    options: &Options<'_>,
    rng: &mut Rng,
) -> superpix::Result<Segmentation> {
    let offset = rng.usize(..64);
    let mut workspace = vec![0; offset + superpix::workspace_size(image, options)?];
    rng.fill(&mut workspace);
    let mut labels = vec![rng.i32(..); image.shape.pixels()];
    let count = superpix::segment_into(image, options, &mut workspace[offset..], &mut labels[..])?;
    Ok(Segmentation { labels, count })
}

/// The share of pixels that lie in their region's commonest class.
pub fn accuracy(labels: &[i32], truth: &[usize]) -> f64 {
    let mut overlaps =
        std::collections::BTreeMap::<i32, std::collections::BTreeMap<usize, usize>>::new();
    for (&label, &class) in labels.iter().zip(truth) {
        *overlaps.entry(label).or_default().entry(class).or_default() += 1;
    }
    overlaps.values().map(|classes| classes.values().max().unwrap()).sum::<usize>() as f64
        / labels.len() as f64
}

/// A `parallel_for` with a thread for each task, started last to first.
pub fn on_threads(count: usize, task: &(dyn Fn(usize) + Sync)) {
    std::thread::scope(|scope| {
        (0..count).rev().for_each(|index| drop(scope.spawn(move || task(index))))
    });
}
