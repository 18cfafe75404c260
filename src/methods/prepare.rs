//! What every method starts from: a checked problem, and the mask, features and edges.

use crate::boundary::{Boundaries, Source};
use crate::error::{Result, Status};
use crate::image::{Affine, Converter, Image, LabCode, PlanesMut, Raster, Shape, read_mask};
use crate::limits::MAX_REGIONS;
use crate::options::{Method, Options};
use crate::parallel::Runner;
use crate::regions::{Pieces, clean_mask};
use crate::workspace::{self, Arena};

const ANY_GUIDED: bool = cfg!(any(feature = "accurate", feature = "cuts", feature = "ergc"));

/// All that the size of a workspace may depend on.
#[derive(Clone, Copy)]
pub(crate) struct Problem {
    pub shape: Shape,
    /// The feature channels.
    pub channels: usize,
    /// With the finest axis at 1.
    pub spacing: [f32; 3],
    pub masked: bool,
    /// Whether the method is `accurate`, which takes more time than `fast`.
    pub thorough: bool,
    /// Whether regions are carried on from an earlier frame.
    pub tracking: bool,
    /// Whether the raster has edges.
    pub with_edges: bool,
    /// The regions asked for, or the pixels if those are fewer.
    pub count: usize,
    pub compactness: f32,
    pub workers: usize,
    pub(super) source: Option<Source>,
}

impl Problem {
    pub fn new(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        image.check_description()?;
        let count = super::ergc::caller_seeds(options).map_or(options.count, |seeds| seeds.max(1));
        let count = count.min(image.shape.pixels());
        Status::Count.unless(count > 0)?;
        Status::TooLarge.unless(count <= MAX_REGIONS)?;
        Status::Compactness.unless((0.0..=1.0).contains(&options.compactness))?;
        let asked = !matches!(options.boundaries, Boundaries::Default);
        Status::WrongMethod.unless(!asked || options.method != Method::Fast)?;
        let guided = asked || matches!(options.method, Method::Accurate | Method::Cuts);

        let source =
            (guided && ANY_GUIDED).then(|| options.boundaries.source(image)).transpose()?;
        // The stages of `accurate` weigh local contrast by themselves, and better than as edges.
        let thorough = cfg!(feature = "accurate") && options.method == Method::Accurate;
        let source = source.filter(|source| !(thorough && matches!(source, Source::Contrast)));
        Ok(Self {
            thorough,
            tracking: false,
            shape: image.shape,
            channels: image.feature_channels(),
            spacing: image.relative_spacing(),
            masked: image.is_masked(),
            with_edges: source.is_some(),
            count,
            compactness: options.compactness,
            workers: options.execution.workers()?,
            source,
        })
    }
}

/// A problem with its pixels read.
pub(crate) struct Job<'a> {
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
    features: PlanesMut<'a>,
    mask: Option<PlanesMut<'a>>,
    edges: Option<PlanesMut<'a>>,
    scratch: &'a mut [u8],
}

impl<'a> Preparation<'a> {
    /// The workspace that [`Self::carve`] needs.
    pub fn size(image: &Image<'_>, problem: &Problem, method_scratch: u64) -> Result<usize> {
        workspace::size(|arena| Preparation::carve(arena, image, problem, method_scratch))
    }

    /// Also leaves `method_scratch` bytes for what follows.
    pub fn carve(
        arena: &mut Arena<'a>,
        image: &Image<'_>,
        problem: &Problem,
        method_scratch: u64,
    ) -> Self {
        let shape = problem.shape;
        let stages = [
            Arena::measure(|arena| {
                arena.take::<i32>(if problem.masked { shape.pixels() } else { 0 })
            }),
            Arena::measure(|arena| Converter::carve(arena, image)),
            problem.source.map_or(0, |source| source.scratch_size(shape, problem.workers)),
        ];
        Self {
            features: PlanesMut::carve(arena, shape, problem.channels),
            mask: problem.masked.then(|| PlanesMut::carve(arena, shape, 1)),
            edges: problem.with_edges.then(|| PlanesMut::carve(arena, shape, shape.axes())),
            scratch: arena.take_bytes(stages.into_iter().fold(method_scratch, u64::max)),
        }
    }

    /// Reads the image. Colour is packed by `code`, and a video passes the scale `held` so far.
    /// Returns the job and the method's scratch.
    pub fn run(
        self,
        image: &Image<'_>,
        options: &Options<'a>,
        problem: &'a Problem,
        (code, held): (LabCode, &mut [Affine]),
    ) -> Result<(Job<'a>, &'a mut [u8])> {
        let Self { mut features, mask, mut edges, scratch } = self;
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
        let mut convert =
            |features: &mut PlanesMut<'_>, scratch: &mut [u8], code, runner: Runner<'_>| {
                Converter::carve(&mut Arena::new(scratch), image).convert(
                    image,
                    (mask, valid),
                    (code, &mut *held),
                    features,
                    &runner,
                )
            };
        let prepared = if problem.with_edges { 0.5 } else { 0.15 };
        if let (true, Some(source), Some(edges)) = (ANY_GUIDED, problem.source, &mut edges) {
            convert(&mut features, scratch, LabCode::PERCEPTUAL, runner.part(0.0, 0.05))?;
            let raster = Raster { features: features.view(), edges: None, mask };
            source.fill(
                &options.boundaries,
                &raster,
                edges,
                (scratch, problem.workers),
                &runner.part(0.05, prepared),
            )?;
        }
        if !problem.with_edges || code != LabCode::PERCEPTUAL {
            convert(
                &mut features,
                scratch,
                code,
                runner.part(if problem.with_edges { prepared } else { 0.0 }, prepared),
            )?;
        }
        let raster =
            Raster { features: features.finish(), edges: edges.map(PlanesMut::finish), mask };
        let (count, runner) = (problem.count.min(valid), runner.part(prepared, 1.0));
        Ok((Job { problem, raster, valid, pieces, count, runner }, scratch))
    }
}
