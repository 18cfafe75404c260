//! The `fast` method: march over cells, merge down to the count, and relax the borders from the
//! cells to the pixels. With boundary probabilities to guide it, this is `accurate`.

mod plan;
mod tiles;
mod tuning;

use super::{Job, Problem};
use crate::error::Result;
use crate::image::{Cells, PlanesMut, Raster, sharpen};
use crate::regions::{Mender, MergeCost, RegionGraph, Relaxation, quads};
use crate::workspace::{Arena, PerWorker};
use plan::{MAX_LEVELS, Plan};
use tiles::Tiles;
use tuning::{MOST_SWEEPS, Tuning};

/// The scratch for any pixel values.
pub(super) fn scratch_size(problem: &Problem) -> u64 {
    // A smaller mask asks for finer cells, so each finer plan must fit too.
    let mut recipe = Recipe::new(problem, problem.shape.pixels(), problem.count);
    let mut size = recipe.scratch_size();
    while cfg!(feature = "masks") && problem.masked && recipe.plan.levels().len() > 1 {
        let finer = recipe.plan.coarsest().shape.pixels() as u64 + 1;
        recipe.plan = Plan::new(problem.shape, problem.spacing, finer);
        size = size.max(recipe.scratch_size());
    }
    size
}

pub(super) fn run(job: &Job<'_>, scratch: &mut [u8], labels: &mut [i32]) -> Result<()> {
    let recipe = Recipe::new(job.problem, job.valid, job.count);
    let regions = recipe.draw(job, scratch, labels)?;
    let (mut arena, runner) = (Arena::new(scratch), job.runner.part(0.9, 1.0));
    if job.raster.mask().is_some() {
        recipe.carve_mender(&mut arena).mend(
            labels,
            (regions, job.count),
            (&job.raster, job.valid),
            &runner,
        )?;
    } else if job.problem.shape.is_volume() {
        recipe.carve_graph(&mut arena).merge_labels(
            labels,
            (regions, job.count),
            &job.raster,
            &runner,
        )?;
    }
    Ok(())
}

struct Recipe<'a> {
    problem: &'a Problem,
    tuning: Tuning,
    plan: Plan,
    count: usize,
}

/// What lasts from the march to the last relaxation.
struct Buffers<'a> {
    /// The label maps of the levels alternate between this and the caller's labels.
    spare_labels: &'a mut [i32],
    palette: &'a mut [[u8; 4]],
    /// The features of the march's cells, unless those are pixels.
    sharp: Option<PlanesMut<'a>>,
    /// For the march and the merge, and then for relaxing.
    stages: &'a mut [u8],
}

impl<'a> Recipe<'a> {
    fn new(problem: &'a Problem, valid: usize, count: usize) -> Self {
        let tuning = Tuning::new(problem);
        let wanted = Plan::cells_wanted(problem.shape, valid, count, tuning.fineness());
        Self { problem, tuning, plan: Plan::new(problem.shape, problem.spacing, wanted), count }
    }

    fn most_regions(&self) -> usize {
        (self.tuning.seeds(self.count) + self.plan.tiles()).min(self.plan.coarsest().shape.pixels())
    }

    fn scratch_size(&self) -> u64 {
        let drawing = Arena::measure(|arena| {
            (1..self.plan.levels().len()).for_each(|level| drop(self.carve_cells(arena, level)));
            self.carve_buffers(arena)
        });
        drawing.max(if self.problem.masked {
            Arena::measure(|arena| self.carve_mender(arena))
        } else {
            0
        })
    }

