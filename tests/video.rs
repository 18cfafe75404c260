//! Labels that are carried from frame to frame.

mod common;

use common::{
    CONTENTS, MASK_KINDS, assert_regions, draw, mask, on_threads, patches, picture, piece_areas,
    try_segment,
};
use fastrand::Rng;
use superpix::{
    Execution, Format, Image, Method, Options, Segmentation, Shape, Status, Vectors, View, video,
};

const SHAPE: Shape = Shape::image(320, 240);

struct Sequence {
    state: Vec<u8>,
    renewed: Vec<u8>,
}

impl Sequence {
    fn new(image: &Image<'_>, options: &Options<'_>) -> Self {
        Self {
            state: vec![0; video::state_size(image, options).unwrap()],
            renewed: vec![9; options.count],
        }
    }

    fn next(&mut self, image: &Image<'_>, options: &Options<'_>) -> superpix::Result<Segmentation> {
        let mut workspace = vec![fastrand::u8(..); video::workspace_size(image, options)?];
        let mut labels = vec![-7; image.shape.pixels()];
        let renewed = Some(&mut self.renewed[..]);
        let count = video::segment_frame(
            image,
            options,
            &mut workspace,
            &mut self.state,
            &mut labels,
            renewed,
        )?;
        Ok(Segmentation { labels, count })
    }

    fn renewed_share(&self) -> f64 {
        self.renewed.iter().map(|&flag| f64::from(flag)).sum::<f64>() / self.renewed.len() as f64
    }
}

/// Patches with a texture of waves, larger than a frame.
fn scene(seed: u64) -> (Shape, Vec<[u8; 3]>) {
    let (rng, shape) = (&mut Rng::with_seed(seed), Shape::image(420, 300));
    let looks: Vec<_> = (0..60)
        .map(|_| ([0; 3].map(|_| 40.0 + 170.0 * rng.f32()), rng.f32() - 0.5, rng.f32() - 0.5))
        .collect();
    let patch = patches(shape, looks.len(), rng);
    (
        shape,
        draw(shape, |[x, y, _]| {
            let (colour, across, down) = looks[patch[y * shape.width + x]];
            let wave =
                14.0 * (0.4 * across * x as f32).sin() + 14.0 * (0.4 * down * y as f32).cos();
            colour.map(|value| (value + wave) as u8)
        }),
    )
}

/// The frame at an offset, with noise of sigma 2.
fn film(
    (shape, pixels): &(Shape, Vec<[u8; 3]>),
    [left, top]: [usize; 2],
    rng: &mut Rng,
) -> Vec<u8> {
    let noisy = |[x, y, _]: [usize; 3]| {
        pixels[(y + top) * shape.width + x + left].map(|value| value + rng.u8(..7) - 3)
    };
    draw(SHAPE, noisy).into_flattened()
}

fn rgb(frame: &[u8]) -> Image<'_> {
    Image::new(frame, SHAPE, Format::Rgb)
}

fn agreement(earlier: &[i32], later: &[i32], [dx, dy]: [usize; 2]) -> f64 {
    let overlap = Shape::image(SHAPE.width - dx, SHAPE.height - dy);
    let same = draw(overlap, |[x, y, _]| {
        earlier[(y + dy) * SHAPE.width + x + dx] == later[y * SHAPE.width + x]
    });
    same.iter().filter(|&&same| same).count() as f64 / same.len() as f64
}

#[test]
fn a_still_scene_keeps_its_labels_and_a_cut_renews_them() {
    let (rng, first, second) = (&mut Rng::with_seed(0), scene(1), scene(2));
    for method in [Method::Fast, Method::Accurate] {
        let options = Options::new(150).with_method(method);
        let frame = film(&first, [0, 0], rng);
        let mut sequence = Sequence::new(&rgb(&frame), &options);
        let start = sequence.next(&rgb(&frame), &options).unwrap();
        assert!(start == try_segment(&rgb(&frame), &options, rng).unwrap());
        assert_eq!(sequence.renewed_share(), 1.0);
        for _ in 0..6 {
            let later = sequence.next(&rgb(&film(&first, [0, 0], rng)), &options).unwrap();
            let kept = agreement(&start.labels, &later.labels, [0, 0]);
            let renewed = sequence.renewed_share();
            assert!(kept >= 0.95 && renewed < 0.02, "{method:?} kept {kept}, renewed {renewed}");
        }
        let frame = film(&second, [0, 0], rng);
        assert!(sequence.next(&rgb(&frame), &options) == try_segment(&rgb(&frame), &options, rng));
        assert_eq!(sequence.renewed_share(), 1.0);
    }
}

