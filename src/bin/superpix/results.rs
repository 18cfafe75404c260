//! How the tool's results are named, and how it knows them again.

use crate::arguments::Product;
use crate::error::Result;
use clap::ValueEnum;
use ndarray_npy::npy::header::Header;
use nifti::NiftiHeader;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use tiff::tags::Tag;

/// What each result that has room for it gives as its maker.
pub const MAKER: &str = "superpix";
/// The label of masked pixels in a 16-bit PNG.
pub const MASKED_IN_PNG: u16 = u16::MAX;
pub const GEOJSON_START: &str = r#"{"type":"FeatureCollection","generator":"superpix","#;

impl Product {
    /// None ends in another, so that different names never give the same file.
    fn suffix(self) -> &'static str {
        match self {
            Self::Labels => ".labels.npy",
            Self::Png => ".labels.png",
            Self::Tif => ".labels.tif",
            Self::Nii => ".labels.nii.gz",
            Self::Overlay => ".overlay.png",
            Self::Mean => ".mean.png",
            Self::Stats => ".stats.csv",
            Self::Polygons => ".polygons.geojson",
            Self::Distances => ".distances.png",
            Self::Strength => ".strength.png",
        }
    }
}

/// `NAME[.tFRAME][.kCOUNT].SUFFIX`. A frame is its index and the number of frames.
pub fn file_name(
    name: &OsStr,
    frame: Option<(usize, usize)>,
    count: Option<usize>,
    product: Product,
) -> OsString {
    let padded = |(index, frames): (usize, usize)| {
        format!(".t{index:0digits$}", digits = (frames - 1).to_string().len())
    };
    let mut name = name.to_owned();
    name.extend(frame.map(padded).map(OsString::from));
    name.extend(count.map(|count| OsString::from(format!(".k{count}"))));
    name.push(product.suffix());
    name
}

/// The kind of result that a file is named as, and each `NAME` that would give it, longest first.
pub fn parse_name(file: &Path) -> Option<(Product, Vec<String>)> {
    let file = file.file_name()?.to_string_lossy();
    let strip = |&product: &Product| Some((product, file.strip_suffix(product.suffix())?));
    let (product, mut name) = Product::value_variants().iter().find_map(strip)?;
    let mut names = vec![name.to_owned()];
    for mark in [".k", ".t"] {
        if let Some((start, number)) = name.rsplit_once(mark)
            && number.parse::<usize>().is_ok()
        {
            name = start;
            names.push(name.into());
        }
    }
    Some((product, names))
}

/// Whether the tool wrote this file. A name alone does not tell: `cell.labels.png` may
/// be somebody's ground truth.
pub fn is_own(file: &Path) -> bool {
    parse_name(file).is_some_and(|(product, _)| names_its_maker(file, product).unwrap_or(false))
}

fn names_its_maker(path: &Path, product: Product) -> Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    Ok(match product {
        Product::Png
        | Product::Overlay
        | Product::Mean
        | Product::Distances
        | Product::Strength => {
            let reader = png::Decoder::new(file).read_info()?;
            reader.info().uncompressed_latin1_text.iter().any(|chunk| chunk.text == MAKER)
        }
        Product::Tif => {
            tiff::decoder::Decoder::new(file)?.get_tag_ascii_string(Tag::Software)? == MAKER
        }
        Product::Nii => NiftiHeader::from_file(path)?.descrip.starts_with(MAKER.as_bytes()),
        // This format has no room for a maker, but NumPy punctuates the header differently.
        Product::Labels => {
            let header = Header::from_reader(&mut file)?;
            let ours = header.to_bytes()?;
            let mut stored = vec![0; ours.len()];
            File::open(path)?.read_exact(&mut stored)?;
            stored == ours && header.type_descriptor.as_string().is_some_and(|name| name == "<i4")
        }
        Product::Stats => file.fill_buf()?.starts_with(b"label,area,centroid_x,"),
        Product::Polygons => file.fill_buf()?.starts_with(GEOJSON_START.as_bytes()),
    })
}
