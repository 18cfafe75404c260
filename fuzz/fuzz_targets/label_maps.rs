//! The calls on any label map: analysis, metrics and hierarchies.

#![no_main]

use std::ffi::CStr;
use std::mem::zeroed;
use std::ptr::{null, null_mut};
use superpix::analysis::{Intrinsics, Plane, Point, Region, Ring};
use superpix::capi::*;
use superpix::hierarchy::Merge;
use superpix::{Shape, Status};
use superpix_fuzz::common::piece_areas;
use superpix_fuzz::{Draw, marked, succeeded};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { run(&mut Draw::new(bytes)) });

fn labels(draw: &mut Draw<'_>, shape: Shape) -> (Vec<i32>, spx_label_map) {
    let count = 1 + draw.below(300);
    let labels = match draw.below(4) {
        0 => (0..shape.pixels()).map(|_| draw.rng.i32(-1..count as i32)).collect(),
        _ => draw.runs(shape.pixels(), |draw| draw.code(count + 1).wrapping_sub(1)),
    };
    let Shape { width, height, depth } = shape;
    let count = if draw.rarely() { draw.number(count) } else { count };
    let map = spx_label_map { labels: labels.as_ptr(), width, height, depth, count };
    (labels, map)
}

unsafe fn run(draw: &mut Draw<'_>) {
    let shape = draw.shape();
    let (Shape { width, height, depth }, pixels) = (shape, shape.pixels());
    let (labels, map) = labels(draw, shape);
    let (channels, sample) = (1 + draw.below(6), draw.code(5));
    let packed;
    let values = if depth == 1 && draw.below(8) == 1 {
        packed = draw.runs(8 * channels * pixels, Draw::byte);
        spx_packed_view(packed.as_ptr().cast(), sample, width, height, channels)
    } else {
        draw.view(shape, channels, sample)
    };
    let count = map.count.min(400);
    let valid = labels.iter().filter(|&&label| label >= 0).count();
    let mut number = 0;
    macro_rules! call {
        ($sizing:ident($($size:expr),*), $call:ident($($before:expr),*; $($after:expr),*)) => {{
            let Some(mut work) = draw.workspace(|bytes| unsafe { $sizing($($size,)* bytes) }) else { return };
            unsafe { $call($($before,)* work.as_mut_ptr().cast(), work.len(), $($after,)* &mut number) }
        }};
    }
    match draw.below(19) {
        15 => {
            let [fx, fy, cx, cy] = [(); 4].map(|()| draw.float(500.0).into());
            let mut planes = vec![Plane::default(); draw.room(count)];
            let status = call!(spx_planes_workspace_size(&map), spx_planes(&map, &values, &Intrinsics { fx, fy, cx, cy }; planes.as_mut_ptr(), planes.len()));
            assert!(planes.iter().map(|plane| plane.readings).sum::<u64>() <= valid as u64);
            for plane in planes {
                let length: f64 = plane.normal.iter().map(|part| part * part).sum();
                assert!(status == Status::Ok || plane == Plane::default());
                assert!(plane.error >= 0.0 && (length == 0.0 || (length - 1.0).abs() < 1e-9));
            }
        }
        14 => {
            let cells = draw.shape();
            let coarse = draw.view(cells, channels, sample);
            let mut masked = marked::<i32>(draw.room(pixels));
            let (output, room, nodata) =
                (masked.as_mut_ptr(), masked.len(), draw.float(2.0).into());
            let Shape { width, height, depth } = cells;
            let status = unsafe {
                if draw.flag() {
                    spx_mask_missing_depth(&map, &values, output, room, &mut number)
                } else {
                    spx_mask_nodata(
                        &map,
                        &coarse,
                        width,
                        height,
                        depth,
                        channels,
                        nodata,
                        output,
                        room,
                        &mut number,
                    )
                }
            };
            if succeeded(status, &masked) {
                assert!(masked.iter().zip(&labels).all(|(&to, &from)| to == from || to == -1));
                assert_eq!(masked[..pixels].iter().filter(|&&label| label >= 0).count(), number);
            }
        }
        13 => {
            let cells = draw.shape();
            let features = draw.view(cells, channels, sample);
            let (pooling, mut pooled) = (draw.code(2), marked::<f32>(draw.room(count * channels)));
            let status = call!(spx_pool_workspace_size(&map, channels), spx_pool(&map, &features, cells.width, cells.height, cells.depth, channels, pooling; pooled.as_mut_ptr(), pooled.len()));
            assert!(
                !succeeded(status, &pooled)
                    || pooled[..count * channels].iter().all(|value| value.is_finite())
            );
        }
        0 => {
            let mut regions = vec![unsafe { zeroed::<Region>() }; draw.room(count)];
            let mut means = marked::<f64>(count * channels);
            let [mut variances, mut minima, mut maxima] = [(); 3].map(|()| means.clone());
            let status = call!(spx_statistics_workspace_size(&map, channels), spx_statistics_with(&map, &values, channels; regions.as_mut_ptr(), regions.len(), means.as_mut_ptr(), variances.as_mut_ptr(), minima.as_mut_ptr(), maxima.as_mut_ptr(), means.len()));
            assert!(
                !succeeded(status, &means)
                    || regions.iter().map(|region| region.area).sum::<u64>() == valid as u64
            );
            let mut again = marked::<f64>(means.len());
            let plain = call!(spx_statistics_workspace_size(&map, channels), spx_statistics(&map, &values, channels; null_mut(), 0, again.as_mut_ptr(), null_mut(), again.len()));
            if succeeded(plain, &again) && status == Status::Ok {
                assert!(means.iter().zip(again).all(|(a, b)| a.to_bits() == b.to_bits()));
            }
        }
        1 => {
            let size = draw.below(14);
            let palette = vec![1_u8; draw.room(count * size)];
            let mut painted = marked::<u8>(draw.room(pixels * size));
            let status = unsafe {
                spx_paint(
                    &map,
                    palette.as_ptr().cast(),
                    palette.len(),
                    size,
                    painted.as_mut_ptr().cast(),
                    painted.len(),
                    &mut number,
                )
            };
            assert!(
                !succeeded(status, &painted)
                    || painted.iter().filter(|&&byte| byte == 1).count() == valid * size
            );
        }
        2 => {
            let other = if draw.flag() { shape } else { draw.shape() };
            let (_memory, classes) = self::labels(draw, other);
            let mut snapped = marked::<i32>(draw.room(pixels));
            let status = call!(spx_majority_workspace_size(&map, &classes), spx_snap(&map, &classes; snapped.as_mut_ptr(), snapped.len()));
            let mut winners = marked::<i32>(draw.room(count));
            let elected = call!(spx_majority_workspace_size(&map, &classes), spx_majority(&map, &classes; winners.as_mut_ptr(), winners.len()));
            if succeeded(status, &snapped) & succeeded(elected, &winners) {
                let winner = |&label: &i32| winners.get(label as usize).copied().unwrap_or(-1);
                assert!(labels.iter().map(winner).eq(snapped));
                assert!(winners.iter().all(|class| (-1..classes.count as i32).contains(class)));
            }
        }
        3 => {
            let room = draw.below(8 * pixels);
            let mut offsets = marked::<u32>(draw.room(count + 1));
            let mut neighbours = marked::<u32>(room);
            let mut lengths = marked::<u32>(room);
            let mut contrasts = marked::<f32>(room);
            let mut affinities = marked::<f32>(room);
            let arrays = spx_adjacency_arrays {
                offsets: offsets.as_mut_ptr(),
                offset_capacity: offsets.len(),
                neighbours: neighbours.as_mut_ptr(),
                lengths: lengths.as_mut_ptr(),
                contrasts: contrasts.as_mut_ptr(),
                affinities: affinities.as_mut_ptr(),
                capacity: room,
            };
            let (image, edges): (*const spx_view, *const spx_view) =
                if draw.flag() { (&values, null()) } else { (null(), &values) };
            let status = call!(spx_adjacency_workspace_size(&map, room), spx_adjacency(&map, image, channels, edges; &arrays));
            if succeeded(status, &neighbours) {
                assert!(
                    offsets.is_sorted() && offsets[count] as usize == number && number % 2 == 0
                );
                assert!(
                    affinities[..number]
                        .iter()
                        .all(|affinity| affinity.is_finite() && *affinity >= 0.0)
                );
            }
        }
        4 => {
            let mut offsets = marked::<u32>(draw.room(count + 1));
            let mut members = marked::<u32>(draw.room(valid));
            let status = unsafe {
                spx_members(
                    &map,
                    offsets.as_mut_ptr(),
                    offsets.len(),
                    members.as_mut_ptr(),
                    members.len(),
                    &mut number,
                )
            };
            assert!(
                !succeeded(status, &members)
                    || members.iter().map(|&pixel| labels[pixel as usize]).is_sorted()
            );
        }
        5 => {
            let mut mask = marked::<u8>(draw.room(pixels));
            let status = unsafe {
                spx_boundary_mask(&map, draw.code(4), mask.as_mut_ptr(), mask.len(), &mut number)
            };
            assert!(!succeeded(status, &mask) || mask.iter().all(|&byte| byte == 0 || byte == 255));
        }
        6 => {
            let (size, colour, style) = (draw.below(9), [1_u8; 8], draw.code(4));
            let stride = if draw.flag() { width * size } else { draw.number(2000) };
            let mut picture = marked::<u8>(draw.room(stride.min(2000) * height * depth));
            let status = call!(spx_overlay_workspace_size(&map), spx_overlay(&map, style, colour.as_ptr().cast(), size; picture.as_mut_ptr().cast(), picture.len(), stride));
            succeeded(status, &picture);
        }
        7 => {
            let mut corners = 0;
            if call!(spx_polygons_workspace_size(&map), spx_polygon_sizes(&map; &mut corners))
                != Status::Ok
            {
                return;
            }
            if draw.flag() {
                assert_eq!(
                    unsafe { spx_polygon_max_sizes(&map, &mut corners, &mut number) },
                    Status::Ok
                );
            }
            let (mut rings, mut points) = unsafe {
                (
                    vec![zeroed::<Ring>(); draw.room(number)],
                    vec![zeroed::<Point>(); draw.room(corners)],
                )
            };
            if call!(spx_polygons_workspace_size(&map), spx_polygons(&map; rings.as_mut_ptr(), rings.len(), points.as_mut_ptr(), points.len()))
                == Status::Ok
            {
                let area = |ring: &Ring| {
                    let corners = &points[ring.first..][..ring.length];
                    let twice: i32 = corners
                        .iter()
                        .zip(corners.iter().cycle().skip(1))
                        .map(|(a, b)| a.x * b.y - a.y * b.x)
                        .sum();
                    twice.abs() / 2 * if ring.is_hole != 0 { -1 } else { 1 }
                };
                assert_eq!(rings[..number].iter().map(area).sum::<i32>(), valid as i32);
            }
        }
        8 => {
            let mut repaired = labels.clone();
            let min_area = draw.number(30);
            let percent = draw.number(120);
            let status = call!(spx_repair_workspace_size(width, height, depth), spx_repair(repaired.as_mut_ptr(), width, height, depth, min_area, percent;));
            assert!(if status == Status::Ok {
                piece_areas(&repaired, -1, shape).len() == number
            } else {
                repaired == labels
            });
        }
        9 => {
            let (_memory, truth) = self::labels(draw, shape);
            let tolerance = draw.number(9);
            let mut result = unsafe { zeroed() };
            let status = call!(spx_agreement_workspace_size(&map, &truth), spx_agreement(&map, &truth, tolerance; &mut result));
            assert!(
                status != Status::Ok
                    || (0.0..=1.0).contains(&result.accuracy)
                        && (0.0..=1.0).contains(&result.boundary_recall)
            );
        }
        10 => {
            let (mut regularity, mut variation) = (unsafe { zeroed() }, 0.0);
            call!(spx_regularity_workspace_size(&map), spx_regularity(&map; &mut regularity));
            call!(spx_explained_variation_workspace_size(&map, channels), spx_explained_variation(&map, &values, channels; &mut variation));
            assert!(
                (0.0..=1.0).contains(&regularity.compactness)
                    && (0.0..=1.0 + 1e-9).contains(&variation),
                "{variation}"
            );
        }
        11 => {
            let (length, mut found) = (draw.below(pixels + 1), 0);
            let status = unsafe { spx_count_regions(labels.as_ptr(), length, &mut found) };
            let highest = labels[..length].iter().fold(-1, |highest, &label| label.max(highest));
            assert!(status != Status::Ok || found as i64 == i64::from(highest) + 1);
            unsafe { describe_status(draw) };
        }
        _ => unsafe { use_hierarchy(draw, shape, &labels, count) },
    }
}

