//! The coarse-to-fine stages that `fast`, `accurate` and video are recipes over.
//!
//! ```text
//! pixels --pyramid--> cells --grow, relax--> too many regions --merge--> K regions of cells
//!        --relax, level by level--> K regions of pixels --connectivity--> labels
//! ```
//!
//! Only the pyramid and the last relaxation touch every pixel. They and the growth run on whole
//! vectors. The merge cannot, but it works on regions, which are far fewer. All stages take linear
//! time.
//!
//! This file gives each stage its settings and its buffers. The algorithms are in
//! [`crate::regions`].

mod label_maps;
mod plan;
mod pyramid;
mod tuning;

pub(super) use tuning::Preset;

use super::{Job, Problem};
use crate::error::Result;
use crate::image::Raster;
use crate::parallel::Runner;
use crate::regions::{
    Connectivity, EvenAreas, HeadStart, Means, MergePolicy, RegionGraph, Relaxation, Sites, quads,
    round_means,
};
use crate::workspace::{Arena, PerWorker};
use label_maps::LabelMaps;
use plan::{Level, Plan};
use pyramid::Pyramid;
use tuning::{MOST_SWEEPS, Relaxing, Tuning};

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
    pub regions: usize,
}

/// The regions on the cells before the merge.
pub(super) struct Grown {
    regions: usize,
    /// What their borders need.
    relaxing: Relaxing,
}

