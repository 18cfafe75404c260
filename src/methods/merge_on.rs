//! The hierarchy above a method's regions.

use super::{Job, Problem};
use crate::error::{Result, Status};
use crate::hierarchy::Merge;

pub(super) fn scratch_size(_problem: &Problem) -> u64 {
    0
}

pub(super) fn run(
    _job: &Job<'_>,
    _scratch: &mut [u8],
    _labels: &[i32],
    _merges: &mut [Merge],
) -> Result<()> {
    Err(Status::NotBuilt.into())
}
