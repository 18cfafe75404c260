//! Makes the regions of a label map connected, and merges the small ones.

use super::scan::differences;
use super::{LabelMap, count_regions};
use crate::error::{Result, Status};
use crate::image::Shape;
use crate::regions::pieces::Pieces;
use crate::simd::Vectors;
use crate::workspace::{Arena, addressable};
use fearless_simd::{Simd, dispatch};

/// The area under which [`repair`] merges a piece: the larger of the two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MinArea {
    /// In pixels.
    pub pixels: usize,
    /// Up to 100 percent of the mean area, as in OpenCV's `enforceLabelConnectivity`. The mean is
    /// the number of valid pixels over one more than the largest label.
    pub percent: usize,
}

/// Pieces that have been merged. Each array has room for a piece at every pixel.
struct Groups<'a> {
    /// For each piece, an earlier one of its group, or minus the group's area.
    parents: &'a mut [i32],
    /// For each small group, the neighbour that leads a Boyer-Moore vote along its border, or -1.
    candidates: &'a mut [i32],
    /// By how many votes it leads.
    leads: &'a mut [u32],
}

impl<'a> Groups<'a> {
    fn carve(arena: &mut Arena<'a>, shape: Shape) -> Self {
        let pixels = shape.pixels();
        Self {
            parents: arena.take(pixels),
            candidates: arena.take(pixels),
            leads: arena.take(pixels),
        }
    }

    /// Gives each piece its own label and group, and returns their number.
    fn split(&mut self, labels: &mut [i32], shape: Shape) -> usize {
        let (mut pieces, mut count) = (Pieces::find(labels, -1, shape, self.candidates), 0);
        pieces.repaint(labels, (-1, shape.width), |labels, run| {
            if run.start != run.root {
                return labels[run.root];
            }
            self.parents[count] = -(run.area as i32);
            count += 1;
            count as i32 - 1
        });
        count
    }

    #[inline(always)]
    fn find(&mut self, mut piece: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.parents[piece]) {
            let Ok(grandparent) = usize::try_from(self.parents[parent]) else { return parent };
            (self.parents[piece], piece) = (grandparent as i32, grandparent);
        }
        piece
    }

    #[inline(always)]
    fn is_small(&self, piece: usize, min_area: usize) -> bool {
        self.parents[piece] < 0 && (self.parents[piece].unsigned_abs() as usize) < min_area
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
                    let (a, b) = (self.find(near[x] as usize), self.find(far[x] as usize));
                    for (group, neighbour) in [(a, b as i32), (b, a as i32)] {
                        if a != b && self.is_small(group, min_area) {
                            let (candidate, lead) =
                                (&mut self.candidates[group], &mut self.leads[group]);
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
            let (group, other) = (self.find(piece), self.find(candidate));
            if group != other && self.is_small(group, min_area) {
                self.parents[group.min(other)] += self.parents[group.max(other)];
                self.parents[group.max(other)] = group.min(other) as i32;
            }
        }
        (0..count).any(|piece| self.candidates[piece] >= 0 && self.is_small(piece, min_area))
    }

    /// Numbers the groups of `count` pieces in `labels`, and returns how many there are.
    fn relabel(self, labels: &mut [i32], count: usize) -> usize {
        let (numbers, mut groups) = (&mut self.parents[..count], 0);
        for piece in 0..count {
            let parent = usize::try_from(numbers[piece]);
            numbers[piece] = parent.map_or(groups as i32, |parent| numbers[parent]);
            groups += usize::from(parent.is_err());
        }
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
    addressable(Arena::measure(|arena| Groups::carve(arena, shape)))
}

/// Makes each connected piece of the dense `labels` a region, merges those under `min_area`, and
/// returns the number of regions. They are numbered from 0 in the order of their first pixels.
///
/// A small piece joins the neighbour along more than half of its border, or else some other
/// neighbour. Only a piece that the mask cuts off stays small. Masked pixels stay -1.
pub fn repair(
    labels: &mut [i32],
    shape: Shape,
    min_area: MinArea,
    workspace: &mut [u8],
) -> Result<usize> {
    let needed = repair_workspace_size(shape)?;
    Status::Length.unless(labels.len() == shape.pixels())?;
    Status::Option.unless(min_area.percent <= 100)?;
    let given = LabelMap { labels, shape, count: count_regions(labels)? };
    let share =
        given.valid_pixels() as u64 * min_area.percent as u64 / (100 * given.count.max(1) as u64);
    let min_area = min_area.pixels.max(share as usize);

    let mut groups = Groups::carve(&mut Arena::checked(workspace, needed)?, shape);
    let count = groups.split(labels, shape);
    let pieces = LabelMap { labels, shape, count };
    let mut unfinished = (0..count).any(|piece| groups.is_small(piece, min_area));
    while unfinished {
        dispatch!(Vectors::Best.level(), simd => groups.vote(simd, &pieces, min_area));
        unfinished = groups.merge(count, min_area);
    }
    Ok(groups.relabel(labels, count))
}