#[test]
fn labels_follow_a_pan() {
    let rng = &mut Rng::with_seed(0);
    let scene = scene(3);
    let options = Options::new(150);
    let frames: Vec<_> = (0..10).map(|time| film(&scene, [7 * time, 3 * time], rng)).collect();
    let mut sequence = Sequence::new(&rgb(&frames[0]), &options);
    let results: Vec<_> =
        frames.iter().map(|frame| sequence.next(&rgb(frame), &options).unwrap().labels).collect();
    for pair in results.windows(2) {
        let followed = agreement(&pair[0], &pair[1], [7, 3]);
        let stayed = agreement(&pair[0], &pair[1], [0, 0]);
        assert!(
            followed > 0.75 && followed > stayed + 0.15,
            "{followed} followed, {stayed} stayed"
        );
    }
}

#[test]
fn the_scale_holds_when_a_bright_object_enters() {
    let rng = &mut Rng::with_seed(0);
    let scene = scene(4);
    let options = Options::new(150);
    let mut grey: Vec<u16> =
        film(&scene, [0, 0], rng).chunks(3).map(|pixel| 16 * u16::from(pixel[1])).collect();
    let mut sequence = Sequence::new(&Image::plain(&grey, SHAPE, 1), &options);
    let before = sequence.next(&Image::plain(&grey, SHAPE, 1), &options).unwrap();
    grey[..4 * SHAPE.width].fill(9000);
    let after = sequence.next(&Image::plain(&grey, SHAPE, 1), &options).unwrap();
    assert!(agreement(&before.labels, &after.labels, [0, 0]) > 0.93);
}

#[test]
fn the_promises_hold_through_random_sequences_and_a_damaged_state() {
    for seed in 0..200 {
        println!("case {seed}");
        let rng = &mut Rng::with_seed(seed);
        let shape = Shape::volume(
            rng.usize(1..90),
            rng.usize(1..60),
            if seed % 5 == 0 { rng.usize(2..9) } else { 1 },
        );
        let (channels, masked) = ([1, 3, 6][rng.usize(..3)], rng.bool());
        let method = if seed % 7 == 0 { Method::Accurate } else { Method::Fast };
        let options =
            Options::new(1 + shape.pixels() / [1, 3, 20, 150][rng.usize(..4)]).with_method(method);
        let execution = Execution {
            threads: 3,
            parallel_for: Some(&on_threads),
            vectors: Vectors::ALL[rng.usize(..4)],
            progress: None,
        };
        let mut pixels = picture(CONTENTS[rng.usize(..7)], shape, channels, rng);
        let mut valid = vec![1; shape.pixels()];
        let mut sequence = None;
        for _ in 0..6 {
            match rng.usize(..5) {
                0 => pixels = picture(CONTENTS[rng.usize(..7)], shape, channels, rng),
                1 => pixels.rotate_left(channels * rng.usize(..shape.pixels().min(5))),
                2 => pixels[..rng.usize(..=shape.pixels()) / 3 * channels].fill(rng.u8(..)),
                3 if masked => valid = mask(rng.usize(..MASK_KINDS), shape, rng),
                _ => {}
            }
            let image = Image {
                mask: masked.then(|| View::packed(&valid, shape, 1)),
                ..Image::plain(&pixels, shape, channels)
            };
            let sequence = sequence.get_or_insert_with(|| Sequence::new(&image, &options));
            if rng.usize(..6) == 0 {
                (0..40).for_each(|_| {
                    let at = rng.usize(28..sequence.state.len());
                    sequence.state[at] = rng.u8(..);
                });
            }
            let mut twin =
                Sequence { state: sequence.state.clone(), renewed: vec![0; options.count] };
            let result = sequence.next(&image, &options);
            if piece_areas(&valid, 0, shape).len() > options.count {
                assert!(result.is_err() && twin.state == sequence.state);
                continue;
            }
            let regions = result.as_ref().unwrap();
            assert_regions(regions, shape, Some(&valid), options.count);
            common::assert_floor(regions, shape, common::default_floor(regions));
            assert!(
                twin.next(&image, &Options { execution, ..options }) == result
                    && twin.state == sequence.state
            );
        }
    }
}

