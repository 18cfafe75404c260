//! The call that segments an image, and what all methods share in it.

use super::dispatch::with_recipe;
use super::{Job, Merging, Options, Outputs, Preparation, Recipe, object_levels, upper_levels};
#[cfg(feature = "alloc")]
use crate::analysis::inputs::Segmentation;
use crate::error::{Result, Status, fit_output};
use crate::image::Image;
use crate::workspace::Arena;

/// The bytes of workspace that [`segment_into`] needs. It depends on the image's description and
/// on the options, never on pixel values, so the image's views may be empty.
pub fn workspace_size(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    with_recipe(image, options, |recipe| {
        Preparation::size(image, recipe.problem(), scratch_size(recipe, options))
    })
}

/// The most regions that a call can make, whatever the pixel values: the count, or what the region
/// size comes to without a mask. Outputs with an element for each region need that many.
pub fn most_regions(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    with_recipe(image, options, |recipe| Ok(recipe.problem().count))
}

/// Segments an image in the caller's buffers, and returns the number of regions.
///
/// The workspace may have any alignment and contents. Input is checked before any output is
/// written, and the results are the same on every platform and for any number of threads.
pub fn segment_into<'a>(
    image: &Image<'_>,
    options: &Options<'_>,
    workspace: &mut [u8],
    outputs: impl Into<Outputs<'a>>,
) -> Result<usize> {
    run(image, options, workspace, outputs.into())
}

/// Segments an image. For a stream of images, [`segment_into`] reuses its buffers.
#[cfg(feature = "alloc")]
pub fn segment(image: &Image<'_>, options: &Options<'_>) -> Result<Segmentation> {
    let size = workspace_size(image, options)?;
    image.check_views()?;
    let mut workspace = alloc::vec![0; size];
    let mut labels = alloc::vec![0; image.shape.pixels()];
    let count = segment_into(image, options, &mut workspace, labels.as_mut_slice())?;
    Ok(Segmentation { labels, count })
}

fn scratch_size(recipe: &dyn Recipe, options: &Options<'_>) -> u64 {
    let problem = recipe.problem();
    let merging = match options.merging {
        _ if !cfg!(feature = "hierarchy") => 0,
        Merging::Even => upper_levels::scratch_size(problem),
        Merging::Objects => object_levels::scratch_size(problem),
    };
    recipe.scratch_size().max(merging).max(Job::balance_size(problem))
}

/// Checks that the method gives these outputs, and cuts each to its length.
fn fit_outputs<'a>(recipe: &dyn Recipe, outputs: Outputs<'a>) -> Result<Outputs<'a>> {
    let Outputs { labels, distances, merges } = outputs;
    let (pixels, count) = (recipe.problem().shape.pixels(), recipe.problem().count);
    Status::WrongMethod.unless(distances.is_none() || recipe.gives_distances())?;
    Status::WrongMethod.unless(merges.is_none() || !recipe.follows_seeds())?;
    Status::NotBuilt.unless(merges.is_none() || cfg!(feature = "hierarchy"))?;
    Ok(Outputs {
        labels: fit_output(labels, pixels)?,
        distances: distances.map(|distances| fit_output(distances, pixels)).transpose()?,
        merges: merges.map(|merges| fit_output(merges, count - 1)).transpose()?,
    })
}

fn run(
    image: &Image<'_>,
    options: &Options<'_>,
    workspace: &mut [u8],
    outputs: Outputs<'_>,
) -> Result<usize> {
    with_recipe(image, options, |recipe| {
        let (problem, scratch) = (recipe.problem(), scratch_size(recipe, options));
        let mut arena = Arena::checked(workspace, Preparation::size(image, problem, scratch)?)?;
        let mut outputs = fit_outputs(recipe, outputs)?;
        let preparation = Preparation::new_in(&mut arena, image, problem, scratch);
        let (job, scratch) = preparation.run(image, options, &mut [])?;
        if recipe.follows_seeds() {
            return recipe.run(&job, scratch, &mut outputs);
        }
        job.check_pieces()?;
        if job.count == 0 {
            outputs.labels.fill(-1);
            outputs.distances.unwrap_or_default().fill(f32::INFINITY);
            return Ok(0);
        }
        outputs.merges = outputs.merges.map(|merges| &mut merges[..job.count - 1]);
        recipe.run(&job, scratch, &mut outputs)?;
        let ceiling = if recipe.caps_areas(&job) { job.bounds.ceiling } else { usize::MAX };
        let changed = job.balance(outputs.labels, ceiling, scratch, &mut |_| {});
        if let Some(merges) = outputs.merges.filter(|_| cfg!(feature = "hierarchy")) {
            match options.merging {
                Merging::Even if recipe.gives_merges() && !changed => {}
                Merging::Even => upper_levels::run(&job, scratch, outputs.labels, merges)?,
                Merging::Objects => object_levels::run(&job, scratch, outputs.labels, merges)?,
            }
        }
        Ok(job.count)
    })
}