/// The text ends within its room, and 192 bytes never cut it.
unsafe fn describe_status(draw: &mut Draw<'_>) {
    let (status, amount) = (draw.code(64), draw.number(1000));
    let [whole, cut] = [256, 1 + draw.below(192)].map(|room| {
        let mut text = marked::<u8>(room);
        unsafe { spx_status_describe(status, amount, text.as_mut_ptr().cast(), room) };
        CStr::from_bytes_until_nul(&text).unwrap().to_bytes().to_vec()
    });
    assert!(whole.len() < 192 && whole.starts_with(&cut));
    assert!(!unsafe { CStr::from_ptr(spx_status_message(status)) }.is_empty());
}

/// Any tree over `count` regions, and rarely one that is broken.
fn merges(draw: &mut Draw<'_>, count: usize) -> Vec<Merge> {
    let (mut roots, mut height): (Vec<i32>, f32) = ((0..count as i32).collect(), 0.0);
    let merge = |index: usize| {
        let nodes = [0; 2].map(|_| roots.swap_remove(draw.below(roots.len())));
        roots.push((count + index) as i32);
        height += draw.float(1.0);
        let nodes = if draw.rarely() { [0; 2].map(|_| draw.code(2 * count)) } else { nodes };
        Merge { nodes, height }
    };
    (0..count.max(1) - 1).map(merge).collect()
}

