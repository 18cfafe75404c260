//! Fast, accurate superpixels and supervoxels, in buffers that the caller supplies.
//!
//! ```
//! use superpix::{Format, Image, Options, Shape};
//!
//! let pixels = vec![128_u8; 64 * 48 * 3];
//! let image = Image::new(&pixels, Shape::image(64, 48), Format::Rgb);
//! let options = Options::new(20);
//!
//! let mut workspace = vec![0; superpix::workspace_size(&image, &options)?];
//! let mut labels = vec![0; 64 * 48];
//! let count = superpix::segment_into(&image, &options, &mut workspace, &mut labels[..])?;
//! assert_eq!(count, 20);
//! # Ok::<(), superpix::Error>(())
//! ```
//!
//! Every method makes exactly the regions asked for, each connected, without allocating, and
//! with the same labels on every platform and for any number of threads.

#![no_std]

#[cfg(target_endian = "big")]
compile_error!("superpix needs a little-endian target");

#[cfg(any(feature = "alloc", test))]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod analysis;
mod boundary;
#[cfg(feature = "capi")]
pub mod capi;
mod cut;
mod defaults;
mod error;
mod floats;
pub mod graph;
mod grow;
pub mod hierarchy;
mod image;
pub mod limits;
mod march;
mod methods;
pub mod metrics;
mod parallel;
mod regions;
mod simd;
mod tournament;
mod track;
#[cfg(all(test, feature = "full"))]
mod vector_tests;
mod workspace;

#[cfg(feature = "alloc")]
pub use analysis::inputs::Segmentation;
pub use boundary::Boundaries;
pub use defaults::DEFAULT_COMPACTNESS;
pub use error::{Error, Result, Status};
pub use image::{Element, Format, Image, Sample, Shape, Strides, View};
pub use image::{merge_scales, scale_size, survey, survey_workspace_size};
pub use methods::*;
pub use parallel::{Execution, ParallelFor, Progress};
pub use simd::Vectors;
