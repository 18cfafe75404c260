//! Sums of values down each column of a strip, since the column's label last changed.
//!
//! A row is added in vectors whatever its labels, and each column is summed in the same order for
//! any vector width and layout, so floats give the same result everywhere.

use super::Values;
use crate::image::Element;
use bytemuck::{Pod, Zeroable};
use core::mem::replace;
use core::ops::{AddAssign, Mul, Range, Sub};

/// The most rows whose squared bytes fit a column's `i32`.
pub(super) const MOST_ROWS: usize = 1 << 15;

/// A sample type, and the type that it is summed in.
pub(super) trait Summed: Element + PartialOrd + Into<f64> {
    /// The least and the greatest value of no samples at all.
    const NO_EXTREMES: [Self; 2];
    type Sum: Pod
        + From<Self>
        + Into<f64>
        + AddAssign
        + Sub<Output = Self::Sum>
        + Mul<Output = Self::Sum>;
    /// Floats are summed around one of their region's, lest a large mean swallow the variance.
    const ANCHORED: bool = Self::SAMPLE.is_float();

    /// Only doubles can have squares out of range, so only they are multiplied by `gain`.
    #[inline(always)]
    fn widen(self, _gain: f64) -> Self::Sum {
        Self::Sum::from(self)
    }
}

macro_rules! summed {
    ($($element:ty => $sum:ty),*) => { $(impl Summed for $element {
        const NO_EXTREMES: [Self; 2] = [Self::MAX, Self::MIN];
        type Sum = $sum;
    })* };
}
summed!(u8 => i32, u16 => f64, i16 => f64, f32 => f64);

impl Summed for f64 {
    const NO_EXTREMES: [Self; 2] = [Self::MAX, Self::MIN];
    type Sum = f64;

    #[inline(always)]
    fn widen(self, gain: f64) -> f64 {
        self * gain
    }
}

/// The sums of one channel of one region, around an anchor.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ValueSums {
    /// The region's first float; NaN before that, and for integers.
    anchor: f64,
    offsets: f64,
    squares: f64,
    pub least: f64,
    pub greatest: f64,
}

impl ValueSums {
    pub const EMPTY: Self =
        Self { anchor: f64::NAN, offsets: 0.0, squares: 0.0, least: f64::MAX, greatest: f64::MIN };

    pub fn is_finite(&self) -> bool {
        self.squares.is_finite()
    }

    /// The mean and the variance; 0 for an empty region.
    pub fn moments(&self, area: f64) -> (f64, f64) {
        let area = area.max(1.0);
        let mean = self.offsets / area;
        let anchor = if self.anchor.is_nan() { 0.0 } else { self.anchor };
        (anchor + mean, ((self.squares - mean * self.offsets) / area).max(0.0))
    }
}

pub(super) struct Columns<'a, T: Summed> {
    values: Values<'a>,
    gain: f64,
    /// Whether the sums lie as the samples do, padding included, so that a row is one loop.
    /// Otherwise each channel has its own stretch of them.
    interleaved: bool,
    /// The sums of a column and channel are at `first + column * steps.0 + channel * steps.1`.
    first: usize,
    steps: (usize, isize),
    anchors: &'a mut [T::Sum],
    offsets: &'a mut [T::Sum],
    squares: &'a mut [T::Sum],
    /// The least and the greatest sample of each run, if they are wanted.
    extremes: Option<[&'a mut [T]; 2]>,
}

/// The sums for each column: a pixel of three channels may have a fourth as padding.
pub(super) fn lanes(channels: usize) -> usize {
    channels.next_multiple_of(4)
}

#[inline(always)]
fn lesser<T: PartialOrd>(kept: T, new: T) -> T {
    if new < kept { new } else { kept }
}

#[inline(always)]
fn greater<T: PartialOrd>(kept: T, new: T) -> T {
    if new > kept { new } else { kept }
}

