//! Restores the promises to labels that were drawn without regard to a mask's fine detail.

use super::Pieces;
use super::scan::BLOCK;
use crate::image::{Raster, Shape};
use crate::workspace::Arena;
use fearless_simd::{Level, dispatch};

pub(crate) struct Mender<'a> {
    /// Links between runs, and later the queue of a flood.
    links: &'a mut [i32],
    /// The area of each label's largest piece.
    largest: &'a mut [u32],
    target: usize,
}

impl<'a> Mender<'a> {
    /// The most regions that mending up to `regions` can leave to be merged.
    pub fn most_regions(shape: Shape, regions: usize, target: usize) -> usize {
        (regions + 2 * target).min(shape.pixels())
    }

    /// Room to mend up to `regions`, on the way to `target`.
    pub fn carve(arena: &mut Arena<'a>, shape: Shape, regions: usize, target: usize) -> Self {
        Self { links: arena.take(shape.pixels()), largest: arena.take(regions), target }
    }

    /// Takes `regions`, none empty but some in pieces, that may leave valid pixels at -1. Makes
    /// them connected ones that cover the mask, which has `valid` pixels in no more pieces than
    /// the target. New regions follow the old ones. Returns the number of all.
    pub fn mend(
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
        let bare = dispatch!(level, _simd => list_bare(labels, mask, self.links));
        flood(labels, mask, shape, count, self.links, bare)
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
fn is_bare(label: i32, valid: u8) -> bool {
    (label < 0) & (valid != 0)
}

/// Lists the valid pixels at -1, and returns their number.
#[inline(always)]
fn list_bare(labels: &[i32], mask: &[u8], list: &mut [i32]) -> usize {
    let mut count = 0;
    for (block, (labels, mask)) in labels.chunks(BLOCK).zip(mask.chunks(BLOCK)).enumerate() {
        let flags = labels.iter().zip(mask).map(|(&label, &valid)| is_bare(label, valid));
        if flags.clone().fold(false, |any, bare| any | bare) {
            for (pixel, bare) in (block * BLOCK..).zip(flags) {
                list[count] = pixel as i32;
                count += usize::from(bare);
            }
        }
    }
    count
}

/// Grows the `count` regions over the `bare` pixels that `queue` starts with, breadth first.
/// Islands that none reaches become new regions. Returns the number of regions.
fn flood(
    labels: &mut [i32],
    mask: &[u8],
    shape: Shape,
    mut count: usize,
    queue: &mut [i32],
    bare: usize,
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
                if is_bare(labels[neighbour], mask[neighbour]) {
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
    for index in 0..bare {
        queue[rim] = queue[index];
        rim += usize::from(neighbours(queue[rim] as usize).any(|neighbour| labels[neighbour] >= 0));
    }
    for &pixel in &queue[..rim] {
        let first =
            neighbours(pixel as usize).map(|neighbour| labels[neighbour]).find(|&label| label >= 0);
        labels[pixel as usize] = first.unwrap_or(-1);
    }
    let mut unreached = bare - spread(labels, queue, rim);
    let mut pixel = 0;
    while unreached > 0 {
        if is_bare(labels[pixel], mask[pixel]) {
            (labels[pixel], queue[0]) = (count as i32, pixel as i32);
            unreached -= spread(labels, queue, 1);
            count += 1;
        }
        pixel += 1;
    }
    count
}
