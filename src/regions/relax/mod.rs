//! Relaxes the borders of a label map, which it may first enlarge.
//!
//! A border pixel takes a neighbouring label if that lowers its distance to the region's mean
//! plus a charge for each differing neighbour, and its own region stays connected. A sweep visits
//! the even slices and then the odd ones; within one, likewise its rows, and within a row its
//! columns. The pixels of one such phase do not touch, so they move together in vectors.
//!
//! Slices (the rows of a 2-D image) stream through a small ring, in which each sweep trails the
//! last. A band also works through a margin of its neighbours' slices, which gives just the result
//! of whole sweeps, wherever the bands are cut.
//!
//! This is iterated conditional modes on a Potts model, and each sweep is linear in the pixels. It
//! is fast because each pixel carries its region's mean beside its label, so the kernel looks
//! nothing up and decides a whole vector of bytes at once. A vector with no border is skipped.

mod halves;
mod kernel;
mod layout;
mod ring;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use settings::{Relaxation, Smoothness};

use crate::error::Result;
use crate::image::{Raster, Shape};
use crate::parallel::Runner;
use crate::workspace::{Arena, PerWorker};
use core::ops::Range;
use fearless_simd::{dispatch, prelude::*};
use layout::{MOST_SHORT_LABELS, RingLayout};
use ring::Ring;

impl Relaxation<'_> {
    /// The scratch that each worker needs.
    pub fn scratch_size(
        shape: Shape,
        channels: usize,
        with_edges: bool,
        regions: usize,
        sweeps: usize,
    ) -> u64 {
        Arena::measure(|arena| {
            Ring::new_in(arena, RingLayout::new(shape, channels, with_edges, regions, sweeps))
        })
    }

    /// More workers than this would spend most of their time in the margins.
    pub fn most_workers(shape: Shape, sweeps: usize) -> usize {
        (if shape.is_volume() { shape.depth } else { shape.height }).div_ceil(2 * sweeps)
    }

    /// Writes the relaxed labels of the raster's pixels.
    pub fn run(
        &self,
        labels: &mut [i32],
        scratch: &mut PerWorker<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let shape = self.raster.shape();
        let layout = self.layout(self.regions);
        // Margins are work done twice, so bands are as few as keep workers and progress going.
        let wanted =
            (shape.pixels() >> 22).max(if scratch.workers > 1 { 2 * scratch.workers } else { 1 });
        let most = (layout.slices / (16 * self.sweeps)).max(scratch.workers);
        let thickness = layout.slices.div_ceil(wanted.min(most)).max(2 * self.sweeps);
        let bands =
            labels.chunks_mut(thickness.min(layout.slices) * layout.rows * shape.width).enumerate();
        runner.for_each(bands, scratch, |(band, labels), scratch| {
            let first = band * thickness;
            dispatch!(runner.level, simd => {
                let window = self.labels_near(first..first + thickness);
                let mut ring = Ring::new_in(&mut Arena::new(scratch), self.layout(window.len()));
                ring.lowest = window.start as i32;
                self.band(simd, &mut ring, first, labels);
            });
            Ok(())
        })
    }

    fn layout(&self, regions: usize) -> RingLayout {
        let Raster { features, edges, .. } = &self.raster;
        RingLayout::new(features.shape, features.channels, edges.is_some(), regions, self.sweeps)
    }

    /// Bounds the labels that a band loads. Among very many regions, those of one band are mostly
    /// so close in number that two bytes tell them apart.
    #[inline(always)]
    fn labels_near(&self, band: Range<usize>) -> Range<usize> {
        if self.regions <= MOST_SHORT_LABELS {
            return 0..self.regions;
        }
        let (shape, margin) = (self.raster.shape(), 2 * self.sweeps);
        let axis = shape.axes() - 1;
        let cells = |axis: usize| shape.sides()[axis].div_ceil(self.factors[axis]);
        let (per_slice, factor) = ((0..axis).map(cells).product::<usize>(), self.factors[axis]);
        let start = band.start.saturating_sub(margin) / factor;
        let end = (band.end + margin).div_ceil(factor).min(cells(axis));
        let (mut lowest, mut beyond) = (u32::MAX, 0);
        for &label in &self.coarse[start * per_slice..end * per_slice] {
            (lowest, beyond) = (lowest.min(label as u32), beyond.max((label + 1) as u32));
        }
        lowest.min(beyond) as usize..beyond as usize
    }

    #[inline(always)]
    fn band<S: Simd>(&self, simd: S, ring: &mut Ring<'_>, first: usize, labels: &mut [i32]) {
        let RingLayout { slices, rows, width, .. } = ring.layout;
        let (margin, slices) = (2 * self.sweeps as isize, slices as isize);
        let owned = first as isize..(first + labels.len() / (rows * width)) as isize;
        ring.clear();
        for newest in (owned.start - margin).max(-1)..=owned.end + margin {
            if newest < (owned.end + margin).min(slices + 1) {
                ring.load(simd, self, newest);
            }
            if newest % 2 == 0 {
                continue;
            }
            // Step 0 is the first sweep's even slices, step 1 its odd ones, and so on.
            for step in 0..margin {
                let (slice, reach) = (newest - 1 - step, margin - 1 - step);
                if ((owned.start - reach).max(0)..(owned.end + reach).min(slices)).contains(&slice)
                {
                    kernel::relax_slice(simd, ring, slice, &self.smoothness);
                }
            }
            for slice in
                (newest - margin..newest - margin + 2).filter(|slice| owned.contains(slice))
            {
                let start = (slice - owned.start) as usize * rows * width;
                ring.store(simd, slice, &mut labels[start..start + rows * width]);
            }
        }
    }
}
