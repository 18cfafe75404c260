//! The `cuts` method.

mod common;

use common::*;
use fastrand::Rng;
use std::sync::Mutex;
use superpix::hierarchy::Merge;
use superpix::{
    Boundaries, CutsOptions, Execution, Image, Method, Options, Outputs, Shape, Status, View,
};

promise_tests!(Method::Cuts, 100);

const SHAPE: Shape = Shape::image(120, 90);

/// With local contrast, so that no test depends on the model's weights.
fn options(count: usize, cuts: CutsOptions) -> Options<'static> {
    Options {
        cuts: Some(cuts),
        boundaries: Boundaries::Contrast,
        ..Options::new(count).with_method(Method::Cuts)
    }
}

fn patchwork() -> Vec<u8> {
    picture(Content::Patches, SHAPE, 2, &mut Rng::with_seed(5))
}

fn labels(image: &Image<'_>, options: &Options<'_>) -> Vec<i32> {
    try_segment(image, options, &mut Rng::with_seed(0)).unwrap().labels
}

/// Segments a flat picture with a mask.
fn cut_mask(mask: &[u8], shape: Shape, count: usize) -> Vec<i32> {
    let flat = vec![0_u8; 2 * shape.pixels()];
    let image = Image { mask: Some(View::packed(mask, shape, 1)), ..Image::plain(&flat, shape, 2) };
    labels(&image, &options(count, CutsOptions::default()))
}

#[test]
fn the_largest_segment_is_split_first_on_any_threads() {
    let (pixels, count) = (patchwork(), 90);
    let image = Image::plain(&pixels, SHAPE, 2);
    let [alone, shared] = [1, 3].map(|threads| {
        let execution =
            Execution { threads, parallel_for: Some(&on_threads), ..Execution::default() };
        let options = Options { execution, ..options(count, CutsOptions::default()) };
        let mut workspace = vec![0; superpix::workspace_size(&image, &options).unwrap()];
        let mut labels = vec![0; SHAPE.pixels()];
        let mut merges = vec![Merge::default(); count - 1];
        let outputs = Outputs { merges: Some(&mut merges), ..labels.as_mut_slice().into() };
        superpix::segment_into(&image, &options, &mut workspace, outputs).unwrap();
        (labels, merges)
    });
    assert!(alone == shared);
    let (labels, merges) = alone;
    let mut areas = vec![0; count];
    labels.iter().for_each(|&label| areas[label as usize] += 1);
    assert!(areas.iter().all(|&area| 10 * area * count >= SHAPE.pixels()), "a sliver");
    let mut largest = *areas.iter().max().unwrap();
    for merge in merges {
        let area = merge.nodes.iter().map(|&node| areas[node as usize]).sum();
        assert!(area >= largest);
        areas.push(area);
        largest = area;
    }
}

#[test]
fn each_setting_counts() {
    let pixels = picture(Content::Noise, SHAPE, 2, &mut Rng::with_seed(5));
    let default = CutsOptions::default();
    let image = Image::plain(&pixels, SHAPE, 2);
    let mut seen = vec![labels(&image, &Options { cuts: None, ..options(40, default) })];
    assert!(seen[0] == labels(&image, &options(40, default)));
    for cuts in [
        CutsOptions { terminal_pairs: 1, ..default },
        CutsOptions { terminal_pairs: 11, ..default },
        CutsOptions { terminal_pairs: 64, ..default },
        CutsOptions { random_seed: 1, ..default },
        CutsOptions { colour_weight: 0.0, ..default },
        CutsOptions { colour_weight: 100.0, ..default },
        CutsOptions { normalise_width: false, ..default },
    ] {
        let result = try_segment(&image, &options(40, cuts), &mut Rng::with_seed(1)).unwrap();
        assert_regions(&result, SHAPE, None, 40);
        assert!(!seen.contains(&result.labels), "{cuts:?}");
        seen.push(result.labels);
    }
    let unseeded = CutsOptions { terminal_pairs: 1, random_seed: 9, ..default };
    assert!(seen[1] == labels(&image, &options(40, unseeded)));
}

#[test]
fn bad_settings_and_volumes_are_refused() {
    let status = |shape, cuts| {
        superpix::workspace_size(&Image::plain::<u8>(&[], shape, 1), &options(4, cuts))
            .unwrap_err()
            .status
    };
    let default = CutsOptions::default();
    assert_eq!(status(Shape::volume(8, 8, 2), default), Status::Volume);
    for terminal_pairs in [0, 65] {
        assert_eq!(status(SHAPE, CutsOptions { terminal_pairs, ..default }), Status::Option);
    }
    for colour_weight in [-1.0, 101.0, f32::NAN] {
        assert_eq!(status(SHAPE, CutsOptions { colour_weight, ..default }), Status::Option);
    }
}

