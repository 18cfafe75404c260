//! The plan and the settings for one image, and the buffers that they need.

use super::plan::{Level, Plan};
use super::tiles::Tiles;
use super::tuning::{MOST_SWEEPS, Tuning};
use crate::image::{Cells, PlanesMut};
use crate::methods::Problem;
use crate::regions::{Mender, RegionGraph, Relaxation, quads};
use crate::workspace::{Arena, PerWorker};

pub(super) struct Recipe<'a> {
    pub problem: &'a Problem,
    pub tuning: Tuning<'a>,
    pub plan: Plan,
    pub count: usize,
}

/// What lasts from the march to the last relaxation.
pub(super) struct Buffers<'a> {
    /// The label maps of the levels alternate between this and the caller's labels.
    pub spare_labels: &'a mut [i32],
    pub palette: &'a mut [[u8; 4]],
    /// In a video, the march's cells with their noise held still.
    pub held: Option<PlanesMut<'a>>,
    /// Those cells sharpened, unless they are pixels.
    pub sharp: Option<PlanesMut<'a>>,
    /// For the march and the merge, and then for relaxing.
    pub stages: &'a mut [u8],
}

impl<'a> Recipe<'a> {
    pub fn new(problem: &'a Problem, valid: usize, count: usize) -> Self {
        let tuning = Tuning::new(problem);
        let wanted = Plan::cells_wanted(problem.shape, valid, count, tuning.fineness());
        Self { problem, tuning, plan: Plan::new(problem.shape, problem.spacing, wanted), count }
    }

    /// The recipe for every mask there can be. A smaller one asks for finer cells.
    pub fn for_any_mask(problem: &'a Problem) -> impl Iterator<Item = Self> {
        core::iter::successors(
            Some(Self::new(problem, problem.shape.pixels(), problem.count)),
            |recipe| {
                let finer = recipe.plan.coarsest().shape.pixels() as u64 + 1;
                let refines = recipe.is_masked() && recipe.plan.levels().len() > 1;
                refines.then(|| Self {
                    plan: Plan::new(problem.shape, problem.spacing, finer),
                    ..*recipe
                })
            },
        )
    }

    pub fn seeds(&self) -> usize {
        self.tuning.seeds(self.count, self.plan.coarsest().shape.pixels())
    }

    pub fn most_regions(&self) -> usize {
        (self.seeds() + self.plan.tiles()).min(self.plan.coarsest().shape.pixels())
    }

    pub fn most_mended(&self) -> usize {
        Mender::most_regions(self.problem.shape, self.most_regions(), self.count)
    }

    pub fn scratch_size(&self) -> u64 {
        let drawing = Arena::measure(|arena| {
            for level in 1..self.plan.levels().len() {
                self.carve_cells(arena, level);
            }
            self.carve_buffers(arena)
        });
        if !self.is_masked() {
            return drawing;
        }
        let mending = Arena::measure(|arena| self.carve_mender(arena));
        drawing.max(mending).max(Arena::measure(|arena| self.carve_last_graph(arena)))
    }

    pub fn carve_cells<'w>(&self, arena: &mut Arena<'w>, level: usize) -> Cells<'w> {
        let Level { shape, factors, .. } = self.plan.levels()[level];
        let problem = self.problem;
        Cells::carve(arena, shape, factors, problem.channels, problem.has_edges(), problem.masked)
    }

    pub fn carve_buffers<'w>(&self, arena: &mut Arena<'w>) -> Buffers<'w> {
        let levels = self.plan.levels();
        let cells = self.plan.coarsest().shape;
        let channels = self.problem.channels;
        let marching =
            Arena::measure(|arena| (self.carve_graph(arena), self.carve_tiles(arena, &mut [])));
        let relaxing = Arena::measure(|arena| self.carve_rings(arena));
        Buffers {
            spare_labels: arena.take(levels[1.min(levels.len() - 1)].shape.pixels()),
            palette: arena.take_each(self.most_regions() + 1, quads(self.problem.channels)),
            held: self.problem.tracking.then(|| PlanesMut::carve(arena, cells, channels)),
            sharp: (levels.len() > 1).then(|| PlanesMut::carve(arena, cells, channels)),
            stages: arena.take_bytes(marching.max(relaxing)),
        }
    }

    pub fn carve_graph<'w>(&self, arena: &mut Arena<'w>) -> RegionGraph<'w> {
        RegionGraph::carve(arena, self.problem.shape, self.most_regions(), self.problem.channels)
    }

    /// The workers' scratch for the march. It is in `idle`, the labels that no cell uses, if it fits.
    pub fn carve_tiles<'w>(&self, arena: &mut Arena<'w>, idle: &'w mut [i32]) -> PerWorker<'w> {
        let workers = self.problem.workers.min(self.plan.tiles());
        let size = Tiles::scratch_size(&self.plan, self.problem);
        let shared = self.plan.levels().len().is_multiple_of(2);
        let idle_labels = self.problem.shape.pixels()
            - if shared { self.plan.coarsest().shape.pixels() } else { 0 };
        if size * workers as u64 <= idle_labels as u64 * size_of::<i32>() as u64 {
            return PerWorker { bytes: bytemuck::cast_slice_mut(idle), workers };
        }
        arena.take_per_worker(workers, size)
    }

    pub fn carve_rings<'w>(&self, arena: &mut Arena<'w>) -> PerWorker<'w> {
        let Problem { shape, channels, workers, .. } = *self.problem;
        let with_edges = self.problem.has_edges();
        let size =
            Relaxation::scratch_size(shape, channels, with_edges, self.most_regions(), MOST_SWEEPS);
        arena.take_per_worker(workers.min(Relaxation::most_workers(shape, MOST_SWEEPS)), size)
    }

    pub fn carve_mender<'w>(&self, arena: &mut Arena<'w>) -> Mender<'w> {
        Mender::carve(arena, self.problem.shape, self.most_regions(), self.count)
    }

    /// For merging what is too many after relaxing and mending.
    pub fn carve_last_graph<'w>(&self, arena: &mut Arena<'w>) -> RegionGraph<'w> {
        let regions = if self.is_masked() { self.most_mended() } else { self.most_regions() };
        RegionGraph::carve(arena, self.problem.shape, regions, self.problem.channels)
    }

    fn is_masked(&self) -> bool {
        cfg!(feature = "masks") && self.problem.masked
    }
}
