//! The minimum of the whole energy among the pixels beside a first cut.
//!
//! The band covers the stretches of the cut that have some sign of a boundary. Pixels outside it
//! keep their side, and stand in for the terminals. The other stretches have nothing to follow, and
//! would be the slowest to solve, since so many cuts there cost the same. They run straight.

use super::Energy;
use super::colour::{Member, lean_by_colour};
use super::flow::Network;
use super::grid::{BAND, Cell, Grid, INNER, TERMINAL};
use super::paths::{Cut, Paths};
use super::segment::Segment;
use crate::workspace::Arena;

/// The capacity of a cut of one pixel's length where there is no sign of a boundary.
const UNIT: f32 = 256.0;
/// The most that a weight may be, as a multiple of the mean.
const HEAVIEST: f32 = 8.0;
/// A probability under this, out of 255, is no sign of a boundary. Fitted.
const FAINT: u8 = 50;

pub(super) struct Band<'a> {
    /// In the order of the cut. A member's mark is one more than its index.
    members: &'a mut [Member],
    count: usize,
    network: Network<'a>,
}

impl<'a> Band<'a> {
    pub fn new_in(arena: &mut Arena<'a>, area: usize) -> Self {
        let most = (area - 1).min(48 * area.isqrt());
        Self { members: arena.take(most), count: 0, network: Network::new_in(arena, most) }
    }

    /// Finds the minimum cut in the cells along `first`, unless they hold too many pixels.
    pub fn cut(
        &mut self,
        first: &Cut<'_>,
        paths: &Paths<'_>,
        grid: &mut Grid<'_>,
        segment: &Segment<'_>,
        energy: &Energy<'_>,
    ) -> bool {
        for (node, step) in first.steps() {
            let sides = grid.sides_along(node, step);
            if sides.clone().all(|side| grid.probability(side) < FAINT) {
                grid.straighten(node, step);
                continue;
            }
            for node in sides.map(|[_, to]| to).chain([node]) {
                for cell in grid.cells_around(node) {
                    let Cell { pixels, flags, .. } = grid.cells[cell];
                    if pixels == 0 || flags & (BAND | TERMINAL) != 0 {
                        continue;
                    }
                    if self.count + pixels as usize > self.members.len() {
                        return false;
                    }
                    let corners = grid.cells_around(cell + grid.stride + 1);
                    let weight = corners.iter().map(|&node| paths.weight(node, first.lane)).sum();
                    self.admit(grid, cell, weight, segment);
                }
            }
        }
        self.tie(grid, segment, energy);
        self.network.solve();
        true
    }

    fn admit(&mut self, grid: &mut Grid<'_>, cell: usize, weight: f32, segment: &Segment<'_>) {
        grid.cells[cell].flags |= BAND;
        let inner = u32::from(grid.cells[cell].flags & INNER != 0);
        let [left, top] = [(0, cell % grid.stride), (1, cell / grid.stride)]
            .map(|(axis, index)| grid.origin[axis] + ((index - 1) << grid.shifts[axis]));
        for y in top..top + (1 << grid.shifts[1]) {
            for x in left..segment.width.min(left + (1 << grid.shifts[0])) {
                if segment.mark(y * segment.width + x).is_some() {
                    self.members[self.count] =
                        Member { at: [x as u32, y as u32], inner, weight, lean: 0.0 };
                    self.count += 1;
                    segment.set_mark(y * segment.width + x, self.count);
                }
            }
        }
    }

    /// Builds the network, with the inner side as its source.
    fn tie(&mut self, grid: &Grid<'_>, segment: &Segment<'_>, energy: &Energy<'_>) {
        let members = &mut self.members[..self.count];
        let mean = members.iter().map(|member| member.weight).sum::<f32>() / members.len() as f32;
        let [across, down] = energy.spacing;
        let unit = UNIT / (energy.psi[0] * across.max(down));
        members
            .iter_mut()
            .for_each(|member| member.weight = unit * (member.weight / mean).min(HEAVIEST));
        if energy.colour_weight > 0.0 {
            lean_by_colour(members, &energy.features);
        }
        let (width, probabilities) = (segment.width, energy.edges.bytes);

        self.network.clear(members.len());
        for (index, member) in members.iter().enumerate() {
            let [x, y] = member.at.map(|along| along as usize);
            let mut pull = (energy.colour_weight * member.weight * member.lean) as i32;
            let (pixel, pair) = (y * width + x, 2 * y * width + x);
            // Each neighbour with the pair between the two, clockwise from east.
            let around = [
                ([x + 1, y], pixel + 1, pair),
                ([x, y + 1], pixel + width, pair + width),
                ([x.wrapping_sub(1), y], pixel.wrapping_sub(1), pair.wrapping_sub(1)),
                ([x, y.wrapping_sub(1)], pixel.wrapping_sub(width), pair.wrapping_sub(width)),
            ];
            for (step, (at, other, pair)) in around.into_iter().enumerate() {
                let Some(mark) = segment.mark(other).filter(|_| at[0] < width) else { continue };
                if mark > 0 && step >= 2 {
                    continue;
                }
                let length = if step % 2 == 0 { down } else { across };
                let capacity =
                    (energy.psi[usize::from(probabilities[pair])] * length * member.weight) as u16
                        + 1;
                match mark {
                    0 => pull += i32::from(capacity) * if grid.is_inner(at) { 1 } else { -1 },
                    _ => self.network.link([index, mark - 1], step, capacity),
                }
            }
            self.network.set_pull(index, pull);
        }
    }

    /// Takes the members' marks off the segment, and forgets them.
    pub fn dissolve(&mut self, segment: &Segment<'_>) {
        for Member { at: [x, y], .. } in &self.members[..core::mem::take(&mut self.count)] {
            segment.set_mark(*y as usize * segment.width + *x as usize, 0);
        }
    }

    /// As [`Grid::is_inner`], after the cut.
    #[inline(always)]
    pub fn is_inner(&self, grid: &Grid<'_>, segment: &Segment<'_>, at: [usize; 2]) -> bool {
        match segment.mark(at[1] * segment.width + at[0]) {
            Some(mark @ 1..) => self.network.is_with_source(mark - 1),
            _ => grid.is_inner(at),
        }
    }
}
