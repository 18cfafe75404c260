//! Ordinary inputs that are not snapshots get the right result with no settings.

mod common;

use common::{METHODS, accuracy, assert_regions, draw, patches, try_segment};
use fastrand::Rng;
use superpix::{Format, Image, Method, Options, Shape, Status, View};

const SHAPE: Shape = Shape::image(320, 240);
const MAIN_METHODS: [Method; 2] = [Method::Fast, Method::Accurate];

fn normal(rng: &mut Rng) -> f32 {
    (0..4).map(|_| rng.f32() - 0.5).sum::<f32>() * 3_f32.sqrt()
}

fn disc(shape: Shape, [x, y, radius]: [f32; 3]) -> Vec<bool> {
    draw(shape, |at| (at[0] as f32 - x).hypot(at[1] as f32 - y) < radius)
}

/// Six discs in two rows.
fn discs() -> Vec<bool> {
    draw(SHAPE, |[x, y, _]| ((x % 106) as f32 - 56.0).hypot((y % 120) as f32 - 61.0) < 33.0)
}

/// Those discs at 150 on a field of 100, with noise of sigma 2.
fn field(rng: &mut Rng) -> Vec<f32> {
    discs().iter().map(|&inside| 100.0 + 50.0 * f32::from(inside) + 2.0 * normal(rng)).collect()
}

fn labels(image: &Image<'_>, options: &Options<'_>) -> Vec<i32> {
    try_segment(image, options, &mut Rng::with_seed(0)).unwrap().labels
}

/// By the majority in each region, both main methods must recover `thing`.
#[track_caller]
fn assert_finds(thing: &[bool], image: &Image<'_>, count: usize) {
    for method in MAIN_METHODS {
        let labels = labels(image, &Options::new(count).with_method(method));
        let mut votes = vec![[0; 2]; count];
        let valid = labels.iter().zip(thing).filter(|(label, _)| **label >= 0);
        valid.for_each(|(&label, &inside)| votes[label as usize][usize::from(inside)] += 1);
        let both: usize = votes.iter().filter(|[off, on]| on > off).map(|[_, on]| on).sum();
        let either: usize =
            votes.iter().map(|&[off, on]| if on > off { on + off } else { on }).sum();
        let overlap = both as f64 / either as f64;
        assert!(overlap >= 0.96, "{method:?} has an overlap of {overlap}");
    }
}

#[test]
fn a_sparse_object_keeps_its_inner_structure() {
    let (rng, shape) = (&mut Rng::with_seed(0), Shape::image(700, 700));
    let (cell, nucleus) = (disc(shape, [350.0, 350.0, 56.0]), disc(shape, [340.0, 357.0, 27.0]));
    let mut values = |[field, body, core]: [f32; 3], noise: f32| -> Vec<f32> {
        let level = |(&cell, &nucleus)| {
            if nucleus {
                core
            } else if cell {
                body
            } else {
                field
            }
        };
        cell.iter().zip(&nucleus).map(|inside| level(inside) + noise * normal(rng)).collect()
    };
    let deep: Vec<_> =
        values([100.0, 1100.0, 3100.0], 3.0).iter().map(|&value| value as u16).collect();
    assert_finds(&nucleus, &Image::plain(&deep, shape, 1), 500);
    let bytes: Vec<_> = values([5.0, 105.0, 225.0], 1.0).iter().map(|&value| value as u8).collect();
    assert_finds(&nucleus, &Image::plain(&bytes, shape, 1), 500);
    let colour: Vec<_> = deep.iter().flat_map(|&value| [value / 2, value, value / 3]).collect();
    assert_finds(&nucleus, &Image::new(&colour, shape, Format::Rgb), 500);
}

#[test]
fn dim_objects_are_found_beside_bright_ones() {
    let rng = &mut Rng::with_seed(1);
    let gain = |pixel: usize| if pixel % SHAPE.width < 106 { 300.0 } else { 1.0 };
    let value = |(pixel, &inside): (usize, &bool)| {
        100.0 + 30.0 * gain(pixel) * f32::from(inside) + 2.0 * normal(rng)
    };
    let grey: Vec<f32> = discs().iter().enumerate().map(value).collect();
    assert_finds(&discs(), &Image::plain(&grey, SHAPE, 1), 100);
    let colour: Vec<_> = grey.iter().flat_map(|&value| [value; 3]).collect();
    assert_finds(&discs(), &Image::new(&colour, SHAPE, Format::Rgb), 100);
}

