//! The calls on label maps, against plain versions of each.

mod common;

use common::{draw, patches, piece_areas, position};
use fastrand::Rng;
use std::collections::BTreeMap;
use superpix::analysis::*;
use superpix::{Element, Error, Shape, Status, Strides, View};

/// Label maps of all kinds: patches, noise, masked, with empty regions, thin, and volumes.
fn for_each_map(volumes: bool, mut check: impl FnMut(&LabelMap<'_>, &mut Rng)) {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let width = [1, 2, 7, 63, 64, 65, 66, 131][rng.usize(..8)];
        let depth = if volumes && seed % 3 == 0 { rng.usize(2..5) } else { 1 };
        let shape = Shape::volume(width, rng.usize(1..20), depth);
        let count = rng.usize(1..14);
        let noise = [0, 0, 5, 40, 100][rng.usize(..5)];
        let lowest = -rng.i32(0..2);
        let label = |patch| {
            if rng.usize(..100) < noise {
                rng.i32(lowest..count as i32)
            } else {
                patch as i32 + lowest
            }
        };
        let labels: Vec<_> =
            patches(shape, count, &mut Rng::with_seed(seed)).into_iter().map(label).collect();
        check(&LabelMap { labels: &labels, shape, count: count + seed as usize % 2 }, rng);
    }
}

/// A dirty workspace of exactly this size.
fn workspace(size: superpix::Result<usize>) -> Vec<u8> {
    let mut bytes = vec![0; size.unwrap()];
    Rng::with_seed(1).fill(&mut bytes);
    bytes
}

fn pixels_of(map: &LabelMap<'_>, region: usize) -> Vec<usize> {
    (0..map.labels.len()).filter(|&pixel| map.labels[pixel] == region as i32).collect()
}

/// Every two neighbouring pixels, once.
fn neighbour_pairs(shape: Shape) -> Vec<(usize, usize)> {
    let sides = [shape.width, shape.height, shape.depth];
    let steps = [1, shape.width, shape.width * shape.height];
    let next = |pixel, axis: usize| {
        (position(shape, pixel)[axis] + 1 < sides[axis]).then_some((pixel, pixel + steps[axis]))
    };
    (0..shape.pixels()).flat_map(|pixel| (0..3).filter_map(move |axis| next(pixel, axis))).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.sum::<f64>() / count
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance * (1.0 + expected.abs()),
        "{found} is not {expected}"
    );
}

#[track_caller]
fn assert_fails<T>(result: superpix::Result<T>, status: Status, amount: Option<usize>) {
    assert_eq!(result.err(), Some(Error { status, amount: amount.map(|amount| amount as u64) }));
}

type Measures = (Vec<Region>, Vec<f64>, Vec<f64>);

fn measure(map: &LabelMap<'_>, values: Values<'_>) -> superpix::Result<Measures> {
    let mut regions = vec![Region::default(); map.count];
    let [mut means, mut variances] = [(); 2].map(|()| vec![-1.0; map.count * values.channels]);
    let outputs = Statistics {
        regions: Some(&mut regions),
        means: Some(&mut means),
        variances: Some(&mut variances),
    };
    statistics(
        map,
        Some(values),
        &mut workspace(statistics_workspace_size(map, values.channels)),
        outputs,
    )?;
    Ok((regions, means, variances))
}

