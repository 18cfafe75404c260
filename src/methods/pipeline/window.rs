//! One march over a box of cells: a tile, or a window across a seam.

use super::plan::Plan;
use super::tuning::Tuning;
use crate::image::{Block, Raster};
use crate::march::{ColourPotential, Front, Grid, GuidedPotential, Potential, Samples};
use crate::methods::Problem;
use crate::regions::Means;
use crate::workspace::Arena;
use fearless_simd::{Level, dispatch};

/// A box of cells, copied out so that its march stays in cache.
pub(super) struct Window<'a, const AXES: usize> {
    pub block: Block,
    pub grid: Grid<AXES>,
    pub front: Front<'a>,
    pub samples: Samples<'a>,
    edges: Option<Samples<'a>>,
    floor: f32,
}

impl<'a, const AXES: usize> Window<'a, AXES> {
    pub fn new_in(
        arena: &mut Arena<'a>,
        block: Block,
        problem: &Problem,
        plan: &Plan,
        tuning: &Tuning<'_>,
    ) -> Self {
        let level = plan.coarsest();
        let grid = Grid::new(block.shape, level.spacing.map(|step| step / level.finest()));
        Self {
            block,
            grid,
            front: Front::new_in(arena, &grid, block.shape.pixels(), tuning.buckets()),
            samples: Samples::new_in(arena, &grid, problem.channels),
            edges: problem.has_edges().then(|| Samples::new_in(arena, &grid, AXES)),
            floor: tuning.floor(),
        }
    }

    /// Copies its part of `cells`, and leaves the front open on the valid ones.
    pub fn load(&mut self, cells: &Raster<'_>, level: Level) {
        let (grid, corner) = (&self.grid, self.block.corner);
        dispatch!(level, _simd => {
            self.samples.load(grid, cells, corner, &mut self.front);
            if let (true, Some(edges), Some(planes)) =
                (cfg!(feature = "accurate"), &mut self.edges, &cells.edges)
            {
                edges.copy(grid, planes, corner);
            }
        });
    }

    /// Grows the seeded front over all open cells, and keeps the `means` of its regions.
    pub fn march(&mut self, means: Means<'_>, level: Level) {
        let Self { grid, front, floor, .. } = self;
        let (samples, grid, floor) = (&*self.samples.values, *grid, *floor);
        if let Some(edges) = self.edges.as_ref().filter(|_| cfg!(feature = "accurate")) {
            let inner = ColourPotential::<false> { samples, means, floor };
            finish(level, front, &grid, GuidedPotential { inner, grid, edges: edges.values });
        } else if means.quads == 1 || !cfg!(feature = "formats") {
            finish(level, front, &grid, ColourPotential::<true> { samples, means, floor });
        } else {
            finish(level, front, &grid, ColourPotential::<false> { samples, means, floor });
        }
    }

    /// For each row, its first vertex here and its first cell in the whole level.
    pub fn rows(&self, cells: &Raster<'_>) -> impl Iterator<Item = [usize; 2]> + use<AXES> {
        let (grid, block, shape) = (self.grid, self.block, cells.shape());
        block.rows().map(move |[y, z]| [grid.vertex([0, y, z]), shape.index(block.at([0, y, z]))])
    }
}

#[inline(never)]
fn finish<const AXES: usize>(
    level: Level,
    front: &mut Front<'_>,
    grid: &Grid<AXES>,
    mut potential: impl Potential,
) {
    dispatch!(level, simd => front.advance(simd, grid, &mut potential, usize::MAX));
}
