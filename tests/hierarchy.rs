//! Hierarchies, from every method.

mod common;

use common::*;
use fastrand::Rng;
use superpix::hierarchy::{Hierarchy, Merge, workspace_size};
use superpix::{Error, Image, Method, Options, Outputs, Shape, Status, View};

fn build(image: &Image<'_>, options: &Options<'_>) -> (Vec<i32>, Vec<Merge>) {
    let mut workspace = vec![0xa5; superpix::workspace_size(image, options).unwrap()];
    let mut labels = vec![0; image.shape.pixels()];
    let mut merges = vec![Merge::default(); options.count - 1];
    let outputs = Outputs { merges: Some(&mut merges), ..labels.as_mut_slice().into() };
    let count = superpix::segment_into(image, options, &mut workspace, outputs).unwrap();
    merges.truncate(count.saturating_sub(1));
    (labels, merges)
}

fn strength(hierarchy: &Hierarchy<'_>) -> superpix::Result<Vec<f32>> {
    let mut workspace = vec![0xa5; workspace_size(hierarchy.merges.len())?];
    let mut strengths = vec![f32::NAN; hierarchy.labels.len()];
    hierarchy.strength(&mut workspace, &mut strengths).map(|()| strengths)
}

/// Whether each pixel differs from a valid next neighbour.
fn boundary(labels: &[i32], shape: Shape) -> Vec<bool> {
    let at = |[x, y, z]: [usize; 3]| {
        let inside = x < shape.width && y < shape.height && z < shape.depth;
        if inside { labels[(z * shape.height + y) * shape.width + x] } else { -1 }
    };
    draw(shape, |[x, y, z]| {
        let own = at([x, y, z]);
        let next = [[x + 1, y, z], [x, y + 1, z], [x, y, z + 1]].map(at);
        own >= 0 && next.iter().any(|&other| other >= 0 && other != own)
    })
}

fn assert_levels(hierarchy: &Hierarchy<'_>, mask: Option<&[u8]>, pieces: usize, rng: &mut Rng) {
    let (shape, regions) = (hierarchy.shape, hierarchy.merges.len() + 1);
    let strengths = strength(hierarchy).unwrap();
    assert_eq!(hierarchy.level(regions).unwrap().labels, hierarchy.labels);
    let (mut finer, mut count) = (hierarchy.labels.to_vec(), regions);
    while count > pieces {
        count = (count - rng.usize(1..=count.div_ceil(3))).max(pieces);
        let level = hierarchy.level(count).unwrap();
        assert_regions(&level, shape, mask, count);
        let mut parents = std::collections::HashMap::new();
        for (&fine, &coarse) in finer.iter().zip(&level.labels) {
            assert_eq!(*parents.entry(fine).or_insert(coarse), coarse, "not nested");
        }
        let height = hierarchy.merges[regions - count - 1].height;
        assert!(height > 0.0 && height <= 1.0);
        let above: Vec<_> = strengths.iter().map(|&strength| strength > height).collect();
        assert!(above == boundary(&level.labels, shape), "the strengths at {count}");
        finer = level.labels;
    }
    if pieces > 1 {
        let refusal = Error { status: Status::TooManyPieces, amount: Some(pieces as u64) };
        assert_eq!(hierarchy.level(pieces - 1), Err(refusal));
    }
    for count in [0, regions + 1] {
        assert_eq!(hierarchy.level(count).unwrap_err().status, Status::Count);
    }
}

fn levels_are_exact_connected_and_nested(method: Method) {
    for seed in 0..120 {
        println!("case {seed}");
        let rng = &mut Rng::with_seed(seed);
        let shape = match method != Method::Cuts && seed % 3 == 0 {
            true => Shape::volume(rng.usize(1..16), rng.usize(1..16), rng.usize(2..16)),
            false => Shape::image(rng.usize(1..70), rng.usize(1..50)),
        };
        let pixels = picture(CONTENTS[rng.usize(..CONTENTS.len())], shape, 2, rng);
        let mask = rng.bool().then(|| mask(rng.usize(..MASK_KINDS), shape, rng));
        let mut image = Image::plain(&pixels, shape, 2);
        image.mask = mask.as_ref().map(|mask| View::packed(mask, shape, 1));
        let pieces = mask.as_ref().map_or(1, |mask| piece_areas(mask, 0, shape).len());
        let count = pieces.max(1) + rng.usize(..shape.pixels()) / rng.usize(1..40);
        let mut options = Options::new(count).with_method(method);
        options.compactness = [0.0, 0.25][seed as usize % 2];

        let (labels, merges) = build(&image, &options);
        assert!(labels == try_segment(&image, &options, rng).unwrap().labels);
        let hierarchy = Hierarchy { shape, labels: &labels, merges: &merges };
        match pieces {
            0 => assert_eq!(hierarchy.level(1).unwrap().count, 0),
            _ => assert_levels(&hierarchy, mask.as_deref(), pieces, rng),
        }
    }
}

