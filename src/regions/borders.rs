//! The borders between regions, and how they are gathered from labels.
//!
//! Each row of labels is compared with itself shifted and with the next row, a vector at a time.
//! That gives a bit for each pair of pixels on a border. Only those pairs are then added to a hash
//! table, so the time goes mostly with the length of the borders.

use super::pair_table::{PairSums, PairTable};
use super::scan::{Bits, differing};
use crate::image::Raster;
use crate::simd::{Lanes, WIDEST};
use fearless_simd::{Level, dispatch, prelude::*};

/// The border between two regions.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Border {
    /// The lower label first.
    pub regions: [u32; 2],
    /// The number of neighbouring pairs across it, weighted by their area; 0 in a spare element.
    pub length: f32,
    /// The sum over those pairs of the evidence for a boundary: with edges its probability, from 0 to
    /// 255, and otherwise their difference, summed over the channels.
    pub evidence: f32,
}

impl PairSums for Border {
    #[inline(always)]
    fn empty(regions: [u32; 2]) -> Self {
        Self { regions, ..Self::default() }
    }

    #[inline(always)]
    fn regions(&self) -> [u32; 2] {
        self.regions
    }

    #[inline(always)]
    fn add(&mut self, part: &Self) {
        self.length += part.length;
        self.evidence += part.evidence;
    }
}

/// Adds the pairs of pixels whose labels differ to their borders.
pub(crate) struct BorderScan<'a> {
    pub table: PairTable<'a, Border>,
    raster: &'a Raster<'a>,
    /// What a pair along each axis adds to a border's length: the area of the face between them.
    faces: [f32; 3],
}

impl<'a> BorderScan<'a> {
    /// The raster's pixels have the size `spacing`.
    pub fn new(table: PairTable<'a, Border>, raster: &'a Raster<'a>, spacing: [f32; 3]) -> Self {
        Self { table, raster, faces: spacing.map(|step| spacing[0] / step) }
    }

    /// `near` holds the labels from the pixel at `start` on, and `far` those of their next
    /// neighbours along `axis`.
    #[inline(always)]
    pub fn add_pairs<S: Simd>(
        &mut self,
        simd: S,
        start: [usize; 3],
        axis: usize,
        [near, far]: [&[i32]; 2],
    ) {
        let (features, shape) = (&self.raster.features, self.raster.shape());
        let row = start[2] * shape.height + start[1];
        let edges = self.raster.edges.map(|edges| edges.row(row, axis));
        let (length, mut contrasts) = (self.faces[axis], [0; WIDEST]);
        for block in (0..far.len()).step_by(Lanes::<S>::LEN) {
            let bits = differing(simd, [near, far], block..far.len().min(block + Lanes::<S>::LEN));
            let x = start[0] + block;
            if bits != 0 && edges.is_none() {
                features.contrasts(simd, [x, row], axis).store(&mut contrasts);
            }
            for bit in Bits(bits) {
                let (a, b) = (near[block + bit], far[block + bit]);
                if a | b < 0 {
                    continue;
                }
                let evidence = match edges {
                    Some(edges) => f32::from(edges[x + bit]) / 255.0 * f32::from(edges[x + bit]),
                    None => f32::from(contrasts[bit]),
                };
                let part = Border { regions: [0; 2], length, evidence: length * evidence };
                self.table.add([a as u32, b as u32], &part);
            }
        }
    }

    /// Adds the pairs between each pixel of a dense map and its next neighbours.
    #[inline(never)]
    pub fn add_map(&mut self, labels: &[i32], level: Level) {
        dispatch!(level, simd => self.add_rows(simd, labels));
    }

    #[inline(always)]
    fn add_rows<S: Simd>(&mut self, simd: S, labels: &[i32]) {
        let shape = self.raster.shape();
        for row in 0..shape.rows() {
            let start = [0, row % shape.height, row / shape.height];
            let near = &labels[row * shape.width..];
            for axis in (0..shape.axes()).filter(|&axis| start[axis] + 1 < shape.sides()[axis]) {
                let pairs = shape.width - usize::from(axis == 0);
                self.add_pairs(simd, start, axis, [near, &near[shape.steps()[axis]..][..pairs]]);
            }
        }
    }
}
