//! A 2-D or 3-D grid with a wall around it, and the eikonal update on it (equation 6).

use super::Domain;
use crate::floats::{larger, smaller};
use crate::image::Shape;
use crate::simd::{WIDEST, float_lanes, load_floats, store_floats};
use fearless_simd::prelude::*;

/// The side of a tile.
const TILE: u32 = 512;

/// A grid with `AXES` axes. Rows share one wall vertex between them, and slices one wall row.
#[derive(Clone, Copy)]
pub(crate) struct Grid<const AXES: usize> {
    pub shape: Shape,
    /// The difference between the numbers of neighbouring vertices along each axis.
    pub steps: [usize; AXES],
    pub spacing: [f32; AXES],
}

impl<const AXES: usize> Grid<AXES> {
    pub fn new(shape: Shape, spacing: [f32; 3]) -> Self {
        let steps = [1, shape.width + 1, (shape.width + 1) * (shape.height + 1)];
        Self {
            shape,
            steps: core::array::from_fn(|axis| steps[axis]),
            spacing: core::array::from_fn(|axis| spacing[axis]),
        }
    }

    #[inline(always)]
    pub fn vertex(&self, position: [usize; 3]) -> usize {
        self.steps[AXES - 1]
            + (0..AXES).map(|axis| position[axis] * self.steps[axis]).sum::<usize>()
    }

    /// The axis along which two vertices are neighbours.
    #[inline(always)]
    pub fn axis_between(&self, a: usize, b: usize) -> usize {
        let step = a.abs_diff(b);
        usize::from(step > 1) + usize::from(AXES == 3 && step > self.steps[1])
    }

    /// A narrow picture is one tile, since its fronts are short. So is a volume, in which too many
    /// regions would lie in several.
    pub fn tiles(&self) -> usize {
        let [columns, rows] =
            [self.steps[1], self.shape.height + 2].map(|side| side.div_ceil(TILE as usize));
        if AXES == 2 && self.shape.width.min(self.shape.height) >= TILE as usize {
            columns * rows
        } else {
            1
        }
    }

    /// The `[y, z]` and the first vertex of each row.
    pub fn rows(&self) -> impl Iterator<Item = ([usize; 2], usize)> {
        (0..self.shape.rows()).map(|row| {
            let (y, z) = (row % self.shape.height, row / self.shape.height);
            ([y, z], self.vertex([0, y, z]))
        })
    }

    /// The time at which fronts along the `used` axes meet, or infinity if one of them would
    /// arrive later still. The paper tests only the discriminant, which admits more.
    #[inline(always)]
    fn meeting<S: Simd>(
        &self,
        simd: S,
        lags: &[S::f32s; AXES],
        potential: S::f32s,
        used: &[usize],
    ) -> S::f32s {
        let zero = S::f32s::splat(simd, 0.0);
        let mut weight = 0.0;
        let mut linear = zero;
        let mut constant = zero - potential * potential;
        let mut latest = zero;
        for &axis in used {
            let inverse_square = 1.0 / (self.spacing[axis] * self.spacing[axis]);
            weight += inverse_square;
            linear += lags[axis] * inverse_square;
            constant += lags[axis] * inverse_square * lags[axis];
            latest = latest.max(lags[axis]);
        }
        let discriminant = linear * linear - constant * weight;
        let time = (linear + discriminant.max(zero).sqrt()) * (1.0 / weight);
        time.simd_gt(latest).select(time, S::f32s::splat(simd, f32::INFINITY))
    }
}

impl<const AXES: usize> Domain for Grid<AXES> {
    fn vertices(&self) -> usize {
        self.steps[AXES - 1] * (self.shape.sides()[AXES - 1] + 2)
    }

    fn links(&self) -> usize {
        AXES * self.shape.pixels()
    }

    fn most_neighbours(&self, vertices: usize) -> usize {
        2 * AXES * vertices
    }

    #[inline(always)]
    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let steps = self.steps;
        (0..2 * AXES).map(move |side| {
            let step = steps[side / 2] as u32;
            if side % 2 == 0 { vertex - step } else { vertex + step }
        })
    }

    #[inline(always)]
    fn tile(&self, vertex: u32) -> usize {
        let width = self.steps[1] as u32;
        (vertex / width / TILE * width.div_ceil(TILE) + vertex % width / TILE) as usize
    }

    #[inline(always)]
    fn arrive<S: Simd>(
        &self,
        simd: S,
        times: &[f32],
        _sources: &mut [u32],
        targets: &[u32],
        values: &mut [f32],
    ) {
        let lanes = float_lanes::<S>();
        let widest = self.spacing.into_iter().fold(0.0, larger);
        let mut earlier = [[0.0; WIDEST / size_of::<f32>()]; AXES];
        for (targets, values) in targets.chunks(lanes).zip(values.chunks_exact_mut(lanes)) {
            for (lane, &target) in targets.iter().enumerate() {
                for (axis, earlier) in earlier.iter_mut().enumerate() {
                    let step = if axis == 0 { 1 } else { self.steps[axis] };
                    let before = times[target as usize - step];
                    let after = times[target as usize + step];
                    earlier[lane] = smaller(after, before);
                }
            }
            let potential = load_floats(simd, values);
            let mut lags = [potential; AXES];
            for axis in 0..AXES {
                lags[axis] = load_floats(simd, &earlier[axis][..lanes]);
            }
            // Solving relative to the earliest neighbour keeps the precision at large times.
            let first = lags[0].min(lags[1]).min(lags[AXES - 1]);
            let mut delay = S::f32s::splat(simd, f32::INFINITY);
            for (lag, &spacing) in lags.iter_mut().zip(&self.spacing) {
                *lag = (*lag - first).min(potential * widest);
                delay = delay.min(*lag + potential * spacing);
            }
            delay = delay.min(self.meeting(simd, &lags, potential, &[0, 1]));
            if AXES == 3 {
                delay = delay.min(self.meeting(simd, &lags, potential, &[0, 2]));
                delay = delay.min(self.meeting(simd, &lags, potential, &[1, 2]));
                delay = delay.min(self.meeting(simd, &lags, potential, &[0, 1, 2]));
            }
            store_floats::<S>(first + delay, values);
        }
    }
}
