//! A scale that chunks share, and segmenting chosen regions again.

mod common;

use common::*;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use superpix::{Element, Error, Format, Image, Method, Options, Shape, Status, View};

fn surveyed(chunks: &[Image<'_>]) -> Vec<u8> {
    let mut scale = vec![0; superpix::scale_size(&chunks[0]).unwrap()];
    for chunk in chunks {
        let mut workspace = vec![0xa5; superpix::survey_workspace_size(chunk).unwrap()];
        superpix::survey(chunk, &mut workspace, &mut scale).unwrap();
    }
    scale
}

fn labels_of(image: &Image<'_>, scale: Option<&[u8]>) -> Vec<i32> {
    superpix::segment(&Image { scale, ..*image }, &Options::new(30)).unwrap().labels
}

const CHUNK: Shape = Shape::image(96, 80);

fn grey<T: Element>(samples: &[T]) -> Image<'_> {
    Image::plain(samples, CHUNK, 1)
}

#[test]
fn a_shared_scale_keeps_faint_patches_faint() {
    let rng = &mut Rng::with_seed(1);
    let truth = patches(CHUNK, 9, rng);
    let faint: Vec<f32> = truth.iter().map(|&patch| 500.0 + 1e-3 * patch as f32).collect();
    let loud: Vec<f32> = (0..CHUNK.pixels()).map(|_| 1000.0 * rng.f32()).collect();
    let scale = surveyed(&[grey(&faint), grey(&loud), grey(&loud)]);

    assert!(accuracy(&labels_of(&grey(&faint), None), &truth) > 0.97);
    let flat = vec![500.0_f32; CHUNK.pixels()];
    assert!(labels_of(&grey(&faint), Some(&scale)) == labels_of(&grey(&flat), Some(&scale)));
}

#[test]
fn a_survey_serves_every_format_as_the_image_itself_does() {
    let rng = &mut Rng::with_seed(2);
    let truth = patches(CHUNK, 9, rng);
    let colour = |index: usize| (3 + truth[index / 3] * (1 + index % 3) % 11 * 3) as u8;
    let dark: Vec<u8> = (0..3 * CHUNK.pixels()).map(colour).collect();
    let wide: Vec<u16> = dark.iter().map(|&value| 9000 + 7 * u16::from(value)).collect();
    let tiny: Vec<f64> = dark.iter().map(|&value| 1e-20 * f64::from(value)).collect();
    let mut frame: Vec<u8> = truth.iter().map(|&patch| 18 + 3 * patch as u8).collect();
    frame.resize(CHUNK.pixels() * 3 / 2, 128);
    for image in [
        Image::new(&dark, CHUNK, Format::Bgr),
        Image::new(&wide, CHUNK, Format::Rgb),
        Image::plain(&tiny, CHUNK, 3),
        Image::new(&frame, CHUNK, Format::Nv12),
    ] {
        let shared = accuracy(&labels_of(&image, Some(&surveyed(&[image]))), &truth);
        assert!(shared > accuracy(&labels_of(&image, None), &truth) - 0.01, "{image:?}: {shared}");
    }
}

#[test]
fn masked_values_play_no_part_in_a_scale() {
    let rng = &mut Rng::with_seed(3);
    let (pixels, valid) = (picture(Content::Patches, CHUNK, 1, rng), mask(1, CHUNK, rng));
    let filled = |fill: f32| -> Vec<f32> {
        pixels
            .iter()
            .zip(&valid)
            .map(|(&v, &valid)| if valid > 0 { v.into() } else { fill })
            .collect()
    };
    let (with_nan, with_fill, nothing) = (filled(f32::NAN), filled(-1e30), vec![0_u8; valid.len()]);
    let masked = |mask| Image { mask: Some(View::packed(mask, CHUNK, 1)), ..grey(&with_fill) };
    let scale = surveyed(&[Image { nodata: Some(f64::NAN), ..grey(&with_nan) }]);
    assert!(scale == surveyed(&[masked(&nothing), masked(&valid), masked(&nothing)]));
}

/// The share of a scale's bytes that have a value.
fn share_of(scale: &[u8], value: u8) -> f64 {
    scale.iter().filter(|&&byte| byte == value).count() as f64 / scale.len() as f64
}

