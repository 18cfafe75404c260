//! Measures the noise in the features, and smooths it where it is strong.
//!
//! The difference between two pixels comes from noise, which is the same at any distance, and
//! from the picture, which grows with the distance. So the median differences at distances 1 and 2
//! tell the two apart. They are taken from a few hundred short runs.

use super::{Planes, PlanesMut};
use crate::floats::larger;
use crate::simd::BLOCK;
use fearless_simd::{Level, dispatch};

const RUN: usize = 16;
const RUNS: usize = 96;
const BINS: usize = 128;
/// Fewer cannot tell noise from a few edges.
const FEWEST_DIFFERENCES: u16 = 16;
/// Under this many levels, the stages cope with noise by themselves. Fitted.
const SMOOTHED_NOISE: f32 = 5.0;
/// Differences count in smoothing only up to this multiple of the noise, which spares edges. Fitted.
const SMOOTHING_REACH: f32 = 2.5;

/// In levels, as the median difference that each causes between two pixels.
#[derive(Clone, Copy, Default)]
pub(crate) struct Noise {
    /// Noise and fine texture: all that a smooth picture would not explain. It is summed over up to
    /// four channels, as relaxation sums its distances.
    pub roughness: f32,
    /// What not even a textured picture would explain, in one channel.
    pub white: f32,
}

impl Noise {
    pub fn measure(features: &Planes<'_>, mask: Option<&[u8]>) -> Self {
        let (shape, mut histograms) = (features.shape, [[0_u16; BINS]; 2]);
        let mask = mask.filter(|_| cfg!(feature = "masks"));
        let (length, channels) = (RUN.min(shape.width), features.channels.min(4));
        // Most tries fail under a sparse mask.
        let tries =
            (RUNS * if mask.is_some() { 16 } else { 1 }).min(shape.pixels() / (2 * RUN) + 1);
        let runs = (0..tries).filter_map(|index| {
            let pick = |step: u32, range: usize| {
                ((u64::from((index as u32).wrapping_mul(step)) * range as u64) >> 32) as usize
            };
            let (x, row) =
                (pick(0xc13f_a9a9, shape.width - length + 1), pick(0x91e1_0da5, shape.rows()));
            if mask.is_some_and(|mask| mask[row * shape.width + x..][..length].contains(&0)) {
                return None;
            }
            let mut sums = [[0_u8; RUN]; 2];
            // Of many channels, each run takes another four.
            for channel in (index * channels..).take(channels) {
                let mut run = [0; RUN + 2];
                run[..length].copy_from_slice(
                    &features.row(row, channel % features.channels)[x..][..length],
                );
                for (distance, sums) in (1..).zip(&mut sums) {
                    for (at, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.saturating_add(run[at].abs_diff(run[at + distance]));
                    }
                }
            }
            // A run of one value is a fill or a clipped area, and says nothing about the rest.
            sums[0][..length - 1].iter().any(|&sum| sum > 0).then_some(sums)
        });
        for sums in runs.take(RUNS) {
            for (histogram, sums) in histograms.iter_mut().zip(&sums) {
                for &sum in &sums[..length.saturating_sub(2)] {
                    histogram[usize::from(sum).min(BINS - 1)] += 1;
                }
            }
        }
        let [near, far] = histograms.map(|histogram| median(&histogram)).map(|step| step * step);
        // The square of a smooth picture's part grows fourfold with twice the distance, and that of
        // a textured one twofold.
        let root = |square: f32| libm::sqrtf(larger(0.0, square));
        Self {
            roughness: root((4.0 * near - far) / 3.0),
            white: root(2.0 * near - far) / channels as f32,
        }
    }

    /// Smooths strong noise a little, and returns what is left of it.
    pub fn reduce(
        self,
        features: &mut PlanesMut<'_>,
        mask: Option<&[u8]>,
        spacing: [f32; 3],
        level: Level,
    ) -> Self {
        if self.white < SMOOTHED_NOISE {
            return self;
        }
        let reach = (SMOOTHING_REACH * self.white) as u8;
        // Thick slices are too far apart to be each other's neighbours.
        for axis in (0..features.shape.axes()).filter(|&axis| spacing[axis] < 2.0) {
            for direction in [1, -1] {
                dispatch!(level, _simd => blend(features, mask, axis, direction, reach));
            }
        }
        Self::measure(&features.view(), mask)
    }
}

/// Interpolated within its bin, which is centred on a whole number. It is 0 for too few differences.
fn median(histogram: &[u16; BINS]) -> f32 {
    let differences: u16 = histogram.iter().sum();
    if differences < FEWEST_DIFFERENCES {
        return 0.0;
    }
    let mut rest = f32::from(differences) / 2.0;
    for (bin, &count) in histogram.iter().enumerate().filter(|(_, count)| **count > 0) {
        if rest <= f32::from(count) {
            let share = rest / f32::from(count);
            return if bin == 0 { 0.5 * share } else { bin as f32 - 0.5 + share };
        }
        rest -= f32::from(count);
    }
    0.0
}

/// Moves each pixel a quarter of the way to its next or its last neighbour along an axis. Going in
/// that direction, the neighbour is always still as it was, so no copy is needed.
#[inline(always)]
fn blend(
    features: &mut PlanesMut<'_>,
    mask: Option<&[u8]>,
    axis: usize,
    direction: isize,
    reach: u8,
) {
    let (shape, channels) = (features.shape, features.channels);
    let ordered =
        |index: usize, count: usize| if direction > 0 { index } else { count - 1 - index };
    let (dx, rows) = [(direction, 0), (0, direction), (0, direction * shape.height as isize)][axis];
    let (first, columns) = (usize::from(dx < 0), shape.width - dx.unsigned_abs());
    let blocks = columns.div_ceil(BLOCK);
    let mut neighbours = [0; BLOCK];
    for row in (0..shape.rows()).map(|row| ordered(row, shape.rows())) {
        let position = [0, row % shape.height, row / shape.height][axis];
        if axis > 0 && position.wrapping_add_signed(direction) >= shape.sides()[axis] {
            continue;
        }
        let other = row.wrapping_add_signed(rows);
        for index in 0..blocks * channels {
            let (channel, start) = (index / blocks, ordered(index % blocks, blocks) * BLOCK);
            let (x, neighbours) = (first + start, &mut neighbours[..BLOCK.min(columns - start)]);
            let (length, other_x) = (neighbours.len(), x.wrapping_add_signed(dx));
            neighbours.copy_from_slice(&features.view().row(other, channel)[other_x..][..length]);
            let pixels =
                &mut features.bytes[(row * channels + channel) * shape.width + x..][..length];
            if let Some(mask) = mask.filter(|_| cfg!(feature = "masks")) {
                let valid = mask[row * shape.width + x..]
                    .iter()
                    .zip(&mask[other * shape.width + other_x..]);
                for ((neighbour, &pixel), (own, other)) in
                    neighbours.iter_mut().zip(&*pixels).zip(valid)
                {
                    *neighbour = if own & other != 0 { *neighbour } else { pixel };
                }
            }
            for (pixel, &neighbour) in pixels.iter_mut().zip(&*neighbours) {
                let step =
                    |from: u8, to: u8| to.saturating_sub(from).min(reach).saturating_add(2) >> 2;
                *pixel = *pixel + step(*pixel, neighbour) - step(neighbour, *pixel);
            }
        }
    }
}
