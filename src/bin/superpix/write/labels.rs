//! Label maps as 32-bit integers, with -1 where masked: .npy, TIFF and NIfTI.

use crate::array::Array;
use crate::error::Result;
use crate::place::{NODATA_TAG, Place};
use crate::results::MAKER;
use ndarray::ArrayViewD;
use nifti::writer::WriterOptions;
use nifti::{Intent, NiftiHeader};
use std::io::Cursor;
use std::path::Path;
use superpix::Shape;
use superpix::analysis::LabelMap;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::GrayI32};
use tiff::tags::Tag;
use tiff_reader::TagValue;

/// Over `z, y, x`, or `y, x` if there are two axes.
fn view<'a>(map: &LabelMap<'a>, axes: usize) -> Result<ArrayViewD<'a, i32>> {
    let sides = [map.shape.depth, map.shape.height, map.shape.width];
    Ok(ArrayViewD::from_shape(&sides[3 - axes..], map.labels)?)
}

fn axes(shape: Shape) -> usize {
    if shape.depth > 1 { 3 } else { 2 }
}

pub fn npy(map: &LabelMap<'_>, path: &Path) -> Result<()> {
    Ok(ndarray_npy::write_npy(path, &view(map, axes(map.shape))?)?)
}

/// A page for each slice, with the input's georeference.
pub fn tiff(map: &LabelMap<'_>, input: &Array) -> Result<Vec<u8>> {
    let Shape { width, height, .. } = map.shape;
    let georeference = match &input.place {
        Some(Place::Map(georeference)) => &georeference.tags[..],
        _ => &[],
    };
    let mut file = Cursor::new(Vec::new());
    let mut encoder =
        TiffEncoder::new(&mut file)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    for slice in map.labels.chunks(width * height) {
        let mut page = encoder.new_image::<GrayI32>(width as u32, height as u32)?;
        let tags = page.encoder();
        tags.write_tag(Tag::Software, MAKER)?;
        tags.write_tag(Tag::Unknown(NODATA_TAG), "-1")?;
        for tag in georeference {
            let code = Tag::Unknown(tag.code);
            match &tag.value {
                TagValue::Short(numbers) => tags.write_tag(code, &numbers[..])?,
                TagValue::Ascii(text) => tags.write_tag(code, ascii(text).as_str())?,
                other => tags.write_tag(code, &other.as_f64_vec().unwrap_or_default()[..])?,
            }
        }
        page.write_data(slice)?;
    }
    Ok(file.into_inner())
}

/// Text that the encoder accepts, with each character where the geokeys expect it.
fn ascii(text: &str) -> String {
    let replace = |letter: char| match letter {
        '\0' | char::REPLACEMENT_CHARACTER => "?".into(),
        _ if letter.is_ascii() => letter.into(),
        _ => "?".repeat(letter.len_utf8()),
    };
    text.chars().map(replace).collect()
}

/// With the input's affine, or else only its spacing.
pub fn nifti(map: &LabelMap<'_>, input: &Array, path: &Path) -> Result<()> {
    if map.shape.width.max(map.shape.height).max(map.shape.depth) > i16::MAX as usize {
        return Err("NIfTI holds sides of up to 32767 voxels".into());
    }
    let blank = NiftiHeader::default();
    let (geometry, axes) = match &input.place {
        Some(Place::Scanner(header)) => (*header.clone(), header.dim[0].clamp(2, 3).into()),
        _ => {
            let [x, y, z] = input.spacing.unwrap_or([1.0; 3]);
            let pixdim = [1.0, x, y, z, 1.0, 1.0, 1.0, 1.0];
            (NiftiHeader { pixdim, qform_code: 0, sform_code: 0, ..blank.clone() }, axes(map.shape))
        }
    };
    let header = NiftiHeader {
        intent_code: Intent::Label as i16,
        intent_name: blank.intent_name,
        cal_min: 0.0,
        cal_max: 0.0,
        descrip: MAKER.into(),
        endianness: blank.endianness,
        ..geometry
    };
    Ok(WriterOptions::new(path).reference_header(&header).write_nifti(&view(map, axes)?.t())?)
}