fn check_statistics<T: Element + Into<f64>>(map: &LabelMap<'_>, samples: &[T], channels: usize) {
    let measured = measure(map, Values::packed(samples, map.shape, channels)).unwrap();
    let (regions, means, variances) = &measured;
    for (label, region) in regions.iter().enumerate() {
        let pixels = pixels_of(map, label);
        let along = |axis: usize| pixels.iter().map(move |&pixel| position(map.shape, pixel)[axis]);
        let centred = |axis: usize| along(axis).map(move |at| at as f64 - region.centroid[axis]);
        assert_eq!(region.area, pixels.len() as u64);
        for axis in 0..3 {
            assert_eq!(region.start[axis] as usize, along(axis).min().unwrap_or(0));
            assert_eq!(region.end[axis] as usize, along(axis).max().map_or(0, |last| last + 1));
            assert_close(region.centroid[axis], mean(along(axis).map(|at| at as f64)), 1e-12);
            for (moment, other) in [(axis, axis), (3 + axis, (axis + 1) % 3)] {
                let expected = mean(centred(axis).zip(centred(other)).map(|(a, b)| a * b));
                assert_close(region.moments[moment], expected, 1e-9);
            }
        }
        for channel in 0..channels {
            let values = || pixels.iter().map(|pixel| samples[pixel * channels + channel].into());
            let (centre, index) = (mean(values()), label * channels + channel);
            assert_close(means[index], centre, 1e-12);
            assert_close(
                variances[index],
                mean(values().map(|value: f64| (value - centre).powi(2))),
                1e-6,
            );
        }
    }

    // Other layouts, as steps in samples between pixels and between channels, agree to the bit.
    let (pixels, all) = (map.shape.pixels() as isize, channels as isize);
    for (x, channel) in [(1, pixels), (all, -1), (all + 1, 1), (-all, 1), (2 * all, 2)] {
        let origin = (-x).max(0) * (pixels - 1) + (-channel).max(0) * (all - 1);
        let mut moved = vec![samples[0]; 2 * samples.len()];
        for (index, &sample) in (0..).zip(samples) {
            moved[(origin + index / all * x + index % all * channel) as usize] = sample;
        }
        let [x, channel, origin] = [x, channel, origin].map(|step| step * size_of::<T>() as isize);
        let y = x * map.shape.width as isize;
        let strides = Strides { x, y, z: y * map.shape.height as isize, channel };
        let view = View::strided(&moved, origin as usize, strides);
        assert_eq!(measure(map, Values { view, channels }).unwrap(), measured);
    }
}

#[test]
fn statistics_match_plain_sums_in_every_type_and_layout() {
    for_each_map(true, |map, rng| {
        let channels = [1, 2, 3, 3, 4, 5][rng.usize(..6)];
        let bytes: Vec<u8> = (0..map.labels.len() * channels).map(|_| rng.u8(..)).collect();
        fn convert<T>(bytes: &[u8], sample: impl Fn(u8) -> T) -> Vec<T> {
            bytes.iter().copied().map(sample).collect()
        }
        check_statistics(map, &bytes, channels);
        match rng.usize(..4) {
            0 => check_statistics(map, &convert(&bytes, |byte| u16::from(byte) * 257), channels),
            1 => check_statistics(map, &convert(&bytes, |byte| i16::from(byte) - 999), channels),
            2 => check_statistics(map, &convert(&bytes, |byte| f32::from(byte) / 7.0), channels),
            _ => check_statistics(
                map,
                &convert(&bytes, |byte| f64::from(byte) / 7.0 + 1e9),
                channels,
            ),
        }
    });
}

#[test]
fn statistics_span_strips_and_very_tall_columns() {
    for (shape, channels) in
        [(Shape::image(4200, 3), 3), (Shape::image(150, 2), 200), (Shape::image(2, 70_000), 3)]
    {
        let labels = draw(shape, |[x, ..]| (x / 50 % 3) as i32);
        let samples: Vec<u8> =
            (0..labels.len() * channels).map(|index| 255 - u8::from(index % 1001 == 0)).collect();
        check_statistics(&LabelMap::new(&labels, shape).unwrap(), &samples, channels);
    }
}

#[test]
fn only_masked_values_may_be_nan() {
    let (shape, samples) = (Shape::image(1, 4), [1.0, f32::NAN, 2.0, 4.0]);
    let values = Values::packed(&samples, shape, 1);
    let masked = LabelMap::new(&[0, -1, 0, 1], shape).unwrap();
    assert_eq!(measure(&masked, values).unwrap().1, [1.5, 4.0]);
    assert_eq!(graph(&masked, Contrast::Difference(values), 2).unwrap()[0].3, 2.0);
    let exposed = LabelMap::new(&[0, 1, 0, 1], shape).unwrap();
    assert_fails(measure(&exposed, values), Status::NotFinite, None);
    assert_fails(graph(&exposed, Contrast::Difference(values), 2), Status::NotFinite, None);
}

/// A region, its neighbour, and their border's length, contrast and affinity.
type Entry = (i32, i32, u32, f32, f32);

