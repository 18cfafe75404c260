//! Label maps and scribbles, from arrays of numbers or from pictures with a colour for each label.

use super::{decode, npy};
use crate::arguments::{ChannelAxis, Layout};
use crate::array::Array;
use crate::write::MASKED_IN_PNG;
use crate::{Named, Result};
use std::collections::BTreeMap;
use std::path::Path;
use superpix::{Sample, Shape};

/// A label for each pixel, and -1 where it is masked. Labels are numbered from 0 in their order.
pub fn labels(path: &Path) -> Result<(Vec<i32>, Shape)> {
    let is_masked = |array: &Array, pixel| {
        let is_deep_grey = array.channels == 1 && array.sample == Sample::U16;
        array.is_transparent(pixel)
            || is_deep_grey && array.value(pixel, 0) == f64::from(MASKED_IN_PNG)
    };
    let (keys, array) = read(path, is_masked).named(path.display())?;
    Ok((renumber(&keys), array.shape))
}

/// A label on each seed, and -1 elsewhere. Numbers are kept, and colours are numbered from 0.
pub fn markers(path: &Path) -> Result<(Vec<i32>, Shape)> {
    let (keys, array) = read(path, Array::is_blank).named(path.display())?;
    let kept = || keys.iter().map(|&key| i32::try_from(key).unwrap_or(i32::MAX)).collect();
    Ok((if array.is_colour { renumber(&keys) } else { kept() }, array.shape))
}

/// A number for each pixel's value or colour. It is -1 for a negative value, and for the pixels of
/// a picture that `is_void`.
fn read(path: &Path, is_void: impl Fn(&Array, usize) -> bool) -> Result<(Vec<i64>, Array)> {
    let bytes = std::fs::read(path)?;
    let layout = Layout { channel_axis: Some(ChannelAxis::None), plain: false };
    let array = decode(&bytes, layout)?;
    let is_picture = !npy::is_npy(&bytes);
    let channels = array.values().channels;
    if channels > 1 && !array.is_colour {
        return Err("labels must have one channel, or be colours".into());
    }
    let key = |pixel| {
        if is_picture && is_void(&array, pixel) {
            return Ok(-1);
        }
        (0..channels).try_fold(0_i64, |key, channel| match array.value(pixel, channel) {
            value if value.fract() == 0.0 => Ok((key << 16 | value as i64).max(-1)),
            _ => Err("labels must be whole numbers"),
        })
    };
    let keys = (0..array.shape.pixels()).map(key).collect::<std::result::Result<_, _>>()?;
    Ok((keys, array))
}

fn renumber(keys: &[i64]) -> Vec<i32> {
    let runs = || keys.chunk_by(i64::eq);
    let mut numbers: BTreeMap<i64, i32> = runs().map(|run| (run[0], -1)).collect();
    numbers.range_mut(0..).zip(0..).for_each(|((_, number), next)| *number = next);
    runs().flat_map(|run| std::iter::repeat_n(numbers[&run[0]], run.len())).collect()
}
