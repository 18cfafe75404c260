//! Paints a value for each region onto its pixels.

use super::LabelMap;
use crate::error::{Result, Status, fit_output};
use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// Sets each pixel of the dense `painted` to its region's value of `channels` elements. Masked
/// pixels are left as they are.
pub fn paint<T: Pod>(
    map: &LabelMap<'_>,
    values: &[T],
    channels: usize,
    painted: &mut [T],
) -> Result<()> {
    fill(map, values, channels, None, painted)
}

/// As [`paint`], but masked pixels get the `background`, which is as long as one value.
pub fn paint_with<T: Pod>(
    map: &LabelMap<'_>,
    values: &[T],
    background: &[T],
    painted: &mut [T],
) -> Result<()> {
    fill(map, values, background.len(), Some(cast_slice(background)), painted)
}

fn fill<T: Pod>(
    map: &LabelMap<'_>,
    values: &[T],
    channels: usize,
    background: Option<&[u8]>,
    painted: &mut [T],
) -> Result<()> {
    map.check()?;
    Status::Channels.unless(channels > 0 && size_of::<T>() > 0)?;
    Status::Length.unless(map.count.checked_mul(channels) == Some(values.len()))?;
    let needed = map.shape.pixels().checked_mul(channels).ok_or(Status::TooLarge)?;
    let painted = cast_slice_mut(fit_output(painted, needed)?);
    let (values, size) = (cast_slice(values), channels * size_of::<T>());
    // A constant size turns each copy into a move or two.
    macro_rules! unrolled {
        ($($size:literal)*) => {
            match size {
                $($size => copy_sized::<$size>(map.labels, values, background, painted),)*
                _ => copy_values(map.labels, values, background, size, painted),
            }
        };
    }
    unrolled!(1 2 3 4 6 8 12 16 24);
    Ok(())
}

fn copy_sized<const SIZE: usize>(
    labels: &[i32],
    values: &[u8],
    background: Option<&[u8]>,
    painted: &mut [u8],
) {
    let (values, background) =
        (values.as_chunks::<SIZE>().0, background.and_then(<[u8]>::first_chunk));
    for (&label, pixel) in labels.iter().zip(painted.as_chunks_mut().0) {
        if let Some(value) = values.get(label as usize).or(background) {
            *pixel = *value;
        }
    }
}

fn copy_values(
    labels: &[i32],
    values: &[u8],
    background: Option<&[u8]>,
    size: usize,
    painted: &mut [u8],
) {
    for (&label, pixel) in labels.iter().zip(painted.chunks_exact_mut(size)) {
        if label >= 0 {
            pixel.copy_from_slice(&values[label as usize * size..][..size]);
        } else if let Some(background) = background {
            pixel.copy_from_slice(&background[..size]);
        }
    }
}
