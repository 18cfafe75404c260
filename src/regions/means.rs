//! The area and mean features of each region.

use super::scan::runs;
use crate::floats::round_to_byte;
use crate::image::Planes;
use crate::simd::sum_bytes;
use crate::workspace::{Arena, shareable};
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};
use fearless_simd::{f32x4, prelude::*};

/// The groups of four that hold so many channels. Spare lanes are 0.
pub(crate) const fn quads(channels: usize) -> usize {
    channels.div_ceil(4)
}

/// Sums in a fixed order, so that every vector level agrees.
#[inline(always)]
pub(crate) fn squared_length<S: Simd>(vector: f32x4<S>) -> f32 {
    let squares = vector * vector;
    let halves = squares + squares.slide::<2>(squares);
    halves[0] + halves[1]
}

pub(crate) struct Means<'a> {
    pub areas: &'a mut [u32],
    /// `quads` elements for each region.
    pub colours: &'a mut [[f32; 4]],
    pub quads: usize,
}

impl<'a> Means<'a> {
    #[inline(never)]
    pub fn new_in(arena: &mut Arena<'a>, regions: usize, channels: usize) -> Self {
        let quads = quads(channels);
        Self { areas: arena.take(regions), colours: arena.take_each(regions, quads), quads }
    }

    /// The first `regions` of them.
    pub fn first(&mut self, regions: usize) -> Means<'_> {
        let colours = &mut self.colours[..regions * self.quads];
        Means { areas: &mut self.areas[..regions], colours, quads: self.quads }
    }

    /// Gives away the first `regions` of them.
    pub fn split_off(&mut self, regions: usize) -> Self {
        let (areas, colours);
        (areas, self.areas) = core::mem::take(&mut self.areas).split_at_mut(regions);
        (colours, self.colours) =
            core::mem::take(&mut self.colours).split_at_mut(regions * self.quads);
        Self { areas, colours, quads: self.quads }
    }

    pub fn clear(&mut self) {
        self.areas.fill(0);
        self.colours.fill([0.0; 4]);
    }

    /// Takes the means from a dense label map, in which -1 belongs to no region.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, labels: &[i32], features: &Planes<'_>) {
        self.clear();
        for (row, labels) in labels.chunks(features.shape.width).enumerate() {
            for (run, label) in runs(simd, labels) {
                let Some(area) = self.areas.get_mut(label as usize) else { continue };
                *area += run.len() as u32;
                let means = self.colours[label as usize * self.quads..].as_flattened_mut();
                for (channel, mean) in means[..features.channels].iter_mut().enumerate() {
                    let first = (row * features.channels + channel) * labels.len() + run.start;
                    let sum = sum_bytes(simd, &features.bytes[first..], run.len());
                    *mean += (sum as f32 - *mean * run.len() as f32) / *area as f32;
                }
            }
        }
    }

    #[inline(always)]
    pub fn squared_distance<S: Simd>(&self, simd: S, a: usize, b: usize) -> f32 {
        let mut sum = 0.0;
        for quad in 0..self.quads {
            let [a, b] = [a, b].map(|region| self.colours[region * self.quads + quad]);
            sum += squared_length(f32x4::simd_from(simd, a) - f32x4::simd_from(simd, b));
        }
        sum
    }

    /// Adds region `from` to region `into`.
    #[inline(always)]
    pub fn join(&mut self, into: usize, from: usize) {
        self.areas[into] += self.areas[from];
        let share = self.areas[from] as f32 / self.areas[into] as f32;
        for quad in 0..self.quads {
            let added = self.colours[from * self.quads + quad];
            for (mean, added) in self.colours[into * self.quads + quad].iter_mut().zip(added) {
                *mean += (added - *mean) * share;
            }
        }
    }
}

/// Rounds as many means as there is room for.
pub(crate) fn round_means(means: &[[f32; 4]], bytes: &mut [[u8; 4]]) {
    let pairs = bytes.as_flattened_mut().iter_mut().zip(means.as_flattened());
    pairs.for_each(|(byte, &mean)| *byte = round_to_byte(mean));
}

/// [`Means`] that several tasks write to, each for regions of its own.
pub(crate) struct SharedMeans<'a> {
    areas: &'a [AtomicI32],
    colours: &'a [AtomicI32],
}

impl<'a> SharedMeans<'a> {
    pub fn new(means: Means<'a>) -> Self {
        let areas = shareable(bytemuck::cast_slice_mut(means.areas));
        Self { areas, colours: shareable(bytemuck::cast_slice_mut(means.colours)) }
    }

    pub fn area(&self, region: usize) -> u32 {
        self.areas[region].load(Relaxed) as u32
    }

    /// Gives a region the area and the mean of one of `others`.
    pub fn set(&self, region: usize, others: &Means<'_>, other: usize) {
        self.areas[region].store(others.areas[other] as i32, Relaxed);
        let mean = others.colours[other * others.quads..][..others.quads].as_flattened();
        for (shared, value) in self.colours[region * mean.len()..].iter().zip(mean) {
            shared.store(value.to_bits() as i32, Relaxed);
        }
    }
}
