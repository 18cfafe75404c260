//! Numbers and names from Python, refused with the keyword, the value and what is accepted.

use bytemuck::Contiguous;
use heck::ToSnakeCase;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};
use std::fmt::Debug;
use std::sync::LazyLock;
use superpix::analysis::{Outline, Pooling};
use superpix::{ErgcPotential, Format, Merging, Method, Vectors};

pub static FORMATS: Names<Format> = Names::new();
pub static MERGINGS: Names<Merging> = Names::new();
pub static METHODS: Names<Method> = Names::new();
pub static OUTLINES: Names<Outline> = Names::new();
pub static POOLINGS: Names<Pooling> = Names::new();
pub static POTENTIALS: Names<ErgcPotential> = Names::new();
pub static VECTORS: Names<Vectors> = Names::new();

/// The variants of one of the library's enumerations in snake case, so a new one needs no entry.
pub struct Names<T>(LazyLock<Vec<(String, T)>>);

impl<T: Contiguous<Int = i32> + Debug> Names<T> {
    const fn new() -> Self {
        Self(LazyLock::new(|| {
            let variants = (T::MIN_VALUE..=T::MAX_VALUE).filter_map(T::from_integer);
            variants.map(|variant| (format!("{variant:?}").to_snake_case(), variant)).collect()
        }))
    }

    pub fn find(&self, keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<T> {
        choose(keyword, value, &self.0)
    }
}

/// The choice that `value` names.
pub fn choose<T: Copy>(
    keyword: &str,
    value: &Bound<'_, PyAny>,
    choices: &[(impl AsRef<str>, T)],
) -> PyResult<T> {
    let given = value.cast::<PyString>().ok().and_then(|name| name.to_str().ok());
    let found = choices.iter().find(|(name, _)| Some(name.as_ref()) == given);
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| name.as_ref()).collect();
        let names = names.join(", ");
        PyValueError::new_err(format!("{keyword} must be one of {names}, but is {value:?}"))
    })
}

/// Any real number.
pub fn real(keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<f64> {
    value.extract().or_else(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(value.py()) {
            true => Ok(if value.gt(0)? { f64::MAX } else { f64::MIN }),
            false => {
                Err(PyTypeError::new_err(format!("{keyword} must be a number, but is {value:?}")))
            }
        }
    })
}

/// A number of things. A float is rounded, as by Python's `round`. One that is out of range becomes
/// the nearest `usize`, which the library refuses where it has a limit.
pub fn whole(keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<usize> {
    if let Some(exact) = value.cast::<PyInt>().ok().and_then(|int| int.extract().ok()) {
        return Ok(exact);
    }
    match real(keyword, value)? {
        number if number.is_finite() => Ok(number.round_ties_even() as usize),
        number => Err(PyValueError::new_err(format!("{keyword} must be finite, but is {number}"))),
    }
}
