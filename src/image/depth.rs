//! Turns a depth map into one feature channel, its relief: how far each reading stands out of the
//! surface around it.
//!
//! On a plane, the inverse of the depth is linear in the pixel's position, so it equals its own
//! mean over any points that lie symmetrically about the pixel. The relief is the relative
//! difference between the two. It is 0 on a floor however slanted, has a ridge along a crease, and
//! changes sign at a step. It has no unit, and the same step counts for more nearby.
//!
//! The means are taken at the nodes of a coarse grid, about half a region apart, from pairs of
//! opposite readings. Each row then interpolates between the nodes, so a pixel costs a few vector
//! operations. A missing reading has no relief, so a hole in a surface has no outline.

use super::{Affine, Line, Shape, View};
use crate::floats::{larger, round_to_byte, smaller};
use crate::simd::{BLOCK, WIDEST};
use crate::workspace::Arena;
use fearless_simd::prelude::*;

/// The levels for a relief of 1, near 0. A step of 3% then counts as a clear change of colour. Fitted.
const GAIN: f32 = 950.0;
/// The most levels that a sensor's noise may take.
const LOUDEST_NOISE: f32 = 8.0;
/// The distance between nodes, in sides of a region. Fitted.
const NODE_SPACING: f32 = 0.6;
/// In pixels.
const LEAST_NODE_SPACING: usize = 4;
/// One of each two opposite points around a node, in halves of the distance between nodes.
const OFFSETS: [[isize; 2]; 6] = [[1, 0], [0, 1], [2, 1], [-1, 2], [1, 2], [-2, 1]];

pub(crate) fn is_reading(depth: f64) -> bool {
    depth > 0.0 && depth.is_finite()
}

pub(super) struct Relief<'a> {
    /// The mean inverse depth around each node, by slice, row and column.
    nodes: &'a mut [f32],
    shape: Shape,
    spacing: usize,
    /// Brings the readings near 1.
    unit: Affine,
    gain: f32,
}

/// The last node along an axis is on its last pixel.
fn nodes_along(side: usize, spacing: usize) -> usize {
    (side - 1).div_ceil(spacing).max(1) + 1
}

impl<'a> Relief<'a> {
    pub fn new_in(arena: &mut Arena<'a>, shape: Shape) -> Self {
        let [columns, rows] =
            [shape.width, shape.height].map(|side| nodes_along(side, LEAST_NODE_SPACING));
        let nodes = arena.take_each(columns, rows * shape.depth);
        Self { nodes, shape, spacing: LEAST_NODE_SPACING, unit: Affine::IDENTITY, gain: 0.0 }
    }

    fn grid(&self) -> Shape {
        let [columns, rows] =
            [self.shape.width, self.shape.height].map(|side| nodes_along(side, self.spacing));
        Shape::volume(columns, rows, self.shape.depth)
    }

