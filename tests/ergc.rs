//! The `ergc` method: its promises, its stages, and the caller's seeds.

mod common;

use common::*;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::sync::Mutex;
use superpix::{Boundaries, ErgcOptions, ErgcPotential, Format, Image, Method, Options, Outputs};
use superpix::{Seed, Seeds, Shape, Status, Vectors, View};
use superpix::{analysis::LabelMap, metrics};

promise_tests!(Method::Ergc, 300);

fn ergc<'a>(count: usize, settings: ErgcOptions<'a>) -> Options<'a> {
    Options { ergc: Some(settings), ..Options::new(count).with_method(Method::Ergc) }
}

fn seed(x: i32, y: i32, label: i32) -> Seed {
    Seed { x, y, z: 0, label }
}

/// The labels and the distances. A failure must leave both as they were.
fn grow(image: &Image<'_>, options: &Options<'_>) -> superpix::Result<(Vec<i32>, Vec<f32>)> {
    let mut workspace = vec![0xa5; superpix::workspace_size(image, options)?];
    let mut labels = vec![-7; image.shape.pixels()];
    let mut distances = vec![-7.0; image.shape.pixels()];
    let outputs = Outputs { distances: Some(&mut distances), ..labels.as_mut_slice().into() };
    let outcome = superpix::segment_into(image, options, &mut workspace, outputs);
    let untouched = labels.iter().all(|&l| l == -7) && distances.iter().all(|&d| d == -7.0);
    assert_eq!(outcome.is_err(), untouched);
    outcome.map(|_| (labels, distances))
}

fn integral(image: &Image<'_>, options: &Options<'_>) -> f64 {
    grow(image, options).unwrap().1.into_iter().map(f64::from).sum()
}

/// Grey samples that become feature levels one for one.
fn levels(pixels: &[u8], shape: Shape) -> Image<'_> {
    Image { range: Some([0.0, 200.0]), ..Image::plain(pixels, shape, 1) }
}

#[test]
fn every_setting_keeps_the_promises() {
    for case in 0..250 {
        let rng = &mut Rng::with_seed(case);
        let shape = Shape::volume(rng.usize(1..40), rng.usize(1..30), [1, 1, 2, 7][rng.usize(..4)]);
        let channels = [1, 3, 5][rng.usize(..3)];
        let pixels = picture(CONTENTS[rng.usize(..CONTENTS.len())], shape, channels, rng);
        let valid = mask(rng.usize(..MASK_KINDS), shape, rng);
        let edges = draw(shape, |_| rng.u8(..));
        let mut image = Image::plain(&pixels, shape, channels);
        image.mask = Some(View::packed(&valid, shape, 1));
        image.depth_map = (case % 4 == 0).then(|| View::packed(&edges, shape, 1));
        image.spacing = [0; 3].map(|_| [1.0, 1.0, 2.5, 1e6][rng.usize(..4)]);
        let count = piece_areas(&valid, 0, shape).len().max(1) + rng.usize(..4).pow(4);
        let settings = ErgcOptions {
            potential: [ErgcPotential::Colour, ErgcPotential::Gradient][rng.usize(..2)],
            perturb_seeds: rng.bool(),
            add_seeds: rng.bool(),
            move_seeds: rng.bool(),
            iterations: rng.usize(..3),
            seeds: Seeds::Grid,
        };
        let mut options = Options { compactness: rng.f32(), ..ergc(count, settings) };
        let map = Boundaries::PixelMap(View::packed(&edges, shape, 1));
        options.boundaries = [Boundaries::Default, Boundaries::Contrast, map][rng.usize(..3)];

        let result = try_segment(&image, &options, rng).unwrap();
        assert_regions(&result, shape, Some(&valid), count);
        let (_, distances) = grow(&image, &options).unwrap();
        assert!(distances.iter().zip(&valid).all(|(d, &valid)| d.is_finite() == (valid != 0)));
        assert_eq!(distances.iter().filter(|&&distance| distance == 0.0).count(), result.count);
        options.execution.vectors = Vectors::ALL[1 + case as usize % 3];
        assert!(grow(&image, &options).unwrap() == (result.labels, distances), "case {case}");
    }
}

