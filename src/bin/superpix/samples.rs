//! A run of samples in one of the library's types, from any type that files store.

use crate::error::Result;
use bytemuck::{Pod, pod_read_unaligned};
use half::f16;
use superpix::{Element, Sample};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Unsigned,
    Signed,
    Float,
}

/// How a file stores a sample.
#[derive(Clone, Copy, PartialEq)]
pub struct Encoding {
    pub number: Number,
    /// In bytes.
    pub size: usize,
    pub is_big_endian: bool,
}

impl Encoding {
    /// The value that a sample has after `value` was stored in it.
    pub fn rounded(self, value: f64) -> f64 {
        match (self.number, self.size) {
            (Number::Float, 2) => f16::from_f64(value).into(),
            (Number::Float, 4) => (value as f32).into(),
            _ => value,
        }
    }
}

pub struct Samples {
    pub bytes: Vec<u8>,
    pub sample: Sample,
}

impl Samples {
    /// Types that the library lacks are widened.
    pub fn decode(mut bytes: Vec<u8>, encoding: Encoding) -> Result<Self> {
        let Encoding { number, size, is_big_endian } = encoding;
        if is_big_endian {
            bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(match (number, size) {
            (Number::Unsigned, 1) => Self { bytes, sample: Sample::U8 },
            (Number::Unsigned, 2) => Self { bytes, sample: Sample::U16 },
            (Number::Signed, 2) => Self { bytes, sample: Sample::I16 },
            (Number::Float, 4) => Self { bytes, sample: Sample::F32 },
            (Number::Float, 8) => Self { bytes, sample: Sample::F64 },
            (Number::Signed, 1) => widen(&bytes, |value: i8| i16::from(value)),
            (Number::Float, 2) => widen(&bytes, |bits| f16::from_bits(bits).to_f32()),
            (Number::Unsigned, 4) => widen(&bytes, |value: u32| f64::from(value)),
            (Number::Signed, 4) => widen(&bytes, |value: i32| f64::from(value)),
            (Number::Unsigned, 8) => widen(&bytes, |value: u64| value as f64),
            (Number::Signed, 8) => widen(&bytes, |value: i64| value as f64),
            _ => return Err(format!("samples of {} bits are not read", 8 * size).into()),
        })
    }

    pub fn collect<T: Element>(values: impl ExactSizeIterator<Item = T>) -> Self {
        let mut bytes = vec![0; values.len() * size_of::<T>()];
        for (room, value) in bytes.chunks_exact_mut(size_of::<T>()).zip(values) {
            room.copy_from_slice(bytemuck::bytes_of(&value));
        }
        Self { bytes, sample: T::SAMPLE }
    }

    /// The bytes in one sample.
    pub fn size(&self) -> usize {
        self.sample.size()
    }

    /// As [`Encoding::rounded`].
    pub fn rounded(&self, value: f64) -> f64 {
        if self.sample == Sample::F32 { (value as f32).into() } else { value }
    }

    /// The bytes of a sample with this value, if the type holds it.
    pub fn encode(&self, value: f64) -> Option<Vec<u8>> {
        let (bytes, kept) = match self.sample {
            Sample::U8 => ((value as u8).to_ne_bytes().into(), f64::from(value as u8)),
            Sample::U16 => ((value as u16).to_ne_bytes().into(), f64::from(value as u16)),
            Sample::I16 => ((value as i16).to_ne_bytes().into(), f64::from(value as i16)),
            Sample::F32 => ((value as f32).to_ne_bytes().into(), f64::from(value as f32)),
            _ => (value.to_ne_bytes().into(), value),
        };
        (kept == value || kept.is_nan()).then_some(bytes)
    }
}

fn widen<Narrow: Pod, Wide: Element>(bytes: &[u8], convert: impl Fn(Narrow) -> Wide) -> Samples {
    Samples::collect(bytes.chunks_exact(size_of::<Narrow>()).map(pod_read_unaligned).map(convert))
}