fn graph(
    map: &LabelMap<'_>,
    contrast: Contrast<'_>,
    capacity: usize,
) -> superpix::Result<Vec<Entry>> {
    let [mut offsets, mut neighbours, mut lengths] =
        [map.count + 1, capacity, capacity].map(|size| vec![7; size]);
    let [mut contrasts, mut affinities] = [(); 2].map(|()| vec![7.0; capacity]);
    let outputs = Adjacency {
        offsets: &mut offsets,
        neighbours: &mut neighbours,
        lengths: Some(&mut lengths),
        contrasts: Some(&mut contrasts),
        affinities: Some(&mut affinities),
    };
    let result =
        adjacency(map, contrast, &mut workspace(adjacency_workspace_size(map, capacity)), outputs);
    let untouched = || offsets.iter().chain(&neighbours).all(|&value| value == 7);
    let entries = result.inspect_err(|_| assert!(untouched()))?;
    assert_eq!((offsets[0], offsets[map.count]), (0, entries as u32));
    let entry = |region, at: usize| {
        (region, neighbours[at] as i32, lengths[at], contrasts[at], affinities[at])
    };
    let of_region = |(region, ends): (i32, &[u32])| {
        (ends[0]..ends[1]).map(move |at| entry(region, at as usize))
    };
    Ok((0..).zip(offsets.windows(2)).flat_map(of_region).collect())
}

#[test]
fn adjacency_matches_a_plain_count() {
    for_each_map(true, |map, rng| {
        let (channels, is_edge_map) =
            [(1, true), (1, false), (3, false), (5, false)][rng.usize(..4)];
        let samples: Vec<u16> = (0..map.labels.len() * channels).map(|_| rng.u16(..)).collect();
        let value = |pixel: usize, channel| f64::from(samples[pixel * channels + channel]);
        let mut expected = BTreeMap::<_, Vec<f64>>::new();
        for (p, q) in neighbour_pairs(map.shape) {
            let (a, b) = (map.labels[p], map.labels[q]);
            let squared: f64 = (0..channels).map(|c| (value(p, c) - value(q, c)).powi(2)).sum();
            let contrast =
                if is_edge_map { (value(p, 0) + value(q, 0)) / 2.0 } else { squared.sqrt() };
            for key in [(a, b), (b, a)].into_iter().filter(|_| a != b && a.min(b) >= 0) {
                expected.entry(key).or_default().push(contrast);
            }
        }
        let scale = mean(expected.values().flatten().copied().collect::<Vec<_>>().into_iter());

        let values = Values::packed(&samples, map.shape, channels);
        let contrast =
            if is_edge_map { Contrast::EdgeMap(values.view) } else { Contrast::Difference(values) };
        let found = graph(map, contrast, expected.len()).unwrap();
        assert_eq!(found.len(), expected.len());
        for (entry, (&pair, contrasts)) in found.iter().zip(&expected) {
            let contrast = mean(contrasts.iter().copied());
            assert_eq!(((entry.0, entry.1), entry.2), (pair, contrasts.len() as u32));
            assert_close(entry.3.into(), contrast, 1e-6);
            assert_close(entry.4.into(), 1.0 / (1.0 + (contrast / scale).powi(2)), 1e-6);
        }
        if !expected.is_empty() {
            let error = graph(map, Contrast::None, 0).unwrap_err();
            let needed = error.amount.unwrap() as usize;
            assert_eq!(error.status, Status::OutputTooSmall);
            assert!(needed == expected.len() || expected.len() > 6 * map.count);
            assert_eq!(graph(map, Contrast::None, needed).unwrap().len(), expected.len());
        }
    });
}

#[test]
fn a_region_may_have_a_quarter_of_a_million_neighbours() {
    let (shape, mut dots) = (Shape::image(1000, 1000), 0);
    let labels = draw(shape, |[x, y, _]| {
        dots += i32::from(x & y & 1 == 1);
        dots * (x & y & 1) as i32
    });
    let map = LabelMap::new(&labels, shape).unwrap();
    let entries = graph(&map, Contrast::None, 500_000).unwrap();
    assert!(entries.iter().take_while(|entry| entry.0 == 0).map(|entry| entry.1).eq(1..=250_000));
    assert_eq!(trace(&map).0.iter().filter(|ring| ring.is_hole == 1).count(), 499 * 499);
    assert_eq!(repaired(&map, 2, 0).1, 1);
}

#[test]
fn members_and_paint_agree_with_the_labels() {
    for_each_map(true, |map, rng| {
        let valid = map.labels.iter().filter(|&&label| label >= 0).count();
        let mut offsets = vec![9; map.count + 1];
        let mut pixels = vec![9; valid];
        assert_eq!(members(map, &mut offsets, &mut pixels), Ok(valid));
        for (region, ends) in offsets.windows(2).enumerate() {
            let listed = &pixels[ends[0] as usize..ends[1] as usize];
            assert!(listed.iter().map(|&pixel| pixel as usize).eq(pixels_of(map, region)));
        }

        let channels = rng.usize(1..8);
        let values: Vec<u16> = (0..map.count * channels).map(|_| rng.u16(1..)).collect();
        let mut painted = vec![0; map.labels.len() * channels];
        paint(map, &values, channels, &mut painted).unwrap();
        for (&label, pixel) in map.labels.iter().zip(painted.chunks(channels)) {
            assert_eq!(
                pixel,
                values.chunks(channels).nth(label as usize).unwrap_or(&[0; 8][..channels])
            );
        }
    });
}

