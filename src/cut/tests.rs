//! Both solvers against brute force, and against a plain maximum flow.

use super::flow::Network;
use super::grid::INNER;
use super::steps::{KNIGHT, STEPS};
use super::*;
use crate::image::{Planes, Raster, Shape};
use crate::simd::Vectors;
use crate::workspace::shareable;
use alloc::{collections::VecDeque, vec, vec::Vec};
use fastrand::Rng;

/// Undirected edges with capacities. The last two nodes are the source and the sink.
struct Graph {
    nodes: usize,
    edges: Vec<(usize, usize, i64)>,
}

impl Graph {
    fn cost(&self, with_source: impl Fn(usize) -> bool) -> i64 {
        let side = |node: usize| {
            if node < self.nodes - 2 { with_source(node) } else { node == self.nodes - 2 }
        };
        self.edges.iter().filter(|&&(a, b, _)| side(a) != side(b)).map(|edge| edge.2).sum()
    }

    fn brute_force(&self) -> i64 {
        (0..1_u32 << (self.nodes - 2))
            .map(|set| self.cost(|node| set >> node & 1 != 0))
            .min()
            .unwrap()
    }

    /// Edmonds and Karp's algorithm. Arc `2 * e` runs along edge `e`, and the next against it.
    fn maximum_flow(&self) -> i64 {
        let (source, sink) = (self.nodes - 2, self.nodes - 1);
        let mut arcs: Vec<_> =
            self.edges.iter().flat_map(|&(a, b, room)| [(a, b, room), (b, a, room)]).collect();
        let mut leaving = vec![Vec::new(); self.nodes];
        arcs.iter().enumerate().for_each(|(arc, &(from, ..))| leaving[from].push(arc));
        let mut total = 0;
        loop {
            let mut came_by = vec![None; self.nodes];
            let mut queue = VecDeque::from([source]);
            while let Some(node) = queue.pop_front() {
                for &arc in &leaving[node] {
                    let (_, to, room) = arcs[arc];
                    if room > 0 && to != source && came_by[to].is_none() {
                        came_by[to] = Some(arc);
                        queue.push_back(to);
                    }
                }
            }
            let path: Vec<_> =
                core::iter::successors(came_by[sink], |&arc| came_by[arcs[arc].0]).collect();
            let Some(flow) = path.iter().map(|&arc| arcs[arc].2).min() else { return total };
            for arc in path {
                arcs[arc].2 -= flow;
                arcs[arc ^ 1].2 += flow;
            }
            total += flow;
        }
    }
}

/// Solves a random network, and returns it with the cost of the cut that was found.
fn cut_by_flow([width, height]: [usize; 2], rng: &mut Rng) -> (Graph, i64) {
    let count = width * height;
    let largest = [3, 50, 30_000][rng.usize(..3)];
    let mut graph = Graph { nodes: count + 2, edges: Vec::new() };
    let mut scratch = vec![0xa5; Arena::measure(|arena| Network::new_in(arena, count)) as usize];
    let mut network = Network::new_in(&mut Arena::new(&mut scratch), count);
    network.clear(count);
    let sparseness = rng.usize(1..8);
    for node in 0..count {
        for (step, &[dx, dy]) in STEPS[..4].iter().enumerate() {
            let x = (node % width).wrapping_add_signed(dx);
            let y = node / width + dy as usize;
            if x < width && y < height && rng.usize(..8) > 0 {
                let capacity = rng.u16(..=largest);
                network.link([node, y * width + x], step, capacity);
                graph.edges.push((node, y * width + x, capacity.into()));
            }
        }
        let strongest = if rng.usize(..sparseness) == 0 { 6 * i32::from(largest) } else { 0 };
        let pull = rng.i32(-strongest..=strongest);
        network.set_pull(node, pull);
        graph.edges.push((node, count + usize::from(pull < 0), pull.abs().into()));
    }
    network.solve();
    let cost = graph.cost(|node| network.is_with_source(node));
    (graph, cost)
}

/// Lays the grid over a whole picture with random probabilities, where Psi is a whole number.
fn with_grid<T>(
    [width, height]: [usize; 2],
    rng: &mut Rng,
    check: impl FnOnce(&mut Scratch<'_>, &Energy<'_>) -> T,
) -> T {
    let shape = Shape::image(width, height);
    let probabilities: Vec<u8> = (0..2 * shape.pixels()).map(|_| rng.u8(..)).collect();
    let planes = Planes { bytes: &probabilities, shape, channels: 2 };
    let raster = Raster { features: planes, edges: Some(planes), mask: None };
    let mut energy = Energy::new(&raster, [1.0; 3], 0.0, 0.0, false);
    energy.psi = core::array::from_fn(|probability| (256 - probability) as f32);

    let run = |row: usize| Run { start: (row * width) as u32, end: ((row + 1) * width) as u32 };
    let (mut slots, mut owners): (Vec<_>, _) =
        ((0..shape.pixels()).map(run).collect(), vec![0; shape.pixels()]);
    let segment = Segment {
        slots: &mut slots,
        used: height,
        first_slot: 0,
        owners: shareable(&mut owners),
        width,
    };
    let mut bytes = vec![0xa5; Splitter::scratch_size(shape.pixels()) as usize];
    let mut scratch = Scratch::new_in(&mut Arena::new(&mut bytes), shape.pixels());
    scratch.grid.lay(&segment, &energy);
    assert_eq!(scratch.grid.shifts, [0; 2]);
    scratch.contour.trace(&mut scratch.grid);
    scratch.grid.price_steps(&energy);
    check(&mut scratch, &energy)
}

