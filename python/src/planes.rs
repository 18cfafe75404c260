//! The planes of regions.

use crate::arrays::{Array, filled, values};
use crate::errors::refusal;
use crate::label_map::{Count, check, read};
use crate::workspace;
use pyo3::prelude::*;
use superpix::analysis::{self, Intrinsics, Plane};
use superpix::{Error, Status};

/// The fields of `analysis.Planes`.
#[pyfunction]
pub fn planes<'py>(
    labels: &Array<'py>,
    depth_map: &Array<'py>,
    intrinsics: [f64; 4],
    count: Count<'_, 'py>,
) -> PyResult<[Array<'py>; 4]> {
    let (py, map, view) = (labels.py(), read(labels, count)?, values(depth_map, 2)?.view);
    let [fx, fy, cx, cy] = intrinsics;
    let size = check(&map, analysis::planes_workspace_size(&map))?;
    let mut fitted = vec![Plane::default(); map.count];
    let outcome = workspace::run(py, size, |workspace| {
        analysis::planes(&map, view, Intrinsics { fx, fy, cx, cy }, workspace, &mut fitted)
    })?;
    if let Err(error @ Error { status: Status::Option, .. }) = outcome {
        let given =
            format!("got intrinsics {intrinsics:?}, which must be finite, with fx and fy not 0");
        return Err(refusal(error, &given));
    }
    check(&map, outcome)?;
    let vectors = |field: fn(&Plane) -> [f64; 3]| {
        filled(py, &[map.count, 3], |all| fill(all, fitted.iter().flat_map(field)))
    };
    let rows = fitted.iter();
    Ok([
        vectors(|plane| plane.centroid)?,
        vectors(|plane| plane.normal)?,
        filled(py, &[map.count], |all| fill(all, rows.clone().map(|plane| plane.error)))?,
        filled(py, &[map.count], |all| fill(all, rows.map(|plane| plane.readings as i64)))?,
    ])
}

fn fill<T>(all: &mut [T], values: impl Iterator<Item = T>) {
    all.iter_mut().zip(values).for_each(|(place, value)| *place = value);
}
