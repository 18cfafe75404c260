//! Label maps and the values that go with them, and the checks on both.

use crate::error::{Result, Status};
use crate::image::{Element, Shape, Strides, View};
use crate::limits::{MAX_CHANNELS, MAX_REGIONS};
use crate::simd::Vectors;
use crate::workspace::{self, ALIGNMENT, Arena};
use fearless_simd::dispatch;

/// A region for each pixel.
#[derive(Clone, Copy, Debug)]
pub struct LabelMap<'a> {
    /// Dense: from 0 to `count - 1`, and -1 where masked. Sizing a workspace does not read them.
    pub labels: &'a [i32],
    /// Its size.
    pub shape: Shape,
    /// The number of regions, empty ones included.
    pub count: usize,
}

impl<'a> LabelMap<'a> {
    /// A map whose count is one more than its largest label.
    pub fn new(labels: &'a [i32], shape: Shape) -> Result<Self> {
        Ok(Self { labels, shape, count: count_regions(labels)? })
    }

    /// Checks all but the labels.
    pub(crate) fn check_description(&self) -> Result<()> {
        self.shape.check()?;
        Status::TooLarge.unless(self.count <= MAX_REGIONS)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.check_description()?;
        self.check_length()?;
        self.check_count(count_regions(self.labels)?)
    }

    pub(super) fn check_length(&self) -> Result<()> {
        Status::Length.unless(self.labels.len() == self.shape.pixels())
    }

    /// Given the count that its labels need.
    pub(super) fn check_count(&self, needed: usize) -> Result<()> {
        if needed <= self.count { Ok(()) } else { Err(Status::Label.with_amount(needed as u64)) }
    }

    /// The bytes of workspace for what `lay_out` takes, if the map is within the limits.
    pub(crate) fn workspace_size<'w, T>(
        &self,
        lay_out: impl FnOnce(&mut Arena<'w>) -> T,
    ) -> Result<usize> {
        self.check_description()?;
        workspace::size(lay_out)
    }

    /// The labels of a row. Rows run on through the slices of a volume.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &'a [i32] {
        &self.labels[row * self.shape.width..][..self.shape.width]
    }

    /// The labels of the next neighbours of a row's pixels along `axis`, as far as they exist.
    #[inline(always)]
    pub(crate) fn after(&self, row: usize, axis: usize) -> &'a [i32] {
        let Shape { height, .. } = self.shape;
        match axis {
            0 => &self.row(row)[1..],
            1 if row % height + 1 < height => self.row(row + 1),
            2 if row + height < self.shape.rows() => self.row(row + height),
            _ => &[],
        }
    }

    /// Maps the labels through a table whose last element is for -1.
    pub(crate) fn look_up(&self, table: &[i32], mapped: &mut [i32]) {
        dispatch!(Vectors::Best.level(), _simd => {
            let Some(last) = table.len().checked_sub(1) else { return };
            for (mapped, &label) in mapped.iter_mut().zip(self.labels) {
                *mapped = table[(label as u32 as usize).min(last)];
            }
        })
    }

    /// The number of pixels that are not masked.
    pub(super) fn valid_pixels(&self) -> usize {
        let valid = |label: &i32| u32::from(*label >= 0);
        dispatch!(Vectors::Best.level(), _simd => self.labels.iter().map(valid).sum::<u32>())
            as usize
    }
}

/// A label map and its number of regions.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segmentation {
    /// Dense: the region of each pixel, from 0, and -1 where it is masked.
    pub labels: alloc::vec::Vec<i32>,
    /// The number of regions.
    pub count: usize,
}

/// One more than the largest label. A label under -1 is refused with an amount of 0, since no
/// count would hold it.
pub fn count_regions(labels: &[i32]) -> Result<usize> {
    let (lowest, highest) = dispatch!(Vectors::Best.level(), _simd => extremes(labels));
    let count = (i64::from(highest) + 1) as usize;
    if lowest >= -1 { Ok(count) } else { Err(Status::Label.with_amount(0)) }
}

#[inline(always)]
fn extremes(labels: &[i32]) -> (i32, i32) {
    let (mut lowest, mut highest) = (-1, -1);
    for &label in labels {
        (lowest, highest) = (lowest.min(label), highest.max(label));
    }
    (lowest, highest)
}

/// Samples for each pixel of a label map, taken as they are: colour, depth, a network's scores.
#[derive(Clone, Copy, Debug)]
pub struct Values<'a> {
    /// Where they are.
    pub view: View<'a>,
    /// How many there are for each pixel.
    pub channels: usize,
}

impl<'a> Values<'a> {
    /// No channel at all.
    pub(super) fn none() -> Self {
        Self { view: View::default(), channels: 0 }
    }

    /// Interleaved channels, with no padding.
    pub fn packed<T: Element>(samples: &'a [T], shape: Shape, channels: usize) -> Self {
        Self { view: View::packed(samples, shape, channels), channels }
    }

    pub(crate) fn check(&self, shape: Shape) -> Result<()> {
        Status::Channels.unless(self.channels > 0)?;
        Status::TooLarge.unless(self.channels <= MAX_CHANNELS)?;
        self.view.check(shape, self.channels)
    }

    /// Reads a byte of each cache line of `width` pixels from `position` on. So tight a loop keeps
    /// many loads in flight, where the work that follows would wait for each in turn.
    #[inline(always)]
    pub(super) fn prefetch(&self, position: [usize; 3], width: usize) {
        let Strides { x, channel, .. } = self.view.strides;
        let in_a_line = |stride: isize| ALIGNMENT / stride.unsigned_abs().max(1);
        if in_a_line(x) < 2 {
            return;
        }
        let mut seen = 0;
        for channel in (0..self.channels).step_by(in_a_line(channel).max(1)) {
            let first = self.view.offset(position, channel);
            for column in (0..width).step_by(in_a_line(x)) {
                seen |= self.view.read::<u8>(first.wrapping_add_signed(column as isize * x));
            }
        }
        core::hint::black_box(seen);
    }
}

/// Calls a function that is generic over the type of a `Sample`.
macro_rules! with_sample_type {
    ($sample:expr, $element:ident => $call:expr) => {
        with_sample_type!($sample, $element, $call, U8 u8, U16 u16, I16 i16, F32 f32, F64 f64)
    };
    ($sample:expr, $element:ident, $call:expr, $($tag:ident $type:ty),*) => {
        match $sample {
            $($crate::Sample::$tag => {
                type $element = $type;
                $call
            })*
        }
    };
}
pub(super) use with_sample_type;
