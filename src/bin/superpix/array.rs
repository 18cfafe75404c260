//! A picture or volume in memory, whatever file it came from.

use crate::Result;
use ndarray::Array4;
use superpix::analysis::Values;
use superpix::{Element, Format, Image, Sample, Shape, Strides, View};

/// A vector of any type of sample, which need not be copied to be seen as bytes.
trait Samples: Send + Sync {
    fn bytes(&self) -> &[u8];
}

impl<T: Element + Send + Sync> Samples for Vec<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

/// Packed, interleaved samples.
pub struct Array {
    samples: Box<dyn Samples>,
    pub sample: Sample,
    pub shape: Shape,
    /// Alpha included.
    pub channels: usize,
    pub has_alpha: bool,
    /// Whether the first three channels are red, green and blue.
    pub is_colour: bool,
}

impl Array {
    /// Plain channels from their bytes.
    pub fn new<T: Element + Send + Sync>(
        samples: Vec<T>,
        sample: Sample,
        shape: Shape,
        channels: usize,
    ) -> Self {
        Self {
            samples: Box::new(samples),
            sample,
            shape,
            channels,
            has_alpha: false,
            is_colour: false,
        }
    }

    /// Plain channels from an array over z, y, x and channel.
    pub fn from_axes<T: Element + Send + Sync>(samples: Array4<T>) -> Result<Self> {
        let (depth, height, width, channels) = samples.dim();
        if samples.is_empty() {
            return Err("the array is empty".into());
        }
        let packed = samples.into_flat().into_raw_vec_and_offset().0;
        let shape = Shape::volume(width, height, depth);
        Ok(Self::new(packed, T::SAMPLE, shape, channels))
    }

    /// Takes 3 or 4 channels as RGB or RGBA.
    pub fn into_colour(self) -> Self {
        Self { is_colour: matches!(self.channels, 3 | 4), has_alpha: self.channels == 4, ..self }
    }

    /// Takes every channel as data, even one that would be alpha.
    pub fn into_plain(self) -> Self {
        Self { is_colour: false, has_alpha: false, ..self }
    }

    /// The channels without alpha.
    pub fn values(&self) -> Values<'_> {
        let strides = Strides::packed(self.sample, self.shape, self.channels);
        let view = View { bytes: self.samples.bytes(), origin: 0, sample: self.sample, strides };
        Values { view, channels: self.channels - usize::from(self.has_alpha) }
    }

    /// As the library takes it.
    pub fn image(&self) -> Image<'_> {
        let Values { view, channels } = self.values();
        match (self.is_colour, self.has_alpha) {
            (true, false) => Image::from_view(view, self.shape, Format::Rgb),
            (true, true) => Image::from_view(view, self.shape, Format::Rgba),
            (false, _) => Image { channels, ..Image::from_view(view, self.shape, Format::Plain) },
        }
    }

    /// For reading many single samples.
    pub fn pixels(&self) -> Pixels<'_> {
        Pixels { values: self.values(), has_alpha: self.has_alpha }
    }
}

#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    values: Values<'a>,
    has_alpha: bool,
}

impl Pixels<'_> {
    #[inline]
    pub fn value(&self, pixel: usize, channel: usize) -> f64 {
        self.values.view.value([pixel, 0, 0], channel)
    }

    pub fn is_transparent(&self, pixel: usize) -> bool {
        self.has_alpha && self.value(pixel, self.values.channels) == 0.0
    }

    /// Whether a pixel is transparent, or 0 or NaN in every channel.
    pub fn is_blank(&self, pixel: usize) -> bool {
        let mut channels = 0..self.values.channels;
        self.is_transparent(pixel)
            || !channels.any(|channel| self.value(pixel, channel).abs() > 0.0)
    }
}

/// A size for people, such as 640x480.
pub fn size(Shape { width, height, depth }: Shape) -> String {
    if depth > 1 { format!("{width}x{height}x{depth}") } else { format!("{width}x{height}") }
}