#[test]
fn chunks_count_by_their_pixels_in_any_tree_of_merges() {
    let levels: Vec<_> = (1..=16).map(|level| vec![level * 10_u8; CHUNK.pixels()]).collect();
    let chunks: Vec<_> = levels.iter().map(|level| grey(level)).collect();
    let mut scales: Vec<_> = chunks.chunks(1).map(surveyed).collect();
    while scales.len() > 1 {
        let merge = |pair: &mut [Vec<u8>]| {
            let mut merged = std::mem::take(&mut pair[0]);
            superpix::merge_scales(&mut merged, &pair[1]).unwrap();
            merged
        };
        scales = scales.chunks_mut(2).map(merge).collect();
    }
    for scale in [&scales[0], &surveyed(&chunks)] {
        assert!((1..=16).all(|level| (share_of(scale, level * 10) * 16.0 - 1.0).abs() < 0.3));
    }
    let quarter = Image::plain(&levels[1], Shape::image(48, 40), 1);
    assert!((share_of(&surveyed(&[quarter, chunks[0]]), 20) - 0.2).abs() < 0.03);
}

#[test]
fn a_survey_sees_one_small_object_among_many_empty_chunks() {
    let truth = draw(CHUNK, |[x, y, _]| match (x, y) {
        (40..47, 30..44) => 1,
        (47..54, 30..44) => 2,
        _ => 0,
    });
    let (object, empty): (Vec<u16>, _) =
        (truth.iter().map(|&part| 900 * part as u16).collect(), vec![0_u16; CHUNK.pixels()]);
    let mut chunks = vec![grey(&empty); 2000];
    chunks[700] = grey(&object);
    assert!(accuracy(&labels_of(&chunks[700], Some(&surveyed(&chunks))), &truth) > 0.999);
}

#[test]
fn an_alpha_is_ignored_only_if_it_is_constant_in_all_chunks() {
    let [black, clear] = [255, 0].map(|alpha| [0_u8, 0, 0, alpha].repeat(CHUNK.pixels()));
    let [black, clear] = [&black, &clear]
        .map(|pixels| Image { nodata: Some(0.0), ..Image::new(pixels, CHUNK, Format::RgbExtra) });
    assert_eq!(labels_of(&black, Some(&surveyed(&[black, black])))[0], -1);
    assert_eq!(labels_of(&black, Some(&surveyed(&[black, clear])))[0], 0);
}

#[test]
fn a_scale_of_another_kind_is_refused_and_left_alone() {
    let (bytes, words) = (vec![7_u8; CHUNK.pixels()], vec![7_u16; CHUNK.pixels()]);
    let (narrow, wide) = (surveyed(&[grey(&bytes)]), surveyed(&[grey(&words)]));
    let (mut scale, refused) = (wide.clone(), Err(Error::from(Status::Scale)));
    assert_eq!(superpix::survey(&grey(&bytes), &mut vec![0; 1 << 20], &mut scale), refused);
    assert_eq!(superpix::merge_scales(&mut scale, &narrow), refused);
    assert_eq!(superpix::merge_scales(&mut scale, &wide[..1000]), refused);
    assert!(scale == wide);
    for scale in [&wide[..], &narrow[..1000], &[]] {
        let image = Image { scale: Some(scale), ..grey(&bytes) };
        assert_eq!(superpix::segment(&image, &Options::new(4)).map(drop), refused);
    }
}

/// In a dirty, misaligned workspace of exactly the size asked for.
fn resegment(
    image: &Image<'_>,
    options: &Options<'_>,
    labels: &mut [i32],
    regions: &[i32],
) -> superpix::Result<usize> {
    let size = superpix::resegment_workspace_size(image, options, regions.len())?;
    superpix::resegment(image, options, &mut vec![0xa5; size + 3][3..], labels, regions)
}

fn areas(labels: &[i32]) -> BTreeMap<i32, usize> {
    let mut areas = BTreeMap::new();
    labels.iter().for_each(|&label| *areas.entry(label).or_default() += 1);
    areas
}

