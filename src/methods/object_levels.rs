//! The hierarchy of objects above a method's regions: the likeliest merge first, at any size.
//!
//! A merge's height is the chance that a person keeps its two sides apart, or the height of either
//! side if that is more. The merge works in rounds, only roughly in that order, so the merges are
//! sorted afterward: by counting, on a fine ladder of odds.

use super::{Job, Problem};
use crate::error::Result;
use crate::floats::clamp;
use crate::hierarchy::{Merge, link};
use crate::regions::{ObjectOdds, RegionGraph, Texture};
use crate::workspace::Arena;

/// The rungs of the ladder of odds. The lowest is a height of 0, and the middle one of a half.
const RUNGS: usize = 1024;
const RUNGS_PER_OCTAVE: f32 = 32.0;

/// A step merges one in so many regions. Among the last few, each merge changes much of the
/// picture, so the steps are smaller.
const STEP_SHARE: usize = 3;
const LAST_STEP_SHARE: usize = 12;
const LAST_FEW: usize = 64;

struct Buffers<'a> {
    graph: RegionGraph<'a>,
    textures: &'a mut [Texture],
    /// For each merge as it was made: the region that stays, the one that joins it, and the rung.
    made: &'a mut [[i32; 3]],
    /// The rung of each region's last merge.
    rungs: &'a mut [i32],
    /// Where the merges of each rung go.
    starts: &'a mut [u32],
}

fn buffers_in<'w>(arena: &mut Arena<'w>, problem: &Problem) -> Buffers<'w> {
    let Problem { shape, spacing, count, channels, .. } = *problem;
    Buffers {
        graph: RegionGraph::new_in(arena, shape, spacing, count, channels),
        textures: arena.take(count),
        made: arena.take(count),
        rungs: arena.take(count),
        starts: arena.take(RUNGS),
    }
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
    let Buffers { mut graph, textures, made, rungs, starts } =
        buffers_in(&mut Arena::new(scratch), &job.problem);
    let (raster, runner) = (&job.raster, job.runner.part(1.0, 1.0));
    graph.scan(labels, job.count, raster, runner.level);
    let mut odds =
        ObjectOdds::new(raster, job.problem.spacing, job.valid, graph.borders(), textures);
    let mut done = 0;
    rungs.fill(0);
    while graph.has_borders() {
        let share = if graph.count() > LAST_FEW { STEP_SHARE } else { LAST_STEP_SHARE };
        let target = graph.count() - graph.count().div_ceil(share);
        graph.merge_noting(target, &mut odds, &runner, |odds, neighbours| {
            let pair = neighbours();
            let [kept, gone] = pair.regions.map(|region| region as usize);
            rungs[kept] = rung_of(odds.log_odds(&pair)).max(rungs[kept]).max(rungs[gone]);
            made[done] = [kept as i32, gone as i32, rungs[kept]];
            done += 1;
            odds.join(&pair);
        })?;
        graph.recover_borders(labels, raster, runner.level);
    }
    sort_by_rung(&made[..done], starts, merges);
    link(merges, done, rungs);
    Ok(())
}

fn rung_of(log_odds: f32) -> i32 {
    clamp(log_odds * RUNGS_PER_OCTAVE + (RUNGS / 2) as f32 + 0.5, 0.0, (RUNGS - 1) as f32) as i32
}

fn height_of(rung: i32) -> f32 {
    let log_odds = (rung - RUNGS as i32 / 2) as f32 / RUNGS_PER_OCTAVE;
    if rung == 0 { 0.0 } else { 1.0 / (1.0 + libm::exp2f(-log_odds)) }
}

/// Keeps the order within a rung, so that each merge stays after those of its two sides.
fn sort_by_rung(made: &[[i32; 3]], starts: &mut [u32], merges: &mut [Merge]) {
    starts.fill(0);
    made.iter().for_each(|&[.., rung]| starts[rung as usize] += 1);
    let mut total = 0;
    starts.iter_mut().for_each(|start| (*start, total) = (total, total + *start));
    for &[kept, gone, rung] in made {
        let start = &mut starts[rung as usize];
        merges[*start as usize] = Merge { nodes: [kept, gone], height: height_of(rung) };
        *start += 1;
    }
}
