//! Splits a segment by its shape alone: the last resort, for mazes and for a few pixels.
//!
//! No pixel has more than four neighbours, so some branch of a spanning tree leaves each side at
//! least a quarter of the other pixels. That bounds the depth of the hierarchy on any mask.

use super::segment::Segment;
use crate::workspace::Arena;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Branch {
    pixel: u32,
    parent: u32,
    area: u32,
}

/// A spanning tree in breadth-first order.
pub(super) struct Tree<'a>(&'a mut [Branch]);

impl<'a> Tree<'a> {
    pub fn new_in(arena: &mut Arena<'a>, area: usize) -> Self {
        Self(arena.take(area))
    }

    /// Marks the pixels of the branch that is nearest to half the segment with 1, the rest with 0.
    pub fn mark_halves(self, segment: &Segment<'_>) {
        let (branches, width, area) = (self.0, segment.width, segment.area());
        segment.clear_marks();
        branches[0] = Branch { pixel: segment.runs()[0].start, parent: 0, area: 1 };
        segment.set_mark(branches[0].pixel as usize, 1);
        let mut found = 1;
        for parent in 0..area {
            let [x, _] = segment.position(branches[parent].pixel);
            let pixel = branches[parent].pixel as usize;
            let beside = [(x > 0).then(|| pixel - 1), (x + 1 < width).then(|| pixel + 1)];
            for next in
                beside.into_iter().flatten().chain([pixel.wrapping_sub(width), pixel + width])
            {
                if segment.mark(next) == Some(0) {
                    segment.set_mark(next, 1);
                    branches[found] = Branch { pixel: next as u32, parent: parent as u32, area: 1 };
                    found += 1;
                }
            }
        }
        for index in (1..area).rev() {
            branches[branches[index].parent as usize].area += branches[index].area;
        }
        let half = (1..area).min_by_key(|&index| area.abs_diff(2 * branches[index].area as usize));
        segment.set_mark(branches[0].pixel as usize, 0);
        for (index, branch) in branches.iter().enumerate().skip(1) {
            let inherited =
                segment.mark(branches[branch.parent as usize].pixel as usize) == Some(1);
            segment.set_mark(branch.pixel as usize, usize::from(inherited || Some(index) == half));
        }
    }
}
