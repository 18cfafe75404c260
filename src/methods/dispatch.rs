//! The one place where a method's name becomes its recipe.

use super::cuts::Cuts;
use super::ergc::Ergc;
use super::fast::Fast;
use super::{Method, Options, Problem, Recipe, accurate};
use crate::error::{Result, Status};
use crate::image::Image;

/// Checks all that does not depend on pixel values, and calls `call` with the method's recipe.
pub(super) fn with_recipe<T>(
    image: &Image<'_>,
    options: &Options<'_>,
    call: impl FnOnce(&dyn Recipe) -> Result<T>,
) -> Result<T> {
    Status::WrongMethod.unless(options.ergc.is_none() || options.method == Method::Ergc)?;
    Status::WrongMethod.unless(options.cuts.is_none() || options.method == Method::Cuts)?;
    let problem = Problem::new(image, options)?;
    let recipe: &dyn Recipe = match options.method {
        Method::Fast => &Fast::new(problem, options)?,
        Method::Accurate if cfg!(feature = "accurate") => &accurate::new(problem, image, options)?,
        Method::Ergc if cfg!(feature = "ergc") => &Ergc::new(problem, image, options)?,
        Method::Cuts if cfg!(feature = "cuts") => &Cuts::new(problem, image, options)?,
        Method::Accurate | Method::Ergc | Method::Cuts => return Err(Status::NotBuilt.into()),
    };
    call(recipe)
}
