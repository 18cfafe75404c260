//! The slices that a relaxation is working on, and their way in and out.

use super::Relaxation;
use super::halves::Halves;
use super::layout::{RingLayout, VOID};
use crate::regions::{quads, shifted};
use crate::simd::{Lanes, WIDEST, apart, store_clipped, unzip_four, zip_four};
use crate::workspace::Arena;
use fearless_simd::prelude::*;

pub(super) struct Ring<'a> {
    pub layout: RingLayout,
    pub bytes: &'a mut [u8],
    /// The label that the ring holds as 0.
    pub lowest: i32,
    /// The label and mean planes of one row of the coarse labels, each twice as long as the ring's.
    coarse: &'a mut [u8],
    coarse_row: usize,
    /// Four bytes for each label of that row, and then void ones.
    groups: &'a mut [[u8; 4]],
}

impl<'a> Ring<'a> {
    pub fn new_in(arena: &mut Arena<'a>, layout: RingLayout) -> Self {
        // One more row is the last void one, or lets loads run a byte past the end.
        let rows = layout.slots * layout.slot_rows() + 1;
        Self {
            layout,
            bytes: arena.take_each(2 * rows + usize::from(layout.volume), layout.half),
            lowest: 0,
            coarse: arena.take_each(2 * layout.carried(), layout.plane),
            coarse_row: usize::MAX,
            groups: arena.take_each(2, layout.plane),
        }
    }

    pub fn clear(&mut self) {
        self.bytes.fill(VOID);
        self.coarse.fill(VOID);
        self.groups.fill([VOID; 4]);
    }

    /// Brings in a slice, which may lie just outside the image.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, level: &Relaxation<'_>, slice: isize) {
        let layout = self.layout;
        for row_in_slice in 0..layout.rows {
            let start = layout.row(slice, row_in_slice as isize);
            let span = start..start + 2 * layout.half - WIDEST;
            if !(0..layout.slices as isize).contains(&slice) {
                self.bytes[span].fill(VOID);
                continue;
            }
            let row = slice as usize * layout.rows + row_in_slice;
            apart(
                simd,
                #[inline(always)]
                || self.look_up_means(simd, level, row),
            );
            let (even, odd) = self.bytes[span].split_at_mut(layout.half);
            let mut halves = Halves { simd, layout, even, odd };
            apart(
                simd,
                #[inline(always)]
                || halves.enlarge(self.coarse, level.factors[0]),
            );
            apart(
                simd,
                #[inline(always)]
                || halves.load_pixels(level, row),
            );
        }
    }

    /// Fills `coarse` with the labels over a row of pixels, and their means.
    #[inline(always)]
    fn look_up_means<S: Simd>(&mut self, simd: S, level: &Relaxation<'_>, row: usize) {
        let RingLayout { width, plane, label_bytes, channels, .. } = self.layout;
        let [across, down, deep] = level.factors;
        let height = level.raster.shape().height;
        let coarse_row = row / height / deep * height.div_ceil(down) + row % height / down;
        if core::mem::replace(&mut self.coarse_row, coarse_row) == coarse_row {
            return;
        }
        let cells = width.div_ceil(across);
        let labels = &level.coarse[coarse_row * cells..][..cells];
        let groups = &mut self.groups[..cells.next_multiple_of(Lanes::<S>::LEN)];
        let (label_planes, mean_planes) = self.coarse.split_at_mut(label_bytes * 2 * plane);
        for (group, &label) in groups.iter_mut().zip(labels) {
            *group = shifted(label, -self.lowest).to_le_bytes();
        }
        split_groups(simd, groups, label_planes, 2 * plane);
        for (quad, planes) in mean_planes.chunks_mut(4 * 2 * plane).enumerate() {
            gather(&level.palette[quad..], quads(channels), labels, groups);
            split_groups(simd, groups, planes, 2 * plane);
        }
    }

    /// Writes out the labels of a slice.
    #[inline(always)]
    pub fn store<S: Simd>(&self, simd: S, slice: isize, labels: &mut [i32]) {
        for (row, labels) in labels.chunks_mut(self.layout.width).enumerate() {
            let halves = &self.bytes[self.layout.row(slice, row as isize)..];
            match self.layout.label_bytes {
                2 => apart(
                    simd,
                    #[inline(always)]
                    || self.store_row::<S, 2>(simd, halves, labels),
                ),
                _ => apart(
                    simd,
                    #[inline(always)]
                    || self.store_row::<S, 4>(simd, halves, labels),
                ),
            }
            if self.lowest > 0 {
                labels.iter_mut().for_each(|label| *label = shifted(*label, self.lowest));
            }
        }
    }

    #[inline(always)]
    fn store_row<S: Simd, const LABEL: usize>(&self, simd: S, halves: &[u8], labels: &mut [i32]) {
        let RingLayout { plane, half, .. } = self.layout;
        let lanes = Lanes::<S>::LEN;
        let load = |at: usize| &halves[at..at + lanes];
        let labels: &mut [u8] = bytemuck::cast_slice_mut(labels);
        for x in (0..labels.len().div_ceil(8)).step_by(lanes) {
            let [mut left, mut right] = [[Lanes::<S>::splat(simd, 0); 4]; 2];
            for byte in 0..LABEL {
                let even = Lanes::<S>::from_slice(simd, load(byte * plane + x));
                let odd = Lanes::<S>::from_slice(simd, load(half + byte * plane + x));
                (left[byte], right[byte]) = even.interleave(odd);
            }
            store_labels::<S, LABEL>(left, &mut labels[8 * x..]);
            store_labels::<S, LABEL>(
                right,
                labels.get_mut(8 * x + 4 * lanes..).unwrap_or_default(),
            );
        }
    }
}

/// Stores as many labels as fit, from planes of their first `LABEL` bytes and then zeros.
#[inline(always)]
fn store_labels<S: Simd, const LABEL: usize>(mut bytes: [Lanes<S>; 4], labels: &mut [u8]) {
    if LABEL == 2 {
        let void = (bytes[0] & bytes[1]).simd_eq(VOID).select(bytes[0], bytes[2]);
        (bytes[2], bytes[3]) = (void, void);
    }
    let ([first, second, third, fourth], lanes) = (zip_four::<S>(bytes), Lanes::<S>::LEN);
    store_clipped::<S>(first, labels);
    store_clipped::<S>(second, labels.get_mut(lanes..).unwrap_or_default());
    store_clipped::<S>(third, labels.get_mut(2 * lanes..).unwrap_or_default());
    store_clipped::<S>(fourth, labels.get_mut(3 * lanes..).unwrap_or_default());
}

/// Takes each label's group from a palette with `step` of them for each, and the first for -1.
/// It is kept from the vector instructions, whose gathers are slower than plain loads.
#[inline(never)]
fn gather(palette: &[[u8; 4]], step: usize, labels: &[i32], groups: &mut [[u8; 4]]) {
    for (group, &label) in groups.iter_mut().zip(labels) {
        *group = palette[(label + 1) as u32 as usize * step];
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
