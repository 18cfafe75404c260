//! The recipe for one frame: the stages of `fast`, with a head start from the last frame.

use crate::error::Result;
use crate::image::PlanesMut;
use crate::methods::Job;
use crate::methods::pipeline::{Pipeline, Preset};
use crate::track::Tracker;
use crate::workspace::Arena;

/// `steadied` is room for the features of the cells.
pub(super) fn run(
    job: &Job<'_>,
    preset: Preset,
    tracker: &mut Tracker<'_>,
    steadied: &mut [u8],
    scratch: &mut [u8],
    labels: &mut [i32],
) -> Result<()> {
    let (pipeline, runner) = (Pipeline::new(job, preset), &job.runner);
    let grid = *pipeline.plan.coarsest();
    let mut arena = Arena::new(scratch);

    let mut pyramid = pipeline.build_pyramid(&job.raster, &mut arena, runner)?;
    let mut steadied = PlanesMut::copy_of(&pyramid.cells().features, steadied);
    tracker.predict(&mut steadied, pyramid.cells().edges, grid.finest(), runner);
    pyramid.replace_cells(steadied.finish());
    pyramid.sharpen(runner)?;
    let cells = pyramid.cells();

    let mut buffers = pipeline.buffers_in(&mut arena, labels);
    let claim = |labels: &mut [i32], spare: &mut [i32]| {
        let bounds = [job.count, pipeline.seeds()];
        tracker.claim(cells, bounds, labels, spare, runner.level)
    };
    let grown = pipeline.grow(cells, &mut buffers, claim, runner)?;
    let policy = &mut tracker.merge_policy(pipeline.merge_policy(job, cells));
    let count = pipeline.merge(cells, grown, &mut buffers, policy, runner)?;
    tracker.remember(grid.shape, pipeline.merged(&mut buffers).iter().copied());
    pipeline.relax(&pyramid, count, buffers, runner)?;

    let policy = &mut tracker.merge_policy(job.merge_policy(&job.raster, 1.0));
    let mut cells_are_stale = pipeline.enforce_connectivity(job, count, labels, policy, scratch)?;
    job.balance(labels, job.bounds.ceiling, scratch, &mut |moved| {
        tracker.renew(moved);
        cells_are_stale = true;
    });
    if cells_are_stale {
        let middles = (0..grid.shape.pixels()).map(|cell| labels[pipeline.plan.middle_pixel(cell)]);
        tracker.remember(grid.shape, middles);
    }
    Ok(())
}
