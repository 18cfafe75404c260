//! How well regions fit a ground truth (sections 3.1 to 3.3).

use super::{mark_boundary, share};
use crate::analysis::{LabelMap, Votes};
use crate::error::{Result, Status};
use crate::image::Shape;
use crate::simd::Vectors;
use crate::workspace::Arena;
use fearless_simd::dispatch;

/// How well regions fit one ground truth. A pixel that either masks does not count. A boundary
/// pixel is one whose next pixel along some axis has another label.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Agreement {
    /// The share of the truth's boundary pixels with a boundary pixel of the regions at most the
    /// tolerance away along each axis; 1 if the truth has none.
    pub boundary_recall: f64,
    /// The area by which regions reach out of each true segment they touch, over the whole area.
    pub undersegmentation: f64,
    /// The share of pixels outside their region's commonest true segment: 1 less the accuracy.
    pub corrected_undersegmentation: f64,
    /// The achievable segmentation accuracy, ASA.
    pub accuracy: f64,
    /// The number of the truth's boundary pixels, which the recall is a share of.
    pub truth_boundary: u64,
}

fn buffers_in<'a>(
    arena: &mut Arena<'a>,
    map: &LabelMap<'_>,
    truth: &LabelMap<'_>,
) -> ([&'a mut [u8]; 2], Votes<'a>) {
    ([(); 2].map(|()| arena.take(map.shape.pixels())), Votes::new_in(arena, map, truth))
}

/// The bytes of workspace that [`agreement`] needs. No label is read.
pub fn agreement_workspace_size(map: &LabelMap<'_>, truth: &LabelMap<'_>) -> Result<usize> {
    truth.check_description()?;
    Status::Length.unless(map.shape == truth.shape)?;
    map.workspace_size(|arena| buffers_in(arena, map, truth))
}

/// Compares regions with a ground truth of the same shape. The paper's `tolerance` is 2 pixels.
pub fn agreement(
    map: &LabelMap<'_>,
    truth: &LabelMap<'_>,
    tolerance: usize,
    workspace: &mut [u8],
) -> Result<Agreement> {
    let arena = &mut Arena::checked(workspace, agreement_workspace_size(map, truth)?)?;
    map.check()?;
    truth.check()?;
    let (marks, votes) = buffers_in(arena, map, truth);
    let (recalled, truth_boundary) =
        dispatch!(Vectors::Best.level(), _simd => recall(map, truth, tolerance, marks));

    // The whole area, and the numerators of equations 10 and 8.
    let (mut area, mut matched, mut leaked) = (0.0, 0.0, 0.0);
    votes.count(map, truth, |_, tally| {
        area += f64::from(tally.all_votes);
        matched += f64::from(tally.winning_votes);
        leaked += f64::from(tally.classes.saturating_sub(1)) * f64::from(tally.all_votes);
    });
    Ok(Agreement {
        boundary_recall: share(recalled.into(), truth_boundary.into(), 1.0),
        undersegmentation: share(leaked, area, 0.0),
        corrected_undersegmentation: share(area - matched, area, 0.0),
        accuracy: share(matched, area, 1.0),
        truth_boundary: truth_boundary.into(),
    })
}

/// Section 3.1: the truth's boundary pixels that are recalled, and all of them.
#[inline(always)]
fn recall(
    map: &LabelMap<'_>,
    truth: &LabelMap<'_>,
    tolerance: usize,
    [marks, spare]: [&mut [u8]; 2],
) -> (u32, u32) {
    let width = map.shape.width;
    for (row, marks) in marks.chunks_mut(width).enumerate() {
        mark_boundary(map, row, marks);
    }
    let [near, spare] = dilate([marks, spare], map.shape, tolerance);
    let (wanted, mut recalled, mut all) = (&mut spare[..width], 0, 0);
    for (row, near) in near.chunks(width).enumerate() {
        mark_boundary(truth, row, wanted);
        for ((&wanted, &near), &label) in wanted.iter().zip(near).zip(map.row(row)) {
            let counts = wanted & u8::from(label >= 0);
            all += u32::from(counts);
            recalled += u32::from(counts & near);
        }
    }
    (recalled, all)
}

/// Spreads the marks of the first map by `reach` along each axis, in steps that double. Returns
/// the map with the result, and the other.
#[inline(always)]
fn dilate([mut marks, mut spare]: [&mut [u8]; 2], shape: Shape, reach: usize) -> [&mut [u8]; 2] {
    for (step, side) in shape.steps().into_iter().zip(shape.sides()) {
        let (reach, mut reached) = (reach.min(side - 1), 0);
        while reached < reach {
            let stride = (reached + 1).min(reach - reached);
            // A slab is a row, a slice or the whole: what a mark stays in along this axis.
            for (to, from) in spare.chunks_mut(step * side).zip(marks.chunks(step * side)) {
                to.copy_from_slice(from);
                to.iter_mut().zip(&from[stride * step..]).for_each(|(to, from)| *to |= from);
                to[stride * step..].iter_mut().zip(from).for_each(|(to, from)| *to |= from);
            }
            (marks, spare, reached) = (spare, marks, reached + stride);
        }
    }
    [marks, spare]
}
