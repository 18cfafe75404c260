//! Reads files into arrays. A file's contents say what it is, whatever its name.

mod labels;
mod npy;
mod picture;
mod stack;

pub use labels::{labels, markers};

use crate::arguments::{ChannelAxis, Layout};
use crate::array::{Array, size};
use crate::{Named, Result};
use ndarray::Array4;
use std::path::Path;
use superpix::Shape;

/// An image from the contents of its file.
pub fn decode(bytes: &[u8], layout: Layout) -> Result<Array> {
    let array = if npy::is_npy(bytes) {
        npy::decode(bytes, layout.channel_axis)
    } else {
        picture::decode(bytes)
    }?;
    Ok(if layout.plain { array.into_plain() } else { array })
}

pub fn image(path: &Path, layout: Layout) -> Result<Array> {
    decode(&std::fs::read(path)?, layout)
}

/// A map with a value for each pixel of an image of this shape.
pub fn map(path: &Path, shape: Shape) -> Result<Array> {
    let channel_axis = (shape.depth > 1).then_some(ChannelAxis::None);
    let map = image(path, Layout { channel_axis, plain: false }).named(path.display())?;
    check_shape(path, map.shape, shape)?;
    Ok(map)
}

pub fn check_shape(path: &Path, found: Shape, expected: Shape) -> Result<()> {
    let mismatch =
        || format!("{} is {}, but must be {}", path.display(), size(found), size(expected));
    (found == expected).then_some(()).ok_or_else(|| mismatch().into())
}

/// A type that files store samples in. Those that the library lacks are widened.
trait Stored: Copy {
    fn into_array(samples: Array4<Self>) -> Result<Array>;
}

macro_rules! stored {
    (as they are: $($kept:ty),*; widened: $($narrow:ty => $wide:ty),*) => {
        $(impl Stored for $kept {
            fn into_array(samples: Array4<Self>) -> Result<Array> {
                Array::from_axes(samples)
            }
        })*
        $(impl Stored for $narrow {
            fn into_array(samples: Array4<Self>) -> Result<Array> {
                Array::from_axes(samples.mapv(|sample| sample as $wide))
            }
        })*
    };
}
stored!(
    as they are: u8, u16, i16, f32, f64;
    widened: bool => u8, i8 => i16, u32 => f64, i32 => f64, u64 => f64, i64 => f64
);
