//! The five promises, as checks that any method can be put through.

use super::*;
use superpix::{Execution, Format, Status, Vectors, View};

fn options(method: Method, count: usize) -> Options<'static> {
    Options::new(count).with_method(method)
}

fn random_shape(method: Method, rng: &mut Rng) -> Shape {
    match rng.usize(..if method == Method::Cuts { 6 } else { 8 }) {
        0 => Shape::image(rng.usize(1..6), rng.usize(1..6)),
        1 => Shape::image(rng.usize(1..700), rng.usize(1..6)),
        2 => Shape::image(rng.usize(1..6), rng.usize(1..400)),
        3 => Shape::image(64 * rng.usize(1..5) + rng.usize(..5) - 2, rng.usize(20..90)),
        4 | 5 => Shape::image(rng.usize(6..130), rng.usize(6..130)),
        6 => Shape::volume(rng.usize(1..7), rng.usize(1..7), rng.usize(2..50)),
        _ => Shape::volume(rng.usize(8..45), rng.usize(8..40), rng.usize(2..20)),
    }
}

/// Mostly small counts, but also those near and above the number of pixels.
fn random_count(shape: Shape, rng: &mut Rng) -> usize {
    let pixels = shape.pixels();
    match rng.usize(..8) {
        0 => (pixels + rng.usize(..3)).max(2) - 1,
        1 => rng.usize(1..=pixels),
        2 => rng.usize(1..4),
        _ => 1 + pixels / rng.usize(10..600),
    }
}

/// Exact, connected regions, and the same ones at any vector level and on any threads, over
/// random shapes, counts, contents, masks and settings.
pub fn hold_on_random_input(method: Method, cases: std::ops::Range<u64>) {
    for seed in cases {
        println!("case {seed}");
        let rng = &mut Rng::with_seed(seed);
        let shape = random_shape(method, rng);
        let channels = [1, 3, 3, 3, 2, 6][rng.usize(..6)];
        let pixels = picture(CONTENTS[rng.usize(..CONTENTS.len())], shape, channels, rng);
        let mask = rng.bool().then(|| mask(rng.usize(..MASK_KINDS), shape, rng));
        let mut image = Image::plain(&pixels, shape, channels);
        image.format = if channels == 3 { Format::Rgb } else { Format::Plain };
        image.mask = mask.as_ref().map(|mask| View::packed(mask, shape, 1));
        if rng.usize(..4) == 0 {
            image.spacing = [0; 3].map(|_| 0.3 + 4.0 * rng.f32());
        }
        let mut options = options(method, random_count(shape, rng));
        options.compactness = [0.25, 0.25, 0.0, 1.0, rng.f32()][rng.usize(..5)];

        let pieces = mask.as_ref().map_or(1, |mask| piece_areas(mask, 0, shape).len());
        if pieces > options.count {
            let error = try_segment(&image, &options, rng).unwrap_err();
            assert_eq!((error.status, error.amount), (Status::TooManyPieces, Some(pieces as u64)));
            options.count = pieces + rng.usize(..3) * rng.usize(..20);
        }
        let result = try_segment(&image, &options, rng).unwrap();
        assert_regions(&result, shape, mask.as_deref(), options.count);
        assert_floor(&result, shape, default_floor(&result));

        let threads = rng.usize(1..6);
        let vectors = Vectors::ALL[seed as usize % 4];
        options.execution =
            Execution { threads, vectors, parallel_for: Some(&on_threads), progress: None };
        assert!(
            try_segment(&image, &options, rng).unwrap() == result,
            "{options:?} differs on {shape:?}"
        );
    }
}

pub fn hold_at_every_count(method: Method) {
    let (rng, shape) = (&mut Rng::with_seed(1), Shape::image(13, 11));
    for content in [Content::Flat, Content::Noise, Content::Patches] {
        let pixels = picture(content, shape, 3, rng);
        for count in 1..shape.pixels() + 3 {
            let result =
                try_segment(&Image::new(&pixels, shape, Format::Rgb), &options(method, count), rng);
            let result = result.unwrap();
            assert_regions(&result, shape, None, count);
            assert_floor(&result, shape, default_floor(&result));
        }
    }
}

pub fn flat_pictures_get_even_areas(method: Method, cases: std::ops::Range<u64>) {
    for seed in cases {
        let rng = &mut Rng::with_seed(seed);
        let shape = random_shape(method, rng);
        let pixels = vec![90_u8; shape.pixels() * 3];
        let count = random_count(shape, rng);
        let options = Options {
            compactness: [0.25, 0.25, 0.0, 1.0][seed as usize % 4],
            ..options(method, count)
        };
        let result = try_segment(&Image::new(&pixels, shape, Format::Rgb), &options, rng).unwrap();
        println!("case {seed}");
        assert_even(&result, shape);
    }
}

