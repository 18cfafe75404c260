//! Fits a curve that spends a byte's levels where a channel's edges are.
//!
//! A run whose values span more than noise would has an edge in it. Each such run asks for the
//! same number of levels, spread over its own span, whether it is a dim cell or a bright one.
//!
//! 1. Sort the ends of all runs. Between two neighbouring ends lies an interval.
//! 2. Sum what the runs across each interval ask for. Its width counts too, but only up to a few
//!    dozen times the noise: a gap, as up to a fill value, needs just enough levels to be an edge.
//! 3. Share out the levels by a mean of the two, with no slope so steep that noise looks like edges.
//! 4. If a straight line serves the edges nearly as well, take that. Otherwise keep a dozen knots.
//!
//! The time is that of sorting a few thousand numbers, whatever the size of the image.

use super::curve::{Curve, MOST_SEGMENTS};
use super::survey::Runs;
use crate::floats::{larger, smaller};
use crate::workspace::Arena;

/// The levels that the surveyed values may span. The rest is for the tails.
const SPAN: f32 = 216.0;
/// The most levels that a typical step between neighbours may take. Fitted.
const LOUDEST_NOISE: f32 = 10.0;
/// A run has an edge if it spans more than this multiple of the noise. Fitted.
const FAINTEST_EDGE: f32 = 3.0;
/// It counts half at this multiple more, and at most fully. Fitted.
const CLEAR_EDGE: f32 = 6.0;
/// The width of an interval stops counting at about this multiple of the noise. Fitted.
const WIDEST_GAP: f32 = 50.0;
/// What is asked for all values evenly, relative to the edges, so that none is flattened. Fitted.
const EVEN_SHARE: f32 = 0.15;
/// The levels by which the knots may miss the whole curve.
const TOLERANCE: f32 = 2.0;
/// The first octave of a tail, in multiples of the noise.
const FIRST_OCTAVE: f32 = 8.0;

/// From one end of a run to the next higher end of any.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Interval {
    top: f32,
    width: f32,
    /// What the edges across it ask for.
    demand: f32,
    levels: f32,
}

pub(super) struct Fitter<'a> {
    ends: &'a mut [u64],
    intervals: &'a mut [Interval],
}

/// The values that a survey has found, and how a line would serve them.
pub(super) struct Fit {
    pub curve: Curve,
    pub range: [f32; 2],
    pub is_line: bool,
}

impl<'a> Fitter<'a> {
    pub fn new_in(arena: &mut Arena<'a>, runs: usize) -> Self {
        Self { ends: arena.take_each(runs, 2), intervals: arena.take_each(runs, 2) }
    }

    /// Keeps a line unless a curve gives the edges `worthwhile_gain` times its slope. Fails if the
    /// first `count` runs hold one value only.
    pub fn fit(&mut self, runs: &Runs<'_>, count: usize, worthwhile_gain: f32) -> Option<Fit> {
        let noise = typical_step(&runs.steps[..count]);
        let (lowest, intervals) = self.sum_demands(runs, count, noise);
        let range = [lowest, intervals.last()?.top];
        let steepest = LOUDEST_NOISE / noise;
        let span = share_levels(intervals, noise, steepest);

        let first_octave =
            larger(FIRST_OCTAVE * noise, intervals.iter().map(|i| i.width).fold(f32::MAX, smaller));
        let line = smaller(SPAN, steepest * (range[1] - range[0]));
        let is_line = gain_over(line / (range[1] - range[0]), intervals) < worthwhile_gain;
        let curve = match is_line {
            true => Curve::through(
                &[[range[0], 128.0 - 0.5 * line], [range[1], 128.0 + 0.5 * line]],
                first_octave,
            ),
            false => keep_knots([lowest, 128.0 - 0.5 * span], intervals, first_octave),
        };
        Some(Fit { curve, range, is_line })
    }

    /// Returns the lowest value, and the intervals above it.
    fn sum_demands(&mut self, runs: &Runs<'_>, count: usize, noise: f32) -> (f32, &mut [Interval]) {
        let value = |end: u32| {
            if end & 1 == 0 { runs.lows[end as usize / 2] } else { runs.highs[end as usize / 2] }
        };
        let ends = &mut self.ends[..2 * count];
        (0..)
            .zip(&mut *ends)
            .for_each(|(end, key)| *key = u64::from(sortable(value(end))) << 32 | u64::from(end));
        sort_by_high_half(ends, &mut bytemuck::cast_slice_mut(self.intervals)[..2 * count]);
        let lowest = ends.first().map_or(0.0, |&key| value(key as u32));
        let (mut bottom, mut density, mut open, mut used) = (lowest, 0.0, 0, 0);
        for end in ends.iter().map(|&key| key as u32) {
            let (top, span) = (value(end), value(end | 1) - value(end & !1));
            if top > bottom {
                let demand = larger(0.0, density * (top - bottom));
                self.intervals[used] = Interval {
                    top,
                    width: top - bottom,
                    demand: smaller(demand, open as f32),
                    levels: 0.0,
                };
                (bottom, used) = (top, used + 1);
            }
            let excess = span - FAINTEST_EDGE * noise;
            if excess > 0.0 {
                let own = excess / (excess + CLEAR_EDGE * noise) / span;
                (density, open) = if end & 1 == 0 {
                    (density + own, open + 1)
                } else {
                    (density - own, open - 1)
                };
            }
        }
        (lowest, &mut self.intervals[..used])
    }
}

