//! Sample types, layouts, formats, scales, masks and depth maps.

mod common;

use common::{
    Content, MASK_KINDS, METHODS, accuracy, assert_regions, draw, mask, patches, picture,
    piece_areas, try_segment,
};
use fastrand::Rng;
use superpix::{Element, Format, Image, Options, Shape, Status, Strides, Vectors, View};

const SHAPE: Shape = Shape::image(282, 66);

fn labels(image: &Image<'_>) -> Vec<i32> {
    let mut results = Vectors::ALL.map(|vectors| {
        let mut options = Options::new(60);
        options.execution.vectors = vectors;
        try_segment(image, &options, &mut Rng::new()).unwrap().labels
    });
    assert!(
        results.iter().all(|labels| *labels == results[0]),
        "vector levels differ on {image:?}"
    );
    std::mem::take(&mut results[0])
}

/// Lays interleaved samples out anew at an odd address, with `gaps` bytes after each axis and any
/// of them reversed. `order` runs from the fastest axis to the slowest; 3 is the channel.
fn lay_out<T: Element>(
    samples: &[T],
    shape: Shape,
    order: [usize; 4],
    gaps: [usize; 4],
    reversed: [bool; 4],
) -> (Vec<u8>, usize, Strides) {
    let channels = samples.len() / shape.pixels();
    let lengths = [shape.width, shape.height, shape.depth, channels];
    let mut strides = [0; 4];
    let mut size = size_of::<T>();
    let mut origin = 1;
    for axis in order {
        strides[axis] = if reversed[axis] { -(size as isize) } else { size as isize };
        origin += usize::from(reversed[axis]) * size * (lengths[axis] - 1);
        size = size * lengths[axis] + gaps[axis];
    }
    let mut bytes = vec![0xff; 1 + size];
    for (index, sample) in samples.iter().enumerate() {
        let [x, y, z] = common::position(shape, index / channels);
        let offset: isize = [x, y, z, index % channels]
            .iter()
            .zip(strides)
            .map(|(&at, stride)| at as isize * stride)
            .sum();
        bytes[origin.wrapping_add_signed(offset)..][..size_of::<T>()]
            .copy_from_slice(bytemuck::bytes_of(sample));
    }
    (bytes, origin, Strides { x: strides[0], y: strides[1], z: strides[2], channel: strides[3] })
}

fn check_layouts<T: Element>(convert: fn(u8) -> T) {
    let rng = &mut Rng::with_seed(0);
    for (shape, channels, format) in [
        (SHAPE, 3, Format::Rgb),
        (SHAPE, 1, Format::Plain),
        (Shape::volume(37, 20, 9), 2, Format::Plain),
    ] {
        let samples: Vec<T> =
            picture(Content::Patches, shape, channels, rng).into_iter().map(convert).collect();
        let packed = Image { format, ..Image::plain(&samples, shape, channels) };
        let expected = labels(&packed);
        for _ in 0..8 {
            let mut order = [3, 0, 1, 2];
            rng.shuffle(&mut order[..rng.clone().usize(1..=4)]);
            let gaps = [0; 4].map(|_| rng.usize(..4) / 2);
            let reversed = [0; 4].map(|_| rng.bool());
            let (bytes, origin, strides) = lay_out(&samples, shape, order, gaps, reversed);
            let samples = View { bytes: &bytes, origin, sample: T::SAMPLE, strides };
            assert!(labels(&Image { samples, ..packed }) == expected, "{samples:?}");
        }
    }
}

#[test]
fn every_layout_of_the_same_pixels_gives_the_same_labels() {
    check_layouts(|value| value);
    check_layouts(|value| 257 * u16::from(value));
    check_layouts(|value| 9 * i16::from(value) - 1000);
    check_layouts(|value| f32::from(value) / 255.0);
    check_layouts(|value| f64::from(value) - 0.5);
}

#[test]
fn channel_orders_agree_and_alpha_is_ignored() {
    let rng = &mut Rng::with_seed(1);
    let rgb = picture(Content::Patches, SHAPE, 3, rng);
    let expected = labels(&Image::new(&rgb, SHAPE, Format::Rgb));
    let orders: [(_, &[usize]); 5] = [
        (Format::Bgr, &[2, 1, 0]),
        (Format::Rgba, &[0, 1, 2, 3]),
        (Format::Bgra, &[2, 1, 0, 3]),
        (Format::Argb, &[3, 0, 1, 2]),
        (Format::Abgr, &[3, 2, 1, 0]),
    ];
    for (format, order) in orders {
        let pixels: Vec<u8> = rgb
            .chunks(3)
            .flat_map(|pixel| {
                order.iter().map(|&c| pixel.get(c).copied().unwrap_or_else(|| fastrand::u8(..)))
            })
            .collect();
        assert!(labels(&Image::new(&pixels, SHAPE, format)) == expected, "{format:?}");
    }
}

