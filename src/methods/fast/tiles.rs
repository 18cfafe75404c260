//! Marches over the cells in independent tiles, and gathers the region graph.

use super::plan::Plan;
use super::recipe::Recipe;
use super::tuning::Tuning;
use crate::error::Result;
use crate::image::{Raster, Shape};
use crate::march::{ColourPotential, Front, Grid, GuidedPotential, Potential, Samples, seeds};
use crate::methods::Problem;
use crate::parallel::Runner;
use crate::regions::pair_table::{LEAST_SLOTS, PairTable};
use crate::regions::{Border, BorderScan, Means, RegionGraph, shifted};
use crate::track::claim_kept_cells;
use crate::workspace::{Arena, PerWorker, shareable};
use core::sync::atomic::{AtomicI32, Ordering};
use fearless_simd::{dispatch, prelude::*};

/// The march over the coarsest level of a plan.
pub(super) struct Tiles<'a> {
    pub recipe: &'a Recipe<'a>,
    pub cells: Raster<'a>,
    /// In a video, the old label that each cell keeps.
    pub kept: Option<&'a [i32]>,
    /// Whether to spend all the room that kept regions leave on seeds, however few cells are left.
    pub eager: bool,
}

/// A tile, with its part of the graph.
struct Tile<'a> {
    corner: [usize; 3],
    shape: Shape,
    valid: usize,
    first_region: usize,
    means: Means<'a>,
    origins: &'a mut [i32],
    borders: &'a mut [Border],
    slots: &'a mut [u32],
}

struct Scratch<'a> {
    front: Front<'a>,
    samples: Samples<'a>,
    edges: Option<Samples<'a>>,
    claimed: &'a mut [u32],
}

impl<'a> Scratch<'a> {
    fn carve<const AXES: usize>(
        arena: &mut Arena<'a>,
        grid: &Grid<AXES>,
        problem: &Problem,
    ) -> Self {
        let Problem { channels, tracking, .. } = *problem;
        let front = Front::carve(arena, grid, grid.shape.pixels(), Tuning::new(problem).buckets());
        Self {
            front,
            samples: Samples::carve(arena, grid, channels),
            edges: problem.has_edges().then(|| Samples::carve(arena, grid, AXES)),
            claimed: arena.take(if tracking { grid.shape.pixels() + 1 } else { 0 }),
        }
    }
}

