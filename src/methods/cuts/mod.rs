//! The `cuts` method.

mod options;

pub use options::CutsOptions;

use super::{Job, Problem};
use crate::error::{Result, Status};
use crate::hierarchy::Merge;
use crate::options::Options;

pub(super) fn scratch_size(_problem: &Problem, options: &Options<'_>) -> Result<u64> {
    options.cuts.unwrap_or_default().check()?;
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
