//! The `ergc` method: the recipe of section 2.7, and the extensions of section 4.
//!
//! Buyssens, Gardin, Ruan and Elmoataz, "Eikonal-based region growing for efficient clustering",
//! Image and Vision Computing 32(12), 2014. Its Algorithm 1 is in [`crate::march`].

mod iterate;
mod options;
mod picture;
mod seeding;

pub use options::{ErgcOptions, ErgcPotential, MAX_ERGC_ITERATIONS, Seed, Seeds};

use super::{Job, Problem};
use crate::error::{Result, Status};
use crate::grow::{Growth, Refinement, first_seeds};
use crate::limits::MAX_REGIONS;
use crate::march::{Buckets, Domain};
use crate::methods::Options;
use crate::workspace::Arena;
use iterate::Iteration;
use picture::{PAPER_COMPACTNESS, Picture, UNIT};

/// Paths within a superpixel are short, and a coarse order loses nothing on them.
const COARSE: Buckets = Buckets { unit: 0.25, bits: 5, octaves: 40 };
/// Paths from the caller's seeds may cross the picture.
const FINE: Buckets = Buckets { bits: 8, ..COARSE };

/// With seeds from the caller, a bound on the regions that does not depend on their values.
pub(super) fn caller_seeds(options: &Options<'_>) -> Option<usize> {
    options.ergc.filter(ErgcOptions::is_seeded).map(|_| options.count)
}

pub(super) fn scratch_size(problem: &Problem, options: &Options<'_>) -> Result<u64> {
    options.ergc.unwrap_or_default().check()?;
    Status::TooLarge.unless(caller_seeds(options).is_none_or(|labels| labels <= MAX_REGIONS))?;
    Ok(match problem.shape.is_volume() {
        true => Arena::measure(|arena| Stages::<3>::carve(arena, problem, options)),
        false => Arena::measure(|arena| Stages::<2>::carve(arena, problem, options)),
    })
}

/// Returns the number of regions.
pub(super) fn run(
    job: &Job<'_>,
    options: &Options<'_>,
    scratch: &mut [u8],
    labels: &mut [i32],
    distances: Option<&mut [f32]>,
) -> Result<usize> {
    let (arena, problem) = (&mut Arena::new(scratch), job.problem);
    let settings = &options.ergc.unwrap_or_default();
    match problem.shape.is_volume() {
        true => Stages::<3>::carve(arena, problem, options).run(job, settings, labels, distances),
        false => Stages::<2>::carve(arena, problem, options).run(job, settings, labels, distances),
    }
}

struct Stages<'a, const AXES: usize> {
    growth: Growth<'a, Picture<'a, AXES>>,
    refinement: Option<Refinement<'a>>,
    iteration: Option<Iteration<'a>>,
}

impl<'a, const AXES: usize> Stages<'a, AXES> {
    fn carve(arena: &mut Arena<'a>, problem: &Problem, options: &Options<'_>) -> Self {
        let settings = options.ergc.unwrap_or_default();
        let picture = Picture::carve(arena, problem, settings.potential);
        let (vertices, count) = (picture.grid.vertices(), problem.count);
        let (room, buckets) = match caller_seeds(options) {
            Some(labels) => ([labels, problem.shape.pixels()], FINE),
            None => ([count, count], COARSE),
        };
        Self {
            growth: Growth::carve(arena, picture, room, problem.channels, buckets),
            refinement: settings.refines().then(|| Refinement::carve(arena, vertices, count)),
            iteration: (settings.iterations > 0).then(|| Iteration::carve(arena, count)),
        }
    }

    fn run(
        mut self,
        job: &Job<'_>,
        settings: &ErgcOptions<'_>,
        labels: &mut [i32],
        distances: Option<&mut [f32]>,
    ) -> Result<usize> {
        let growth = &mut self.growth;
        growth.terrain.load(job, &mut growth.front);
        growth.terrain.constrain(job, job.problem.compactness);
        growth.valid.copy_from_slice(growth.front.open);
        growth.means.clear();
        let count = match settings.seeds {
            Seeds::Grid => self.grow_superpixels(job, settings).map(|()| job.count),
            Seeds::Points(points) => {
                growth.plant_points(points).and_then(|()| growth.seeded_pass(&job.runner))
            }
            Seeds::Markers(markers) => {
                growth.plant_markers(markers).and_then(|()| growth.seeded_pass(&job.runner))
            }
        }?;

        let (grid, front) = (self.growth.terrain.grid, self.growth.front);
        let width = grid.shape.width;
        for (row, (_, first)) in labels.chunks_mut(width).zip(grid.rows()) {
            row.copy_from_slice(&front.labels[first..][..width]);
        }
        for (row, (_, first)) in distances.unwrap_or_default().chunks_mut(width).zip(grid.rows()) {
            row.iter_mut().zip(&front.times[first..]).for_each(|(out, time)| *out = time / UNIT);
        }
        Ok(count)
    }

    /// Section 2.7, and then section 4.4.
    fn grow_superpixels(&mut self, job: &Job<'_>, settings: &ErgcOptions<'_>) -> Result<()> {
        let (growth, count) = (&mut self.growth, job.count);
        // Without contrast there is nothing to refine, and only space can settle the ties evenly.
        let flat = growth.is_flat();
        if flat {
            growth.terrain.constrain(job, job.problem.compactness.max(PAPER_COMPACTNESS));
        }
        let refinement = self.refinement.take().filter(|_| count < job.valid && !flat);
        let adds = refinement.is_some() && settings.add_seeds;
        let wanted = if adds { first_seeds(count) } else { count };
        let placed = growth.place_grid(job, wanted, settings.perturb_seeds);

        let refining = if refinement.is_some() { 2.0 } else { 1.0 };
        let passes = refining + settings.iterations as f32;
        if refinement.is_some() || self.iteration.is_none() {
            growth.pass(placed, &job.runner.part(0.0, 1.0 / passes))?;
        }
        if let Some(refinement) = refinement {
            let runner = job.runner.part(1.0 / passes, refining / passes);
            refinement.run(growth, [placed, count], settings.move_seeds, &runner)?;
        }
        self.iteration.take().map_or(Ok(()), |iteration| {
            let runner = job.runner.part(refining / passes, 1.0);
            iteration.run(growth, count, settings.iterations, &runner)
        })
    }
}