/// Any floor up to half the mean is kept, with the count exact.
pub fn a_stated_floor_is_kept(method: Method, cases: std::ops::Range<u64>) {
    for seed in cases {
        println!("case {seed}");
        let rng = &mut Rng::with_seed(seed);
        let shape = random_shape(method, rng);
        let pixels = picture(CONTENTS[rng.usize(..CONTENTS.len())], shape, 3, rng);
        let count = 1 + shape.pixels() / rng.usize(4..400);
        let half = shape.pixels() / (2 * count);
        let floor = if rng.bool() { half } else { rng.usize(..=half) };
        let options = Options { min_area: Some(floor), ..options(method, count) };
        let result = try_segment(&Image::new(&pixels, shape, Format::Rgb), &options, rng).unwrap();
        assert_regions(&result, shape, None, count);
        assert_floor(&result, shape, floor);
    }
}

/// A ring, a comb and a diagonal band.
pub fn thin_masks_get_even_areas(method: Method) {
    let (rng, shape) = (&mut Rng::with_seed(0), Shape::image(300, 300));
    let pixels = vec![0_u8; shape.pixels()];
    type IsValid = fn([usize; 3]) -> bool;
    let masks: [(IsValid, usize); 3] = [
        (|[x, y, _]| ((x as f32 - 150.0).hypot(y as f32 - 150.0) - 120.0).abs() < 3.0, 30),
        (|[x, y, _]| x % 8 < 4 || y < 4, 100),
        (|[x, y, _]| x.abs_diff(y) < 3, 100),
    ];
    for (is_valid, count) in masks {
        let mask = draw(shape, |at| u8::from(is_valid(at)));
        let image =
            Image { mask: Some(View::packed(&mask, shape, 1)), ..Image::plain(&pixels, shape, 1) };
        let result = try_segment(&image, &options(method, count), rng).unwrap();
        assert_regions(&result, shape, Some(&mask), count);
        assert_even(&result, shape);
    }
}

/// One edge is found, as u8, as 12 bits, as Hounsfield units and as floats of any range.
pub fn units_do_not_matter(method: Method) {
    let (rng, shape) = (&mut Rng::with_seed(2), Shape::image(120, 90));
    let truth = draw(shape, |[x, y, _]| usize::from(3 * x + y > 200));
    for (format, channels) in [(Format::Plain, 1), (Format::Rgb, 3)] {
        let unit: Vec<f64> = (0..shape.pixels() * channels)
            .map(|i| 0.3 + 0.4 * truth[i / channels] as f64 + 0.02 * rng.f64())
            .collect();
        macro_rules! check {
            ($sample:ty, $low:expr, $span:expr) => {
                let samples: Vec<_> =
                    unit.iter().map(|value| ($low + $span * value) as $sample).collect();
                let result =
                    try_segment(&Image::new(&samples, shape, format), &options(method, 30), rng)
                        .unwrap();
                let accuracy = accuracy(&result.labels, &truth);
                assert!(
                    accuracy > 0.998,
                    "{accuracy} as {format:?} {} from {}",
                    stringify!($sample),
                    $low
                );
            };
        }
        check!(u8, 0.0, 255.0);
        check!(u16, 0.0, 4095.0);
        check!(i16, -1000.0, 2000.0);
        check!(f32, 0.0, 1.0);
        check!(f32, -1e-20, 2e-20);
        check!(f32, -3e38, 6e38);
        check!(f64, 1e9, 1e-3);
        check!(f64, -0.8e308, 1.7e308);
    }
}

/// Defines a test of each promise for a method.
#[macro_export]
macro_rules! promise_tests {
    ($method:expr, $cases:expr) => {
        #[test]
        fn promises_hold_on_random_input() {
            $crate::common::promises::hold_on_random_input($method, 0..$cases);
        }

        #[test]
        fn promises_hold_at_every_count() {
            $crate::common::promises::hold_at_every_count($method);
        }

        #[test]
        fn flat_pictures_get_even_areas() {
            $crate::common::promises::flat_pictures_get_even_areas($method, 0..$cases);
        }

        #[test]
        fn a_stated_floor_is_kept() {
            $crate::common::promises::a_stated_floor_is_kept($method, 0..$cases / 4);
        }

        #[test]
        fn thin_masks_get_even_areas() {
            $crate::common::promises::thin_masks_get_even_areas($method);
        }

        #[test]
        fn units_do_not_matter() {
            $crate::common::promises::units_do_not_matter($method);
        }
    };
}
