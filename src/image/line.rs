//! Reads one channel of one row as floats, whatever its type and stride.

use super::view::{CLOSE, read};
use super::{Element, Sample, View};
use crate::floats::{clamp, smaller};
use crate::simd::{BLOCK, Lanes, WIDEST, apart};
use fearless_simd::prelude::*;

const LANE_NUMBERS: [i32; WIDEST / 4] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Maps a sample to `(sample - low) * gain`.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Affine {
    pub low: f64,
    pub gain: f64,
}

impl Affine {
    pub(crate) const IDENTITY: Self = Self { low: 0.0, gain: 1.0 };

    /// Maps `low..=high` to `0..=span`, without overflow for any finite ends.
    pub fn stretching([low, high]: [f64; 2], span: f64) -> Self {
        let gain = 0.5 * span / (0.5 * high - 0.5 * low);
        Self { low, gain: smaller(f64::MAX, gain) }
    }

    /// Finite for finite samples, and NaN for the rest.
    #[inline(always)]
    pub fn of_float(self, sample: f64) -> f32 {
        let mapped = (0.5 * sample - 0.5 * self.low) * self.gain;
        (2.0 * clamp(mapped, -1e30, 1e30) + sample * 0.0) as f32
    }

    /// The map for 8- and 16-bit samples, which floats hold exactly.
    #[inline(always)]
    fn for_integers(self) -> (f32, f32) {
        ((self.low as f32).clamp(-1e18, 1e18), (self.gain as f32).clamp(0.0, 1e18))
    }
}

/// One channel of one row of a checked view.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    view: View<'a>,
    /// The row's extent, so that no vector load strays into the gaps between rows. It is empty if
    /// the samples are far apart, and offsets are then those of the view.
    bytes: &'a [u8],
    first: usize,
    stride: isize,
    /// 1 if each sample covers two pixels, and otherwise 0.
    halving: usize,
}

impl<'a> Line<'a> {
    /// The row at `[y, z]` with a sample for each of `width` pixels.
    #[inline(always)]
    pub fn new(view: &View<'a>, width: usize, [y, z]: [usize; 2], channel: usize) -> Self {
        let first = view.offset([0, y, z], channel);
        let last = view.offset([width - 1, y, z], channel);
        let stride = if width > 1 { view.strides.x } else { 0 };
        if stride.unsigned_abs() > CLOSE {
            return Self { view: *view, bytes: &[], first, stride, halving: 0 };
        }
        let start = first.min(last);
        let bytes = view.span(start..first.max(last) + view.sample.size());
        Self { view: *view, bytes, first: first - start, stride, halving: 0 }
    }

    /// The same samples, each covering two pixels.
    #[inline(always)]
    pub fn doubled(self) -> Self {
        Self { halving: 1, ..self }
    }

