//! The four methods. Each is a recipe over the shared stages, with a `scratch_size` and a `run`.

mod cuts;
mod edge_map;
mod ergc;
mod fast;
mod merge_on;
mod options;
#[cfg(feature = "alloc")]
mod owned;
mod prepare;
mod problem;
pub mod video;

pub use cuts::CutsOptions;
pub use edge_map::{EdgeLayout, edge_map, edge_map_workspace_size};
pub use ergc::{ErgcOptions, ErgcPotential, MAX_ERGC_ITERATIONS, Seed, Seeds};
pub use options::{DEFAULT_COMPACTNESS, Method, Options, Outputs};
#[cfg(feature = "alloc")]
pub use owned::segment;

use crate::error::{Result, Status, fit_output};
use crate::image::Image;
use crate::workspace::Arena;
use prepare::{Job, Preparation};
use problem::Problem;

/// The bytes of workspace that [`segment_into`] needs. It depends on the image's description and
/// on the options, never on pixel values, so the image's views may be empty.
pub fn workspace_size(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    let (problem, scratch) = plan(image, options)?;
    Preparation::size(image, &problem, scratch)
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

/// Checks what does not depend on pixel values, and sizes the method's scratch.
fn plan(image: &Image<'_>, options: &Options<'_>) -> Result<(Problem, u64)> {
    let problem = Problem::new(image, options)?;
    let scratch = match options.method {
        Method::Ergc if cfg!(feature = "ergc") => ergc::scratch_size(&problem, options)?,
        Method::Cuts if cfg!(feature = "cuts") => cuts::scratch_size(&problem, options)?,
        _ => fast::scratch_size(&problem),
    };
    let merging = if cfg!(feature = "hierarchy") { merge_on::scratch_size(&problem) } else { 0 };
    Ok((problem, scratch.max(merging)))
}

fn run(
    image: &Image<'_>,
    options: &Options<'_>,
    workspace: &mut [u8],
    outputs: Outputs<'_>,
) -> Result<usize> {
    let (problem, scratch) = plan(image, options)?;
    let mut arena = Arena::checked(workspace, Preparation::size(image, &problem, scratch)?)?;
    let (pixels, method) = (image.shape.pixels(), options.method);
    Status::WrongMethod.unless(outputs.distances.is_none() || method == Method::Ergc)?;
    Status::WrongMethod
        .unless(outputs.merges.is_none() || ergc::caller_seeds(options).is_none())?;
    Status::NotBuilt.unless(outputs.merges.is_none() || cfg!(feature = "hierarchy"))?;
    let labels = fit_output(outputs.labels, pixels)?;
    let distances = outputs.distances.map(|distances| fit_output(distances, pixels)).transpose()?;
    let merges = outputs.merges.map(|merges| fit_output(merges, problem.count - 1)).transpose()?;

    let preparation = Preparation::carve(&mut arena, image, &problem, scratch);
    let (job, scratch) = preparation.run(image, options, &mut [])?;
    if cfg!(feature = "ergc") && ergc::caller_seeds(options).is_some() {
        return ergc::run(&job, options, scratch, labels, distances);
    }
    job.check_pieces()?;
    if job.count == 0 {
        labels.fill(-1);
        distances.unwrap_or_default().fill(f32::INFINITY);
        return Ok(0);
    }
    let mut merges = merges.map(|merges| &mut merges[..job.count - 1]);
    match method {
        Method::Ergc if cfg!(feature = "ergc") => {
            ergc::run(&job, options, scratch, labels, distances).map(drop)?
        }
        Method::Cuts if cfg!(feature = "cuts") => {
            cuts::run(&job, options, scratch, labels, merges.take())?
        }
        _ => fast::run(&job, scratch, labels, None)?,
    }
    if let Some(merges) = merges.filter(|_| cfg!(feature = "hierarchy")) {
        merge_on::run(&job, scratch, labels, merges)?;
    }
    Ok(job.count)
}
