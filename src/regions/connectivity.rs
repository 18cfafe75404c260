//! Makes regions connected again after a mask's fine detail has cut them.
//!
//! Cells know only their valid share, so a region may be in pieces among the pixels, and an island
//! may have no region at all.
//!
//! 1. Find the connected pieces. Each label keeps its largest. Other pieces become regions of their
//!    own if they are large, and are otherwise unlabelled.
//! 2. Grow the regions over the unlabelled pixels, breadth first.
//! 3. Give each island that none has reached a new region.
//!
//! The caller then merges back down to the count. Step 1 works on runs of labels, and the others
//! touch only the few unlabelled pixels.

use super::Pieces;
use super::flood::{fill_unlabelled, label_islands};
use crate::image::{Raster, Shape};
use crate::workspace::Arena;
use fearless_simd::Level;

pub(crate) struct Connectivity<'a> {
    /// Links between runs, and later the queue of a flood.
    links: &'a mut [i32],
    /// The area of each label's largest piece.
    largest: &'a mut [u32],
    target: usize,
}

impl<'a> Connectivity<'a> {
    /// The most regions that up to `regions` can become, to be merged.
    pub fn most_regions(shape: Shape, regions: usize, target: usize) -> usize {
        (regions + 2 * target).min(shape.pixels())
    }

    /// Room for up to `regions`, on the way to `target`.
    pub fn new_in(arena: &mut Arena<'a>, shape: Shape, regions: usize, target: usize) -> Self {
        Self { links: arena.take(shape.pixels()), largest: arena.take(regions), target }
    }

    /// Takes `regions`, none empty but some in pieces, that may leave valid pixels at -1. Makes
    /// them connected ones that cover the mask, which has `valid` pixels in no more pieces than
    /// the target. New regions follow the old ones. Returns the number of all.
    pub fn enforce(
        mut self,
        labels: &mut [i32],
        regions: usize,
        raster: &Raster<'_>,
        valid: usize,
        level: Level,
    ) -> usize {
        let shape = raster.shape();
        let count = self.split(labels, shape, regions, valid.div_ceil(4 * self.target), level);
        let unreached = fill_unlabelled(labels, raster.mask(), shape, self.links, level);
        label_islands(labels, raster.mask(), shape, self.links, [count, unreached])
    }

    /// Leaves each label its largest piece. Up to the target of other pieces become new regions if
    /// they have `min_area`, and the rest -1. Returns the number of regions.
    fn split(
        &mut self,
        labels: &mut [i32],
        shape: Shape,
        regions: usize,
        min_area: usize,
        level: Level,
    ) -> usize {
        let pieces = Pieces::find(labels, shape, self.links, level);
        self.largest.fill(0);
        let mut found = 0;
        pieces.for_each(|label, area| {
            found += 1;
            self.largest[label as usize] = self.largest[label as usize].max(area as u32);
        });
        if found == regions {
            return regions;
        }
        let mut count = regions;
        pieces.repaint(|label, area| {
            if self.largest[label as usize] == area as u32 {
                self.largest[label as usize] = 0;
                label
            } else if area >= min_area && count < regions + self.target {
                count += 1;
                count as i32 - 1
            } else {
                -1
            }
        });
        count
    }
}
