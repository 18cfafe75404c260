//! Makes the regions of a label map connected, and merges the small ones.

use super::{LabelMap, count_regions};
use crate::error::{Result, Status};
use crate::image::Shape;
use crate::regions::scan::differences;
use crate::regions::{Forest, Pieces};
use crate::simd::Vectors;
use crate::workspace::{self, Arena};
use fearless_simd::{Simd, dispatch};

/// Pieces that have been merged. Each array has room for a piece at every pixel.
struct Groups<'a> {
    forest: Forest<'a>,
    /// For each small group, the neighbour that leads a Boyer-Moore vote along its border, or -1.
    candidates: &'a mut [i32],
    /// By how many votes it leads.
    leads: &'a mut [u32],
}

impl<'a> Groups<'a> {
    fn new_in(arena: &mut Arena<'a>, shape: Shape) -> Self {
        let pixels = shape.pixels();
        Self {
            forest: Forest(arena.take(pixels)),
            candidates: arena.take(pixels),
            leads: arena.take(pixels),
        }
    }

    #[inline(always)]
    fn is_small(&self, piece: usize, min_area: usize) -> bool {
        self.forest.area(piece).is_some_and(|area| area < min_area)
    }

    #[inline(always)]
    fn vote<S: Simd>(&mut self, simd: S, pieces: &LabelMap<'_>, min_area: usize) {
        self.candidates[..pieces.count].fill(-1);
        self.leads[..pieces.count].fill(0);
        for row in 0..pieces.shape.rows() {
            for axis in 0..3 {
                let (near, far) = (pieces.row(row), pieces.after(row, axis));
                for x in differences(simd, near, far) {
                    if near[x] | far[x] < 0 {
                        continue;
                    }
                    let a = self.forest.root(near[x] as usize);
                    let b = self.forest.root(far[x] as usize);
                    for (group, neighbour) in [(a, b as i32), (b, a as i32)] {
                        if a != b && self.is_small(group, min_area) {
                            let candidate = &mut self.candidates[group];
                            let lead = &mut self.leads[group];
                            *candidate = if *lead == 0 { neighbour } else { *candidate };
                            *lead = if *candidate == neighbour { *lead + 1 } else { *lead - 1 };
                        }
                    }
                }
            }
        }
    }

    /// Joins each small group to its candidate, and says whether any that grew is still small.
    /// Each call at least doubles the area of the smallest group that has a neighbour.
    fn merge(&mut self, count: usize, min_area: usize) -> bool {
        for piece in 0..count {
            let Ok(candidate) = usize::try_from(self.candidates[piece]) else { continue };
            let group = self.forest.root(piece);
            let other = self.forest.root(candidate);
            if group != other && self.is_small(group, min_area) {
                self.forest.join(group, other);
            }
        }
        (0..count).any(|piece| self.candidates[piece] >= 0 && self.is_small(piece, min_area))
    }

    /// Numbers the groups of `count` pieces in `labels`, and returns how many there are.
    fn relabel(mut self, labels: &mut [i32], count: usize) -> usize {
        let mut groups = 0;
        for piece in 0..count {
            self.forest.name(piece, |_| {
                groups += 1;
                groups as i32 - 1
            });
        }
        let numbers = &self.forest.0[..count];
        if groups < count {
            for label in labels {
                *label = numbers.get(*label as usize).copied().unwrap_or(-1);
            }
        }
        groups
    }
}

/// The workspace for [`repair`].
pub fn repair_workspace_size(shape: Shape) -> Result<usize> {
    shape.check()?;
    workspace::size(|arena| Groups::new_in(arena, shape))
}

/// Makes each connected piece of the dense `labels` a region, merges the small ones, and
/// returns the number of regions. They are numbered from 0 in the order of their first pixels.
///
/// A piece is small under `min_area` pixels, or under `min_percent` (up to 100) of the valid pixels
/// over one more than the largest label, as in OpenCV's `enforceLabelConnectivity`. It joins the
/// neighbour along more than half of its border, or else some other neighbour. Only a piece that
/// the mask cuts off stays small. Masked pixels stay -1.
pub fn repair(
    labels: &mut [i32],
    shape: Shape,
    min_area: usize,
    min_percent: usize,
    workspace: &mut [u8],
) -> Result<usize> {
    let needed = repair_workspace_size(shape)?;
    Status::Length.unless(labels.len() == shape.pixels())?;
    Status::Option.unless(min_percent <= 100)?;
    let given = LabelMap { labels, shape, count: count_regions(labels)? };
    let valid = if min_percent > 0 { given.valid_pixels() as u64 } else { 0 };
    let share = valid * min_percent as u64 / (100 * given.count.max(1) as u64);
    let min_area = min_area.max(share as usize);

    let mut groups = Groups::new_in(&mut Arena::checked(workspace, needed)?, shape);
    let level = Vectors::Best.level();
    let count = Pieces::find(labels, shape, groups.candidates, level)
        .number(|piece, area| groups.forest.plant(piece, area));
    let pieces = LabelMap { labels, shape, count };
    let mut unfinished = (0..count).any(|piece| groups.is_small(piece, min_area));
    while unfinished {
        dispatch!(level, simd => groups.vote(simd, &pieces, min_area));
        unfinished = groups.merge(count, min_area);
    }
    Ok(groups.relabel(labels, count))
}
