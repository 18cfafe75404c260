//! The `fast` method.

mod common;

use common::{Content, accuracy, assert_regions, draw, on_threads, patches, picture, try_segment};
use fastrand::Rng;
use superpix::{Execution, Format, Image, Method, Options, Shape};

promise_tests!(Method::Fast, 1200);

#[test]
fn a_slanted_edge_is_followed_to_the_pixel() {
    let rng = &mut Rng::with_seed(0);
    let cases = [
        (1920, 100, 0.3),
        (1920, 400, 0.8),
        (1920, 400, 1.5),
        (1920, 2000, 0.05),
        (3840, 400, 0.8),
        (3840, 2000, 2.0),
    ];
    for (width, count, angle) in cases {
        let shape = Shape::image(width, width * 9 / 16);
        let (sine, cosine) = f32::sin_cos(angle);
        let middle = [0.47 * shape.width as f32, 0.52 * shape.height as f32];
        let truth = draw(shape, |[x, y, _]| {
            usize::from((x as f32 - middle[0]) * cosine + (y as f32 - middle[1]) * sine > 0.0)
        });
        let pixels: Vec<_> =
            truth.iter().map(|&side| [[40_u8, 60, 200], [220, 180, 40]][side]).collect();
        let image = Image::new(pixels.as_flattened(), shape, Format::Rgb);
        let labels = try_segment(&image, &Options::new(count), rng).unwrap().labels;
        let mut sides = vec![None; count];
        let strays = labels
            .iter()
            .zip(&truth)
            .filter(|&(&label, side)| *sides[label as usize].get_or_insert(side) != side);
        assert_eq!(strays.count(), 0, "{count} regions at {angle} on {shape:?}");
    }
}

#[test]
fn compactness_runs_from_contours_to_near_squares() {
    let (rng, shape) = (&mut Rng::with_seed(1), Shape::image(240, 240));
    let pixels: Vec<_> =
        picture(Content::Noise, shape, 3, rng).iter().map(|noise| 100 + noise / 8).collect();
    let lengths = [0.0, 0.25, 0.6, 1.0].map(|compactness| {
        let options = Options { compactness, ..Options::new(64) };
        let labels =
            try_segment(&Image::new(&pixels, shape, Format::Rgb), &options, rng).unwrap().labels;
        let across = labels
            .chunks(240)
            .flat_map(|row| row.windows(2))
            .filter(|pair| pair[0] != pair[1])
            .count();
        across + labels.iter().zip(&labels[240..]).filter(|(a, b)| a != b).count()
    });
    let squares = 2 * 7 * 240;
    assert!(
        lengths.is_sorted_by(|a, b| a > b) && lengths[3] < squares * 11 / 10,
        "{lengths:?} against {squares}"
    );
}

#[test]
fn more_than_65535_regions_do_not_wrap() {
    let (rng, shape) = (&mut Rng::with_seed(2), Shape::image(1100, 1000));
    let pixels = picture(Content::Noise, shape, 1, rng);
    for count in [65_535, 65_536, 70_000] {
        let result =
            try_segment(&Image::plain(&pixels, shape, 1), &Options::new(count), rng).unwrap();
        assert_regions(&result, shape, None, count);
    }
}

#[test]
fn a_region_may_have_hundreds_of_neighbours() {
    let (rng, shape) = (&mut Rng::with_seed(3), Shape::image(1500, 9));
    let pixels = draw(shape, |[x, y, _]| if y == 4 { 0 } else { 100 + 155 * (x / 3 % 2) as u8 });
    for count in [2, 30, 1001] {
        let result =
            try_segment(&Image::plain(&pixels, shape, 1), &Options::new(count), rng).unwrap();
        assert_regions(&result, shape, None, count);
    }
}

#[test]
fn many_tiles_and_bands_give_the_same_labels_on_any_threads() {
    let rng = &mut Rng::with_seed(4);
    for (shape, count) in [(Shape::image(1500, 900), 3000), (Shape::volume(90, 80, 70), 1500)] {
        let truth = patches(shape, 12, rng);
        let pixels: Vec<_> = truth.iter().map(|&patch| 20 * patch as u8 + rng.u8(..4)).collect();
        let image = Image::plain(&pixels, shape, 1);
        let alone = try_segment(&image, &Options::new(count), rng).unwrap();
        assert_regions(&alone, shape, None, count);
        assert!(accuracy(&alone.labels, &truth) > 0.99);
        let backwards =
            |count: usize, task: &(dyn Fn(usize) + Sync)| (0..count).rev().for_each(task);
        for (threads, parallel_for) in
            [(2, &on_threads as superpix::ParallelFor<'_>), (7, &on_threads), (3, &backwards)]
        {
            let execution =
                Execution { threads, parallel_for: Some(parallel_for), ..Execution::default() };
            assert!(
                try_segment(&image, &Options { execution, ..Options::new(count) }, rng).unwrap()
                    == alone
            );
        }
    }
}

#[test]
fn supervoxels_are_compact_in_physical_space() {
    let rng = &mut Rng::with_seed(5);
    let shape = Shape::volume(120, 120, 24);
    let pixels = picture(Content::Noise, shape, 1, rng);
    let image = Image { spacing: [0.8, 0.8, 4.0], ..Image::plain(&pixels, shape, 1) };
    let labels = try_segment(&image, &Options::new(200), rng).unwrap().labels;
    // Alike in every direction, they have as many borders for each millimetre along each axis.
    let borders = |step: usize, spacing: f64| {
        labels.iter().zip(&labels[step..]).filter(|(a, b)| a != b).count() as f64 / spacing
    };
    let ratio = borders(120 * 120, 4.0) / borders(1, 0.8);
    assert!((0.7..1.3).contains(&ratio), "{ratio}");
}
