//! The edge map: the probability of a boundary between each two neighbouring pixels.

mod contrast;
mod export;
mod map;
#[cfg(feature = "model")]
mod model;

pub(crate) use export::write_probabilities;

use crate::error::{Result, Status};
use crate::image::{Image, PlanesMut, Raster, Sample, Shape, View};
use crate::parallel::Runner;
#[cfg(feature = "model")]
use crate::workspace::Arena;

/// In a narrower image the model sees mostly padding, and spends most of its time on it.
const MODEL_CONTEXT: usize = 16;

/// Where boundary probabilities come from.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Boundaries<'a> {
    /// For `Accurate` and `Cuts`, the model where it covers the input and no side is under 16
    /// pixels, and otherwise local contrast. `Ergc` uses none.
    #[default]
    Default,
    /// The learned model, which covers 2-D colour and grey images without a depth map.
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
    Model(&'static model::Network),
    Contrast,
    Map,
}

impl Boundaries<'_> {
    /// The choice never depends on the build, so one call never gives other labels in another.
    pub(crate) fn source(&self, image: &Image<'_>) -> Result<Source> {
        let covered = !image.shape.is_volume()
            && image.depth_map.is_none()
            && (image.is_colour() || image.channels == 1);
        match self {
            Self::PixelMap(view) | Self::PairMap(view) => {
                Status::NotBuilt.unless(cfg!(feature = "formats") || !view.sample.is_float())?;
                Status::Sample.unless(view.sample != Sample::I16).map(|()| Source::Map)
            }
            Self::Contrast => Ok(Source::Contrast),
            Self::Default
                if !covered || image.shape.width.min(image.shape.height) < MODEL_CONTEXT =>
            {
                Ok(Source::Contrast)
            }
            Self::Model if !covered => Err(Status::ModelInput.into()),
            #[cfg(feature = "model")]
            Self::Default | Self::Model => Ok(Source::Model(&model::PICTURES)),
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
            Self::Model(network) => {
                Arena::measure(|arena| model::Scratch::new_in(arena, network, shape, workers))
            }
            Self::Contrast | Self::Map => 0,
        }
    }

    /// Fills a channel of `edges` for each axis. The last pixel along an axis gets 0.
    pub fn fill(
        self,
        boundaries: &Boundaries<'_>,
        raster: &Raster<'_>,
        edges: &mut PlanesMut<'_>,
        scratch: &mut [u8],
        workers: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        match (self, boundaries.map(raster.shape())) {
            #[cfg(feature = "model")]
            (Self::Model(network), _) => {
                let scratch = model::Scratch::new_in(
                    &mut Arena::new(scratch),
                    network,
                    raster.shape(),
                    workers,
                );
                model::predict(network, &raster.features, edges, scratch, runner)?;
                // The model sees only colour.
                contrast::add(&raster.features, 3, edges, runner)
            }
            (_, Some((view, channels))) => map::read(view, channels, raster.mask, edges, runner),
            (_, None) => {
                edges.bytes.fill(0);
                contrast::add(&raster.features, 0, edges, runner)
            }
        }
    }
}
