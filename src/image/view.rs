//! Strided arrays in the caller's memory.

use super::Shape;
use crate::error::{Result, Status};
use core::ops::Range;
use core::{fmt, slice};

/// Samples of a row that are at most this many bytes apart are read along with what is between.
pub(super) const CLOSE: usize = 32;

/// Stands for the bytes of a [`View::foreign`]. No such view leaves the crate.
static FOREIGN: [u8; 1] = [0];

/// The type of one sample, in the machine's byte order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum Sample {
    /// `uint8_t`
    #[default]
    U8 = 0,
    /// `uint16_t`
    U16 = 1,
    /// `int16_t`
    I16 = 2,
    /// `float`
    F32 = 3,
    /// `double`
    F64 = 4,
}

impl Sample {
    /// The bytes in one sample.
    pub const fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// A Rust type that can be a sample.
pub trait Element: bytemuck::Pod {
    /// Its tag.
    const SAMPLE: Sample;
}

macro_rules! elements {
    ($($element:ty => $sample:ident),*) => {
        $(impl Element for $element { const SAMPLE: Sample = Sample::$sample; })*
    };
}
elements!(u8 => U8, u16 => U16, i16 => I16, f32 => F32, f64 => F64);

/// The bytes from one sample to the next along each axis. Any may be negative or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strides {
    /// To the next pixel in a row.
    pub x: isize,
    /// To the next row.
    pub y: isize,
    /// To the next slice.
    pub z: isize,
    /// To the next channel.
    pub channel: isize,
}

impl Strides {
    /// Interleaved channels, with no padding.
    pub fn packed(sample: Sample, shape: Shape, channels: usize) -> Self {
        let channel = sample.size() as isize;
        let x = times(channel, channels);
        let y = times(x, shape.width);
        Self { x, y, z: times(y, shape.height), channel }
    }

    /// One whole channel after another, with no padding.
    pub fn planar(sample: Sample, shape: Shape) -> Self {
        let one = Self::packed(sample, shape, 1);
        Self { channel: times(one.z, shape.depth), ..one }
    }

    /// The bytes that an array covers before its first sample, and in all.
    pub(crate) fn extent(
        self,
        sample: Sample,
        shape: Shape,
        channels: usize,
    ) -> Result<(usize, usize)> {
        let axes = [(self.x, shape.width), (self.y, shape.height), (self.z, shape.depth)];
        let (mut before, mut total) = (0_usize, sample.size());
        for (stride, length) in axes.into_iter().chain([(self.channel, channels)]) {
            let span = stride.unsigned_abs().saturating_mul(length.saturating_sub(1));
            total = total.saturating_add(span);
            before = before.saturating_add(if stride < 0 { span } else { 0 });
        }
        Status::Strides.unless(total <= isize::MAX as usize)?;
        Ok((before, total))
    }
}

/// Saturates, so that an absurd size is refused later rather than wrapped.
pub(super) fn times(stride: isize, count: usize) -> isize {
    stride.saturating_mul(isize::try_from(count).unwrap_or(isize::MAX))
}

/// Samples in the caller's memory, of any alignment. The shape comes from the image they are
/// part of. The default is empty, which is enough to size a workspace.
#[derive(Clone, Copy, Default)]
pub struct View<'a> {
    /// Memory that holds every sample.
    pub bytes: &'a [u8],
    /// Where in `bytes` the first channel of the first pixel starts.
    pub origin: usize,
    /// The type of the samples.
    pub sample: Sample,
    /// Where the others are.
    pub strides: Strides,
}

impl<'a> View<'a> {
    /// Interleaved channels, with no padding.
    pub fn packed<T: Element>(samples: &'a [T], shape: Shape, channels: usize) -> Self {
        Self::strided(samples, 0, Strides::packed(T::SAMPLE, shape, channels))
    }

    /// Any layout, with `origin` and `strides` in bytes.
    pub fn strided<T: Element>(samples: &'a [T], origin: usize, strides: Strides) -> Self {
        Self { bytes: bytemuck::cast_slice(samples), origin, sample: T::SAMPLE, strides }
    }

    /// A view of a C caller's memory. One slice would also cover the gaps between the rows, which
    /// another thread may be writing. So this holds an address, and [`Self::span`] makes slices of
    /// just what is read.
    ///
    /// # Safety
    /// For `'a`, every sample of the shape and the channels that it is used with must be readable
    /// and unchanging, along with what lies between a row's samples if they are [`CLOSE`].
    #[cfg(feature = "capi")]
    pub(crate) unsafe fn foreign(first: *const u8, sample: Sample, strides: Strides) -> Self {
        Self { bytes: &FOREIGN, origin: first.expose_provenance(), sample, strides }
    }

    fn is_foreign(&self) -> bool {
        cfg!(feature = "capi") && core::ptr::eq(self.bytes, &FOREIGN[..])
    }

    /// The bytes between two offsets of a checked view: some samples that are [`CLOSE`], or one.
    #[inline(always)]
    pub(crate) fn span(&self, offsets: Range<usize>) -> &'a [u8] {
        if !self.is_foreign() {
            return &self.bytes[offsets];
        }
        // SAFETY: the offsets are addresses, which the maker of the view has vouched for.
        unsafe {
            slice::from_raw_parts(core::ptr::with_exposed_provenance(offsets.start), offsets.len())
        }
    }

    /// Checks that every sample lies within the bytes.
    pub(crate) fn check(&self, shape: Shape, channels: usize) -> Result<()> {
        let (before, total) = self.strides.extent(self.sample, shape, channels)?;
        let end = self.origin.checked_sub(before).and_then(|start| start.checked_add(total));
        Status::Strides.unless(end.is_some_and(|end| end <= self.bytes.len() || self.is_foreign()))
    }

    /// Where a sample of a checked view starts.
    #[inline(always)]
    pub(crate) fn offset(&self, [x, y, z]: [usize; 3], channel: usize) -> usize {
        let Strides { x: along_x, y: along_y, z: along_z, channel: along_channels } = self.strides;
        let pixel = x as isize * along_x + y as isize * along_y + z as isize * along_z;
        self.origin.wrapping_add_signed(pixel + channel as isize * along_channels)
    }

    /// The sample at an offset in a checked view of this type.
    #[inline(always)]
    pub(crate) fn read<T: Element>(&self, offset: usize) -> T {
        read(self.span(offset..offset + size_of::<T>()), 0)
    }

    /// The sample at `[x, y, z]`.
    ///
    /// # Panics
    /// If it lies outside `bytes`.
    #[inline(always)]
    pub fn value(&self, position: [usize; 3], channel: usize) -> f64 {
        let offset = self.offset(position, channel);
        match self.sample {
            Sample::U8 => f64::from(self.read::<u8>(offset)),
            Sample::U16 => f64::from(self.read::<u16>(offset)),
            Sample::I16 => f64::from(self.read::<i16>(offset)),
            Sample::F32 => f64::from(self.read::<f32>(offset)),
            Sample::F64 => self.read(offset),
        }
    }
}

#[inline(always)]
pub(super) fn read<T: Element>(bytes: &[u8], offset: usize) -> T {
    bytemuck::pod_read_unaligned(&bytes[offset..offset + size_of::<T>()])
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "View({:?}, {:?}, {} bytes)", self.sample, self.strides, self.bytes.len())
    }
}