/// Algorithm 1 as printed, for grey levels and with an exact queue. The two-sided root of
/// equation 6 is taken only where it is later than both neighbours. Equal times go in the order of
/// `pixel ^ ties`.
fn algorithm_1(
    pixels: &[u8],
    shape: Shape,
    seeds: &[(usize, i32)],
    ties: usize,
) -> (Vec<i32>, Vec<f64>) {
    let (width, size) = (shape.width, shape.pixels());
    let mut labels = vec![-1; size];
    let mut times = vec![f64::INFINITY; size];
    let mut computed = vec![false; size];
    let mut regions = vec![(0.0, 0.0); seeds.len()];
    let mut alive = BTreeSet::new();
    for &(pixel, label) in seeds {
        (labels[pixel], times[pixel]) = (label, 0.0);
        alive.insert((0, pixel ^ ties));
    }
    let around = |p: usize| {
        let along_x =
            [(!p.is_multiple_of(width)).then(|| p - 1), (p % width + 1 < width).then_some(p + 1)];
        [along_x, [p.checked_sub(width), (p + width < size).then_some(p + width)]]
    };
    while let Some(p) = alive.pop_first().map(|(_, key)| key ^ ties) {
        computed[p] = true;
        let (mean, area) = &mut regions[labels[p] as usize];
        (*mean, *area) = ((*mean * *area + f64::from(pixels[p])) / (*area + 1.0), *area + 1.0);
        for q in around(p).into_iter().flatten().flatten().filter(|&q| !computed[q]) {
            let f = ((f64::from(pixels[q]) - *mean) / LEVELS).powi(2) + FLOOR;
            let [a, b] = around(q)
                .map(|pair| pair.iter().flatten().map(|&r| times[r]).fold(f64::INFINITY, f64::min));
            let root = (a + b + (2.0 * f * f - (a - b).powi(2)).sqrt()) / 2.0;
            let time = if (a - b).abs() < f { root } else { a.min(b) + f };
            if time < times[q] {
                alive.remove(&(times[q].to_bits(), q ^ ties));
                (times[q], labels[q]) = (time, labels[p]);
                alive.insert((time.to_bits(), q ^ ties));
            }
        }
    }
    (labels, times)
}

/// Feature levels to a unit of the potential, and the least potential, as the docs state them.
const LEVELS: f64 = 1.18;
const FLOOR: f64 = 0.25;

/// Patches under smooth shading and noise.
fn shaded(shape: Shape, rng: &mut Rng) -> Vec<u8> {
    let shading =
        draw(shape, |[x, y, _]| 20.0 + 20.0 * (x as f32 / 13.0).sin() * (y as f32 / 17.0).cos());
    let patch = patches(shape, 14, rng);
    patch
        .iter()
        .zip(shading)
        .map(|(&patch, shade)| 11 * patch as u8 + shade as u8 + rng.u8(..8))
        .collect()
}

