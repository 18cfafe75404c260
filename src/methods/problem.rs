//! What a call is asked to do, once checked: all that the size of its workspace may depend on.

use super::Options;
use super::sizes::Sizes;
use crate::boundary::Source;
use crate::error::{Result, Status};
use crate::image::{ColourCode, Image, Shape};

/// Whether any method of this build can use an edge map.
pub(super) const EDGES_ARE_BUILT: bool =
    cfg!(any(feature = "accurate", feature = "cuts", feature = "ergc"));

#[derive(Clone, Copy)]
pub(super) struct Problem {
    pub shape: Shape,
    /// The feature channels.
    pub channels: usize,
    /// How colour becomes features.
    pub code: ColourCode,
    /// With the finest axis at 1.
    pub spacing: [f32; 3],
    pub masked: bool,
    /// The most regions, whatever the mask.
    pub count: usize,
    pub sizes: Sizes,
    pub compactness: f32,
    pub workers: usize,
    source: Option<Source>,
}

impl Problem {
    /// A segmentation, so far without an edge map.
    pub fn new(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        let reading = Self::without_regions(image, options)?;
        let sizes = Sizes::new(image.shape, options)?;
        Status::Compactness.unless((0.0..=1.0).contains(&options.compactness))?;
        Ok(Self { count: sizes.most_regions, sizes, compactness: options.compactness, ..reading })
    }

    /// Just the mask and the features.
    pub fn without_regions(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        image.check_description()?;
        Ok(Self {
            shape: image.shape,
            channels: image.feature_channels(),
            code: ColourCode::Opponents,
            spacing: image.relative_spacing(),
            masked: image.is_masked(),
            count: 0,
            sizes: Sizes::default(),
            compactness: 0.0,
            workers: options.execution.workers()?,
            source: None,
        })
    }

    pub fn with_edges(self, source: Source) -> Self {
        Self { source: Some(source), ..self }
    }

    /// For what the pixels turn out to need, which never takes more room than was described.
    pub fn narrowed(self, masked: bool, channels: usize) -> Self {
        Self { masked, channels, ..self }
    }

    pub fn with_code(self, code: ColourCode) -> Self {
        Self { code, ..self }
    }

    /// Where the edge map comes from. It is plainly `None` in a build that has no use for one.
    pub fn source(&self) -> Option<Source> {
        self.source.filter(|_| EDGES_ARE_BUILT)
    }

    pub fn has_edges(&self) -> bool {
        self.source().is_some()
    }
}
