//! Restores the promises to labels that were drawn without regard to a mask's fine detail.

use super::RegionGraph;
use super::pieces::Pieces;
use crate::error::Result;
use crate::image::{Raster, Shape};
use crate::parallel::Runner;
use crate::workspace::Arena;

pub(crate) struct Mender<'a> {
    /// Links between runs, and later the queue of a flood.
    links: &'a mut [i32],
    /// The root and the area of each label's largest piece.
    largest: &'a mut [[u32; 2]],
    pub graph: RegionGraph<'a>,
}

impl<'a> Mender<'a> {
    /// The most regions that there can be while mending `regions` into `target`.
    pub fn most_regions(shape: Shape, (regions, target): (usize, usize)) -> usize {
        (regions + 2 * target).min(shape.pixels())
    }

    /// Room to mend up to `regions` into `target`.
    pub fn carve(
        arena: &mut Arena<'a>,
        shape: Shape,
        (regions, target): (usize, usize),
        channels: usize,
    ) -> Self {
        let most = Self::most_regions(shape, (regions, target));
        Self {
            links: arena.take(shape.pixels()),
            largest: arena.take(regions),
            graph: RegionGraph::carve(arena, shape, most, channels),
        }
    }

    /// Takes at least `target` regions, none empty but some in pieces, that may leave valid pixels
    /// at -1. Makes them exactly `target` connected ones that cover the mask, which has `valid`
    /// pixels in no more pieces than that. Says whether the labels were numbered anew.
    pub fn mend(
        mut self,
        labels: &mut [i32],
        (regions, target): (usize, usize),
        (raster, valid): (&Raster<'_>, usize),
        runner: &Runner<'_>,
    ) -> Result<bool> {
        let shape = raster.shape();
        let mut count =
            self.split(labels, shape, (regions, regions + target), valid.div_ceil(4 * target));
        self.graph.origins.iter_mut().skip(regions).for_each(|origin| *origin = -1);
        runner.report(0.4)?;
        if let Some(mask) = raster.mask {
            count = flood(labels, mask, shape, count, self.links);
        }
        self.graph.merge_labels(labels, (count, target), raster, &runner.part(0.6, 1.0))?;
        Ok(count > target)
    }

    /// Leaves each label its largest piece. Other pieces of `min_area` or more become new regions,
    /// up to `most` in all, and the rest -1. Returns the number of regions.
    fn split(
        &mut self,
        labels: &mut [i32],
        shape: Shape,
        (mut count, most): (usize, usize),
        min_area: usize,
    ) -> usize {
        let (mut pieces, largest) =
            (Pieces::find(labels, -1, shape, self.links), &mut *self.largest);
        largest.fill([0; 2]);
        pieces.repaint(labels, (-1, shape.width), |_, run| {
            if run.area as u32 > largest[run.value as usize][1] {
                largest[run.value as usize] = [run.root as u32, run.area as u32];
            }
            run.value
        });
        pieces.repaint(labels, (-1, shape.width), |labels, run| {
            if run.start != run.root {
                labels[run.root]
            } else if largest[run.value as usize][0] as usize == run.root {
                run.value
            } else if run.area >= min_area && count < most {
                count += 1;
                count as i32 - 1
            } else {
                -1
            }
        });
        count
    }
}

/// Grows the `count` regions over the valid pixels at -1, breadth first. Islands that none
/// reaches become new regions. Returns the number of regions.
fn flood(
    labels: &mut [i32],
    mask: &[u8],
    shape: Shape,
    mut count: usize,
    queue: &mut [i32],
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
    let is_bare = |labels: &[i32], pixel: usize| (labels[pixel] < 0) & (mask[pixel] != 0);
    // Each queued pixel is labelled, and passes its label on.
    let spread = |labels: &mut [i32], queue: &mut [i32], mut queued: usize| {
        let mut next = 0;
        while next < queued {
            let pixel = queue[next] as usize;
            for neighbour in neighbours(pixel) {
                if is_bare(labels, neighbour) {
                    (labels[neighbour], queue[queued]) = (labels[pixel], neighbour as i32);
                    queued += 1;
                }
            }
            next += 1;
        }
    };

    // The rim is listed before any of it is labelled, so that no label runs ahead.
    let (mut rim, mut bare) = (0, 0);
    for pixel in (0..labels.len()).filter(|&pixel| is_bare(labels, pixel)) {
        queue[rim] = pixel as i32;
        rim += usize::from(neighbours(pixel).any(|neighbour| labels[neighbour] >= 0));
        bare += 1;
    }
    for &pixel in &queue[..rim] {
        let first =
            neighbours(pixel as usize).map(|neighbour| labels[neighbour]).find(|&label| label >= 0);
        labels[pixel as usize] = first.unwrap_or(-1);
    }
    spread(labels, queue, rim);
    for pixel in 0..if bare > rim { labels.len() } else { 0 } {
        if is_bare(labels, pixel) {
            (labels[pixel], queue[0]) = (count as i32, pixel as i32);
            spread(labels, queue, 1);
            count += 1;
        }
    }
    count
}
