//! Minimum cuts between terminals on the contour, as shortest paths in the planar dual.
//!
//! A cut that parts two such terminals runs from one part of the contour to the other. Eight
//! pairs are solved at once, one in each lane of a vector, by sweeps that need no queue.

use super::contour::Contour;
use super::grid::Grid;
use super::steps::{EAST, KNIGHT, NORTH, SOUTH, STEPS, WEST, opposite};
use super::terminals::{LANES, Lanes, Pair, Part};
use super::widths;
use crate::workspace::Arena;
use core::cell::Cell;
use fearless_simd::{f32x8, i32x8, prelude::*};

/// Photos settle in about 4 rounds. A maze that needs more gets the best path found by then.
pub(super) const MOST_ROUNDS: usize = 16;

/// The two halves of what a node holds.
const WEIGHTS: usize = 0;
const TOTALS: usize = 1;

/// How the cuts of one segment are sought.
#[derive(Clone, Copy)]
pub(super) struct Search {
    /// How much dearer a cut is at a terminal than midway between the two.
    pub balance: f32,
    pub normalise_width: bool,
    /// After so many rounds of two sweeps, the cuts found so far will do. Each sweep lets them turn
    /// back once more.
    pub rounds: usize,
}

/// What the cut for one pair of terminals competes with.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub lane: usize,
    /// The pixels on its inner side.
    pub area: usize,
    /// Its mean cut, equation 4.
    pub mean: f32,
    pub length: f32,
}

/// The cut that won.
pub(super) struct Cut<'a> {
    pub lane: usize,
    pub terminals: Pair,
    /// The places on the contour where it starts and ends.
    pub ends: [usize; 2],
    /// Each node with the step from it, from the end back to the start.
    steps: &'a [[u32; 2]],
}

impl Cut<'_> {
    pub fn steps(&self) -> impl Iterator<Item = (usize, usize)> {
        self.steps.iter().map(|&[node, step]| (node as usize, step as usize % STEPS.len()))
    }
}

pub(super) struct Paths<'a> {
    pairs: [Pair; LANES],
    /// For each node, what the cost of a step to it is multiplied by, and the cost of the cheapest
    /// path to it from the first part of the contour. A row lies before the grid's and one after
    /// them, for the longest steps to reach into.
    nodes: &'a mut [[Lanes; 2]],
    margin: usize,
    /// The place on the second part where each lane's cheapest path ends, or -1.
    ends: [i32; LANES],
}

impl<'a> Paths<'a> {
    pub fn new_in(arena: &mut Arena<'a>, nodes: usize) -> Self {
        Self { pairs: [[0; 2]; LANES], nodes: arena.take(nodes), margin: 0, ends: [0; LANES] }
    }

    pub fn weight(&self, node: usize, lane: usize) -> f32 {
        self.nodes[self.margin + node][WEIGHTS][lane]
    }

