//! The calls for a picture that comes in chunks.

use crate::arrays::{Array, Output, dense, filled};
use crate::errors::refusal;
use crate::problem::Problem;
use crate::workspace;
use pyo3::prelude::*;

/// A new scale that has seen just this chunk.
#[pyfunction]
pub fn survey<'py>(py: Python<'py>, problem: Problem<'py>) -> PyResult<Array<'py>> {
    let (image, _) = problem.read()?;
    let size = problem.check(superpix::survey_workspace_size(&image))?;
    let mut output = Output::new(py, &[problem.check(superpix::scale_size(&image))?])?;
    let scale = output.slice();
    scale.fill(0);
    problem.check(workspace::run(py, size, |bytes| superpix::survey(&image, bytes, scale))?)?;
    Ok(output.into_array())
}

/// A new scale that has seen the chunks of both.
#[pyfunction]
pub fn merge_scales<'py>(scale: Array<'py>, other: Array<'py>) -> PyResult<Array<'py>> {
    let (first, second, mut outcome) = (dense::<u8>(&scale)?, dense(&other)?, Ok(()));
    let merged = filled(scale.py(), &[first.len()], |merged| {
        merged.copy_from_slice(first);
        outcome = superpix::merge_scales(merged, second);
    });
    outcome.map_err(|error| refusal(error, "")).and(merged)
}

/// Writes to `labels`, which the Python side has set aside for that.
#[pyfunction]
pub fn resegment(problem: Problem<'_>, labels: Array<'_>, regions: Array<'_>) -> PyResult<usize> {
    let ((image, options), regions) = (problem.read()?, dense(&regions)?);
    let size =
        problem.check(superpix::resegment_workspace_size(&image, &options, regions.len()))?;
    let mut output = Output::reuse(labels)?;
    let labels = output.slice();
    problem.run(&options, size, |options, workspace| {
        superpix::resegment(&image, options, workspace, labels, regions)
    })
}