/// What lasts from the growth to the last relaxation.
pub(super) struct Buffers<'a> {
    maps: LabelMaps<'a>,
    /// The mean of label -1 and then of each region.
    palette: &'a mut [[u8; 4]],
    /// Each stage lays it out anew.
    scratch: &'a mut [u8],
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
    ///
    /// `head_start` fills a map of the cells with some first regions, or -1, and gets another such
    /// map as scratch.
    #[inline(never)]
    pub fn grow(
        &self,
        cells: &Raster<'_>,
        Buffers { maps, scratch, .. }: &mut Buffers<'_>,
        head_start: impl FnOnce(&mut [i32], &mut [i32]) -> HeadStart,
        runner: &Runner<'_>,
    ) -> Result<Grown> {
        let Level { shape, spacing, .. } = *self.plan.coarsest();
        let (labels, spare) = maps.for_level(self.plan.levels().len());
        let (labels, spare) = (&mut labels[..shape.pixels()], &mut spare[..shape.pixels()]);
        let costs = self.costs_in(&mut Arena::new(scratch));
        let start = head_start(labels, spare);

        let valid = cells.valid();
        let open = valid - start.cells;
        start.mark_open(labels, cells.mask(), costs);
        let sites = Sites { shape, spacing, steps: shape.steps(), open: costs, count: open };
        let seeds = start.seeds(open, [self.count, self.seeds()]);
        let positions = bytemuck::cast_slice_mut(&mut spare[..seeds]);
        sites.spread(positions);
        let to_rim = self.tuning.seeds_the_rim() && start.regions == 0;
        sites.plant(positions, start.regions, to_rim, labels);

        let voronoi = self.tuning.voronoi(self.plan.coarsest(), valid / self.seeds());
        voronoi.grow(cells, labels, spare, costs, &runner.part(0.0, 0.2))?;
        let relaxing = self.tuning.relaxing_grown(self.plan.coarsest(), start, open);
        Ok(Grown { regions: start.regions + seeds, relaxing })
    }

    pub fn merge_policy(&self, job: &Job<'_>, cells: &Raster<'_>) -> EvenAreas {
        job.merge_policy(cells, self.tuning.sensitivity())
    }

    /// Relaxes the borders of the regions that have grown, and merges them. Returns the number
    /// left. In a volume with very tangled borders, or on a mask in pieces, that may still be above
    /// the count.
    pub fn merge(
        &self,
        cells: &Raster<'_>,
        Grown { regions, relaxing }: Grown,
        buffers: &mut Buffers<'_>,
        policy: &mut impl MergePolicy,
        runner: &Runner<'_>,
    ) -> Result<usize> {
        let (index, channels) = (self.plan.levels().len(), self.problem.channels);
        let mut means = Means::new_in(&mut Arena::new(buffers.scratch), regions, channels);
        let grown = &buffers.maps.for_level(index).0[..cells.shape().pixels()];
        means.measure(grown, &cells.features, runner.level);
        buffers.palette[..quads(channels)].fill([u8::MAX; 4]);
        round_means(means.colours, &mut buffers.palette[quads(channels)..]);
        self.relax_level(cells, [index, regions], relaxing, buffers, &runner.part(0.2, 0.3))?;

        let (spare, labels) = buffers.maps.for_level(index);
        let labels = &mut labels[..cells.shape().pixels()];
        let graph = self.cell_graph_in(&mut Arena::new(buffers.scratch));
        let mut graph = graph.with_spare(bytemuck::cast_slice_mut(spare));
        graph.scan(labels, regions, cells, runner.level);
        graph.merge(self.count, policy, &runner.part(0.4, 0.5))?;
        graph.relabel(labels, policy);
        graph.write_palette(buffers.palette);
        Ok(graph.count())
    }

    /// The labels of the cells, after the merge.
    pub fn merged<'b>(&self, buffers: &'b mut Buffers<'_>) -> &'b [i32] {
        &buffers.maps.for_level(self.plan.levels().len()).1[..self.plan.coarsest().shape.pixels()]
    }

    /// Relaxes the borders of so many `regions` on each level, down to the caller's labels.
    pub fn relax(
        &self,
        pyramid: &Pyramid<'_>,
        regions: usize,
        mut buffers: Buffers<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let levels = self.plan.levels();
        (0..levels.len()).rev().try_for_each(|index| {
            let share = runner.part(0.6, if index == 0 { 0.9 } else { 0.6 });
            let relaxing = self.tuning.relaxing_merged(&levels[index], levels.get(index + 1));
            self.relax_level(pyramid.level(index), [index, regions], relaxing, &mut buffers, &share)
        })
    }

    /// An `index` past the coarsest level stands for its cells before the merge.
    #[inline(never)]
    fn relax_level(
        &self,
        raster: &Raster<'_>,
        [index, regions]: [usize; 2],
        Relaxing { smoothness, sweeps }: Relaxing,
        Buffers { maps, palette, scratch }: &mut Buffers<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let factors = self.plan.levels().get(index + 1).map_or([1; 3], |coarser| coarser.factors);
        let (coarse, relaxed) = maps.for_level(index);
        let relaxed = &mut relaxed[..raster.shape().pixels()];
        if sweeps == 0 {
            relaxed.copy_from_slice(&coarse[..relaxed.len()]);
            return Ok(());
        }
        let relaxation =
            Relaxation { raster: *raster, coarse, factors, regions, palette, smoothness, sweeps };
        let mut rings = self.rings_in(&mut Arena::new(scratch));
        relaxation.run(relaxed, &mut rings, runner)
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
        let tuning = Tuning::new(&job.problem, preset, job.count).with_noise(job.noise);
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
            Tuning::new(problem, preset, problem.count),
            problem.shape.pixels(),
            problem.count,
        );
        let mut most = Needs::default();
        loop {
            let cells = pipeline.plan.coarsest().shape.pixels();
            most = Needs {
                scratch: most.scratch.max(pipeline.scratch_size()),
                cells: most.cells.max(cells),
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
        let stages = [
            Arena::measure(|arena| self.costs_in(arena)),
            Arena::measure(|arena| self.cell_graph_in(arena)),
            Arena::measure(|arena| self.rings_in(arena)),
        ];
        Buffers {
            maps: LabelMaps::new_in(arena, &self.plan, labels),
            palette: arena.take_each(self.seeds() + 1, quads(self.problem.channels)),
            scratch: arena.take_bytes(stages.into_iter().fold(0, u64::max)),
        }
    }

    fn costs_in<'w>(&self, arena: &mut Arena<'w>) -> &'w mut [u8] {
        arena.take_each(self.plan.coarsest().shape.pixels(), self.problem.shape.axes())
    }

    fn cell_graph_in<'w>(&self, arena: &mut Arena<'w>) -> RegionGraph<'w> {
        let Problem { shape, channels, .. } = *self.problem;
        let spacing = self.plan.coarsest().spacing;
        RegionGraph::new_in(arena, shape, spacing, self.seeds(), channels)
    }

    fn rings_in<'w>(&self, arena: &mut Arena<'w>) -> PerWorker<'w> {
        let Problem { shape, channels, workers, .. } = *self.problem;
        let with_edges = self.problem.has_edges();
        let size = Relaxation::scratch_size(shape, channels, with_edges, self.seeds(), MOST_SWEEPS);
        arena.take_per_worker(workers.min(Relaxation::most_workers(shape, MOST_SWEEPS)), size)
    }

    fn connectivity_in<'w>(&self, arena: &mut Arena<'w>) -> Connectivity<'w> {
        Connectivity::new_in(arena, self.problem.shape, self.seeds(), self.count)
    }

    fn pixel_graph_in<'w>(&self, arena: &mut Arena<'w>) -> RegionGraph<'w> {
        let Problem { shape, spacing, channels, .. } = *self.problem;
        let regions = if self.is_masked() { self.most_connected_regions() } else { self.seeds() };
        RegionGraph::new_in(arena, shape, spacing, regions, channels)
    }

    /// The most regions that grow on the cells.
    pub fn seeds(&self) -> usize {
        let cells = self.plan.coarsest().shape.pixels();
        self.tuning.seeds(self.count, cells).min(cells)
    }

    fn most_connected_regions(&self) -> usize {
        Connectivity::most_regions(self.problem.shape, self.seeds(), self.count)
    }

    fn is_masked(&self) -> bool {
        cfg!(feature = "masks") && self.problem.masked
    }
}
