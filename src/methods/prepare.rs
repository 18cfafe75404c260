//! What every method starts from: the mask, the features and the edges.

use super::{Options, Problem};
use crate::error::{Result, Status};
use crate::image::{Affine, Converter, Image, LabCode, PlanesMut, Raster, read_mask};
use crate::parallel::Runner;
use crate::regions::{Pieces, clean_mask};
use crate::workspace::{self, Arena};

/// A problem with its pixels read.
pub(super) struct Job<'a> {
    pub problem: &'a Problem,
    pub raster: Raster<'a>,
    /// The pixels in the mask, and the pieces they form.
    pub valid: usize,
    pub pieces: usize,
    /// The regions to make: no more than the valid pixels.
    pub count: usize,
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
        held: &mut [Affine],
    ) -> Result<(Job<'a>, &'a mut [u8])> {
        let Self { problem, mut features, mask, mut edges, scratch } = self;
        let (shape, runner) = (problem.shape, options.execution.runner());
        image.check_views()?;
        options.boundaries.check_view(shape)?;

        let (mut valid, mut pieces) = (shape.pixels(), 1);
        let mask = match (mask, &image.mask) {
            (Some(mut mask), Some(view)) if cfg!(feature = "masks") => {
                read_mask(view, &mut mask, &runner.part(0.0, 0.0))?;
                let links = Arena::new(scratch).take(shape.pixels());
                let islands = Pieces::find(mask.bytes, shape, links, runner.level);
                (valid, pieces) = clean_mask(islands, options.min_island_area);
                Some(mask.finish().bytes)
            }
            _ => None,
        };
        let mut convert = |features: &mut PlanesMut<'_>, scratch: &mut [u8], code, runner| {
            let mut converter = Converter::new_in(&mut Arena::new(scratch), image);
            converter.choose_scale(image, mask, valid, held);
            converter.convert(image, mask, code, features, &runner)
        };
        let mut prepared = 0.15;
        if let (Some(source), Some(edges)) = (problem.source(), &mut edges) {
            prepared = 0.5;
            convert(&mut features, scratch, LabCode::PERCEPTUAL, runner.part(0.0, 0.05))?;
            let raster = Raster { features: features.view(), edges: None, mask };
            let filling = runner.part(0.05, prepared);
            source.fill(&options.boundaries, &raster, edges, scratch, problem.workers, &filling)?;
            if problem.code != LabCode::PERCEPTUAL {
                convert(&mut features, scratch, problem.code, runner.part(prepared, prepared))?;
            }
        } else {
            convert(&mut features, scratch, problem.code, runner.part(0.0, prepared))?;
        }
        let raster =
            Raster { features: features.finish(), edges: edges.map(PlanesMut::finish), mask };
        let count = problem.count.min(valid);
        let runner = runner.part(prepared, 1.0);
        Ok((Job { problem, raster, valid, pieces, count, runner }, scratch))
    }
}
