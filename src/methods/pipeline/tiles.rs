//! Marches over the cells in independent tiles, and fills the region graph.
//!
//! A march jumps about in its arrays, so it is fast only while they fit the second-level cache.
//! Each tile is therefore copied out, seeded in proportion to its valid cells, and marched alone.
//! Its borders are scanned while its labels are still in cache, and those across the seams at the
//! end. Tiles depend only on the plan, so threads change no label.

use super::plan::Plan;
use super::tuning::Tuning;
use crate::error::Result;
use crate::image::{Raster, Shape};
use crate::march::{
    Claim, ColourPotential, Front, Grid, GuidedPotential, HeadStart, LoadedTile, Potential,
    Samples, seeds,
};
use crate::methods::Problem;
use crate::parallel::Runner;
use crate::regions::{BorderScan, GraphPart, RegionGraph, shifted};
use crate::workspace::{Arena, PerWorker, shareable};
use core::sync::atomic::{AtomicI32, Ordering};
use fearless_simd::{dispatch, prelude::*};

/// The march over the coarsest level of a plan.
pub(super) struct Tiles<'a> {
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub tuning: &'a Tuning<'a>,
    /// In all tiles together.
    pub seeds: usize,
}

/// One tile's task.
struct Tile<'a> {
    cells: &'a Raster<'a>,
    corner: [usize; 3],
    shape: Shape,
    valid: usize,
    graph: GraphPart<'a>,
    head_start: &'a mut dyn HeadStart,
    /// Those of all the cells.
    labels: &'a [AtomicI32],
}

struct Scratch<'a> {
    front: Front<'a>,
    samples: Samples<'a>,
    edges: Option<Samples<'a>>,
    seeds: &'a mut [u32],
}

/// The index among all cells of the first one in a tile's row.
fn first_of_row(cells: &Raster<'_>, corner: [usize; 3], [y, z]: [usize; 2]) -> usize {
    cells.shape().index([corner[0], corner[1] + y, corner[2] + z])
}

fn valid_in(cells: &Raster<'_>, corner: [usize; 3], tile: Shape) -> usize {
    let Some(mask) = cells.mask() else { return tile.pixels() };
    let in_row = |row: usize| {
        let first = first_of_row(cells, corner, [row % tile.height, row / tile.height]);
        mask[first..][..tile.width].iter().map(|&share| u32::from(share != 0)).sum::<u32>() as usize
    };
    (0..tile.rows()).map(in_row).sum()
}

