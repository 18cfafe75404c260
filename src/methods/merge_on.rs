//! The hierarchy above a method's regions: they merge on until each piece of the mask is one.

use super::{Job, Problem};
use crate::error::Result;
use crate::hierarchy::{Merge, complete};
use crate::image::Raster;
use crate::regions::{BorderTable, MergeCost, RegionGraph};
use crate::workspace::Arena;
use fearless_simd::{Simd, dispatch};

/// Each step merges one in so many regions, so that the cap on areas follows the level.
const STEP_SHARE: usize = 4;

fn carve<'w>(arena: &mut Arena<'w>, problem: &Problem) -> (RegionGraph<'w>, &'w mut [i32]) {
    let graph = RegionGraph::carve(arena, problem.shape, problem.count, problem.channels);
    (graph, arena.take(problem.count))
}

pub(super) fn scratch_size(problem: &Problem) -> u64 {
    Arena::measure(|arena| carve(arena, problem))
}

pub(super) fn run(
    job: &Job<'_>,
    scratch: &mut [u8],
    labels: &[i32],
    merges: &mut [Merge],
) -> Result<()> {
    let (mut graph, table) = carve(&mut Arena::new(scratch), job.problem);
    let (runner, cost) = (job.runner.part(1.0, 1.0), MergeCost::new(&job.raster, 1.0));
    let room = job.count * RegionGraph::borders_each(job.problem.shape);
    graph.scan(labels, job.count, &job.raster, &runner);
    let mut joined = 0;
    let mut dropped_borders = job.problem.shape.is_volume() && graph.used == room;
    while graph.used > 0 {
        let target = graph.count - graph.count.div_ceil(STEP_SHARE);
        graph.merge(target, cost, &runner, &mut |regions, _| {
            merges[joined].nodes = regions.map(|region| region as i32);
            joined += 1;
        })?;
        if dropped_borders {
            (0..).zip(&mut *table).for_each(|(region, top)| *top = region);
            for &Merge { nodes: [kept, gone], .. } in merges[..joined].iter().rev() {
                table[gone as usize] = table[kept as usize];
            }
            let borders = BorderTable::new(&mut graph.borders[..room], graph.slots);
            graph.used =
                dispatch!(runner.level, simd => rescan(simd, borders, labels, table, &job.raster));
            dropped_borders = graph.used == room;
        }
    }
    complete(merges, joined, table);
    Ok(())
}

/// Gathers the borders between the `tops` that the labels have joined, and returns their number.
#[inline(always)]
fn rescan<S: Simd>(
    simd: S,
    mut borders: BorderTable<'_>,
    labels: &[i32],
    tops: &[i32],
    raster: &Raster<'_>,
) -> usize {
    let shape = raster.shape();
    let top = |pixel: usize| [tops.get(labels[pixel] as usize).copied().unwrap_or(-1)];
    for pixel in 0..labels.len() {
        let position = shape.position(pixel);
        for axis in (0..3).filter(|&axis| position[axis] + 1 < shape.sides()[axis]) {
            let (near, far) = (top(pixel), top(pixel + shape.steps()[axis]));
            if near != far {
                borders.add_pairs(simd, raster, position, axis, [&near, &far], 0);
            }
        }
    }
    borders.used
}
