//! Names the axes of stored samples, and puts them in the order z, y, x, channel.

use super::request::{Purpose, Request};
use crate::arguments::ChannelAxis;
use crate::array::Array;
use crate::error::Result;
use crate::samples::Samples;
use superpix::limits::{MAX_CHANNELS, MAX_PIXELS};
use superpix::{Error, Shape, Status};

/// A last axis of up to this length is taken for channels.
const FEW_CHANNELS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Time,
    Z,
    Y,
    X,
    Channel,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub name: Name,
    pub length: usize,
    pub is_reversed: bool,
}

impl Name {
    pub fn of_length(self, length: usize) -> Axis {
        Axis { name: self, length, is_reversed: false }
    }
}

/// The axes in the order of storage, the slowest first. Those that share a name count as one.
#[derive(Clone)]
pub struct Axes(pub Vec<Axis>);

impl Axes {
    /// The axes of an array that does not name them.
    pub fn of_array(sides: &[usize], request: &Request<'_>) -> Result<Self> {
        let channel_axis = match (request.layout.channel_axis, sides) {
            (_, [_, _]) | (Some(ChannelAxis::None), _) => None,
            (Some(ChannelAxis::At(axis)), _) => {
                let index = if axis < 0 { axis + sides.len() as isize } else { axis } as usize;
                Some(
                    (index < sides.len())
                        .then_some(index)
                        .ok_or(format!("the array has no axis {axis}"))?,
                )
            }
            (None, [_, _, _] | [_, _, _, _]) => find_channel_axis(sides, request)?,
            (None, _) => None,
        };
        Self::with_channels_at(sides, channel_axis)
    }

    pub fn with_channels_at(sides: &[usize], channel_axis: Option<usize>) -> Result<Self> {
        let mut names = match sides.len() - usize::from(channel_axis.is_some()) {
            2 => vec![Name::Y, Name::X],
            3 => vec![Name::Z, Name::Y, Name::X],
            _ => {
                let axes = sides.len();
                return Err(format!(
                    "expected 2 or 3 axes and perhaps channels, but the array has {axes}"
                )
                .into());
            }
        };
        channel_axis.into_iter().for_each(|index| names.insert(index, Name::Channel));
        Ok(Self(names.into_iter().zip(sides).map(|(name, &side)| name.of_length(side)).collect()))
    }

    pub fn length(&self, name: Name) -> usize {
        product(self.0.iter().filter(|axis| axis.name == name).map(|axis| axis.length))
    }

    pub fn shape(&self) -> Shape {
        Shape::volume(self.length(Name::X), self.length(Name::Y), self.length(Name::Z))
    }

    /// The number of samples.
    pub fn total(&self) -> usize {
        product(self.0.iter().map(|axis| axis.length))
    }

    /// Refuses what cannot be used, before memory is spent on it.
    pub fn check(&self, request: &Request<'_>) -> Result<()> {
        let frames = self.length(Name::Time);
        if self.total() == 0 {
            return Err("the array is empty".into());
        }
        if frames > 1 && request.purpose != Purpose::Frames {
            let cure = "an input may be one with --sequence";
            return Err(format!("it is a time series of {frames} frames; {cure}").into());
        }
        check_size(self.shape(), self.length(Name::Channel))
    }

    /// An array for each frame.
    pub fn arrange(&self, samples: Samples) -> Vec<Array> {
        let array = |samples| Array::new(samples, self.shape(), self.length(Name::Channel));
        let long_axes = self.0.iter().filter(|axis| axis.length > 1);
        if self.length(Name::Time) == 1
            && long_axes.clone().all(|axis| !axis.is_reversed)
            && long_axes.is_sorted_by_key(|axis| axis.name as usize)
        {
            return vec![array(samples)];
        }
        let offsets = [Name::Z, Name::Y, Name::X, Name::Channel].map(|name| self.offsets(name));
        let gather = match samples.size() {
            1 => gather::<1>,
            2 => gather::<2>,
            4 => gather::<4>,
            _ => gather::<8>,
        };
        let frame = |start: usize| {
            let bytes = gather(&samples.bytes[start * samples.size()..], &offsets);
            array(Samples { bytes, sample: samples.sample })
        };
        self.offsets(Name::Time).into_iter().map(frame).collect()
    }

