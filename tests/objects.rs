//! Objects, clicks and scribbles.

mod common;

use common::*;
use fastrand::Rng;
use superpix::hierarchy::{Hierarchy, Merge, spread_workspace_size, workspace_size};
use superpix::{ErgcOptions, ErgcPotential, Format, Image, Method, Options, Outputs, Seeds};
use superpix::{Shape, Status, View, objects};

const METHODS: [Method; 4] = [Method::Fast, Method::Accurate, Method::Ergc, Method::Cuts];

/// The hierarchy that `objects` cuts.
fn build(image: &Image<'_>, options: &Options<'_>) -> (Vec<i32>, Vec<Merge>) {
    let options = &options.for_objects();
    let mut workspace = vec![0xa5; superpix::workspace_size(image, options).unwrap()];
    let mut labels = vec![0; image.shape.pixels()];
    let mut merges = vec![Merge::default(); options.count];
    let outputs = Outputs { merges: Some(&mut merges), ..labels.as_mut_slice().into() };
    let count = superpix::segment_into(image, options, &mut workspace, outputs).unwrap();
    merges.truncate(count.saturating_sub(1));
    (labels, merges)
}

fn nested(tree: &Hierarchy<'_>, position: [usize; 3]) -> superpix::Result<(Vec<i32>, Vec<f32>)> {
    let mut workspace = vec![0xa5; workspace_size(tree.merges.len())?];
    let (mut ranks, mut heights) = (vec![7; tree.labels.len()], vec![7.0; tree.merges.len() + 1]);
    let count = tree.nested(position, &mut workspace, &mut ranks, Some(&mut heights))?;
    Ok((ranks, heights[..count].to_vec()))
}

fn spread(tree: &Hierarchy<'_>, markers: &[i32]) -> superpix::Result<Vec<i32>> {
    let mut workspace = vec![0xa5; spread_workspace_size(tree.shape, tree.merges.len())?];
    let mut labels = vec![7; tree.labels.len()];
    tree.spread(markers, &mut workspace, &mut labels).map(|_| labels)
}

#[test]
fn objects_clicks_and_scribbles_agree_with_the_levels() {
    for seed in 0..160 {
        println!("case {seed}");
        let (rng, method) = (&mut Rng::with_seed(seed), METHODS[seed as usize % 4]);
        let shape = match method != Method::Cuts && seed % 3 == 0 {
            true => Shape::volume(rng.usize(1..16), rng.usize(1..16), rng.usize(2..16)),
            false => Shape::image(rng.usize(1..70), rng.usize(1..50)),
        };
        let channels = rng.usize(1..7);
        let pixels = picture(CONTENTS[rng.usize(..CONTENTS.len())], shape, channels, rng);
        let mask = rng.bool().then(|| mask(rng.usize(..MASK_KINDS), shape, rng));
        let mut image = Image::plain(&pixels, shape, channels);
        image.mask = mask.as_ref().map(|mask| View::packed(mask, shape, 1));
        let pieces = mask.as_ref().map_or(1, |mask| piece_areas(mask, 0, shape).len());
        let options = Options::new(pieces + rng.usize(1..600)).with_method(method);
        let (labels, merges) = build(&image, &options);
        let tree = Hierarchy { shape, labels: &labels, merges: &merges };

        let detail = rng.f32();
        let (found, level) = (objects(&image, &options, detail), tree.level_at(1.0 - detail));
        let (found, level) = (found.unwrap(), level.unwrap());
        assert_regions(&found, shape, mask.as_deref(), level.count.min(options.count));
        assert!(found == level || level.count > options.count);
        assert_eq!(tree.level_at(1.0).unwrap().count, pieces);
        assert_eq!(tree.level_at(f32::INFINITY).unwrap().count, pieces);

        let pixel = rng.usize(..shape.pixels());
        let (ranks, heights) = nested(&tree, position(shape, pixel)).unwrap();
        let formed = heights.partition_point(|&height| height <= 1.0 - detail) as i32;
        for (&rank, &label) in ranks.iter().zip(&level.labels) {
            assert_eq!((0..formed).contains(&rank), label >= 0 && label == level.labels[pixel]);
        }

        // An object with the only scribble of its piece of the mask gives that piece its label.
        let mut markers = vec![-1; shape.pixels()];
        markers[pixel] = 3;
        let whole = tree.level_at(1.0).unwrap().labels;
        let piece = whole.iter().map(|&label| if label == whole[pixel] { 3 } else { -1 });
        let expected =
            if labels[pixel] < 0 { Err(Status::NoSeeds.into()) } else { Ok(piece.collect()) };
        assert!(spread(&tree, &markers) == expected);
        // With a scribble in each object, each keeps its own label.
        let mut markers = vec![-1; shape.pixels()];
        for object in 0..level.count as i32 {
            markers[level.labels.iter().position(|&label| label == object).unwrap()] = object;
        }
        assert!(pieces == 0 || spread(&tree, &markers).unwrap() == level.labels);
    }
}

