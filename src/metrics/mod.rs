//! Measures the quality of regions, in 2-D and 3-D, in linear time.
//!
//! The sections and equations are those of Buyssens, Gardin, Ruan and Elmoataz (2014).
//!
//! ```
//! use superpix::{Shape, analysis::LabelMap, metrics};
//!
//! let regions = LabelMap::new(&[0, 0, 1, 1], Shape::image(4, 1))?;
//! let truth = LabelMap::new(&[0, 0, 0, 1], Shape::image(4, 1))?;
//! let mut workspace = vec![0; metrics::agreement_workspace_size(&regions, &truth)?];
//! assert_eq!(metrics::agreement(&regions, &truth, 2, &mut workspace)?.accuracy, 0.75);
//! # Ok::<(), superpix::Error>(())
//! ```

mod agreement;
mod regularity;
mod variation;

pub use agreement::{Agreement, agreement, agreement_workspace_size};
pub use regularity::{Regularity, regularity, regularity_workspace_size};
pub use variation::{explained_variation, explained_variation_workspace_size};

use crate::analysis::LabelMap;
use crate::error::Result;
use crate::image::Shape;
use crate::workspace::{Arena, addressable};

/// The pixels that are not masked, with their regions.
fn pixels(map: &LabelMap<'_>) -> impl Iterator<Item = (usize, usize)> {
    let all = map.labels.iter().enumerate();
    all.filter_map(|(pixel, &label)| Some((pixel, usize::try_from(label).ok()?)))
}

/// Sets `marks` to 1 on the boundary pixels: those whose next pixel along some axis lies in another
/// region. Unlike an outline that is drawn, the rim of a mask is no boundary.
fn mark_boundary(map: &LabelMap<'_>, marks: &mut [u8]) {
    marks.fill(0);
    for (step, length) in slabs(map.shape) {
        for (marks, labels) in marks.chunks_mut(length).zip(map.labels.chunks(length)) {
            for (mark, (&a, &b)) in marks.iter_mut().zip(labels.iter().zip(&labels[step..])) {
                *mark |= u8::from((a != b) & ((a | b) >= 0));
            }
        }
    }
}

/// For each axis, the step to the next pixel, and the length of the slabs of a dense array (rows,
/// slices or the whole) within which it stays.
fn slabs(shape: Shape) -> impl Iterator<Item = (usize, usize)> {
    let axes = shape.steps().into_iter().zip(shape.sides()).take(shape.axes());
    axes.map(|(step, side)| (step, step * side))
}

/// The workspace for what `carve` takes, if the map is within the limits.
fn measure<'a, T>(map: &LabelMap<'_>, carve: impl FnOnce(&mut Arena<'a>) -> T) -> Result<usize> {
    map.check_description()?;
    addressable(Arena::measure(carve))
}

/// `part / whole`, or `if_empty` where there is nothing to take a share of.
fn share(part: f64, whole: f64, if_empty: f64) -> f64 {
    if whole > 0.0 { part / whole } else { if_empty }
}
