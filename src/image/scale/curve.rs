//! A rising curve from a channel's values to the levels of a byte.

use crate::simd::{apart, float_lanes, load_floats, store_floats};
use fearless_simd::prelude::*;

pub(super) const MOST_SEGMENTS: usize = 12;
/// The octaves of distance beyond the knots over which a tail uses up its levels.
const TAIL_OCTAVES: f32 = 8.0;

/// Piecewise linear between its knots, and logarithmic beyond them, so that no value is clipped
/// for a long way. It may come from a video's state, so any bits must be safe.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Curve {
    knots: [f32; MOST_SEGMENTS + 1],
    slopes: [f32; MOST_SEGMENTS],
    segments: u32,
    /// The level at the first knot.
    start: f32,
    /// The levels for each octave of a tail, and one over the distance at which its first ends.
    tail_levels: f32,
    tail_gain: f32,
    padding: u32,
}

impl Curve {
    /// Through two or more rising `points` of a value and a level.
    pub(super) fn through(points: &[[f32; 2]], first_octave: f32) -> Self {
        let mut curve: Self = bytemuck::Zeroable::zeroed();
        for (index, &[value, level]) in points.iter().enumerate() {
            curve.knots[index] = value;
            if let Some(&[next_value, next_level]) = points.get(index + 1) {
                curve.slopes[index] = (next_level - level) / (next_value - value);
            }
        }
        let room = 255.0 - points[points.len() - 1][1];
        Self {
            segments: points.len() as u32 - 1,
            start: points[0][1],
            tail_levels: room / TAIL_OCTAVES,
            tail_gain: 1.0 / first_octave,
            ..curve
        }
    }

    /// With tails that span at least so many levels, even if that takes them past a byte's.
    pub(super) fn with_tail_room(self, room: f32) -> Self {
        Self { tail_levels: self.tail_levels.max(room / TAIL_OCTAVES), ..self }
    }

    /// Whether this is the curve of all zeros, which stands for none.
    pub fn is_none(&self) -> bool {
        self.segments == 0
    }

    /// Turns the first `length` values, and stale ones up to a whole vector, into levels times
    /// `unit`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, values: &mut [f32], length: usize, unit: f32) {
        apart(
            simd,
            #[inline(always)]
            || {
                let lanes = float_lanes::<S>();
                for values in values[..length.next_multiple_of(lanes)].chunks_exact_mut(lanes) {
                    store_floats::<S>(self.levels::<S>(load_floats(simd, values)) * unit, values);
                }
            },
        );
    }

    #[inline(always)]
    fn levels<S: Simd>(&self, value: S::f32s) -> S::f32s {
        let segments = (self.segments as usize).min(MOST_SEGMENTS);
        let beyond = value - value.max(self.knots[0]).min(self.knots[segments]);
        let octaves = log2::<S>(beyond.abs() * self.tail_gain + 1.0);
        let mut level = (octaves * self.tail_levels).copysign(beyond) + self.start;
        for (ends, &slope) in self.knots[..=segments].windows(2).zip(&self.slopes) {
            level += (value.max(ends[0]).min(ends[1]) - ends[0]) * slope;
        }
        level
    }
}

/// The bits of a positive float are its logarithm, linear between the powers of two.
#[inline(always)]
fn log2<S: Simd>(value: S::f32s) -> S::f32s {
    let above_one = value.to_bits().cast_signed() - 1.0_f32.to_bits() as i32;
    above_one.to_float::<S::f32s>() * (1.0 / (1 << 23) as f32)
}
