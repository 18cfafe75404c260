//! What a call is asked to do, once checked: all that the size of its workspace may depend on.

use super::{Method, Options};
use crate::boundary::{Boundaries, Source};
use crate::error::{Result, Status};
use crate::image::{Image, LabCode, Shape};
use crate::limits::MAX_REGIONS;

const ANY_GUIDED: bool = cfg!(any(feature = "accurate", feature = "cuts", feature = "ergc"));

#[derive(Clone, Copy)]
pub(super) struct Problem {
    pub shape: Shape,
    /// The feature channels.
    pub channels: usize,
    /// How colour becomes features.
    pub code: LabCode,
    /// With the finest axis at 1.
    pub spacing: [f32; 3],
    pub masked: bool,
    /// Whether the method is `accurate`, which takes more time than `fast`.
    pub thorough: bool,
    /// Whether regions are carried on from an earlier frame.
    pub tracking: bool,
    /// The regions asked for, or the pixels if those are fewer.
    pub count: usize,
    pub compactness: f32,
    pub workers: usize,
    source: Option<Source>,
}

impl Problem {
    /// A segmentation.
    pub fn new(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        let method = options.method;
        Status::WrongMethod.unless(options.ergc.is_none() || method == Method::Ergc)?;
        Status::WrongMethod.unless(options.cuts.is_none() || method == Method::Cuts)?;
        let reading = Self::reading(image, options)?;
        let count = options.count.min(image.shape.pixels());
        Status::Count.unless(count > 0)?;
        Status::TooLarge.unless(count <= MAX_REGIONS)?;
        Status::Compactness.unless((0.0..=1.0).contains(&options.compactness))?;
        let asked = !matches!(options.boundaries, Boundaries::Default);
        Status::WrongMethod.unless(!asked || method != Method::Fast)?;
        Status::NotBuilt.unless(method.is_built())?;

        let guided = asked || matches!(method, Method::Accurate | Method::Cuts);
        let source =
            (guided && ANY_GUIDED).then(|| options.boundaries.source(image)).transpose()?;
        let thorough = cfg!(feature = "accurate") && method == Method::Accurate;
        Ok(Self {
            code: if method == Method::Ergc { LabCode::UNIFORM } else { reading.code },
            thorough,
            count,
            compactness: options.compactness,
            // The stages of `accurate` weigh local contrast by themselves, and better than as edges.
            source: source.filter(|source| !(thorough && matches!(source, Source::Contrast))),
            ..reading
        })
    }

    /// A frame of a video.
    pub fn tracked(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        Status::NotBuilt.unless(cfg!(feature = "video"))?;
        Status::WrongMethod.unless(matches!(options.method, Method::Fast | Method::Accurate))?;
        Ok(Self { tracking: true, ..Self::new(image, options)? })
    }

    /// Edges, and no regions.
    pub fn edges_only(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        let reading = Self::reading(image, options)?;
        Status::NotBuilt.unless(ANY_GUIDED)?;
        Ok(Self { source: Some(options.boundaries.source(image)?), ..reading })
    }

    /// Just the mask and the features.
    fn reading(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        image.check_description()?;
        Ok(Self {
            shape: image.shape,
            channels: image.feature_channels(),
            code: LabCode::PERCEPTUAL,
            spacing: image.relative_spacing(),
            masked: image.is_masked(),
            thorough: false,
            tracking: false,
            count: 0,
            compactness: 0.0,
            workers: options.execution.workers()?,
            source: None,
        })
    }

    /// Where the edges come from. It is plainly `None` in a build that has no use for them.
    pub fn source(&self) -> Option<Source> {
        self.source.filter(|_| ANY_GUIDED)
    }

    pub fn has_edges(&self) -> bool {
        self.source().is_some()
    }
}
