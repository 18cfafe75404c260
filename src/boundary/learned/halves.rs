//! Runs the model at the scale that suits a picture and its regions.
//!
//! The model sees about a hundred pixels, and learned from sharp pictures. A large, soft one is
//! better judged at half its size, in a quarter of the time, and so on while it stays large and
//! soft. The edges are then enlarged again, and relaxation finds the exact pixel by colour. A sharp
//! picture would lose by it, however large its regions.

use crate::boundary::model::{self, PICTURES};
use crate::error::Result;
use crate::image::{Planes, PlanesMut, Shape};
use crate::parallel::Runner;
use crate::workspace::{Arena, PerWorker};
use fearless_simd::dispatch;

/// A smaller picture takes little time as it is.
const LEAST_PIXELS: usize = 1 << 18;
const LEAST_SIDE: usize = 128;
/// The area of a region from which a soft picture is halved.
const SOFT_REGION: usize = 32 * 32;
/// Squared differences over two pixels, in tenths of those over one, from which a picture is soft.
/// Noise has 10, a sharp step 20, and a smooth slope 40.
const SOFT_GROWTH: u64 = 26;
/// Softness is measured on about this many rows.
const SAMPLED_ROWS: usize = 64;

fn half_of(shape: Shape) -> Option<Shape> {
    (shape.pixels() >= LEAST_PIXELS && shape.width.min(shape.height) >= LEAST_SIDE)
        .then(|| Shape::image(shape.width.div_ceil(2), shape.height.div_ceil(2)))
}

pub(super) fn scratch_size(shape: Shape, planes: usize, workers: usize) -> u64 {
    let whole = Arena::measure(|arena| model::Scratch::new_in(arena, &PICTURES, shape, workers));
    let halved = |half| Arena::measure(|arena| Half::new_in(arena, half, planes, workers));
    half_of(shape).map_or(0, halved).max(whole)
}

struct Half<'a> {
    picture: PlanesMut<'a>,
    edges: PlanesMut<'a>,
    scratch: &'a mut [u8],
}

impl<'a> Half<'a> {
    fn new_in(arena: &mut Arena<'a>, shape: Shape, planes: usize, workers: usize) -> Self {
        Self {
            picture: PlanesMut::new_in(arena, shape, planes),
            edges: PlanesMut::new_in(arena, shape, 2),
            scratch: arena.take_bytes(scratch_size(shape, planes, workers)),
        }
    }
}

pub(super) fn predict(
    picture: &Planes<'_>,
    region_area: usize,
    edges: &mut PlanesMut<'_>,
    scratch: &mut [u8],
    workers: usize,
    runner: &Runner<'_>,
) -> Result<()> {
    let arena = &mut Arena::new(scratch);
    let suits = |_: &Shape| region_area >= SOFT_REGION && is_soft(picture);
    let Some(shape) = half_of(picture.shape).filter(suits) else {
        let scratch = model::Scratch::new_in(arena, &PICTURES, picture.shape, workers);
        return model::predict(&PICTURES, picture, edges, scratch, runner);
    };
    let mut half = Half::new_in(arena, shape, model::planes_seen(picture), workers);
    halve(picture, &mut half.picture, &runner.part(0.0, 0.1))?;
    let (small, inner) = (half.picture.finish(), runner.part(0.1, 0.9));
    predict(&small, region_area / 4, &mut half.edges, half.scratch, workers, &inner)?;
    double(&half.edges.finish(), edges, &runner.part(0.9, 1.0))
}

/// Whether lightness changes smoothly from pixel to pixel, along both axes.
fn is_soft(picture: &Planes<'_>) -> bool {
    let squares = |first: &[u8], second: &[u8]| -> u64 {
        first.iter().zip(second).map(|(&a, &b)| u64::from(u16::from(a.abs_diff(b)).pow(2))).sum()
    };
    let height = picture.shape.height;
    // An odd step meets every phase of a picture that was enlarged or compressed in blocks.
    let rows = (0..height - 2).step_by((height / SAMPLED_ROWS) | 1);
    let over = |step: usize| {
        rows.clone().fold([0; 2], |[right, down], y| {
            let row = picture.row(y, 0);
            [right + squares(row, &row[step..]), down + squares(row, picture.row(y + step, 0))]
        })
    };
    over(1).into_iter().zip(over(2)).all(|(near, far)| 10 * far >= SOFT_GROWTH * near)
}

fn halve(picture: &Planes<'_>, half: &mut PlanesMut<'_>, runner: &Runner<'_>) -> Result<()> {
    let (width, last_row) = (half.shape.width, picture.shape.height - 1);
    runner.for_each(half.bands(), &mut PerWorker::none(), |band, _| {
        for (y, planes) in band {
            for (plane, means) in planes.chunks_mut(width).enumerate() {
                let rows = [2 * y, last_row.min(2 * y + 1)].map(|y| picture.row(y, plane));
                dispatch!(runner.level, _ => halve_row(rows, means));
            }
        }
        Ok(())
    })
}

