//! A scale that many chunks share: a fair sample of runs of their pixels, in the caller's bytes.
//!
//! The runs are the rows of a narrow picture, the swatch. A call that is given the scale fits its
//! curves to the swatch in place of its own pixels, so every such call fits the same ones.
//!
//! ```text
//! | header | runs spread evenly over the valid pixels | runs that depart from a flat field |
//! ```
//!
//! Two samples merge by drawing each row from one or the other, at odds that follow the pixels
//! behind them. The few departures keep objects in sight that the even runs would all miss.

use super::survey::RUN;
use crate::error::{Result, Status};
use crate::image::format::Encoding;
use crate::image::{Format, Image, Sample, Shape, Strides, View};
use core::ops::Range;

pub(in crate::image) const SWATCH: Shape = Shape::image(RUN, 2048);
/// The rows of the even runs, and those of the departures.
pub(in crate::image) const ROWS: [Range<usize>; 2] = [0..1984, 1984..SWATCH.height];

/// When an extra channel is tested for being constant, and so only an alpha.
#[derive(Clone, Copy)]
pub(crate) enum Moment {
    BeforeNodata,
    AfterNodata,
}

/// How many values a channel has shown: none, just `value`, or more.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::image) struct Variety {
    pub values: u64,
    pub value: f64,
}

impl Variety {
    fn join(self, other: Self) -> Self {
        let (more, fewer) = if self.values >= other.values { (self, other) } else { (other, self) };
        let differ = fewer.values > 0 && fewer.value != more.value;
        Self { values: if differ { 2 } else { more.values }, ..more }
    }
}

/// All zeros before the first chunk. It comes from the caller, so any bits must be safe.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(in crate::image) struct Header {
    /// The format, the sample type, the channels, and the bytes in a pixel of the swatch.
    kind: [u32; 4],
    /// How much each kind of [`ROWS`] stands for.
    pub weights: [u64; 2],
    /// The extra channel at each [`Moment`].
    pub extra: [Variety; 2],
}

impl Header {
    /// For chunks like this one, with no pixel seen.
    pub fn new(image: &Image<'_>) -> Self {
        let pixel_bytes = swatch(image, &[]).samples.strides.x as usize;
        let kind =
            [image.format as usize, image.samples.sample as usize, image.channels, pixel_bytes];
        Self { kind: kind.map(|value| value as u32), ..bytemuck::Zeroable::zeroed() }
    }

    /// Fails unless the scale is blank, or of this one's kind. It may have room to spare.
    pub fn read_alike(&self, scale: &[u8]) -> Result<Self> {
        let found = Self::read(scale)?;
        Status::Scale.unless(scale.len() as u64 >= self.scale_size())?;
        Status::Scale.unless(found.is_blank() || found.kind == self.kind)?;
        Ok(if found.is_blank() { Self { kind: self.kind, ..found } } else { found })
    }

    fn read(scale: &[u8]) -> Result<Self> {
        let bytes = scale.get(..size_of::<Self>()).ok_or(Status::Scale)?;
        Ok(bytemuck::pod_read_unaligned(bytes))
    }

    fn is_blank(&self) -> bool {
        bytemuck::bytes_of(self).iter().all(|&byte| byte == 0)
    }

    pub fn scale_size(&self) -> u64 {
        size_of::<Self>() as u64 + SWATCH.pixels() as u64 * u64::from(self.kind[3])
    }

    /// Adds what this stands for to a `scale`. `write` fills each row that is drawn from it.
    pub fn add_to(&self, scale: &mut [u8], mut write: impl FnMut(usize, &mut [u8])) -> Result<()> {
        let mut sum = self.read_alike(scale)?;
        let (header, runs) = scale.split_at_mut(size_of::<Self>());
        let run_bytes = RUN * self.kind[3] as usize;
        // Until there are departures, even runs fill their rows.
        let has_departures = sum.weights[1] > 0 || self.weights[1] > 0;
        sum.weights = [0, 1].map(|kind| sum.weights[kind].saturating_add(self.weights[kind]));
        for row in 0..SWATCH.height {
            let kind = usize::from(has_departures && ROWS[1].contains(&row));
            if draw(row, sum.weights[kind]) < self.weights[kind] {
                write(row, &mut runs[row * run_bytes..][..run_bytes]);
            }
        }
        sum.extra = [0, 1].map(|moment| sum.extra[moment].join(self.extra[moment]));
        header.copy_from_slice(bytemuck::bytes_of(&sum));
        Ok(())
    }
}

/// A number under `total`, or 0, that is independent of those for other rows and other totals.
fn draw(row: usize, total: u64) -> u64 {
    let mut bits = total.wrapping_mul(SWATCH.height as u64).wrapping_add(row as u64);
    for multiplier in [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
        bits = bits.wrapping_mul(multiplier);
        bits ^= bits >> 31;
    }
    bits % total.max(1)
}

/// Whether the swatch of such an image holds 8-bit RGB in place of the samples themselves.
pub(in crate::image) fn is_decoded(image: &Image<'_>) -> bool {
    matches!(image.format.encoding(), Encoding::Rgb565 | Encoding::Yuv(..))
}

/// The `runs` of chunks like this image, as a picture.
fn swatch<'a>(image: &Image<'_>, runs: &'a [u8]) -> Image<'a> {
    let (format, sample, channels) = match is_decoded(image) {
        true => (Format::Rgb, Sample::U8, 3),
        false => (image.format, image.samples.sample, image.channels),
    };
    let strides = Strides::packed(sample, SWATCH, channels);
    let view = View { bytes: runs, origin: 0, sample, strides };
    Image { channels, range: image.range, ..Image::from_view(view, SWATCH, format) }
}

/// Adds the chunks that `other` has surveyed to a `scale`, as if that had surveyed them too.
///
/// This joins surveys that ran side by side. Either may be all zeros. A failure changes nothing.
pub fn merge_scales(scale: &mut [u8], other: &[u8]) -> Result<()> {
    let added = Header::read(other)?;
    if added.is_blank() {
        return Ok(());
    }
    added.read_alike(other)?;
    let runs = &other[size_of::<Header>()..];
    added.add_to(scale, |row, run| run.copy_from_slice(&runs[row * run.len()..][..run.len()]))
}

/// What an image's shared scale says. Each is `None` without one.
impl<'a> Image<'a> {
    pub(crate) fn check_scale(&self) -> Result<()> {
        self.shared_scale().map_or(Ok(()), |scale| Header::new(self).read_alike(scale).map(drop))
    }

    /// The picture to fit the curves to, unless no pixel was surveyed. The scale must be checked.
    pub(in crate::image) fn swatch(&self) -> Option<Image<'a>> {
        let scale = self.shared_scale()?;
        let has_pixels = Header::read(scale).ok()?.weights[0] > 0;
        has_pixels.then(|| swatch(self, &scale[size_of::<Header>()..]))
    }

    /// Whether the extra channel has one value in all the chunks, unless none had a valid pixel.
    pub(crate) fn shares_constant_extra(&self, moment: Moment) -> Option<bool> {
        let values = Header::read(self.shared_scale()?).ok()?.extra[moment as usize].values;
        (values > 0).then_some(values == 1)
    }
}