/// The means depend on the order of ties, so even an exact queue that breaks them the other way
/// differs by about as much as the library does.
#[test]
fn the_march_follows_algorithm_1() {
    let shape = Shape::image(160, 120);
    for case in 0..5 {
        let pixels = shaded(shape, &mut Rng::with_seed(case));
        let image = levels(&pixels, shape);
        let from_grid = grow(&image, &ergc(50, ErgcOptions::single_pass())).unwrap();
        let starts = (0..shape.pixels()).filter(|&pixel| from_grid.1[pixel] == 0.0);
        let starts: Vec<_> = starts.map(|pixel| (pixel, from_grid.0[pixel])).collect();
        let points: Vec<_> = starts
            .iter()
            .map(|&(at, label)| seed(at as i32 % 160, at as i32 / 160, label))
            .collect();
        let from_points =
            grow(&image, &ergc(50, ErgcOptions::seeded(Seeds::Points(&points)))).unwrap();

        let (labels, times) = algorithm_1(&pixels, shape, &starts, 0);
        let other = algorithm_1(&pixels, shape, &starts, usize::MAX);
        let other = (other.0, other.1.iter().map(|&time| time as f32).collect());
        for (name, (found, distances)) in
            [("grid", from_grid), ("points", from_points), ("other ties", other)]
        {
            let share = found.iter().zip(&labels).filter(|(a, b)| a == b).count() as f64
                / labels.len() as f64;
            let error: f64 =
                distances.iter().zip(&times).map(|(&a, b)| (f64::from(a) - b).abs()).sum();
            let error = error / times.iter().sum::<f64>();
            println!("{name}: {share:.4} of the labels agree; the distances differ by {error:.4}");
            assert!(share > 0.975 && error < 0.05);
        }
    }
}

/// A picture of over a megapixel is marched by tiles, unless the seeds are the caller's.
#[test]
fn tiles_change_few_labels_and_leave_no_seams() {
    let (shape, count) = (Shape::image(1100, 1050), 3000);
    let pixels = shaded(shape, &mut Rng::with_seed(0));
    let image = levels(&pixels, shape);
    let (tiled, distances) = grow(&image, &ergc(count, ErgcOptions::single_pass())).unwrap();
    let starts = tiled.iter().zip(distances).map(|(&label, at)| if at == 0.0 { label } else { -1 });
    let markers: Vec<_> = starts.collect();
    let seeded = ErgcOptions {
        potential: ErgcPotential::Colour,
        ..ErgcOptions::seeded(Seeds::Markers(&markers))
    };
    let (whole, _) = grow(&image, &ergc(count, seeded)).unwrap();
    let share =
        tiled.iter().zip(&whole).filter(|(a, b)| a == b).count() as f64 / whole.len() as f64;
    println!("tiles: {share:.4} of the labels agree");
    assert!(share > 0.96);

    let on_seams = |labels: &[i32]| {
        let rows = labels.chunks(shape.width);
        rows.flat_map(|row| [512, 1024].map(|x| usize::from(row[x - 1] != row[x]))).sum::<usize>()
    };
    assert!(4 * on_seams(&tiled) <= 5 * on_seams(&whole));
    let (refined, _) = grow(&image, &ergc(count, ErgcOptions::default())).unwrap();
    assert_eq!(piece_areas(&refined, -1, shape).len(), count);
}

/// The worst relative error of the distances from a corner, beyond half the side.
fn euclidean_error(shape: Shape, spacing: [f32; 3]) -> f64 {
    let (pixels, corner) = (vec![100; shape.pixels()], [seed(0, 0, 0)]);
    let image = Image { spacing, ..levels(&pixels, shape) };
    let (_, distances) =
        grow(&image, &ergc(1, ErgcOptions::seeded(Seeds::Points(&corner)))).unwrap();
    let exact = draw(shape, |at| {
        (0..3).map(|a| (at[a] as f64 * f64::from(spacing[a])).powi(2)).sum::<f64>().sqrt()
    });
    let far = distances.iter().zip(exact).filter(|&(_, exact)| exact > shape.width as f64 / 2.0);
    far.map(|(&found, exact)| (f64::from(found) / FLOOR / exact - 1.0).abs()).fold(0.0, f64::max)
}

#[test]
fn a_constant_potential_converges_to_euclidean_distances() {
    let in_2d = [16, 64, 256].map(|side| euclidean_error(Shape::image(side, side), [1.0; 3]));
    let in_3d = [8, 24, 72].map(|side| euclidean_error(Shape::volume(side, side, side), [1.0; 3]));
    let stretched = [8, 24, 72]
        .map(|side| euclidean_error(Shape::volume(side, side, side / 2), [1.0, 1.0, 2.0]));
    println!("{in_2d:?} {in_3d:?} {stretched:?}");
    for (errors, last) in [(in_2d, 0.015), (in_3d, 0.06), (stretched, 0.08)] {
        assert!(errors[1] < 0.6 * errors[0] && errors[2] < 0.6 * errors[1] && errors[2] < last);
    }
}

