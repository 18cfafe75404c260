//! Label maps and scribbles, from arrays of numbers or from pictures with a colour for each label.

use super::file::{array, check_shape, map};
use super::request::{Purpose, Request};
use crate::array::Array;
use crate::error::{Named, Result};
use crate::results::MASKED_IN_PNG;
use std::collections::BTreeMap;
use std::path::Path;
use superpix::{Sample, Shape};

/// So many pixels in a row with one value or colour, which is -1 where they are void.
struct Run {
    key: i64,
    length: usize,
}

/// A label for each pixel, and -1 where it is masked. Labels are numbered from 0 in their order.
pub fn labels(path: &Path, expected: Option<Shape>) -> Result<(Vec<i32>, Shape)> {
    let expected_shape = &|| Ok(expected);
    let array = array(path, &Request { expected_shape, ..Request::new(Purpose::Codes) })?;
    check_shape(path, array.shape, expected.unwrap_or(array.shape))?;
    let pixels = array.pixels();
    let is_deep_grey = array.channels == 1 && array.samples.sample == Sample::U16;
    let is_masked = |pixel| {
        pixels.is_transparent(pixel)
            || is_deep_grey && pixels.value(pixel, 0) == f64::from(MASKED_IN_PNG)
    };
    Ok((renumber(&runs(&array, is_masked).named(path.display())?), array.shape))
}

/// A label on each seed, and -1 elsewhere. Numbers are kept, and colours are numbered from 0.
pub fn markers(path: &Path, image: &Array) -> Result<Vec<i32>> {
    let array = map(path, Purpose::Codes, image)?;
    let pixels = array.pixels();
    let runs = runs(&array, |pixel| pixels.is_blank(pixel)).named(path.display())?;
    let kept = |key| i32::try_from(key).unwrap_or(i32::MAX);
    Ok(if array.is_colour { renumber(&runs) } else { paint(&runs, kept) })
}

/// Negative and missing values are void, and so are the pixels of a picture that `is_void`.
fn runs(array: &Array, is_void: impl Fn(usize) -> bool) -> Result<Vec<Run>> {
    let (pixels, channels, valid) = (array.pixels(), array.opaque_channels(), array.valid());
    if channels != if array.is_colour { 3 } else { 1 } {
        return Err("labels must have one channel, or be colours".into());
    }
    let is_missing = |pixel: usize| valid.as_ref().is_some_and(|valid| valid[pixel] == 0);
    let key = |pixel| {
        if is_missing(pixel) || !array.is_bare && is_void(pixel) {
            return Ok(-1);
        }
        (0..channels).try_fold(0_i64, |key, channel| match pixels.value(pixel, channel) {
            value if value.fract() == 0.0 => Ok((key << 16 | value as i64).max(-1)),
            _ => Err("labels must be whole numbers"),
        })
    };
    let mut runs = Vec::<Run>::new();
    for pixel in 0..array.shape.pixels() {
        let repeats = |channel| pixels.value(pixel, channel) == pixels.value(pixel - 1, channel);
        match runs.last_mut() {
            Some(run)
                if (0..array.channels).all(repeats)
                    && is_missing(pixel) == is_missing(pixel - 1) =>
            {
                run.length += 1
            }
            _ => runs.push(Run { key: key(pixel)?, length: 1 }),
        }
    }
    Ok(runs)
}

fn renumber(runs: &[Run]) -> Vec<i32> {
    let mut numbers: BTreeMap<i64, i32> = runs.iter().map(|run| (run.key, -1)).collect();
    numbers.range_mut(0..).zip(0..).for_each(|((_, number), next)| *number = next);
    paint(runs, |key| numbers[&key])
}

fn paint(runs: &[Run], label: impl Fn(i64) -> i32) -> Vec<i32> {
    let mut labels = Vec::with_capacity(runs.iter().map(|run| run.length).sum());
    runs.iter().for_each(|run| labels.resize(labels.len() + run.length, label(run.key)));
    labels
}