#[test]
fn fast_makes_a_hierarchy() {
    levels_are_exact_connected_and_nested(Method::Fast);
}

#[test]
fn accurate_makes_a_hierarchy() {
    levels_are_exact_connected_and_nested(Method::Accurate);
}

#[test]
fn ergc_makes_a_hierarchy() {
    levels_are_exact_connected_and_nested(Method::Ergc);
}

#[test]
fn cuts_makes_a_hierarchy() {
    levels_are_exact_connected_and_nested(Method::Cuts);
}

#[test]
fn high_levels_keep_the_objects() {
    let (rng, shape) = (&mut Rng::with_seed(3), Shape::image(90, 60));
    let truth = draw(shape, |[x, y, _]| (x + y / 4) / 36);
    let pixels: Vec<u8> = truth.iter().map(|&class| 100 * class as u8 + rng.u8(..6)).collect();
    let (labels, merges) = build(&Image::plain(&pixels, shape, 1), &Options::new(150));
    let level = Hierarchy { shape, labels: &labels, merges: &merges }.level(3).unwrap();
    assert!(accuracy(&level.labels, &truth) > 0.995);
}

const SMALL: Hierarchy<'_> = Hierarchy {
    shape: Shape::image(4, 2),
    labels: &[0, 0, 1, 2, -1, 3, 3, 2],
    merges: &[
        Merge { nodes: [1, 3], height: 0.25 },
        Merge { nodes: [2, 4], height: 0.5 },
        Merge { nodes: [5, 0], height: 1.0 },
    ],
};

#[test]
fn a_small_hierarchy() {
    assert_eq!(SMALL.level(3).unwrap().labels, [0, 0, 1, 2, -1, 1, 1, 2]);
    assert_eq!(SMALL.level(2).unwrap().labels, [0, 0, 1, 1, -1, 1, 1, 1]);
    assert_eq!(strength(&SMALL).unwrap(), [0.0, 1.0, 0.5, 0.0, 0.0, 0.0, 0.5, 0.0]);
}

#[track_caller]
fn assert_refused(hierarchy: Hierarchy<'_>, status: Status) {
    let mut labels = [7; 8];
    assert_eq!(hierarchy.cut(2, &mut [0; 512], &mut labels).unwrap_err().status, status);
    assert_eq!(labels, [7; 8]);
    assert_eq!(strength(&hierarchy).unwrap_err().status, status);
}

#[test]
fn malformed_arrays_are_refused() {
    let bad_nodes = [[2, 2], [2, 1], [2, 5], [-1, 4], [i32::MIN, 4], [2, i32::MAX]];
    let bad_merges = bad_nodes.map(|nodes| Merge { nodes, height: 0.5 }).into_iter();
    for bad in bad_merges.chain([0.1, f32::NAN, 2.0].map(|height| Merge { nodes: [2, 4], height }))
    {
        let merges = &[SMALL.merges[0], bad, SMALL.merges[2]];
        assert_refused(Hierarchy { merges, ..SMALL }, Status::Hierarchy);
    }
    for label in [4, -2, i32::MAX, i32::MIN] {
        assert_refused(Hierarchy { labels: &[label; 8], ..SMALL }, Status::Label);
    }
    assert_refused(Hierarchy { labels: &[0; 7], ..SMALL }, Status::Length);
    assert_refused(Hierarchy { shape: Shape::image(0, 2), ..SMALL }, Status::EmptyImage);
    assert_eq!(workspace_size(usize::MAX).unwrap_err().status, Status::TooLarge);
}

#[test]
fn short_buffers_are_refused() {
    let mut workspace = vec![0; workspace_size(3).unwrap()];
    let error = SMALL.cut(2, &mut workspace[1..], &mut [0; 8]).unwrap_err();
    assert_eq!(error.status, Status::WorkspaceTooSmall);
    let error = SMALL.cut(2, &mut workspace, &mut [0; 7]).unwrap_err();
    assert_eq!(error, Error { status: Status::OutputTooSmall, amount: Some(8) });
}