#[test]
fn camera_formats_agree_with_each_other_and_find_edges_in_chroma_alone() {
    let rng = &mut Rng::with_seed(2);
    let half = Shape::image(SHAPE.width / 2, SHAPE.height / 2);
    let patch = patches(half, 6, rng);
    let [u, v] = [[60, 128, 200, 60, 128, 200], [70, 70, 70, 190, 190, 190]]
        .map(|values: [u8; 6]| patch.iter().map(|&patch| values[patch]).collect::<Vec<_>>());
    let luma: Vec<u8> = (0..SHAPE.pixels()).map(|_| rng.u8(120..124)).collect();
    let woven =
        |a: &[u8], b: &[u8]| a.iter().zip(b).flat_map(|(&a, &b)| [a, b]).collect::<Vec<_>>();
    let chroma = draw(SHAPE, |[x, y, _]| [&u, &v][x % 2][y / 2 * half.width + x / 2]);
    let expected = labels(&Image::new(&[&luma[..], &u, &v].concat(), SHAPE, Format::I420));
    assert!(
        accuracy(&expected, &draw(SHAPE, |[x, y, _]| patch[y / 2 * half.width + x / 2])) > 0.995
    );
    for (format, frame) in [
        (Format::Nv12, [luma.clone(), woven(&u, &v)].concat()),
        (Format::Nv21, [luma.clone(), woven(&v, &u)].concat()),
        (Format::Yuyv, woven(&luma, &chroma)),
        (Format::Uyvy, woven(&chroma, &luma)),
    ] {
        assert!(labels(&Image::new(&frame, SHAPE, format)) == expected, "{format:?}");
    }
    let wide: Vec<_> =
        [luma.clone(), woven(&u, &v)].concat().iter().map(|&value| u16::from(value) << 8).collect();
    assert!(labels(&Image::new(&wide, SHAPE, Format::P010)) == expected);

    // With the full range, luma under 16 is not black.
    let dark = draw(SHAPE, |[x, y, _]| 3 * patch[y / 2 * half.width + x / 2] as u8);
    let (grey, planar) = (vec![128; dark.len()], [&dark[..], &vec![128; dark.len() / 2]].concat());
    let expected = labels(&Image::new(&planar, SHAPE, Format::I420Full));
    assert!(accuracy(&expected, &dark.iter().map(|&luma| luma.into()).collect::<Vec<_>>()) > 0.995);
    for (format, frame) in [
        (Format::Nv12Full, planar.clone()),
        (Format::Nv21Full, planar),
        (Format::YuyvFull, woven(&dark, &grey)),
        (Format::UyvyFull, woven(&grey, &dark)),
    ] {
        assert!(labels(&Image::new(&frame, SHAPE, format)) == expected, "{format:?}");
    }
    let odd = Shape::image(67, 33);
    let result = try_segment(
        &Image::new(&vec![128_u8; 67 * 33 + 68 * 17], odd, Format::Rgb),
        &Options::new(9),
        rng,
    );
    assert_eq!(result.unwrap_err().status, Status::Strides);
    let frame = picture(Content::Noise, Shape::image(68, 50), 1, rng);
    assert_regions(
        &try_segment(&Image::new(&frame, odd, Format::Nv12), &Options::new(9), rng).unwrap(),
        odd,
        None,
        9,
    );
}

#[test]
fn rgb565_and_lab_equal_the_same_colours_in_other_forms() {
    let patch = patches(SHAPE, 8, &mut Rng::with_seed(3));
    let rgb: Vec<u8> = patch
        .iter()
        .flat_map(|patch| [4, 2, 1].map(|bit| if patch & bit != 0 { 255 } else { 0 }))
        .collect();
    let packed: Vec<u16> = patch
        .iter()
        .map(|&patch| {
            [0xf800, 0x07e0, 0x001f]
                .iter()
                .zip([4, 2, 1])
                .map(|(bits, bit)| bits * u16::from(patch & bit != 0))
                .sum()
        })
        .collect();
    assert!(
        labels(&Image::new(&packed, SHAPE, Format::Rgb565))
            == labels(&Image::new(&rgb, SHAPE, Format::Rgb))
    );

    let lab: Vec<f32> = patch
        .iter()
        .flat_map(|&patch| [20.0 * (patch % 4) as f32, 30.0 * (patch / 4) as f32, -17.0])
        .collect();
    let bytes: Vec<u8> = lab
        .chunks(3)
        .flat_map(|lab| [(2.55 * lab[0]).round(), lab[1] + 128.0, lab[2] + 128.0])
        .map(|value| value as u8)
        .collect();
    let from_floats = labels(&Image::new(&lab, SHAPE, Format::Lab));
    assert!(
        accuracy(&from_floats, &patch) > 0.995
            && from_floats == labels(&Image::new(&bytes, SHAPE, Format::Lab))
    );
}