/// Cuts a picture between its first and last pixel by steps along the axes. Returns its graph
/// and the cost of that cut.
fn cut_by_path([width, height]: [usize; 2], rng: &mut Rng) -> (Graph, i64) {
    with_grid([width, height], rng, |Scratch { grid, contour, paths, .. }, energy| {
        for costs in &mut *grid.costs {
            (1..KNIGHT).step_by(2).chain(KNIGHT..16).for_each(|step| costs[step] = f32::INFINITY);
        }
        let pairs = [[0, width + height]; LANES];
        dispatch!(Vectors::Best.level(), simd => paths.solve(simd, grid, contour, pairs, energy, 0.0));
        let cut = paths.candidate(3, grid, contour).unwrap();
        paths.mark_sides(&cut, grid, contour);

        let count = width * height;
        let ties = vec![(0, count, 1 << 40), (count - 1, count + 1, 1 << 40)];
        let mut graph = Graph { nodes: count + 2, edges: ties };
        for (pixel, x, y) in (0..count).map(|pixel| (pixel, pixel % width, pixel / width)) {
            let psi = |axis: usize| 256 - i64::from(energy.edges.at(x, y, axis));
            graph.edges.extend((x + 1 < width).then(|| (pixel, pixel + 1, psi(0))));
            graph.edges.extend((y + 1 < height).then(|| (pixel, pixel + width, psi(1))));
        }
        let inner = |pixel: usize| {
            grid.cells[grid.cell_at([pixel % width, pixel / width])].flags & INNER != 0
        };
        let cost = graph.cost(|pixel| inner(pixel) == inner(0));
        assert_eq!(cut.area, (0..count).filter(|&pixel| inner(pixel)).count());
        assert_eq!((cut.mean * cut.length + 0.5) as i64, cost);
        (graph, cost)
    })
}

#[test]
fn cuts_of_tiny_grids_match_brute_force() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let sides = [rng.usize(2..=4), rng.usize(1..=3)];
        for (graph, cost) in [cut_by_flow(sides, rng), cut_by_path(sides, rng)] {
            assert_eq!(cost, graph.brute_force(), "case {seed}");
        }
    }
}

#[test]
fn cuts_of_larger_grids_match_a_plain_maximum_flow() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let by_flow = cut_by_flow([rng.usize(2..40), rng.usize(2..20)], rng);
        for (graph, cost) in [by_flow, cut_by_path([rng.usize(2..16), rng.usize(2..16)], rng)] {
            assert_eq!(cost, graph.maximum_flow(), "case {seed}");
        }
    }
}

/// With all sixteen steps, the widths and the balance, in every lane.
#[test]
fn sweeps_match_plain_shortest_paths() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let sides = [rng.usize(3..16), rng.usize(3..16)];
        let offset = rng.usize(..100);
        with_grid(sides, rng, |Scratch { grid, contour, paths, .. }, energy| {
            let energy = &Energy { normalise_width: true, ..*energy };
            let pairs = core::array::from_fn(|lane| {
                [0, 3 + lane % 5].map(|end| (offset + 3 * lane + end) % contour.length)
            });
            dispatch!(Vectors::Best.level(), simd => paths.solve(simd, grid, contour, pairs, energy, 2.0));
            for (lane, [from, to]) in pairs.into_iter().enumerate() {
                let mut totals = vec![f32::INFINITY; grid.nodes];
                let mut open: VecDeque<_> =
                    contour.between(from, to).map(|(_, node)| node).collect();
                open.iter().for_each(|&node| totals[node] = 0.0);
                while let Some(node) = open.pop_front() {
                    for step in (0..16).filter(|&step| grid.costs[node][step].is_finite()) {
                        let next = grid.neighbour(node, step);
                        let total =
                            totals[node] + paths.weights[next][lane] * grid.costs[node][step];
                        if total < totals[next] {
                            totals[next] = total;
                            open.push_back(next);
                        }
                    }
                }
                assert!(
                    totals.iter().zip(&*paths.totals).all(|(&plain, swept)| plain == swept[lane]),
                    "case {seed}"
                );
            }
        });
    }
}

#[test]
fn the_first_terminals_are_the_farthest_pair() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        // Rows that all hold the middle pixel.
        let row = |y: u32, rng: &mut Rng| Run {
            start: 15 * y + rng.u32(..=7),
            end: 15 * y + rng.u32(8..=15),
        };
        let mut slots: Vec<_> = (0..rng.u32(1..15)).map(|y| row(y, rng)).collect();
        let used = slots.len();
        let area = slots.iter().map(|run| run.pixels().len()).sum();
        slots.resize(area, slots[0]);
        let segment = Segment { slots: &mut slots, used, first_slot: 0, owners: &[], width: 15 };
        with_grid([15, 15], rng, |Scratch { grid, contour, .. }, energy| {
            grid.lay(&segment, energy);
            contour.trace(grid);
            let span = |pair: [usize; 2]| {
                let [a, b] = pair.map(|place| grid.point(contour.node(place)));
                (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
            };
            let all = (0..contour.length).flat_map(|a| (0..a).map(move |b| [a, b]));
            let longest = all.map(span).fold(0.0, f32::max);
            assert_eq!(span(Terminals::new(grid, contour, 0, &segment).pair(0)), longest);
        });
    }
}
