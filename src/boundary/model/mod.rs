//! The learned boundary model.

use crate::error::{Result, Status};
use crate::image::{Planes, PlanesMut, Shape};
use crate::parallel::Runner;
use crate::workspace::{Arena, PerWorker};

pub(crate) struct Scratch<'a>(PerWorker<'a>);

impl<'a> Scratch<'a> {
    pub fn carve(arena: &mut Arena<'a>, _shape: Shape, workers: usize) -> Self {
        Self(arena.take_per_worker(workers, 0))
    }
}

/// Fills the two channels of `edges` from 2-D `features` of one or three channels.
pub(crate) fn predict(
    _features: &Planes<'_>,
    _edges: &mut PlanesMut<'_>,
    _scratch: Scratch<'_>,
    _runner: &Runner<'_>,
) -> Result<()> {
    Err(Status::ModelNotBuilt.into())
}
