//! The `accurate` method, and the edge maps that guide it.

mod common;

use common::{Content, accuracy, draw, picture, try_segment};
use fastrand::Rng;
use superpix::{Boundaries, EdgeLayout, Format, Image, Method, Options, Shape, Status, View};

promise_tests!(Method::Accurate, 250);

const SHAPE: Shape = Shape::image(150, 110);

fn accurate(boundaries: Boundaries<'_>) -> Options<'_> {
    Options { boundaries, ..Options::new(40).with_method(Method::Accurate) }
}

fn edge_map(image: &Image<'_>, boundaries: Boundaries<'_>, layout: EdgeLayout) -> Vec<f32> {
    let options = accurate(boundaries);
    let mut workspace = vec![7; superpix::edge_map_workspace_size(image, &options).unwrap()];
    let axes = 2 + usize::from(image.shape.depth > 1);
    let mut chances =
        vec![-1.0; image.shape.pixels() * if layout == EdgeLayout::Pairs { axes } else { 1 }];
    superpix::edge_map(image, &options, &mut workspace, layout, &mut chances).unwrap();
    chances
}

#[test]
fn the_edge_map_peaks_on_the_very_pair_of_a_step() {
    let pixels = draw(SHAPE, |[x, ..]| if x < 70 { [40_u8, 60, 150] } else { [220, 180, 60] });
    let image = Image::new(pixels.as_flattened(), SHAPE, Format::Rgb);
    for boundaries in [Boundaries::Model, Boundaries::Contrast] {
        let pairs = edge_map(&image, boundaries, EdgeLayout::Pairs);
        let row = &pairs.as_chunks::<2>().0[50 * 150..51 * 150];
        assert!(row[69][0] > 0.3, "{:?}", &row[66..73]);
        assert!(
            row.iter()
                .enumerate()
                .all(|(x, [right, down])| (x == 69 || *right < row[69][0] / 2.0) && *down < 0.1)
        );
        let by_pixel = edge_map(&image, boundaries, EdgeLayout::Pixels);
        assert_eq!(by_pixel[50 * 150 + 69..][..2], [row[69][0]; 2]);
    }
}

/// Whether, on the line through the middle along an `axis`, the pair after `step` stands out.
fn peaks_at(pairs: &[f32], shape: Shape, axis: usize, step: usize) -> bool {
    let (sides, axes) = ([shape.width, shape.height, shape.depth], pairs.len() / shape.pixels());
    let at = |place: usize| {
        let mut position = sides.map(|side| side / 2);
        position[axis] = place;
        let [x, y, z] = position;
        pairs[((z * shape.height + y) * shape.width + x) * axes + axis]
    };
    at(step) > 0.2 && (0..sides[axis]).all(|place| place == step || at(place) < at(step) / 2.0)
}

#[test]
fn the_model_sees_a_step_in_any_one_band() {
    for (channels, band) in [(2, 0), (2, 1), (3, 2), (8, 0), (8, 7), (20, 11)] {
        let pixel = |[x, ..]: [usize; 3]| {
            (0..channels)
                .map(|at| if at == band && x > 70 { 200_u8 } else { 50 })
                .collect::<Vec<_>>()
        };
        let pixels = draw(SHAPE, pixel).concat();
        let image = Image::plain(&pixels, SHAPE, channels);
        let pairs = edge_map(&image, Boundaries::Model, EdgeLayout::Pairs);
        assert!(peaks_at(&pairs, SHAPE, 0, 70), "band {band} of {channels}");
    }
}

#[test]
fn the_model_sees_a_step_along_each_axis_of_a_volume() {
    let shape = Shape::volume(43, 36, 29);
    for (axis, spacing) in (0..3).flat_map(|axis| [(axis, [1.0; 3]), (axis, [1.0, 1.0, 6.0])]) {
        let voxels = draw(shape, |at| if at[axis] > 17 { 200_u8 } else { 50 });
        let image = Image { spacing, ..Image::plain(&voxels, shape, 1) };
        let pairs = edge_map(&image, Boundaries::Model, EdgeLayout::Pairs);
        assert!(peaks_at(&pairs, shape, axis, 17), "axis {axis}, {spacing:?}");
    }
}

#[test]
fn only_local_contrast_crosses_thick_slices() {
    let shape = Shape::volume(40, 30, 20);
    let voxels = picture(Content::Patches, shape, 1, &mut Rng::with_seed(4));
    for (thickness, is_contrast) in [(1.0, false), (6.0, true)] {
        let image = Image { spacing: [1.0, 1.0, thickness], ..Image::plain(&voxels, shape, 1) };
        let [model, contrast] = [Boundaries::Model, Boundaries::Contrast]
            .map(|boundaries| edge_map(&image, boundaries, EdgeLayout::Pairs));
        let agree = |axis| model[axis..].iter().step_by(3).eq(contrast[axis..].iter().step_by(3));
        assert_eq!([0, 1, 2].map(agree), [false, false, is_contrast]);
    }
}

#[test]
fn a_step_in_depth_joins_the_models_edges() {
    let pixels = draw(SHAPE, |[x, ..]| if x > 70 { [40_u8, 60, 150] } else { [220, 180, 60] });
    let depths = draw(SHAPE, |[_, y, _]| if y > 30 { 1000_u16 } else { 2000 });
    let depth_map = Some(View::packed(&depths, SHAPE, 1));
    let image = Image { depth_map, ..Image::new(pixels.as_flattened(), SHAPE, Format::Rgb) };
    let pairs = edge_map(&image, Boundaries::Default, EdgeLayout::Pairs);
    assert!(peaks_at(&pairs, SHAPE, 0, 70) && peaks_at(&pairs, SHAPE, 1, 30));
}

#[test]
fn a_large_soft_picture_is_followed_closely_on_any_threads() {
    let (shape, rng) = (Shape::image(1201, 903), &mut Rng::with_seed(5));
    let outside = |[x, y, _]: [usize; 3]| (x as f32 - 610.0).hypot(y as f32 - 440.0) - 300.0;
    let pixels = draw(shape, |at| (128.0 + 60.0 * (outside(at) / 4.0).tanh()) as u8);
    let image = Image::plain(&pixels, shape, 1);
    let mut options = accurate(Boundaries::Default);
    let labels = try_segment(&image, &options, rng).unwrap().labels;
    let accuracy = accuracy(&labels, &draw(shape, |at| usize::from(outside(at) > 0.0)));
    assert!(accuracy > 0.997, "{accuracy}");
    options.execution.threads = 3;
    assert!(labels == try_segment(&image, &options, rng).unwrap().labels);
}

#[test]
fn the_models_own_pairs_guide_as_the_model_does() {
    let rng = &mut Rng::with_seed(1);
    let pixels = picture(Content::Patches, SHAPE, 3, rng);
    let image = Image::new(&pixels, SHAPE, Format::Rgb);
    let pairs = edge_map(&image, Boundaries::Default, EdgeLayout::Pairs);
    let given = accurate(Boundaries::PairMap(View::packed(&pairs, SHAPE, 2)));
    assert!(
        try_segment(&image, &given, rng)
            == try_segment(&image, &accurate(Boundaries::Default), rng)
    );
}

#[test]
fn a_callers_map_draws_a_boundary_that_colour_does_not_show() {
    let rng = &mut Rng::with_seed(2);
    let radius = |[x, y, _]: [usize; 3]| (x as f32 - 70.0).hypot(y as f32 - 55.0);
    let truth = draw(SHAPE, |at| usize::from(radius(at) < 37.0));
    let ring = draw(SHAPE, |at| (radius(at) - 37.0).abs() < 1.0);
    let pixels: Vec<u8> = (0..SHAPE.pixels() * 3).map(|_| rng.u8(120..124)).collect();
    let image = Image::new(&pixels, SHAPE, Format::Rgb);
    let (bytes, floats): (Vec<u8>, Vec<f32>) =
        ring.iter().map(|&on| (255 * u8::from(on), f32::from(on))).unzip();
    let mut run = |boundaries| try_segment(&image, &accurate(boundaries), rng).unwrap().labels;
    let guided = run(Boundaries::PixelMap(View::packed(&bytes, SHAPE, 1)));
    assert!(
        accuracy(&guided, &truth) > 0.99 && accuracy(&run(Boundaries::Contrast), &truth) < 0.98
    );
    assert!(guided == run(Boundaries::PixelMap(View::packed(&floats, SHAPE, 1))));
}

#[test]
fn unusable_boundaries_are_refused() {
    let rng = &mut Rng::with_seed(3);
    let pixels = vec![0_u8; SHAPE.pixels() * 5];
    let nan = vec![f32::NAN; SHAPE.pixels()];
    let mut status = |channels, options| {
        try_segment(&Image::plain(&pixels, SHAPE, channels), &options, rng).unwrap_err().status
    };
    assert_eq!(
        status(1, accurate(Boundaries::PixelMap(View::packed(&nan, SHAPE, 1)))),
        Status::NotFinite
    );
    assert_eq!(
        status(1, accurate(Boundaries::PairMap(View::packed(&nan, SHAPE, 2)))),
        Status::Strides
    );
    assert_eq!(
        status(1, accurate(Boundaries::Model).with_method(Method::Fast)),
        Status::WrongMethod
    );
}
