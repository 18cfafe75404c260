//! The `ergc` method: the recipe of section 2.7, and the extensions of section 4.
//!
//! Buyssens, Gardin, Ruan and Elmoataz, "Eikonal-based region growing for efficient clustering",
//! Image and Vision Computing 32(12), 2014. Its Algorithm 1 is in [`crate::march`].

mod iterate;
mod options;
mod picture;
mod seeding;

pub use options::{ErgcOptions, ErgcPotential, MAX_ERGC_ITERATIONS, Seed, Seeds};

use super::{Job, Options, Outputs, Problem, Recipe};
use crate::boundary::{Boundaries, Source};
use crate::error::{Result, Status};
use crate::grow::{Growth, Refinement, first_seeds};
use crate::image::{ColourCode, Image};
use crate::limits::MAX_REGIONS;
use crate::march::{Buckets, Domain};
use crate::workspace::Arena;
use iterate::Iteration;
use picture::{PAPER_COMPACTNESS, Picture, UNIT};

/// Paths within a superpixel are short, and a coarse order loses nothing on them.
const COARSE: Buckets = Buckets { unit: 0.25, bits: 5, octaves: 40, tiles: 1 };
/// Paths from the caller's seeds may cross the picture.
const FINE: Buckets = Buckets { bits: 8, ..COARSE };

pub(super) struct Ergc<'a> {
    problem: Problem,
    settings: ErgcOptions<'a>,
    /// With the caller's seeds, the bound on their labels, which may exceed the pixels.
    most_labels: usize,
}

impl<'a> Ergc<'a> {
    pub fn new(problem: Problem, image: &Image<'_>, options: &Options<'a>) -> Result<Self> {
        let (settings, most_labels) = (options.ergc.unwrap_or_default().resolved(), options.count);
        let problem = match options.boundaries {
            Boundaries::Default if settings.potential != ErgcPotential::Edges => problem,
            Boundaries::Default if !cfg!(feature = "model") => problem.with_edges(Source::Contrast),
            asked => problem.with_edges(asked.source(image)?),
        };
        settings.check()?;
        let sized = options.region_size.is_some() || options.min_area.is_some_and(|area| area > 1);
        Status::WrongMethod.unless(!settings.is_seeded() || !sized)?;
        Status::TooLarge.unless(!settings.is_seeded() || most_labels <= MAX_REGIONS)?;
        Ok(Self { problem: problem.with_code(ColourCode::Lab), settings, most_labels })
    }
}

impl Recipe for Ergc<'_> {
    fn run(&self, job: &Job<'_>, scratch: &mut [u8], outputs: &mut Outputs<'_>) -> Result<usize> {
        let (arena, own) = (&mut Arena::new(scratch), &Self { problem: job.problem, ..*self });
        match self.problem.shape.is_volume() {
            true => Stages::<3>::new_in(arena, own).run(job, &self.settings, outputs),
            false => Stages::<2>::new_in(arena, own).run(job, &self.settings, outputs),
        }
    }

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn scratch_size(&self) -> u64 {
        match self.problem.shape.is_volume() {
            true => Arena::measure(|arena| Stages::<3>::new_in(arena, self)),
            false => Arena::measure(|arena| Stages::<2>::new_in(arena, self)),
        }
    }

    fn gives_distances(&self) -> bool {
        true
    }

    /// The paper's regions may be of any size where the picture asks for it.
    fn caps_areas(&self, job: &Job<'_>) -> bool {
        job.raster.is_flat()
    }

    fn follows_seeds(&self) -> bool {
        self.settings.is_seeded()
    }
}

struct Stages<'a, const AXES: usize> {
    growth: Growth<'a, Picture<'a, AXES>>,
    refinement: Option<Refinement<'a>>,
    iteration: Option<Iteration<'a>>,
}

impl<'a, const AXES: usize> Stages<'a, AXES> {
    fn new_in(arena: &mut Arena<'a>, Ergc { problem, settings, most_labels }: &Ergc<'_>) -> Self {
        let picture = Picture::new_in(arena, problem, settings.potential);
        let (vertices, count) = (picture.grid.vertices(), problem.count);
        let (room, buckets) = match settings.is_seeded() {
            true => ([*most_labels, problem.shape.pixels()], FINE),
            false => ([count, count], Buckets { tiles: picture.grid.tiles(), ..COARSE }),
        };
        Self {
            growth: Growth::new_in(arena, picture, room, problem.channels, buckets),
            refinement: settings.refines().then(|| Refinement::new_in(arena, vertices, count)),
            iteration: (settings.iterations > 0).then(|| Iteration::new_in(arena, count)),
        }
    }

    fn run(
        mut self,
        job: &Job<'_>,
        settings: &ErgcOptions<'_>,
        outputs: &mut Outputs<'_>,
    ) -> Result<usize> {
        let growth = &mut self.growth;
        growth.field.load(job, &mut growth.front);
        growth.field.constrain(job, job.problem.compactness);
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

        let (grid, front) = (self.growth.field.grid, self.growth.front);
        let width = grid.shape.width;
        for (row, (_, first)) in outputs.labels.chunks_mut(width).zip(grid.rows()) {
            row.copy_from_slice(&front.labels[first..][..width]);
        }
        let distances = outputs.distances.as_deref_mut().unwrap_or_default();
        for (row, (_, first)) in distances.chunks_mut(width).zip(grid.rows()) {
            row.iter_mut().zip(&front.times[first..]).for_each(|(out, time)| *out = time / UNIT);
        }
        Ok(count)
    }

    /// Section 2.7, and then section 4.4.
    fn grow_superpixels(&mut self, job: &Job<'_>, settings: &ErgcOptions<'_>) -> Result<()> {
        let (growth, count) = (&mut self.growth, job.count);
        // Without contrast there is nothing to refine, and only space can settle the ties evenly.
        let flat = job.raster.is_flat();
        if flat {
            growth.field.constrain(job, job.problem.compactness.max(PAPER_COMPACTNESS));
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
