//! Samples a channel in short runs of pixels, which show its edges and its noise as well as its
//! values.

use crate::floats::{larger, smaller};
use crate::image::{Shape, View};
use crate::workspace::Arena;

/// The pixels in a run.
pub(crate) const RUN: usize = 16;
/// A run in each of up to three channels.
pub(crate) type RunValues = [[f32; RUN]; 3];
/// A survey has a run for every so many pixels, within these bounds.
const PIXELS_EACH: usize = 192;
const RUNS: [usize; 2] = [48, 2048];

/// What the runs of a survey have shown, an element for each.
pub(super) struct Runs<'a> {
    pub lows: &'a mut [f32],
    pub highs: &'a mut [f32],
    /// A typical step between neighbours, which no single edge sways.
    pub steps: &'a mut [f32],
}

pub(crate) struct Survey<'a> {
    shape: Shape,
    mask: Option<&'a [u8]>,
    /// A valid pixel for each run, of which `picked` are in use.
    pixels: &'a mut [u32],
    picked: usize,
    runs: Runs<'a>,
    recorded: usize,
}

impl<'a> Survey<'a> {
    /// The room for runs, in all the channels that are surveyed together.
    pub fn room(shape: Shape) -> usize {
        (shape.pixels() / PIXELS_EACH).clamp(RUNS[0], RUNS[1])
    }

    pub fn new_in(
        arena: &mut Arena<'a>,
        shape: Shape,
        mask: Option<&'a [u8]>,
        room: usize,
    ) -> Self {
        // Curves are applied to the ends of the runs in whole vectors.
        let [lows, highs, steps] = [(); 3].map(|()| arena.take(room.next_multiple_of(RUN)));
        let runs = Runs { lows, highs, steps };
        Self { shape, mask, pixels: arena.take(room), picked: 0, runs, recorded: 0 }
    }

    /// As the field, but plainly `None` in a build without masks.
    fn mask(&self) -> Option<&'a [u8]> {
        self.mask.filter(|_| cfg!(feature = "masks"))
    }

    /// Picks up to `wanted` of the `valid` pixels: one from each equal share of them, at a place
    /// that follows no grid.
    pub fn pick(&mut self, wanted: usize, valid: usize) {
        self.picked = wanted.min(valid);
        let mut valid_pixels =
            self.mask().map(|mask| (0_u32..).zip(mask).filter(|(_, valid)| **valid != 0));
        let (each, mut passed) = (valid / self.picked.max(1), 0);
        let longer = valid - each * self.picked;
        for (share, pixel) in self.pixels[..self.picked].iter_mut().enumerate() {
            let golden = u64::from((share as u32).wrapping_mul(0x9e37_79b9));
            let rank = share * each
                + share * longer / self.picked
                + ((each as u64 * golden) >> 32) as usize;
            let found = valid_pixels.as_mut().and_then(|pixels| pixels.nth(rank - passed));
            *pixel = found.map_or(rank as u32, |(pixel, _)| pixel);
            passed = rank + 1;
        }
    }

    /// For channels that are nearly all one value: keeps one pixel, and picks the first that
    /// differs from it in each row. Says whether there is any.
    pub fn pick_departures(&mut self, view: &View<'_>, channels: &[usize], room: usize) -> bool {
        let (shape, kept) = (self.shape, self.shape.position(self.pixels[0] as usize));
        let (mask, mut levels) = (self.mask(), [0.0; 3]);
        levels
            .iter_mut()
            .zip(channels)
            .for_each(|(level, &channel)| *level = view.value(kept, channel));
        let departures = (0..shape.rows()).filter_map(|row| {
            let [y, z] = [row % shape.height, row / shape.height];
            let departs = |&x: &usize| {
                channels
                    .iter()
                    .zip(levels)
                    .any(|(&channel, level)| view.value([x, y, z], channel) != level)
                    && mask.is_none_or(|mask| mask[row * shape.width + x] != 0)
            };
            (0..shape.width).find(departs).map(|x| (row * shape.width + x) as u32)
        });
        self.picked = 1 + self.pixels[1..room]
            .iter_mut()
            .zip(departures)
            .map(|(to, from)| *to = from)
            .count();
        self.picked > 1
    }

    pub fn picked(&self) -> &[u32] {
        &self.pixels[..self.picked]
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = [usize; 3]> {
        self.picked().iter().map(|&pixel| self.shape.position(pixel as usize))
    }

    /// Records a run in each of some channels at every picked pixel. `read` gets the start of the
    /// run, which is in an even column, and its length.
    pub(super) fn record(
        &mut self,
        channels: usize,
        read: &mut dyn FnMut([usize; 3], usize, &mut RunValues),
    ) {
        let (length, mut values) = (RUN.min(self.shape.width), [[0.0; RUN]; 3]);
        self.recorded = 0;
        for index in 0..self.picked {
            let [x, y, z] = self.shape.position(self.pixels[index] as usize);
            let start = x.saturating_sub(RUN / 2).min(self.shape.width - length + 1) & !1;
            let length = length.min(self.shape.width - start);
            read([start, y, z], length, &mut values);
            let valid = self.mask().map(|mask| &mask[self.shape.index([start, y, z])..]);
            for values in &mut values[..channels] {
                // The picked pixel stands in for those that are masked or beyond the row.
                let own = values[x - start];
                if valid.is_some() || length < RUN {
                    for (at, value) in values.iter_mut().enumerate() {
                        let counts = at < length && valid.is_none_or(|valid| valid[at] != 0);
                        *value = if counts { *value } else { own };
                    }
                }
                self.summarise(values, (x - start).clamp(1, RUN - 3));
            }
        }
    }

    fn summarise(&mut self, values: &[f32; RUN], middle: usize) {
        // A median of three leaves out hot pixels.
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        for three in values.windows(3) {
            let value = median([three[0], three[1], three[2]]);
            (low, high) = (smaller(low, value), larger(high, value));
        }
        let step =
            median([0, 1, 2].map(|at| (values[middle + at] - values[middle + at - 1]).abs()));
        // A value that is no number is refused later.
        let [low, high, step] =
            if (high - low + step).is_finite() { [low, high, step] } else { [0.0; 3] };
        let Runs { lows, highs, steps } = &mut self.runs;
        (lows[self.recorded], highs[self.recorded], steps[self.recorded]) = (low, high, step);
        self.recorded += 1;
    }

    /// The runs, with spare elements up to a whole vector, and their number.
    pub(super) fn runs(&mut self) -> (&mut Runs<'a>, usize) {
        (&mut self.runs, self.recorded)
    }
}

fn median([a, b, c]: [f32; 3]) -> f32 {
    larger(smaller(a, b), smaller(larger(a, b), c))
}
