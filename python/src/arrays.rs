//! NumPy's memory as slices and views. All of this crate's `unsafe` is here.
//!
//! As with NumPy's own functions, a caller must not write to an array from another thread during a
//! call. The library checks every index, so one that does gets wrong results or an exception.

use bytemuck::Pod;
use numpy::npyffi::{self, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API, npy_intp};
use numpy::{Element, PyArrayDescr, PyUntypedArray, prelude::*};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::slice;
use superpix::analysis::Values;
use superpix::{Sample, Shape, Strides, View};

/// Any NumPy array.
pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// The size of an array whose axes are (z,) y, x.
pub fn shape_of(sides: &[usize]) -> PyResult<Shape> {
    match *sides {
        [height, width] => Ok(Shape::image(width, height)),
        [depth, height, width] => Ok(Shape::volume(width, height, depth)),
        _ => Err(PyValueError::new_err(format!("expected 2 or 3 axes, but got shape {sides:?}"))),
    }
}

/// The bytes from an array's lowest address to its highest, and where its first element starts.
fn span(array: &Array<'_>) -> (*mut [u8], usize) {
    if array.is_empty() {
        return (std::ptr::slice_from_raw_parts_mut(std::ptr::dangling_mut::<u64>().cast(), 0), 0);
    }
    let (mut before, mut length) = (0, array.dtype().itemsize());
    for (&side, &stride) in array.shape().iter().zip(array.strides()) {
        let reach = (side - 1) * stride.unsigned_abs();
        length += reach;
        before += if stride < 0 { reach } else { 0 };
    }
    // SAFETY: the pointer is that of a live array object.
    let first = unsafe { (*array.as_array_ptr()).fields.data }.cast::<u8>();
    (std::ptr::slice_from_raw_parts_mut(first.wrapping_sub(before), length), before)
}

fn not_dense() -> PyErr {
    PyValueError::new_err("expected a dense, aligned array of plain values")
}

/// The memory of a dense array, whose element type the Python side has set.
pub fn dense<'a, T: Pod>(array: &'a Array<'_>) -> PyResult<&'a [T]> {
    if !array.is_c_contiguous() || array.dtype().has_object() {
        return Err(not_dense());
    }
    // SAFETY: the span is the array's own memory, which lives as long as the reference to it.
    bytemuck::try_cast_slice(unsafe { &*span(array).0 }).map_err(|_| not_dense())
}

/// An array of `axes` spatial axes, and perhaps channels after them, as it lies in memory.
pub fn values<'a>(array: &'a Array<'_>, axes: usize) -> PyResult<Values<'a>> {
    let dtype = array.dtype();
    let sample = match (dtype.kind(), dtype.itemsize(), dtype.is_native_byteorder()) {
        (b'u' | b'b', 1, _) => Sample::U8,
        (b'u', 2, Some(true)) => Sample::U16,
        (b'i', 2, Some(true)) => Sample::I16,
        (b'f', 4, Some(true)) => Sample::F32,
        (b'f', 8, Some(true)) => Sample::F64,
        _ => return Err(PyValueError::new_err(format!("{dtype} is not a sample type"))),
    };
    let (spatial, rest) = array.strides().split_at(axes.min(array.ndim()));
    let along = |axis| spatial.iter().rev().nth(axis).copied().unwrap_or(0);
    let channel = rest.first().copied().unwrap_or(0);
    let strides = Strides { x: along(0), y: along(1), z: along(2), channel };
    let (bytes, origin) = span(array);
    // SAFETY: the span lies within the array's buffer, which lives as long as the reference to it.
    let mut view = View::strided(unsafe { &*bytes }, origin, strides);
    view.sample = sample;
    Ok(Values { view, channels: array.shape().get(axes).copied().unwrap_or(1) })
}

/// As `numpy.empty`. Unlike rust-numpy's, it raises `MemoryError` and does not panic.
fn empty<'py>(dtype: Bound<'py, PyArrayDescr>, sides: &[usize]) -> PyResult<Array<'py>> {
    let py = dtype.py();
    // SAFETY: NumPy only reads the sides, whose type has the layout of its own, and refuses any
    // that are out of range. It takes over the reference to the type, and returns a new array.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            npyffi::get_type_object(py, NpyTypes::PyArray_Type),
            dtype.into_dtype_ptr(),
            sides.len() as _,
            sides.as_ptr().cast::<npy_intp>().cast_mut(),
            null_mut(),
            null_mut(),
            0,
            null_mut(),
        );
        Ok(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked())
    }
}

const CACHE_LINE: usize = 64;
/// Outputs of so many bytes start on a cache line, which NumPy's own do not. A later pass over such
/// labels takes up to a fifth less time, since no vector straddles two lines.
const LEAST_ALIGNED: usize = 1 << 16;

/// A dense array that a call writes.
pub struct Output<'py, T> {
    array: Array<'py>,
    element: PhantomData<T>,
}

impl<'py, T: Pod> Output<'py, T> {
    /// A new array.
    pub fn new(py: Python<'py>, sides: &[usize]) -> PyResult<Self>
    where
        T: Element,
    {
        Self::of_type(T::get_dtype(py), sides)
    }

    /// Likewise, for elements of a type that only NumPy knows.
    pub fn of_type(dtype: Bound<'py, PyArrayDescr>, sides: &[usize]) -> PyResult<Self> {
        let py = dtype.py();
        let bytes = sides.iter().fold(dtype.itemsize(), |bytes, &side| bytes.saturating_mul(side));
        if bytes < LEAST_ALIGNED {
            return Self::reuse(empty(dtype, sides)?);
        }
        let memory = empty(u8::get_dtype(py), &[bytes.saturating_add(CACHE_LINE)])?;
        let offset = span(&memory).0.addr().wrapping_neg() % CACHE_LINE;
        let array = py.get_type::<PyUntypedArray>().call1((sides, dtype, memory, offset))?;
        Self::reuse(array.cast_into()?)
    }

    /// An array that the Python side has set aside for this call to write.
    pub fn reuse(array: Array<'py>) -> PyResult<Self> {
        dense::<T>(&array)?;
        // SAFETY: the pointer is that of a live array object.
        if unsafe { (*array.as_array_ptr()).fields.flags } & NPY_ARRAY_WRITEABLE == 0 {
            return Err(PyValueError::new_err("the array to write is read-only"));
        }
        Ok(Self { array, element: PhantomData })
    }

    /// Its elements. Those of a new array hold whatever its memory held.
    pub fn slice(&mut self) -> &mut [T] {
        let (bytes, _) = span(&self.array);
        // SAFETY: `reuse` found the memory dense, aligned and writeable, and no other argument of the
        // call shares it. It comes from NumPy's allocator, and any bits are a valid `T`.
        unsafe { slice::from_raw_parts_mut(bytes.cast(), bytes.len() / size_of::<T>()) }
    }

    pub fn into_array(self) -> Array<'py> {
        self.array
    }
}

/// A new array, whose elements `fill` sets.
pub fn filled<'py, T: Pod + Element>(
    py: Python<'py>,
    sides: &[usize],
    fill: impl FnOnce(&mut [T]),
) -> PyResult<Array<'py>> {
    let mut output = Output::new(py, sides)?;
    fill(output.slice());
    Ok(output.into_array())
}
