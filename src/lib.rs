//! Fast, accurate superpixels and supervoxels, in buffers that the caller supplies.

#![no_std]

#[cfg(any(feature = "alloc", test))]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod boundary;
mod error;
mod image;
pub mod limits;
mod parallel;
mod simd;
mod workspace;

pub use error::{Error, Result, Status};
pub use image::Shape;
pub use parallel::{Execution, ParallelFor, Progress};
pub use simd::Vectors;
