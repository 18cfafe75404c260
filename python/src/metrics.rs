//! The measures of quality, as the fields of their named tuples.

use crate::arrays::{Array, values};
use crate::label_map::{Count, check, read, run, run_with_classes};
use crate::scalars::whole;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use superpix::metrics;

type Scores = (f64, f64, f64, f64, u64);

#[pyfunction]
pub fn agreement<'py>(
    labels: &Array<'py>,
    truth: &Array<'py>,
    tolerance: &Bound<'py, PyAny>,
    count: Count<'_, 'py>,
) -> PyResult<Scores> {
    let (map, tolerance) = (read(labels, count)?, whole("tolerance", tolerance)?);
    let found =
        run_with_classes(&map, truth, metrics::agreement_workspace_size, |truth, bytes| {
            metrics::agreement(&map, truth, tolerance, bytes)
        })?;
    Ok((
        found.boundary_recall,
        found.undersegmentation,
        found.corrected_undersegmentation,
        found.accuracy,
        found.truth_boundary,
    ))
}

#[pyfunction]
pub fn regularity<'py>(labels: &Array<'py>, count: Count<'_, 'py>) -> PyResult<Scores> {
    let map = read(labels, count)?;
    let size = check(&map, metrics::regularity_workspace_size(&map))?;
    let found = run(labels.py(), &map, size, |bytes| metrics::regularity(&map, bytes))?;
    Ok((found.compactness, found.contour_density, found.largest, found.smallest, found.regions))
}

#[pyfunction]
pub fn explained_variation<'py>(
    labels: &Array<'py>,
    image: &Array<'py>,
    count: Count<'_, 'py>,
) -> PyResult<f64> {
    let (map, samples) = (read(labels, count)?, values(image, labels.ndim())?);
    let size = check(&map, metrics::explained_variation_workspace_size(&map, samples.channels))?;
    run(labels.py(), &map, size, |bytes| metrics::explained_variation(&map, samples, bytes))
}
