//! The slices that a relaxation is working on, laid out for vectors.
//!
//! Each pixel carries its region's mean beside its label, so no lookup is needed when it moves.
//! A row is stored as its even and then its odd columns, each half as planes of bytes:
//!
//! ```text
//! | label bytes | mean channels | feature channels | charge along each axis, with edges |
//! ```
//!
//! Every label and mean byte is 255 outside the image and the mask.

use super::Relaxation;
use crate::image::Shape;
use crate::regions::quads;
use crate::simd::{Lanes, WIDEST, load_pair, look_up, store_clipped, unzip_four, zip_four};
use crate::workspace::Arena;
use fearless_simd::prelude::*;

const VOID: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct RingLayout {
    pub width: usize,
    /// The rows in a slice, and the slices in the image.
    pub rows: usize,
    pub slices: usize,
    pub volume: bool,
    pub label_bytes: usize,
    pub channels: usize,
    pub with_edges: bool,
    /// The bytes in a plane: whole vectors, with a void pixel to spare.
    pub plane: usize,
    /// The bytes in half a row.
    pub half: usize,
    slots: usize,
}

impl RingLayout {
    pub fn new(
        shape: Shape,
        channels: usize,
        with_edges: bool,
        regions: usize,
        sweeps: usize,
    ) -> Self {
        let volume = shape.is_volume();
        let (rows, slices) = if volume { (shape.height, shape.depth) } else { (1, shape.height) };
        let label_bytes = if regions <= usize::from(u16::MAX) { 2 } else { 4 };
        let plane = (shape.width.div_ceil(2) + 1).next_multiple_of(WIDEST);
        let planes = label_bytes + 2 * channels + if with_edges { shape.axes() } else { 0 };
        let slots = (2 * sweeps).min(slices) + 2;
        // A void vector leads each half, and stands left of its first pixel.
        let half = WIDEST + planes * plane;
        Self {
            width: shape.width,
            rows,
            slices,
            volume,
            label_bytes,
            channels,
            with_edges,
            plane,
            half,
            slots,
        }
    }

    /// In a volume, a void row lies before each slice and after the last.
    fn slot_rows(&self) -> usize {
        self.rows + usize::from(self.volume)
    }

    /// Where the even half of a row starts. Slices and rows count from -1.
    #[inline(always)]
    pub fn row(&self, slice: isize, row: isize) -> usize {
        let slot = (slice + 1) as usize % self.slots;
        WIDEST
            + 2 * self.half
                * (slot * self.slot_rows() + usize::from(self.volume)).wrapping_add_signed(row)
    }
}

pub(super) struct Ring<'a> {
    pub layout: RingLayout,
    pub bytes: &'a mut [u8],
    /// The label and mean planes of both halves of the coarse row last enlarged.
    enlarged: &'a mut [u8],
    enlarged_row: usize,
    /// Four bytes for each pixel of half a row.
    groups: &'a mut [[u8; 4]],
    half_labels: &'a mut [i32],
}

impl<'a> Ring<'a> {
    pub fn carve(arena: &mut Arena<'a>, layout: RingLayout) -> Self {
        // One more row is the last void one, or lets loads run a byte past the end.
        let rows = layout.slots * layout.slot_rows() + 1;
        Self {
            layout,
            bytes: arena.take_each(2 * rows + usize::from(layout.volume), layout.half),
            enlarged: arena.take_each(2 * (layout.label_bytes + layout.channels), layout.plane),
            enlarged_row: usize::MAX,
            groups: arena.take(layout.plane),
            half_labels: arena.take(layout.plane),
        }
    }

    pub fn clear(&mut self) {
        self.bytes.fill(VOID);
        self.enlarged.fill(VOID);
        self.groups.fill([VOID; 4]);
    }

