//! The `cuts` method: split the largest segment along a minimum cut until there are enough.
//!
//! P. Kalinin and A. Sirota, "A graph based approach to hierarchical image over-segmentation".

mod options;
mod queue;
mod segments;

pub use options::CutsOptions;

use super::{Job, Problem};
use crate::cut::{Energy, Splitter};
use crate::error::{Result, Status};
use crate::hierarchy::{Merge, complete};
use crate::methods::Options;
use crate::workspace::Arena;
use segments::Segments;

/// No region is smaller than the mean area over this, where the mask allows.
const SMALLEST_SHARE: usize = 8;

pub(super) fn scratch_size(problem: &Problem, options: &Options<'_>) -> Result<u64> {
    Status::Volume.unless(!problem.shape.is_volume())?;
    options.cuts.unwrap_or_default().check()?;
    Ok(Arena::measure(|arena| Segments::carve(arena, problem)))
}

pub(super) fn run(
    job: &Job<'_>,
    options: &Options<'_>,
    scratch: &mut [u8],
    labels: &mut [i32],
    mut merges: Option<&mut [Merge]>,
) -> Result<()> {
    let problem = job.problem;
    let settings = options.cuts.unwrap_or_default();
    let splitter = Splitter {
        energy: Energy::new(
            &job.raster,
            problem.spacing,
            problem.compactness,
            settings.colour_weight,
            settings.normalise_width,
        ),
        pairs: settings.terminal_pairs as usize,
        seed: settings.random_seed,
        least_area: job.valid.div_ceil(SMALLEST_SHARE * job.count),
        level: job.runner.level,
    };
    let mut segments = Segments::carve(&mut Arena::new(scratch), problem);
    segments.start(&job.raster, labels, job.runner.level);
    for new in job.pieces..job.count {
        // Each doubling of the count takes about as long.
        let done = libm::log2f(new as f32) / libm::log2f(job.count as f32);
        job.runner.report(done)?;
        let runner = job.runner.part(done, done);
        let split = segments.split_largest(&splitter, labels, job.count - new, &runner)?;
        if let Some(merges) = &mut merges {
            merges[job.count - 1 - new].nodes = [split as i32, new as i32];
        }
    }
    segments.label(labels);
    if let Some(merges) = merges {
        complete(merges, job.count - job.pieces, Arena::new(scratch).take(job.count));
    }
    Ok(())
}