#[inline(always)]
fn halve_row([upper, lower]: [&[u8]; 2], means: &mut [u8]) {
    means[means.len() - 1] = upper[upper.len() - 1].midpoint(lower[lower.len() - 1]);
    let cells = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
    for (mean, (&[a, b], &[c, d])) in means.iter_mut().zip(cells) {
        *mean = ((u16::from(a) + u16::from(b) + u16::from(c) + u16::from(d) + 2) / 4) as u8;
    }
}

/// Interpolates linearly. Along its own axis, a pair of the half lies on every second pair of the
/// whole; across it, between two.
fn double(half: &Planes<'_>, edges: &mut PlanesMut<'_>, runner: &Runner<'_>) -> Result<()> {
    let Shape { width, height, .. } = edges.shape;
    runner.for_each(edges.bands(), &mut PerWorker::none(), |band, _| {
        for (y, edges) in band {
            let (near, before) = (y / 2, (y / 2).saturating_sub(1));
            let (beside, along) = match y % 2 {
                0 => (before, before),
                _ => ((near + 1).min(half.shape.height - 1), near),
            };
            let (right, down) = edges.split_at_mut(width);
            let rows = [near, beside].map(|y| half.row(y, 0));
            dispatch!(runner.level, _ => double_row(rows, [3, 1], [[2, 2, 0], [0, 4, 0]], right));
            let rows = [near, along].map(|y| half.row(y, 1));
            dispatch!(runner.level, _ => double_row(rows, [2, 2], [[1, 3, 0], [0, 3, 1]], down));
            right[width - 1] = 0;
            if y + 1 == height {
                down.fill(0);
            }
        }
        Ok(())
    })
}

/// Mixes two `rows` by their `shares`, and makes two outputs of each three neighbours by the `taps`.
/// Both are in quarters.
#[inline(always)]
fn double_row(rows: [&[u8]; 2], shares: [u16; 2], taps: [[u16; 3]; 2], output: &mut [u8]) {
    let pair = |first: [u8; 3], second: [u8; 3]| {
        let mixed =
            |at: usize| shares[0] * u16::from(first[at]) + shares[1] * u16::from(second[at]);
        let weigh =
            |[a, b, c]: [u16; 3]| ((a * mixed(0) + b * mixed(1) + c * mixed(2) + 8) / 16) as u8;
        [weigh(taps[0]), weigh(taps[1])]
    };
    let inner = output[2..].as_chunks_mut().0.iter_mut();
    for (output, (a, b)) in inner.zip(rows[0].windows(3).zip(rows[1].windows(3))) {
        *output = pair([a[0], a[1], a[2]], [b[0], b[1], b[2]]);
    }
    let last = rows[0].len() - 1;
    for (x, columns) in [(0, [0, 0, 1]), (last, [last - 1, last, last])] {
        let [first, second] = rows.map(|row| columns.map(|x| row[x]));
        output[2 * x..].iter_mut().zip(pair(first, second)).for_each(|(to, from)| *to = from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Execution;
    use alloc::{vec, vec::Vec};

    #[test]
    fn only_a_blurred_picture_is_soft() {
        let shape = Shape::image(200, 200);
        let soft = |shade: &dyn Fn(usize) -> usize| {
            let bytes: Vec<u8> =
                (0..shape.pixels()).map(|at| shade(at % 200 + at / 200) as u8).collect();
            is_soft(&Planes { bytes: &bytes, shape, channels: 1 })
        };
        assert!(soft(&|place| 30 * (place.clamp(200, 206) - 200)));
        assert!(!soft(&|place| 180 * usize::from(place > 200)));
    }

    #[test]
    fn a_doubled_edge_peaks_between_the_same_pixels() {
        let mut bytes = vec![0; 2 * 4 * 3];
        bytes[2 * 4 + 1] = 160; // To the right of (1, 1).
        bytes[4 + 2] = 160; // Below (2, 0).
        let half = Planes { bytes: &bytes, shape: Shape::image(4, 3), channels: 2 };
        let mut edges =
            PlanesMut { bytes: &mut [9; 2 * 7 * 5], shape: Shape::image(7, 5), channels: 2 };
        double(&half, &mut edges, &Execution::default().runner()).unwrap();
        let edges = edges.finish();
        assert_eq!(edges.row(1, 0), [0, 0, 20, 40, 20, 0, 0]);
        assert_eq!(edges.row(2, 0), [0, 0, 60, 120, 60, 0, 0]);
        assert_eq!(edges.row(1, 1), [0, 0, 0, 40, 120, 120, 40]);
        assert_eq!(edges.row(2, 1), [0, 0, 0, 20, 60, 60, 20]);
        assert_eq!(edges.row(4, 1), [0; 7]);
    }
}
