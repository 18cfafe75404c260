//! What it costs to cut along each step of the planar dual.
//!
//! A step and its opposite cost the same, so there is a plane of costs for each of the eight steps
//! that lead to later nodes. The others read their opposite's plane, shifted.

use super::Energy;
use super::grid::{ENCLOSED, Grid};
use super::steps::{EAST, KNIGHT, SOUTH, opposite};
use crate::floats::smaller;

/// The steps that have a plane. Each comes after those that it is the sum of.
const PLANES: [usize; 8] =
    [EAST, SOUTH, EAST + 1, SOUTH + 1, KNIGHT, KNIGHT + 1, KNIGHT + 2, KNIGHT + 3];

/// The costs that a grid with room for so many nodes needs.
pub(super) fn cost_count(nodes: usize) -> usize {
    nodes.saturating_mul(PLANES.len())
}

/// The two shorter steps that a slanted one is the sum of.
const fn parts(step: usize) -> [usize; 2] {
    [if step < KNIGHT { step - 1 } else { step - KNIGHT }, (step + 1) % 8]
}

impl Grid<'_> {
    /// What it costs to cut along a step from a node inside the frame; infinite outside the contour.
    #[inline(always)]
    pub fn cost(&self, node: usize, step: usize) -> f32 {
        self.costs[self.first_costs[step].wrapping_add(node)]
    }

    /// The same for `length` nodes from one on.
    #[inline(always)]
    pub fn costs_from(&self, node: usize, step: usize, length: usize) -> &[f32] {
        &self.costs[self.first_costs[step].wrapping_add(node)..][..length]
    }

    /// Fills the costs, once the enclosed cells are known.
    #[inline(always)]
    pub fn price_steps(&mut self, energy: &Energy<'_>) {
        let (nodes, stride) = (self.nodes, self.stride);
        for (plane, step) in PLANES.into_iter().enumerate() {
            self.first_costs[step] = stride + plane * nodes;
            self.first_costs[opposite(step)] =
                self.neighbour(self.first_costs[step], opposite(step));
        }
        self.costs[..stride + PLANES.len() * nodes].fill(f32::INFINITY);
        self.price_straight(energy);
        for step in PLANES.into_iter().skip(2) {
            self.price_slanted(step);
        }
    }

    #[inline(always)]
    fn price_straight(&mut self, energy: &Energy<'_>) {
        let (cells, stride) = (&self.cells[..self.nodes], self.stride);
        let (east, south) = self.costs[stride..].split_at_mut(self.nodes);
        let around = cells[stride..].iter().zip(&cells[stride - 1..]).zip(cells);
        for (((cell, left), above), (east, south)) in
            around.zip(east[stride..].iter_mut().zip(&mut south[stride..]))
        {
            for (axis, beyond, cost) in [(0, left, south), (1, above, east)] {
                // Cutting through a hole is free.
                let hole = (cell.pixels == 0) | (beyond.pixels == 0);
                let probability = cell.probabilities[axis] | (255 * u8::from(hole));
                let barrier =
                    [f32::INFINITY, 0.0][usize::from(cell.flags & beyond.flags & ENCLOSED)];
                *cost = energy.psi[usize::from(probability)] * self.sides[1 - axis] + barrier;
            }
        }
    }

    /// A slanted step costs the mean of the cheaper way round, times its straight length, which
    /// keeps cuts from favouring the axes.
    #[inline(always)]
    fn price_slanted(&mut self, step: usize) {
        let ([a, b], lengths) = (parts(step), self.step_lengths);
        let share = lengths[step] / (lengths[a] + lengths[b]);
        let (first, length) = (self.stride + 1, self.nodes - 3 * self.stride - 2);
        let starts =
            [(first, a), (self.neighbour(first, a), b), (first, b), (self.neighbour(first, b), a)];
        let (known, plane) = self.costs.split_at_mut(self.first_costs[step]);
        let [a_first, then_b, b_first, then_a] = starts
            .map(|(node, part)| &known[self.first_costs[part].wrapping_add(node)..][..length]);
        for (at, cost) in plane[first..][..length].iter_mut().enumerate() {
            *cost = share * smaller(b_first[at] + then_a[at], a_first[at] + then_b[at]);
        }
    }

    /// The two parts of a slanted step, in the order of the cheaper way round.
    #[inline(always)]
    fn unfold(&self, node: usize, step: usize) -> [usize; 2] {
        let [a, b] = parts(step);
        let way = |first: usize, second: usize| {
            self.cost(node, first) + self.cost(self.neighbour(node, first), second)
        };
        if way(a, b) <= way(b, a) { [a, b] } else { [b, a] }
    }

    /// The sides of cells that a step stands for, each as its two nodes.
    #[inline(always)]
    pub fn sides_along(
        &self,
        node: usize,
        step: usize,
    ) -> impl Iterator<Item = [usize; 2]> + Clone + use<> {
        let end = self.neighbour(node, step);
        let middle = |from: usize, step: usize| self.neighbour(from, self.unfold(from, step)[0]);
        let (nodes, count) = match step {
            KNIGHT.. => match self.unfold(node, step) {
                [first, _] if first % 2 == 1 => {
                    ([node, middle(node, first), self.neighbour(node, first), end], 3)
                }
                [first, second] => {
                    let next = self.neighbour(node, first);
                    ([node, next, middle(next, second), end], 3)
                }
            },
            _ if step % 2 == 1 => ([node, middle(node, step), end, end], 2),
            _ => ([node, end, end, end], 1),
        };
        (0..count).map(move |side: usize| [nodes[side], nodes[side + 1]])
    }
}
