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
use crate::simd::{Lanes, WIDEST, load_pair, look_up, spread_thirds};
use crate::simd::{apart, store_all_clipped, unzip_four, zip_four};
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

    /// The planes that move with a pixel's label.
    fn carried(&self) -> usize {
        self.label_bytes + self.channels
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
    /// The label and mean planes of one row of the coarse labels, each twice as long as the ring's.
    coarse: &'a mut [u8],
    coarse_row: usize,
    /// Four bytes for each label of that row, and then void ones.
    groups: &'a mut [[u8; 4]],
}

impl<'a> Ring<'a> {
    pub fn carve(arena: &mut Arena<'a>, layout: RingLayout) -> Self {
        // One more row is the last void one, or lets loads run a byte past the end.
        let rows = layout.slots * layout.slot_rows() + 1;
        Self {
            layout,
            bytes: arena.take_each(2 * rows + usize::from(layout.volume), layout.half),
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
        let ([across, down, deep], height) = (level.factors, level.raster.shape().height);
        let coarse_row = row / height / deep * height.div_ceil(down) + row % height / down;
        if core::mem::replace(&mut self.coarse_row, coarse_row) == coarse_row {
            return;
        }
        let cells = width.div_ceil(across);
        let labels = &level.coarse[coarse_row * cells..][..cells];
        let groups = &mut self.groups[..cells.next_multiple_of(Lanes::<S>::LEN)];
        let (label_planes, mean_planes) = self.coarse.split_at_mut(label_bytes * 2 * plane);
        groups[..cells].copy_from_slice(bytemuck::cast_slice(labels));
        split_groups(simd, groups, label_planes, 2 * plane);
        for (quad, planes) in mean_planes.chunks_mut(4 * 2 * plane).enumerate() {
            match quads(channels) {
                1 => gather(level.palette, 1, labels, groups),
                quads => gather(&level.palette[quad..], quads, labels, groups),
            }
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
        }
    }

    #[inline(always)]
    fn store_row<S: Simd, const LABEL: usize>(&self, simd: S, halves: &[u8], labels: &mut [i32]) {
        let (RingLayout { plane, half, .. }, lanes) = (self.layout, Lanes::<S>::LEN);
        let load = |at: usize| &halves[at..at + lanes];
        let labels: &mut [u8] = bytemuck::cast_slice_mut(labels);
        for x in (0..labels.len().div_ceil(8)).step_by(lanes) {
            let mut sides = [[Lanes::<S>::splat(simd, 0); 4]; 2];
            for byte in 0..LABEL {
                let even = Lanes::<S>::from_slice(simd, load(byte * plane + x));
                let odd = Lanes::<S>::from_slice(simd, load(half + byte * plane + x));
                (sides[0][byte], sides[1][byte]) = even.interleave(odd);
            }
            let mut vectors = [sides[0][0]; 8];
            for (side, mut bytes) in sides.into_iter().enumerate() {
                if LABEL == 2 {
                    let void = (bytes[0] & bytes[1]).simd_eq(VOID).select(bytes[0], bytes[2]);
                    (bytes[2], bytes[3]) = (void, void);
                }
                vectors[4 * side..][..4].copy_from_slice(&zip_four::<S>(bytes));
            }
            store_all_clipped::<S, 8>(vectors, &mut labels[8 * x..]);
        }
    }
}

/// The even and the odd columns of a row in the ring.
struct Halves<'a, S> {
    simd: S,
    layout: RingLayout,
    even: &'a mut [u8],
    odd: &'a mut [u8],
}

