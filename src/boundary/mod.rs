//! The edge map: the probability of a boundary between each two neighbouring pixels.

mod contrast;
mod export;
#[cfg(feature = "model")]
mod learned;
mod map;
#[cfg(feature = "model")]
mod model;

pub(crate) use export::write_probabilities;

use crate::error::{Result, Status};
use crate::image::{Image, PlanesMut, Raster, Sample, Shape, View};
use crate::parallel::Runner;

/// In a narrower image the model sees mostly padding, and spends most of its time on it.
const MODEL_CONTEXT: usize = 16;

/// Where boundary probabilities come from.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Boundaries<'a> {
    /// For `Accurate` and `Cuts`, the model; but local contrast for a volume, or where a side is
    /// under 16 pixels. `Ergc` uses none.
    #[default]
    Default,
    /// The learned model, for any input. It sees a volume as slices.
    Model,
    /// The difference between neighbouring pixels.
    Contrast,
    /// The caller's probability that each pixel is on a boundary: from 0 to 1 as floats, or over the
    /// whole range of `u8` or `u16`.
    PixelMap(View<'a>),
    /// Likewise, with a channel for each axis: the probability of a boundary between a pixel and the
    /// next one along x, along y and, in a volume, along z.
    PairMap(View<'a>),
}

/// What [`Boundaries`] comes to for one image.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    #[cfg(feature = "model")]
    Model(learned::Learned),
    Contrast,
    Map,
}

impl Boundaries<'_> {
    /// The choice never depends on the build, so one call never gives other labels in another.
    pub(crate) fn source(&self, image: &Image<'_>) -> Result<Source> {
        let shape = image.shape;
        // On volumes the model is no better than local contrast, and slower.
        let suits_model = !shape.is_volume() && shape.width.min(shape.height) >= MODEL_CONTEXT;
        match self {
            Self::PixelMap(view) | Self::PairMap(view) => {
                Status::NotBuilt.unless(cfg!(feature = "formats") || !view.sample.is_float())?;
                Status::Sample.unless(view.sample != Sample::I16).map(|()| Source::Map)
            }
            Self::Contrast => Ok(Source::Contrast),
            Self::Default if !suits_model => Ok(Source::Contrast),
            #[cfg(feature = "model")]
            Self::Default | Self::Model => Ok(Source::Model(learned::Learned::new(image))),
            #[cfg(not(feature = "model"))]
            Self::Default | Self::Model => Err(Status::ModelNotBuilt.into()),
        }
    }

    /// The caller's map and its number of channels.
    fn map(&self, shape: Shape) -> Option<(&View<'_>, usize)> {
        match self {
            Self::PixelMap(view) => Some((view, 1)),
            Self::PairMap(view) => Some((view, shape.axes())),
            _ => None,
        }
    }

    pub(crate) fn check_view(&self, shape: Shape) -> Result<()> {
        self.map(shape).map_or(Ok(()), |(view, channels)| view.check(shape, channels))
    }
}

#[cfg_attr(not(feature = "model"), expect(unused_variables))]
impl Source {
    pub fn scratch_size(self, shape: Shape, workers: usize) -> u64 {
        match self {
            #[cfg(feature = "model")]
            Self::Model(learned) => learned.scratch_size(shape, workers),
            Self::Contrast | Self::Map => 0,
        }
    }

    /// Fills a channel of `edges` for each axis. The last pixel along an axis gets 0.
    pub fn fill(
        self,
        boundaries: &Boundaries<'_>,
        (raster, region_area): (&Raster<'_>, usize),
        edges: &mut PlanesMut<'_>,
        scratch: &mut [u8],
        workers: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        match (self, boundaries.map(raster.shape())) {
            #[cfg(feature = "model")]
            (Self::Model(learned), _) => {
                learned.fill(raster, region_area, edges, scratch, workers, runner)
            }
            (_, Some((view, channels))) => map::read(view, channels, raster.mask, edges, runner),
            (_, None) => {
                edges.bytes.fill(0);
                contrast::add(&raster.features, 0, [true; 3], edges, runner)
            }
        }
    }
}
