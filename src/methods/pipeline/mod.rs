//! The coarse-to-fine stages that `fast`, `accurate` and video are recipes over.
//!
//! ```text
//! pixels --pyramid--> cells --march--> too many regions --merge--> K regions of cells
//!        --relax, level by level--> K regions of pixels --connectivity--> labels
//! ```
//!
//! Only the pyramid and the last relaxation touch every pixel, and both run on whole vectors of
//! bytes. The march and the merge cannot, but they work on cells, which are far fewer. All stages
//! take linear time.
//!
//! This file gives each stage its settings and its buffers. The algorithms are in
//! [`crate::march`] and [`crate::regions`].

mod label_maps;
mod plan;
mod pyramid;
mod seams;
mod tiles;
mod tuning;
mod window;

pub(super) use tuning::Preset;

use super::{Job, Problem};
use crate::error::Result;
use crate::image::Raster;
use crate::march::HeadStart;
use crate::parallel::Runner;
use crate::regions::{Connectivity, EvenAreas, MergePolicy, RegionGraph, Relaxation, quads};
use crate::workspace::{Arena, PerWorker};
use label_maps::LabelMaps;
use plan::Plan;
use pyramid::Pyramid;
use tiles::{TileBuffers, Tiles};
use tuning::{MOST_SWEEPS, Tuning};

/// The stages, set up for one image.
pub(super) struct Pipeline<'a> {
    problem: &'a Problem,
    tuning: Tuning<'a>,
    pub plan: Plan,
    /// The regions to make.
    count: usize,
}

/// The most that a pipeline needs, for any pixel values.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub scratch: u64,
    pub cells: usize,
    pub tiles: usize,
    pub regions: usize,
}

/// What lasts from the march to the last relaxation.
pub(super) struct Buffers<'a> {
    maps: LabelMaps<'a>,
    /// The mean of label -1 and then of each region.
    palette: &'a mut [[u8; 4]],
    /// For the march and the merge, and then for relaxing.
    scratch: &'a mut [u8],
}

/// The regions on the cells, from the march to the merge.
pub(super) struct CellRegions<'a> {
    pub labels: &'a mut [i32],
    pub graph: RegionGraph<'a>,
    tile_scratch: TileBuffers<'a>,
    palette: &'a mut [[u8; 4]],
}

