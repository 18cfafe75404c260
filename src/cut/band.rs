//! The minimum of the whole energy among the pixels beside a first cut.
//!
//! Pixels outside the band keep their side, and stand in for the terminals. Each pixel is tied
//! to eight neighbours, weighted so that level, upright and diagonal cuts cost their length.

use super::Energy;
use super::colour::{Member, lean_by_colour};
use super::contour::Contour;
use super::flow::Network;
use super::grid::{BAND, Grid, INNER, TERMINAL};
use super::paths::{Candidate, Paths};
use super::segment::Segment;
use super::steps::STEPS;
use crate::workspace::Arena;

/// The capacity of a cut of one pixel's length where there is no sign of a boundary.
const UNIT: f32 = 256.0;
/// The most that a weight may be, as a multiple of the mean.
const HEAVIEST: f32 = 8.0;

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
        first: &Candidate,
        paths: &Paths<'_>,
        grid: &mut Grid<'_>,
        contour: &Contour<'_>,
        segment: &Segment<'_>,
        energy: &Energy<'_>,
    ) -> bool {
        if self.count > 0 {
            segment.clear_marks();
        }
        self.count = 0;
        let mut fits = true;
        paths.follow(first, grid, contour, |grid, step| {
            for cell in step.map(|node| grid.cells_around(node)).into_iter().flatten() {
                let pixels = grid.cells[cell].pixels as usize;
                if pixels > 0 && grid.cells[cell].flags & (BAND | TERMINAL) == 0 {
                    fits &= self.count + pixels <= self.members.len();
                    if fits {
                        let corners = grid.cells_around(cell + grid.stride + 1);
                        let weight =
                            corners.iter().map(|&node| paths.weights[node][first.lane]).sum();
                        self.admit(grid, cell, weight, segment);
                    }
                }
            }
        });
        if fits {
            self.tie(grid, segment, energy);
            self.network.solve();
        }
        fits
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
        let slanted = (across + down - libm::sqrtf(across * across + down * down)) / 2.0;
        let lengths = [down - 2.0 * slanted, slanted, across - 2.0 * slanted, slanted];
        let (width, probabilities) = (segment.width, energy.edges.bytes);

        self.network.clear(members.len());
        for (index, member) in members.iter().enumerate() {
            let [x, y] = member.at.map(|along| along as usize);
            let mut pull = (energy.colour_weight * member.weight * member.lean) as i32;
            for (step, [dx, dy]) in STEPS.into_iter().take(8).enumerate() {
                let other_x = x.wrapping_add_signed(dx);
                let other_y = y.wrapping_add_signed(dy);
                if other_x >= width || other_y == usize::MAX {
                    continue;
                }
                let Some(mark) = segment.mark(other_y * width + other_x) else { continue };
                if mark > 0 && step >= 4 {
                    continue;
                }
                let right = |y: usize| probabilities[2 * y * width + x.min(other_x)];
                let below = |x: usize| probabilities[(2 * y.min(other_y) + 1) * width + x];
                // A boundary between diagonal neighbours crosses both ways from one to the other.
                let probability = match (dx, dy) {
                    (_, 0) => right(y),
                    (0, _) => below(x),
                    _ => right(y).max(below(other_x)).min(below(x).max(right(other_y))),
                };
                let capacity = (energy.psi[usize::from(probability)]
                    * lengths[step % 4]
                    * member.weight) as u16
                    + 1;
                match mark {
                    0 if grid.cells[grid.cell_at([other_x, other_y])].flags & INNER != 0 => {
                        pull += i32::from(capacity)
                    }
                    0 => pull -= i32::from(capacity),
                    _ => self.network.link([index, mark - 1], step, capacity),
                }
            }
            self.network.set_pull(index, pull);
        }
    }

    /// As [`Grid::side`], after the cut.
    #[inline(always)]
    pub fn side(
        &self,
        grid: &Grid<'_>,
        segment: &Segment<'_>,
        pixel: usize,
        at: [usize; 2],
    ) -> (bool, usize) {
        match segment.mark(pixel) {
            Some(mark @ 1..) => (self.network.is_with_source(mark - 1), 1),
            _ => grid.side(at),
        }
    }
}
