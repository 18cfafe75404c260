//! What every method starts from: the mask, the features and the edges.

use super::coverage::Coverage;
use super::{Options, Problem};
use crate::error::{Result, Status};
use crate::image::{ColourCode, Converter, Image, Noise, PlanesMut, Raster, Scale};
use crate::parallel::Runner;
use crate::regions::{AreaBounds, Balance, EvenAreas};
use crate::workspace::{self, Arena};

/// What an edge map, which has no regions, takes their area to be.
const USUAL_REGION_AREA: usize = 512;

/// A problem with its pixels read.
pub(super) struct Job<'a> {
    /// As described, but without a mask or a channel that turned out to say nothing.
    pub problem: Problem,
    pub raster: Raster<'a>,
    pub noise: Noise,
    /// The pixels in the mask, and the pieces they form.
    pub valid: usize,
    pub pieces: usize,
    /// The regions to make: no more than the valid pixels.
    pub count: usize,
    pub bounds: AreaBounds,
    pub runner: Runner<'a>,
}

impl Job<'_> {
    /// Fails if some piece of the mask could get no region.
    pub fn check_pieces(&self) -> Result<()> {
        if self.pieces > self.count {
            Err(Status::TooManyPieces.with_amount(self.pieces as u64))
        } else {
            Ok(())
        }
    }

    /// The merge policy for superpixels on a level of this job's pyramid.
    pub fn merge_policy(&self, level: &Raster<'_>, sensitivity: f32) -> EvenAreas {
        let floor_share = self.bounds.floor as f32 * self.count as f32 / self.valid as f32;
        EvenAreas::new(level, sensitivity, floor_share)
    }

    /// The scratch that [`Self::balance`] needs.
    pub fn balance_size(problem: &Problem) -> u64 {
        Arena::measure(|arena| Balance::new_in(arena, problem.count))
    }

    /// Brings the areas between the floor and a `ceiling`. Tells `moved` each label that goes to
    /// another place, and says whether any pixel changed.
    pub fn balance(
        &self,
        labels: &mut [i32],
        ceiling: usize,
        scratch: &mut [u8],
        moved: &mut dyn FnMut(usize),
    ) -> bool {
        let balance = Balance::new_in(&mut Arena::new(scratch), self.count);
        let bounds = AreaBounds { ceiling, ..self.bounds };
        balance.run(labels, &self.raster, bounds, self.runner.level, moved)
    }
}

pub(super) struct Preparation<'a> {
    problem: &'a Problem,
    features: PlanesMut<'a>,
    mask: Option<PlanesMut<'a>>,
    edges: Option<PlanesMut<'a>>,
    scratch: &'a mut [u8],
}

impl<'a> Preparation<'a> {
    /// The workspace that [`Self::new_in`] needs.
    pub fn size(image: &Image<'_>, problem: &Problem, method_scratch: u64) -> Result<usize> {
        workspace::size(|arena| Preparation::new_in(arena, image, problem, method_scratch))
    }

    /// Also leaves `method_scratch` bytes for what follows.
    pub fn new_in(
        arena: &mut Arena<'a>,
        image: &Image<'_>,
        problem: &'a Problem,
        method_scratch: u64,
    ) -> Self {
        let shape = problem.shape;
        let stages = [
            Arena::measure(|arena| {
                arena.take::<i32>(if problem.masked { shape.pixels() } else { 0 })
            }),
            Arena::measure(|arena| Converter::new_in(arena, image)),
            problem.source().map_or(0, |source| source.scratch_size(shape, problem.workers)),
        ];
        Self {
            problem,
            features: PlanesMut::new_in(arena, shape, problem.channels),
            mask: problem.masked.then(|| PlanesMut::new_in(arena, shape, 1)),
            edges: problem.has_edges().then(|| PlanesMut::new_in(arena, shape, shape.axes())),
            scratch: arena.take_bytes(stages.into_iter().fold(method_scratch, u64::max)),
        }
    }

    /// Reads the image. A video passes the scale `held` so far. Returns the job and the method's
    /// scratch.
    pub fn run(
        self,
        image: &Image<'_>,
        options: &Options<'a>,
        held: &mut [Scale],
    ) -> Result<(Job<'a>, &'a mut [u8])> {
        let Self { problem, features, mask, mut edges, scratch } = self;
        let runner = options.execution.runner();
        image.check_views()?;
        options.boundaries.check_view(problem.shape)?;

        let mut image = *image;
        let Coverage { mask, valid, pieces } = Coverage::find(
            &mut image,
            options.min_island_area,
            mask,
            scratch,
            &runner.part(0.0, 0.0),
        )?;
        let count = problem.sizes.count(valid, pieces);
        let bounds = problem.sizes.bounds(valid, count)?;
        let region_area = valid.checked_div(count).unwrap_or(USUAL_REGION_AREA);
        let (masked, channels) = (mask.is_some(), image.feature_channels());
        let problem = problem.narrowed(masked, channels);

        let mut features = features.first_channels(channels);
        let mut convert =
            |features: &mut PlanesMut<'_>, scratch: &mut [u8], code, runner: Runner<'_>| {
                let mut converter = Converter::new_in(&mut Arena::new(scratch), &image);
                converter.choose_scales(&image, mask, [valid, region_area], held, runner.level);
                converter.convert(&image, mask, code, features, &runner)
            };
        let mut prepared = 0.15;
        if let (Some(source), Some(edges)) = (problem.source(), &mut edges) {
            prepared = 0.5;
            convert(&mut features, scratch, ColourCode::Opponents, runner.part(0.0, 0.05))?;
            let raster = Raster { features: features.view(), edges: None, mask };
            let filling = runner.part(0.05, prepared);
            source.fill(
                &options.boundaries,
                (&raster, region_area),
                edges,
                scratch,
                problem.workers,
                &filling,
            )?;
            if problem.code != ColourCode::Opponents {
                convert(&mut features, scratch, problem.code, runner.part(prepared, prepared))?;
            }
        } else {
            convert(&mut features, scratch, problem.code, runner.part(0.0, prepared))?;
        }
        let noise = Noise::measure(&features.view(), mask);
        let noise = noise.reduce(&mut features, mask, problem.spacing, runner.level);

        let raster =
            Raster { features: features.finish(), edges: edges.map(PlanesMut::finish), mask };
        let runner = runner.part(prepared, 1.0);
        Ok((Job { problem, raster, noise, valid, pieces, count, bounds, runner }, scratch))
    }
}
