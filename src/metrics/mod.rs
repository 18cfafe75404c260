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

/// Sets `marks` to 1 on a row's boundary pixels: those whose next pixel along some axis lies in
/// another region. Unlike an outline that is drawn, the rim of a mask is no boundary.
#[inline(always)]
fn mark_boundary(map: &LabelMap<'_>, row: usize, marks: &mut [u8]) {
    marks.fill(0);
    for axis in 0..3 {
        for (mark, (&a, &b)) in marks.iter_mut().zip(map.row(row).iter().zip(map.after(row, axis)))
        {
            *mark |= u8::from((a != b) & ((a | b) >= 0));
        }
    }
}

/// `part / whole`, or `if_empty` where there is nothing to take a share of.
fn share(part: f64, whole: f64, if_empty: f64) -> f64 {
    if whole > 0.0 { part / whole } else { if_empty }
}