#[test]
fn the_majority_wins_at_any_resolution() {
    for_each_map(true, |map, rng| {
        let coarse = Shape::volume(rng.usize(1..9), rng.usize(1..30), rng.usize(1..3));
        let shape = if rng.bool() { map.shape } else { coarse };
        let classes = draw(shape, |_| rng.i32(-1..4));
        let class_at = |pixel| {
            let scaled =
                |at: usize, from, to| ((at as f64 + 0.5) * to as f64 / from as f64) as usize;
            let ([x, y, z], from) = (position(map.shape, pixel), map.shape);
            let row = scaled(z, from.depth, shape.depth) * shape.height
                + scaled(y, from.height, shape.height);
            classes[row * shape.width + scaled(x, from.width, shape.width)]
        };
        let winner = |region| {
            let votes = |&class: &i32| {
                pixels_of(map, region).into_iter().filter(|&pixel| class_at(pixel) == class).count()
            };
            (0..4).rev().max_by_key(votes).filter(|class| votes(class) > 0).unwrap_or(-1)
        };
        let classes = LabelMap { labels: &classes, shape, count: 4 };
        let workspace = &mut workspace(majority_workspace_size(map, &classes));
        let mut winners = vec![9; map.count];
        let mut snapped = vec![9; map.labels.len()];
        majority(map, &classes, workspace, &mut winners).unwrap();
        snap(map, &classes, workspace, &mut snapped).unwrap();
        assert_eq!(winners, (0..map.count).map(winner).collect::<Vec<_>>());
        assert!(
            map.labels.iter().map(|&label| *winners.get(label as usize).unwrap_or(&-1)).eq(snapped)
        );
    });
}

fn plain_mask(map: &LabelMap<'_>, style: Outline) -> Vec<u8> {
    let (mut mask, width) = (vec![0; map.labels.len()], map.shape.width);
    if matches!(style, Outline::Thin | Outline::Thick) {
        for (p, q) in
            neighbour_pairs(map.shape).into_iter().filter(|&(p, q)| map.labels[p] != map.labels[q])
        {
            mask[p] = 255;
            mask[if style == Outline::Thick { q } else { p }] = 255;
        }
        return mask;
    }
    for pixel in 0..mask.len() {
        let around = |at: usize, side: usize| at.saturating_sub(1)..side.min(at + 2);
        let others = around(pixel / width, map.shape.height)
            .flat_map(|y| around(pixel % width, width).map(move |x| y * width + x))
            .filter(|&other| mask[other] == 0 && map.labels[other] != map.labels[pixel]);
        mask[pixel] =
            255 * u8::from(others.count() > 1 + usize::from(style == Outline::OpencvThick));
    }
    mask
}

#[test]
fn outlines_follow_their_rules() {
    for_each_map(true, |map, _| {
        for style in [Outline::Thin, Outline::Thick, Outline::OpencvThin, Outline::OpencvThick] {
            let mut mask = vec![9; map.labels.len()];
            let result = boundary_mask(map, style, &mut mask);
            if map.shape.depth > 1 && style as i32 >= Outline::OpencvThin as i32 {
                assert_fails(result, Status::Volume, None);
                continue;
            }
            assert_eq!((result, &mask), (Ok(()), &plain_mask(map, style)), "{style:?}");

            let row_stride = 2 * map.shape.width + 1;
            let rows = mask.chunks(map.shape.width);
            let mut bytes = vec![0; rows.len() * row_stride - 1];
            let canvas = Canvas { bytes: &mut bytes, row_stride };
            overlay(map, style, &[1, 2], &mut workspace(overlay_workspace_size(map)), canvas)
                .unwrap();
            let drawn: Vec<Vec<u8>> = rows
                .map(|row| row.iter().flat_map(|mark| [mark & 1, mark & 2]).collect())
                .collect();
            assert_eq!(bytes, drawn.join(&0));
        }
    });
}

