//! The area and mean features of each region.

use super::scan::runs;
use crate::floats::round_to_byte;
use crate::image::Planes;
use crate::simd::{Lanes, WIDEST, load_clipped, sum_bytes, zip_four};
use crate::workspace::Arena;
use fearless_simd::{Level, dispatch, f32x4, prelude::*};

/// Regions with a mean area under this have runs too short to be worth finding.
const SMALL_AREA: usize = 128;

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

    pub fn clear(&mut self) {
        self.areas.fill(0);
        self.colours.fill([0.0; 4]);
    }

    /// Takes the means from a dense label map, in which -1 belongs to no region.
    #[inline(never)]
    pub fn measure(&mut self, labels: &[i32], features: &Planes<'_>, level: Level) {
        self.clear();
        if labels.len() / SMALL_AREA < self.areas.len() {
            dispatch!(level, simd => self.measure_pixels(simd, labels, features));
        } else {
            dispatch!(level, simd => self.measure_runs(simd, labels, features));
        }
    }

    #[inline(always)]
    fn measure_pixels<S: Simd>(&mut self, simd: S, labels: &[i32], features: &Planes<'_>) {
        let (lanes, width, quads) = (Lanes::<S>::LEN, features.shape.width, self.quads);
        let (areas, sums) = (&mut *self.areas, &mut *self.colours);
        let mut samples = [[0.0; 4]; WIDEST];
        for (row, labels) in labels.chunks(width).enumerate() {
            for (x, labels) in (0..).step_by(lanes).zip(labels.chunks(lanes)) {
                for quad in 0..quads {
                    let mut planes = [Lanes::<S>::splat(simd, 0); 4];
                    for (plane, channel) in planes.iter_mut().zip(4 * quad..features.channels) {
                        let first = (row * features.channels + channel) * width;
                        *plane = load_clipped(simd, &features.bytes[first + x..]);
                    }
                    let floats = samples.as_flattened_mut().chunks_exact_mut(lanes);
                    for (floats, bytes) in floats.zip(zip_four::<S>(planes)) {
                        floats
                            .iter_mut()
                            .zip(bytes.as_slice())
                            .for_each(|(to, &from)| *to = from.into());
                    }
                    for (&label, &sample) in labels.iter().zip(&samples) {
                        let Some(area) = areas.get_mut(label as usize) else { continue };
                        *area += u32::from(quad == 0);
                        let sum = &mut sums[label as usize * quads + quad];
                        *sum = *(f32x4::simd_from(simd, *sum) + f32x4::simd_from(simd, sample));
                    }
                }
            }
        }
        for (sums, &area) in sums.chunks_mut(quads).zip(&*areas) {
            sums.iter_mut()
                .for_each(|sum| *sum = *(f32x4::simd_from(simd, *sum) / area.max(1) as f32));
        }
    }

    #[inline(always)]
    fn measure_runs<S: Simd>(&mut self, simd: S, labels: &[i32], features: &Planes<'_>) {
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
