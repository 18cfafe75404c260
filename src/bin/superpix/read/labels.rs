//! Label maps and scribbles, from arrays of numbers or from pictures with a colour for each label.

use super::{decode, npy};
use crate::arguments::{ChannelAxis, Layout};
use crate::array::Array;
use crate::write::MASKED_IN_PNG;
use crate::{Named, Result};
use std::collections::BTreeMap;
use std::path::Path;
use superpix::{Sample, Shape};

/// So many pixels in a row with one value or colour, which is -1 where they are void.
struct Run {
    key: i64,
    length: usize,
}

/// A label for each pixel, and -1 where it is masked. Labels are numbered from 0 in their order.
pub fn labels(path: &Path) -> Result<(Vec<i32>, Shape)> {
    let is_masked = |array: &Array, pixel| {
        let (pixels, is_deep_grey) =
            (array.pixels(), array.channels == 1 && array.sample == Sample::U16);
        pixels.is_transparent(pixel)
            || is_deep_grey && pixels.value(pixel, 0) == f64::from(MASKED_IN_PNG)
    };
    let (runs, array) = read(path, is_masked).named(path.display())?;
    Ok((renumber(&runs), array.shape))
}

/// A label on each seed, and -1 elsewhere. Numbers are kept, and colours are numbered from 0.
pub fn markers(path: &Path) -> Result<(Vec<i32>, Shape)> {
    let (runs, array) =
        read(path, |array, at| array.pixels().is_blank(at)).named(path.display())?;
    let kept = |key| i32::try_from(key).unwrap_or(i32::MAX);
    Ok((if array.is_colour { renumber(&runs) } else { paint(&runs, kept) }, array.shape))
}

/// Negative values are void, and so are the pixels of a picture that `is_void`.
fn read(path: &Path, is_void: impl Fn(&Array, usize) -> bool) -> Result<(Vec<Run>, Array)> {
    let bytes = std::fs::read(path)?;
    let layout = Layout { channel_axis: Some(ChannelAxis::None), plain: false };
    let (array, is_picture) = (decode(&bytes, layout)?, !npy::is_npy(&bytes));
    let (pixels, channels) = (array.pixels(), array.values().channels);
    if channels > 1 && !array.is_colour {
        return Err("labels must have one channel, or be colours".into());
    }
    let key = |pixel| {
        if is_picture && is_void(&array, pixel) {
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
            Some(run) if (0..array.channels).all(repeats) => run.length += 1,
            _ => runs.push(Run { key: key(pixel)?, length: 1 }),
        }
    }
    Ok((runs, array))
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
