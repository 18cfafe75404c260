//! How well regions fit a ground truth (sections 3.1 to 3.3).

use super::{mark_boundary, measure, pixels, share, slabs};
use crate::analysis::LabelMap;
use crate::error::{Result, Status};
use crate::workspace::Arena;

/// Ends a list of pixels.
const END: u32 = u32::MAX;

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

struct Scratch<'a> {
    marks: &'a mut [u8],
    /// For each pixel, first its distance to a boundary, and then the next pixel of its region.
    cells: &'a mut [u32],
    first_pixels: &'a mut [u32],
    /// The pixels of one region in each true segment.
    overlaps: &'a mut [u32],
}

impl<'a> Scratch<'a> {
    fn carve(arena: &mut Arena<'a>, regions: &LabelMap<'_>, truth: &LabelMap<'_>) -> Self {
        Self {
            marks: arena.take(regions.shape.pixels()),
            cells: arena.take(regions.shape.pixels()),
            first_pixels: arena.take(regions.count),
            overlaps: arena.take(truth.count),
        }
    }
}

/// The bytes of workspace that [`agreement`] needs. No label is read.
pub fn agreement_workspace_size(regions: &LabelMap<'_>, truth: &LabelMap<'_>) -> Result<usize> {
    truth.check_description()?;
    Status::Length.unless(regions.shape == truth.shape)?;
    measure(regions, |arena| Scratch::carve(arena, regions, truth))
}

/// Compares regions with a ground truth of the same shape. The paper's `tolerance` is 2 pixels.
pub fn agreement(
    regions: &LabelMap<'_>,
    truth: &LabelMap<'_>,
    tolerance: usize,
    workspace: &mut [u8],
) -> Result<Agreement> {
    let arena = &mut Arena::checked(workspace, agreement_workspace_size(regions, truth)?)?;
    regions.check()?;
    truth.check()?;
    let mut scratch = Scratch::carve(arena, regions, truth);
    let (recalled, truth_boundary) = scratch.recall(regions, truth, tolerance);
    let [area, matched, leaked] = scratch.overlap(regions, truth).map(|pixels| pixels as f64);
    Ok(Agreement {
        boundary_recall: share(recalled as f64, truth_boundary as f64, 1.0),
        undersegmentation: share(leaked, area, 0.0),
        corrected_undersegmentation: share(area - matched, area, 0.0),
        accuracy: share(matched, area, 1.0),
        truth_boundary,
    })
}

impl Scratch<'_> {
    /// Section 3.1: the truth's boundary pixels that are recalled, and all of them.
    fn recall(
        &mut self,
        regions: &LabelMap<'_>,
        truth: &LabelMap<'_>,
        tolerance: usize,
    ) -> (u64, u64) {
        // A boundary pixel gets this reach, which falls by one with each step away from it.
        let full = tolerance.min(regions.shape.pixels()) as u32 + 1;
        mark_boundary(regions, self.marks);
        self.cells.iter_mut().zip(&*self.marks).for_each(|(reach, &mark)| *reach = mark.into());
        for (step, length) in slabs(regions.shape) {
            for reaches in self.cells.chunks_mut(length) {
                reaches.iter_mut().for_each(|reach| *reach = full * u32::from(*reach > 0));
                for at in step..length {
                    reaches[at] = reaches[at].max(reaches[at - step].saturating_sub(1));
                }
                for at in (step..length).rev() {
                    reaches[at - step] = reaches[at - step].max(reaches[at].saturating_sub(1));
                }
            }
        }
        mark_boundary(truth, self.marks);
        let wanted = pixels(regions).filter(|&(pixel, _)| self.marks[pixel] != 0);
        wanted
            .fold((0, 0), |(found, all), (at, _)| (found + u64::from(self.cells[at] > 0), all + 1))
    }

    /// The whole area, and the numerators of equations 10 and 8.
    fn overlap(&mut self, regions: &LabelMap<'_>, truth: &LabelMap<'_>) -> [u64; 3] {
        self.first_pixels.fill(END);
        self.overlaps.fill(0);
        for (pixel, region) in pixels(regions).filter(|&(pixel, _)| truth.labels[pixel] >= 0) {
            self.cells[pixel] = core::mem::replace(&mut self.first_pixels[region], pixel as u32);
        }
        let (mut whole, mut matched, mut leaked) = (0, 0, 0);
        for &first in self.first_pixels.iter().filter(|&&first| first != END) {
            let next = |&pixel: &u32| Some(self.cells[pixel as usize]).filter(|&next| next != END);
            let segments = core::iter::successors(Some(first), next)
                .map(|pixel| truth.labels[pixel as usize] as usize);
            segments.clone().for_each(|segment| self.overlaps[segment] += 1);
            let (mut area, mut largest, mut touched) = (0, 0, 0);
            for segment in segments {
                let overlap = u64::from(core::mem::take(&mut self.overlaps[segment]));
                (area, largest) = (area + overlap, largest.max(overlap));
                touched += u64::from(overlap > 0);
            }
            (whole, matched, leaked) =
                (whole + area, matched + largest, leaked + (touched - 1) * area);
        }
        [whole, matched, leaked]
    }
}