#[test]
fn an_undeclared_fill_value_flattens_nothing() {
    for (fill, columns) in [(-9999.0, 14), (f32::MIN, 14), (65_535.0, 20), (-9999.0, 215)] {
        let mut values = field(&mut Rng::with_seed(2));
        let mut thing = discs();
        for pixel in (0..SHAPE.pixels()).filter(|pixel| pixel % SHAPE.width < columns) {
            (values[pixel], thing[pixel]) = (fill, false);
        }
        assert_finds(&thing, &Image::plain(&values, SHAPE, 1), 150);
        let colour: Vec<_> = values.iter().flat_map(|&value| [value; 3]).collect();
        assert_finds(&thing, &Image::new(&colour, SHAPE, Format::Rgb), 150);
    }
}

#[test]
fn dark_colour_does_as_well_as_bright() {
    let rng = &mut Rng::with_seed(3);
    let truth = patches(SHAPE, 30, rng);
    let colours: Vec<_> = (0..30).map(|_| [0; 3].map(|_| rng.u8(..8))).collect();
    for method in MAIN_METHODS {
        let [dark, bright] = [1, 32].map(|gain| {
            let pixels: Vec<_> =
                truth.iter().flat_map(|&patch| colours[patch].map(|value| gain * value)).collect();
            let options = Options::new(150).with_method(method);
            accuracy(&labels(&Image::new(&pixels, SHAPE, Format::Rgb), &options), &truth)
        });
        assert!(dark > bright - 0.003, "{method:?}: {dark} against {bright}");
    }
}

#[test]
fn strong_noise_is_smoothed() {
    let (rng, shape) = (&mut Rng::with_seed(4), Shape::volume(40, 40, 40));
    let truth = draw(shape, |[x, y, z]| usize::from(2 * x + y + 3 * z > 120));
    let values: Vec<_> = truth.iter().map(|&side| 1.2 * side as f32 + normal(rng)).collect();
    let score = accuracy(&labels(&Image::plain(&values, shape, 1), &Options::new(300)), &truth);
    assert!(score > 0.975, "{score}");
}

#[test]
fn nodata_is_left_out_as_by_a_mask() {
    let in_margin = |pixel: usize| pixel % SHAPE.width < 14;
    let mask: Vec<_> = (0..SHAPE.pixels()).map(|pixel| u8::from(!in_margin(pixel))).collect();
    let fills = [
        (-9999.0, -9999.0),
        (f64::NAN, f32::NAN),
        (-9999.0, f32::NAN),
        (0.1, 0.1),
        (f64::NEG_INFINITY, f32::NEG_INFINITY),
    ];
    for ((nodata, fill), method) in fills.into_iter().zip(METHODS.into_iter().cycle()) {
        let options = Options::new(60).with_method(method);
        let mut values: Vec<_> =
            field(&mut Rng::with_seed(5)).iter().map(|&value| [value; 2]).collect();
        // One channel at a finite value leaves a pixel in, and one NaN leaves it out.
        values[5000][0] = if fill.is_finite() { fill } else { 0.0 };
        for pixel in (0..SHAPE.pixels()).filter(|&pixel| in_margin(pixel)) {
            values[pixel] = [if fill.is_nan() { 7.0 } else { fill }, fill];
        }
        let image = Image::plain(values.as_flattened(), SHAPE, 2);
        let masked = Image { mask: Some(View::packed(&mask, SHAPE, 1)), ..image };
        let found = labels(&Image { nodata: Some(nodata), ..image }, &options);
        assert!(found == labels(&masked, &options), "{nodata} with {method:?}");
    }
    let frame = vec![0_u8; 2 * SHAPE.pixels()];
    let camera = Image { nodata: Some(0.0), ..Image::new(&frame, SHAPE, Format::Yuyv) };
    assert_eq!(superpix::workspace_size(&camera, &Options::new(9)), Err(Status::NoData.into()));
}

#[test]
fn nodata_that_no_pixel_has_changes_no_label() {
    let values = field(&mut Rng::with_seed(6));
    let (image, options) = (Image::plain(&values, SHAPE, 1), Options::new(100));
    assert!(labels(&Image { nodata: Some(-1.0), ..image }, &options) == labels(&image, &options));
}

