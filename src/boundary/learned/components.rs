//! Brings any number of channels down to three planes, their principal components, which the model
//! takes for a lightness and two chromas.
//!
//! The directions come from a sample of the pixels by power iteration, which needs no covariance
//! matrix, so the time is linear in the channels.

use crate::error::Result;
use crate::image::{Planes, PlanesMut, Raster, Shape};
use crate::parallel::Runner;
use crate::simd::BLOCK;
use crate::workspace::{Arena, PerWorker};
use fearless_simd::dispatch;

const SAMPLES: usize = 512;
const ITERATIONS: usize = 8;
/// The golden ratio's fraction of 2^32. Its multiples spread evenly and follow no grid.
const GOLDEN: u32 = 0x9e37_79b9;
/// Fractional bits of the integer weights.
const WEIGHT_BITS: u32 = 15;

pub(super) struct Components<'a> {
    planes: PlanesMut<'a>,
    /// As `[sample][channel]`, less the `means`.
    samples: &'a mut [f32],
    means: &'a mut [f32],
    /// As `[component][channel]`, with room for one more.
    directions: &'a mut [f32],
    channels: usize,
}

fn dot(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn add_multiple(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

impl<'a> Components<'a> {
    pub fn new_in(arena: &mut Arena<'a>, shape: Shape, channels: usize) -> Self {
        Self {
            planes: PlanesMut::new_in(arena, shape, 3),
            samples: arena.take_each(SAMPLES.min(shape.pixels()), channels),
            means: arena.take(channels),
            directions: arena.take_each(4, channels),
            channels,
        }
    }

    /// A step that all channels share keeps its height in the first plane.
    pub fn project(mut self, raster: &Raster<'_>, runner: &Runner<'_>) -> Result<Planes<'a>> {
        self.sample(raster);
        self.directions.fill(0.0);
        (0..self.channels.min(3)).for_each(|component| self.find_direction(component));

        let Self { mut planes, means, directions, channels, .. } = self;
        let gain = (1 << WEIGHT_BITS) as f32 / libm::sqrtf(channels as f32);
        directions.iter_mut().for_each(|weight| *weight = libm::roundf(*weight * gain));
        let weights: [&[f32]; 3] =
            core::array::from_fn(|at| &directions[at * channels..][..channels]);
        // Lightness keeps its place in the range, and the mean colour becomes grey.
        let centres = [
            128.0 * weights[0].iter().sum::<f32>(),
            dot(weights[1], means),
            dot(weights[2], means),
        ];
        let starts = centres.map(|centre| (257 << (WEIGHT_BITS - 1)) - centre as i32);
        let features = &raster.features;
        runner.for_each(planes.bands(), &mut PerWorker::none(), |band, _| {
            for (row, planes) in band {
                for (plane, bytes) in planes.chunks_mut(features.shape.width).enumerate() {
                    dispatch!(runner.level, _ => weigh_row(features, row, starts[plane], weights[plane], bytes));
                }
            }
            Ok(())
        })?;
        Ok(planes.finish())
    }

    /// Takes a valid pixel from each of many equal spans that has one.
    fn sample(&mut self, raster: &Raster<'_>) {
        let (shape, channels) = (raster.shape(), self.channels);
        let spans = (self.samples.len() / channels) as u64;
        let edge = |span: u64| span * shape.pixels() as u64 / spans;
        let mut taken = 0;
        self.means.fill(0.0);
        for span in 0..spans {
            let (start, end) = (edge(span), edge(span + 1));
            let point =
                start + ((u64::from(GOLDEN.wrapping_mul(span as u32)) * (end - start)) >> 32);
            let mut pixels = (point as usize..end as usize).chain(start as usize..point as usize);
            let Some(pixel) =
                pixels.find(|&pixel| raster.mask().is_none_or(|mask| mask[pixel] != 0))
            else {
                continue;
            };
            let sample = &mut self.samples[taken * channels..][..channels];
            for (channel, value) in sample.iter_mut().enumerate() {
                *value =
                    raster.features.at(pixel % shape.width, pixel / shape.width, channel).into();
            }
            add_multiple(self.means, 1.0, sample);
            taken += 1;
        }
        self.means.iter_mut().for_each(|sum| *sum /= taken.max(1) as f32);
        self.samples = &mut core::mem::take(&mut self.samples)[..taken * channels];
        for sample in self.samples.chunks_mut(channels) {
            add_multiple(sample, -1.0, self.means);
        }
    }

    /// Starts from a constant, a slope or a parabola over the channels, which is also the answer
    /// where the samples have no preference.
    fn find_direction(&mut self, component: usize) {
        let channels = self.channels;
        let (found, rest) = self.directions.split_at_mut(component * channels);
        let (direction, rest) = rest.split_at_mut(channels);
        let next = &mut rest[..channels];
        for (channel, weight) in next.iter_mut().enumerate() {
            let place = channel as f32 / channels as f32;
            *weight = [1.0, place, place * place][component];
        }
        for iteration in 0..=ITERATIONS {
            if iteration > 0 {
                next.copy_from_slice(direction);
                for sample in self.samples.chunks(channels) {
                    add_multiple(next, dot(sample, direction), sample);
                }
            }
            // A second pass removes what rounding left of a much stronger component.
            for earlier in found.chunks(channels).chain(found.chunks(channels)) {
                add_multiple(next, -dot(next, earlier), earlier);
            }
            let length = libm::sqrtf(dot(next, next)).max(f32::MIN_POSITIVE);
            direction.iter_mut().zip(&*next).for_each(|(to, from)| *to = from / length);
        }
        next.fill(0.0);
    }
}

#[inline(always)]
fn weigh_row(features: &Planes<'_>, row: usize, start: i32, weights: &[f32], bytes: &mut [u8]) {
    for (block, bytes) in bytes.chunks_mut(BLOCK).enumerate() {
        let mut sums = [start; BLOCK];
        for (channel, &weight) in weights.iter().enumerate() {
            for (sum, &value) in sums.iter_mut().zip(&features.row(row, channel)[block * BLOCK..]) {
                *sum += i32::from(weight as i16) * i32::from(value);
            }
        }
        for (byte, sum) in bytes.iter_mut().zip(sums) {
            *byte = (sum >> WEIGHT_BITS).clamp(0, 255) as u8;
        }
    }
}
