//! TIFF files as arrays: any type of sample, many bands, and stacks of pages, which are volumes.

use super::Stored;
use super::picture::{TRUNCATED, check_size};
use crate::Result;
use crate::array::Array;
use ndarray::{Array4, Axis};
use std::io::{Cursor, ErrorKind};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

/// `None` for the kinds that are left to the picture decoder, such as CMYK and single bits.
pub fn decode(bytes: &[u8]) -> Result<Option<Array>> {
    read(bytes).map_err(|error| match error.downcast_ref() {
        Some(TiffError::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => {
            TRUNCATED.into()
        }
        _ => error,
    })
}

fn read(bytes: &[u8]) -> Result<Option<Array>> {
    let mut reader = Decoder::new(Cursor::new(bytes))?.with_limits(Limits::unlimited());
    let (size, colour) = (reader.dimensions()?, reader.colortype()?);
    let orientation = reader.find_tag_unsigned(Tag::Orientation)?.unwrap_or(1);
    let has_alpha = matches!(
        reader.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.as_deref(),
        Some([.., 1 | 2])
    );
    // Smaller pages after the first are previews.
    let mut pages = 1;
    while reader.more_images() {
        reader.next_image()?;
        if reader.dimensions()? != size || reader.colortype()? != colour {
            break;
        }
        pages += 1;
    }
    let channels = match (colour, pages) {
        (ColorType::Gray(8 | 16 | 32 | 64), _) => 1,
        (ColorType::Multiband { bit_depth: 8 | 16 | 32 | 64, num_samples }, _) => {
            num_samples.into()
        }
        (ColorType::RGB(8 | 16 | 32 | 64), _) => 3,
        (ColorType::YCbCr(8), _) => 3,
        (ColorType::RGBA(8 | 16 | 32 | 64), _) => 4,
        (_, 1) => return Ok(None),
        _ => return Err(format!("a stack of {colour:?} pages is not supported").into()),
    };
    check_size(size, pages)?;

    reader.seek_to_image(0)?;
    let mut first = DecodingResult::U8(Vec::new());
    let planar = reader.read_image_to_buffer(&mut first)?.planes > 1;
    let sides = [pages, size.1 as usize, size.0 as usize, channels];
    macro_rules! by_type {
        ($($tag:ident),*) => {
            match first {
                $(DecodingResult::$tag(mut samples) => {
                    for _ in 1..pages {
                        let DecodingResult::$tag(page) = next_page(&mut reader)? else {
                            return Err("the pages differ in their type of sample".into());
                        };
                        samples.extend(page);
                    }
                    arrange(samples, sides, planar, orientation)?
                })*
                DecodingResult::F16(_) => return Err("16-bit floats are not supported".into()),
            }
        };
    }
    let mut array = by_type!(U8, U16, U32, U64, I8, I16, I32, I64, F32, F64);
    array.has_alpha = has_alpha;
    Ok(Some(match colour {
        ColorType::Multiband { .. } => array,
        ColorType::YCbCr(_) => rgb_from_ycbcr(&array),
        _ => array.into_colour(),
    }))
}

/// By JPEG's matrix, which TIFF shares.
fn rgb_from_ycbcr(array: &Array) -> Array {
    let pixels = array.pixels();
    let rgb = |pixel| {
        let [luma, blue, red] = [0, 1, 2].map(|channel| pixels.value(pixel, channel));
        let (blue, red) = (blue - 128.0, red - 128.0);
        [1.402 * red, -0.344136 * blue - 0.714136 * red, 1.772 * blue]
            .map(|part| (luma + part + 0.5) as u8)
    };
    Array::new((0..array.shape.pixels()).flat_map(rgb).collect(), array.sample, array.shape, 3)
        .into_colour()
}

fn next_page(reader: &mut Reader<'_>) -> Result<DecodingResult> {
    let mut page = DecodingResult::U8(Vec::new());
    reader.next_image()?;
    reader.read_image_to_buffer(&mut page)?;
    Ok(page)
}

fn arrange<T: Stored>(
    samples: Vec<T>,
    sides: [usize; 4],
    planar: bool,
    orientation: u8,
) -> Result<Array> {
    let [pages, height, width, channels] = sides;
    let mut samples = match planar {
        true => Array4::from_shape_vec([pages, channels, height, width], samples)?
            .permuted_axes([0, 2, 3, 1]),
        false => Array4::from_shape_vec(sides, samples)?,
    };
    if matches!(orientation, 5..=8) {
        samples.swap_axes(1, 2);
    }
    if matches!(orientation, 3 | 4 | 7 | 8) {
        samples.invert_axis(Axis(1));
    }
    if matches!(orientation, 2 | 3 | 6 | 7) {
        samples.invert_axis(Axis(2));
    }
    T::into_array(samples)
}
