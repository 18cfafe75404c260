//! What the caller knows and wants when it has a file read.

use crate::arguments::{Layout, Nodata};
use crate::error::Result;
use superpix::Shape;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One picture or volume. A palette gives its colours.
    Image,
    /// Likewise, but it may be a time series.
    Frames,
    /// A mask, markers or labels, whose stored values count: a palette gives its indices.
    Codes,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub purpose: Purpose,
    pub layout: Layout,
    /// The shape that the array must have, if another file tells. It is called only where the axes
    /// are unclear.
    pub expected_shape: &'a dyn Fn() -> Result<Option<Shape>>,
    /// How many sizes `--spacing` gives.
    pub spacing_axes: usize,
    /// How many `--weights` gives.
    pub weights: usize,
}

impl Request<'_> {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            layout: Layout::default(),
            expected_shape: &|| Ok(None),
            spacing_axes: 0,
            weights: 0,
        }
    }

    /// The value that stands for a missing one, given the one that the file states.
    pub fn nodata(&self, stated: Option<f64>) -> Option<f64> {
        match self.layout.nodata {
            Some(Nodata::Value(value)) => Some(value),
            Some(Nodata::None) => None,
            None => stated,
        }
    }
}
