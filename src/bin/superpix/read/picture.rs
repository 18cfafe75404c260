//! Picture files, turned upright by their EXIF orientation.

use super::stack;
use crate::Result;
use crate::array::Array;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use std::io::{Cursor, ErrorKind};
use superpix::limits::MAX_PIXELS;
use superpix::{Error, Sample, Shape, Status};

pub const TRUNCATED: &str = "the file is truncated";

pub fn decode(bytes: &[u8]) -> Result<Array> {
    let format = match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => format,
        _ if bytes.is_empty() => return Err("the file is empty".into()),
        _ => return Err("it is not a PNG, JPEG, TIFF, WebP, BMP, PNM or .npy file".into()),
    };
    if is_truncated(format, bytes) {
        return Err(TRUNCATED.into());
    }
    if format == ImageFormat::Tiff
        && let Some(array) = stack::decode(bytes)?
    {
        return Ok(array);
    }

    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(explain)?;
    check_size(decoder.dimensions(), 1)?;
    let orientation = decoder.orientation().map_err(explain)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    picture.apply_orientation(orientation);

    let colour = picture.color();
    let shape = Shape::image(picture.width() as usize, picture.height() as usize);
    let sample = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => Sample::U8,
        2 => Sample::U16,
        _ => Sample::F32,
    };
    let mut array = Array::new(picture.into_bytes(), sample, shape, colour.channel_count().into());
    (array.is_colour, array.has_alpha) = (colour.has_color(), colour.has_alpha());
    Ok(array)
}

/// Refuses what the library would, before memory is spent on it.
pub fn check_size((width, height): (u32, u32), pages: usize) -> Result<()> {
    let fits = Shape::volume(width as usize, height as usize, pages).pixels() <= MAX_PIXELS;
    Ok(fits.then_some(()).ok_or(Error::from(Status::TooLarge))?)
}

fn explain(error: ImageError) -> Box<dyn std::error::Error + Send + Sync> {
    match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => TRUNCATED.into(),
        error => error.to_string().trim_end().into(),
    }
}

/// The JPEG decoder would fill what is missing with grey, and that of WebP would blame the data.
fn is_truncated(format: ImageFormat, bytes: &[u8]) -> bool {
    match (format, bytes) {
        (ImageFormat::Jpeg, _) => !reaches_its_end(bytes),
        (ImageFormat::WebP, &[_, _, _, _, a, b, c, d, ref rest @ ..]) => {
            rest.len() < u32::from_le_bytes([a, b, c, d]) as usize
        }
        _ => false,
    }
}

/// Whether a JPEG file has its end marker. Segments are skipped whole, as a thumbnail has one too.
fn reaches_its_end(mut bytes: &[u8]) -> bool {
    loop {
        let skipped = match *bytes {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        bytes = bytes.get(skipped..).unwrap_or_default();
    }
}
