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
    let mut chances = vec![-1.0; image.shape.pixels() * (1 + layout as usize)];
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
    assert_eq!(status(5, accurate(Boundaries::Model)), Status::ModelInput);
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