impl Tiles<'_> {
    /// The scratch that each worker needs.
    pub fn scratch_size(&self) -> u64 {
        let tile = self.plan.largest_tile();
        Arena::measure(|arena| match self.problem.shape.is_volume() {
            true => self.scratch_in(arena, &Grid::<3>::new(tile, [1.0; 3])),
            false => self.scratch_in(arena, &Grid::<2>::new(tile, [1.0; 3])),
        })
    }

    fn scratch_in<'w, const AXES: usize>(
        &self,
        arena: &mut Arena<'w>,
        grid: &Grid<AXES>,
    ) -> Scratch<'w> {
        Scratch {
            front: Front::new_in(arena, grid, grid.shape.pixels(), self.tuning.buckets()),
            samples: Samples::new_in(arena, grid, self.problem.channels),
            edges: self.problem.has_edges().then(|| Samples::new_in(arena, grid, AXES)),
            seeds: arena.take(self.seeds.min(grid.shape.pixels())),
        }
    }

    /// Labels the cells and starts `graph`.
    pub fn march(
        &self,
        cells: &Raster<'_>,
        mut head_start: impl HeadStart,
        labels: &mut [i32],
        graph: &mut RegionGraph<'_>,
        scratch: &mut PerWorker<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let all_valid = valid_in(cells, [0; 3], cells.shape()) as u64;
        let mut rest = graph.parts();
        let tiles = (0..self.plan.tiles()).map(|index| {
            let (corner, shape) = self.plan.tile(index);
            let valid = valid_in(cells, corner, shape);
            let seeds =
                ((valid as u64 * self.seeds as u64).div_ceil(all_valid) as usize).min(valid);
            let head_start = head_start.split_off(shape.pixels(), seeds);
            (corner, shape, valid, rest.split_off(seeds), head_start)
        });
        let shared = shareable(labels);
        runner.for_each(tiles, scratch, |(corner, shape, valid, graph, mut own), scratch| {
            let tile =
                Tile { cells, corner, shape, valid, graph, head_start: &mut own, labels: shared };
            self.march_tile(tile, scratch, runner);
            Ok(())
        })?;
        let regions = rest.first_region();
        graph.join_parts(regions, cells, |scan| self.add_seams(labels, scan, runner));
        Ok(())
    }

    fn march_tile(&self, tile: Tile<'_>, scratch: &mut [u8], runner: &Runner<'_>) {
        match self.problem.shape.is_volume() {
            true => dispatch!(runner.level, simd => self.march_grid::<_, 3>(simd, tile, scratch)),
            false => dispatch!(runner.level, simd => self.march_grid::<_, 2>(simd, tile, scratch)),
        }
    }

    #[inline(always)]
    fn march_grid<S: Simd, const AXES: usize>(&self, simd: S, tile: Tile<'_>, scratch: &mut [u8]) {
        let Tile { cells, corner, shape, valid, mut graph, head_start, labels } = tile;
        let level = self.plan.coarsest();
        let grid = Grid::<AXES>::new(shape, level.spacing.map(|step| step / level.finest()));
        let Scratch { mut front, mut samples, edges, seeds } =
            self.scratch_in(&mut Arena::new(scratch), &grid);
        samples.load(&grid, cells, corner, &mut front);

        graph.means().clear();
        let means = graph.means();
        let loaded =
            LoadedTile { corner, shape, valid, samples: &samples, front: &mut front, means };
        let claim = head_start.claim(loaded);
        self.place_seeds(&grid, &claim, &mut front, seeds);

        let (samples, means, floor) = (&*samples.values, graph.means(), self.tuning.floor());
        if let (true, Some(mut edges), Some(planes)) =
            (cfg!(feature = "accurate"), edges, &cells.edges)
        {
            edges.copy(&grid, planes, corner);
            let inner = ColourPotential::<false> { samples, means, floor };
            finish(simd, &mut front, &grid, GuidedPotential { inner, grid, edges: edges.values });
        } else if means.quads == 1 || !cfg!(feature = "formats") {
            finish(simd, &mut front, &grid, ColourPotential::<true> { samples, means, floor });
        } else {
            finish(simd, &mut front, &grid, ColourPotential::<false> { samples, means, floor });
        }

        let (local, spare) = front.into_labels();
        let row = |[y, z]: [usize; 2]| &local[grid.vertex([0, y, z])..][..shape.width];
        let first_region = graph.first_region() as i32;
        graph.scan_borders(
            cells,
            spare,
            #[inline(always)]
            |scan| scan.add_box(simd, corner, shape, row),
        );
        for (at, _) in grid.rows() {
            for (label, &local) in labels[first_of_row(cells, corner, at)..].iter().zip(row(at)) {
                label.store(shifted(local, first_region), Ordering::Relaxed);
            }
        }
    }

    /// Starts the front from the rim of what is claimed, and from seeds among the other cells.
    #[inline(always)]
    fn place_seeds<const AXES: usize>(
        &self,
        grid: &Grid<AXES>,
        claim: &Claim<'_>,
        front: &mut Front<'_>,
        seeds: &mut [u32],
    ) {
        let seeds = &mut seeds[..claim.seeds];
        seeds::spread(grid, front.open, claim.open, seeds);
        if self.tuning.seeds_the_rim() && claim.regions == 0 {
            seeds::draw_to_rim(grid, front.open, claim.open, seeds);
        }
        for &cell in claim.rim {
            front.open[cell as usize] = 1;
            front.seed(cell, front.labels[cell as usize] as usize, 0.0);
        }
        let delay = self.tuning.seed_delay(seeds.len());
        for (index, &seed) in seeds.iter().enumerate() {
            front.seed(seed, claim.regions + index, delay * index as f32);
        }
    }

    /// Adds the pairs of cells that lie in different tiles.
    fn add_seams(&self, labels: &[i32], seams: &mut BorderScan<'_>, runner: &Runner<'_>) {
        let shape = self.plan.coarsest().shape;
        for (corner, tile) in (0..self.plan.tiles()).map(|index| self.plan.tile(index)) {
            for axis in (0..shape.axes()).filter(|&axis| corner[axis] > 0) {
                let (mut start, mut face) = (corner, tile.sides());
                (start[axis], face[axis]) = (corner[axis] - 1, 1);
                dispatch!(runner.level, simd => for row in 0..face[1] * face[2] {
                    let start = [start[0], start[1] + row % face[1], start[2] + row / face[1]];
                    let sides = [0, shape.steps()[axis]]
                        .map(|step| &labels[shape.index(start) + step..][..face[0]]);
                    seams.add_pairs(simd, start, axis, sides);
                });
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