fn trace(map: &LabelMap<'_>) -> (Vec<Ring>, Vec<Point>) {
    let workspace = &mut workspace(polygons_workspace_size(map));
    let sizes = polygon_sizes(map, workspace).unwrap();
    let mut rings = vec![Ring::default(); sizes.rings];
    let mut points = vec![Point::default(); sizes.points];
    assert_eq!(polygons(map, workspace, &mut rings, &mut points), Ok(sizes));
    (rings, points)
}

#[test]
fn polygons_are_simple_and_rasterise_to_the_same_labels() {
    for_each_map(false, |map, _| {
        let ((rings, points), width) = (trace(map), map.shape.width);
        assert!(rings.is_sorted_by_key(|ring| ring.region));
        let (mut labels, mut areas) = (vec![-1; map.labels.len()], Vec::new());
        for polygon in rings.chunk_by(|_, next| next.is_hole == 1) {
            let mut windings = vec![0; labels.len()];
            for ring in polygon {
                let corners = &points[ring.first..][..ring.length];
                assert_eq!((corners.first(), ring.region), (corners.last(), polygon[0].region));
                assert!(
                    (1..ring.length).all(|index| !corners[index + 1..].contains(&corners[index]))
                );
                let doubled: i32 = corners
                    .windows(2)
                    .map(|edge| edge[0].x * edge[1].y - edge[1].x * edge[0].y)
                    .sum();
                assert_eq!(doubled < 0, ring.is_hole == 1);
                for &[from, to] in corners.array_windows() {
                    assert!((from.x == to.x) != (from.y == to.y));
                    for y in from.y.min(to.y)..from.y.max(to.y) {
                        let left = &mut windings[y as usize * width..][..from.x as usize];
                        left.iter_mut().for_each(|winding| *winding += (to.y - from.y).signum());
                    }
                }
            }
            for (label, winding) in
                labels.iter_mut().zip(&windings).filter(|(_, winding)| **winding != 0)
            {
                assert_eq!((*label, *winding), (-1, 1));
                *label = polygon[0].region;
            }
            areas.extend(piece_areas(&windings, 0, map.shape));
        }
        assert_eq!(labels, map.labels);
        assert_eq!(areas.len(), piece_areas(map.labels, -1, map.shape).len());
        assert_eq!(areas.len(), rings.iter().filter(|ring| ring.is_hole == 0).count());
    });
}

fn repaired(map: &LabelMap<'_>, min_area: usize, min_percent: usize) -> (Vec<i32>, usize) {
    let mut labels = map.labels.to_vec();
    let count = repair(
        &mut labels,
        map.shape,
        min_area,
        min_percent,
        &mut workspace(repair_workspace_size(map.shape)),
    );
    (labels, count.unwrap())
}

#[test]
fn repair_leaves_connected_regions_that_are_large_or_cut_off() {
    for_each_map(true, |map, rng| {
        let pixels = [0, 2, 9, 60, usize::MAX][rng.usize(..5)];
        let (labels, count) = repaired(map, pixels, 0);
        let areas = piece_areas(&labels, -1, map.shape);
        let before = piece_areas(map.labels, -1, map.shape);
        assert_eq!((areas.len(), count_regions(&labels)), (count, Ok(count)));
        assert!(labels.iter().zip(map.labels).all(|(new, old)| (*new < 0) == (*old < 0)));
        assert!(count >= before.iter().filter(|&&area| area >= pixels).count());
        for (p, q) in
            neighbour_pairs(map.shape).into_iter().filter(|&(p, q)| labels[p] != labels[q])
        {
            assert_ne!(map.labels[p], map.labels[q]);
            let is_large = |pixel: usize| areas[labels[pixel] as usize] >= pixels;
            assert!(labels[p].min(labels[q]) < 0 || is_large(p) && is_large(q));
        }
    });
}

#[test]
fn a_small_piece_joins_the_neighbour_along_most_of_its_border() {
    #[rustfmt::skip]
    let labels = [
        1, 1, 1, 0, 0, 0,
        1, 2, 2, 0, 0, 0,
        1, 1, 1, 0, 0, 0,
    ];
    let map = LabelMap::new(&labels, Shape::image(6, 3)).unwrap();
    let halves = ([0, 0, 0, 1, 1, 1].repeat(3), 2);
    assert_eq!(repaired(&map, 3, 0), halves);
    assert_eq!(repaired(&map, 0, 50), halves);
    assert_eq!(repaired(&map, 2, 49).1, 3);
}

