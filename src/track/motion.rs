//! Finds where a region has moved, by matching a few of its cells.

use crate::image::Shape;
use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u8x64};

/// The cells matched for each region.
pub(super) const PROBES: usize = 16;
/// Motions are kept in this fraction of a cell.
const FINE: i32 = 16;
/// The furthest a region is followed from one frame to the next, in cells.
const REACH: i32 = 32;
/// What each cell of departure from the neighbours' motion adds to a match's error.
const STRAYING: usize = 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    /// In fractions of a cell for each frame.
    pub velocity: [i16; 3],
    /// How far the region has moved beyond its cells.
    remainder: [i16; 3],
}

impl Motion {
    pub fn whole_cells(&self) -> [i32; 3] {
        self.velocity.map(|fine| nearest(fine.into()))
    }

    /// Takes a new velocity, and returns the whole cells to move by.
    pub fn advance(&mut self, velocity: [i32; 3]) -> [i32; 3] {
        core::array::from_fn(|axis| {
            let total = velocity[axis] + i32::from(self.remainder[axis]) % FINE;
            let whole = nearest(total);
            (self.velocity[axis], self.remainder[axis]) =
                (velocity[axis] as i16, (total - whole * FINE) as i16);
            whole
        })
    }
}

fn nearest(fine: i32) -> i32 {
    (fine + FINE / 2).div_euclid(FINE).clamp(-REACH, REACH)
}

#[inline(always)]
pub(super) fn distance(a: [u8; 4], b: [u8; 4]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

/// A region's probes, to be found among the signatures of the new frame.
pub(super) struct Template<'a> {
    pub cells: &'a [u32; PROBES],
    pub signatures: [[u8; 4]; PROBES],
    pub frame: &'a [[u8; 4]],
    pub grid: Shape,
}

impl Template<'_> {
    /// The signatures under the probes at a shift. Those that leave the frame read some other cell.
    #[inline(always)]
    pub fn at(&self, shift: [i32; 3]) -> [[u8; 4]; PROBES] {
        let steps = self.grid.steps();
        let offset = (0..3).fold(0_u32, |sum, axis| {
            sum.wrapping_add((shift[axis] as u32).wrapping_mul(steps[axis] as u32))
        });
        let (last, mut found) = (self.frame.len() - 1, [[0; 4]; PROBES]);
        for (signature, cell) in found.iter_mut().zip(self.cells) {
            *signature = self.frame[(cell.wrapping_add(offset) as usize).min(last)];
        }
        found
    }

    /// The sum of the probes' distances at a shift.
    #[inline(always)]
    pub fn error<S: Simd>(&self, simd: S, shift: [i32; 3]) -> u32 {
        total_distance(simd, &self.signatures, &self.at(shift))
    }

    /// The best velocity near the `guesses`, of which the first is expected, and its error.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, guesses: &[[i32; 3]]) -> ([i32; 3], u32) {
        let straying = |shift: [i32; 3]| {
            (0..3).map(|axis| shift[axis].abs_diff(guesses[0][axis])).sum::<u32>() * STRAYING as u32
        };
        let (mut best, mut least) = (guesses[0], u32::MAX);
        for (index, &guess) in guesses.iter().enumerate() {
            if !guesses[..index].contains(&guess) {
                (least, best) =
                    (least, best).min((self.error(simd, guess) + straying(guess), guess));
            }
        }
        // Walk downhill in long strides and then in short ones.
        let (mut stride, mut around) = (3, [[0; 2]; 3]);
        for _ in 0..8 {
            let centre = best;
            for axis in 0..self.grid.axes() {
                for (side, step) in [-stride, stride].into_iter().enumerate() {
                    let mut shift = centre;
                    shift[axis] += step;
                    around[axis][side] = self.error(simd, shift) + straying(shift);
                    if around[axis][side] < least {
                        (least, best) = (around[axis][side], shift);
                    }
                }
            }
            if best == centre && stride == 1 {
                // The errors make a V, whose tip gives the fraction of a cell.
                let fraction = |[before, after]: [u32; 2]| {
                    (before as i32 - after as i32) * FINE
                        / (2 * (before.max(after) as i32 - least as i32)).max(1)
                };
                return (
                    [0, 1, 2].map(|axis| best[axis] * FINE + fraction(around[axis])),
                    least - straying(best),
                );
            }
            if best == centre {
                stride = 1;
            }
        }
        (best.map(|cells| cells * FINE), least - straying(best))
    }
}

#[inline(always)]
pub(super) fn total_distance<S: Simd>(
    simd: S,
    a: &[[u8; 4]; PROBES],
    b: &[[u8; 4]; PROBES],
) -> u32 {
    let a = u8x64::from_slice(simd, a.as_flattened());
    let b = u8x64::from_slice(simd, b.as_flattened());
    (a.max(b) - a.min(b)).pairwise_widening_add().reduce_sum().into()
}
