//! Hands each file to the reader of its format.

use super::request::{Purpose, Request};
use super::signatures::{HEAD_SIZE, Kind, kind};
use super::{nifti, npy, picture, tiff};
use crate::array::{Array, size};
use crate::error::{Error, Named, Result, TRUNCATED};
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use superpix::Shape;

/// One array, or one for each frame of a time series if the request is for frames.
pub fn frames(path: &Path, request: &Request<'_>) -> Result<Vec<Array>> {
    let frames = read(path, request).map_err(explain)?;
    Ok(finish(frames, request))
}

/// Likewise from memory, for a picture.
pub fn decode(bytes: Vec<u8>, request: &Request<'_>) -> Result<Vec<Array>> {
    Ok(finish(vec![picture::decode(&bytes, image::guess_format(&bytes)?, request)?], request))
}

fn read(path: &Path, request: &Request<'_>) -> Result<Vec<Array>> {
    let mut file = File::open(path)?;
    let mut bytes = head(&mut file)?;
    match kind(&bytes)? {
        Kind::Tiff => tiff::read(path, request),
        Kind::Npy => npy::read(bytes.chain(file), request),
        Kind::Nifti => nifti::read(&mut bytes.chain(file), path, request),
        Kind::Gzip => {
            let mut contents = MultiGzDecoder::new(bytes.chain(file));
            let head = head(&mut contents)?;
            match kind(&head)? {
                Kind::Nifti => nifti::read(&mut head.chain(contents), path, request),
                _ => Err("only NIfTI is read from a .gz file; decompress it first".into()),
            }
        }
        Kind::Picture(format) => {
            file.read_to_end(&mut bytes)?;
            Ok(vec![picture::decode(&bytes, format, request)?])
        }
    }
}

fn head(file: impl Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEAD_SIZE).read_to_end(&mut head)?;
    Ok(head)
}

fn finish(frames: Vec<Array>, request: &Request<'_>) -> Vec<Array> {
    if request.layout.plain { frames.into_iter().map(Array::into_plain).collect() } else { frames }
}

/// Gives one message for the many ways in which decoders meet the end of a file.
fn explain(error: Error) -> Error {
    let outermost: &dyn std::error::Error = &*error;
    let causes = std::iter::successors(Some(outermost), |error| error.source());
    let mut kinds = causes.filter_map(|cause| cause.downcast_ref().map(io::Error::kind));
    if kinds.any(|kind| kind == io::ErrorKind::UnexpectedEof) { TRUNCATED.into() } else { error }
}

/// A file that is no time series. Errors name it.
pub fn array(path: &Path, request: &Request<'_>) -> Result<Array> {
    Ok(frames(path, request).named(path.display())?.remove(0))
}

/// A map with a value for each pixel of `image`.
pub fn map(path: &Path, purpose: Purpose, image: &Array) -> Result<Array> {
    let expected_shape = &|| Ok(Some(image.shape));
    let map = array(path, &Request { expected_shape, ..Request::new(purpose) })?;
    check_shape(path, map.shape, image.shape)?;
    if map.place.as_ref().zip(image.place.as_ref()).is_some_and(|(a, b)| a.is_turned_from(b)) {
        let cause = "its affine gives its axes other directions than the input's";
        return Err(cause).named(path.display());
    }
    Ok(map)
}

/// The shape of a map, before its image is known.
pub fn map_shape(path: &Path) -> Result<Shape> {
    Ok(array(path, &Request::new(Purpose::Codes))?.shape)
}

pub fn check_shape(path: &Path, found: Shape, expected: Shape) -> Result<()> {
    let mismatch =
        || format!("{} is {}, but must be {}", path.display(), size(found), size(expected));
    (found == expected).then_some(()).ok_or_else(|| mismatch().into())
}