#[test]
fn each_fault_has_its_status_and_the_size_needed() {
    use Status::*;
    let (shape, mut mask) = (Shape::image(2, 2), [9; 4]);
    let map = LabelMap::new(&[0, 1, 2, -1], shape).unwrap();
    let mut outline = |map| boundary_mask(&map, Outline::Thin, &mut mask);
    assert_fails(outline(LabelMap { count: 2, ..map }), Label, Some(3));
    assert_fails(outline(LabelMap { labels: &[0, 0, 0, -2], ..map }), Label, Some(1));
    assert_fails(outline(LabelMap { labels: &[0, 0, 0, i32::MAX], ..map }), Label, Some(1 << 31));
    assert_fails(outline(LabelMap { labels: &[0; 3], ..map }), Length, None);
    assert_fails(outline(LabelMap { count: usize::MAX, ..map }), TooLarge, None);
    assert_fails(outline(LabelMap { shape: Shape::image(0, 2), ..map }), EmptyImage, None);
    assert_fails(boundary_mask(&map, Outline::Thin, &mut mask[..3]), OutputTooSmall, Some(4));
    assert_fails(paint(&map, &[0; 2], 1, &mut mask), Length, None);
    assert_fails(paint(&map, &[0; 6], 2, &mut mask), OutputTooSmall, Some(8));
    let room = &mut [0; 4096][..];
    let canvas = Canvas { bytes: &mut mask, row_stride: 3 };
    assert_fails(overlay(&map, Outline::Thin, &[1], room, canvas), OutputTooSmall, Some(5));
    assert_eq!(mask, [9; 4]);

    assert_fails(members(&map, &mut [0; 3], &mut [0; 3]), OutputTooSmall, Some(4));
    assert_fails(members(&map, &mut [0; 4], &mut [0; 2]), OutputTooSmall, Some(3));
    assert_fails(polygons(&map, room, &mut [], &mut []), OutputTooSmall, Some(3));
    assert_fails(
        polygons(&map, room, &mut [Ring::default(); 3], &mut []),
        OutputTooSmall,
        Some(15),
    );
    assert_fails(
        polygon_sizes(&LabelMap { shape: Shape::volume(2, 1, 2), ..map }, room),
        Volume,
        None,
    );
    assert_fails(measure(&map, Values::packed(&[0_u8; 3], shape, 1)), Strides, None);
    assert_fails(measure(&map, Values::packed(&[0_u8; 4], shape, 0)), Channels, None);
    let needed = statistics_workspace_size(&map, 0).unwrap();
    assert_fails(
        statistics(&map, None, &mut room[..needed - 1], Statistics::default()),
        WorkspaceTooSmall,
        Some(needed),
    );
    assert_fails(repair(&mut [0; 4], shape, 0, 101, room), Status::Option, None);
}

#[test]
fn the_adjacency_feeds_graph_clustering_as_it_is() {
    use superpix::graph::{ClusterOptions, Graph, cluster, cluster_workspace_size};
    // Squares of 4x4 pixels, over a picture with an edge well away from its middle.
    let shape = Shape::image(40, 16);
    let labels = draw(shape, |[x, y, _]| (y / 4 * 10 + x / 4) as i32);
    let samples = draw(shape, |[x, y, _]| u8::from(x < 16) * 200 + ((x + y) % 3) as u8);
    let map = LabelMap::new(&labels, shape).unwrap();
    let mut offsets = [0; 41];
    let mut neighbours = [0; 240];
    let mut affinities = [0.0; 240];
    let outputs = Adjacency {
        offsets: &mut offsets,
        neighbours: &mut neighbours,
        affinities: Some(&mut affinities),
        ..Adjacency::default()
    };
    let contrast = Contrast::Difference(Values::packed(&samples, shape, 1));
    let entries =
        adjacency(&map, contrast, &mut workspace(adjacency_workspace_size(&map, 240)), outputs)
            .unwrap();

    let graph = Graph {
        weights: Some(&affinities[..entries]),
        ..Graph::new(&offsets, &neighbours[..entries])
    };
    let (options, mut clusters) = (ClusterOptions::new(2), [0; 40]);
    cluster(
        &graph,
        &options,
        &mut workspace(cluster_workspace_size(graph.size(), &options)),
        &mut clusters,
        None,
    )
    .unwrap();
    assert!(
        (0..40).all(|region| (clusters[region] == clusters[0]) == (region % 10 < 4)),
        "{clusters:?}"
    );
}
