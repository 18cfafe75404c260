//! What it costs to cut along each step of the planar dual.

use super::Energy;
use super::grid::{ENCLOSED, Grid};
use super::steps::{EAST, KNIGHT, SOUTH, opposite};
use crate::floats::smaller;

/// The two shorter steps that a slanted one is the sum of.
const fn parts(step: usize) -> [usize; 2] {
    [if step < KNIGHT { step - 1 } else { step - KNIGHT }, (step + 1) % 8]
}

impl Grid<'_> {
    /// Fills `costs`, once the enclosed cells are known. A slanted step costs the mean of the
    /// cheaper way round, times its straight length, which keeps cuts from favouring the axes.
    pub fn price_steps(&mut self, energy: &Energy<'_>) {
        let cells = &self.cells[..self.nodes];
        let costs = &mut *self.costs;
        let stride = self.stride;
        costs[..self.nodes].fill([f32::INFINITY; 16]);
        for node in stride + 1..self.nodes - stride {
            let cell = cells[node];
            if cell.flags & ENCLOSED == 0 {
                continue;
            }
            for (axis, step, beyond, next) in [(0, SOUTH, 1, stride), (1, EAST, stride, 1)] {
                if cells[node - beyond].flags & ENCLOSED != 0 {
                    // Cutting through a hole is free.
                    let hole = cell.pixels == 0 || cells[node - beyond].pixels == 0;
                    let probability = if hole { 255 } else { cell.probabilities[axis] };
                    let cost = energy.psi[usize::from(probability)] * self.sides[1 - axis];
                    (costs[node][step], costs[node + next][opposite(step)]) = (cost, cost);
                }
            }
        }
        self.price_slanted([EAST + 1, SOUTH + 1]);
        self.price_slanted([KNIGHT, KNIGHT + 1, KNIGHT + 2, KNIGHT + 3]);
    }

    /// Prices steps that lead downward, and their opposites.
    #[inline(always)]
    fn price_slanted<const N: usize>(&mut self, steps: [usize; N]) {
        let lengths = self.step_lengths;
        let shares =
            steps.map(|step| lengths[step] / (lengths[parts(step)[0]] + lengths[parts(step)[1]]));
        for node in self.stride + 1..self.nodes - 2 * self.stride - 1 {
            for (step, share) in steps.into_iter().zip(shares) {
                let [one, other] = self.ways(node, step);
                let cost = share * smaller(other, one);
                let end = self.neighbour(node, step);
                (self.costs[node][step], self.costs[end][opposite(step)]) = (cost, cost);
            }
        }
    }

    /// The costs of the two parts of a slanted step, taken in order and in reverse.
    #[inline(always)]
    fn ways(&self, node: usize, step: usize) -> [f32; 2] {
        let [a, b] = parts(step);
        let way = |first: usize, second: usize| {
            self.costs[node][first] + self.costs[self.neighbour(node, first)][second]
        };
        [way(a, b), way(b, a)]
    }

    /// The shorter steps on the cheaper way round a slanted one, or a step along an axis itself.
    #[inline(always)]
    fn unfold(&self, node: usize, step: usize) -> impl Iterator<Item = usize> + use<> {
        if step < KNIGHT && step.is_multiple_of(2) {
            return [step; 2].into_iter().take(1);
        }
        let [a, b] = parts(step);
        let [in_order, reversed] = self.ways(node, step);
        if in_order <= reversed { [a, b] } else { [b, a] }.into_iter().take(2)
    }

    /// Calls `visit` for each side of a cell that a step stands for, with its two nodes.
    #[inline(always)]
    pub fn walk(&self, mut node: usize, step: usize, mut visit: impl FnMut([usize; 2])) {
        for part in self.unfold(node, step) {
            for side in self.unfold(node, part) {
                let next = self.neighbour(node, side);
                visit([node, next]);
                node = next;
            }
        }
    }
}
