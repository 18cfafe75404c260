//! The calls on one picture.

use crate::arrays::{Array, Output, filled};
use crate::hierarchy::{MergeRow, merge_row};
use crate::problem::Problem;
use crate::scalars::real;
use numpy::{PyArray1, prelude::*};
use pyo3::prelude::*;
use superpix::hierarchy::Merge;
use superpix::{EdgeLayout, Outputs, video};

/// The bytes of workspace that `segment` takes, for the benchmarks.
#[pyfunction]
pub fn workspace_size(problem: Problem<'_>) -> PyResult<usize> {
    let (image, options) = problem.read()?;
    problem.check(superpix::workspace_size(&image, &options))
}

#[pyfunction]
pub fn most_regions(problem: Problem<'_>) -> PyResult<usize> {
    let (image, options) = problem.read()?;
    problem.check(superpix::most_regions(&image, &options))
}

/// The labels, and if asked for, the distances and the merges.
#[pyfunction]
pub fn segment<'py>(
    py: Python<'py>,
    problem: Problem<'py>,
    with_distances: bool,
    with_merges: bool,
) -> PyResult<(Array<'py>, Option<Array<'py>>, Option<Array<'py>>)> {
    let (image, options) = problem.read()?;
    let size = problem.check(superpix::workspace_size(&image, &options))?;
    let mut labels = Output::new(py, &problem.sides)?;
    let mut distances = with_distances.then(|| Output::new(py, &problem.sides)).transpose()?;
    let most_regions = problem.check(superpix::most_regions(&image, &options))?;
    let mut merges = with_merges.then(|| vec![Merge::default(); most_regions]);

    let mut outputs = Outputs::from(labels.slice());
    outputs.distances = distances.as_mut().map(Output::slice);
    outputs.merges = merges.as_deref_mut();
    let count = problem.run(&options, size, |options, workspace| {
        superpix::segment_into(&image, options, workspace, outputs)
    })?;
    let rows = merges.map(|merges| {
        filled(py, &[count.saturating_sub(1), 3], |rows: &mut [i32]| {
            let rows: &mut [MergeRow] = rows.as_chunks_mut().0;
            rows.iter_mut().zip(merges).for_each(|(row, merge)| *row = merge_row(merge));
        })
    });
    Ok((labels.into_array(), distances.map(Output::into_array), rows.transpose()?))
}

#[pyfunction]
pub fn objects<'py>(py: Python<'py>, problem: Problem<'py>) -> PyResult<Array<'py>> {
    let (image, options) = problem.read()?;
    let detail = real("detail", problem.setting("detail").unwrap_or(py.None().bind(py)))? as f32;
    let size = problem.check(superpix::objects_workspace_size(&image, &options))?;
    let mut output = Output::new(py, &problem.sides)?;
    let labels = output.slice();
    problem.run(&options, size, |options, workspace| {
        superpix::objects_into(&image, options, detail, workspace, labels)
    })?;
    Ok(output.into_array())
}

#[pyfunction]
pub fn edge_map<'py>(py: Python<'py>, problem: Problem<'py>, pairs: bool) -> PyResult<Array<'py>> {
    let (image, options) = problem.read()?;
    let size = problem.check(superpix::edge_map_workspace_size(&image, &options))?;
    let (mut sides, mut layout) = (problem.sides.clone(), EdgeLayout::Pixels);
    if pairs {
        sides.push(if image.shape.depth > 1 { 3 } else { 2 });
        layout = EdgeLayout::Pairs;
    }
    let mut output = Output::new(py, &sides)?;
    let chances = output.slice();
    problem.run(&options, size, |options, workspace| {
        superpix::edge_map(&image, options, workspace, layout, chances)
    })?;
    Ok(output.into_array())
}

type State<'py> = Bound<'py, PyArray1<u8>>;

/// The labels, which of them are new, and the state, which is made for the first frame.
#[pyfunction]
pub fn segment_frame<'py>(
    py: Python<'py>,
    problem: Problem<'py>,
    state: Option<State<'py>>,
) -> PyResult<(Array<'py>, Array<'py>, State<'py>)> {
    let (image, options) = problem.read()?;
    let size = problem.check(video::workspace_size(&image, &options))?;
    let state = match state {
        Some(state) => state,
        None => {
            let size = problem.check(video::state_size(&image, &options))?;
            filled(py, &[size], |bytes: &mut [u8]| bytes.fill(0))?.into_any().cast_into()?
        }
    };
    // The borrow refuses a second thread that is on the same video.
    let mut borrowed = state.try_readwrite()?;
    let mut output = Output::new(py, &problem.sides)?;
    let mut renewed = vec![0; problem.check(superpix::most_regions(&image, &options))?];
    let (memory, labels) = (borrowed.as_slice_mut()?, output.slice());
    let count = problem.run(&options, size, |options, workspace| {
        video::segment_frame(&image, options, workspace, memory, labels, Some(&mut renewed))
    })?;
    let renewed = filled(py, &[count], |flags| flags.copy_from_slice(&renewed[..count]))?;
    Ok((output.into_array(), renewed, state))
}