#[test]
fn an_extra_channel_counts_unless_it_is_constant() {
    let rng = &mut Rng::with_seed(7);
    let icon: Vec<_> =
        discs().iter().flat_map(|&inside| [0, 0, 0, 255 * u8::from(inside)]).collect();
    assert_finds(&discs(), &Image::new(&icon, SHAPE, Format::RgbExtra), 100);
    let band =
        |value: f32| [100.0 + 2.0 * normal(rng), 100.0, 100.0, value].map(|value| value as u16);
    let bands: Vec<_> = field(&mut Rng::with_seed(8)).into_iter().flat_map(band).collect();
    assert_finds(&discs(), &Image::new(&bands, SHAPE, Format::BgrExtra), 100);

    let rgb = common::picture(common::Content::Patches, SHAPE, 3, rng);
    let with = |fourth: &dyn Fn(usize) -> u8| -> Vec<u8> {
        rgb.chunks(3)
            .enumerate()
            .flat_map(|(at, rgb)| [rgb[0], rgb[1], rgb[2], fourth(at)])
            .collect()
    };
    for method in METHODS {
        let options = Options::new(40).with_method(method);
        let expected = labels(&Image::new(&rgb, SHAPE, Format::Rgb), &options);
        assert!(
            labels(&Image::new(&with(&|_| 255), SHAPE, Format::RgbExtra), &options) == expected
        );
        assert!(
            labels(&Image::new(&with(&|at| at as u8), SHAPE, Format::Rgba), &options) == expected
        );
    }
}

#[test]
fn a_region_size_stands_in_for_a_count() {
    let (rng, values) = (&mut Rng::with_seed(9), field(&mut Rng::with_seed(9)));
    let (image, options) = (Image::plain(&values, SHAPE, 1), Options::with_region_size(16.0));
    assert!(labels(&image, &options) == labels(&image, &Options::new(300)));
    let volume = Image::plain(&values, Shape::volume(40, 40, 48), 1);
    assert_eq!(superpix::most_regions(&volume, &Options::with_region_size(8.0)), Ok(150));

    // A mask lowers the count, but each of its pieces still gets a region.
    let halves = [
        draw(SHAPE, |[x, ..]| u8::from(x < 160)),
        draw(SHAPE, |[x, y, _]| u8::from(x % 40 == 0 && y < 9)),
    ];
    for (mask, count) in halves.iter().zip([150, 8]) {
        let image = Image { mask: Some(View::packed(mask, SHAPE, 1)), ..image };
        assert_regions(&try_segment(&image, &options, rng).unwrap(), SHAPE, Some(mask), count);
    }

    let mut refusal = |options| {
        try_segment(&image, &options, rng).map(drop).map_err(|error| (error.status, error.amount))
    };
    assert_eq!(refusal(Options { count: 5, ..options }), Err((Status::Count, None)));
    assert_eq!(refusal(Options::with_region_size(f32::NAN)), Err((Status::RegionSize, None)));
    assert_eq!(
        refusal(Options { min_area: Some(129), ..options }),
        Err((Status::MinArea, Some(128)))
    );
}

/// Smooth random waves of unit variance.
fn texture(shape: Shape, rng: &mut Rng) -> Vec<f32> {
    let waves: Vec<_> =
        (0..24).map(|_| ([0; 3].map(|_| 0.17 * normal(rng)), 6.3 * rng.f32())).collect();
    let wave = |at: [usize; 3], (steps, phase): &([f32; 3], f32)| {
        (0..3).fold(*phase, |sum, axis| sum + steps[axis] * at[axis] as f32).sin()
    };
    draw(shape, |at| waves.iter().map(|own| wave(at, own)).sum::<f32>() / 12_f32.sqrt())
}

/// How much more often than the median one the most frequent line or plane is a border.
fn worst_line(maps: &[Vec<i32>], shape: Shape) -> f64 {
    let steps = [1, shape.width, shape.width * shape.height];
    let sides = [shape.width, shape.height, shape.depth];
    let worst_across = |axis: usize| {
        let mut borders = vec![0; sides[axis]];
        for (pixel, map) in
            maps.iter().flat_map(|map| (steps[axis]..map.len()).map(move |at| (at, map)))
        {
            borders[common::position(shape, pixel)[axis]] +=
                usize::from(map[pixel] != map[pixel - steps[axis]]);
        }
        let inner = &mut borders[4..sides[axis] - 4];
        inner.sort_unstable();
        inner[inner.len() - 1] as f64 / inner[inner.len() / 2] as f64
    };
    (0..3).filter(|&axis| sides[axis] > 1).map(worst_across).fold(0.0, f64::max)
}