#[test]
fn figure_1_only_the_colour_potential_separates_the_square() {
    let (rng, shape) = (&mut Rng::with_seed(0), Shape::image(200, 200));
    let inside = draw(shape, |[x, y, _]| (30..90).contains(&x) && (30..90).contains(&y));
    let pixels: Vec<_> = inside.iter().map(|&inside| 60 * u8::from(inside) + rng.u8(..4)).collect();
    let separates = |potential| {
        let start = [seed(15, 15, 0)];
        let settings = ErgcOptions { potential, ..ErgcOptions::seeded(Seeds::Points(&start)) };
        let (_, distances) = grow(&levels(&pixels, shape), &ergc(1, settings)).unwrap();
        let on = |side: bool| {
            distances.iter().zip(&inside).filter(move |at| *at.1 == side).map(|at| *at.0)
        };
        on(false).fold(0.0, f32::max) < on(true).fold(f32::MAX, f32::min)
    };
    assert!(separates(ErgcPotential::Colour));
    assert!(!separates(ErgcPotential::Gradient));
}

#[test]
fn figure_2_only_the_gradient_potential_leaks() {
    let (rng, shape) = (&mut Rng::with_seed(0), Shape::image(240, 60));
    let truth = draw(shape, |[x, _, _]| i32::from(x >= 200));
    let colours = truth.iter().flat_map(|&side| [[200, 20, 20], [20, 20, 200]][side as usize]);
    let pixels: Vec<u8> = colours.map(|value| value + rng.u8(..12)).collect();
    let wrong = |potential| {
        let points = [seed(5, 30, 0), seed(205, 30, 1)];
        let settings = ErgcOptions { potential, ..ErgcOptions::seeded(Seeds::Points(&points)) };
        let (labels, _) =
            grow(&Image::new(&pixels, shape, Format::Rgb), &ergc(2, settings)).unwrap();
        labels.iter().zip(&truth).filter(|(a, b)| a != b).count()
    };
    assert_eq!(wrong(ErgcPotential::Colour), 0);
    assert!(wrong(ErgcPotential::Gradient) > shape.pixels() / 10);
}

#[test]
fn seeds_step_off_an_outlier() {
    let shape = Shape::image(9, 9);
    let pixels = draw(shape, |at| if at == [4, 4, 0] { 200 } else { 0 });
    for perturb_seeds in [false, true] {
        let options = ergc(1, ErgcOptions { perturb_seeds, ..ErgcOptions::single_pass() });
        let (_, distances) = grow(&levels(&pixels, shape), &options).unwrap();
        let [x, y, _] = position(shape, distances.iter().position(|&d| d == 0.0).unwrap());
        assert_eq!([x.abs_diff(4), y.abs_diff(4)], [usize::from(perturb_seeds); 2]);
    }
}

#[test]
fn adding_and_moving_each_find_objects_that_the_grid_misses() {
    let shape = Shape::image(120, 120);
    let truth = draw(shape, |[x, y, _]| {
        usize::from((58..62).contains(&y) && (x + 2) % 40 < 4 && (9..99).contains(&x))
    });
    let pixels: Vec<_> = truth.iter().map(|&class| 150 * class as u8).collect();
    let score = |add_seeds, move_seeds| {
        let options = ergc(36, ErgcOptions { add_seeds, move_seeds, ..ErgcOptions::default() });
        // The objects are smaller than the default least area.
        let options = Options { min_area: Some(0), ..options };
        accuracy(&grow(&levels(&pixels, shape), &options).unwrap().0, &truth)
    };
    assert!(score(false, false) < 1.0);
    assert_eq!([score(true, false), score(false, true), score(true, true)], [1.0; 3]);
}

