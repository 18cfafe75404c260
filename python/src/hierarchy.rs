//! The calls on a hierarchy.

use crate::arrays::{Array, Output, dense};
use crate::errors::refusal;
use crate::label_map::{check, run, with_count};
use crate::scalars::{real, whole};
use crate::workspace;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use superpix::analysis::LabelMap;
use superpix::hierarchy::{self, Hierarchy, Merge};
use superpix::{Error, Status};

/// An element of `hierarchy.MERGE`, which users store: two nodes, and the bits of the height.
pub type MergeRow = [i32; 3];

pub fn merge_row(merge: Merge) -> MergeRow {
    [merge.nodes[0], merge.nodes[1], merge.height.to_bits() as i32]
}

/// The finest level, the merges, and the size of the workspace.
fn read<'a>(
    labels: &'a Array<'_>,
    rows: &Array<'_>,
) -> PyResult<(LabelMap<'a>, Vec<Merge>, usize)> {
    let merge =
        |&[a, b, bits]: &MergeRow| Merge { nodes: [a, b], height: f32::from_bits(bits as u32) };
    let merges: Vec<_> = dense(rows)?.iter().map(merge).collect();
    let map = with_count(labels, merges.len() + 1)?;
    let size = check(&map, hierarchy::workspace_size(merges.len()))?;
    Ok((map, merges, size))
}

#[pyfunction]
pub fn cut<'py>(
    labels: &Array<'py>,
    merges: &Array<'py>,
    count: &Bound<'py, PyAny>,
) -> PyResult<Array<'py>> {
    let (py, wanted, (map, merges, size)) =
        (labels.py(), whole("count", count)?, read(labels, merges)?);
    let tree = Hierarchy { shape: map.shape, labels: map.labels, merges: &merges };
    let mut output = Output::new(py, labels.shape())?;
    let level = output.slice();
    match workspace::run(py, size, |workspace| tree.cut(wanted, workspace, level))? {
        Err(error @ Error { status: Status::Count | Status::TooManyPieces, .. }) => Err(refusal(
            error,
            &format!("got count={count}, and the finest level has {}", map.count),
        )),
        outcome => check(&map, outcome).map(|_| output.into_array()),
    }
}

#[pyfunction]
pub fn strength<'py>(labels: &Array<'py>, merges: &Array<'py>) -> PyResult<Array<'py>> {
    let (py, (map, merges, size)) = (labels.py(), read(labels, merges)?);
    let tree = Hierarchy { shape: map.shape, labels: map.labels, merges: &merges };
    let mut output = Output::new(py, labels.shape())?;
    let strengths = output.slice();
    run(py, &map, size, |workspace| tree.strength(workspace, strengths))?;
    Ok(output.into_array())
}

#[pyfunction]
pub fn cut_at<'py>(
    labels: &Array<'py>,
    merges: &Array<'py>,
    height: &Bound<'py, PyAny>,
) -> PyResult<Array<'py>> {
    let (py, height, (map, merges, size)) =
        (labels.py(), real("height", height)? as f32, read(labels, merges)?);
    let tree = Hierarchy { shape: map.shape, labels: map.labels, merges: &merges };
    let mut output = Output::new(py, labels.shape())?;
    let level = output.slice();
    run(py, &map, size, |workspace| tree.cut_at(height, workspace, level))?;
    Ok(output.into_array())
}

/// The ranks and the heights. The position is x, y and z.
#[pyfunction]
pub fn nested<'py>(
    labels: &Array<'py>,
    merges: &Array<'py>,
    position: [usize; 3],
) -> PyResult<(Array<'py>, Vec<f32>)> {
    let (py, (map, merges, size)) = (labels.py(), read(labels, merges)?);
    let tree = Hierarchy { shape: map.shape, labels: map.labels, merges: &merges };
    let (mut output, mut heights) = (Output::new(py, labels.shape())?, vec![0.0; map.count]);
    let ranks = output.slice();
    let count = run(py, &map, size, |workspace| {
        tree.nested(position, workspace, ranks, Some(&mut heights))
    })?;
    heights.truncate(count);
    Ok((output.into_array(), heights))
}

#[pyfunction]
pub fn spread<'py>(
    labels: &Array<'py>,
    merges: &Array<'py>,
    markers: &Array<'py>,
) -> PyResult<Array<'py>> {
    let (py, (map, merges, _), markers) = (labels.py(), read(labels, merges)?, dense(markers)?);
    let size = check(&map, hierarchy::spread_workspace_size(map.shape, merges.len()))?;
    let tree = Hierarchy { shape: map.shape, labels: map.labels, merges: &merges };
    let mut output = Output::new(py, labels.shape())?;
    let spread = output.slice();
    run(py, &map, size, |workspace| tree.spread(markers, workspace, spread))?;
    Ok(output.into_array())
}