impl<S: Simd> Halves<'_, S> {
    /// Fills a plane with the two vectors that `pair` gives for the columns from twice a number on.
    #[inline(always)]
    fn fill(&mut self, plane: usize, pair: impl Fn(usize) -> (Lanes<S>, Lanes<S>)) {
        let (lanes, start) = (Lanes::<S>::LEN, plane * self.layout.plane);
        let span = start..start + self.layout.width.div_ceil(2).next_multiple_of(lanes);
        let evens = self.even[span.clone()].chunks_exact_mut(lanes);
        for (index, (even, odd)) in evens.zip(self.odd[span].chunks_exact_mut(lanes)).enumerate() {
            let vectors = pair(index * lanes);
            vectors.0.store_slice(even);
            vectors.1.store_slice(odd);
        }
    }

    /// Fills the labels and means from `coarse` ones that each cover `across` pixels.
    #[inline(always)]
    fn enlarge(&mut self, coarse: &[u8], across: usize) {
        let (simd, RingLayout { width, plane, .. }) = (self.simd, self.layout);
        for index in 0..self.layout.carried() {
            let bytes = &coarse[index * 2 * plane..][..2 * plane];
            match across {
                1 => self.fill(
                    index,
                    #[inline(always)]
                    |x| load_pair(simd, &bytes[2 * x..]),
                ),
                2 => self.fill(
                    index,
                    #[inline(always)]
                    |x| [Lanes::<S>::from_slice(simd, &bytes[x..x + Lanes::<S>::LEN]); 2].into(),
                ),
                _ => self.fill(
                    index,
                    #[inline(always)]
                    |x| (spread_thirds(simd, bytes, 2 * x), spread_thirds(simd, bytes, 2 * x + 1)),
                ),
            }
            // The last cell may overhang the image.
            self.even[index * plane + width.div_ceil(2)] = VOID;
            self.odd[index * plane + width / 2] = VOID;
        }
    }

    /// Fills the features and the charges, and voids what is masked.
    #[inline(always)]
    fn load_pixels(&mut self, level: &Relaxation<'_>, row: usize) {
        let (simd, RingLayout { width, plane, channels, .. }) = (self.simd, self.layout);
        let (raster, carried) = (&level.raster, self.layout.carried());
        for channel in 0..channels {
            let pixels = &raster.features.bytes[(row * channels + channel) * width..];
            self.fill(
                carried + channel,
                #[inline(always)]
                |x| load_pair(simd, &pixels[2 * x..]),
            );
        }
        if let Some(edges) = raster.edges.filter(|_| cfg!(feature = "accurate")) {
            for (axis, charges) in level.smoothness.by_edge[..edges.channels].iter().enumerate() {
                let chances = &edges.bytes[(row * edges.channels + axis) * width..];
                self.fill(
                    carried + channels + axis,
                    #[inline(always)]
                    |x| {
                        let (even, odd) = load_pair(simd, &chances[2 * x..]);
                        (look_up::<S>(charges, even >> 4), look_up::<S>(charges, odd >> 4))
                    },
                );
            }
        }
        let Some(mask) = raster.mask() else { return };
        let (lanes, void) = (Lanes::<S>::LEN, Lanes::<S>::splat(simd, VOID));
        for x in (0..width.div_ceil(2)).step_by(lanes) {
            let shares = load_pair(simd, &mask[row * width + 2 * x..]);
            for (half, shares) in [(&mut *self.even, shares.0), (&mut *self.odd, shares.1)] {
                for index in 0..carried {
                    let bytes = &mut half[index * plane + x..][..lanes];
                    shares
                        .simd_eq(0)
                        .select(void, Lanes::<S>::from_slice(simd, bytes))
                        .store_slice(bytes);
                }
            }
        }
    }
}

/// Takes each label's group from a palette with `step` of them for each, and the first for -1.
#[inline(always)]
fn gather(palette: &[[u8; 4]], step: usize, labels: &[i32], groups: &mut [[u8; 4]]) {
    // Clamping is free where a bounds check is not.
    let last = palette.len().checked_sub(1).expect("the palette starts with void");
    for (group, &label) in groups.iter_mut().zip(labels) {
        *group = palette[((label + 1) as u32 as usize * step).min(last)];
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
