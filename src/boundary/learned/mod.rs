//! Learned boundaries for any image, from a network that knows only pictures.
//!
//! ```text
//! many channels --components--> three planes --+-- 2-D: halved while it is large and soft --> model
//! colour or grey ------------------------------+-- 3-D: cut into slices along each axis ----> model
//! ```
//!
//! A depth map or an extra channel beside colour adds its local contrast afterwards.

mod components;
mod halves;
mod slices;

use super::contrast;
use crate::error::Result;
use crate::image::{Image, PlanesMut, Raster, Shape};
use crate::parallel::Runner;
use crate::workspace::Arena;
use components::Components;
use slices::Slicing;

/// How the model is to see one image.
#[derive(Clone, Copy)]
pub(crate) struct Learned {
    /// The first feature channels, which it sees.
    channels: usize,
    /// Whether they are neither colour nor grey.
    has_bands: bool,
    slicing: Slicing,
}

impl Learned {
    pub(super) fn new(image: &Image<'_>) -> Self {
        let channels = if image.is_colour() { 3 } else { image.channels };
        let slicing = Slicing::new(image.shape, image.relative_spacing());
        Self { channels, has_bands: !image.is_colour() && channels > 1, slicing }
    }

    /// Never true in a build without bands, so that the linker drops their code.
    fn has_bands(self) -> bool {
        cfg!(feature = "formats") && self.has_bands
    }

    /// The planes that the network gets.
    fn planes(self) -> usize {
        if self.channels == 1 { 1 } else { 3 }
    }

    pub(super) fn scratch_size(self, shape: Shape, workers: usize) -> u64 {
        Arena::measure(|arena| self.scratch_in(arena, shape, workers))
    }

    fn scratch_in<'a>(
        self,
        arena: &mut Arena<'a>,
        shape: Shape,
        workers: usize,
    ) -> (Option<Components<'a>>, &'a mut [u8]) {
        let components = self.has_bands().then(|| Components::new_in(arena, shape, self.channels));
        let size = match shape.is_volume() {
            true => self.slicing.scratch_size(shape, self.planes(), workers),
            false => halves::scratch_size(shape, self.planes(), workers),
        };
        (components, arena.take_bytes(size))
    }

    pub(super) fn fill(
        self,
        raster: &Raster<'_>,
        region_area: usize,
        edges: &mut PlanesMut<'_>,
        scratch: &mut [u8],
        workers: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let shape = raster.shape();
        let (components, scratch) = self.scratch_in(&mut Arena::new(scratch), shape, workers);
        let picture = match components {
            Some(components) => components.project(raster, &runner.part(0.0, 0.0))?,
            None => raster.features,
        };
        let last = runner.part(1.0, 1.0);
        if shape.is_volume() {
            edges.bytes.fill(0);
            self.slicing.predict(&picture, edges, scratch, workers, runner)?;
            contrast::add(&raster.features, 0, self.slicing.unseen_axes(), edges, &last)?;
        } else {
            halves::predict(&picture, region_area, edges, scratch, workers, runner)?;
        }
        contrast::add(&raster.features, self.channels, [true; 3], edges, &last)
    }
}
