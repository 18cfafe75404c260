//! Segments chosen regions of a label map again, in place.
//!
//! The whole image is read as for a segmentation, so its scale, its noise and its edge map come
//! from the surroundings too. The method then runs with the chosen pixels as its mask, and makes as
//! many regions as were chosen. It draws them in the workspace, and the caller's labels are written
//! last.

use super::chosen::Chosen;
use super::dispatch::with_recipe;
use super::{Job, Options, Outputs, Preparation, Problem, Recipe};
use crate::error::{Result, Status};
use crate::image::{Image, PlanesMut, Raster, View};
use crate::regions::{AreaBounds, Pieces};
use crate::workspace::{self, Arena};

/// The bytes of workspace that [`resegment`] needs for so many `regions`. No pixel is read.
pub fn resegment_workspace_size(
    image: &Image<'_>,
    options: &Options<'_>,
    regions: usize,
) -> Result<usize> {
    with_stages(image, options, regions, |stages| stages.workspace_size(image))
}

/// Segments the pixels of the chosen `regions` again, into as many regions with the same labels.
///
/// This heals the seam between two chunks, or follows a local change to the image. `labels` has an
/// element for each pixel, of any value, and only those of the `regions` change. A label tends to
/// stay where it was. The `options` are those of a segmentation of this image; their count or
/// region size only sets the default least area and the size of the details that count.
///
/// Each new region is connected. If more of them than before would be under the least area, the
/// labels stay as they are and this returns 0; otherwise it returns the number of regions. A failed
/// or cancelled call changes nothing. The time follows the image's size, so pass a crop.
pub fn resegment(
    image: &Image<'_>,
    options: &Options<'_>,
    workspace: &mut [u8],
    labels: &mut [i32],
    regions: &[i32],
) -> Result<usize> {
    with_stages(image, options, regions.len(), |stages| {
        let mut arena = Arena::checked(workspace, stages.workspace_size(image)?)?;
        Status::Length.unless(labels.len() == image.shape.pixels())?;
        stages.run(image, stages.buffers_in(&mut arena, image), labels, regions)
    })
}

struct Stages<'a> {
    /// For the whole image.
    reading: &'a Problem,
    options: &'a Options<'a>,
    /// For the chosen pixels.
    drawing: &'a dyn Recipe,
    regions: usize,
}

struct Buffers<'a> {
    chosen: Chosen<'a>,
    mask: PlanesMut<'a>,
    features: PlanesMut<'a>,
    drawn: &'a mut [i32],
    preparation: Preparation<'a>,
}

fn with_stages<T>(
    image: &Image<'_>,
    options: &Options<'_>,
    regions: usize,
    call: impl FnOnce(&Stages<'_>) -> Result<T>,
) -> Result<T> {
    Status::NotBuilt.unless(cfg!(feature = "masks"))?;
    // A crop cuts pieces of the mask, which are no islands for that.
    let options = &Options { min_island_area: 0, ..*options };
    with_recipe(image, options, |whole| {
        Status::WrongMethod.unless(!whole.follows_seeds())?;
        Status::Regions.unless(regions <= image.shape.pixels())?;
        let masked = Image { mask: Some(View::default()), ..*image };
        let counted =
            Options { count: regions.max(1), region_size: None, min_area: None, ..*options };
        with_recipe(&masked, &counted, |drawing| {
            call(&Stages { reading: whole.problem(), options, drawing, regions })
        })
    })
}

impl Stages<'_> {
    fn workspace_size(&self, image: &Image<'_>) -> Result<usize> {
        workspace::size(|arena| self.buffers_in(arena, image))
    }

    fn buffers_in<'w>(&'w self, arena: &mut Arena<'w>, image: &Image<'_>) -> Buffers<'w> {
        let Problem { shape, channels, .. } = *self.reading;
        let scratch = self.drawing.scratch_size().max(Job::balance_size(self.drawing.problem()));
        Buffers {
            chosen: Chosen::new_in(arena, self.regions),
            mask: PlanesMut::new_in(arena, shape, 1),
            features: PlanesMut::new_in(arena, shape, channels),
            drawn: arena.take(shape.pixels()),
            preparation: Preparation::new_in(arena, image, self.reading, scratch),
        }
    }

    fn run<'w>(
        &'w self,
        image: &Image<'_>,
        Buffers { mut chosen, mask, features, drawn, preparation }: Buffers<'w>,
        labels: &mut [i32],
        regions: &[i32],
    ) -> Result<usize> {
        let (whole, scratch) = preparation.run(image, self.options, &mut [])?;
        if regions.is_empty() {
            return Ok(0);
        }
        let level = whole.runner.level;
        chosen.find(regions, labels, mask.bytes, level)?;
        let floor = self.options.min_area.unwrap_or(whole.bounds.floor);
        let mut job = self.narrow(whole, mask, features, drawn, floor)?;
        job.check_pieces()?;

        self.drawing.run(&job, scratch, &mut Outputs::from(&mut *drawn))?;
        let ceiling = if self.drawing.caps_areas(&job) { job.bounds.ceiling } else { usize::MAX };
        // The methods take a floor of up to half the mean, and balancing does what it can beyond.
        job.bounds.floor = floor.min(job.valid / job.count);
        job.balance(drawn, ceiling, scratch, &mut |_| {});
        chosen.compare(drawn, labels, level);
        if chosen.would_break(floor) {
            return Ok(0);
        }
        chosen.hand_on(drawn, labels, level);
        Ok(regions.len())
    }

    /// The job on just the pixels of a `mask`, with its own copy of the features in `room`.
    fn narrow<'w>(
        &self,
        whole: Job<'w>,
        mask: PlanesMut<'w>,
        room: PlanesMut<'w>,
        links: &mut [i32],
        floor: usize,
    ) -> Result<Job<'w>> {
        let Problem { shape, channels, .. } = whole.problem;
        let (mut valid, mut pieces) = (0, 0);
        Pieces::find(mask.bytes, shape, links, whole.runner.level)
            .for_each(|_, area| (valid, pieces) = (valid + area, pieces + 1));
        let mask = mask.finish().bytes;
        let allowed = whole.raster.mask().unwrap_or_default();
        let strays = mask.iter().zip(allowed).fold(0, |any, (chosen, valid)| any | chosen & !valid);
        Status::Regions.unless(strays == 0)?;

        let features = room.first_channels(channels);
        let rows = features.bytes.chunks_mut(shape.width);
        let masks = mask.chunks(shape.width).flat_map(|row| core::iter::repeat_n(row, channels));
        for ((row, read), mask) in
            rows.zip(whole.raster.features.bytes.chunks(shape.width)).zip(masks)
        {
            row.iter_mut().zip(read).zip(mask).for_each(|((to, from), valid)| *to = from & valid);
        }

        let (count, mask) = (self.regions, (valid < shape.pixels()).then_some(mask));
        let problem = self.drawing.problem().narrowed(mask.is_some(), channels);
        let floor = floor.min((valid / (2 * count)).max(1));
        let bounds = AreaBounds { floor, ..problem.sizes.bounds(valid, count)? };
        let raster = Raster { features: features.finish(), mask, ..whole.raster };
        Ok(Job { problem, raster, valid, pieces, count, bounds, ..whole })
    }
}