impl<'a, T: Summed> Columns<'a, T> {
    /// Each array of `scratch` has [`lanes`] elements for each of `width` columns.
    pub fn new(
        values: Values<'a>,
        gain: f64,
        width: usize,
        with_extremes: bool,
        scratch: [&'a mut [f64]; 5],
    ) -> Self {
        let (strides, size) = (values.view.strides, size_of::<T>() as isize);
        let channel = if values.channels > 1 { strides.channel } else { size };
        let pixel = strides.x / size;
        let interleaved = channel.unsigned_abs() == size_of::<T>()
            && strides.x % size == 0
            && (values.channels.max(1) as isize..=lanes(values.channels) as isize).contains(&pixel);
        let (first, steps) = match (interleaved, channel > 0) {
            (true, true) => (0, (pixel as usize, 1)),
            (true, false) => (values.channels - 1, (pixel as usize, -1)),
            (false, _) => (0, (1, width as isize)),
        };
        let [anchors, offsets, squares, least, greatest] = scratch;
        let extremes = with_extremes.then(|| {
            let [least, greatest] = [least, greatest].map(bytemuck::cast_slice_mut);
            least.fill(T::NO_EXTREMES[0]);
            greatest.fill(T::NO_EXTREMES[1]);
            [least, greatest]
        });
        let [anchors, offsets, squares] = [anchors, offsets, squares].map(|sums| {
            sums.fill(0.0);
            bytemuck::cast_slice_mut(sums)
        });
        Self { values, gain, interleaved, first, steps, anchors, offsets, squares, extremes }
    }

    #[inline(always)]
    fn index(&self, column: usize, channel: usize) -> usize {
        (self.first + column * self.steps.0).wrapping_add_signed(channel as isize * self.steps.1)
    }

    /// Starts a column's run of a region at the pixel at `position`.
    #[inline(always)]
    pub fn start(&mut self, column: usize, position: [usize; 3], region: &mut [ValueSums]) {
        let view = &self.values.view;
        for (channel, sums) in region.iter_mut().enumerate().filter(|_| T::ANCHORED) {
            if sums.anchor.is_nan() {
                sums.anchor =
                    view.read::<T>(view.offset(position, channel)).widen(self.gain).into();
            }
            self.anchors[self.index(column, channel)] = bytemuck::cast(sums.anchor);
        }
    }

    /// Adds `width` pixels from `position` on to the columns.
    #[inline(always)]
    pub fn add_row(&mut self, position: [usize; 3], width: usize) {
        let Values { view, channels } = self.values;
        self.values.prefetch(position, width);
        if self.interleaved {
            let length = (width - 1) * self.steps.0 + channels;
            return self.add_dense(0..length, view.offset(position, self.first));
        }
        for channel in 0..channels {
            let first = self.index(0, channel);
            let offset = view.offset(position, channel);
            if view.strides.x == size_of::<T>() as isize {
                self.add_dense(first..first + width, offset);
            } else {
                let at =
                    |column: usize| offset.wrapping_add_signed(column as isize * view.strides.x);
                self.add(first..first + width, (0..width).map(|column| view.read(at(column))));
            }
        }
    }

    #[inline(always)]
    fn add_dense(&mut self, sums: Range<usize>, offset: usize) {
        let bytes = self.values.view.span(offset..offset + sums.len() * size_of::<T>());
        self.add(sums, bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned));
    }

    #[inline(always)]
    fn add(&mut self, range: Range<usize>, samples: impl Iterator<Item = T> + Clone) {
        if let Some([least, greatest]) = &mut self.extremes {
            let extremes = least[range.clone()].iter_mut().zip(&mut greatest[range.clone()]);
            for ((least, greatest), sample) in extremes.zip(samples.clone()) {
                (*least, *greatest) = (lesser(*least, sample), greater(*greatest, sample));
            }
        }
        let sums = self.offsets[range.clone()].iter_mut().zip(&mut self.squares[range.clone()]);
        for (((offsets, squares), &anchor), sample) in sums.zip(&self.anchors[range]).zip(samples) {
            let value = sample.widen(self.gain);
            let offset = if T::ANCHORED { value - anchor } else { value };
            *offsets += offset;
            *squares += offset * offset;
        }
    }

    /// Moves a column's run into its region's sums.
    #[inline(always)]
    pub fn finish(&mut self, column: usize, region: &mut [ValueSums]) {
        let take = |sum: &mut T::Sum| -> f64 { replace(sum, Zeroable::zeroed()).into() };
        for (channel, sums) in region.iter_mut().enumerate() {
            let index = self.index(column, channel);
            sums.offsets += take(&mut self.offsets[index]);
            sums.squares += take(&mut self.squares[index]);
            if let Some([least, greatest]) = &mut self.extremes {
                let [no_least, no_greatest] = T::NO_EXTREMES;
                sums.least = lesser(sums.least, replace(&mut least[index], no_least).into());
                sums.greatest =
                    greater(sums.greatest, replace(&mut greatest[index], no_greatest).into());
            }
        }
    }

    /// Clears what the lanes of padding have gathered, before it overflows.
    pub fn clear(&mut self) {
        self.offsets.fill(Zeroable::zeroed());
        self.squares.fill(Zeroable::zeroed());
    }
}
