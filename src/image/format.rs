//! The pixel formats, and the one table that describes them.

use super::Sample;

/// What the channels mean. Colour is compared much as the eye does, and alpha is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum Format {
    /// Grey, or any number of channels that are not colour. Each is scaled by its own values.
    Plain = 0,
    /// sRGB. 8-bit samples run from 0 to 255, unless the picture is dark or faint. Other types are
    /// scaled by their values.
    Rgb = 1,
    /// As RGB, in OpenCV's order.
    Bgr = 2,
    /// As RGB, with alpha last.
    Rgba = 3,
    /// As BGR, with alpha last.
    Bgra = 4,
    /// As RGB, with alpha first.
    Argb = 5,
    /// As BGR, with alpha first.
    Abgr = 6,
    /// CIELAB as OpenCV stores it: floats as they are, or 8 bits as `2.55 L, a + 128, b + 128`.
    Lab = 7,
    /// One 16-bit sample a pixel, with red in the top five bits.
    Rgb565 = 8,
    /// 8-bit luma, then a plane of U, V pairs at half the width and height. All the YUV formats
    /// are BT.601, with luma from 16 to 235 unless they say otherwise.
    Nv12 = 9,
    /// As NV12, with V first.
    Nv21 = 10,
    /// 8-bit luma, then a U and a V plane at half the width and height.
    I420 = 11,
    /// Two 8-bit channels: luma, and U and V in turn.
    Yuyv = 12,
    /// Two 8-bit channels: U and V in turn, and luma.
    Uyvy = 13,
    /// As RGB, with a fourth channel that counts: infrared, a stain, or the alpha that holds an
    /// icon's shape. If that is constant, the labels are those of RGB.
    RgbExtra = 14,
    /// As BGR, with a fourth channel that counts.
    BgrExtra = 15,
    /// As NV12, with luma and chroma from 0 to 255, as many phones and JPEG decoders give them.
    Nv12Full = 16,
    /// As NV21, with the full range.
    Nv21Full = 17,
    /// As I420, with the full range.
    I420Full = 18,
    /// As YUYV, with the full range.
    YuyvFull = 19,
    /// As UYVY, with the full range.
    UyvyFull = 20,
    /// As NV12, in 16-bit samples whose top 10 bits count.
    P010 = 21,
}

/// How the samples of a pixel stand for its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Plain,
    /// With the channels that hold red, green and blue.
    Rgb([usize; 3]),
    Lab,
    Rgb565,
    Yuv(Chroma, YuvRange),
}

/// The samples that luma and chroma span.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum YuvRange {
    /// Luma from 16 to 235, and chroma from 16 to 240.
    Video,
    /// The same, times 256.
    WideVideo,
    Full,
}

/// Where U and V are. Each covers two columns and, in a view of its own, two rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chroma {
    /// In one view of two channels, with U in this one.
    Pairs { u: usize },
    /// In a view each.
    Planes,
    /// In turn, beside the channel that holds the luma.
    Packed { luma: usize },
}

impl Format {
    /// The channels in an image's `samples`, how many of them count, and what they stand for.
    const fn layout(self) -> (usize, usize, Encoding) {
        use {Chroma::*, Encoding::*, YuvRange::*};
        match self {
            Self::Plain => (1, 1, Plain),
            Self::Rgb => (3, 3, Rgb([0, 1, 2])),
            Self::Bgr => (3, 3, Rgb([2, 1, 0])),
            Self::Rgba => (4, 3, Rgb([0, 1, 2])),
            Self::Bgra => (4, 3, Rgb([2, 1, 0])),
            Self::Argb => (4, 3, Rgb([1, 2, 3])),
            Self::Abgr => (4, 3, Rgb([3, 2, 1])),
            Self::RgbExtra => (4, 4, Rgb([0, 1, 2])),
            Self::BgrExtra => (4, 4, Rgb([2, 1, 0])),
            Self::Lab => (3, 3, Lab),
            Self::Rgb565 => (1, 1, Rgb565),
            Self::Nv12 => (1, 1, Yuv(Pairs { u: 0 }, Video)),
            Self::Nv21 => (1, 1, Yuv(Pairs { u: 1 }, Video)),
            Self::I420 => (1, 1, Yuv(Planes, Video)),
            Self::Yuyv => (2, 2, Yuv(Packed { luma: 0 }, Video)),
            Self::Uyvy => (2, 2, Yuv(Packed { luma: 1 }, Video)),
            Self::Nv12Full => (1, 1, Yuv(Pairs { u: 0 }, Full)),
            Self::Nv21Full => (1, 1, Yuv(Pairs { u: 1 }, Full)),
            Self::I420Full => (1, 1, Yuv(Planes, Full)),
            Self::YuyvFull => (2, 2, Yuv(Packed { luma: 0 }, Full)),
            Self::UyvyFull => (2, 2, Yuv(Packed { luma: 1 }, Full)),
            Self::P010 => (1, 1, Yuv(Pairs { u: 0 }, WideVideo)),
        }
    }

    /// The channels in an image's `samples`; 1 for plain data, which may have any number.
    pub const fn channels(self) -> usize {
        self.layout().0
    }

    pub(super) const fn encoding(self) -> Encoding {
        self.layout().2
    }

    /// The channel of the samples that a feature channel comes from, in plain, RGB or Lab data.
    pub(super) fn stored(self, channel: usize) -> usize {
        match self.encoding() {
            Encoding::Rgb(order) if channel < 3 => order[channel],
            _ => channel,
        }
    }

    /// Whether a plain channel follows its colour.
    pub(crate) const fn has_extra(self) -> bool {
        self.layout().1 > 3
    }

    /// The same format with such a channel ignored.
    pub(crate) fn without_extra(self) -> Self {
        match self {
            Self::RgbExtra => Self::Rgba,
            Self::BgrExtra => Self::Bgra,
            _ => self,
        }
    }

    /// The number of chroma views, and the channels in each.
    pub(crate) const fn chroma_views(self) -> (usize, usize) {
        match self.encoding() {
            Encoding::Yuv(Chroma::Pairs { .. }, _) => (1, 2),
            Encoding::Yuv(Chroma::Planes, _) => (2, 1),
            Encoding::Yuv(Chroma::Packed { .. }, _) => (0, 0),
            Encoding::Plain | Encoding::Rgb(_) | Encoding::Lab | Encoding::Rgb565 => (0, 0),
        }
    }

    /// The type of its samples in a camera's frame.
    pub(crate) const fn usual_sample(self) -> Sample {
        match self.encoding() {
            Encoding::Rgb565 | Encoding::Yuv(_, YuvRange::WideVideo) => Sample::U16,
            Encoding::Plain | Encoding::Rgb(_) | Encoding::Lab | Encoding::Yuv(..) => Sample::U8,
        }
    }

    pub(super) fn accepts(self, sample: Sample) -> bool {
        match self.encoding() {
            Encoding::Plain | Encoding::Rgb(_) => true,
            Encoding::Lab => sample == Sample::U8 || sample.is_float(),
            Encoding::Rgb565 | Encoding::Yuv(..) => sample == self.usual_sample(),
        }
    }
}