unsafe fn use_hierarchy(draw: &mut Draw<'_>, shape: Shape, finest: &[i32], count: usize) {
    let (Shape { width, height, depth }, kind) = (shape, draw.below(5));
    let merges = merges(draw, count);
    let (labels, merge_count) = (finest.as_ptr(), merges.len());
    let tree = spx_hierarchy { width, height, depth, labels, merges: merges.as_ptr(), merge_count };
    if kind == 0 {
        return unsafe { scribble(draw, &tree, finest) };
    }
    let size = |bytes| unsafe { spx_hierarchy_workspace_size(merge_count, bytes) };
    let Some(mut work) = draw.workspace(size) else { return };
    let (room, bytes, mut found) = (work.as_mut_ptr().cast(), work.len(), 0);
    let mut written = marked::<i32>(draw.room(finest.len()));
    let (output, capacity) = (written.as_mut_ptr(), written.len());
    match kind {
        1 => unsafe {
            let status =
                spx_hierarchy_strength(&tree, room, bytes, output.cast(), capacity, &mut found);
            let strengths: &[f32] = bytemuck::cast_slice(&written);
            assert!(!succeeded(status, strengths) || strengths.iter().all(|&each| each >= 0.0));
        },
        2 => unsafe {
            let [x, y, z] = [width, height, depth].map(|side| draw.number(side));
            let mut heights = marked::<f32>(draw.room(merge_count + 1));
            let (levels, most) = (heights.as_mut_ptr(), heights.len());
            let status = spx_hierarchy_nested(
                &tree, x, y, z, room, bytes, output, capacity, levels, most, &mut found,
            );
            if succeeded(status, &written) & succeeded(status, &heights) {
                let own = finest[(z * height + y) * width + x];
                assert!(heights[..found].is_sorted() && (found == 0) == (own < 0));
                for (&rank, &region) in written.iter().zip(finest) {
                    assert!(rank < found as i32 && (rank < 0) == (region < 0 || own < 0));
                    assert_eq!(rank == 0, region == own && own >= 0);
                }
            }
        },
        _ => unsafe {
            let status = if kind == 3 {
                let level = draw.number(count + 2);
                spx_hierarchy_cut(&tree, level, room, bytes, output, capacity, &mut found)
            } else {
                let level = draw.float(count as f32 / 2.0);
                spx_hierarchy_cut_at(&tree, level, room, bytes, output, capacity, &mut found)
            };
            let keeps_mask =
                |(&to, &from): (&i32, &i32)| (to < 0) == (from < 0) && to < found as i32;
            assert!(!succeeded(status, &written) || written.iter().zip(finest).all(keeps_mask));
        },
    }
}

/// A scribbled pixel keeps its label, unless it is masked.
unsafe fn scribble(draw: &mut Draw<'_>, tree: &spx_hierarchy, finest: &[i32]) {
    let size = |bytes| unsafe { spx_hierarchy_spread_workspace_size(tree, bytes) };
    let Some(mut work) = draw.workspace(size) else { return };
    let pixels = finest.len();
    let markers = draw.runs(pixels, |draw| draw.code(7).saturating_sub(3).max(-1));
    let (mut labels, mut found) = (marked::<i32>(pixels), 0);
    let (given, room, output) = (markers.as_ptr(), work.as_mut_ptr().cast(), labels.as_mut_ptr());
    let status = unsafe {
        spx_hierarchy_spread(tree, given, pixels, room, work.len(), output, pixels, &mut found)
    };
    if succeeded(status, &labels) {
        for ((&label, &marker), &region) in labels.iter().zip(&markers).zip(finest) {
            assert!(if region < 0 { label == -1 } else { marker < 0 || label == marker });
        }
    }
}
