//! The `fast` method: march over cells, merge down to the count, and relax the borders from the
//! cells to the pixels. With boundary probabilities to guide it, this is `accurate`.

mod plan;
mod recipe;
mod tiles;
mod tuning;

use super::{Job, Problem};
use crate::error::Result;
use crate::image::{Raster, sharpen};
use crate::parallel::Runner;
use crate::regions::{MergeCost, Relaxation};
use crate::track::Tracker;
use crate::workspace::Arena;
use plan::MAX_LEVELS;
use recipe::{Buffers, Recipe};
use tiles::Tiles;

/// The scratch for any pixel values.
pub(super) fn scratch_size(problem: &Problem) -> u64 {
    Recipe::for_any_mask(problem).map(|recipe| recipe.scratch_size()).max().unwrap_or(0)
}

/// The most cells that are marched over, and the most regions on the way, for any pixel values.
pub(super) fn most_cells_and_regions(problem: &Problem) -> (usize, usize) {
    Recipe::for_any_mask(problem).fold((0, 0), |(cells, regions), recipe| {
        (cells.max(recipe.plan.coarsest().shape.pixels()), regions.max(recipe.most_mended()))
    })
}

/// With a `tracker`, the regions of its last frame are carried on.
pub(super) fn run(
    job: &Job<'_>,
    scratch: &mut [u8],
    labels: &mut [i32],
    tracker: Option<&mut Tracker<'_>>,
) -> Result<()> {
    let recipe = Recipe::new(job.problem, job.valid, job.count);
    let mut tracker = tracker.filter(|_| cfg!(feature = "video"));
    let mut regions = draw(&recipe, job, scratch, labels, tracker.as_deref_mut())?;

    let runner = job.runner.part(0.9, 1.0);
    let masked = job.raster.mask().is_some();
    let origins = tracker.as_mut().map(|tracker| &mut *tracker.origins).unwrap_or_default();
    if masked {
        origins.iter_mut().skip(regions).for_each(|origin| *origin = -1);
        let mender = recipe.carve_mender(&mut Arena::new(scratch));
        regions = mender.mend(labels, regions, &job.raster, job.valid, runner.level);
    }
    if (masked || job.problem.shape.is_volume()) && regions > job.count {
        let mut graph = recipe.carve_last_graph(&mut Arena::new(scratch));
        (graph.origins, graph.spacing) = (origins, job.problem.spacing);
        graph.merge_labels(labels, regions, job.count, &job.raster, &runner.part(0.5, 1.0))?;
        if let Some(tracker) = tracker {
            let grid = recipe.plan.coarsest().shape;
            let middles = (0..grid.pixels()).map(|cell| labels[recipe.plan.middle_pixel(cell)]);
            tracker.remember(grid, middles);
        }
    }
    Ok(())
}

/// Labels the pixels and returns the number of regions. With a mask they need mending. In a
/// volume with very tangled borders, there may be too many.
fn draw(
    recipe: &Recipe<'_>,
    job: &Job<'_>,
    scratch: &mut [u8],
    labels: &mut [i32],
    mut tracker: Option<&mut Tracker<'_>>,
) -> Result<usize> {
    let levels = recipe.plan.levels();
    let runner = &job.runner;
    let mut arena = Arena::new(scratch);
    let (last, averaging) = (levels.len() - 1, runner.part(0.0, 0.0));
    let mut rasters: [Raster<'_>; MAX_LEVELS] = [job.raster; MAX_LEVELS];
    for level in 1..=last {
        rasters[level] =
            recipe.carve_cells(&mut arena, level).average(&rasters[level - 1], &averaging)?;
    }
    let Buffers { spare_labels, palette, held, sharp, stages } = recipe.carve_buffers(&mut arena);
    let cells = &mut rasters[last];
    let mut carrying = false;
    if let (Some(tracker), Some(mut held)) = (&mut tracker, held) {
        held.bytes.copy_from_slice(cells.features.bytes);
        carrying = tracker.predict(&mut held, levels[last].finest(), runner);
        if let Some(edges) = cells.edges.filter(|_| carrying) {
            tracker.release_edges(&edges);
        }
        cells.features = held.finish();
    }
    if let Some(mut sharp) = sharp {
        sharpen(cells, &mut sharp, &averaging)?;
        cells.features = sharp.finish();
    }

    // The levels write to the two maps in turn, and the last must write to the caller's.
    let (cell_labels, idle) = if last % 2 == 1 {
        labels.split_at_mut(cells.shape().pixels())
    } else {
        (&mut spare_labels[..cells.shape().pixels()], &mut *labels)
    };
    let mut arena = Arena::new(stages);
    let mut graph = recipe.carve_graph(&mut arena);
    let mut tile_scratch = recipe.carve_tiles(&mut arena, idle);
    let mut tiles = Tiles { recipe, cells: *cells, kept: None, eager: false };
    if let Some(tracker) = &mut tracker {
        (graph.origins, tiles.kept) = (&mut *tracker.origins, carrying.then_some(&*tracker.kept));
    }
    tiles.march(cell_labels, &mut graph, &mut tile_scratch, &runner.part(0.0, 0.4))?;
    let cost = MergeCost::new(cells, recipe.tuning.sensitivity());
    graph.merge(job.count, cost, &runner.part(0.4, 0.5), &mut |_| {})?;
    graph.relabel(cell_labels);
    let regions = graph.count;
    graph.means.first(regions).round_into(palette);
    if let Some(tracker) = tracker {
        tracker.remember(levels[last].shape, cell_labels.iter().copied());
    }

    let maps = if last % 2 == 1 { [labels, spare_labels] } else { [spare_labels, labels] };
    relax(recipe, &rasters, regions, palette, maps, stages, runner)?;
    Ok(regions)
}

/// Relaxes the borders on each level, from the cells' labels in the first of the `maps`.
fn relax(
    recipe: &Recipe<'_>,
    rasters: &[Raster<'_>; MAX_LEVELS],
    regions: usize,
    palette: &[[u8; 4]],
    maps: [&mut [i32]; 2],
    scratch: &mut [u8],
    runner: &Runner<'_>,
) -> Result<()> {
    let levels = recipe.plan.levels();
    let mut rings = recipe.carve_rings(&mut Arena::new(scratch));
    let [mut from, mut to] = maps;
    for (index, level) in levels.iter().enumerate().rev() {
        let factors = levels.get(index + 1).map_or([1; 3], |coarser| coarser.factors);
        let cells_each = level.shape.pixels() / recipe.count;
        let relaxation = Relaxation {
            raster: rasters[index],
            coarse: from,
            factors,
            regions,
            palette,
            smoothness: recipe.tuning.smoothness(level, cells_each),
            sweeps: recipe.tuning.sweeps(cells_each, factors),
        };
        let share = runner.part(0.6, if index == 0 { 0.9 } else { 0.6 });
        relaxation.run(&mut to[..level.shape.pixels()], &mut rings, &share)?;
        (from, to) = (to, from);
    }
    Ok(())
}
