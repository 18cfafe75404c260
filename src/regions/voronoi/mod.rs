//! Grows regions from seeds: each cell joins the seed that it has the cheapest path to, which makes
//! a geodesic Voronoi diagram.
//!
//! 1. Price the step between each two neighbouring cells, as a byte.
//! 2. Find each cell's time, the cost of its cheapest path, by Bellman and Ford's method. A pass
//!    lets every cell take a step along one axis.
//! 3. Link each cell to the neighbour that its cheapest path comes through. That one's time is
//!    lower after any number of passes, so links form trees, and regions are connected.
//! 4. Follow the links to the seeds, by pointer jumping.
//!
//! Dijkstra's method and fast marching do less work, but one cell at a time, through a queue.
//! Seeds are only a few cells apart here, so a few passes suffice, and each runs on whole vectors.
//! A pass reads one array and writes another, so threads change nothing.

mod costs;
mod paths;
#[cfg(test)]
mod tests;

pub(crate) use costs::StepCosts;

use super::flood::fill_unlabelled;
use crate::error::Result;
use crate::image::Raster;
use crate::parallel::Runner;
use paths::{UNREACHED, follow_links, link, pass};

/// The settings of the growth.
pub(crate) struct Voronoi {
    pub costs: StepCosts,
    /// The steps that a path may take along each axis. Cells farther than that from any seed are
    /// flooded, without regard to costs.
    pub reach: usize,
}

impl Voronoi {
    /// Grows the regions in `labels` over the cells at -1, but for parts of the mask that have none.
    ///
    /// `spare` is scratch with an element for each cell, and `costs` with one for each cell and axis.
    #[inline(never)]
    pub fn grow(
        &self,
        cells: &Raster<'_>,
        labels: &mut [i32],
        spare: &mut [i32],
        costs: &mut [u8],
        runner: &Runner<'_>,
    ) -> Result<()> {
        let (shape, count, first) = (cells.shape(), labels.len(), runner.part(0.0, 0.0));
        for (axis, costs) in costs.chunks_mut(count).enumerate() {
            self.costs.fill(cells, axis, costs, &first)?;
        }
        let axes = costs.chunks(count).zip(shape.steps()).filter(|&(_, step)| step < count);

        let (mut times, mut next) = bytemuck::cast_slice_mut(spare).split_at_mut(count);
        for (time, &label) in times.iter_mut().zip(&*labels) {
            *time = if label < 0 { UNREACHED } else { 0 };
        }
        for round in 0..self.reach {
            let done = round as f32 / self.reach as f32;
            for (costs, step) in axes.clone() {
                pass(times, costs, step, next, &runner.part(done, done))?;
                (times, next) = (next, times);
            }
        }
        link(times, axes, next, labels, &runner.part(1.0, 1.0))?;
        if follow_links(labels, runner.level) {
            fill_unlabelled(labels, cells.mask(), shape, spare, runner.level);
        }
        Ok(())
    }
}
