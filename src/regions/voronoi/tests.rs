//! The growth against plain shortest paths.

use super::costs::WALL;
use super::*;
use crate::image::{Planes, Shape};
use crate::{Execution, Vectors};
use alloc::{vec, vec::Vec};
use fastrand::Rng;

/// The cost of each cell's cheapest path from a seed, over the steps that are `allowed`.
fn plain_times(
    shape: Shape,
    seeds: &[i32],
    costs: &[u8],
    allowed: impl Fn(usize, usize) -> bool,
) -> Vec<u32> {
    let mut times: Vec<_> = seeds.iter().map(|&seed| if seed < 0 { u32::MAX } else { 0 }).collect();
    loop {
        let before = times.clone();
        for (costs, step) in costs.chunks(seeds.len()).zip(shape.steps()) {
            for (near, &cost) in costs.iter().enumerate() {
                let far = near + step;
                if cost != WALL && allowed(near, far) {
                    let cost = u32::from(cost - 1);
                    times[far] = times[far].min(times[near].saturating_add(cost));
                    times[near] = times[near].min(times[far].saturating_add(cost));
                }
            }
        }
        if times == before {
            return times;
        }
    }
}

/// With too short a reach, paths need not be the cheapest, but regions must still be whole.
#[test]
fn each_cell_joins_its_nearest_seed_through_its_own_region() {
    for case in 0..120 {
        let mut rng = Rng::with_seed(case);
        let depth = if case % 3 == 0 { rng.usize(2..5) } else { 1 };
        let shape = Shape::from_sides([rng.usize(1..80), rng.usize(1..9), depth]);
        let (count, channels) = (shape.pixels(), rng.usize(1..6));
        let bytes: Vec<_> = (0..count * channels).map(|_| rng.u8(..40)).collect();
        let mask: Vec<_> = (0..count).map(|_| u8::from(case % 2 == 0 || rng.u8(..5) > 0)).collect();
        let features = Planes { bytes: &bytes, shape, channels };
        let cells = Raster { features, edges: None, mask: (case % 2 == 1).then_some(&mask[..]) };
        let seeds: Vec<_> = (0..count)
            .map(|cell| if mask[cell] > 0 && rng.u8(..20) == 0 { cell as i32 } else { -1 })
            .collect();
        let reach = if case % 4 < 2 { count } else { 1 };
        let voronoi =
            Voronoi { costs: StepCosts { floor: 30.0, gain: 1.0, lengths: [1.0; 3] }, reach };

        let results = Vectors::ALL.map(|vectors| {
            let (mut labels, mut costs) = (seeds.clone(), vec![7; count * shape.axes()]);
            let execution = Execution { vectors, ..Execution::default() };
            let runner = execution.runner();
            voronoi.grow(&cells, &mut labels, &mut vec![7; count], &mut costs, &runner).unwrap();
            (labels, costs)
        });
        assert!(results.iter().all(|result| *result == results[0]), "case {case}");

        let (labels, costs) = &results[0];
        let cheapest = plain_times(shape, &seeds, costs, |_, _| true);
        let within = plain_times(shape, &seeds, costs, |near, far| labels[near] == labels[far]);
        for cell in 0..count {
            assert_eq!(labels[cell] >= 0, cheapest[cell] < u32::MAX, "case {case}");
            assert_eq!(labels[cell] >= 0, within[cell] < u32::MAX, "case {case}");
            assert!(seeds[cell] < 0 || labels[cell] == seeds[cell], "case {case}");
            assert!(reach == 1 || within[cell] == cheapest[cell], "case {case}");
        }
    }
}