    pub fn total(&self, node: usize, lane: usize) -> f32 {
        self.nodes[self.margin + node][TOTALS][lane]
    }

    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid<'_>,
        contour: &Contour<'_>,
        pairs: [Pair; LANES],
        search: Search,
    ) {
        (self.pairs, self.margin) = (pairs, grid.stride);
        let (before, rest) = self.nodes.split_at_mut(self.margin);
        let (nodes, after) = rest.split_at_mut(grid.nodes);
        before.fill([[0.0; LANES]; 2]);
        after[..self.margin].fill([[0.0; LANES]; 2]);
        if search.normalise_width {
            widths::measure(simd, grid, contour, pairs, nodes);
        }
        widths::weigh(simd, grid, contour, pairs, (search.balance, search.normalise_width), nodes);
        let first = Part::new(simd, pairs, 0);
        for (place, node) in contour.nodes().enumerate() {
            first.clear(place, &mut nodes[node][TOTALS]);
        }
        // Two opposite sweeps try every step. So the cuts are final if the second lowers no total
        // that is under their cost.
        for round in 0..MOST_ROUNDS {
            let least_fallen = if round % 2 == 0 {
                self.sweep::<S, SOUTH, EAST>(simd, grid);
                self.sweep::<S, NORTH, WEST>(simd, grid)
            } else {
                self.sweep::<S, EAST, NORTH>(simd, grid);
                self.sweep::<S, WEST, SOUTH>(simd, grid)
            };
            let cheapest = self.find_ends(simd, contour);
            let is_enough =
                round + 1 >= search.rounds && cheapest.simd_lt(f32::INFINITY).any_true();
            if is_enough || !least_fallen.simd_lt(cheapest).any_true() {
                break;
            }
        }
    }

    /// Fills `ends`, and returns the totals there.
    #[inline(always)]
    fn find_ends<S: Simd>(&mut self, simd: S, contour: &Contour<'_>) -> f32x8<S> {
        let second = Part::new(simd, self.pairs, 1);
        let (mut cheapest, mut ends) = (f32x8::splat(simd, f32::INFINITY), i32x8::splat(simd, -1));
        for (place, node) in contour.nodes().enumerate() {
            let totals = f32x8::simd_from(simd, self.nodes[self.margin + node][TOTALS]);
            let totals = second.holds(place).select(totals, f32x8::splat(simd, f32::INFINITY));
            ends = totals.simd_lt(cheapest).select(i32x8::splat(simd, place as i32), ends);
            cheapest = cheapest.min(totals);
        }
        self.ends = ends.into();
        cheapest
    }

    /// Lowers the totals line by line in the direction `AHEAD`, and in each line in the direction
    /// `ALONG`, by the eight steps from nodes already passed. Returns the least total that fell.
    #[inline(always)]
    fn sweep<S: Simd, const AHEAD: usize, const ALONG: usize>(
        &mut self,
        simd: S,
        grid: &Grid<'_>,
    ) -> f32x8<S> {
        let (stride, rows) = (grid.stride, grid.nodes / grid.stride);
        let heads = |step: usize| AHEAD == step || ALONG == step;
        // Nodes are counted from the first inside the frame.
        let (first, count) = (stride + 1, grid.nodes - 2 * stride - 2);
        let mut line = if heads(SOUTH) { 0 } else { (rows - 3) * stride }
            + if heads(EAST) { 0 } else { stride - 3 };
        let (lines, length) = if AHEAD % 4 == SOUTH { (rows, stride) } else { (stride, rows) };
        let (back, far) = (opposite(AHEAD), f32x8::splat(simd, f32::INFINITY));
        let turned = |turn: usize| (back + turn) % 8;
        let knights = [6, 7, 0, 1].map(|turn| KNIGHT + turned(turn));
        let steps = [turned(7), back, turned(1), knights[0], knights[1], knights[2], knights[3]];
        // Shifted views of one length, so that one check of the bounds serves them all.
        let nodes = Cell::from_mut(&mut *self.nodes).as_slice_of_cells();
        let own = &nodes[self.margin + first..][..count];
        let (mut others, mut costs) =
            ([own; 7], [grid.costs_from(first, opposite(ALONG), count); 8]);
        for (index, step) in steps.into_iter().enumerate() {
            others[index] = &nodes[grid.neighbour(self.margin + first, step)..][..count];
            costs[index] = grid.costs_from(first, step, count);
        }
        let mut least_fallen = far;
        for _ in 2..lines {
            let (mut node, mut last) = (line, far);
            for _ in 2..length {
                let [weights, totals] = own[node].get();
                let (weight, old) =
                    (f32x8::simd_from(simd, weights), f32x8::simd_from(simd, totals));
                let through = |index: usize| {
                    f32x8::simd_from(simd, others[index][node].get()[TOTALS])
                        + weight * costs[index][node]
                };
                let by_knights = through(3).min(through(4)).min(through(5).min(through(6)));
                let lowest = by_knights.min(old.min(through(0)).min(through(1).min(through(2))));
                last = lowest.min(last + weight * costs[7][node]);
                least_fallen = least_fallen.min(last.simd_lt(old).select(last, far));
                own[node].set([weights, last.into()]);
                node = grid.neighbour(node, ALONG);
            }
            line = grid.neighbour(line, AHEAD);
        }
        least_fallen
    }

    /// The cheapest cut in a lane, if there is one.
    #[inline(always)]
    pub fn candidate(
        &self,
        lane: usize,
        grid: &Grid<'_>,
        contour: &Contour<'_>,
    ) -> Option<Candidate> {
        let (mut swept, mut cost, mut length) = (0_u32, 0.0, 0.0);
        let [start, end] = self.follow(lane, grid, contour, |node, step| {
            for [from, to] in grid.sides_along(node, step) {
                swept = swept.wrapping_add(grid.swept(from, to));
            }
            (cost, length) = (cost + grid.cost(node, step), length + grid.step_lengths[step]);
        })?;
        let area = contour.swept(start, end).wrapping_add(swept) as usize;
        (length > 0.0).then(|| Candidate { lane, area, mean: cost / length, length })
    }

    /// Writes out the cut in a lane, if there is one. `room` has an element for each node.
    pub fn cut<'r>(
        &self,
        lane: usize,
        grid: &Grid<'_>,
        contour: &Contour<'_>,
        room: &'r mut [[u32; 2]],
    ) -> Option<Cut<'r>> {
        let mut length = 0;
        let ends = self.follow(lane, grid, contour, |node, step| {
            (room[length], length) = ([node as u32, step as u32], length + 1);
        })?;
        Some(Cut { lane, terminals: self.pairs[lane], ends, steps: &room[..length] })
    }

    /// Calls `visit` with each node and step of a lane's path, from its end back to its start, and
    /// returns the places of those two.
    #[inline(always)]
    fn follow(
        &self,
        lane: usize,
        grid: &Grid<'_>,
        contour: &Contour<'_>,
        mut visit: impl FnMut(usize, usize),
    ) -> Option<[usize; 2]> {
        let end = usize::try_from(self.ends[lane]).ok()?;
        let (mut node, lane) = (contour.node(end), lane % LANES);
        while self.total(node, lane) > 0.0 {
            let (mut totals, mut costs) = ([0.0; 16], [0.0; 16]);
            for step in 0..16 {
                totals[step] = self.nodes[grid.neighbour(self.margin + node, step)][TOTALS][lane];
                costs[step] = grid.cost(node, step);
            }
            // Floats that are not negative are ordered as their bits. The last four hold the step.
            let (weight, mut best) = (self.weight(node, lane), u32::MAX);
            for step in 0..16 {
                best =
                    best.min((totals[step] + weight * costs[step]).to_bits() & !15 | step as u32);
            }
            let step = best as usize % 16;
            if totals[step] >= self.total(node, lane) {
                return None;
            }
            visit(node, step);
            node = grid.neighbour(node, step);
        }
        Some([grid.cells[node].place as usize, end])
    }
}
