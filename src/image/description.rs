//! What a caller says about an image, and the checks on it.

use super::format::{Chroma, Encoding};
use super::view::times;
use super::{Element, Format, Sample, Shape, Strides, View};
use crate::error::{Result, Status};
use crate::floats::smaller;
use crate::limits::MAX_CHANNELS;

/// An image or volume in the caller's memory. It is never written to or copied whole.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// Its size.
    pub shape: Shape,
    /// What the channels mean.
    pub format: Format,
    /// The channels in `samples`.
    pub channels: usize,
    /// The pixels; for NV12, NV21 and I420, their luma.
    pub samples: View<'a>,
    /// The interleaved plane of NV12 and NV21, or the U and V planes of I420.
    pub chroma: [View<'a>; 2],
    /// 8-bit samples, 0 where a pixel is left out.
    pub mask: Option<View<'a>>,
    /// A distance for each pixel, in any unit. Zero, negative, NaN and infinite readings are
    /// missing, and leave the other channels to decide.
    pub depth_map: Option<View<'a>>,
    /// How much the depth map counts, from 0 to 1.
    pub depth_weight: f32,
    /// How much each plain channel counts. Only their ratios matter.
    pub weights: Option<&'a [f32]>,
    /// The lowest and highest value of plain or RGB samples, instead of taking them from the data.
    pub range: Option<[f64; 2]>,
    /// The size of a pixel along x, y and z, in any unit.
    pub spacing: [f32; 3],
}

impl<'a> Image<'a> {
    /// Packed pixels. The chroma of NV12, NV21 and I420 follows the luma.
    pub fn new<T: Element>(samples: &'a [T], shape: Shape, format: Format) -> Self {
        Self::from_view(View::packed(samples, shape, format.channels()), shape, format)
    }

    /// Packed, interleaved channels that are not colour.
    pub fn plain<T: Element>(samples: &'a [T], shape: Shape, channels: usize) -> Self {
        let view = View::packed(samples, shape, channels);
        Self { channels, ..Self::from_view(view, shape, Format::Plain) }
    }

    /// A 2-D image whose rows start `row_stride` bytes apart.
    pub fn with_row_stride<T: Element>(
        samples: &'a [T],
        shape: Shape,
        row_stride: usize,
        format: Format,
    ) -> Self {
        let mut view = View::packed(samples, shape, format.channels());
        view.strides.y = times(1, row_stride);
        Self::from_view(view, shape, format)
    }

    /// Pixels in any layout. Chroma planes are taken to follow the last row of luma.
    pub fn from_view(samples: View<'a>, shape: Shape, format: Format) -> Self {
        let (_, pair) = format.chroma_views();
        let row = samples.strides.y;
        let y = if pair == 2 { row.saturating_add(row & 1) } else { row / 2 + row % 2 };
        let strides = Strides { x: pair as isize, y, z: 0, channel: 1 };
        let first = samples.origin.wrapping_add_signed(times(row, shape.height));
        let second = first.wrapping_add_signed(times(y, shape.height.div_ceil(2)));
        Self {
            shape,
            format,
            channels: format.channels(),
            samples,
            chroma: [first, second].map(|origin| View { origin, strides, ..samples }),
            mask: None,
            depth_map: None,
            depth_weight: 1.0,
            weights: None,
            range: None,
            spacing: [1.0; 3],
        }
    }

    pub(crate) fn chroma_shape(&self) -> Shape {
        Shape::image(self.shape.width.div_ceil(2), self.shape.height.div_ceil(2))
    }

    /// The number of feature planes it turns into.
    pub(crate) fn feature_channels(&self) -> usize {
        let own = if self.format == Format::Plain { self.channels } else { 3 };
        own + usize::from(self.depth_map.is_some())
    }

    pub(crate) fn is_colour_or_grey(&self) -> bool {
        self.format != Format::Plain || self.channels == 1
    }

    pub(super) fn has_depth(&self) -> bool {
        cfg!(feature = "formats") && self.depth_map.is_some()
    }

    /// Never true in a build without masks, so that the linker drops their code.
    pub(crate) fn is_masked(&self) -> bool {
        cfg!(feature = "masks") && self.mask.is_some()
    }

    /// The spacing, with the finest axis at 1 and none beyond what the stages can tell apart.
    pub(crate) fn relative_spacing(&self) -> [f32; 3] {
        let used = &self.spacing[..self.shape.axes()];
        let finest = used.iter().copied().fold(f32::MAX, smaller);
        self.spacing.map(|step| (step / finest).clamp(1.0, 1024.0))
    }

    /// Checks all but the views' memory, which sizing a workspace does not need.
    pub(crate) fn check_description(&self) -> Result<()> {
        self.shape.check()?;
        let (format, sample) = (self.format, self.samples.sample);
        let plain = format == Format::Plain;
        let rgb = matches!(format.encoding(), Encoding::Rgb(_));
        Status::Channels
            .unless(self.channels == format.channels() || plain && self.channels > 0)?;
        Status::TooLarge.unless(self.channels <= MAX_CHANNELS)?;
        let (chroma_views, _) = format.chroma_views();
        let mut byte_views = self.chroma[..chroma_views].iter().chain(&self.mask);
        Status::Sample
            .unless(format.accepts(sample) && byte_views.all(|view| view.sample == Sample::U8))?;
        Status::Volume.unless(chroma_views == 0 || self.shape.depth == 1)?;
        let packed = matches!(format.encoding(), Encoding::Yuv(Chroma::Packed { .. }));
        Status::OddWidth.unless(!packed || self.shape.width.is_multiple_of(2))?;

        let basic = (sample == Sample::U8 && (cfg!(feature = "grey") && plain || rgb)
            || format == Format::Rgb565)
            && self.depth_map.is_none()
            && self.channels <= 4
            && self.range.is_none();
        Status::NotBuilt.unless(cfg!(feature = "formats") || basic)?;
        Status::NotBuilt.unless(self.mask.is_none() || self.is_masked())?;

        let spacing = &self.spacing[..self.shape.axes()];
        Status::Spacing.unless(spacing.iter().all(|step| step.is_finite() && *step > 0.0))?;
        let rising = |[low, high]: [f64; 2]| low.is_finite() && high.is_finite() && low < high;
        Status::Range.unless(self.range.is_none_or(|range| (plain || rgb) && rising(range)))?;
        Status::Weights.unless((0.0..=1.0).contains(&self.depth_weight))?;
        Status::Weights.unless(self.weights.is_none_or(|weights| {
            let usable = weights.iter().all(|weight| weight.is_finite() && *weight >= 0.0);
            plain && weights.len() == self.channels && usable
        }))
    }

    /// Checks that every view holds the samples of a checked description.
    pub(crate) fn check_views(&self) -> Result<()> {
        self.samples.check(self.shape, self.channels)?;
        let (views, channels) = self.format.chroma_views();
        self.chroma[..views]
            .iter()
            .try_for_each(|view| view.check(self.chroma_shape(), channels))?;
        self.mask.iter().chain(&self.depth_map).try_for_each(|view| view.check(self.shape, 1))
    }
}
