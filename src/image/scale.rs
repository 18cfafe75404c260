//! Takes the scale of a channel from its values, so that units do not matter.
//!
//! The bulk of the values sets the range. Outliers may widen it only a little, so hot pixels and
//! implants flatten nothing. The gain is capped where noise would fill the range, so that small
//! objects on a flat field still stand out.

use super::{Affine, Shape, View};
use crate::floats::{clamp, larger, round_to_byte, smaller};
use crate::workspace::Arena;

/// The levels that a plain channel's range is stretched over, around level 128.
pub(super) const SPAN: f64 = 200.0;
/// The most levels that the typical step between neighbours may take.
const LOUDEST_NOISE: f64 = 12.0;
/// The share of values at each end that lies outside the bulk.
const TAIL: f64 = 0.03;

/// Turns a value from 0 to [`SPAN`] into a byte. Values beyond are squeezed, not clipped.
#[inline(always)]
pub(super) fn pack_plain(value: f32, weight: f32) -> u8 {
    let half = (SPAN / 2.0) as f32;
    let inside = clamp(value - half, -half, half);
    let beyond = value - half - inside;
    round_to_byte(128.0 + weight * (inside + 27.0 * beyond / (beyond.abs() + 54.0)))
}

/// Valid pixels spread over an image, and room for their values.
pub(super) struct Survey<'a> {
    shape: Shape,
    pixels: &'a mut [u32],
    values: &'a mut [i64],
    steps: &'a mut [i64],
}

/// What a survey found. Values are halved, so that no difference of two overflows.
struct Spread {
    /// The lowest and highest values that are not freak ones.
    range: [f64; 2],
    /// The typical step between neighbours.
    noise: f64,
}

impl<'a> Survey<'a> {
    /// Room for a survey of up to `channels` channels together; none if that is 0.
    pub fn new_in(arena: &mut Arena<'a>, shape: Shape, channels: usize) -> Self {
        let size = (shape.pixels() / 128).clamp(256, 4096).min(shape.pixels()) * channels.min(1);
        Self {
            shape,
            pixels: arena.take(size),
            values: arena.take_each(size, channels),
            steps: arena.take_each(size, channels),
        }
    }

    /// Picks one pixel from each equal share of the valid ones, at a place that follows no grid.
    pub fn pick(&mut self, mask: Option<&[u8]>, valid: usize) {
        let size = self.pixels.len().min(valid);
        self.pixels = &mut core::mem::take(&mut self.pixels)[..size];
        let mut valid_pixels =
            mask.map(|mask| (0_u32..).zip(mask).filter(|(_, valid)| **valid != 0));
        let mut passed = 0;
        for (share, pixel) in (0_u32..).zip(self.pixels.iter_mut()) {
            let edge = |share: u32| u64::from(share) * valid as u64 / size as u64;
            let golden = u64::from(share.wrapping_mul(0x9e37_79b9));
            let rank = (edge(share) + (((edge(share + 1) - edge(share)) * golden) >> 32)) as usize;
            let found = valid_pixels.as_mut().and_then(|pixels| pixels.nth(rank - passed));
            *pixel = found.map_or(rank as u32, |(pixel, _)| pixel);
            passed = rank + 1;
        }
    }

    /// The map of one channel onto `0..=SPAN`. Only `usable` values count.
    pub fn plain(
        &mut self,
        view: &View<'_>,
        channel: usize,
        mask: Option<&[u8]>,
        usable: fn(f64) -> bool,
    ) -> Affine {
        let Spread { range: [low, high], noise } = self.spread(view, &[channel], mask, usable);
        let mut width = larger(high - low, noise * (SPAN / LOUDEST_NOISE));
        if width == 0.0 {
            width = 2.0 * self.typical_departure(view, channel, mask, usable, low);
        }
        Affine::stretching(around(0.5 * (low + high), 0.5 * width), SPAN)
    }

