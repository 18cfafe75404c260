//! Picture files, turned upright by their EXIF orientation.

use super::axes::check_size;
use super::request::{Purpose, Request};
use crate::array::{Alpha, Array};
use crate::error::{Error, Result, TRUNCATED};
use crate::samples::Samples;
use image::codecs::bmp::BmpDecoder;
use image::{
    DynamicImage, GrayAlphaImage, ImageDecoder, ImageError, ImageFormat, ImageReader, LumaA,
};
use std::io::{Cursor, ErrorKind};
use superpix::{Sample, Shape};

pub fn decode(bytes: &[u8], format: ImageFormat, request: &Request<'_>) -> Result<Array> {
    if is_truncated(format, bytes) {
        return Err(TRUNCATED.into());
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    check_size(Shape::image(width as usize, height as usize), 1)?;
    let orientation = decoder.orientation().map_err(explain)?;
    let indices = match (request.purpose, format) {
        (Purpose::Codes, ImageFormat::Png) => png_indices(bytes)?,
        (Purpose::Codes, ImageFormat::Bmp) => bmp_indices(bytes)?,
        _ => None,
    };
    let mut picture =
        indices.map_or_else(|| DynamicImage::from_decoder(decoder), Ok).map_err(explain)?;
    picture.apply_orientation(orientation);

    let colour = picture.color();
    let shape = Shape::image(picture.width() as usize, picture.height() as usize);
    let sample = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => Sample::U8,
        2 => Sample::U16,
        _ => Sample::F32,
    };
    let samples = Samples { bytes: picture.into_bytes(), sample };
    Ok(Array {
        is_colour: colour.has_color(),
        alpha: if colour.has_alpha() { Alpha::Yes } else { Alpha::No },
        nodata: request.nodata(None),
        ..Array::new(samples, shape, colour.channel_count().into())
    })
}

/// Each pixel's index and opacity, if the PNG has a palette.
fn png_indices(bytes: &[u8]) -> Result<Option<DynamicImage>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
    if reader.info().color_type != png::ColorType::Indexed {
        return Ok(None);
    }
    let mut packed = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
    let frame = reader.next_frame(&mut packed)?;
    let (bits, opacities) = (frame.bit_depth as usize, reader.info().trns.as_deref());
    let pixel = |x, y| {
        let bit = x as usize * bits;
        let index = packed[y as usize * frame.line_size + bit / 8] << (bit % 8) >> (8 - bits);
        LumaA([index, *opacities.unwrap_or_default().get(usize::from(index)).unwrap_or(&u8::MAX)])
    };
    Ok(Some(GrayAlphaImage::from_fn(frame.width, frame.height, pixel).into()))
}

/// Each pixel's index, if the BMP has a palette.
fn bmp_indices(bytes: &[u8]) -> Result<Option<DynamicImage>> {
    let mut decoder = BmpDecoder::new(Cursor::new(bytes))?;
    decoder.set_indexed_color(true);
    let has_palette = decoder.get_palette().is_some();
    has_palette.then(|| DynamicImage::from_decoder(decoder).map_err(explain)).transpose()
}

fn explain(error: ImageError) -> Error {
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