#[test]
fn moving_and_iterating_lower_the_integral() {
    let shape = Shape::image(120, 90);
    let mut sums = [0.0; 3];
    for case in 0..6 {
        let pixels = shaded(shape, &mut Rng::with_seed(case));
        let single = ErgcOptions::single_pass();
        let integrals = [
            single,
            ErgcOptions { move_seeds: true, ..single },
            ErgcOptions { iterations: 10, ..single },
        ]
        .map(|settings| integral(&levels(&pixels, shape), &ergc(20, settings)));
        assert!(integrals[1] <= integrals[0] && integrals[2] <= integrals[0], "{integrals:?}");
        sums.iter_mut().zip(integrals).for_each(|(sum, integral)| *sum += integral);
    }
    assert!(sums[1] < 0.9 * sums[0] && sums[2] < 0.9 * sums[0], "{sums:?}");
}

#[test]
fn the_spatial_constraint_is_equation_12() {
    let (shape, start) = (Shape::image(16, 1), [seed(0, 0, 0)]);
    let options =
        Options { compactness: 0.5, ..ergc(1, ErgcOptions::seeded(Seeds::Points(&start))) };
    let (_, distances) = grow(&levels(&[9; 16], shape), &options).unwrap();
    let (m, interval) = (10.0, 4.0);
    let expected: f64 = (1..16).map(|x| FLOOR + f64::from(x * x) / interval * m).sum();
    assert!((f64::from(distances[15]) / expected - 1.0).abs() < 1e-5);
}

#[test]
fn compactness_rises_from_the_default_to_near_squares() {
    let shape = Shape::image(160, 120);
    let pixels = shaded(shape, &mut Rng::with_seed(0));
    let score = |compactness, settings| {
        let options = Options { compactness, ..ergc(48, settings) };
        let (labels, _) = grow(&levels(&pixels, shape), &options).unwrap();
        let regions = LabelMap::new(&labels, shape).unwrap();
        let mut workspace = vec![0; metrics::regularity_workspace_size(&regions).unwrap()];
        metrics::regularity(&regions, &mut workspace).unwrap().compactness
    };
    let whole = [0.0, 0.25, 0.5, 1.0].map(|compactness| score(compactness, ErgcOptions::default()));
    assert!(
        whole[0] == whole[1] && whole[1] + 0.1 < whole[2] && whole[2] + 0.1 < whole[3],
        "{whole:?}"
    );
    // Added seeds break the lattice; without them the cells are within a tenth of a square's score.
    let lattice = score(1.0, ErgcOptions::single_pass());
    assert!(lattice > 0.9 * std::f64::consts::FRAC_PI_4, "{lattice}");
}

#[test]
fn an_edge_counts_along_the_rest_of_the_path() {
    for axis in 0..3 {
        let side = |along: usize| if along == axis { 5 } else { 1 };
        let shape = Shape::volume(side(0), side(1), side(2));
        let start = [seed(0, 0, 0)];
        let (pixels, axes) = ([0, 10, 50, 20, 90], 2 + axis / 2);
        let mut chances = vec![0.0_f32; 5 * axes];
        (chances[axes + axis], chances[2 * axes + axis]) = (0.64, 0.2);
        let mut options = ergc(1, ErgcOptions::seeded(Seeds::Points(&start)));
        options.boundaries = Boundaries::PairMap(View::packed(&chances, shape, axes));
        let (_, distances) = grow(&levels(&pixels, shape), &options).unwrap();
        for (at, peak) in [(1, 0.0), (2, 0.64), (3, 0.64), (4, 0.64)] {
            let mean = pixels[..at].iter().map(|&value| f64::from(value)).sum::<f64>() / at as f64;
            let expected =
                ((f64::from(pixels[at]) - mean) / LEVELS).powi(2) * (EPSILON + peak) + FLOOR;
            assert!((f64::from(distances[at] - distances[at - 1]) - expected).abs() < 0.01);
        }
    }
}