#[test]
fn a_flat_picture_is_one_region_at_any_detail() {
    let shape = Shape::image(120, 90);
    let pixels = [200_u8, 90, 30].repeat(shape.pixels());
    let image = Image::new(&pixels, shape, Format::Rgb);
    for (method, detail) in METHODS.into_iter().flat_map(|method| [(method, 0.5), (method, 1.0)]) {
        let found = objects(&image, &Options::new(400).with_method(method), detail).unwrap();
        assert_eq!(found.count, 1, "{method:?} at {detail}");
    }
}

/// A disc of two colours on a background of two others, with noise.
fn disc(shape: Shape) -> (Vec<usize>, Vec<u8>) {
    let rng = &mut Rng::with_seed(1);
    let truth = draw(shape, |[x, y, _]| {
        let inside = x.abs_diff(80).pow(2) + y.abs_diff(60).pow(2) < 40 * 40;
        2 * usize::from(inside) + usize::from(y > 60)
    });
    let colours = [[20, 20, 20], [230, 230, 230], [200, 60, 40], [40, 110, 200]];
    let pixels =
        truth.iter().flat_map(|&part| colours[part].map(|c: u8| c + rng.u8(..6))).collect();
    (truth, pixels)
}

#[test]
fn plain_shapes_are_found_and_the_count_is_a_bound() {
    let shape = Shape::image(160, 120);
    let (truth, pixels) = disc(shape);
    let image = Image::new(&pixels, shape, Format::Rgb);
    for method in [Method::Fast, Method::Accurate] {
        let found = objects(&image, &Options::new(400).with_method(method), 0.5).unwrap();
        assert!((4..=6).contains(&found.count), "{method:?}: {}", found.count);
        assert!(accuracy(&found.labels, &truth) > 0.99);
        assert_eq!(objects(&image, &Options::new(2).with_method(method), 0.5).unwrap().count, 2);
    }
    for detail in [-0.1, 1.1, f32::NAN] {
        assert_eq!(objects(&image, &Options::new(9), detail).unwrap_err().status, Status::Detail);
    }
}

#[test]
fn a_scribble_may_cross_several_colours() {
    // Stripes whose mean colours are the same for both labels.
    let shape = Shape::image(120, 40);
    let pixels = draw(shape, |[x, _, _]| [0_u8, 250, 100, 150][x / 30]);
    let truth = draw(shape, |[x, _, _]| x / 60);
    let markers = draw(shape, |[x, y, _]| match (x, y) {
        (25..35, 20) => 0,
        (85..95, 20) => 1,
        _ => -1,
    });
    let score = |potential| {
        let mut options = Options::new(2).with_method(Method::Ergc);
        options.ergc =
            Some(ErgcOptions { potential, ..ErgcOptions::seeded(Seeds::Markers(&markers)) });
        let labels = superpix::segment(&Image::plain(&pixels, shape, 1), &options).unwrap().labels;
        accuracy(&labels, &truth)
    };
    assert!(score(ErgcPotential::default()) > 0.99);
    assert!(score(ErgcPotential::Colour) < 0.9);
}

const SMALL: Hierarchy<'_> = Hierarchy {
    shape: Shape::image(4, 3),
    labels: &[0, 0, 1, 2, -1, 3, 1, 2, -1, 3, 3, 2],
    merges: &[
        Merge { nodes: [1, 3], height: 0.25 },
        Merge { nodes: [2, 4], height: 0.5 },
        Merge { nodes: [5, 0], height: 1.0 },
    ],
};

#[test]
fn a_small_hierarchy_is_cut_and_clicked() {
    let counts = [-1.0, 0.2, 0.25, 0.9, 1.0].map(|height| SMALL.level_at(height).unwrap().count);
    assert_eq!(counts, [4, 4, 3, 2, 1]);
    assert_eq!(SMALL.level_at(f32::NAN).unwrap_err().status, Status::Height);
    let ranks = vec![3, 3, 1, 2, -1, 0, 1, 2, -1, 0, 0, 2];
    assert_eq!(nested(&SMALL, [1, 2, 0]), Ok((ranks, vec![0.0, 0.25, 0.5, 1.0])));
    assert_eq!(nested(&SMALL, [0, 1, 0]), Ok((vec![-1; 12], vec![])));
    assert_eq!(nested(&SMALL, [4, 0, 0]).unwrap_err().status, Status::Position);
}

#[test]
fn a_bare_region_takes_the_label_along_most_of_its_border() {
    let markers = [-1, -1, 5, -1, 9, 0, -1, -1, -1, 0, 2, -1];
    let labels = spread(&SMALL, &markers).unwrap();
    assert_eq!(labels[2..], [5, 5, -1, 0, 5, 5, -1, 0, 2, 5]);
    assert_eq!(spread(&SMALL, &[-1; 12]).unwrap_err().status, Status::NoSeeds);
    assert_eq!(spread(&SMALL, &[0; 11]).unwrap_err().status, Status::Length);
}
