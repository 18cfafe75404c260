//! NumPy's .npy files.

use super::Stored;
use super::picture::TRUNCATED;
use crate::Result;
use crate::arguments::ChannelAxis;
use crate::array::Array;
use ndarray::{ArrayD, Axis};
use ndarray_npy::npy::header::Header;
use ndarray_npy::{ReadNpyError, ReadNpyExt};

pub fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

pub fn decode(bytes: &[u8], channel_axis: Option<ChannelAxis>) -> Result<Array> {
    let mut data = bytes;
    let header = Header::from_reader(&mut data)?;
    // The reader allocates what the header promises before it finds the data missing.
    if header.shape.iter().fold(1_usize, |all, &side| all.saturating_mul(side)) > data.len() {
        return Err(TRUNCATED.into());
    }
    macro_rules! try_types {
        ($($sample:ty),*) => {$(
            match ArrayD::<$sample>::read_npy(bytes) {
                Err(ReadNpyError::WrongDescriptor(_)) => {}
                Err(ReadNpyError::MissingData) => return Err(TRUNCATED.into()),
                samples => return arrange(samples?, channel_axis),
            }
        )*};
    }
    try_types!(u8, u16, i16, f32, f64, bool, i8, u32, i32, u64, i64);
    Err(format!("the type {} is not an integer, float32 or float64", header.type_descriptor).into())
}

/// Puts the axes in the order z, y, x, channel.
fn arrange<T: Stored>(mut samples: ArrayD<T>, channel_axis: Option<ChannelAxis>) -> Result<Array> {
    let axes = samples.ndim();
    let channel_axis = match (channel_axis, samples.shape()) {
        (Some(ChannelAxis::At(axis)), [_, _, _, ..]) => {
            let from_start = if axis < 0 { axis + axes as isize } else { axis } as usize;
            Some(
                (from_start < axes)
                    .then_some(from_start)
                    .ok_or(format!("the array has no axis {axis}"))?,
            )
        }
        (None, [_, _, ..=4] | [_, _, _, _]) => Some(axes - 1),
        _ => None,
    };
    match channel_axis {
        Some(axis) => (axis..axes - 1).for_each(|axis| samples.swap_axes(axis, axis + 1)),
        None => samples.insert_axis_inplace(Axis(axes)),
    }
    if samples.ndim() == 3 {
        samples.insert_axis_inplace(Axis(0));
    }
    let wrong_axes =
        |_| format!("expected 2 or 3 axes and perhaps channels, but the array has {axes}");
    Ok(T::into_array(samples.into_dimensionality().map_err(wrong_axes)?)?.into_colour())
}