/// The geometric mean of the steps that are not 0, and less if many are.
fn typical_step(steps: &[f32]) -> f32 {
    let bits = steps.iter().filter(|&&step| step > 0.0).map(|step| step.to_bits() >> 11);
    let (sum, count) = bits.fold((0, 0), |(sum, count), bits| (sum + bits, count + 1_u32));
    let share = smaller(1.0, 1.5 * count as f32 / steps.len().max(1) as f32);
    f32::from_bits((sum / count.max(1)) << 11) * share
}

/// Gives each interval its levels, and returns their sum.
fn share_levels(intervals: &mut [Interval], noise: f32, steepest: f32) -> f32 {
    let counted = |interval: &Interval| interval.width / (interval.width + WIDEST_GAP * noise);
    let widths: f32 = intervals.iter().map(counted).sum();
    let demands = intervals.iter().map(|interval| interval.demand).sum::<f32>() + 1.0;
    for interval in intervals.iter_mut() {
        let width = counted(interval) / widths;
        interval.demand = interval.demand / demands + EVEN_SHARE * width;
        // Three parts demand to one part width. All demand would make every edge equally strong.
        interval.levels = libm::sqrtf(interval.demand * libm::sqrtf(interval.demand * width));
    }
    // What the cap on the slope takes from some intervals goes to the others.
    let (mut gain, mut span) = (SPAN, 0.0);
    for _ in 0..3 {
        span = 0.0;
        for interval in intervals.iter_mut() {
            interval.levels = smaller(gain * interval.levels, steepest * interval.width);
            span += interval.levels;
        }
        gain = SPAN / span;
    }
    span
}

/// The geometric mean, over the edges, of the intervals' slopes relative to one `slope`.
fn gain_over(slope: f32, intervals: &[Interval]) -> f32 {
    let (mut bits, mut demands) = (0.0, 0.0);
    for Interval { width, demand, levels, .. } in intervals {
        bits += demand * (levels / width).to_bits() as f32;
        demands += demand;
    }
    f32::from_bits((bits / demands) as u32) / slope
}

/// Starting from a line, makes a knot of the point that the curve so far misses most.
fn keep_knots(first: [f32; 2], intervals: &mut [Interval], first_octave: f32) -> Curve {
    let mut level = first[1];
    for interval in intervals.iter_mut() {
        level += interval.levels;
        interval.levels = level;
    }
    let (mut knots, mut count) = ([first; MOST_SEGMENTS + 1], 2);
    knots[1] = [intervals[intervals.len() - 1].top, level];
    while count < knots.len() {
        let (mut worst, mut after) = ((TOLERANCE, 0, first), 1);
        for &Interval { top, levels, .. } in intervals.iter() {
            after += usize::from(top > knots[after][0]);
            let ([from, low], [to, high]) = (knots[after - 1], knots[after]);
            let miss = (low + (high - low) * ((top - from) / (to - from)) - levels).abs();
            if miss > worst.0 {
                worst = (miss, after, [top, levels]);
            }
        }
        let (_, place @ 1.., knot) = worst else { break };
        knots.copy_within(place..count, place + 1);
        (knots[place], count) = (knot, count + 1);
    }
    Curve::through(&knots[..count], first_octave)
}

/// A radix sort, which is faster here than the library's, and a twentieth of its size in firmware.
fn sort_by_high_half<'k>(mut keys: &'k mut [u64], mut spare: &'k mut [u64]) {
    for shift in [32, 40, 48, 56] {
        let digit = |key: u64| usize::from((key >> shift) as u8);
        let mut starts = [0_u16; 256];
        keys.iter().for_each(|&key| starts[digit(key)] += 1);
        starts.iter_mut().fold(0, |total, start| total + core::mem::replace(start, total));
        for &key in &*keys {
            spare[usize::from(starts[digit(key)])] = key;
            starts[digit(key)] += 1;
        }
        (keys, spare) = (spare, keys);
    }
}

/// An integer that sorts as the float does.
fn sortable(value: f32) -> u32 {
    let bits = value.to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}