    fn carve_cells<'w>(&self, arena: &mut Arena<'w>, level: usize) -> Cells<'w> {
        let (level, Problem { channels, with_edges, masked, .. }) =
            (self.plan.levels()[level], *self.problem);
        Cells::carve(arena, (level.shape, level.factors), channels, with_edges, masked)
    }

    fn carve_buffers<'w>(&self, arena: &mut Arena<'w>) -> Buffers<'w> {
        let levels = self.plan.levels();
        let marching =
            Arena::measure(|arena| (self.carve_graph(arena), self.carve_tiles(arena, &mut [])));
        let relaxing = Arena::measure(|arena| self.carve_rings(arena));
        Buffers {
            spare_labels: arena.take(levels[1.min(levels.len() - 1)].shape.pixels()),
            palette: arena.take_each(self.most_regions() + 1, quads(self.problem.channels)),
            sharp: (levels.len() > 1).then(|| {
                PlanesMut::carve(arena, self.plan.coarsest().shape, self.problem.channels)
            }),
            stages: arena.take_bytes(marching.max(relaxing)),
        }
    }

    fn carve_graph<'w>(&self, arena: &mut Arena<'w>) -> RegionGraph<'w> {
        RegionGraph::carve(arena, self.problem.shape, self.most_regions(), self.problem.channels)
    }

    /// The workers' scratch for the march. It is in `idle`, the labels past the cells', if it fits.
    fn carve_tiles<'w>(&self, arena: &mut Arena<'w>, idle: &'w mut [i32]) -> PerWorker<'w> {
        let workers = self.problem.workers.min(self.plan.tiles());
        let size = Tiles::scratch_size(&self.plan, self.problem.channels, self.problem.with_edges);
        let idle_labels = self.problem.shape.pixels() - self.plan.coarsest().shape.pixels();
        if size * workers as u64 <= idle_labels as u64 * size_of::<i32>() as u64 {
            return PerWorker { bytes: bytemuck::cast_slice_mut(idle), workers };
        }
        arena.take_per_worker(workers, size)
    }

    fn carve_rings<'w>(&self, arena: &mut Arena<'w>) -> PerWorker<'w> {
        let Problem { shape, channels, with_edges, workers, .. } = *self.problem;
        let size =
            Relaxation::scratch_size(shape, channels, with_edges, self.most_regions(), MOST_SWEEPS);
        arena.take_per_worker(workers.min(Relaxation::most_workers(shape, MOST_SWEEPS)), size)
    }

    fn carve_mender<'w>(&self, arena: &mut Arena<'w>) -> Mender<'w> {
        Mender::carve(
            arena,
            self.problem.shape,
            (self.most_regions(), self.count),
            self.problem.channels,
        )
    }

    /// Labels the pixels and returns the number of regions. With a mask they need mending. In a
    /// volume with very tangled borders, there may be too many.
    fn draw(&self, job: &Job<'_>, scratch: &mut [u8], labels: &mut [i32]) -> Result<usize> {
        let (levels, runner, mut arena) = (self.plan.levels(), &job.runner, Arena::new(scratch));
        let mut rasters: [Raster<'_>; MAX_LEVELS] = [job.raster; MAX_LEVELS];
        for level in 1..levels.len() {
            rasters[level] = self
                .carve_cells(&mut arena, level)
                .average(&rasters[level - 1], &runner.part(0.0, 0.0))?;
        }
        let Buffers { spare_labels, palette, sharp, stages } = self.carve_buffers(&mut arena);
        if let Some(mut sharp) = sharp {
            sharpen(&rasters[levels.len() - 1], &mut sharp, &runner.part(0.0, 0.0))?;
            rasters[levels.len() - 1].features = sharp.finish();
        }
        let cells = rasters[levels.len() - 1];

        // The last level must be written to the caller's labels.
        let (idle, mut from, mut to);
        if levels.len() % 2 == 0 {
            (from, idle) = labels.split_at_mut(cells.shape().pixels());
        } else {
            (from, idle) = (
                &mut spare_labels[..cells.shape().pixels()],
                &mut labels[cells.shape().pixels()..],
            );
        }
        let mut arena = Arena::new(stages);
        let mut graph = self.carve_graph(&mut arena);
        let tiles = Tiles {
            plan: &self.plan,
            cells,
            seeds: self.tuning.seeds(self.count),
            floor: self.tuning.floor(),
            hugs_rims: self.tuning.hugs_rims(),
        };
        tiles.march(
            from,
            &mut graph,
            &mut self.carve_tiles(&mut arena, idle),
            &runner.part(0.0, 0.4),
        )?;
        let cost = MergeCost::new(&cells, self.tuning.sensitivity());
        graph.merge(self.count, cost, &runner.part(0.4, 0.5), &mut |_, _| {})?;
        graph.relabel(from);
        let regions = graph.count;
        graph.means.first(regions).round_into(palette);

        let mut rings = self.carve_rings(&mut Arena::new(stages));
        (from, to) =
            if levels.len() % 2 == 0 { (labels, spare_labels) } else { (spare_labels, labels) };
        for (index, level) in levels.iter().enumerate().rev() {
            let factors = levels.get(index + 1).map_or([1; 3], |coarser| coarser.factors);
            let cells_each = level.shape.pixels() / self.count;
            let relaxation = Relaxation {
                raster: rasters[index],
                coarse: from,
                factors,
                regions,
                palette,
                smoothness: self.tuning.smoothness(level, cells_each),
                sweeps: self.tuning.sweeps(cells_each, factors),
            };
            let share = if index == 0 { runner.part(0.6, 0.9) } else { runner.part(0.6, 0.6) };
            relaxation.run(&mut to[..level.shape.pixels()], &mut rings, &share)?;
            (from, to) = (to, from);
        }
        Ok(regions)
    }
}