#[test]
fn resegmenting_keeps_the_count_the_labels_connectivity_and_the_least_area() {
    let mut declined = 0;
    for seed in 0..240 {
        println!("case {seed}");
        let (rng, method) = (&mut Rng::with_seed(seed), METHODS[seed as usize % 4]);
        let shape = match method != Method::Cuts && rng.usize(..3) == 0 {
            true => Shape::volume(rng.usize(1..20), rng.usize(1..16), rng.usize(2..12)),
            false => Shape::image(rng.usize(1..80), rng.usize(1..60)),
        };
        let channels = [1, 3, 5][rng.usize(..3)];
        let pixels = picture(CONTENTS[rng.usize(..CONTENTS.len())], shape, channels, rng);
        let valid = mask(rng.usize(..2 * MASK_KINDS), shape, rng);
        let mask = Some(View::packed(&valid, shape, 1));
        let image = Image { mask, ..Image::plain(&pixels, shape, channels) };
        let count = piece_areas(&valid, 0, shape).len() + 1 + shape.pixels() / rng.usize(4..200);
        let options = Options::new(count).with_method(method);
        let mut result = superpix::segment(&image, &options).unwrap();
        let (before, share) = (result.labels.clone(), rng.f32() * 1.2);
        let mut regions: Vec<_> = (0..result.count as i32).filter(|_| rng.f32() < share).collect();
        rng.shuffle(&mut regions);

        let redrawn = resegment(&image, &options, &mut result.labels, &regions).unwrap();
        assert_regions(&result, shape, Some(&valid), count);
        assert_floor(&result, shape, default_floor(&result));
        let chosen = BTreeSet::from_iter(regions);
        let stays = |(old, new)| old == new || chosen.contains(old) && chosen.contains(new);
        assert!(before.iter().zip(&result.labels).all(stays));
        declined += usize::from(redrawn != chosen.len());
    }
    assert!(declined < 5, "{declined}");
}

/// Squares of 16 pixels, with labels far apart.
fn squares() -> (Vec<i32>, Vec<i32>) {
    let labels = draw(CHUNK, |[x, y, _]| i32::MAX - 65_536 * (y / 16 * 6 + x / 16) as i32);
    let regions = areas(&labels).into_keys().collect();
    (labels, regions)
}

#[test]
fn resegmented_regions_follow_the_picture_and_labels_stay_near() {
    let truth = patches(CHUNK, 6, &mut Rng::with_seed(4));
    let pixels: Vec<u8> = truth.iter().map(|&patch| 40 * patch as u8).collect();
    for method in METHODS {
        let ((mut labels, regions), (before, _)) = (squares(), squares());
        let options = Options::with_region_size(16.0).with_method(method);
        assert_eq!(resegment(&grey(&pixels), &options, &mut labels, &regions), Ok(30));
        assert!(accuracy(&before, &truth) < 0.9 && accuracy(&labels, &truth) > 0.97, "{method:?}");
        assert!(areas(&labels).into_keys().eq(regions));
        let kept = before.iter().zip(&labels).filter(|(old, new)| old == new).count();
        assert!(kept > CHUNK.pixels() / 3, "{method:?}: {kept}");
    }
}

#[test]
fn a_stated_least_area_is_kept_even_where_the_method_cannot() {
    let pixels = picture(Content::Patches, CHUNK, 1, &mut Rng::with_seed(5));
    let (mut labels, regions) = squares();
    let options = Options { min_area: Some(256), ..Options::with_region_size(24.0) };
    assert_eq!(resegment(&grey(&pixels), &options, &mut labels, &regions), Ok(0));
    assert!(labels == squares().0);
    let options = Options { min_area: Some(150), ..options };
    assert_eq!(resegment(&grey(&pixels), &options, &mut labels, &regions), Ok(30));
    assert!(areas(&labels).into_values().all(|area| area >= 150));
}

#[test]
fn a_failed_resegmentation_changes_nothing() {
    let mut pixels = vec![1.0_f32; CHUNK.pixels()];
    let ((mut labels, regions), options) = (squares(), Options::new(30));
    let (first, last, nothing) = (labels[0], regions[0], vec![0_u8; CHUNK.pixels()]);
    labels[CHUNK.pixels() - 1] = first;
    let before = labels.clone();
    let mut status = |image: &Image<'_>, options: &Options<'_>, regions: &[i32]| {
        let status = resegment(image, options, &mut labels, regions).unwrap_err().status;
        assert!(labels == before);
        status
    };
    for regions in [&[last, last][..], &[last, 5], &[-1]] {
        assert_eq!(status(&grey(&pixels), &options, regions), Status::Regions);
    }
    let masked = Image { mask: Some(View::packed(&nothing, CHUNK, 1)), ..grey(&pixels) };
    assert_eq!(status(&masked, &options, &[last]), Status::Regions);
    assert_eq!(status(&grey(&pixels), &options, &[first]), Status::TooManyPieces);
    let shorter = Image::plain(&pixels, Shape::image(96, 79), 1);
    assert_eq!(status(&shorter, &options, &[last]), Status::Length);
    let mut cancelled = options;
    cancelled.execution.progress = Some(&|done| done < 0.5);
    assert_eq!(status(&grey(&pixels), &cancelled, &regions), Status::Cancelled);
    pixels[9] = f32::NAN;
    assert_eq!(status(&grey(&pixels), &options, &regions), Status::NotFinite);
}
