//! The hierarchy above a method's regions: they merge on until each piece of the mask is one.

use super::{Job, Problem};
use crate::error::Result;
use crate::hierarchy::{Merge, complete};
use crate::regions::{EvenAreas, MergePolicy, Neighbours, RegionGraph};
use crate::workspace::Arena;
use fearless_simd::Simd;

/// Each step merges one in so many regions, so that the cap on areas follows the level.
const STEP_SHARE: usize = 4;

/// [`EvenAreas`], with each merge written down.
struct Recorded<'a> {
    even: EvenAreas,
    merges: &'a mut [Merge],
    done: usize,
}

impl MergePolicy for Recorded<'_> {
    fn start(&mut self, mean_area: f32) {
        self.even.start(mean_area);
    }

    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, pair: &Neighbours) -> f32 {
        self.even.cost(simd, pair)
    }

    #[inline(always)]
    fn merged(&mut self, regions: [u32; 2], _areas: [u32; 2]) {
        self.merges[self.done].nodes = regions.map(|region| region as i32);
        self.done += 1;
    }
}

fn buffers_in<'w>(arena: &mut Arena<'w>, problem: &Problem) -> (RegionGraph<'w>, &'w mut [i32]) {
    let Problem { shape, spacing, count, channels, .. } = *problem;
    (RegionGraph::new_in(arena, shape, spacing, count, channels), arena.take(count))
}

pub(super) fn scratch_size(problem: &Problem) -> u64 {
    Arena::measure(|arena| buffers_in(arena, problem))
}

pub(super) fn run(
    job: &Job<'_>,
    scratch: &mut [u8],
    labels: &[i32],
    merges: &mut [Merge],
) -> Result<()> {
    let (mut graph, nodes) = buffers_in(&mut Arena::new(scratch), &job.problem);
    let runner = job.runner.part(1.0, 1.0);
    let mut policy = Recorded { even: EvenAreas::new(&job.raster, 1.0, 0.0), merges, done: 0 };
    graph.scan(labels, job.count, &job.raster, runner.level);
    while graph.has_borders() {
        graph.merge(graph.count() - graph.count().div_ceil(STEP_SHARE), &mut policy, &runner)?;
        graph.recover_borders(labels, &job.raster, runner.level);
    }
    complete(policy.merges, policy.done, nodes);
    Ok(())
}

#[cfg(all(test, feature = "volumes"))]
mod tests {
    use super::*;
    use crate::hierarchy::Hierarchy;
    use crate::image::{Planes, Raster, Shape};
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
        let (valid, bounds) = (shape.pixels(), crate::regions::AreaBounds { floor: 0, ceiling: 0 });
        let job = Job {
            problem: *problem,
            raster,
            noise: Default::default(),
            valid,
            pieces: 1,
            count,
            bounds,
            runner,
        };
        let mut merges = vec![Merge::default(); count - 1];
        run(&job, &mut vec![0; scratch_size(problem) as usize], &labels, &mut merges).unwrap();
        let (mut workspace, mut top) = ([0; 4096], vec![1; shape.pixels()]);
        Hierarchy { shape, labels: &labels, merges: &merges }
            .cut(1, &mut workspace, &mut top)
            .unwrap();
        assert!(top.iter().all(|&label| label == 0));
    }
}