#[test]
fn another_sequences_state_and_other_methods_are_refused() {
    let (frame, options) = (vec![5; SHAPE.pixels() * 3], Options::new(100));
    let mut sequence = Sequence::new(&rgb(&frame), &options);
    sequence.next(&rgb(&frame), &options).unwrap();
    let mut status = |image, options| sequence.next(&image, &options).unwrap_err().status;
    assert_eq!(status(Image::new(&frame, SHAPE, Format::Bgr), options), Status::Sequence);
    assert_eq!(status(rgb(&frame), Options::new(99)), Status::Sequence);
    assert_eq!(status(rgb(&frame), options.with_method(Method::Ergc)), Status::WrongMethod);
}

#[test]
fn a_cut_is_seen_in_the_dark() {
    let rng = &mut Rng::with_seed(0);
    let dark = |seed| film(&scene(seed), [0, 0], rng).iter().map(|value| value / 16).collect();
    let frames: Vec<Vec<u8>> = (5..8).map(dark).collect();
    for method in [Method::Fast, Method::Accurate] {
        let options = Options::new(150).with_method(method);
        let mut sequence = Sequence::new(&rgb(&frames[0]), &options);
        for frame in &frames {
            sequence.next(&rgb(frame), &options).unwrap();
            assert_eq!(sequence.renewed_share(), 1.0);
        }
    }
}

#[test]
fn areas_stay_even_over_flat_ground_as_a_mask_comes_moves_and_goes() {
    for method in [Method::Fast, Method::Accurate] {
        let options = Options::new(150).with_method(method);
        let mut sequence = Sequence::new(&rgb(&[]), &options);
        for time in 0..70 {
            let in_box =
                |[x, y, _]: [usize; 3]| (2 * time..2 * time + 60).contains(&x) && y / 80 == 1;
            let frame = draw(SHAPE, |at| if in_box(at) { [200, 30, 30] } else { [255; 3] })
                .into_flattened();
            let mask = draw(SHAPE, |[x, y, _]| {
                u8::from((x as f32 - 3.0 * time as f32).hypot(y as f32 - 120.0) < 70.0)
            });
            let mask = (25..60).contains(&time).then(|| View::packed(&mask, SHAPE, 1));
            let result = sequence.next(&Image { mask, ..rgb(&frame) }, &options).unwrap();
            assert_eq!(result.count, 150);
            common::assert_even(&result, SHAPE);
        }
    }
}

#[test]
fn a_frame_without_depth_renews_no_labels() {
    let (rng, scene, options) = (&mut Rng::with_seed(0), scene(8), Options::new(150));
    let steps = draw(SHAPE, |[x, y, _]| 1000 + 300 * ((x / 37 + y / 29) % 3) as u16);
    let holes = vec![0_u16; SHAPE.pixels()];
    let mut sequence = Sequence::new(&rgb(&[]), &options);
    for (time, depths) in [&steps, &holes, &steps].into_iter().enumerate() {
        let frame = film(&scene, [0, 0], rng);
        let image = Image { depth_map: Some(View::packed(depths, SHAPE, 1)), ..rgb(&frame) };
        sequence.next(&image, &options).unwrap();
        assert!(time == 0 || sequence.renewed_share() < 0.05, "{}", sequence.renewed_share());
    }
}
