//! The `fast` method: grow too many regions on a coarse grid, merge them down to the count, and
//! carry their borders up to the pixels.

use super::pipeline::{Pipeline, Preset};
use super::{Job, Options, Outputs, Problem, Recipe};
use crate::boundary::Boundaries;
use crate::error::{Result, Status};
use crate::regions::HeadStart;
use crate::workspace::Arena;

pub(super) struct Fast {
    pub problem: Problem,
    pub preset: Preset,
}

impl Fast {
    pub fn new(problem: Problem, options: &Options<'_>) -> Result<Self> {
        Status::WrongMethod.unless(matches!(options.boundaries, Boundaries::Default))?;
        let is_deep = problem.shape.is_volume() || problem.channels > 4;
        Ok(Self { problem, preset: if is_deep { Preset::DEEP } else { Preset::FAST } })
    }
}

impl Recipe for Fast {
    fn run(&self, job: &Job<'_>, scratch: &mut [u8], outputs: &mut Outputs<'_>) -> Result<usize> {
        let (pipeline, runner) = (Pipeline::new(job, self.preset), &job.runner);
        let mut arena = Arena::new(scratch);

        let mut pyramid = pipeline.build_pyramid(&job.raster, &mut arena, runner)?;
        pyramid.sharpen(runner)?;
        let cells = pyramid.cells();

        let mut buffers = pipeline.buffers_in(&mut arena, outputs.labels);
        let grown =
            pipeline.grow(cells, &mut buffers, |labels, _| HeadStart::none(labels), runner)?;
        let policy = &mut pipeline.merge_policy(job, cells);
        let count = pipeline.merge(cells, grown, &mut buffers, policy, runner)?;
        pipeline.relax(&pyramid, count, buffers, runner)?;

        let policy = &mut job.merge_policy(&job.raster, 1.0);
        pipeline.enforce_connectivity(job, count, outputs.labels, policy, scratch)?;
        Ok(job.count)
    }

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn scratch_size(&self) -> u64 {
        Pipeline::needs(&self.problem, self.preset).scratch
    }

    fn preset(&self) -> Option<Preset> {
        Some(self.preset)
    }
}
