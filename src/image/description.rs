//! What a caller says about an image, and the checks on it.

use super::format::{Chroma, Encoding};
use super::view::times;
use super::{Element, Format, Sample, Shape, Strides, View};
use crate::error::{Result, Status};
use crate::floats::smaller;
use crate::limits::MAX_CHANNELS;
use core::ops::Range;

const HEAVIEST_DEPTH: f32 = 100.0;

/// An image or volume in the caller's memory. It is never written to or copied whole.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// Its size.
    pub shape: Shape,
    /// What the channels mean.
    pub format: Format,
    /// The channels in `samples`.
    pub channels: usize,
    /// The pixels; for YUV with planes of chroma, their luma.
    pub samples: View<'a>,
    /// The interleaved plane of NV12, NV21 and P010, or the U and V planes of I420.
    pub chroma: [View<'a>; 2],
    /// 8-bit samples, 0 where a pixel is left out.
    pub mask: Option<View<'a>>,
    /// A distance for each pixel, in any unit. Zero, negative, NaN and infinite readings are
    /// missing, and leave the other channels to decide.
    pub depth_map: Option<View<'a>>,
    /// How much the depth map counts against the other channels: from 0 to 100, and by default 1.
    pub depth_weight: f32,
    /// How much each plain channel counts. Only their ratios matter.
    pub weights: Option<&'a [f32]>,
    /// The lowest and highest value of plain or RGB samples, instead of taking them from the data.
    pub range: Option<[f64; 2]>,
    /// The size of a pixel along x, y and z, in any unit.
    pub spacing: [f32; 3],
    /// Leaves out each pixel whose channels all have this value, which may be NaN, or that has NaN
    /// in any. For plain, RGB and Lab data. An alpha that is ignored is not compared.
    pub nodata: Option<f64>,
    /// For a chunk of a larger image: what [`survey`](crate::survey) has seen of all the chunks.
    /// The scale of the values is taken from that, instead of from this chunk.
    pub scale: Option<&'a [u8]>,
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

    /// A 2-D image whose rows start `row_stride` bytes apart, or are packed if that is 0.
    pub fn with_row_stride<T: Element>(
        samples: &'a [T],
        shape: Shape,
        row_stride: usize,
        format: Format,
    ) -> Self {
        let mut view = View::packed(samples, shape, format.channels());
        if row_stride != 0 {
            view.strides.y = times(1, row_stride);
        }
        Self::from_view(view, shape, format)
    }

    /// Pixels in any layout. Chroma planes are taken to follow the last row of luma.
    pub fn from_view(samples: View<'a>, shape: Shape, format: Format) -> Self {
        let (_, pair) = format.chroma_views();
        let row = samples.strides.y;
        let size = format.usual_sample().size() as isize;
        // A row of pairs is whole pairs long.
        let y = if pair == 2 { row.saturating_add(row & size) } else { row / 2 + row % 2 };
        let strides = Strides { x: pair as isize * size, y, z: 0, channel: size };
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
            nodata: None,
            scale: None,
        }
    }

    pub(crate) fn chroma_shape(&self) -> Shape {
        Shape::image(self.shape.width.div_ceil(2), self.shape.height.div_ceil(2))
    }

    /// The feature planes that its samples turn into: any three of colour, and then plain ones.
    pub(crate) fn value_channels(&self) -> usize {
        if self.format == Format::Plain {
            self.channels
        } else {
            3 + usize::from(self.format.has_extra())
        }
    }

    /// Those, and then any of a depth map.
    pub(crate) fn feature_channels(&self) -> usize {
        self.value_channels() + usize::from(self.depth_map.is_some())
    }

    pub(crate) fn is_colour(&self) -> bool {
        self.format != Format::Plain
    }

    /// The plain channels, which have the same numbers among the samples and the features. There
    /// are plainly none in a build without them.
    pub(super) fn plain_channels(&self) -> Range<usize> {
        let first = if self.is_colour() { 3 } else { 0 };
        first..if cfg!(feature = "grey") { self.value_channels() } else { 0 }
    }

    /// As the field, but plainly `None` in a build without depth.
    pub(super) fn depth(&self) -> Option<&View<'a>> {
        self.depth_map.as_ref().filter(|_| cfg!(feature = "formats"))
    }

    /// Likewise.
    pub(super) fn shared_scale(&self) -> Option<&'a [u8]> {
        self.scale.filter(|_| cfg!(feature = "formats"))
    }

    /// Never true in a build without masks, so that the linker drops their code.
    pub(crate) fn is_masked(&self) -> bool {
        cfg!(feature = "masks") && (self.mask.is_some() || self.nodata.is_some())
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
        let chroma_agrees = self.chroma[..chroma_views].iter().all(|view| view.sample == sample);
        let mask_is_bytes = self.mask.is_none_or(|view| view.sample == Sample::U8);
        Status::Sample.unless(format.accepts(sample) && chroma_agrees && mask_is_bytes)?;
        Status::Volume.unless(chroma_views == 0 || self.shape.depth == 1)?;
        let packed = matches!(format.encoding(), Encoding::Yuv(Chroma::Packed { .. }, _));
        Status::OddWidth.unless(!packed || self.shape.width.is_multiple_of(2))?;

        let basic = (sample == Sample::U8 && (cfg!(feature = "grey") && plain || rgb)
            || format == Format::Rgb565)
            && self.depth_map.is_none()
            && self.channels <= 4
            && !format.has_extra()
            && self.nodata.is_none()
            && self.range.is_none();
        Status::NotBuilt.unless(cfg!(feature = "formats") || basic && self.scale.is_none())?;
        Status::NotBuilt
            .unless(self.mask.is_none() && self.nodata.is_none() || self.is_masked())?;
        Status::NoData.unless(self.nodata.is_none() || plain || rgb || format == Format::Lab)?;

        let spacing = &self.spacing[..self.shape.axes()];
        Status::Spacing.unless(spacing.iter().all(|step| step.is_finite() && *step > 0.0))?;
        let rising = |[low, high]: [f64; 2]| low.is_finite() && high.is_finite() && low < high;
        Status::Range.unless(self.range.is_none_or(|range| (plain || rgb) && rising(range)))?;
        Status::DepthWeight.unless((0.0..=HEAVIEST_DEPTH).contains(&self.depth_weight))?;
        Status::Weights.unless(self.weights.is_none_or(|weights| {
            let usable = weights.iter().all(|weight| weight.is_finite() && *weight >= 0.0);
            plain && weights.len() == self.channels && usable
        }))
    }

    /// Checks that every view holds the samples of a checked description.
    pub(crate) fn check_views(&self) -> Result<()> {
        self.check_scale()?;
        self.samples.check(self.shape, self.channels)?;
        let (views, channels) = self.format.chroma_views();
        self.chroma[..views]
            .iter()
            .try_for_each(|view| view.check(self.chroma_shape(), channels))?;
        self.mask.iter().chain(&self.depth_map).try_for_each(|view| view.check(self.shape, 1))
    }
}
