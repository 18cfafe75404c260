//! Each thread's workspace. Fresh pages cost a tenth of a call, so the last one is kept.

use crate::arrays::Output;
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use std::cell::Cell;

const LARGEST_KEPT: usize = 64 << 20;

thread_local! {
    /// It is taken out during a call, since a callback may make another.
    static KEPT: Cell<Option<Py<PyUntypedArray>>> = const { Cell::new(None) };
}

/// Runs `work` without the GIL, on a workspace of `size` bytes. It is a NumPy array, whose
/// allocator asks for huge pages.
pub fn run<T: Send>(
    py: Python<'_>,
    size: usize,
    work: impl FnOnce(&mut [u8]) -> T + Send,
) -> PyResult<T> {
    let kept = KEPT.take().map(|kept| kept.into_bound(py)).filter(|kept| kept.len() >= size);
    let mut workspace = kept.map_or_else(|| Output::new(py, &[size]), Output::reuse)?;
    let bytes = &mut workspace.slice()[..size];
    let outcome = py.detach(|| work(bytes));
    if size <= LARGEST_KEPT {
        KEPT.set(Some(workspace.into_array().unbind()));
    }
    Ok(outcome)
}
