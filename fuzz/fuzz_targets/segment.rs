//! Segmentation, video, objects and edge maps, over shapes, strides, formats, masks, seeds and
//! options.

#![no_main]

use bytemuck::Contiguous;
use std::mem::zeroed;
use superpix::capi::*;
use superpix::hierarchy::Merge;
use superpix::{Format, Seed, Segmentation, Shape, Status};
use superpix_fuzz::common::{assert_floor, assert_regions, draw as dense, piece_areas};
use superpix_fuzz::{Draw, image, marked, succeeded};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { run(&mut Draw::new(bytes)) });

unsafe fn run(draw: &mut Draw<'_>) {
    let shape = draw.shape();
    let pixels = shape.pixels();
    let weights = [0; 9].map(|_| draw.float(2.0));
    let mut image = image(draw, shape, &weights);
    let (mut options, mut ergc, mut cuts) =
        unsafe { zeroed::<(spx_options, spx_ergc_options, spx_cuts_options)>() };
    let count = if draw.flag() { draw.number(pixels + 3) } else { draw.number(40) };
    unsafe {
        spx_options_init(&mut options, size_of_val(&options), count);
        spx_ergc_options_init(&mut ergc, size_of_val(&ergc));
        spx_cuts_options_init(&mut cuts, size_of_val(&cuts));
    }
    (options.method, options.vectors, options.threads) =
        (draw.code(4), draw.code(4), 1 + draw.below(3));
    if draw.flag() {
        (options.compactness, options.min_island_area) =
            (draw.float(1.0), draw.below(2) * draw.number(9));
    }
    match draw.below(8) {
        1 => (options.count, options.region_size) = (0, draw.float(12.0)),
        2 | 3 => options.min_area = draw.number(30) as isize,
        _ => {}
    }
    if options.method != 0 {
        options.boundaries = draw.code(5);
    }
    if options.boundaries >= 3 {
        let sample = draw.code(5);
        options.edge_map = draw.view(shape, 3, sample);
    }
    let coordinate = |draw: &mut Draw<'_>, side| draw.code(side);
    let seed = |draw: &mut Draw<'_>| Seed {
        x: coordinate(draw, shape.width),
        y: coordinate(draw, shape.height),
        z: coordinate(draw, shape.depth),
        label: draw.code(5),
    };
    let (mut seeds, mut markers) = (Vec::new(), Vec::new());
    if options.method == 2 && draw.flag() {
        (ergc.potential, ergc.iterations) = (draw.code(4), draw.below(4));
        [ergc.perturb_seeds, ergc.add_seeds, ergc.move_seeds] = [0; 3].map(|_| draw.code(2));
        match draw.below(3) {
            1 => seeds = (0..1 + draw.below(8)).map(|_| seed(draw)).collect(),
            2 => markers = draw.runs(pixels, |draw| draw.code(7).saturating_sub(3).max(-1)),
            _ => {}
        }
        if !seeds.is_empty() {
            (ergc.seeds, ergc.seed_count) = (seeds.as_ptr(), seeds.len());
        }
        if !markers.is_empty() {
            (ergc.markers, ergc.marker_count) = (markers.as_ptr(), draw.room(pixels));
        }
        options.ergc = &ergc;
    } else if options.method == 3 && draw.flag() {
        (cuts.terminal_pairs, cuts.random_seed) = (draw.code(6) as u32, draw.byte().into());
        (cuts.colour_weight, cuts.normalise_width) = (draw.float(9.0), draw.code(2));
        options.cuts = &cuts;
    }

    let check = |image: &spx_image, labels: Vec<i32>, found: usize| {
        let spx_view { data, x_stride, y_stride, z_stride, .. } = image.mask;
        let offset = |[x, y, z]: [usize; 3]| {
            x as isize * x_stride + y as isize * y_stride + z as isize * z_stride
        };
        let mask = dense(shape, |at| {
            u8::from(data.is_null() || unsafe { *data.cast::<u8>().offset(offset(at)) } != 0)
        });
        let labelled: Vec<u8> = labels.iter().map(|&label| u8::from(label >= 0)).collect();
        let mut islands = piece_areas(&mask, 0, shape);
        islands.retain(|&area| data.is_null() || area >= options.min_island_area);
        assert!(image.has_nodata != 0 || piece_areas(&labelled, 0, shape) == islands);
        assert!(labelled.iter().zip(&mask).all(|(labelled, valid)| labelled <= valid));
        if seeds.is_empty() && markers.is_empty() {
            let regions = Segmentation { labels, count: found };
            let mut most = 0;
            assert_eq!(unsafe { spx_most_regions(image, &options, &mut most) }, Status::Ok);
            assert!(found <= most);
            let asked = if options.count == 0 { found } else { count };
            assert_regions(&regions, shape, Some(&labelled), asked);
            // A thin mask may rule out any floor above a tenth of the mean.
            let valid = labelled.iter().filter(|&&valid| valid != 0).count();
            let tenth = valid.div_ceil(10 * found.max(1));
            let floor = usize::try_from(options.min_area).map_or(tenth, |area| area.min(tenth));
            assert_floor(&regions, shape, floor);
        }
    };
    let mut found = 0;
    match draw.below(8) {
        1 => unsafe {
            let Some(mut state) =
                draw.workspace(|bytes| spx_video_state_size(&image, &options, bytes))
            else {
                return;
            };
            let Some(mut work) =
                draw.workspace(|bytes| spx_video_workspace_size(&image, &options, bytes))
            else {
                return;
            };
            state.fill(0);
            for _ in 0..3 {
                let mut labels = marked(pixels);
                let mut renewed = marked(draw.room(pixels));
                let status = spx_segment_frame(
                    &image,
                    &options,
                    work.as_mut_ptr().cast(),
                    work.len(),
                    state.as_mut_ptr().cast(),
                    state.len(),
                    labels.as_mut_ptr(),
                    pixels,
                    renewed.as_mut_ptr(),
                    renewed.len(),
                    &mut found,
                );
                if succeeded(status, &labels) {
                    check(&image, labels, found);
                }
                if draw.flag() {
                    image.samples = draw.view(shape, image.channels, image.samples.sample);
                }
                for _ in 0..draw.below(4) {
                    let at = draw.below(state.len());
                    state.get_mut(at).into_iter().for_each(|byte| *byte = draw.byte());
                }
            }
        },
        2 => unsafe {
            let Some(mut work) =
                draw.workspace(|bytes| spx_edge_map_workspace_size(&image, &options, bytes))
            else {
                return;
            };
            let mut probabilities = marked::<f32>(draw.room(3 * pixels));
            let status = spx_edge_map(
                &image,
                &options,
                work.as_mut_ptr().cast(),
                work.len(),
                draw.code(2),
                probabilities.as_mut_ptr(),
                probabilities.len(),
                &mut found,
            );
            assert!(
                !succeeded(status, &probabilities)
                    || probabilities[..pixels].iter().all(|value| (0.0..=1.0).contains(value))
            );
        },
        6 if draw.flag() => unsafe { segment_packed(draw, shape, count) },
        7 => unsafe { find_objects(draw, &image, &options, shape) },
        _ => unsafe {
            let options = spx_options { merging: draw.code(2), ..options };
            let Some(mut work) =
                draw.workspace(|bytes| spx_workspace_size(&image, &options, bytes))
            else {
                return;
            };
            let mut labels = marked(draw.room(pixels));
            let mut distances = marked::<f32>(pixels);
            let mut merges = vec![Merge::default(); pixels];
            let mut extras: spx_extras = zeroed();
            spx_extras_init(&mut extras, size_of_val(&extras));
            if draw.flag() {
                (extras.merges, extras.merge_capacity) = (merges.as_mut_ptr(), draw.room(pixels));
            } else if options.method == 2 {
                (extras.distances, extras.distance_capacity) = (distances.as_mut_ptr(), pixels);
            }
            let status = spx_segment_with(
                &image,
                &options,
                work.as_mut_ptr().cast(),
                work.len(),
                labels.as_mut_ptr(),
                labels.len(),
                &extras,
                &mut found,
            );
            if !succeeded(status, &labels) {
                return;
            }
            assert!(distances.iter().all(|distance| !distance.is_nan()));
            if !extras.merges.is_null() && found > 0 {
                let Shape { width, height, depth } = shape;
                let tree = spx_hierarchy {
                    width,
                    height,
                    depth,
                    labels: labels.as_ptr(),
                    merges: merges.as_ptr(),
                    merge_count: found - 1,
                };
                let level = 1 + draw.below(found);
                let mut cut = marked(pixels);
                let mut regions = 0;
                let status = spx_hierarchy_cut(
                    &tree,
                    level,
                    work.as_mut_ptr().cast(),
                    work.len(),
                    cut.as_mut_ptr(),
                    pixels,
                    &mut regions,
                );
                assert!(
                    status == Status::TooManyPieces
                        || status == Status::Ok && piece_areas(&cut, -1, shape).len() == level,
                    "{status:?}"
                );
            }
            if draw.flag() {
                let other = spx_options {
                    vectors: draw.below(4) as i32,
                    threads: 1 + draw.below(5),
                    ..options
                };
                assert_same_labels(draw, &image, &other, &labels);
            }
            check(&image, labels, found);
        },
    }
}

