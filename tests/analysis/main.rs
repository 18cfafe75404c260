//! The calls on label maps, against plain versions of each.

mod adjacency;
#[path = "../common/mod.rs"]
mod common;
mod depth;
mod outlines;
mod pool;
mod refusals;
mod repair;
mod statistics;
mod values;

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

#[test]
fn a_region_may_have_a_quarter_of_a_million_neighbours() {
    let (shape, mut dots) = (Shape::image(1000, 1000), 0);
    let labels = draw(shape, |[x, y, _]| {
        dots += i32::from(x & y & 1 == 1);
        dots * (x & y & 1) as i32
    });
    let map = LabelMap::new(&labels, shape).unwrap();
    let entries = adjacency::graph(&map, Contrast::None, 500_000).unwrap();
    assert!(entries.iter().take_while(|entry| entry.0 == 0).map(|entry| entry.1).eq(1..=250_000));
    assert_eq!(outlines::trace(&map).0.iter().filter(|ring| ring.is_hole == 1).count(), 499 * 499);
    assert_eq!(repair::repaired(&map, 2, 0).1, 1);
}
