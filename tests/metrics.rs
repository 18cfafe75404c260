//! The metrics, against drawn cases and their plain definitions.

mod common;

use common::{draw, patches, position};
use fastrand::Rng;
use std::f64::consts::PI;
use superpix::analysis::{LabelMap, Values};
use superpix::metrics::{self, Agreement, Regularity};
use superpix::{Shape, Status, View};

const COUNT: usize = 8;

fn map(labels: &[i32], shape: Shape) -> LabelMap<'_> {
    LabelMap { labels, shape, count: COUNT }
}

fn agreement(shape: Shape, labels: &[i32], truth: &[i32], tolerance: usize) -> Agreement {
    let (regions, truth) = (&map(labels, shape), &map(truth, shape));
    let mut workspace = vec![0xa5; metrics::agreement_workspace_size(regions, truth).unwrap()];
    metrics::agreement(regions, truth, tolerance, &mut workspace).unwrap()
}

fn regularity(shape: Shape, labels: &[i32]) -> Regularity {
    let regions = &map(labels, shape);
    let mut workspace = vec![0xa5; metrics::regularity_workspace_size(regions).unwrap()];
    metrics::regularity(regions, &mut workspace).unwrap()
}

fn explained(labels: &[i32], samples: &[f64], channels: usize) -> superpix::Result<f64> {
    let regions = &map(labels, Shape::image(labels.len(), 1));
    let mut workspace = vec![0xa5; metrics::explained_variation_workspace_size(regions, channels)?];
    let samples = Values { view: View::packed(samples, regions.shape, channels), channels };
    metrics::explained_variation(regions, samples, &mut workspace)
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
}

#[test]
fn a_drawn_case_has_its_known_figures() {
    let shape = Shape::image(8, 1);
    let labels = [0, 0, 0, 0, 0, 0, 1, 1];
    let truth = [2, 2, 5, 5, 5, 5, 5, 5];
    let expected = Agreement {
        boundary_recall: 0.0,
        undersegmentation: 0.75,
        corrected_undersegmentation: 0.25,
        accuracy: 0.75,
        truth_boundary: 1,
    };
    assert_eq!(agreement(shape, &labels, &truth, 3), expected);
    assert_eq!(agreement(shape, &labels, &truth, 4).boundary_recall, 1.0);
    assert_eq!(agreement(shape, &labels, &truth, usize::MAX).boundary_recall, 1.0);
    let Regularity { contour_density, largest, smallest, regions, .. } = regularity(shape, &labels);
    assert_eq!((contour_density, largest, smallest, regions), (0.125, 1.5, 0.5, 2));
}

#[test]
fn squares_and_cubes_have_their_known_compactness() {
    for (shape, expected) in [(Shape::image(6, 6), PI / 4.0), (Shape::volume(6, 6, 6), PI / 6.0)] {
        let labels = draw(shape, |[x, y, z]| (x / 3 + y / 3 * 2 + z / 3 * 4) as i32);
        assert_close(regularity(shape, &labels).compactness, expected);
    }
}