    /// For each position along the axes of this name, how many samples it lies from the first.
    fn offsets(&self, name: Name) -> Vec<usize> {
        let (mut offsets, mut step) = (vec![0], self.total());
        for axis in &self.0 {
            step /= axis.length;
            if axis.name == name {
                let stored = |index| if axis.is_reversed { axis.length - 1 - index } else { index };
                let along = |start| (0..axis.length).map(move |index| start + step * stored(index));
                offsets = offsets.into_iter().flat_map(along).collect();
            }
        }
        offsets
    }
}

/// For three or four axes, by the rule of the Python package. A short last axis holds channels.
/// Otherwise the other arrays and options must fit one reading alone.
fn find_channel_axis(sides: &[usize], request: &Request<'_>) -> Result<Option<usize>> {
    let last = sides.len() - 1;
    let is_short = |axis: usize| sides[axis] <= FEW_CHANNELS;
    // Masks and labels need no channels, so even a narrow volume of them is taken for one.
    let is_codes = request.purpose == Purpose::Codes;
    if sides[last] == 1 || is_short(last) && !is_codes || last == 3 && !is_short(0) && !is_short(1)
    {
        return Ok(Some(last));
    }
    let expected = (request.expected_shape)()?;
    let readings = [None, Some(0), Some(last)].into_iter().skip(usize::from(last == 3));
    let mut fitting = Vec::new();
    for reading in readings {
        let axes = Axes::with_channels_at(sides, reading)?;
        if expected.is_none_or(|shape| shape == axes.shape())
            && [0, axes.0.len() - usize::from(reading.is_some())].contains(&request.spacing_axes)
            && [0, axes.length(Name::Channel)].contains(&request.weights)
        {
            fitting.push(reading);
        }
    }
    match fitting[..] {
        [reading] => Ok(reading),
        // After a leading 1, a volume and channels first are the same thing.
        [None, ..] if is_codes || sides[0] == 1 => Ok(None),
        // The caller then names the two shapes that differ.
        [] if is_codes => Ok((last == 3 || is_short(last)).then_some(last)),
        _ => {
            let volume = if last == 2 { "none for a volume, " } else { "" };
            let choices = format!("{volume}0 for channels first, or -1 for channels last");
            Err(format!(
                "the axes of its shape {sides:?} are unclear; give --channel-axis {choices}"
            )
            .into())
        }
    }
}

/// Refuses what the library would.
pub fn check_size(shape: Shape, channels: usize) -> Result<()> {
    let fits = shape.pixels() <= MAX_PIXELS && channels <= MAX_CHANNELS;
    Ok(fits.then_some(()).ok_or(Error::from(Status::TooLarge))?)
}

/// Saturates, since a damaged file may state any lengths.
pub fn product(lengths: impl IntoIterator<Item = usize>) -> usize {
    lengths.into_iter().fold(1, usize::saturating_mul)
}

/// Packs the samples of `SIZE` bytes that lie at each sum of a z, y, x and channel offset.
fn gather<const SIZE: usize>(bytes: &[u8], [z, y, x, channel]: &[Vec<usize>; 4]) -> Vec<u8> {
    let (samples, _) = bytes.as_chunks::<SIZE>();
    let mut packed = Vec::with_capacity(z.len() * y.len() * x.len() * channel.len());
    for row in z.iter().flat_map(|z| y.iter().map(move |y| z + y)) {
        for pixel in x.iter().map(|x| row + x) {
            packed.extend(channel.iter().map(|channel| samples[pixel + channel]));
        }
    }
    packed.into_flattened()
}
