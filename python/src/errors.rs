//! The library's refusals as `superpix.Error`.

use pyo3::prelude::*;
use superpix::Error;

mod python {
    pyo3::import_exception!(superpix._errors, Error);
}

/// The exception for an error. `given` says what the caller passed, or is empty.
pub fn refusal(error: Error, given: &str) -> PyErr {
    let message = if given.is_empty() { error.to_string() } else { format!("{error}; {given}") };
    python::Error::new_err((message, error.status as i32, error.amount.unwrap_or(0)))
}
