//! Measures the quality of regions, in 2-D and 3-D, in linear time.
//!
//! The sections and equations are those of Buyssens, Gardin, Ruan and Elmoataz (2014).
//!
//! ```
//! use superpix::Shape;
//! use superpix::metrics::{self, LabelMap};
//!
//! let labels = LabelMap { labels: &[0, 0, 1, 1], count: 2 };
//! let truth = LabelMap { labels: &[0, 0, 0, 1], count: 2 };
//! let shape = Shape::image(4, 1);
//! let mut workspace = vec![0; metrics::agreement_workspace_size(shape, 2, 2)?];
//! assert_eq!(metrics::agreement(shape, labels, truth, 2, &mut workspace)?.accuracy, 0.75);
//! # Ok::<(), superpix::Error>(())
//! ```

mod agreement;
mod regularity;
mod variation;

pub use agreement::{Agreement, agreement, agreement_workspace_size};
pub use regularity::{Regularity, regularity, regularity_workspace_size};
pub use variation::{explained_variation, explained_variation_workspace_size};

use crate::error::{Result, Status};
use crate::image::Shape;
use crate::limits::MAX_REGIONS;
use crate::workspace::{Arena, addressable};

/// Regions to measure. They need not be connected, nor use every label.
#[derive(Clone, Copy, Debug)]
pub struct LabelMap<'a> {
    /// Dense: the region of each pixel, or a negative number where it is left out.
    pub labels: &'a [i32],
    /// More than the highest label.
    pub count: usize,
}

impl LabelMap<'_> {
    fn check(&self, shape: Shape) -> Result<()> {
        Status::Length.unless(self.labels.len() == shape.pixels())?;
        let highest = self.labels.iter().fold(-1, |highest, &label| highest.max(label));
        let needed = (i64::from(highest) + 1) as u64;
        if needed > self.count as u64 { Err(Status::Label.with_amount(needed)) } else { Ok(()) }
    }

    /// The pixels that are not left out, with their regions.
    fn pixels(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self.labels.iter().enumerate();
        all.filter_map(|(pixel, &label)| Some((pixel, usize::try_from(label).ok()?)))
    }

    /// Sets `marks` to 1 on the boundary pixels: those whose next pixel along some axis lies in
    /// another region.
    fn mark_boundary(&self, shape: Shape, marks: &mut [u8]) {
        marks.fill(0);
        for (step, length) in slabs(shape) {
            for (marks, labels) in marks.chunks_mut(length).zip(self.labels.chunks(length)) {
                for (mark, (&a, &b)) in marks.iter_mut().zip(labels.iter().zip(&labels[step..])) {
                    *mark |= u8::from((a != b) & ((a | b) >= 0));
                }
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

/// The workspace for what `carve` takes, if the shape and the counts are within the limits.
fn measure<'a, T>(
    shape: Shape,
    counts: &[usize],
    carve: impl FnOnce(&mut Arena<'a>) -> T,
) -> Result<usize> {
    shape.check()?;
    Status::TooLarge.unless(counts.iter().all(|&count| count <= MAX_REGIONS))?;
    addressable(Arena::measure(carve))
}

/// `part / whole`, or `if_empty` where there is nothing to take a share of.
fn share(part: f64, whole: f64, if_empty: f64) -> f64 {
    if whole > 0.0 { part / whole } else { if_empty }
}
