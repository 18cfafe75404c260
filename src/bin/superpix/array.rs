//! A picture or volume in memory, whatever file it came from.

use crate::place::Place;
use crate::samples::Samples;
use rayon::prelude::*;
use superpix::analysis::Values;
use superpix::{Sample, Shape, Strides, View};

/// Whether the last channel says how opaque a pixel is.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    No,
    /// As in a PNG.
    Yes,
    /// It is declared so, but GDAL and tifffile declare any fourth band so, infrared included.
    Perhaps,
}

/// Packed, interleaved samples, and what their file says about them.
pub struct Array {
    pub samples: Samples,
    pub shape: Shape,
    /// Alpha included.
    pub channels: usize,
    /// Whether the first three channels are red, green and blue.
    pub is_colour: bool,
    pub alpha: Alpha,
    /// The size of a pixel along x, y and z.
    pub spacing: Option<[f32; 3]>,
    /// The value that stands for a missing one.
    pub nodata: Option<f64>,
    /// The file's own mask: 0 where a pixel is left out.
    pub mask: Option<Vec<u8>>,
    pub place: Option<Place>,
    /// Whether it is from a .npy file, where neither 0 nor 65535 marks a pixel without a label.
    pub is_bare: bool,
}

impl Array {
    /// Plain channels, of which nothing more is known.
    pub fn new(samples: Samples, shape: Shape, channels: usize) -> Self {
        let (spacing, nodata, mask, place) = (None, None, None, None);
        let (is_colour, alpha) = (false, Alpha::No);
        Self {
            samples,
            shape,
            channels,
            is_colour,
            alpha,
            spacing,
            nodata,
            mask,
            place,
            is_bare: false,
        }
    }

    /// Takes 3 or 4 channels as RGB or RGBA.
    pub fn into_colour(self) -> Self {
        let alpha = if self.channels == 4 { Alpha::Perhaps } else { Alpha::No };
        Self { is_colour: matches!(self.channels, 3 | 4), alpha, ..self }
    }

    /// Takes every channel as data, even one that would be alpha.
    pub fn into_plain(self) -> Self {
        Self { is_colour: false, alpha: Alpha::No, ..self }
    }

    pub fn view(&self) -> View<'_> {
        let Samples { ref bytes, sample } = self.samples;
        View {
            bytes,
            origin: 0,
            sample,
            strides: Strides::packed(sample, self.shape, self.channels),
        }
    }

    /// The channels that may hold data.
    pub fn values(&self) -> Values<'_> {
        Values {
            view: self.view(),
            channels: self.channels - usize::from(self.alpha == Alpha::Yes),
        }
    }

    /// The number of channels before any that may be alpha.
    pub fn opaque_channels(&self) -> usize {
        self.channels - usize::from(self.alpha != Alpha::No)
    }

    /// For reading many single samples.
    pub fn pixels(&self) -> Pixels<'_> {
        let has_alpha = self.alpha != Alpha::No;
        Pixels { view: self.view(), opaque_channels: self.opaque_channels(), has_alpha }
    }

    /// 0 for each pixel that the file's mask or the nodata value leaves out, or `None` if there is
    /// no such pixel. This is for maps; the library applies the nodata of a picture.
    pub fn valid(&self) -> Option<Vec<u8>> {
        intersect([self.mask.clone(), self.nodata.map(|nodata| self.nodata_mask(nodata))])
    }

    /// 0 where all the channels have the value, or any is NaN.
    fn nodata_mask(&self, nodata: f64) -> Vec<u8> {
        let pixels = self.pixels();
        let channels = self.values().channels;
        let is_float = matches!(self.samples.sample, Sample::F32 | Sample::F64);
        let is_missing = |pixel| {
            let mut values = (0..self.channels).map(|channel| pixels.value(pixel, channel));
            values.clone().take(channels).all(|value| value == nodata)
                || is_float && values.any(f64::is_nan)
        };
        (0..self.shape.pixels()).into_par_iter().map(|pixel| u8::from(!is_missing(pixel))).collect()
    }
}

/// The pixels that all the masks keep, or `None` if that is every pixel.
pub fn intersect(masks: impl IntoIterator<Item = Option<Vec<u8>>>) -> Option<Vec<u8>> {
    masks.into_iter().flatten().filter(|mask| mask.contains(&0)).reduce(|mut all, mask| {
        all.iter_mut().zip(mask).for_each(|(all, kept)| *all = kept.min(*all));
        all
    })
}

#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    view: View<'a>,
    opaque_channels: usize,
    has_alpha: bool,
}

impl Pixels<'_> {
    #[inline]
    pub fn value(&self, pixel: usize, channel: usize) -> f64 {
        self.view.value([pixel, 0, 0], channel)
    }

    pub fn is_transparent(&self, pixel: usize) -> bool {
        self.has_alpha && self.value(pixel, self.opaque_channels) == 0.0
    }

    /// Whether a pixel is transparent, or 0 or NaN in every channel.
    pub fn is_blank(&self, pixel: usize) -> bool {
        let mut channels = 0..self.opaque_channels;
        self.is_transparent(pixel)
            || !channels.any(|channel| self.value(pixel, channel).abs() > 0.0)
    }
}

/// A size for people, such as 640x480.
pub fn size(Shape { width, height, depth }: Shape) -> String {
    if depth > 1 { format!("{width}x{height}x{depth}") } else { format!("{width}x{height}") }
}
