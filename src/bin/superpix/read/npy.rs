//! NumPy's .npy files.

use super::axes::Axes;
use super::request::Request;
use crate::array::Array;
use crate::error::{Result, TRUNCATED};
use crate::samples::{Encoding, Number, Samples};
use ndarray_npy::npy::header::Header;
use std::io::Read;

pub fn read(mut file: impl Read, request: &Request<'_>) -> Result<Vec<Array>> {
    let header = Header::from_reader(&mut file)?;
    let descriptor = &header.type_descriptor;
    let encoding = (descriptor.as_string().and_then(|name| encoding(name)))
        .ok_or(format!("the type {descriptor} is not a boolean, an integer or a float"))?;
    let mut axes = Axes::of_array(&header.shape, request)?;
    axes.check(request)?;
    if header.layout.is_fortran() {
        axes.0.reverse();
    }
    let (mut bytes, length) = (Vec::new(), axes.total() * encoding.size);
    bytes.try_reserve_exact(length)?;
    if file.take(length as u64).read_to_end(&mut bytes)? < length {
        return Err(TRUNCATED.into());
    }
    let nodata = request.nodata(None).map(|value| encoding.rounded(value));
    let frames = axes.arrange(Samples::decode(bytes, encoding)?).into_iter();
    Ok(frames.map(|array| Array { nodata, is_bare: true, ..array.into_colour() }).collect())
}

/// From a name such as `<u2`.
fn encoding(name: &str) -> Option<Encoding> {
    let &[order, letter, size @ b'1'..=b'8'] = name.as_bytes() else { return None };
    let number = match letter {
        b'b' | b'u' => Number::Unsigned,
        b'i' => Number::Signed,
        b'f' => Number::Float,
        _ => return None,
    };
    Some(Encoding { number, size: (size - b'0').into(), is_big_endian: order == b'>' })
}
