//! The `cuts` method: split the largest segment along a minimum cut until there are enough.
//!
//! P. Kalinin and A. Sirota, "A graph based approach to hierarchical image over-segmentation".

mod options;
mod queue;
mod segments;

pub use options::CutsOptions;

use super::{Job, Options, Outputs, Problem, Recipe};
use crate::cut::{Energy, Splitter};
use crate::error::{Result, Status};
use crate::hierarchy::complete;
use crate::image::Image;
use crate::workspace::Arena;
use segments::Segments;

/// No region is smaller than the mean area over this, where the mask allows.
const SMALLEST_SHARE: usize = 8;

pub(super) struct Cuts {
    problem: Problem,
    settings: CutsOptions,
}

impl Cuts {
    pub fn new(problem: Problem, image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        let problem = problem.with_edges(options.boundaries.source(image)?);
        let settings = options.cuts.unwrap_or_default();
        Status::Volume.unless(!problem.shape.is_volume())?;
        settings.check()?;
        Ok(Self { problem, settings })
    }

    fn splitter<'a>(&self, job: &Job<'a>) -> Splitter<'a> {
        let Self { problem, settings } = self;
        Splitter {
            energy: Energy::new(
                &job.raster,
                problem.spacing,
                problem.compactness,
                settings.colour_weight,
                settings.normalise_width,
            ),
            pairs: settings.terminal_pairs as usize,
            seed: settings.random_seed,
            least_area: job.valid.div_ceil(SMALLEST_SHARE * job.count).max(job.bounds.floor),
            level: job.runner.level,
        }
    }
}

impl Recipe for Cuts {
    fn run(&self, job: &Job<'_>, scratch: &mut [u8], outputs: &mut Outputs<'_>) -> Result<usize> {
        let (labels, mut merges) = (&mut *outputs.labels, outputs.merges.as_deref_mut());
        let splitter = self.splitter(job);
        let mut segments = Segments::new_in(&mut Arena::new(scratch), &self.problem);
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
        Ok(job.count)
    }

    fn gives_merges(&self) -> bool {
        true
    }

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn scratch_size(&self) -> u64 {
        Arena::measure(|arena| Segments::new_in(arena, &self.problem))
    }
}