    /// The map of red, green and blue together onto 0 to 1.
    pub fn colour(&mut self, view: &View<'_>, channels: [usize; 3], mask: Option<&[u8]>) -> Affine {
        let Spread { range: [low, high], noise } =
            self.spread(view, &channels, mask, f64::is_finite);
        if high == low {
            let departures =
                channels.map(|c| self.typical_departure(view, c, mask, f64::is_finite, low));
            return Affine::stretching(around(low, departures.into_iter().fold(0.0, larger)), 1.0);
        }
        // Black stays at zero where it plausibly is, which keeps hues as they are.
        if low >= 0.0 && low <= 0.75 * high {
            return Affine::stretching([0.0, 2.0 * high], 1.0);
        }
        let width = larger(1.1 * (high - low), noise * (SPAN / LOUDEST_NOISE));
        Affine::stretching(around(0.5 * (low + high), 0.5 * width), 1.0)
    }

    fn spread(
        &mut self,
        view: &View<'_>,
        channels: &[usize],
        mask: Option<&[u8]>,
        usable: fn(f64) -> bool,
    ) -> Spread {
        let (mut found, mut stepped) = (0, 0);
        for &pixel in self.pixels.iter() {
            let [x, y, z] = self.shape.position(pixel as usize);
            let paired =
                x + 1 < self.shape.width && mask.is_none_or(|mask| mask[pixel as usize + 1] != 0);
            for &channel in channels {
                let value = view.value([x, y, z], channel);
                let next = view.value([x + usize::from(paired), y, z], channel);
                self.values[found] = sortable(0.5 * value);
                self.steps[stepped] = sortable((0.5 * next - 0.5 * value).abs());
                found += usize::from(usable(value));
                stepped += usize::from(paired && usable(value) && usable(next));
            }
        }
        if found == 0 {
            return Spread { range: [0.0; 2], noise: 0.0 };
        }
        let values = &mut self.values[..found];
        let (tail, freaks) = ((found as f64 * TAIL) as usize, found / 600);
        let low = select(values, tail);
        let lowest = select(&mut values[..=tail], freaks);
        let high = select(values, found - 1 - tail);
        let highest = select(&mut values[found - 1 - tail..], tail - freaks);
        let steps = &mut self.steps[..stepped];
        let mut noise = if stepped > 0 { select(steps, stepped / 2) } else { 0.0 };
        if noise == 0.0 {
            // Too coarsely quantised for a median: take the mean step, with edges clipped.
            noise = steps
                .iter()
                .map(|&step| smaller(unsortable(step), high - low) / stepped as f64)
                .sum();
        }
        let reach = larger(0.25 * (high - low), 20.0 * noise - 0.5 * (high - low));
        Spread { range: [larger(lowest, low - reach), smaller(highest, high + reach)], noise }
    }

    /// On a field flat at `2 * level`, half the distance of a typical pixel that departs from it.
    /// The mean is taken in the exponent, where a few hot pixels do not sway it.
    fn typical_departure(
        &self,
        view: &View<'_>,
        channel: usize,
        mask: Option<&[u8]>,
        usable: fn(f64) -> bool,
        level: f64,
    ) -> f64 {
        let (mut exponents, mut departures) = (0_u64, 0_u64);
        for row in 0..self.shape.rows() {
            let (y, z) = (row % self.shape.height, row / self.shape.height);
            for x in 0..self.shape.width {
                let value = view.value([x, y, z], channel);
                let valid = mask.is_none_or(|mask| mask[row * self.shape.width + x] != 0);
                if valid && 0.5 * value != level && usable(value) {
                    exponents += (0.5 * value - level).abs().to_bits() >> 32;
                    departures += 1;
                }
            }
        }
        exponents.checked_div(departures).map_or(0.0, |mean| f64::from_bits(mean << 32))
    }
}

/// The whole range within `reach` of `middle`, both of which are halved.
fn around(middle: f64, reach: f64) -> [f64; 2] {
    [middle - reach, middle + reach].map(|end| (2.0 * end).clamp(f64::MIN, f64::MAX))
}

/// An integer that sorts as the float does.
fn sortable(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

fn unsortable(key: i64) -> f64 {
    f64::from_bits((key ^ ((key >> 63) & i64::MAX)) as u64)
}

fn select(keys: &mut [i64], rank: usize) -> f64 {
    unsortable(*keys.select_nth_unstable(rank).1)
}