    /// Brings in a slice, which may lie just outside the image.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, level: &Relaxation<'_>, slice: isize) {
        let layout = self.layout;
        let RingLayout { width, plane, half, label_bytes, channels, .. } = layout;
        let carried = (label_bytes + channels) * plane;
        for row_in_slice in 0..layout.rows {
            let halves =
                &mut self.bytes[layout.row(slice, row_in_slice as isize)..][..2 * half - WIDEST];
            if !(0..layout.slices as isize).contains(&slice) {
                halves.fill(VOID);
                continue;
            }
            let row = slice as usize * layout.rows + row_in_slice;
            self.enlarge(simd, level, row);
            let halves = &mut self.bytes[layout.row(slice, row_in_slice as isize)..];
            let (even, odd) = halves.split_at_mut(half);
            even[..carried].copy_from_slice(&self.enlarged[..carried]);
            odd[..carried].copy_from_slice(&self.enlarged[carried..]);

            let (raster, lanes) = (&level.raster, Lanes::<S>::LEN);
            let vectors = (0..width.div_ceil(2)).step_by(lanes);
            for channel in 0..channels {
                let pixels = &raster.features.bytes[(row * channels + channel) * width..];
                for x in vectors.clone() {
                    let (at, pair) =
                        (carried + channel * plane + x, load_pair(simd, &pixels[2 * x..]));
                    pair.0.store_slice(&mut even[at..at + lanes]);
                    pair.1.store_slice(&mut odd[at..at + lanes]);
                }
            }
            for (axis, edges) in raster
                .edges
                .iter()
                .filter(|_| cfg!(feature = "accurate"))
                .flat_map(|edges| (0..edges.channels).map(move |axis| (axis, edges)))
            {
                let chances = &edges.bytes[(row * edges.channels + axis) * width..];
                let charges = &level.smoothness.by_edge[axis];
                for x in vectors.clone() {
                    let (at, pair) = (
                        carried + (channels + axis) * plane + x,
                        load_pair(simd, &chances[2 * x..]),
                    );
                    look_up::<S>(charges, pair.0 >> 4).store_slice(&mut even[at..at + lanes]);
                    look_up::<S>(charges, pair.1 >> 4).store_slice(&mut odd[at..at + lanes]);
                }
            }
            let Some(mask) = raster.mask() else { continue };
            for x in vectors {
                let shares = load_pair(simd, &mask[row * width + 2 * x..]);
                for (half, shares) in [(&mut *even, shares.0), (&mut *odd, shares.1)] {
                    for label in half[x..].chunks_mut(plane).take(label_bytes + channels) {
                        let (label, void) = (&mut label[..lanes], Lanes::<S>::splat(simd, VOID));
                        shares
                            .simd_eq(0)
                            .select(void, Lanes::<S>::from_slice(simd, label))
                            .store_slice(label);
                    }
                }
            }
        }
    }

    /// Spreads the labels over a row of pixels, with their means.
    #[inline(always)]
    fn enlarge<S: Simd>(&mut self, simd: S, level: &Relaxation<'_>, row: usize) {
        let RingLayout { width, plane, label_bytes, channels, .. } = self.layout;
        let ([across, down, deep], height) = (level.factors, level.raster.shape().height);
        let coarse_row = row / height / deep * height.div_ceil(down) + row % height / down;
        if core::mem::replace(&mut self.enlarged_row, coarse_row) == coarse_row {
            return;
        }
        let coarse = &level.coarse[coarse_row * width.div_ceil(across)..][..width.div_ceil(across)];
        let carried = (label_bytes + channels) * plane;
        for parity in 0..2 {
            let length = (width + 1 - parity) / 2;
            if across == 2 && parity == 1 {
                self.enlarged.copy_within(..carried, carried);
                (0..label_bytes + channels)
                    .for_each(|byte| self.enlarged[carried + byte * plane + length] = VOID);
                break;
            }
            let (labels, beyond) = self.half_labels.split_at_mut(length);
            beyond.fill(-1);
            match across {
                1 => labels
                    .iter_mut()
                    .zip(coarse[parity.min(width - 1)..].iter().step_by(2))
                    .for_each(|(to, from)| *to = *from),
                2 => labels.copy_from_slice(coarse),
                _ => (0_u32..)
                    .zip(labels)
                    .for_each(|(x, label)| *label = coarse[((2 * x + parity as u32) / 3) as usize]),
            }
            let (label_planes, mean_planes) =
                self.enlarged[parity * carried..][..carried].split_at_mut(label_bytes * plane);
            let padded = length.next_multiple_of(Lanes::<S>::LEN);
            split_groups(
                simd,
                bytemuck::cast_slice(&self.half_labels[..padded]),
                label_planes,
                plane,
            );
            self.groups[length] = [VOID; 4];
            for (quad, planes) in mean_planes.chunks_mut(4 * plane).enumerate() {
                let (palette, quads) = (&level.palette[quad..], quads(channels));
                // Clamping is free where a bounds check is not.
                let last = palette.len().checked_sub(1).expect("the palette starts with void");
                for (group, &label) in self.groups.iter_mut().zip(&self.half_labels[..length]) {
                    *group = palette[((label + 1) as u32 as usize * quads).min(last)];
                }
                split_groups(simd, &self.groups[..padded], planes, plane);
            }
        }
    }

    /// Writes out the labels of a slice.
    #[inline(always)]
    pub fn store<S: Simd>(&self, simd: S, slice: isize, labels: &mut [i32]) {
        let RingLayout { width, plane, half, label_bytes, .. } = self.layout;
        let lanes = Lanes::<S>::LEN;
        for (row, labels) in labels.chunks_mut(width).enumerate() {
            let halves = &self.bytes[self.layout.row(slice, row as isize)..];
            for (index, labels) in
                bytemuck::cast_slice_mut::<i32, u8>(labels).chunks_mut(8 * lanes).enumerate()
            {
                let [mut left, mut right] = [[Lanes::<S>::splat(simd, 0); 4]; 2];
                for (byte, (left, right)) in left.iter_mut().zip(&mut right).enumerate() {
                    if byte < label_bytes {
                        let at = byte * plane + index * lanes;
                        let even = Lanes::<S>::from_slice(simd, &halves[at..at + lanes]);
                        (*left, *right) = even.interleave(Lanes::<S>::from_slice(
                            simd,
                            &halves[half + at..][..lanes],
                        ));
                    }
                }
                for (mut bytes, labels) in
                    [left, right].into_iter().zip(labels.chunks_mut(4 * lanes))
                {
                    if label_bytes == 2 {
                        let void = (bytes[0] & bytes[1]).simd_eq(VOID).select(bytes[0], bytes[2]);
                        (bytes[2], bytes[3]) = (void, void);
                    }

                    for (vector, labels) in
                        zip_four::<S>(bytes).into_iter().zip(labels.chunks_mut(lanes))
                    {
                        store_clipped::<S>(vector, labels);
                    }
                }
            }
        }
    }
}

/// Spreads groups of four bytes over as many planes, up to four, as `planes` holds.
#[inline(always)]
fn split_groups<S: Simd>(simd: S, groups: &[[u8; 4]], planes: &mut [u8], plane: usize) {
    let lanes = Lanes::<S>::LEN;
    for (index, groups) in groups.chunks_exact(lanes).enumerate() {
        for (byte, vector) in unzip_four(simd, groups.as_flattened()).into_iter().enumerate() {
            if let Some(place) = planes
                .get_mut(byte * plane + index * lanes..)
                .and_then(|rest| rest.get_mut(..lanes))
            {
                vector.store_slice(place);
            }
        }
    }
}