#[test]
fn any_of_many_channels_can_hold_the_edge_and_weights_choose() {
    let rng = &mut Rng::with_seed(4);
    let truth = draw(SHAPE, |[x, y, _]| usize::from(x + 3 * y > 250));
    for (channels, telling) in [(2, 1), (5, 4), (256, 131)] {
        let values: Vec<f32> = (0..SHAPE.pixels() * channels)
            .map(
                |index| {
                    if index % channels == telling { truth[index / channels] as f32 } else { 7.0 }
                },
            )
            .collect();
        let image = Image::plain(&values, SHAPE, channels);
        assert!(accuracy(&labels(&image), &truth) > 0.998, "{channels} channels");
    }
    let values: Vec<u8> = truth.iter().flat_map(|&side| [rng.u8(..), 200 * side as u8]).collect();
    let weighted = |weights: &[f32]| {
        accuracy(
            &labels(&Image { weights: Some(weights), ..Image::plain(&values, SHAPE, 2) }),
            &truth,
        )
    };
    assert!(weighted(&[0.0, 3.0]) > 0.998 && weighted(&[3.0, 0.0]) < 0.99);
}

#[test]
fn outliers_flatten_nothing_and_small_objects_keep_their_borders() {
    let (rng, shape) = (&mut Rng::with_seed(5), Shape::image(300, 300));
    let run = |values: &[f32], range| {
        try_segment(
            &Image { range, ..Image::plain(values, shape, 1) },
            &Options::new(300),
            &mut Rng::new(),
        )
        .unwrap()
        .labels
    };
    let truth = patches(shape, 8, rng);
    let mut values: Vec<f32> = truth.iter().map(|&patch| 10.0 * patch as f32 + rng.f32()).collect();
    assert!(accuracy(&run(&values, Some([0.0, 1e6])), &truth) < 0.99);
    (0..30).for_each(|_| values[rng.usize(..shape.pixels())] = 1e30);
    (0..900).for_each(|index| values[(100 + index / 30) * 300 + 50 + index % 30] = 30_000.0);
    assert!(accuracy(&run(&values, None), &truth) > 0.995);

    // A disc of 0.1% of the field, with and without noise, beside a hot pixel.
    let disc =
        draw(shape, |[x, y, _]| usize::from((x as f32 - 141.3).hypot(y as f32 - 170.6) < 5.4));
    for noise in [0.0, 1.0] {
        let mut values: Vec<f32> =
            disc.iter().map(|&inside| 500.0 + 20.0 * inside as f32 + noise * rng.f32()).collect();
        values[777] = 60_000.0;
        let wrong = (1.0 - accuracy(&run(&values, None), &disc)) * shape.pixels() as f64;
        assert!(wrong < 5.0, "{wrong} pixels of 90 are wrong with noise {noise}");
    }
}

#[test]
fn a_small_object_stands_out_in_float_colour() {
    let (rng, shape) = (&mut Rng::with_seed(9), Shape::image(300, 300));
    let disc =
        draw(shape, |[x, y, _]| usize::from((x as f32 - 141.3).hypot(y as f32 - 170.6) < 5.4));
    let looks = [
        [[0.2, 0.4, 0.6], [0.2, 0.4, 0.9]],
        [[0.5; 3], [0.6; 3]],
        [[1000.0; 3], [999.8; 3]],
        [[-0.5; 3], [-0.5, -0.7, -0.5]],
    ];
    for (colours, noise) in looks.into_iter().flat_map(|colours| [(colours, 0.0), (colours, 0.01)])
    {
        let values: Vec<f32> = disc
            .iter()
            .flat_map(|&inside| colours[inside])
            .map(|value: f32| value + noise * rng.f32())
            .collect();
        let labels = try_segment(&Image::new(&values, shape, Format::Rgb), &Options::new(300), rng)
            .unwrap()
            .labels;
        let wrong = (1.0 - accuracy(&labels, &disc)) * shape.pixels() as f64;
        assert!(wrong < 9.0, "{wrong} pixels of 90 are wrong for {colours:?} with noise {noise}");
    }
}

