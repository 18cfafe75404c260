//! Minimum cuts between terminals on the contour, as shortest paths in the planar dual.
//!
//! A cut that parts two such terminals runs from one part of the contour to the other. Eight
//! pairs are solved at once, one in each lane of a vector, by sweeps that need no queue.

use super::contour::Contour;
use super::grid::{BAND, Grid, INNER, TERMINAL};
use super::steps::{EAST, KNIGHT, NORTH, SOUTH, WEST, opposite};
use super::terminals::{LANES, Lanes, Pair};
use super::{Energy, widths};
use crate::workspace::Arena;
use fearless_simd::{f32x8, prelude::*};

/// Photos settle in about 4 rounds. A maze that needs more gets the best path found by then.
const MOST_ROUNDS: usize = 16;

/// The cut for one pair of terminals.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub lane: usize,
    /// The places on the contour where it starts and ends.
    ends: [usize; 2],
    /// The pixels on its inner side.
    pub area: usize,
    /// Its mean cut, equation 4.
    pub mean: f32,
    pub length: f32,
}

pub(super) struct Paths<'a> {
    pairs: [Pair; LANES],
    /// What the cost of a step to each node is multiplied by.
    pub weights: &'a mut [Lanes],
    /// The cost of the cheapest path to each node from the first part of the contour.
    pub totals: &'a mut [Lanes],
}

impl<'a> Paths<'a> {
    pub fn new_in(arena: &mut Arena<'a>, nodes: usize) -> Self {
        Self { pairs: [[0; 2]; LANES], weights: arena.take(nodes), totals: arena.take(nodes) }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid<'_>,
        contour: &Contour<'_>,
        pairs: [Pair; LANES],
        energy: &Energy<'_>,
        balance: f32,
    ) {
        self.pairs = pairs;
        let weights = &mut self.weights[..grid.nodes];
        let totals = &mut self.totals[..grid.nodes];
        if energy.normalise_width {
            for (field, parts) in
                [(&mut *weights, pairs), (&mut *totals, pairs.map(|[a, b]| [b, a]))]
            {
                widths::start_from(parts, contour, field);
                widths::spread(simd, grid, field);
            }
        }
        let other = energy.normalise_width.then_some(&*totals);
        widths::weigh(simd, grid, contour, pairs, balance, weights, other);
        widths::start_from(pairs, contour, totals);
        // Two opposite sweeps try every step, so the totals are final if the second changes none.
        for round in 0..MOST_ROUNDS {
            let changed = if round % 2 == 0 {
                self.sweep::<S, SOUTH, EAST>(simd, grid);
                self.sweep::<S, NORTH, WEST>(simd, grid)
            } else {
                self.sweep::<S, EAST, NORTH>(simd, grid);
                self.sweep::<S, WEST, SOUTH>(simd, grid)
            };
            if !changed {
                break;
            }
        }
    }

    /// Lowers the totals line by line in the direction `AHEAD`, and in each line in the direction
    /// `ALONG`, by the eight steps from nodes already passed. Says whether any fell.
    #[inline(always)]
    fn sweep<S: Simd, const AHEAD: usize, const ALONG: usize>(
        &mut self,
        simd: S,
        grid: &Grid<'_>,
    ) -> bool {
        let (stride, rows) = (grid.stride, grid.nodes / grid.stride);
        let totals = &mut self.totals[..grid.nodes];
        let weights = &self.weights[..grid.nodes];
        let costs = &grid.costs[..grid.nodes];
        let heads = |step: usize| AHEAD == step || ALONG == step;
        let mut line = if heads(SOUTH) { stride } else { (rows - 2) * stride }
            + if heads(EAST) { 1 } else { stride - 2 };
        let (lines, length) = if AHEAD % 4 == SOUTH { (rows, stride) } else { (stride, rows) };
        let (back, far) = (opposite(AHEAD), f32x8::splat(simd, f32::INFINITY));
        let turned = |turn: usize| (back + turn) % 8;
        let knights = [6, 7, 0, 1].map(|turn| KNIGHT + turned(turn));
        let steps = [turned(7), back, turned(1), knights[0], knights[1], knights[2], knights[3]];
        let mut fell = far.simd_lt(far);
        for _ in 2..lines {
            let (mut node, mut last) = (line, far);
            for _ in 2..length {
                let cost = &costs[node];
                let weight = f32x8::simd_from(simd, weights[node]);
                let old = f32x8::simd_from(simd, totals[node]);
                let mut lowest = old;
                for step in steps {
                    if let Some(&total) = totals.get(grid.neighbour(node, step)) {
                        lowest = lowest.min(f32x8::simd_from(simd, total) + weight * cost[step]);
                    }
                }
                last = lowest.min(last + weight * cost[opposite(ALONG)]);
                fell |= last.simd_lt(old);
                totals[node] = last.into();
                node = grid.neighbour(node, ALONG);
            }
            line = grid.neighbour(line, AHEAD);
        }
        fell.any_true()
    }