    /// Fills up to a block of `values` from the pixels at `x`, which is even, and after. Only
    /// samples that are NaN or infinite give NaN.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, x: usize, map: Affine, values: &mut [f32]) {
        let done = apart(
            simd,
            #[inline(always)]
            || self.read_vectors(simd, x, map, values),
        );
        if done < values.len() {
            apart(
                simd,
                #[inline(always)]
                || self.read_singly(x + done, map, &mut values[done..]),
            );
        }
    }

    #[inline(always)]
    fn read_singly(&self, x: usize, map: Affine, rest: &mut [f32]) {
        let (low, gain) = map.for_integers();
        let whole = move |sample: f32| (sample - low) * gain;
        match self.view.sample {
            Sample::U8 => self.read_each(x, rest, |sample: u8| whole(sample.into())),
            Sample::U16 => self.read_each(x, rest, |sample: u16| whole(sample.into())),
            _ if !cfg!(feature = "formats") => {}
            Sample::I16 => self.read_each(x, rest, |sample: i16| whole(sample.into())),
            Sample::F32 => self.read_each(x, rest, |sample: f32| map.of_float(sample.into())),
            Sample::F64 => self.read_each(x, rest, |sample: f64| map.of_float(sample)),
        }
    }

    #[inline(always)]
    fn read_each<T: Element>(&self, x: usize, values: &mut [f32], map: impl Fn(T) -> f32) {
        let Some(last) = self.bytes.len().checked_sub(size_of::<T>()) else {
            return (x..)
                .zip(values)
                .for_each(|(x, value)| *value = map(self.view.read(self.offset(x))));
        };
        // Gathering first lets the conversion run in vectors.
        let (mut samples, mut offset) = ([T::zeroed(); BLOCK], self.offset(x));
        for (x, sample) in (x..).zip(&mut samples[..values.len()]) {
            // Clamping is free where a bounds check is not.
            *sample = read(self.bytes, offset.min(last));
            let is_repeated = size_of::<T>() <= 2 && self.halving > x % 2;
            offset = offset.wrapping_add_signed(if is_repeated { 0 } else { self.stride });
        }
        for (value, &sample) in values.iter_mut().zip(&samples) {
            *value = map(sample);
        }
    }

    #[inline(always)]
    fn offset(&self, x: usize) -> usize {
        self.first.wrapping_add_signed((x >> self.halving) as isize * self.stride)
    }

    /// Reads integers that lie close enough to be shuffled out of one load, and says how many.
    #[inline(always)]
    fn read_vectors<S: Simd>(&self, simd: S, x: usize, map: Affine, values: &mut [f32]) -> usize {
        let (lanes, size) = (S::f32s::LEN, self.view.sample.size());
        let close = size <= 2 && self.stride.unsigned_abs() <= 4;
        if !close || self.bytes.len() < S::u8s::LEN || values.len() < lanes || Lanes::<S>::LEN == 1
        {
            return 0;
        }
        // Each lane picks its sample's two bytes, or its one byte twice, into its upper half.
        let reach = ((lanes - 1) >> self.halving) as i32 * self.stride as i32;
        let index = S::i32s::from_slice(simd, &LANE_NUMBERS[..lanes]) >> self.halving as u32;
        let picks =
            (index * self.stride as i32 - reach.min(0)) * 0x0101_0101 + ((size as i32 - 1) << 24);
        let unused_bits = 32 - 8 * size as u32;
        let value_bits =
            if self.view.sample == Sample::I16 { -1 } else { (u32::MAX >> unused_bits) as i32 };

        let (low, gain) = map.for_integers();
        let picker = Picker::<S> { picks: picks.to_bytes(), unused_bits, value_bits, low, gain };
        let lowest_at = |x: usize| self.offset(x).wrapping_add_signed(reach.min(0) as isize);
        let mut lowest = lowest_at(x);
        let step = (lanes >> self.halving) as isize * self.stride;
        for values in values.chunks_exact_mut(lanes) {
            picker.convert(simd, self.bytes, lowest, values);
            lowest = lowest.wrapping_add_signed(step);
        }
        // The last vector overlaps the one before, and starts on an even pixel.
        let start = (values.len() - lanes) & !self.halving;
        picker.convert(simd, self.bytes, lowest_at(x + start), &mut values[start..start + lanes]);
        start + lanes
    }
}

/// Turns the integers within one load into a vector of floats.
struct Picker<S: Simd> {
    picks: S::u8s,
    unused_bits: u32,
    value_bits: i32,
    low: f32,
    gain: f32,
}

impl<S: Simd> Picker<S> {
    #[inline(always)]
    fn convert(&self, simd: S, row: &[u8], lowest: usize, values: &mut [f32]) {
        let picked = match row.get(lowest..lowest + S::u8s::LEN) {
            Some(bytes) => S::u8s::from_slice(simd, bytes).swizzle_dyn(self.picks),
            None => {
                // A load that would pass the end of the row starts earlier, and picks further on.
                let last = row.len() - S::u8s::LEN;
                S::u8s::from_slice(simd, &row[last..])
                    .swizzle_dyn(self.picks + (lowest - last) as u8)
            }
        };
        let samples = (S::i32s::from_bytes(picked) >> self.unused_bits) & self.value_bits;
        ((samples.to_float::<S::f32s>() - self.low) * self.gain).store_slice(values);
    }
}
