//! The region graph: regions, their borders, and which have been merged.

use super::pair_table::{LEAST_SLOTS, PairTable};
use super::{Border, BorderScan, Means, MergeCost};
use crate::error::Result;
use crate::image::{Raster, Shape};
use crate::parallel::Runner;
use crate::workspace::Arena;
use fearless_simd::dispatch;

pub(crate) struct RegionGraph<'a> {
    pub means: Means<'a>,
    pub borders: &'a mut [Border],
    /// Scratch for a [`PairTable`] of all the borders.
    pub slots: &'a mut [u32],
    /// The size of the pixels that `scan` reads.
    pub spacing: [f32; 3],
    /// The regions numbered, merged or not.
    pub numbered: usize,
    /// The regions left.
    pub count: usize,
    /// The borders in use.
    pub used: usize,
    /// Empty, or in a video the old label that each region carries on, or -1.
    pub origins: &'a mut [i32],
    /// A region with a lower number that each has joined, or itself.
    pub(super) parents: &'a mut [u32],
    /// For each border, the bucket of its cost as of the last round of merging.
    pub(super) buckets: &'a mut [u8],
    /// Whether each took part in a merge in this round.
    pub(super) changed: &'a mut [u8],
}

impl<'a> RegionGraph<'a> {
    /// The borders to carve for each region. Connected regions in a plane never have more. In a
    /// volume they seldom do, and those that were dropped are found by a further scan.
    pub fn borders_each(shape: Shape) -> usize {
        if shape.is_volume() { 9 } else { 3 }
    }

    pub fn carve(arena: &mut Arena<'a>, shape: Shape, regions: usize, channels: usize) -> Self {
        let borders = regions * Self::borders_each(shape);
        Self {
            means: Means::carve(arena, regions, channels),
            borders: arena.take(borders),
            slots: arena.take_each(borders, LEAST_SLOTS),
            spacing: [1.0; 3],
            numbered: 0,
            count: 0,
            used: 0,
            origins: &mut [],
            parents: arena.take(regions),
            buckets: arena.take(borders),
            changed: arena.take(regions),
        }
    }

    /// Starts afresh with `regions` whose means are known, and the first `used` borders. Those
    /// without an area do not count.
    pub fn start(&mut self, regions: usize, used: usize) {
        let count = self.means.areas[..regions].iter().filter(|&&area| area > 0).count();
        (self.numbered, self.count, self.used) = (regions, count, used);
        (0..).zip(&mut self.parents[..regions]).for_each(|(region, parent)| *parent = region);
    }

    /// Starts from a dense map of `regions` connected regions, none of them empty. Says whether
    /// there was room for all their borders.
    pub fn scan(
        &mut self,
        labels: &[i32],
        regions: usize,
        raster: &Raster<'_>,
        runner: &Runner<'_>,
    ) -> bool {
        let shape = raster.shape();
        dispatch!(runner.level, simd => self.means.first(regions).measure(simd, labels, &raster.features));
        let borders = &mut self.borders[..regions * Self::borders_each(shape)];
        let mut scan = BorderScan::new(PairTable::new(borders, self.slots), raster, self.spacing);
        let row = |[y, z]: [usize; 2]| &labels[shape.index([0, y, z])..][..shape.width];
        dispatch!(runner.level, simd => scan.add_box(simd, [0; 3], shape, row));
        let PairTable { used, dropped, .. } = scan.table;
        self.start(regions, used);
        dropped == 0
    }

    /// The region that one has become part of.
    #[inline(always)]
    pub(super) fn find(&mut self, mut region: u32) -> u32 {
        while self.parents[region as usize] != region {
            let grandparent = self.parents[self.parents[region as usize] as usize];
            (self.parents[region as usize], region) = (grandparent, grandparent);
        }
        region
    }

    /// Numbers the regions left from 0, in `labels` and in the means. The borders are spent.
    pub fn relabel(&mut self, labels: &mut [i32]) {
        let mut count = 0;
        for region in 0..self.numbered {
            let parent = self.parents[region] as usize;
            self.parents[region] = if parent == region { count } else { self.parents[parent] };
            if parent == region && self.means.areas[region] > 0 {
                self.means.renumber(region, count as usize);
                if self.is_tracking() {
                    self.origins[count as usize] = self.origins[region];
                }
                count += 1;
            }
        }
        if self.is_tracking() {
            self.restore_old_labels(count as usize);
        }
        for label in labels {
            *label = self.parents.get(*label as usize).map_or(-1, |&number| number as i32);
        }
        self.start(count as usize, 0);
    }

    /// Merges the `regions` of a dense label map down to `target`, or to one for each piece of
    /// its mask if that is more.
    pub fn merge_labels(
        &mut self,
        labels: &mut [i32],
        mut regions: usize,
        target: usize,
        raster: &Raster<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        while regions > target {
            self.scan(labels, regions, raster, runner);
            if self.used == 0 {
                break;
            }
            self.merge(target, MergeCost::new(raster, 1.0), runner, &mut |_| {})?;
            self.relabel(labels);
            regions = self.count;
        }
        Ok(())
    }
}
