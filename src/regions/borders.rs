//! The borders between regions, gathered in a hash table.

use crate::image::Raster;
use crate::simd::{Lanes, WIDEST, WideSums, abs_diff, load_clipped};
use fearless_simd::prelude::*;

/// The border between two regions.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Border {
    /// The lower label first.
    pub regions: [u32; 2],
    /// The number of neighbouring pairs across it, weighted by their area; 0 in a spare element.
    pub length: f32,
    /// The sum over those pairs of their difference, summed over the channels.
    pub contrast: f32,
    /// The sum over those pairs of the chance of a boundary, from 0 to 255.
    pub chance: f32,
    /// What it costs to merge the regions, as of the last round of merging.
    pub cost: f32,
}

/// Sums borders by their pair of regions, in expected constant time each.
pub(crate) struct BorderTable<'a> {
    pub borders: &'a mut [Border],
    /// The borders in use. Once all are, new ones are dropped.
    pub used: usize,
    /// What a pair along each axis adds to a border's length.
    pub faces: [f32; 3],
    /// One more than a border's index, or 0. There are more slots than borders.
    slots: &'a mut [u32],
}

impl<'a> BorderTable<'a> {
    /// The slots to carve for each border.
    pub(crate) const SLOTS: usize = 3;

    pub fn new(borders: &'a mut [Border], slots: &'a mut [u32]) -> Self {
        let slots = &mut slots[..Self::SLOTS * borders.len()];
        slots.fill(0);
        Self { borders, used: 0, faces: [1.0; 3], slots }
    }

    /// Weighs each pair by the area of the face between pixels of this size.
    pub fn with_spacing(self, spacing: [f32; 3]) -> Self {
        Self { faces: spacing.map(|step| spacing[0] / step), ..self }
    }

    #[inline(always)]
    pub fn add(&mut self, [a, b]: [u32; 2], part: Border) {
        let regions = [a.min(b), a.max(b)];
        let hash = (regions[0].wrapping_mul(0x85eb_ca6b) ^ regions[1]).wrapping_mul(0x9e37_79b1);
        let mut slot = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        while let Some(index) = self.slots.get(slot).and_then(|entry| entry.checked_sub(1)) {
            let border = &mut self.borders[index as usize];
            if border.regions == regions {
                border.length += part.length;
                border.contrast += part.contrast;
                border.chance += part.chance;
                return;
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        if let Some(spare) = self.borders.get_mut(self.used) {
            *spare = Border { regions, ..part };
            self.used += 1;
            self.slots[slot] = self.used as u32;
        }
    }

    /// Adds the pairs along `axis` whose labels differ. `near` holds the labels from the pixel at
    /// `start` on, `far` those of their next neighbours, and `first` is added to both.
    #[inline(always)]
    pub fn add_pairs<S: Simd>(
        &mut self,
        simd: S,
        raster: &Raster<'_>,
        start: [usize; 3],
        axis: usize,
        [near, far]: [&[i32]; 2],
        first: u32,
    ) {
        let (features, shape, lanes) = (&raster.features, raster.shape(), Lanes::<S>::LEN);
        let row = start[2] * shape.height + start[1];
        let row_bytes = features.channels * shape.width;
        let (here, next) =
            (&features.bytes[row * row_bytes..], [1, row_bytes, shape.height * row_bytes][axis]);
        let chances = raster.edges.map(|edges| edges.row(row, axis));
        let (length, mut contrasts) = (self.faces[axis], [0; WIDEST]);
        for block in (0..far.len()).step_by(lanes) {
            let (x, mut differing) = (start[0] + block, differing_pairs(simd, [near, far], block));
            if differing == 0 {
                continue;
            }
            let mut sums = WideSums::new(simd);
            for channel in 0..features.channels {
                let pixels = &here[channel * shape.width + x..];
                sums.add(abs_diff::<S>(
                    load_clipped(simd, pixels),
                    load_clipped(simd, &pixels[next..]),
                ));
            }
            sums.store(&mut contrasts);
            while differing != 0 {
                let bit = differing.trailing_zeros() as usize;
                differing &= differing - 1;
                let chance = chances.map_or(0.0, |chances| {
                    (f32::from(chances[x + bit]) / 255.0) * f32::from(chances[x + bit])
                });
                let part = Border {
                    length,
                    contrast: length * f32::from(contrasts[bit]),
                    chance: length * chance,
                    ..Border::default()
                };
                self.add([first + near[block + bit] as u32, first + far[block + bit] as u32], part);
            }
        }
    }

    /// Adds all pairs within the box of `raster` at `corner`. `labels` gives its row at `[y, z]`.
    #[inline(always)]
    pub fn add_box<'l, S: Simd>(
        &mut self,
        simd: S,
        raster: &Raster<'_>,
        (corner, [_, height, depth]): ([usize; 3], [usize; 3]),
        labels: impl Fn([usize; 2]) -> &'l [i32],
        first: u32,
    ) {
        for z in 0..depth {
            for y in 0..height {
                let (start, near) = ([corner[0], corner[1] + y, corner[2] + z], labels([y, z]));
                for axis in 0..raster.shape().axes() {
                    let far = match axis {
                        0 => &near[1..],
                        1 if y + 1 < height => labels([y + 1, z]),
                        2 if z + 1 < depth => labels([y, z + 1]),
                        _ => continue,
                    };
                    self.add_pairs(simd, raster, start, axis, [near, far], first);
                }
            }
        }
    }
}

/// A bit for each pair from `start` on, as many as a vector has bytes, that joins two regions.
#[inline(always)]
fn differing_pairs<S: Simd>(simd: S, [near, far]: [&[i32]; 2], start: usize) -> u64 {
    let (lanes, end, mut bits) = (S::i32s::LEN, far.len().min(start + Lanes::<S>::LEN), 0);
    if end < lanes || Lanes::<S>::LEN < lanes {
        let joins = |pair: usize| near[pair] != far[pair] && near[pair] | far[pair] >= 0;
        return (start..end).map(|pair| u64::from(joins(pair)) << (pair - start)).sum();
    }
    for pair in (start..end).step_by(lanes) {
        // The last vector overlaps the one before.
        let from = pair.min(end - lanes);
        let a = S::i32s::from_slice(simd, &near[from..from + lanes]);
        let b = S::i32s::from_slice(simd, &far[from..from + lanes]);
        bits |=
            ((a ^ b) | ((a | b) >> 31)).simd_gt(0).to_bitmask() >> (pair - from) << (pair - start);
    }
    bits
}