    /// The cheapest cut in a lane, if there is one.
    pub fn candidate(
        &self,
        lane: usize,
        grid: &Grid<'_>,
        contour: &Contour<'_>,
    ) -> Option<Candidate> {
        let (mut end, mut lowest) = (None, f32::INFINITY);
        contour.between(self.pairs[lane][1], self.pairs[lane][0]).for_each(|(place, node)| {
            if self.totals[node][lane] < lowest {
                (end, lowest) = (Some(place), self.totals[node][lane]);
            }
        });
        let (end, mut swept, mut cost, mut length) = (end?, 0_u32, 0.0, 0.0);
        let mut node = contour.node(end);
        while let Some(step) = self.step_back(lane, grid, node) {
            grid.walk(node, step, |[from, to]| swept = swept.wrapping_add(grid.swept(from, to)));
            (cost, length) = (cost + grid.costs[node][step], length + grid.step_lengths[step]);
            node = grid.neighbour(node, step);
        }
        let start = grid.cells[node].place as usize;
        let area = contour.swept(start, end).wrapping_add(swept) as usize;
        let arrived = self.totals[node][lane] == 0.0 && length > 0.0;
        arrived.then(|| Candidate { lane, ends: [start, end], area, mean: cost / length, length })
    }

    /// The step back along the cheapest path to a node, unless the path starts there.
    #[inline(always)]
    fn step_back(&self, lane: usize, grid: &Grid<'_>, node: usize) -> Option<usize> {
        let (costs, weight) = (&grid.costs[node], self.weights[node][lane]);
        let totals = &self.totals[..grid.nodes];
        let total = |step: usize| {
            totals.get(grid.neighbour(node, step)).map_or(f32::INFINITY, |totals| totals[lane])
        };
        // Floats that are not negative are ordered as their bits.
        let key = |step: usize| {
            u64::from((total(step) + weight * costs[step]).to_bits()) << 4 | step as u64
        };
        let step = ((0..16).map(key).min()? & 15) as usize;
        (total(step) < totals[node][lane]).then_some(step)
    }

    /// Calls `visit` for each side of a cell along a cut, in order, with its two nodes.
    pub fn follow<'g>(
        &self,
        cut: &Candidate,
        grid: &mut Grid<'g>,
        contour: &Contour<'_>,
        mut visit: impl FnMut(&mut Grid<'g>, [usize; 2]),
    ) {
        let mut node = contour.node(cut.ends[1]);
        while let Some(step) = self.step_back(cut.lane, grid, node) {
            let (mut sides, mut count) = ([[0; 2]; 3], 0);
            grid.walk(node, step, |side| (sides[count], count) = (side, count + 1));
            sides[..count].iter().for_each(|&side| visit(grid, side));
            node = grid.neighbour(node, step);
        }
    }

    /// Flags the cells on the inner side of a cut, and those at its terminals.
    pub fn mark_sides(&self, cut: &Candidate, grid: &mut Grid<'_>, contour: &Contour<'_>) {
        grid.cells[..grid.nodes]
            .iter_mut()
            .for_each(|cell| cell.flags &= !(INNER | BAND | TERMINAL));
        self.follow(cut, grid, contour, |grid, step| Grid::outline(grid.cells, step, INNER));
        let [start, end] = cut.ends;
        let mut last = contour.node(start);
        for node in contour.between(start, end).map(|(_, node)| node).chain([contour.node(end)]) {
            Grid::outline(grid.cells, [last, node], INNER);
            last = node;
        }
        grid.fill(INNER);
        for place in self.pairs[cut.lane] {
            for cell in grid.cells_around(contour.node(place)) {
                grid.cells[cell].flags |= TERMINAL;
            }
        }
    }
}
