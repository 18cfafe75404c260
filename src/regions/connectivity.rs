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
use super::scan::BLOCK;
use crate::image::{Raster, Shape};
use crate::workspace::Arena;
use fearless_simd::{Level, dispatch};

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
        let mask = raster.mask().unwrap_or_default();
        let unlabelled = dispatch!(level, _simd => list_unlabelled(labels, mask, self.links));
        flood(labels, mask, shape, count, self.links, unlabelled)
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

#[inline(always)]
fn is_unlabelled(label: i32, valid: u8) -> bool {
    (label < 0) & (valid != 0)
}

/// Lists the valid pixels at -1, and returns their number.
#[inline(always)]
fn list_unlabelled(labels: &[i32], mask: &[u8], list: &mut [i32]) -> usize {
    let mut count = 0;
    for (block, (labels, mask)) in labels.chunks(BLOCK).zip(mask.chunks(BLOCK)).enumerate() {
        let flags = labels.iter().zip(mask).map(|(&label, &valid)| is_unlabelled(label, valid));
        if flags.clone().fold(false, |any, unlabelled| any | unlabelled) {
            for (pixel, unlabelled) in (block * BLOCK..).zip(flags) {
                list[count] = pixel as i32;
                count += usize::from(unlabelled);
            }
        }
    }
    count
}

/// Grows the `count` regions over the `unlabelled` pixels that `queue` starts with, breadth first.
/// Islands that none reaches become new regions. Returns the number of regions.
fn flood(
    labels: &mut [i32],
    mask: &[u8],
    shape: Shape,
    mut count: usize,
    queue: &mut [i32],
    unlabelled: usize,
) -> usize {
    let neighbours = |pixel: usize| {
        let position = shape.position(pixel);
        (0..shape.axes())
            .flat_map(move |axis| {
                let (at, step) = (position[axis], shape.steps()[axis]);
                [
                    (at > 0).then(|| pixel - step),
                    (at + 1 < shape.sides()[axis]).then_some(pixel + step),
                ]
            })
            .flatten()
    };
    // Each queued pixel is labelled, and passes its label on. Returns how many were queued.
    let spread = |labels: &mut [i32], queue: &mut [i32], mut queued: usize| {
        let mut next = 0;
        while next < queued {
            let pixel = queue[next] as usize;
            for neighbour in neighbours(pixel) {
                if is_unlabelled(labels[neighbour], mask[neighbour]) {
                    (labels[neighbour], queue[queued]) = (labels[pixel], neighbour as i32);
                    queued += 1;
                }
            }
            next += 1;
        }
        queued
    };

    // The rim is listed before any of it is labelled, so that no label runs ahead.
    let mut rim = 0;
    for index in 0..unlabelled {
        queue[rim] = queue[index];
        rim += usize::from(neighbours(queue[rim] as usize).any(|neighbour| labels[neighbour] >= 0));
    }
    for &pixel in &queue[..rim] {
        let first =
            neighbours(pixel as usize).map(|neighbour| labels[neighbour]).find(|&label| label >= 0);
        labels[pixel as usize] = first.unwrap_or(-1);
    }
    let mut unreached = unlabelled - spread(labels, queue, rim);
    let mut pixel = 0;
    while unreached > 0 {
        if is_unlabelled(labels[pixel], mask[pixel]) {
            (labels[pixel], queue[0]) = (count as i32, pixel as i32);
            unreached -= spread(labels, queue, 1);
            count += 1;
        }
        pixel += 1;
    }
    count
}
