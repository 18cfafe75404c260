//! A label map from Python, and the running of a call on it.

use crate::arrays::{Array, dense, shape_of};
use crate::errors::refusal;
use crate::scalars::whole;
use crate::workspace;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use superpix::Status;
use superpix::analysis::LabelMap;

/// The number of regions, or `None` for one more than the largest label.
pub type Count<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// A label map of a stated count.
pub fn with_count<'a>(labels: &'a Array<'_>, count: usize) -> PyResult<LabelMap<'a>> {
    Ok(LabelMap { labels: dense(labels)?, shape: shape_of(labels.shape())?, count })
}

/// A label map of the caller's count.
pub fn read<'a>(labels: &'a Array<'_>, count: Count<'_, '_>) -> PyResult<LabelMap<'a>> {
    if let Some(count) = count {
        return with_count(labels, whole("count", count)?);
    }
    let map = with_count(labels, 0)?;
    check(&map, labels.py().detach(|| LabelMap::new(map.labels, map.shape)))
}

/// Raises the library's refusal, with what the caller gave.
pub fn check<T>(map: &LabelMap<'_>, outcome: superpix::Result<T>) -> PyResult<T> {
    outcome.map_err(|error| {
        let (labels, superpix::Shape { width, height, depth }) = (map.labels.iter(), map.shape);
        let given = match (error.status, labels.clone().min(), labels.max()) {
            (Status::Label, Some(lowest), _) if *lowest < -1 => format!("got {lowest}"),
            (Status::Label, _, Some(highest)) if *highest as usize >= map.count => {
                format!("got {highest}, with a count of {}", map.count)
            }
            (Status::TooLarge, ..) => {
                format!("got {width}x{height}x{depth} labels and a count of {}", map.count)
            }
            (Status::EmptyImage | Status::Volume, ..) => {
                format!("got {width}x{height}x{depth} labels")
            }
            _ => String::new(),
        };
        refusal(error, &given)
    })
}

/// Runs a call on a label map without the GIL, on a workspace of `size` bytes.
pub fn run<T: Send>(
    py: Python<'_>,
    map: &LabelMap<'_>,
    size: usize,
    work: impl FnOnce(&mut [u8]) -> superpix::Result<T> + Send,
) -> PyResult<T> {
    check(map, workspace::run(py, size, work)?)
}

/// Runs a call on a label map and a map of classes, whose count sizes only a small table. Assuming
/// that it is small spares a pass; they are counted only if the call refuses that.
pub fn run_with_classes<T: Send>(
    map: &LabelMap<'_>,
    classes: &Array<'_>,
    size: fn(&LabelMap<'_>, &LabelMap<'_>) -> superpix::Result<usize>,
    mut work: impl FnMut(&LabelMap<'_>, &mut [u8]) -> superpix::Result<T> + Send,
) -> PyResult<T> {
    const USUAL_CLASSES: usize = 1024;
    let py = classes.py();
    let mut attempt = |classes: LabelMap<'_>| {
        workspace::run(py, check(map, size(map, &classes))?, |bytes| work(&classes, bytes))
    };
    match attempt(with_count(classes, USUAL_CLASSES)?)? {
        Err(error) if error.status == Status::Label => check(map, attempt(read(classes, None)?)?),
        outcome => check(map, outcome),
    }
}