#[test]
fn seams_between_tiles_do_not_show() {
    let rng = &mut Rng::with_seed(10);
    let cases = [
        (Shape::image(800, 800), 3000, 30.0, 1.6),
        (Shape::image(800, 800), 3000, 3.0, 3.0),
        (Shape::volume(96, 96, 64), 1500, 30.0, 1.5),
    ];
    for (shape, count, contrast, most) in cases {
        let grey =
            |_| texture(shape, rng).iter().map(|value| (128.0 + contrast * value) as u8).collect();
        let pictures: Vec<Vec<u8>> = (0..4).map(grey).collect();
        for method in MAIN_METHODS {
            let options = Options::new(count).with_method(method);
            let maps: Vec<_> = pictures
                .iter()
                .map(|grey| labels(&Image::plain(grey, shape, 1), &options))
                .collect();
            let worst = worst_line(&maps, shape);
            assert!(worst <= most, "{method:?}: {worst} at a contrast of {contrast} on {shape:?}");
        }
    }
}

#[test]
fn clean_steps_in_a_volume_are_followed() {
    let shape = Shape::volume(70, 60, 50);
    let truth = draw(shape, |[x, y, z]| 4 * (z / 25) + 2 * (y / 30) + x / 35);
    let values: Vec<_> = truth.iter().map(|&octant| octant as f64 / 7.0).collect();
    for count in [8, 20, 64] {
        let labels = labels(&Image::plain(&values, shape, 1), &Options::new(count));
        let wrong = (1.0 - accuracy(&labels, &truth)) * shape.pixels() as f64;
        assert!(wrong <= 100.0, "{wrong} voxels at {count}");
    }
}

#[test]
fn an_object_is_found_at_tiny_counts() {
    let thing = disc(SHAPE, [160.0, 120.0, 50.0]);
    let pixels: Vec<_> = thing
        .iter()
        .flat_map(|&inside| if inside { [250_u8, 30, 30] } else { [30, 30, 200] })
        .collect();
    (2..=5).for_each(|count| assert_finds(&thing, &Image::new(&pixels, SHAPE, Format::Rgb), count));
}

#[test]
fn a_low_box_nearby_survives_a_far_wall() {
    let rng = &mut Rng::with_seed(11);
    let thing = draw(SHAPE, |[x, y, _]| {
        (5 * x + 2 * y).abs_diff(1100) < 260 && (5 * y + 800 - 2 * x).abs_diff(1230) < 180
    });
    let distance = |pixel: usize| {
        if pixel < 48 * SHAPE.width { 5000.0 } else { 600.0 - 30.0 * f32::from(thing[pixel]) }
    };
    let depths: Vec<f32> = (0..SHAPE.pixels()).map(|pixel| distance(pixel) + normal(rng)).collect();
    let grey: Vec<_> = (0..3 * SHAPE.pixels()).map(|_| (128.0 + 2.0 * normal(rng)) as u8).collect();
    let image = Image {
        depth_map: Some(View::packed(&depths, SHAPE, 1)),
        ..Image::new(&grey, SHAPE, Format::Rgb)
    };
    assert_finds(&thing, &image, 150);
    let weighted = |depth_weight| {
        try_segment(&Image { depth_weight, ..image }, &Options::new(9), rng).map(drop)
    };
    assert_eq!([3.0, -1.0].map(weighted), [Ok(()), Err(Status::DepthWeight.into())]);
}

#[test]
fn a_slanted_floor_is_one_surface() {
    let depths = draw(SHAPE, |[x, y, _]| 1.0 / (0.1 + 0.001 * x as f32 + 0.008 * y as f32));
    let grey = vec![90_u8; SHAPE.pixels()];
    let (image, options) = (Image::plain(&grey, SHAPE, 1), Options::new(100));
    let with_depth = Image { depth_map: Some(View::packed(&depths, SHAPE, 1)), ..image };
    assert!(labels(&with_depth, &options) == labels(&image, &options));
}
