//! Marches over the cells in independent tiles, and fills the region graph.
//!
//! A march jumps about in its arrays, so it is fast only while they fit the second-level cache.
//! Each tile is therefore copied out, seeded in proportion to its valid cells, and marched alone.
//! Then the [seams](super::seams) are healed, and the borders are scanned tile by tile. Tiles depend
//! only on the plan, so threads change no label.

use super::plan::Plan;
use super::seams::{Healer, Marched, NO_SEED};
use super::tuning::Tuning;
use super::window::Window;
use crate::error::Result;
use crate::image::{Block, Raster, Shape};
use crate::march::{Claim, HeadStart, LoadedTile, seeds};
use crate::methods::Problem;
use crate::parallel::Runner;
use crate::regions::{Means, RegionGraph, SharedMeans, shifted};
use crate::workspace::{Arena, PerWorker, shareable};
use core::sync::atomic::{AtomicI32, Ordering};
use fearless_simd::Level;

/// How far a window reaches from its seam, in spacings between seeds. Few regions are longer.
const SEAM_REACH: f32 = 2.7;

/// The march over the coarsest level of a plan.
pub(super) struct Tiles<'a> {
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub tuning: &'a Tuning<'a>,
    /// In all tiles together.
    pub seeds: usize,
}

pub(super) struct TileBuffers<'a> {
    pub workers: PerWorker<'a>,
    /// Two elements for each region, which healing needs.
    pub healing: &'a mut [i32],
}

/// One tile's task.
struct Tile<'a> {
    block: Block,
    valid: usize,
    first_region: usize,
    /// These two have an element for each region that it may have.
    means: Means<'a>,
    seeds: &'a mut [i32],
}

fn valid_in(cells: &Raster<'_>, block: Block) -> usize {
    let Some(mask) = cells.mask() else { return block.shape.pixels() };
    let in_row = |[y, z]: [usize; 2]| {
        let row = &mask[cells.shape().index(block.at([0, y, z]))..][..block.shape.width];
        row.iter().map(|&share| u32::from(share != 0)).sum::<u32>() as usize
    };
    block.rows().map(in_row).sum()
}

