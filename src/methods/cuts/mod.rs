//! The `cuts` method.

use super::{Job, Problem};
use crate::error::{Result, Status};
use crate::hierarchy::Merge;
use crate::options::Options;

/// The settings that only the `Cuts` method takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct CutsOptions;

pub(super) fn scratch_size(_problem: &Problem, _options: &Options<'_>) -> Result<u64> {
    Err(Status::NotBuilt.into())
}

pub(super) fn run(
    _job: &Job<'_>,
    _options: &Options<'_>,
    _scratch: &mut [u8],
    _labels: &mut [i32],
    _merges: Option<&mut [Merge]>,
) -> Result<()> {
    Err(Status::NotBuilt.into())
}