/// Objects are connected, and no more than the count.
unsafe fn find_objects(
    draw: &mut Draw<'_>,
    image: &spx_image,
    options: &spx_options,
    shape: Shape,
) {
    let size = |bytes| unsafe { spx_objects_workspace_size(image, options, bytes) };
    let Some(mut work) = draw.workspace(size) else { return };
    let (mut labels, mut found) = (marked(draw.room(shape.pixels())), 0);
    let (detail, room, output) = (draw.float(1.0), work.as_mut_ptr().cast(), labels.as_mut_ptr());
    let status = unsafe {
        spx_objects(image, options, detail, room, work.len(), output, labels.len(), &mut found)
    };
    if succeeded(status, &labels) {
        assert_eq!(piece_areas(&labels, -1, shape).len(), found);
        assert!(options.count == 0 || found <= options.count);
    }
}

/// The call without structs gives the labels of the one with them.
unsafe fn segment_packed(draw: &mut Draw<'_>, Shape { width, height, .. }: Shape, count: usize) {
    let format = draw.code(Format::MAX_VALUE as usize + 1);
    // No format has more than four bytes a pixel, with its sides rounded up to even.
    let samples = draw.runs(4 * (width + 1) * (height + 1), Draw::byte);
    let data = samples.as_ptr().cast();
    let size = spx_segment_packed_workspace_size(width, height, format, count);
    let (mut work, mut labels) = (vec![draw.byte(); draw.room(size)], marked(width * height));
    let (room, output) = (work.as_mut_ptr().cast(), labels.as_mut_ptr());
    unsafe {
        let status =
            spx_segment_packed(data, width, height, format, count, room, work.len(), output);
        if succeeded(status, &labels) {
            let (mut image, mut options) = zeroed::<(spx_image, spx_options)>();
            spx_image_init(&mut image, size_of_val(&image), data, width, height, 0, format);
            spx_options_init(&mut options, size_of_val(&options), count);
            assert_same_labels(draw, &image, &options, &labels);
        }
    }
}

/// The vector level, the threads and the contents of the workspace change no label.
unsafe fn assert_same_labels(
    draw: &mut Draw<'_>,
    image: &spx_image,
    options: &spx_options,
    expected: &[i32],
) {
    let size = |bytes| unsafe { spx_workspace_size(image, options, bytes) };
    let Some(mut work) = draw.workspace(size) else { return };
    let mut labels = marked::<i32>(expected.len());
    let (room, none) = (work.as_mut_ptr().cast(), std::ptr::null_mut());
    let status = unsafe {
        spx_segment(image, options, room, work.len(), labels.as_mut_ptr(), labels.len(), none)
    };
    assert!(status == Status::WorkspaceTooSmall || labels == expected, "{status:?}");
}