#[test]
fn random_maps_follow_the_definitions() {
    for case in 0..120 {
        let rng = &mut Rng::with_seed(case);
        let shape = Shape::volume(rng.usize(1..14), rng.usize(1..12), [1, 1, 2, 5][rng.usize(..4)]);
        let [labels, truth] = [(); 2].map(|()| -> Vec<i32> {
            patches(shape, COUNT, rng)
                .iter()
                .map(|&patch| patch as i32 - (case % 2) as i32)
                .collect()
        });
        let (tolerance, pixels) = (rng.usize(..3), || 0..shape.pixels());
        let gaps = |a, b| {
            [0, 1, 2].map(|axis| position(shape, a)[axis].abs_diff(position(shape, b)[axis]))
        };
        let touching = |a: usize| pixels().filter(move |&b| gaps(a, b).iter().sum::<usize>() == 1);
        let boundary = |map: &[i32]| -> Vec<usize> {
            let differs = |a: usize, b: usize| b > a && map[a] != map[b] && map[a].min(map[b]) >= 0;
            pixels().filter(|&a| touching(a).any(|b| differs(a, b))).collect()
        };
        let (outline, mut wanted) = (boundary(&labels), boundary(&truth));
        wanted.retain(|&pixel| labels[pixel] >= 0);
        let is_near =
            |&&a: &&usize| outline.iter().any(|&b| gaps(a, b).iter().all(|&gap| gap <= tolerance));

        let mut counted = 0;
        let mut matched = 0;
        let mut leaked = 0;
        let mut compactness = 0.0;
        for region in 0..COUNT as i32 {
            let members: Vec<_> = pixels().filter(|&pixel| labels[pixel] == region).collect();
            let overlap =
                |segment| members.iter().filter(|&&pixel| truth[pixel] == segment).count();
            let overlaps: Vec<_> =
                (0..COUNT as i32).map(overlap).filter(|&size| size > 0).collect();
            let area: usize = overlaps.iter().sum();
            (counted, matched) = (counted + area, matched + overlaps.iter().max().unwrap_or(&0));
            leaked += overlaps.iter().map(|size| area - size).sum::<usize>();
            let faces = if shape.depth > 1 { 6 } else { 4 };
            let exposed =
                |&pixel: &usize| faces - touching(pixel).filter(|&b| labels[b] == region).count();
            let area = members.len() as f64;
            let sides = members.iter().map(exposed).sum::<usize>().max(1) as f64;
            compactness += area
                * if faces == 6 {
                    36.0 * PI * area * area / sides.powi(3)
                } else {
                    4.0 * PI * area / sides.powi(2)
                };
        }

        let share =
            |part: usize, whole: usize, or| if whole > 0 { part as f64 / whole as f64 } else { or };
        let found = agreement(shape, &labels, &truth, tolerance);
        let valid = labels.iter().filter(|&&l| l >= 0).count();
        assert_eq!(found.truth_boundary, wanted.len() as u64);
        assert_close(
            found.boundary_recall,
            share(wanted.iter().filter(is_near).count(), wanted.len(), 1.0),
        );
        assert_close(found.accuracy, share(matched, counted, 1.0));
        assert_close(found.corrected_undersegmentation, 1.0 - found.accuracy);
        assert_close(found.undersegmentation, share(leaked, counted, 0.0));
        let found = regularity(shape, &labels);
        assert_close(found.compactness, compactness / valid.max(1) as f64);
        assert_close(found.contour_density, share(outline.len(), valid, 0.0));
    }
}

#[test]
fn explained_variation_ignores_units_and_pixels_left_out() {
    let labels = [0, 0, 3, 3, -1];
    for (offset, gain) in [(0.0, 1.0), (1e3, 1.0), (0.0, 1e300), (0.0, -1e-300)] {
        let samples = [0.0, 2.0, 4.0, 6.0, f64::NAN].map(|value| offset + gain * value);
        assert_close(explained(&labels, &samples, 1).unwrap(), 16.0 / 20.0);
    }
    assert_close(explained(&[0, 0, 1], &[0.0, 5.0, 0.0, 7.0, 3.0, 6.0], 2).unwrap(), 6.0 / 8.0);
    assert_eq!(explained(&labels, &[0.1; 5], 1), Ok(1.0));
    assert_eq!(explained(&[-1], &[0.1], 1), Ok(1.0));
    assert_eq!(explained(&[0], &[f64::INFINITY], 1), Err(Status::NotFinite.into()));
}

#[test]
fn bad_input_is_refused() {
    let shape = Shape::image(2, 1);
    let needed = metrics::agreement_workspace_size(&map(&[], shape), &map(&[], shape)).unwrap();
    let refusal = |labels: &[i32], truth: &[i32], bytes: usize| {
        let error =
            metrics::agreement(&map(labels, shape), &map(truth, shape), 2, &mut vec![0; bytes])
                .unwrap_err();
        (error.status, error.amount)
    };
    assert_eq!(
        refusal(&[0, 0], &[0, 0], needed - 1),
        (Status::WorkspaceTooSmall, Some(needed as u64))
    );
    assert_eq!(refusal(&[0, 8], &[0, 0], needed), (Status::Label, Some(9)));
    assert_eq!(refusal(&[0, 0], &[0, i32::MAX], needed), (Status::Label, Some(1 << 31)));
    assert_eq!(refusal(&[0, 0], &[0], needed), (Status::Length, None));
    let size =
        |shape, count| metrics::regularity_workspace_size(&LabelMap { labels: &[], shape, count });
    assert_eq!(size(Shape::image(0, 1), 1), Err(Status::EmptyImage.into()));
    assert_eq!(size(shape, usize::MAX), Err(Status::TooLarge.into()));
}