#[test]
fn values_outside_a_mask_have_no_effect_and_nan_inside_is_refused() {
    let (rng, shape) = (&mut Rng::with_seed(6), Shape::image(70, 50));
    for (kind, method) in (0..MASK_KINDS).flat_map(|kind| METHODS.map(|method| (kind, method))) {
        let valid = mask(kind, shape, rng);
        let pixels = picture(Content::Patches, shape, 3, rng);
        let options = Options::new(piece_areas(&valid, 0, shape).len() + 12).with_method(method);
        let mut run = |outside: f32, inside: Option<usize>| {
            let mut values: Vec<f32> = pixels
                .iter()
                .enumerate()
                .map(|(index, &value)| if valid[index / 3] == 0 { outside } else { value.into() })
                .collect();
            inside.into_iter().for_each(|pixel| values[3 * pixel + 1] = outside);
            try_segment(
                &Image {
                    mask: Some(View::packed(&valid, shape, 1)),
                    ..Image::new(&values, shape, Format::Rgb)
                },
                &options,
                rng,
            )
        };
        let result = run(0.0, None).unwrap();
        assert_regions(&result, shape, Some(&valid), options.count);
        for outside in [f32::NAN, f32::NEG_INFINITY] {
            assert!(run(outside, None).unwrap() == result, "mask {kind}, {method:?}");
            if let Some(pixel) = valid.iter().rposition(|&valid| valid != 0) {
                assert_eq!(run(outside, Some(pixel)).unwrap_err().status, Status::NotFinite);
            }
        }
    }
}

#[test]
fn regions_spread_over_the_mask_and_specks_can_be_left_out() {
    let (rng, shape) = (&mut Rng::with_seed(7), Shape::image(400, 300));
    let body = draw(shape, |[x, y, _]| u8::from((x as f32 - 90.0).hypot(y as f32 - 80.0) < 60.0));
    let speckled =
        draw(shape, |[x, y, _]| body[y * 400 + x] | u8::from(x > 200 && x % 9 < 2 && y % 7 == 0));
    let pixels = vec![50_u8; shape.pixels()];
    let image =
        Image { mask: Some(View::packed(&speckled, shape, 1)), ..Image::plain(&pixels, shape, 1) };
    let error = try_segment(&image, &Options::new(50), rng).unwrap_err();
    assert!(error.status == Status::TooManyPieces && error.to_string().contains("min_island_area"));
    let result =
        try_segment(&image, &Options { min_island_area: 3, ..Options::new(50) }, rng).unwrap();
    assert_regions(&result, shape, Some(&body), 50);
    let areas = piece_areas(&result.labels, -1, shape);
    let mean = areas.iter().sum::<usize>() / 50;
    assert!(areas.iter().all(|area| (mean / 10..=4 * mean).contains(area)), "{areas:?}");
}

#[test]
fn depth_separates_what_colour_does_not_and_holes_leave_it_to_colour() {
    let rng = &mut Rng::with_seed(8);
    let [near, red] = [
        draw(SHAPE, |[x, y, _]| usize::from(x + y < 90)),
        draw(SHAPE, |[x, y, _]| usize::from(x > 2 * y + 150)),
    ];
    let pixels: Vec<u8> = red
        .iter()
        .flat_map(|&red| [90 + 80 * red as u8, 90, 90])
        .map(|value| value + rng.u8(..3))
        .collect();
    let colour = Image::new(&pixels, SHAPE, Format::Rgb);
    let with_depth = |depths: &[f32]| {
        labels(&Image { depth_map: Some(View::packed(depths, SHAPE, 1)), ..colour })
    };
    let hole = draw(SHAPE, |[x, y, _]| x > 140 && y > 9 && (x / 11 + y / 7) % 3 > 0);
    let depths = |missing: f32| {
        (0..SHAPE.pixels())
            .map(|pixel| if hole[pixel] { missing } else { 3.0 - near[pixel] as f32 })
            .collect::<Vec<_>>()
    };
    let result = with_depth(&depths(0.0));
    assert!(
        accuracy(&result, &near) > 0.998
            && accuracy(&result, &red) > 0.998
            && accuracy(&labels(&colour), &near) < 0.998
    );
    assert!(result == with_depth(&depths(f32::NAN)) && result == with_depth(&depths(3.0)));
    let nothing = with_depth(&vec![0.0; SHAPE.pixels()]);
    let flat = with_depth(&vec![2.0; SHAPE.pixels()]);
    assert!(accuracy(&nothing, &red) > 0.998 && accuracy(&flat, &red) > 0.998);
}
