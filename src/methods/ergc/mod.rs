//! The `ergc` method.

use super::{Job, Problem};
use crate::error::{Result, Status};
use crate::options::Options;

/// The settings that only the `Ergc` method takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct ErgcOptions<'a>(core::marker::PhantomData<&'a ()>);

/// With seeds from the caller, a bound on the regions that does not depend on their values.
pub(super) fn caller_seeds(_options: &Options<'_>) -> Option<usize> {
    None
}

pub(super) fn scratch_size(_problem: &Problem, _options: &Options<'_>) -> Result<u64> {
    Err(Status::NotBuilt.into())
}

/// Returns the number of regions.
pub(super) fn run(
    _job: &Job<'_>,
    _options: &Options<'_>,
    _scratch: &mut [u8],
    _labels: &mut [i32],
    _distances: Option<&mut [f32]>,
) -> Result<usize> {
    Err(Status::NotBuilt.into())
}
