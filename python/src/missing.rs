//! The masking of missing values.

use crate::arrays::{Array, Output, shape_of, values};
use crate::label_map::{check, with_count};
use crate::scalars::real;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use superpix::analysis::{self, LabelMap};
use superpix::limits::MAX_REGIONS;

/// The labels that `mask` writes.
fn masked<'py>(
    labels: &Array<'py>,
    mask: impl FnOnce(&LabelMap<'_>, &mut [i32]) -> superpix::Result<usize> + Send,
) -> PyResult<Array<'py>> {
    let map = with_count(labels, MAX_REGIONS)?;
    let mut output = Output::new(labels.py(), labels.shape())?;
    let kept = output.slice();
    check(&map, labels.py().detach(|| mask(&map, kept)))?;
    Ok(output.into_array())
}

#[pyfunction]
pub fn mask_nodata<'py>(
    labels: &Array<'py>,
    image: &Array<'py>,
    nodata: &Bound<'py, PyAny>,
) -> PyResult<Array<'py>> {
    let (samples, nodata) = (values(image, labels.ndim())?, real("nodata", nodata)?);
    let shape = shape_of(&image.shape()[..labels.ndim().min(image.ndim())])?;
    masked(labels, |map, kept| analysis::mask_nodata(map, samples, shape, nodata, kept))
}

#[pyfunction]
pub fn mask_missing_depth<'py>(
    labels: &Array<'py>,
    depth_map: &Array<'py>,
) -> PyResult<Array<'py>> {
    let view = values(depth_map, labels.ndim())?.view;
    masked(labels, |map, kept| analysis::mask_missing_depth(map, view, kept))
}
