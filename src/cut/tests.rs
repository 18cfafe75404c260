//! Both solvers against brute force, and against a plain maximum flow.

use super::flow::Network;
use super::grid::INNER;
use super::paths::MOST_ROUNDS;
use super::steps::KNIGHT;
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
        for (step, [dx, dy]) in [[1, 0], [0, 1]].into_iter().enumerate() {
            let (x, y) = (node % width + dx, node / width + dy);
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
    scratch.grid.lay(&segment, &energy, scratch.line);
    assert_eq!(scratch.grid.shifts, [0; 2]);
    scratch.contour.trace(&mut scratch.grid);
    scratch.grid.price_steps(&energy);
    check(&mut scratch, &energy)
}

/// Cuts a picture between its first and last pixel by steps along the axes. Returns its graph
/// and the cost of that cut.
fn cut_by_path([width, height]: [usize; 2], rng: &mut Rng) -> (Graph, i64) {
    with_grid([width, height], rng, |Scratch { grid, contour, paths, steps, .. }, energy| {
        for step in [1, 3, KNIGHT, KNIGHT + 1, KNIGHT + 2, KNIGHT + 3] {
            grid.costs[grid.first_costs[step]..][..grid.nodes].fill(f32::INFINITY);
        }
        let pairs = [[0, width + height]; LANES];
        let search = Search { balance: 0.0, normalise_width: false, rounds: MOST_ROUNDS };
        dispatch!(Vectors::Best.level(), simd => paths.solve(simd, grid, contour, pairs, search));
        let cut = paths.candidate(3, grid, contour).unwrap();
        let first = paths.cut(3, grid, contour, steps).unwrap();
        grid.mark_sides(&first, contour);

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
        with_grid(sides, rng, |Scratch { grid, contour, paths, .. }, _| {
            let search = Search { balance: 2.0, normalise_width: true, rounds: MOST_ROUNDS };
            let pairs = core::array::from_fn(|lane| {
                [0, 3 + lane % 5].map(|end| (offset + 3 * lane + end) % contour.length)
            });
            dispatch!(Vectors::Best.level(), simd => paths.solve(simd, grid, contour, pairs, search));
            for (lane, [from, to]) in pairs.into_iter().enumerate() {
                let mut totals = vec![f32::INFINITY; grid.nodes];
                let mut open: VecDeque<_> = contour.between(from, to).collect();
                open.iter().for_each(|&node| totals[node] = 0.0);
                while let Some(node) = open.pop_front() {
                    for step in (0..16).filter(|&step| grid.cost(node, step).is_finite()) {
                        let next = grid.neighbour(node, step);
                        let total = totals[node] + paths.weight(next, lane) * grid.cost(node, step);
                        if total < totals[next] {
                            totals[next] = total;
                            open.push_back(next);
                        }
                    }
                }
                // The sweeps stop once no total under the cut's can fall.
                let ends = contour.between(to, from).map(|node| totals[node]);
                let cheapest = ends.fold(f32::INFINITY, f32::min);
                for (node, &plain) in totals.iter().enumerate() {
                    let swept = paths.total(node, lane);
                    assert!(
                        if plain < cheapest { swept == plain } else { swept >= plain },
                        "case {seed}"
                    );
                }
                let ends = contour.between(to, from).map(|node| paths.total(node, lane));
                assert_eq!(ends.fold(f32::INFINITY, f32::min), cheapest, "case {seed}");
            }
        });
    }
}

#[test]
fn each_side_of_a_cell_gets_the_highest_probability_nearest_to_it() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let shape = Shape::image(rng.usize(2..260), rng.usize(2..160));
        let (width, middle) = (shape.width as u32, shape.width as u32 / 2);
        let probabilities: Vec<u8> = (0..2 * shape.pixels()).map(|_| rng.u8(..)).collect();
        let edges = Planes { bytes: &probabilities, shape, channels: 2 };
        let raster = Raster { features: edges, edges: Some(edges), mask: None };
        let row = |y: u32| Run {
            start: width * y + rng.u32(..=middle / 2),
            end: width * y + rng.u32(middle + 1..=width),
        };
        let runs: Vec<_> = (0..shape.height as u32).map(row).collect();
        let mut slots = runs.clone();
        slots.resize(runs.iter().map(|run| run.pixels().len()).sum(), runs[0]);
        let (area, used, width) = (slots.len(), runs.len(), shape.width);
        let segment = Segment { slots: &mut slots, used, first_slot: 0, owners: &[], width };
        let mut bytes = vec![0xa5; Splitter::scratch_size(area) as usize];
        let Scratch { mut grid, line, .. } = Scratch::new_in(&mut Arena::new(&mut bytes), area);
        grid.lay(&segment, &Energy::new(&raster, [1.0; 3], 0.0, 0.0, false), line);

        let holds =
            |pixel: usize| runs.get(pixel / width).is_some_and(|run| run.pixels().contains(&pixel));
        let mut plain = vec![(0, [0; 2]); grid.nodes];
        for pixel in runs.iter().flat_map(|run| run.pixels()) {
            let [x, y] = [pixel % width, pixel / width];
            plain[grid.cell_at([x, y])].0 += 1;
            let paired = [x + 1 < width && holds(pixel + 1), holds(pixel + width)];
            for axis in (0..2).filter(|&axis| paired[axis]) {
                let mut at = [x, y];
                at[axis] += 1 + (1 << grid.shifts[axis]) / 2;
                let highest = &mut plain[grid.cell_at(at)].1[axis];
                *highest = edges.at(x, y, axis).max(*highest);
            }
        }
        let pooled = grid.cells[..grid.nodes].iter().map(|cell| (cell.pixels, cell.probabilities));
        assert!(pooled.eq(plain), "case {seed}");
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
        with_grid([15, 15], rng, |Scratch { grid, contour, line, .. }, energy| {
            grid.lay(&segment, energy, line);
            contour.trace(grid);
            let span = |pair: [usize; 2]| {
                let [a, b] = pair.map(|place| grid.point(contour.node(place)));
                (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
            };
            let all = (0..contour.length).flat_map(|a| (0..a).map(move |b| [a, b]));
            let longest = all.map(span).fold(0.0, f32::max);
            assert_eq!(span(Terminals::new(contour, 0, &segment).pair(0)), longest);
        });
    }
}
