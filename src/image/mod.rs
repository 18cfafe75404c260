//! Turns the caller's strided views into feature planes. No other code knows pixel formats.

mod planes;
mod shape;

pub(crate) use planes::{Planes, PlanesMut, Raster};
pub use shape::Shape;
