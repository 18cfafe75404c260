//! What a caller asks of a segmentation, and where the results go.

use crate::boundary::Boundaries;
use crate::defaults::DEFAULT_COMPACTNESS;
use crate::hierarchy::Merge;
use crate::methods::{CutsOptions, ErgcOptions};
use crate::parallel::Execution;

/// How to segment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum Method {
    /// For real time, firmware and volumes: coarse growth, merging and relaxation.
    #[default]
    Fast = 0,
    /// For the best boundaries: the same stages, guided by a learned boundary model.
    Accurate = 1,
    /// Eikonal-based region growing, after Buyssens, Gardin, Ruan and Elmoataz (2014).
    Ergc = 2,
    /// For regular shapes: recursive minimum cuts, after Kalinin and Sirota (2015). 2-D only.
    Cuts = 3,
}

/// How regions merge into a hierarchy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum Merging {
    /// Every level is superpixels of about one size. Heights rank the boundaries of one picture.
    #[default]
    Even = 0,
    /// Regions grow to any size. A height is about the chance that a person would keep the two
    /// sides apart, in any picture.
    Objects = 1,
}

/// The settings of a segmentation. Only the count, or the region size, has no default.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The number of regions. With fewer valid pixels, each becomes one.
    pub count: usize,
    /// In place of a count, which must then be 0: the side of a mean region, in pixels, from 1.
    pub region_size: Option<f32>,
    /// The fewest pixels in a region, from 0 to half the mean area. By default it is a tenth of
    /// the mean, and at least 3 where the mean is 8 or more.
    pub min_area: Option<usize>,
    /// How to segment.
    pub method: Method,
    /// From 0, which hugs contours, to 1, which gives near squares.
    pub compactness: f32,
    /// Islands of the mask with fewer pixels than this count as masked.
    pub min_island_area: usize,
    /// Where boundary probabilities come from, for every method but `Fast`.
    pub boundaries: Boundaries<'a>,
    /// The settings that only `Ergc` takes.
    pub ergc: Option<ErgcOptions<'a>>,
    /// The settings that only `Cuts` takes.
    pub cuts: Option<CutsOptions>,
    /// How the hierarchy is made, if [`Outputs::merges`] asks for one.
    pub merging: Merging,
    /// Threads, progress and vector instructions.
    pub execution: Execution<'a>,
}

impl Options<'_> {
    /// `count` regions by the `Fast` method.
    pub fn new(count: usize) -> Self {
        Self {
            count,
            region_size: None,
            min_area: None,
            method: Method::Fast,
            compactness: DEFAULT_COMPACTNESS,
            min_island_area: 0,
            boundaries: Boundaries::Default,
            ergc: None,
            cuts: None,
            merging: Merging::Even,
            execution: Execution::default(),
        }
    }

    /// Regions of about `side` pixels along each axis, by the `Fast` method.
    pub fn with_region_size(side: f32) -> Self {
        Self { region_size: Some(side), ..Self::new(0) }
    }

    /// The same settings with another method.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }
}

/// The arrays that a segmentation fills. Those with an element for each pixel are dense.
#[derive(Debug)]
pub struct Outputs<'a> {
    /// The region of each pixel, from 0, and -1 where it is masked.
    pub labels: &'a mut [i32],
    /// For `Ergc`, the geodesic distance of each pixel.
    pub distances: Option<&'a mut [f32]>,
    /// The hierarchy above the regions: one merge fewer than there are regions.
    pub merges: Option<&'a mut [Merge]>,
}

impl<'a> From<&'a mut [i32]> for Outputs<'a> {
    fn from(labels: &'a mut [i32]) -> Self {
        Self { labels, distances: None, merges: None }
    }
}
