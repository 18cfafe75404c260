//! Surveys, scales that are merged or damaged, and segmenting chosen regions again.

#![no_main]

use std::collections::BTreeSet;
use std::mem::zeroed;
use std::ptr::null_mut;
use superpix::capi::*;
use superpix::{Shape, Status};
use superpix_fuzz::common::{patches, piece_areas};
use superpix_fuzz::{Draw, image};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { run(&mut Draw::new(bytes)) });

unsafe fn run(draw: &mut Draw<'_>) {
    let (shape, weights) = (draw.shape(), [0; 9].map(|_| draw.float(2.0)));
    let mut chunk = image(draw, shape, &weights);
    let mut scale = Vec::new();
    if draw.flag() {
        scale = unsafe { survey(draw, &chunk) };
        let alike =
            spx_image { samples: draw.view(shape, chunk.channels, chunk.samples.sample), ..chunk };
        let second = if draw.rarely() { image(draw, shape, &weights) } else { alike };
        let mut other = unsafe { survey(draw, &second) };
        damage(draw, &mut other);
        let before = scale.clone();
        let (sum, added) = (scale.as_mut_ptr().cast(), other.as_ptr().cast());
        let status = unsafe { spx_merge_scales(sum, scale.len(), added, draw.room(other.len())) };
        assert!(status == Status::Ok || scale == before, "{status:?} after writing");
        damage(draw, &mut scale);
    }
    if !scale.is_empty() {
        (chunk.scale, chunk.scale_size) = (scale.as_ptr().cast(), draw.room(scale.len()));
    }
    unsafe { resegment(draw, &chunk, shape) };
}

/// A new scale, which is empty if the image is refused.
unsafe fn survey(draw: &mut Draw<'_>, chunk: &spx_image) -> Vec<u8> {
    let mut scale =
        draw.workspace(|bytes| unsafe { spx_scale_size(chunk, bytes) }).unwrap_or_default();
    let size = |bytes| unsafe { spx_survey_workspace_size(chunk, bytes) };
    let Some(mut work) = draw.workspace(size) else { return Vec::new() };
    scale.fill(0);
    let (room, output) = (work.as_mut_ptr().cast(), scale.as_mut_ptr().cast());
    let status = unsafe { spx_survey(chunk, room, work.len(), output, scale.len(), null_mut()) };
    assert!(status == Status::Ok || scale == vec![0; scale.len()], "{status:?} after writing");
    scale
}

/// Changes a few of the first bytes, which hold the header.
fn damage(draw: &mut Draw<'_>, scale: &mut [u8]) {
    for _ in 0..draw.below(8).saturating_sub(4) {
        let at = draw.below(96);
        scale.get_mut(at).into_iter().for_each(|byte| *byte = draw.byte());
    }
}

/// Only the chosen regions change, and each of their labels then has one piece.
unsafe fn resegment(draw: &mut Draw<'_>, chunk: &spx_image, shape: Shape) {
    let pixels = shape.pixels();
    let mut options: spx_options = unsafe { zeroed() };
    unsafe { spx_options_init(&mut options, size_of_val(&options), 1 + draw.below(40)) };
    (options.method, options.vectors, options.threads) =
        (draw.code(4), draw.code(4), 1 + draw.below(3));
    match draw.below(4) {
        1 => (options.count, options.region_size) = (0, draw.float(12.0)),
        2 => options.min_area = draw.number(30) as isize,
        _ => {}
    }

    let mut before: Vec<i32> = match draw.below(3) {
        0 => draw.runs(pixels, |draw| draw.code(9).saturating_sub(1)),
        _ => {
            let (count, step) = (1 + draw.below(30), 1 + draw.below(300));
            let cells = patches(shape, count, &mut draw.rng);
            cells.iter().map(|&cell| (cell * step) as i32).collect()
        }
    };
    // Under a mask, only a segmentation has regions that may be chosen.
    let size = |bytes| unsafe { spx_workspace_size(chunk, &options, bytes) };
    if let (true, Some(mut work)) = (draw.flag(), draw.workspace(size)) {
        let (room, output) = (work.as_mut_ptr().cast(), before.as_mut_ptr());
        unsafe { spx_segment(chunk, &options, room, work.len(), output, pixels, null_mut()) };
    }
    let present = BTreeSet::from_iter(before.iter().copied().filter(|&label| label >= 0));
    let mut regions: Vec<i32> = present.into_iter().filter(|_| draw.below(3) < 2).collect();
    if draw.rarely() {
        regions.push(draw.code(9));
    }
    draw.rng.shuffle(&mut regions);

    let (list, count) = (regions.as_ptr(), regions.len());
    let size = |bytes| unsafe { spx_resegment_workspace_size(chunk, &options, count, bytes) };
    let Some(mut work) = draw.workspace(size) else { return };
    let (mut labels, mut found, length) = (before.clone(), 0, draw.room(pixels));
    let (room, output) = (work.as_mut_ptr().cast(), labels.as_mut_ptr());
    let status = unsafe {
        spx_resegment(chunk, &options, room, work.len(), output, length, list, count, &mut found)
    };
    if status != Status::Ok || found == 0 {
        return assert!(labels == before, "{status:?} after writing");
    }
    let chosen = BTreeSet::from_iter(regions);
    for (label, old) in labels.iter_mut().zip(&before) {
        if !chosen.contains(old) {
            assert_eq!(std::mem::replace(label, -1), *old);
        }
    }
    assert_eq!((found, piece_areas(&labels, -1, shape).len()), (count, count));
    assert_eq!(BTreeSet::from_iter(labels.into_iter().filter(|&label| label != -1)), chosen);
}
