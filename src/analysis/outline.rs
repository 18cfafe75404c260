//! Marks the pixels on the borders between regions, in a mask or on a picture.

use super::LabelMap;
use crate::error::{Result, Status, fit_output};
use crate::simd::{Lanes, Vectors, load_clipped};
use crate::workspace::Arena;
use fearless_simd::{dispatch, prelude::*};

const MARKED: u8 = 255;

/// Which pixels are on a boundary. Masked pixels count as one more region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
pub enum Outline {
    /// One pixel wide: those whose next neighbour along some axis has another label.
    #[default]
    Thin = 0,
    /// Both sides of each border, as scikit-image's `find_boundaries`.
    Thick = 1,
    /// OpenCV's `getLabelContourMask` without `thick_line`: in raster order, those with more than
    /// one unmarked 8-neighbour of another label. 2-D only.
    OpencvThin = 2,
    /// The same with `thick_line`, which asks for more than two such neighbours. 2-D only.
    OpencvThick = 3,
}

/// Pixels to draw on, each as many bytes as the colour. Rows run on through a volume's slices.
#[derive(Debug)]
pub struct Canvas<'a> {
    /// From the first pixel on.
    pub bytes: &'a mut [u8],
    /// The bytes from one row to the next.
    pub row_stride: usize,
}

fn check(map: &LabelMap<'_>, style: Outline) -> Result<()> {
    map.check()?;
    Status::Volume.unless(map.shape.depth == 1 || matches!(style, Outline::Thin | Outline::Thick))
}

/// Sets the dense `mask` to 255 on boundaries and 0 elsewhere.
pub fn boundary_mask(map: &LabelMap<'_>, style: Outline, mask: &mut [u8]) -> Result<()> {
    check(map, style)?;
    let (level, mut above) = (Vectors::Best.level(), &[][..]);
    for (row, marks) in
        fit_output(mask, map.shape.pixels())?.chunks_mut(map.shape.width).enumerate()
    {
        dispatch!(level, simd => mark_row(simd, map, row, style, above, marks));
        above = marks;
    }
    Ok(())
}

fn buffers_in<'a>(arena: &mut Arena<'a>, map: &LabelMap<'_>) -> [&'a mut [u8]; 2] {
    [arena.take(map.shape.width), arena.take(map.shape.width)]
}

/// The workspace for [`overlay`].
pub fn overlay_workspace_size(map: &LabelMap<'_>) -> Result<usize> {
    map.workspace_size(|arena| buffers_in(arena, map))
}

/// Sets the pixels of `canvas` that are on boundaries to `colour`, the bytes of one pixel.
pub fn overlay(
    map: &LabelMap<'_>,
    style: Outline,
    colour: &[u8],
    workspace: &mut [u8],
    canvas: Canvas<'_>,
) -> Result<()> {
    check(map, style)?;
    Status::Channels.unless(!colour.is_empty())?;
    let row_bytes = map.shape.width.saturating_mul(colour.len());
    Status::Strides.unless(canvas.row_stride >= row_bytes)?;
    let needed = (map.shape.rows() - 1).saturating_mul(canvas.row_stride).saturating_add(row_bytes);
    let rows = fit_output(canvas.bytes, needed)?.chunks_mut(canvas.row_stride);
    let mut arena = Arena::checked(workspace, overlay_workspace_size(map)?)?;
    let level = Vectors::Best.level();
    let [mut above, mut marks] = buffers_in(&mut arena, map);
    for (row, pixels) in rows.enumerate() {
        dispatch!(level, simd => {
            mark_row(simd, map, row, style, above, marks);
            for_each_equal(simd, marks, MARKED, |_, x| {
                pixels[x * colour.len()..][..colour.len()].copy_from_slice(colour)
            })
        });
        (above, marks) = (marks, above);
    }
    Ok(())
}

/// `above` holds the marks of the row before, if there is one.
#[inline(always)]
fn mark_row<S: Simd>(
    simd: S,
    map: &LabelMap<'_>,
    row: usize,
    style: Outline,
    above: &[u8],
    marks: &mut [u8],
) {
    marks.fill(0);
    match style {
        Outline::Thin => mark_sides(map, row, false, marks),
        Outline::Thick => mark_sides(map, row, true, marks),
        Outline::OpencvThin => mark_as_opencv(simd, map, row, 1, above, marks),
        Outline::OpencvThick => mark_as_opencv(simd, map, row, 2, above, marks),
    }
}

#[inline(always)]
fn mark_sides(map: &LabelMap<'_>, row: usize, both_sides: bool, marks: &mut [u8]) {
    let (labels, height) = (map.row(row), map.shape.height);
    for axis in 0..3 {
        mark_differences(marks, labels, map.after(row, axis));
    }
    if both_sides {
        mark_differences(&mut marks[1..], &labels[1..], labels);
        if !row.is_multiple_of(height) {
            mark_differences(marks, labels, map.row(row - 1));
        }
        if row >= height {
            mark_differences(marks, labels, map.row(row - height));
        }
    }
}

#[inline(always)]
fn mark_differences(marks: &mut [u8], labels: &[i32], others: &[i32]) {
    for ((mark, label), other) in marks.iter_mut().zip(labels).zip(others) {
        *mark |= if label != other { MARKED } else { 0 };
    }
}

/// Seven neighbours are counted in vectors. The left one, whose mark is only just being made,
/// decides the few pixels that are then at the `limit`.
#[inline(always)]
fn mark_as_opencv<S: Simd>(
    simd: S,
    map: &LabelMap<'_>,
    row: usize,
    limit: u8,
    above: &[u8],
    marks: &mut [u8],
) {
    let (labels, below) = (map.row(row), map.after(row, 1));
    let (upper, above) = if row > 0 { (map.row(row - 1), above) } else { (&[][..], &[][..]) };
    for (own, other) in [(0, 0), (0, 1), (1, 0)] {
        let (counts, labels) = (&mut marks[own..], &labels[own..]);
        count_differences(counts, labels, below.get(other..).unwrap_or_default());
        let unmarked = upper
            .get(other..)
            .unwrap_or_default()
            .iter()
            .zip(above.get(other..).unwrap_or_default());
        for ((count, label), (other, &mark)) in counts.iter_mut().zip(labels).zip(unmarked) {
            *count += u8::from(label != other) & !mark;
        }
    }
    count_differences(marks, labels, &labels[1..]);

    const UNDECIDED: u8 = 1;
    marks[0] = if marks[0] > limit { MARKED } else { 0 };
    for ((mark, label), left) in marks[1..].iter_mut().zip(&labels[1..]).zip(labels) {
        let undecided = if (*mark == limit) & (label != left) { UNDECIDED } else { 0 };
        *mark = if *mark > limit { MARKED } else { undecided };
    }
    for_each_equal(simd, marks, UNDECIDED, |marks, x| marks[x] = !marks[x - 1]);
}

#[inline(always)]
fn count_differences(counts: &mut [u8], labels: &[i32], others: &[i32]) {
    for ((count, label), other) in counts.iter_mut().zip(labels).zip(others) {
        *count += u8::from(label != other);
    }
}

/// Visits the marks of a value other than 0, from left to right.
#[inline(always)]
fn for_each_equal<S: Simd>(
    simd: S,
    marks: &mut [u8],
    value: u8,
    mut visit: impl FnMut(&mut [u8], usize),
) {
    for start in (0..marks.len()).step_by(Lanes::<S>::LEN) {
        let mut bits = load_clipped(simd, &marks[start..]).simd_eq(value).to_bitmask();
        while bits != 0 {
            visit(marks, start + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
