//! Reads files into arrays. A file's contents say what it is, whatever its name.
//!
//! A library decodes each format. What is left to do here is to find out what the samples mean:
//! which axis is which, what is missing, and where the whole lies.

mod axes;
mod file;
mod labels;
mod nifti;
mod npy;
mod picture;
mod request;
mod signatures;
mod tiff;

pub use file::{array, check_shape, decode, frames, map, map_shape};
pub use labels::{labels, markers};
pub use request::{Purpose, Request};
