//! Label maps as runs along their rows, in which `superpix.dask` keeps those that must wait.
//!
//! A run is one byte: its length, and where its label is found. Nearly always that is beside its
//! middle, in the row before or in the slice before. Only the other runs name a place in the
//! palette, so a map is relabelled by replacing that.

use numpy::ndarray::{ArrayViewD, ArrayViewMutD};
use numpy::{Element, PyArray1, PyReadonlyArray1, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::collections::HashMap;

/// A run's byte is its length less one, plus this times its source.
const LONGEST_RUN: usize = 64;
/// The sources are the palette, the row before and the slice before.
const PALETTE: usize = 0;
/// A shorter run is written at this length, without a branch, and the next run overwrites the rest.
const STROKE: usize = 32;

#[derive(FromPyObject)]
pub enum Labels<'py> {
    Narrow(PyReadonlyArrayDyn<'py, i32>),
    Wide(PyReadonlyArrayDyn<'py, i64>),
}

#[derive(FromPyObject)]
pub enum LabelsMut<'py> {
    Narrow(PyReadwriteArrayDyn<'py, i32>),
    Wide(PyReadwriteArrayDyn<'py, i64>),
}

#[derive(Default)]
struct Runs {
    palette: Vec<i64>,
    places: Vec<u32>,
    codes: Vec<u8>,
}

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// The palette, the places in it, and a byte for each run. Rows must be contiguous.
#[pyfunction]
pub fn pack_runs<'py>(
    py: Python<'py>,
    labels: Labels<'py>,
) -> PyResult<(Vector<'py, i64>, Vector<'py, u32>, Vector<'py, u8>)> {
    fn detached<T: Element + Copy + Into<i64> + PartialEq>(
        labels: PyReadonlyArrayDyn<'_, T>,
    ) -> Option<Runs> {
        let view = labels.as_array();
        labels.py().detach(|| pack(view))
    }
    let runs = match labels {
        Labels::Narrow(labels) => detached(labels),
        Labels::Wide(labels) => detached(labels),
    };
    let Runs { palette, places, codes } = runs.ok_or_else(misfit)?;
    let palette = PyArray1::from_slice(py, &palette);
    Ok((palette, PyArray1::from_vec(py, places), PyArray1::from_slice(py, &codes)))
}

/// Fills `labels` with the runs that were packed from an array of its shape.
#[pyfunction]
pub fn unpack_runs(
    palette: PyReadonlyArray1<'_, i64>,
    places: PyReadonlyArray1<'_, u32>,
    codes: PyReadonlyArray1<'_, u8>,
    labels: LabelsMut<'_>,
) -> PyResult<()> {
    let (py, palette) = (palette.py(), palette.as_slice()?);
    let runs = (places.as_slice()?, codes.as_slice()?);
    let filled = match labels {
        LabelsMut::Narrow(mut labels) => {
            let palette: Result<Vec<i32>, _> =
                palette.iter().map(|&wide| wide.try_into()).collect();
            let (palette, view) = (palette?, labels.as_array_mut());
            py.detach(|| unpack(&palette, runs, view))
        }
        LabelsMut::Wide(mut labels) => {
            let view = labels.as_array_mut();
            py.detach(|| unpack(palette, runs, view))
        }
    };
    filled.ok_or_else(misfit)
}

fn misfit() -> PyErr {
    PyValueError::new_err("expected labels with contiguous rows, and runs that fill them")
}

/// The rows that a row's runs refer to. Where there is none, they are empty.
fn references<'a, T>(earlier: &[&'a [T]], height: usize) -> [&'a [T]; 2] {
    let back = |rows| earlier.len().checked_sub(rows).map_or(&[][..], |row| earlier[row]);
    [back(1), back(height)]
}

fn height(shape: &[usize]) -> usize {
    shape.iter().rev().nth(1).map_or(1, |&rows| rows.max(1))
}

/// Calls `found` with the end of each run in a row.
fn for_each_end<T: PartialEq>(row: &[T], mut found: impl FnMut(usize)) {
    let pairs = row.chunks(64).zip(row.get(1..).unwrap_or_default().chunks(64));
    for ((left, right), first_end) in pairs.zip((1..).step_by(64)) {
        let mut differ = [0_u8; 64];
        differ.iter_mut().zip(left).zip(right).for_each(|((to, a), b)| *to = u8::from(a != b));
        // The product gathers the low bits of eight bytes in its top byte.
        let gather = |bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let eights: [[u8; 8]; 8] = bytemuck::cast(differ);
        let mut bits = u64::from_le_bytes(eights.map(|bytes| gather(bytes) as u8));
        while bits != 0 {
            found(first_end + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    found(row.len());
}

fn pack<T: Copy + Into<i64> + PartialEq>(labels: ArrayViewD<'_, T>) -> Option<Runs> {
    let rows: Vec<_> =
        labels.rows().into_iter().map(|row| row.to_slice()).collect::<Option<_>>()?;
    let (mut runs, mut known, height) = (Runs::default(), HashMap::new(), height(labels.shape()));
    for (number, row) in rows.iter().enumerate() {
        let ([above, behind], mut start) = (references(&rows[..number], height), 0);
        for_each_end(row, |end| {
            while start < end {
                let length = LONGEST_RUN.min(end - start);
                let (label, middle) = (&row[start], start + length / 2);
                let [in_above, in_behind] =
                    [above, behind].map(|row| row.get(middle) == Some(label));
                let source = usize::from(in_above).max(2 * usize::from(in_behind));
                if source == PALETTE {
                    let place = *known.entry((*label).into()).or_insert_with_key(|&label| {
                        runs.palette.push(label);
                        runs.palette.len() as u32 - 1
                    });
                    runs.places.push(place);
                }
                runs.codes.push((LONGEST_RUN * source + length - 1) as u8);
                start += length;
            }
        });
    }
    Some(runs)
}

fn unpack<T: Copy>(
    palette: &[T],
    (places, codes): (&[u32], &[u8]),
    mut labels: ArrayViewMutD<'_, T>,
) -> Option<()> {
    let (mut places, mut codes, height) = (places.iter(), codes.iter(), height(labels.shape()));
    let mut filled: Vec<&[T]> = Vec::new();
    for row in labels.rows_mut() {
        let (row, references, mut start) = (row.into_slice()?, references(&filled, height), 0);
        while start < row.len() {
            let code = usize::from(*codes.next()?);
            let length = code % LONGEST_RUN + 1;
            let label = *match code / LONGEST_RUN {
                PALETTE => palette.get(*places.next()? as usize),
                source => references.get(source - 1)?.get(start + length / 2),
            }?;
            match row[start..].first_chunk_mut::<STROKE>() {
                Some(stroke) if length <= STROKE => *stroke = [label; STROKE],
                _ => row.get_mut(start..start + length)?.fill(label),
            }
            start += length;
        }
        filled.push(row);
    }
    Some(())
}
