//! NIfTI-1 scans. Their first axis is x, so an array here is the transpose of nibabel's.

use super::axes::{Axes, Name, product};
use super::request::{Purpose, Request};
use crate::arguments::ChannelAxis;
use crate::array::Array;
use crate::error::{Named, Result, TRUNCATED};
use crate::place::Place;
use crate::samples::{Encoding, Number, Samples};
use nifti::header::MAGIC_CODE_NI1;
use nifti::{Endianness, InMemNiftiVolume, NiftiError, NiftiHeader, NiftiType};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use superpix::{Sample, Shape};

const HEADER_SIZE: u64 = 348;
/// In a single file the voxels start here or later, whatever the header says.
const LEAST_OFFSET: u64 = 352;

pub fn read(file: &mut dyn Read, path: &Path, request: &Request<'_>) -> Result<Vec<Array>> {
    let header = NiftiHeader::from_reader(&mut *file)?;
    let (encoding, colours) = encoding(&header)?;
    let axes = axes(&header, colours, request)?;
    axes.check(request)?;

    let offset = header.vox_offset as u64;
    let bytes = if &header.magic == MAGIC_CODE_NI1 {
        let path = path.with_extension("img");
        voxels(&mut File::open(&path).named(path.display())?, offset, &header)?
    } else {
        voxels(file, offset.max(LEAST_OFFSET) - HEADER_SIZE, &header)?
    };
    let mut samples = Samples::decode(bytes, encoding)?;
    let mut nodata = request.nodata(None).map(|value| encoding.rounded(value));
    if let Some((slope, intercept)) = scaling(&header).filter(|_| colours == 1) {
        samples = rescale(samples, slope, intercept);
        nodata = request.nodata(None).map(|value| samples.rounded(value));
    }
    let spacing = spacing(&header, axes.shape());
    let describe = |array: Array| {
        let place = Some(Place::Scanner(header.clone().into()));
        let is_colour = colours > 1 && array.channels == colours;
        Array { spacing, nodata, place, ..if is_colour { array.into_colour() } else { array } }
    };
    Ok(axes.arrange(samples).into_iter().map(describe).collect())
}

/// With the number of samples in a voxel.
fn encoding(header: &NiftiHeader) -> Result<(Encoding, usize)> {
    use NiftiType::*;
    let stored = header.data_type()?;
    let (number, colours) = match stored {
        Uint8 | Uint16 | Uint32 | Uint64 => (Number::Unsigned, 1),
        Int8 | Int16 | Int32 | Int64 => (Number::Signed, 1),
        Float32 | Float64 => (Number::Float, 1),
        Rgb24 => (Number::Unsigned, 3),
        Rgba32 => (Number::Unsigned, 4),
        other => return Err(format!("voxels of the type {other:?} are not read").into()),
    };
    let is_big_endian = header.endianness == Endianness::Big;
    Ok((Encoding { number, size: stored.size_of() / colours, is_big_endian }, colours))
}

/// The format fixes them as x, y, z, time and then channels. Many scans have channels in time's
/// place, which only `--channel-axis` can tell.
fn axes(header: &NiftiHeader, colours: usize, request: &Request<'_>) -> Result<Axes> {
    let sides: Vec<usize> = header.dim()?.iter().map(|&side| side.into()).collect();
    let side = |axis: usize| sides.get(axis).copied().unwrap_or(1);
    let fourth = match request.layout.channel_axis {
        Some(ChannelAxis::At(3 | -1)) => Name::Channel,
        _ if side(3) > 1 && request.purpose == Purpose::Image => {
            return Err(format!(
                "it is a time series of {} frames; an input may be one with --sequence, or have \
                 channels there with --channel-axis 3",
                side(3)
            )
            .into());
        }
        _ => Name::Time,
    };
    Ok(Axes(vec![
        Name::Channel.of_length(product(sides.iter().skip(4).copied())),
        fourth.of_length(side(3)),
        Name::Z.of_length(side(2)),
        Name::Y.of_length(side(1)),
        Name::X.of_length(side(0)),
        Name::Channel.of_length(colours),
    ]))
}

fn voxels(file: &mut dyn Read, skipped: u64, header: &NiftiHeader) -> Result<Vec<u8>> {
    io::copy(&mut file.take(skipped), &mut io::sink())?;
    let volume = match InMemNiftiVolume::from_reader(&mut *file, header) {
        Err(NiftiError::IncompatibleLength(..)) => return Err(TRUNCATED.into()),
        volume => volume?,
    };
    // The checksum of a compressed file comes last.
    io::copy(file, &mut io::sink())?;
    Ok(volume.into_raw_data())
}

/// The slope and intercept, unless they change nothing. A slope of 0 or NaN means none.
fn scaling(header: &NiftiHeader) -> Option<(f64, f64)> {
    let (slope, intercept) = (header.scl_slope, header.scl_inter);
    let intercept = if intercept.is_finite() { intercept } else { 0.0 };
    let matters = slope.is_finite() && slope != 0.0 && (slope, intercept) != (1.0, 0.0);
    matters.then_some((slope.into(), intercept.into()))
}

fn rescale(samples: Samples, slope: f64, intercept: f64) -> Samples {
    let (count, is_wide) = (samples.bytes.len() / samples.size(), samples.sample == Sample::F64);
    let row = Array::new(samples, Shape::image(count, 1), 1);
    let pixels = row.pixels();
    let values = (0..count).map(|index| slope * pixels.value(index, 0) + intercept);
    if is_wide {
        Samples::collect(values)
    } else {
        Samples::collect(values.map(|value| value as f32))
    }
}

fn spacing(header: &NiftiHeader, shape: Shape) -> Option<[f32; 3]> {
    let [x, y, z] = [1, 2, 3].map(|axis| header.pixdim[axis].abs());
    let spacing = [x, y, if shape.depth > 1 { z } else { x }];
    spacing.iter().all(|size| size.is_normal()).then_some(spacing)
}
