//! Labels the valid pixels that are still at -1, breadth first. Each call takes a `queue` as scratch,
//! with an element for each pixel.

use super::scan::BLOCK;
use crate::image::Shape;
use fearless_simd::{Level, dispatch};

/// Grows the regions over the unlabelled pixels. Returns the number of those that none reaches.
pub(super) fn fill_unlabelled(
    labels: &mut [i32],
    mask: Option<&[u8]>,
    shape: Shape,
    queue: &mut [i32],
    level: Level,
) -> usize {
    let unlabelled = dispatch!(level, _simd => list_unlabelled(labels, mask, queue));
    // The rim is listed before any of it is labelled, so that no label runs ahead.
    let mut rim = 0;
    for index in 0..unlabelled {
        queue[rim] = queue[index];
        rim += usize::from(label_beside(labels, shape, queue[rim] as usize) >= 0);
    }
    for &pixel in &queue[..rim] {
        labels[pixel as usize] = label_beside(labels, shape, pixel as usize);
    }
    unlabelled - spread(labels, mask, shape, queue, rim)
}

/// Makes new regions, after the first `count`, of the `unreached` pixels. Returns the number of all.
pub(super) fn label_islands(
    labels: &mut [i32],
    mask: Option<&[u8]>,
    shape: Shape,
    queue: &mut [i32],
    [mut count, mut unreached]: [usize; 2],
) -> usize {
    let mut pixel = 0;
    while unreached > 0 {
        if is_unlabelled(labels, mask, pixel) {
            (labels[pixel], queue[0]) = (count as i32, pixel as i32);
            unreached -= spread(labels, mask, shape, queue, 1);
            count += 1;
        }
        pixel += 1;
    }
    count
}

#[inline(always)]
fn is_unlabelled(labels: &[i32], mask: Option<&[u8]>, pixel: usize) -> bool {
    (labels[pixel] < 0) & mask.is_none_or(|mask| mask[pixel] != 0)
}

/// Lists the valid pixels at -1, and returns their number.
#[inline(always)]
fn list_unlabelled(labels: &[i32], mask: Option<&[u8]>, list: &mut [i32]) -> usize {
    let mut count = 0;
    for (first, labels) in (0..).step_by(BLOCK).zip(labels.chunks(BLOCK)) {
        let valid = mask.map_or(&[1; BLOCK][..], |mask| &mask[first..]);
        let flags = labels.iter().zip(valid).map(|(&label, &valid)| (label < 0) & (valid != 0));
        if flags.clone().fold(false, |any, unlabelled| any | unlabelled) {
            for (pixel, unlabelled) in (first..).zip(flags) {
                list[count] = pixel as i32;
                count += usize::from(unlabelled);
            }
        }
    }
    count
}

/// That of a pixel's first labelled neighbour, or -1.
fn label_beside(labels: &[i32], shape: Shape, pixel: usize) -> i32 {
    let mut beside = shape.faces(pixel).into_iter().map(|neighbour| labels[neighbour]);
    beside.find(|&label| label >= 0).unwrap_or(-1)
}

/// Each of the `queued` pixels is labelled, and passes its label on. Returns how many were queued
/// in all.
fn spread(
    labels: &mut [i32],
    mask: Option<&[u8]>,
    shape: Shape,
    queue: &mut [i32],
    mut queued: usize,
) -> usize {
    let mut next = 0;
    while next < queued {
        let pixel = queue[next] as usize;
        for neighbour in shape.faces(pixel) {
            if is_unlabelled(labels, mask, neighbour) {
                (labels[neighbour], queue[queued]) = (labels[pixel], neighbour as i32);
                queued += 1;
            }
        }
        next += 1;
    }
    queued
}