/// The stages, in order. Each takes the runner of the whole job, and reports its own share. The
/// large ones are never inlined, so that they do not all take a firmware's stack at once.
impl Pipeline<'_> {
    pub fn build_pyramid<'w>(
        &self,
        pixels: &Raster<'w>,
        arena: &mut Arena<'w>,
        runner: &Runner<'_>,
    ) -> Result<Pyramid<'w>> {
        Pyramid::build(&self.plan, self.problem, pixels, arena, runner)
    }

    /// Grows regions over the cells. Parts of a mask that got no seed stay at -1.
    #[inline(never)]
    pub fn march(
        &self,
        cells: &Raster<'_>,
        CellRegions { labels, graph, tile_scratch, .. }: &mut CellRegions<'_>,
        head_start: impl HeadStart,
        runner: &Runner<'_>,
    ) -> Result<()> {
        self.tiles().march(cells, head_start, labels, graph, tile_scratch, &runner.part(0.0, 0.4))
    }

    pub fn merge_policy(&self, job: &Job<'_>, cells: &Raster<'_>) -> EvenAreas {
        job.merge_policy(cells, self.tuning.sensitivity())
    }

    /// Returns the number of regions left. In a volume with very tangled borders, or on a mask in
    /// pieces, that may still be above the count.
    pub fn merge(
        &self,
        CellRegions { labels, graph, palette, .. }: &mut CellRegions<'_>,
        policy: &mut impl MergePolicy,
        runner: &Runner<'_>,
    ) -> Result<usize> {
        graph.merge(self.count, policy, &runner.part(0.4, 0.5))?;
        graph.relabel(labels, policy);
        graph.write_palette(palette);
        Ok(graph.count())
    }

    /// Relaxes the borders of so many `regions` on each level, down to the caller's labels.
    #[inline(never)]
    pub fn relax(
        &self,
        pyramid: &Pyramid<'_>,
        regions: usize,
        Buffers { mut maps, palette, scratch }: Buffers<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let levels = self.plan.levels();
        let mut rings = self.rings_in(&mut Arena::new(scratch));
        for (index, level) in levels.iter().enumerate().rev() {
            let factors = levels.get(index + 1).map_or([1; 3], |coarser| coarser.factors);
            let cells_each = level.shape.pixels() / self.count;
            let (coarse, relaxed) = maps.for_level(index);
            let relaxation = Relaxation {
                raster: *pyramid.level(index),
                coarse,
                factors,
                regions,
                palette,
                smoothness: self.tuning.smoothness(level, cells_each),
                sweeps: self.tuning.sweeps(cells_each, factors),
            };
            let share = runner.part(0.6, if index == 0 { 0.9 } else { 0.6 });
            relaxation.run(&mut relaxed[..level.shape.pixels()], &mut rings, &share)?;
        }
        Ok(())
    }

    /// Splits the regions that a mask has cut, gives each of its islands one, and merges back down
    /// to the count. Says whether any merged.
    pub fn enforce_connectivity(
        &self,
        job: &Job<'_>,
        mut regions: usize,
        labels: &mut [i32],
        policy: &mut impl MergePolicy,
        scratch: &mut [u8],
    ) -> Result<bool> {
        if self.is_masked() {
            let connectivity = self.connectivity_in(&mut Arena::new(scratch));
            regions =
                connectivity.enforce(labels, regions, &job.raster, job.valid, job.runner.level);
        }
        let has_too_many =
            (self.is_masked() || self.problem.shape.is_volume()) && regions > self.count;
        if has_too_many {
            let mut graph = self.pixel_graph_in(&mut Arena::new(scratch));
            let runner = job.runner.part(0.95, 1.0);
            graph.merge_labels(labels, [regions, self.count], &job.raster, policy, &runner)?;
        }
        Ok(has_too_many)
    }
}

/// Setting up, and the buffers.
impl<'a> Pipeline<'a> {
    pub fn new(job: &'a Job<'_>, preset: Preset) -> Self {
        let tuning = Tuning::new(&job.problem, preset).with_noise(job.noise);
        Self::for_mask(&job.problem, tuning, job.valid, job.count)
    }

    fn for_mask(problem: &'a Problem, tuning: Tuning<'a>, valid: usize, count: usize) -> Self {
        let wanted = Plan::cells_wanted(problem.shape, valid, count, tuning.fineness());
        Self { problem, tuning, plan: Plan::new(problem.shape, problem.spacing, wanted), count }
    }

    /// A smaller mask asks for finer cells, so with a mask this covers every finer plan too.
    pub fn needs(problem: &'a Problem, preset: Preset) -> Needs {
        let mut pipeline = Self::for_mask(
            problem,
            Tuning::new(problem, preset),
            problem.shape.pixels(),
            problem.count,
        );
        let mut most = Needs::default();
        loop {
            let cells = pipeline.plan.coarsest().shape.pixels();
            most = Needs {
                scratch: most.scratch.max(pipeline.scratch_size()),
                cells: most.cells.max(cells),
                tiles: most.tiles.max(pipeline.plan.tiles()),
                regions: most.regions.max(pipeline.most_connected_regions()),
            };
            if !pipeline.is_masked() || pipeline.plan.levels().len() == 1 {
                return most;
            }
            pipeline.plan = Plan::new(problem.shape, problem.spacing, cells as u64 + 1);
        }
    }

    fn scratch_size(&self) -> u64 {
        let drawing = Arena::measure(|arena| {
            Pyramid::reserve(&self.plan, self.problem, arena);
            self.buffers_in(arena, &mut [])
        });
        if !self.is_masked() {
            return drawing;
        }
        let connecting = Arena::measure(|arena| self.connectivity_in(arena));
        drawing.max(connecting).max(Arena::measure(|arena| self.pixel_graph_in(arena)))
    }