impl Tiles<'_> {
    /// The scratch that each worker needs.
    pub fn scratch_size(plan: &Plan, problem: &Problem) -> u64 {
        let tile = plan.largest_tile();
        Arena::measure(|arena| match plan.coarsest().shape.is_volume() {
            true => Scratch::carve(arena, &Grid::<3>::new(tile, [1.0; 3]), problem),
            false => Scratch::carve(arena, &Grid::<2>::new(tile, [1.0; 3]), problem),
        })
    }

    /// Labels the cells and starts `graph`. Parts of a mask that got no seed stay at -1.
    pub fn march(
        mut self,
        labels: &mut [i32],
        graph: &mut RegionGraph<'_>,
        scratch: &mut PerWorker<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        // Where old regions were lost, too few may result: then seed more, and at last start afresh.
        loop {
            self.march_once(labels, graph, scratch, runner)?;
            if graph.count >= self.recipe.count || self.kept.is_none() {
                return Ok(());
            }
            (self.kept, self.eager) = (self.kept.filter(|_| !self.eager), true);
        }
    }

    fn march_once(
        &self,
        labels: &mut [i32],
        graph: &mut RegionGraph<'_>,
        scratch: &mut PerWorker<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let plan = &self.recipe.plan;
        let all_seeds = self.recipe.seeds() as u64;
        let shape = self.cells.shape();
        let valid = self.valid_in([0; 3], shape);
        let borders_each = RegionGraph::borders_each(shape);
        let mut means = graph.means.first(graph.means.areas.len());
        let mut borders = &mut *graph.borders;
        let mut slots = &mut *graph.slots;
        let mut regions = 0;
        graph.origins.fill(-1);
        let mut origins = &mut *graph.origins;
        let tiles = (0..plan.tiles()).map(|index| {
            let (corner, shape) = plan.tile(index);
            let in_tile = self.valid_in(corner, shape);
            let seeds = ((in_tile as u64 * all_seeds).div_ceil(valid as u64) as usize).min(in_tile);
            regions += seeds;
            Tile {
                corner,
                shape,
                valid: in_tile,
                first_region: regions - seeds,
                means: means.split_off(seeds),
                origins: origins.split_off_mut(..seeds).unwrap_or_default(),
                borders: borders.split_off_mut(..seeds * borders_each).unwrap_or_default(),
                slots: slots
                    .split_off_mut(..seeds * borders_each * LEAST_SLOTS)
                    .unwrap_or_default(),
            }
        });
        let shared = shareable(labels);
        runner.for_each(tiles, scratch, |tile, scratch| {
            match shape.is_volume() {
                true => dispatch!(runner.level, simd => self.march_tile::<_, 3>(simd, tile, shared, scratch)),
                false => dispatch!(runner.level, simd => self.march_tile::<_, 2>(simd, tile, shared, scratch)),
            }
            Ok(())
        })?;

        let borders = &mut graph.borders[..regions * borders_each];
        let mut used = 0;
        for index in 0..borders.len() {
            let is_used = borders[index].length > 0.0;
            borders[used] = borders[index];
            used += usize::from(is_used);
        }
        let table = PairTable::new(&mut borders[used..], graph.slots);
        let mut seams = BorderScan::new(table, &self.cells, plan.coarsest().spacing);
        dispatch!(runner.level, simd => self.add_seams(simd, labels, &mut seams));
        let used = used + seams.table.used;
        graph.start(regions, used);
        Ok(())
    }

    fn first_of_row(&self, corner: [usize; 3], [y, z]: [usize; 2]) -> usize {
        self.cells.shape().index([corner[0], corner[1] + y, corner[2] + z])
    }

    fn valid_in(&self, corner: [usize; 3], tile: Shape) -> usize {
        let Some(mask) = self.cells.mask() else { return tile.pixels() };
        let in_row = |row: usize| {
            mask[self.first_of_row(corner, [row % tile.height, row / tile.height])..][..tile.width]
                .iter()
                .map(|&share| u32::from(share != 0))
                .sum::<u32>() as usize
        };
        (0..tile.rows()).map(in_row).sum()
    }

    #[inline(always)]
    fn march_tile<S: Simd, const AXES: usize>(
        &self,
        simd: S,
        mut tile: Tile<'_>,
        labels: &[AtomicI32],
        scratch: &mut [u8],
    ) {
        let level = self.recipe.plan.coarsest();
        let grid = Grid::<AXES>::new(tile.shape, level.spacing.map(|step| step / level.finest()));
        let Scratch { mut front, mut samples, edges, claimed } =
            Scratch::carve(&mut Arena::new(scratch), &grid, self.recipe.problem);
        samples.load(&grid, &self.cells, tile.corner, &mut front);

        self.seed_tile(&grid, &mut tile, &samples, &mut front, claimed);

        let samples = &*samples.values;
        let means = tile.means;
        let floor = self.recipe.tuning.floor();
        if let (true, Some(mut edges), Some(planes)) =
            (cfg!(feature = "accurate"), edges, &self.cells.edges)
        {
            edges.copy(&grid, planes, tile.corner);
            let inner = ColourPotential::<false> { samples, means, floor };
            finish(simd, &mut front, &grid, GuidedPotential { inner, grid, edges: edges.values });
        } else if means.quads == 1 || !cfg!(feature = "formats") {
            finish(simd, &mut front, &grid, ColourPotential::<true> { samples, means, floor });
        } else {
            finish(simd, &mut front, &grid, ColourPotential::<false> { samples, means, floor });
        }

        let (local, slots) = front.into_labels();
        let row = |[y, z]: [usize; 2]| &local[grid.vertex([0, y, z])..][..tile.shape.width];
        let slots = if slots.len() > tile.slots.len() { slots } else { tile.slots };
        let table = PairTable::new(tile.borders, slots);
        let mut scan = BorderScan::new(table, &self.cells, level.spacing);
        scan.first_region = tile.first_region as u32;
        scan.add_box(simd, tile.corner, tile.shape, row);
        let used = scan.table.used;
        tile.borders[used..].fill(Border::default());
        for ([y, z], _) in grid.rows() {
            let first = self.first_of_row(tile.corner, [y, z]);
            for (label, &local) in labels[first..].iter().zip(row([y, z])) {
                label.store(shifted(local, tile.first_region as i32), Ordering::Relaxed);
            }
        }
    }

    /// Starts the front from the cells that keep their label, and from new seeds among the rest.
    #[inline(always)]
    fn seed_tile<const AXES: usize>(
        &self,
        grid: &Grid<AXES>,
        tile: &mut Tile<'_>,
        samples: &Samples<'_>,
        front: &mut Front<'_>,
        claimed: &mut [u32],
    ) {
        let tuning = &self.recipe.tuning;
        tile.means.clear();
        let mut regions = 0;
        let mut open = tile.valid;
        let mut rim = &[][..];
        let mut seeds = tile.means.areas.len();
        if let Some(kept) = self.kept.filter(|_| cfg!(feature = "video")) {
            let kept = |at| &kept[self.first_of_row(tile.corner, at)..][..tile.shape.width];
            let taken;
            (regions, taken, rim) = claim_kept_cells(
                grid,
                samples,
                kept,
                front,
                &mut tile.means,
                tile.origins,
                claimed,
            );
            open -= taken;
            let share =
                if self.eager { open } else { (open * seeds).div_ceil(tile.valid.max(1)).max(8) };
            seeds = share.min(open).min(seeds - regions);
        }
        // The seeds borrow an array that is not in use yet.
        let seeds = &mut tile.slots[..seeds];
        seeds::spread(grid, front.open, open, seeds);
        if tuning.hugs_rims() && regions == 0 {
            seeds::draw_to_rim(grid, front.open, open, seeds);
        }
        for &cell in rim {
            front.open[cell as usize] = 1;
            front.seed(cell, front.labels[cell as usize] as usize, 0.0);
        }
        // On a regular grid, a head start for earlier seeds gives tied cells to one side.
        let lag =
            if tuning.hugs_rims() { 0.0 } else { 0.4 * tuning.floor() / seeds.len().max(1) as f32 };
        for (region, &seed) in (regions..).zip(&*seeds) {
            front.seed(seed, region, lag * (region - regions) as f32);
        }
    }

    /// Adds the pairs of cells that lie in different tiles.
    #[inline(always)]
    fn add_seams<S: Simd>(&self, simd: S, labels: &[i32], seams: &mut BorderScan<'_>) {
        let plan = &self.recipe.plan;
        let shape = self.cells.shape();
        for (corner, tile) in (0..plan.tiles()).map(|index| plan.tile(index)) {
            for axis in (0..shape.axes()).filter(|&axis| corner[axis] > 0) {
                let (mut start, mut face) = (corner, tile.sides());
                (start[axis], face[axis]) = (corner[axis] - 1, 1);
                for row in 0..face[1] * face[2] {
                    let start = [start[0], start[1] + row % face[1], start[2] + row / face[1]];
                    let sides = [0, shape.steps()[axis]]
                        .map(|step| &labels[shape.index(start) + step..][..face[0]]);
                    seams.add_pairs(simd, start, axis, sides);
                }
            }
        }
    }
}

#[inline(always)]
fn finish<S: Simd, const AXES: usize>(
    simd: S,
    front: &mut Front<'_>,
    grid: &Grid<AXES>,
    mut potential: impl Potential,
) {
    simd.vectorize(
        #[inline(always)]
        || front.advance(simd, grid, &mut potential, usize::MAX),
    );
}