    /// Fills the nodes, for regions of about `area` pixels.
    pub fn survey(&mut self, view: &View<'_>, mask: Option<&[u8]>, area: usize, weight: f32) {
        self.spacing = ((NODE_SPACING * libm::sqrtf(area as f32)) as usize).max(LEAST_NODE_SPACING);
        let (shape, grid, reach) = (self.shape, self.grid(), self.spacing as isize / 2);
        let reading = |[x, y, z]: [usize; 3]| {
            let is_valid = x < shape.width
                && y < shape.height
                && mask.is_none_or(|mask| mask[shape.index([x, y, z])] != 0);
            is_valid.then(|| view.value([x, y, z], 0)).filter(|&depth| is_reading(depth))
        };
        let typical =
            (0..shape.pixels()).find_map(|pixel| reading(shape.position(pixel))).unwrap_or(1.0);
        // A power of two leaves the readings' digits as they are.
        let unit = f64::from_bits(larger(typical, f64::MIN_POSITIVE).to_bits() & 0x7ff << 52);
        self.unit = Affine { low: 0.0, gain: 1.0 / unit };

        let (mut last, mut noise, mut noises) = ((unit / typical) as f32, 0.0, 0);
        for (index, node) in self.nodes[..grid.pixels()].iter_mut().enumerate() {
            let [column, row, z] = grid.position(index);
            let [x, y] = [
                (column * self.spacing).min(shape.width - 1),
                (row * self.spacing).min(shape.height - 1),
            ];
            let inverse = |[dx, dy]: [isize; 2]| {
                reading([x.wrapping_add_signed(dx), y.wrapping_add_signed(dy), z])
                    .map(|depth| (unit / depth) as f32)
            };
            let centre = inverse([0, 0]);
            let (mut sum, mut count, mut any) =
                (centre.unwrap_or(0.0), u8::from(centre.is_some()), None);
            for [dx, dy] in OFFSETS.map(|offset| offset.map(|steps| steps * reach)) {
                match (inverse([dx, dy]), inverse([-dx, -dy])) {
                    (Some(one), Some(other)) => (sum, count) = (sum + one + other, count + 2),
                    (one, other) => any = any.or(one).or(other),
                }
            }
            last = if count > 0 { sum / f32::from(count) } else { any.unwrap_or(last) };
            *node = last;
            if let (Some(left), Some(centre), Some(right)) =
                (inverse([-1, 0]), centre, inverse([1, 0]))
            {
                // A step counts no more than strong noise does.
                noise += smaller(0.1, (0.5 * (left + right) / centre - 1.0).abs());
                noises += 1;
            }
        }
        self.gain = weight * smaller(GAIN, LOUDEST_NOISE * noises as f32 / noise);
    }

    /// Fills up to a block of `bytes` from the pixels at `[x, y, z]` on.
    #[inline(always)]
    pub fn convert<S: Simd>(
        &self,
        simd: S,
        view: &View<'_>,
        [x, y, z]: [usize; 3],
        [depths, means, _]: &mut [[f32; BLOCK]; 3],
        bytes: &mut [u8; BLOCK],
        length: usize,
    ) {
        Line::new(view, self.shape.width, [y, z], 0).read(
            simd,
            x,
            self.unit,
            &mut depths[..length],
        );
        self.interpolate([x, y, z], &mut means[..length]);
        let values = depths.iter().zip(&*means);
        // Whole vectors are cheaper than a remainder, so stale values are packed too.
        for (byte, (&depth, &mean)) in
            bytes[..length.next_multiple_of(WIDEST)].iter_mut().zip(values)
        {
            let relief = if depth > 0.0 { self.gain * (1.0 - depth * mean) } else { 0.0 };
            *byte = round_to_byte(128.0 + relief / (1.0 + relief.abs() * (1.0 / 127.0)));
        }
    }

    #[inline(always)]
    fn interpolate(&self, [x, y, z]: [usize; 3], mut means: &mut [f32]) {
        let grid = self.grid();
        // The node before a pixel, that node's pixel, and the distance to the next node.
        let locate = |at: usize, nodes: usize, side: usize| {
            let node = (at / self.spacing).min(nodes - 2);
            (node, node * self.spacing, self.spacing.min(side - 1 - node * self.spacing).max(1))
        };
        let (row, top, height) = locate(y, grid.height, self.shape.height);
        let (nodes, down) =
            (&self.nodes[grid.index([0, row, z])..], (y - top) as f32 / height as f32);
        let at =
            |column: usize| nodes[column] + (nodes[grid.width + column] - nodes[column]) * down;
        let mut x = x;
        while !means.is_empty() {
            let (column, left, width) = locate(x, grid.width, self.shape.width);
            let length = if column + 2 == grid.width {
                means.len()
            } else {
                (left + width - x).min(means.len())
            };
            let (first, slope) = (at(column), (at(column + 1) - at(column)) / width as f32);
            let span = means.split_off_mut(..length).unwrap_or_default();
            for (offset, mean) in ((x - left) as i32..).zip(span) {
                *mean = first + slope * offset as f32;
            }
            x += length;
        }
    }
}
