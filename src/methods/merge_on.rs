//! The hierarchy above a method's regions: they merge on until each piece of the mask is one.

use super::{Job, Problem};
use crate::error::Result;
use crate::hierarchy::{Merge, complete};
use crate::image::Shape;
use crate::regions::pair_table::PairTable;
use crate::regions::{BorderScan, MergeCost, RegionGraph};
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
    let runner = job.runner.part(1.0, 1.0);
    let cost = MergeCost::new(&job.raster, 1.0);
    let room = job.count * RegionGraph::borders_each(job.problem.shape);
    graph.spacing = job.problem.spacing;
    let mut has_all_borders = graph.scan(labels, job.count, &job.raster, &runner);
    let mut joined = 0;
    while graph.used > 0 {
        let target = graph.count - graph.count.div_ceil(STEP_SHARE);
        graph.merge(target, cost, &runner, &mut |regions| {
            merges[joined].nodes = regions.map(|region| region as i32);
            joined += 1;
        })?;
        if !has_all_borders && job.problem.shape.is_volume() {
            (0..).zip(&mut *table).for_each(|(region, top)| *top = region);
            for &Merge { nodes: [kept, gone], .. } in merges[..joined].iter().rev() {
                table[gone as usize] = table[kept as usize];
            }
            let borders = PairTable::new(&mut graph.borders[..room], graph.slots);
            let mut scan = BorderScan::new(borders, &job.raster, graph.spacing);
            dispatch!(runner.level, simd => rescan(simd, &mut scan, labels, job.problem.shape, table));
            (graph.used, has_all_borders) = (scan.table.used, scan.table.dropped == 0);
        }
    }
    complete(merges, joined, table);
    Ok(())
}

/// Gathers the borders between the `tops` that the labels have joined.
#[inline(always)]
fn rescan<S: Simd>(simd: S, scan: &mut BorderScan<'_>, labels: &[i32], shape: Shape, tops: &[i32]) {
    let top = |pixel: usize| [tops.get(labels[pixel] as usize).copied().unwrap_or(-1)];
    for pixel in 0..labels.len() {
        let position = shape.position(pixel);
        for axis in (0..3).filter(|&axis| position[axis] + 1 < shape.sides()[axis]) {
            let (near, far) = (top(pixel), top(pixel + shape.steps()[axis]));
            if near != far {
                scan.add_pairs(simd, position, axis, [&near, &far]);
            }
        }
    }
}

#[cfg(all(test, feature = "volumes"))]
mod tests {
    use super::*;
    use crate::hierarchy::Hierarchy;
    use crate::image::{Planes, Raster};
    use crate::{Image, Options};
    use alloc::{vec, vec::Vec};

    /// Two layers of crossed rods: each touches all of the other layer's.
    #[test]
    fn a_volume_with_more_borders_than_room_merges_into_one() {
        let (shape, count) = (Shape::volume(60, 60, 2), 120);
        let positions = (0..shape.pixels()).map(|voxel| shape.position(voxel));
        let labels: Vec<_> = positions.map(|[x, y, z]| [y, 60 + x][z] as i32).collect();
        let bytes = &vec![0; shape.pixels()][..];
        let options = Options::new(count);
        let problem = &Problem::new(&Image::plain(bytes, shape, 1), &options).unwrap();
        let raster =
            Raster { features: Planes { bytes, shape, channels: 1 }, edges: None, mask: None };
        let runner = options.execution.runner();
        let job = Job { problem, raster, valid: shape.pixels(), pieces: 1, count, runner };
        let mut merges = vec![Merge::default(); count - 1];
        run(&job, &mut vec![0; scratch_size(problem) as usize], &labels, &mut merges).unwrap();
        let (mut workspace, mut top) = ([0; 4096], vec![1; shape.pixels()]);
        Hierarchy { shape, labels: &labels, merges: &merges }
            .cut(1, &mut workspace, &mut top)
            .unwrap();
        assert!(top.iter().all(|&label| label == 0));
    }
}