impl Tiles<'_> {
    /// The scratch that each worker needs.
    pub fn scratch_size(&self) -> u64 {
        let size = |shape: Shape, regions: usize| {
            let block = Block::whole(shape);
            Arena::measure(|arena| {
                Healer::new_in(arena, regions, self.problem.channels);
                match self.problem.shape.is_volume() {
                    true => _ = self.window_in::<3>(arena, block),
                    false => _ = self.window_in::<2>(arena, block),
                }
            })
        };
        let reach = self.seam_reach();
        let windows = (0..3)
            .filter(|&axis| self.plan.seams(axis) > 0)
            .map(|axis| size(self.plan.largest_window(axis, reach), self.most_healed(axis, reach)));
        windows.fold(size(self.plan.largest_tile(), 0), u64::max)
    }

    fn window_in<'w, const AXES: usize>(
        &self,
        arena: &mut Arena<'w>,
        block: Block,
    ) -> Window<'w, AXES> {
        Window::new_in(arena, block, self.problem, self.plan, self.tuning)
    }

    /// In cells, and short enough that a window takes no more room than a tile may.
    fn seam_reach(&self) -> usize {
        if self.plan.tiles() == 1 {
            return 0;
        }
        let (cells, axes) = (self.plan.coarsest().shape.pixels(), self.problem.shape.axes() as u32);
        let is_far = |reach: &usize| {
            reach.saturating_pow(axes) as f32 * self.seeds as f32
                >= cells as f32 * (0..axes).map(|_| SEAM_REACH).product::<f32>()
        };
        let most = self.plan.largest_tile().sides().into_iter().fold(2, usize::max) / 2;
        let fills_room = |reach: &usize| {
            let mut windows = (0..3)
                .filter(|&axis| self.plan.seams(axis) > 0)
                .map(|axis| self.plan.largest_window(axis, reach + 1));
            windows.any(|window| window.pixels() > self.plan.room_for_cells())
        };
        (1..most).find(|reach| is_far(reach) || fills_room(reach)).unwrap_or(most)
    }

    /// A region beside a seam mostly has two or more of the cells there. Any beyond this number stay
    /// as they are.
    fn most_healed(&self, axis: usize, reach: usize) -> usize {
        let window = self.plan.largest_window(axis, reach);
        (window.pixels() / window.sides()[axis]).min(self.seeds + self.plan.tiles())
    }

    /// Each tile, with its valid cells and its share of the seeds.
    fn shares<'s>(
        &'s self,
        cells: &'s Raster<'_>,
    ) -> impl ExactSizeIterator<Item = (Block, usize, usize)> + Clone + Send + 's {
        let all_valid = valid_in(cells, Block::whole(cells.shape())) as u64;
        (0..self.plan.tiles()).map(move |index| {
            let block = self.plan.tile(index);
            let valid = valid_in(cells, block);
            let seeds = (valid as u64 * self.seeds as u64).div_ceil(all_valid) as usize;
            (block, valid, seeds.min(valid))
        })
    }

    /// Labels the cells and starts `graph`.
    pub fn march(
        &self,
        cells: &Raster<'_>,
        mut head_start: impl HeadStart,
        labels: &mut [i32],
        graph: &mut RegionGraph<'_>,
        TileBuffers { workers, healing }: &mut TileBuffers<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let (seeds, places) = healing.split_at_mut(healing.len() / 2);
        let (shares, shared) = (self.shares(cells), shareable(labels));
        let (mut means, mut unused_seeds, mut regions) = (graph.means(), &mut *seeds, 0);
        let tiles = shares.clone().map(|(block, valid, share)| {
            let seeds = unused_seeds.split_off_mut(..share).unwrap_or_default();
            let tile =
                Tile { block, valid, first_region: regions, means: means.split_off(share), seeds };
            regions += share;
            (tile, head_start.split_off(block.shape.pixels(), share))
        });
        runner.part(0.0, 0.8).for_each(tiles, workers, |(tile, mut head_start), scratch| {
            let march = if cells.shape().is_volume() {
                Self::march_tile::<3>
            } else {
                Self::march_tile::<2>
            };
            march(self, cells, tile, &mut head_start, shared, scratch, runner.level);
            Ok(())
        })?;

        places.fill(0);
        let means = SharedMeans::new(graph.means());
        let marched = Marched { cells, labels: shared, means, seeds, places: shareable(places) };
        self.heal_seams(&marched, workers, &runner.part(0.8, 0.8))?;

        let blocks = shares.map(|(block, _, share)| (block, share));
        graph.scan_blocks(labels, regions, cells, blocks, workers, &runner.part(0.8, 1.0))
    }

    fn march_tile<const AXES: usize>(
        &self,
        cells: &Raster<'_>,
        Tile { block, valid, first_region, mut means, seeds }: Tile<'_>,
        head_start: &mut dyn HeadStart,
        labels: &[AtomicI32],
        scratch: &mut [u8],
        level: Level,
    ) {
        let mut window = self.window_in::<AXES>(&mut Arena::new(scratch), block);
        window.load(cells, level);
        means.clear();
        let (samples, front) = (&window.samples, &mut window.front);
        let all = means.first(seeds.len());
        let claim = head_start.claim(LoadedTile { block, valid, samples, front, means: all });
        seeds.fill(NO_SEED);
        self.place_seeds(&mut window, &claim, &mut seeds[claim.regions..][..claim.seeds]);
        window.march(means, level);
        for [vertex, cell] in window.rows(cells) {
            let row = &window.front.labels[vertex..][..block.shape.width];
            for (label, &local) in labels[cell..].iter().zip(row) {
                label.store(shifted(local, first_region as i32), Ordering::Relaxed);
            }
        }
    }

    /// Starts the front from the rim of what is claimed, and from seeds among the other cells.
    /// Leaves the seeds' cells in `seeds`.
    fn place_seeds<const AXES: usize>(
        &self,
        Window { block, grid, front, .. }: &mut Window<'_, AXES>,
        claim: &Claim<'_>,
        seeds: &mut [i32],
    ) {
        let (vertices, cells) = (bytemuck::cast_slice_mut(seeds), self.plan.coarsest().shape);
        seeds::spread(grid, front.open, claim.open, vertices);
        if self.tuning.seeds_the_rim() && claim.regions == 0 {
            let is_rim = |axis: usize| {
                [block.range(axis).start == 0, block.range(axis).end == cells.sides()[axis]]
            };
            seeds::draw_to_rim(grid, front.open, claim.open, [0, 1, 2].map(is_rim), vertices);
        }
        for &cell in claim.rim {
            front.open[cell as usize] = 1;
            front.seed(cell, front.labels[cell as usize] as usize, 0.0);
        }
        let delay = self.tuning.seed_delay(vertices.len());
        for (index, seed) in vertices.iter_mut().enumerate() {
            front.seed(*seed, claim.regions + index, delay * index as f32);
            *seed = cells.index(block.at(grid.position(*seed))) as u32;
        }
    }

    #[inline(never)]
    fn heal_seams(
        &self,
        marched: &Marched<'_>,
        workers: &mut PerWorker<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        if !self.tuning.heals_seams() {
            return Ok(());
        }
        let reach = self.seam_reach();
        for axis in 0..self.problem.shape.axes() {
            runner.for_each(0..self.plan.seams(axis), workers, |index, scratch| {
                let ([core, block], arena) =
                    (self.plan.seam(axis, index, reach), &mut Arena::new(scratch));
                let healer =
                    Healer::new_in(arena, self.most_healed(axis, reach), self.problem.channels);
                match self.problem.shape.is_volume() {
                    true => healer.heal(
                        marched,
                        self.window_in::<3>(arena, block),
                        (core, axis),
                        runner.level,
                    ),
                    false => healer.heal(
                        marched,
                        self.window_in::<2>(arena, block),
                        (core, axis),
                        runner.level,
                    ),
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
