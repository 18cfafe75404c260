//! Tells a file's format by its first bytes.

use crate::error::Result;
use image::ImageFormat;

/// Enough to reach the signature of NIfTI.
pub const HEAD_SIZE: u64 = 348;

#[derive(Clone, Copy)]
pub enum Kind {
    Npy,
    Nifti,
    Gzip,
    Tiff,
    Picture(ImageFormat),
}

/// Each format that is read here, with a signature and its offset.
const READ: [(Kind, usize, &[u8]); 8] = [
    (Kind::Npy, 0, b"\x93NUMPY"),
    (Kind::Tiff, 0, b"II*\0"),
    (Kind::Tiff, 0, b"MM\0*"),
    (Kind::Tiff, 0, b"II+\0"),
    (Kind::Tiff, 0, b"MM\0+"),
    (Kind::Gzip, 0, b"\x1f\x8b"),
    (Kind::Nifti, 344, b"n+1\0"),
    (Kind::Nifti, 344, b"ni1\0"),
];

/// Likewise, formats that people have but that are not read.
const REFUSED: [(&str, usize, &[u8]); 18] = [
    ("NIfTI-2", 4, b"n+2\0"),
    ("NIfTI-2", 4, b"ni2\0"),
    ("DICOM", 128, b"DICM"),
    ("NRRD", 0, b"NRRD"),
    ("MetaImage", 0, b"ObjectType"),
    ("HDF5", 0, b"\x89HDF"),
    ("netCDF", 0, b"CDF"),
    ("FITS", 0, b"SIMPLE  ="),
    ("CZI", 0, b"ZISRAWFILE"),
    ("ND2", 0, b"\xda\xce\xbe\x0a"),
    ("MATLAB", 0, b"MATLAB"),
    ("zip or .npz", 0, b"PK\x03\x04"),
    ("JPEG 2000", 4, b"jP  "),
    ("JPEG 2000", 0, b"\xff\x4f\xff\x51"),
    ("JPEG XL", 4, b"JXL "),
    ("JPEG XL", 0, b"\xff\x0a"),
    ("HEIF", 4, b"ftyphei"),
    ("HEIF", 4, b"ftypmif1"),
];

pub fn kind(head: &[u8]) -> Result<Kind> {
    let refuse = |name: &str| {
        Err(format!("{name} files are not read; convert it to TIFF, NIfTI-1 or .npy").into())
    };
    match (find(&READ, head), image::guess_format(head), find(&REFUSED, head)) {
        (Some(kind), ..) => Ok(kind),
        (_, Ok(format), _) if format.reading_enabled() => Ok(Kind::Picture(format)),
        (.., Some(name)) => refuse(name),
        (_, Ok(format), _) => refuse(&format!("{format:?}").to_uppercase()),
        _ if head.is_empty() => Err("the file is empty".into()),
        _ => Err("it is not a PNG, JPEG, TIFF, WebP, BMP, PNM, NIfTI or .npy file".into()),
    }
}

fn find<T: Copy>(table: &[(T, usize, &[u8])], head: &[u8]) -> Option<T> {
    let matches =
        |offset, signature| head.get(offset..).is_some_and(|at: &[u8]| at.starts_with(signature));
    table.iter().find(|&&(_, offset, signature)| matches(offset, signature)).map(|entry| entry.0)
}