#[test]
fn a_callers_map_is_followed_to_the_pixel() {
    let inside = |x: usize, y: usize| (x as f32 - 55.0).hypot(y as f32 - 44.0) < 30.0;
    let truth = draw(SHAPE, |[x, y, _]| usize::from(inside(x, y)));
    let chances = draw(SHAPE, |[x, y, _]| {
        [inside(x + 1, y), inside(x, y + 1)].map(|next| 255 * u8::from(next != inside(x, y)))
    });
    let boundaries = Boundaries::PairMap(View::packed(chances.as_flattened(), SHAPE, 2));
    let flat = vec![0_u8; SHAPE.pixels()];
    let options = Options { boundaries, ..options(20, CutsOptions::default()) };
    assert!(accuracy(&labels(&Image::plain(&flat, SHAPE, 1), &options), &truth) > 0.999);
}

#[test]
fn colour_places_a_cut_that_the_map_leaves_vague() {
    let offset = |x: usize, y: usize| x as f32 - 60.0 - 2.0 * (y as f32 / 2.0).sin();
    let truth = draw(SHAPE, |[x, y, _]| usize::from(offset(x, y) > 0.0));
    let pixels: Vec<u8> = truth.iter().map(|&class| 200 * class as u8).collect();
    let vague = draw(SHAPE, |[x, ..]| if x.abs_diff(60) < 3 { 100_u8 } else { 0 });
    let boundaries = Boundaries::PixelMap(View::packed(&vague, SHAPE, 1));
    let [without, with] = [0.0, 4.0].map(|colour_weight| {
        let options = Options {
            boundaries,
            ..options(2, CutsOptions { colour_weight, ..CutsOptions::default() })
        };
        1.0 - accuracy(&labels(&Image::plain(&pixels, SHAPE, 1), &options), &truth)
    });
    assert!(with < 0.7 * without, "{with} against {without}");
}

/// A cut along an axis would be off by the bar's own angle.
#[test]
fn a_slanted_bar_is_cut_square_across() {
    let shape = Shape::image(200, 200);
    for degrees in [20.0_f32, 30.0, 45.0, 65.0, 110.0, 155.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let turned = draw(shape, |[x, y, _]| {
            let (x, y) = (x as f32 - 100.0, y as f32 - 100.0);
            [x * cos + y * sin, y * cos - x * sin]
        });
        let mask: Vec<u8> = turned
            .iter()
            .map(|[along, across]| u8::from(along.abs() < 80.0 && across.abs() < 25.0))
            .collect();
        let labels = cut_mask(&mask, shape, 2);
        let on_cut = |&pixel: &usize| {
            [1, 200].iter().any(|step| {
                labels[pixel].min(labels[pixel + step]) == 0
                    && labels[pixel] != labels[pixel + step]
            })
        };
        let along = || (0..199 * 200).filter(on_cut).map(|pixel| turned[pixel][0]);
        let drift = along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min);
        let off = (drift / 50.0).atan().to_degrees();
        assert!(off < 12.0, "{off} degrees off at {degrees}");
    }
}

#[test]
fn mazes_are_split_evenly() {
    let comb = draw(SHAPE, |[x, y, _]| u8::from(x % 2 == 0 || y == 0));
    let snake = draw(SHAPE, |[x, y, _]| u8::from(y % 2 == 0 || x == [119, 0][y / 2 % 2]));
    for mask in [comb, snake] {
        let areas = piece_areas(&cut_mask(&mask, SHAPE, 30), -1, SHAPE);
        let mean = areas.iter().sum::<usize>() as f32 / 30.0;
        assert!(areas.iter().all(|&area| (0.1..4.0).contains(&(area as f32 / mean))), "{areas:?}");
    }
}

#[test]
fn spacing_decides_the_short_way_across() {
    let (shape, flat) = (Shape::image(40, 40), vec![0_u8; 2 * 40 * 40]);
    for long in [4.0, 1e6, f32::MAX] {
        for (spacing, along_cut) in [([long, 1.0, 1.0], 39 * 40), ([1.0, long, 1.0], 39)] {
            let image = Image { spacing, ..Image::plain(&flat, shape, 2) };
            let labels = labels(&image, &options(2, CutsOptions::default()));
            assert!(
                labels[0] == labels[along_cut] && labels[0] != labels[40 * 40 - 1],
                "{spacing:?}"
            );
        }
    }
}

#[test]
fn progress_rises_and_cancels() {
    let pixels = patchwork();
    for threads in [1, 3] {
        let shares = Mutex::new(Vec::new());
        let progress = |done: f32| {
            shares.lock().unwrap().push(done);
            done < 0.9
        };
        let execution = Execution {
            threads,
            parallel_for: Some(&on_threads),
            progress: Some(&progress),
            ..Execution::default()
        };
        let options = Options { execution, ..options(60, CutsOptions::default()) };
        let outcome =
            try_segment(&Image::plain(&pixels, SHAPE, 2), &options, &mut Rng::with_seed(0));
        assert_eq!(outcome.unwrap_err().status, Status::Cancelled);
        assert!(shares.into_inner().unwrap().is_sorted());
    }
}
