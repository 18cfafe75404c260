//! The borders between regions, gathered in a hash table.

use crate::image::Raster;

/// The border between two regions.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Border {
    /// The lower label first.
    pub regions: [u32; 2],
    /// The number of neighbouring pairs across it; 0 in a spare element.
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
    /// One more than a border's index, or 0. There are more slots than borders.
    slots: &'a mut [u32],
}

impl<'a> BorderTable<'a> {
    /// The slots to carve for each border.
    pub(crate) const SLOTS: usize = 3;

    pub fn new(borders: &'a mut [Border], slots: &'a mut [u32]) -> Self {
        let slots = &mut slots[..Self::SLOTS * borders.len()];
        slots.fill(0);
        Self { borders, used: 0, slots }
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
    pub fn add_pairs(
        &mut self,
        raster: &Raster<'_>,
        start: [usize; 3],
        axis: usize,
        [near, far]: [&[i32]; 2],
        first: u32,
    ) {
        let (features, shape) = (&raster.features, raster.shape());
        let row = start[2] * shape.height + start[1];
        let row_bytes = features.channels * shape.width;
        let (here, next) =
            (&features.bytes[row * row_bytes..], [1, row_bytes, shape.height * row_bytes][axis]);
        let chances = raster.edges.map(|edges| edges.row(row, axis));
        for (block, (near, far)) in near.chunks(64).zip(far.chunks(64)).enumerate() {
            let mut differing = 0_u64;
            for (bit, (&a, &b)) in near.iter().zip(far).enumerate() {
                differing |= u64::from((a != b) & ((a | b) >= 0)) << bit;
            }
            while differing != 0 {
                let bit = differing.trailing_zeros() as usize;
                differing &= differing - 1;
                let x = start[0] + 64 * block + bit;
                let mut contrast = 0;
                for channel in 0..features.channels {
                    let at = channel * shape.width + x;
                    contrast += i32::from(here[at].abs_diff(here[at + next]));
                }
                let chance = chances.map_or(0.0, |chances| chances[x].into());
                let part =
                    Border { length: 1.0, contrast: contrast as f32, chance, ..Border::default() };
                self.add([first + near[bit] as u32, first + far[bit] as u32], part);
            }
        }
    }

    /// Adds all pairs within the box of `raster` at `corner`. `labels` gives its row at `[y, z]`.
    #[inline(always)]
    pub fn add_box<'l>(
        &mut self,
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
                    self.add_pairs(raster, start, axis, [near, far], first);
                }
            }
        }
    }
}