/// The small constant of equation 13, as the docs state it.
const EPSILON: f64 = 0.003;

#[test]
fn scribbles_keep_their_labels_and_may_form_several_pieces() {
    let shape = Shape::image(30, 10);
    let truth = draw(shape, |[x, _, _]| if (10..20).contains(&x) { 700 } else { 3 });
    let pixels: Vec<_> = truth.iter().map(|&label| label as u8).collect();
    let mut markers = vec![-1; shape.pixels()];
    [0, 1, 2, 41, 42, 299].into_iter().for_each(|pixel| markers[pixel] = truth[pixel]);
    let options = ergc(1000, ErgcOptions::seeded(Seeds::Markers(&markers)));
    let result = try_segment(&levels(&pixels, shape), &options, &mut Rng::with_seed(0)).unwrap();
    assert_eq!((result.labels, result.count), (truth, 701));
}

#[test]
fn each_bad_seed_has_its_status() {
    let (shape, valid) = (Shape::image(5, 1), [1_u8, 1, 0, 1, 1]);
    let image = Image { mask: Some(View::packed(&valid, shape, 1)), ..levels(&[0; 5], shape) };
    let refusal = |settings: ErgcOptions<'_>| {
        grow(&image, &ergc(2, settings)).map(|_| ()).map_err(|error| (error.status, error.amount))
    };
    let with_second =
        |second| refusal(ErgcOptions::seeded(Seeds::Points(&[seed(0, 0, 0), second])));
    assert_eq!(with_second(seed(4, 0, 0)), Ok(()));
    assert_eq!(with_second(seed(0, 0, 1)), Err((Status::SeedRepeated, Some(1))));
    assert_eq!(with_second(seed(2, 0, 1)), Err((Status::SeedMasked, Some(1))));
    for outside in [seed(5, 0, 1), seed(-1, 0, 1), seed(4, 1, 1), Seed { z: 1, ..seed(4, 0, 1) }] {
        assert_eq!(with_second(outside), Err((Status::SeedOutside, Some(1))));
    }
    assert_eq!(with_second(seed(4, 0, 2)), Err((Status::Label, Some(3))));
    assert_eq!(with_second(seed(4, 0, -1)), Err((Status::Label, None)));
    assert_eq!(with_second(seed(1, 0, 1)), Err((Status::PieceWithoutSeed, None)));

    let marked = |markers| ErgcOptions::seeded(Seeds::Markers(markers));
    assert_eq!(refusal(marked(&[-1; 5])), Err((Status::NoSeeds, None)));
    assert_eq!(refusal(marked(&[0; 4])), Err((Status::Length, None)));
    assert_eq!(refusal(marked(&[0; 5])), Err((Status::SeedMasked, Some(2))));
    assert_eq!(refusal(ErgcOptions { iterations: 1, ..marked(&[]) }), Err((Status::Option, None)));
}

#[test]
fn progress_rises_and_cancels_at_any_stage() {
    let shape = Shape::image(60, 50);
    let pixels = shaded(shape, &mut Rng::with_seed(0));
    for stop in [0.2, 0.3, 0.45, 0.7, 2.0] {
        let shares = Mutex::new(Vec::new());
        let progress = |done: f32| {
            shares.lock().unwrap().push(done);
            done < stop
        };
        let mut options = ergc(40, ErgcOptions { iterations: 3, ..ErgcOptions::default() });
        options.execution.progress = Some(&progress);
        let status = grow(&levels(&pixels, shape), &options).err().map(|error| error.status);
        assert_eq!(status, (stop < 1.0).then_some(Status::Cancelled));
        assert!(shares.lock().unwrap().is_sorted_by(|a, b| *a <= b + 1e-6));
    }
}