    pub fn buffers_in<'l, 'w: 'l>(
        &self,
        arena: &mut Arena<'w>,
        labels: &'l mut [i32],
    ) -> Buffers<'l> {
        let marching = Arena::measure(|arena| {
            (self.cell_graph_in(arena), self.tile_scratch_in(arena, &mut []))
        });
        let relaxing = Arena::measure(|arena| self.rings_in(arena));
        Buffers {
            maps: LabelMaps::new_in(arena, &self.plan, labels),
            palette: arena.take_each(self.most_regions() + 1, quads(self.problem.channels)),
            scratch: arena.take_bytes(marching.max(relaxing)),
        }
    }

    pub fn cell_regions_in<'b>(&self, buffers: &'b mut Buffers<'_>) -> CellRegions<'b> {
        let (labels, idle) = buffers.maps.for_march(&self.plan);
        let arena = &mut Arena::new(buffers.scratch);
        let (graph, tile_scratch) = (self.cell_graph_in(arena), self.tile_scratch_in(arena, idle));
        CellRegions { labels, graph, tile_scratch, palette: buffers.palette }
    }

    fn cell_graph_in<'w>(&self, arena: &mut Arena<'w>) -> RegionGraph<'w> {
        let Problem { shape, channels, .. } = *self.problem;
        let spacing = self.plan.coarsest().spacing;
        RegionGraph::new_in(arena, shape, spacing, self.most_regions(), channels)
    }

    /// The march works in `idle`, the labels that no cell uses, if they have room for it.
    fn tile_scratch_in<'w>(&self, arena: &mut Arena<'w>, idle: &'w mut [i32]) -> TileBuffers<'w> {
        let workers = self.problem.workers.min(self.plan.tiles());
        let size = self.tiles().scratch_size();
        let idle_bytes = LabelMaps::idle_labels(&self.plan) as u64 * size_of::<i32>() as u64;
        let workers = match size * workers as u64 <= idle_bytes {
            true => PerWorker { bytes: bytemuck::cast_slice_mut(idle), workers },
            false => arena.take_per_worker(workers, size),
        };
        TileBuffers { workers, healing: arena.take_each(self.most_regions(), 2) }
    }

    fn rings_in<'w>(&self, arena: &mut Arena<'w>) -> PerWorker<'w> {
        let Problem { shape, channels, workers, .. } = *self.problem;
        let with_edges = self.problem.has_edges();
        let size =
            Relaxation::scratch_size(shape, channels, with_edges, self.most_regions(), MOST_SWEEPS);
        arena.take_per_worker(workers.min(Relaxation::most_workers(shape, MOST_SWEEPS)), size)
    }

    fn connectivity_in<'w>(&self, arena: &mut Arena<'w>) -> Connectivity<'w> {
        Connectivity::new_in(arena, self.problem.shape, self.most_regions(), self.count)
    }

    fn pixel_graph_in<'w>(&self, arena: &mut Arena<'w>) -> RegionGraph<'w> {
        let Problem { shape, spacing, channels, .. } = *self.problem;
        let regions =
            if self.is_masked() { self.most_connected_regions() } else { self.most_regions() };
        RegionGraph::new_in(arena, shape, spacing, regions, channels)
    }

    fn tiles(&self) -> Tiles<'_> {
        Tiles { problem: self.problem, plan: &self.plan, tuning: &self.tuning, seeds: self.seeds() }
    }

    fn seeds(&self) -> usize {
        self.tuning.seeds(self.count, self.plan.coarsest().shape.pixels())
    }

    /// Each tile rounds its share of the seeds up.
    fn most_regions(&self) -> usize {
        (self.seeds() + self.plan.tiles()).min(self.plan.coarsest().shape.pixels())
    }

    fn most_connected_regions(&self) -> usize {
        Connectivity::most_regions(self.problem.shape, self.most_regions(), self.count)
    }

    fn is_masked(&self) -> bool {
        cfg!(feature = "masks") && self.problem.masked
    }
}
