//! Puts a page's strips or tiles together, where `tiff-reader`'s own way is slow or wrong.
//!
//! That clears the whole page on one thread, and copies each block in under a lock. Here each row of
//! blocks has its own part of the page. ZSTD goes to the reference library, which is several times
//! as fast. The codecs and the predictors are still the libraries'.

use super::stack::sides;
use crate::samples::Samples;
use rayon::prelude::*;
use std::ops::Range;
use tiff_reader::error::Result;
use tiff_reader::filters::{decompress, fix_endianness_and_predict};
use tiff_reader::{ColorModel, Ifd, TiffError, TiffFile};

pub const SEPARATE_BANDS: u16 = 2;
pub const UNCOMPRESSED: u16 = 1;
const DEFLATE: u16 = 8;
const ZSTD: u16 = 50000;

/// Blocks are numbered along their rows, and band after band if those are separate.
pub struct Blocks {
    /// The page's height, width and bands.
    page: [usize; 3],
    /// Those of one block.
    block: [usize; 3],
    offsets: Vec<u64>,
    lengths: Vec<u64>,
}

impl Blocks {
    pub fn of(page: &Ifd) -> Self {
        let height = page.tile_height().unwrap_or(page.rows_per_strip().min(page.height()));
        let width = page.tile_width().unwrap_or(page.width());
        let is_separate = page.planar_configuration() == SEPARATE_BANDS;
        let bands = if is_separate { 1 } else { page.samples_per_pixel().into() };
        Self {
            page: sides(page),
            block: [height, width, bands].map(|side| side.max(1) as usize),
            offsets: page.tile_offsets().or(page.strip_offsets()).unwrap_or_default(),
            lengths: page.tile_byte_counts().or(page.strip_byte_counts()).unwrap_or_default(),
        }
    }

    /// Whether [`Self::read`] gains on this page. Its blocks must be plain rows of whole samples.
    pub fn suit(page: &Ifd) -> bool {
        matches!((page.compression(), page.is_tiled()), (ZSTD, _) | (UNCOMPRESSED | DEFLATE, true))
            && page
                .raster_layout()
                .is_ok_and(|layout| matches!(layout.bits_per_sample, 8 | 16 | 32 | 64))
            && !matches!(page.color_model(), Ok(ColorModel::YCbCr { .. }))
            && page.fill_order() == 1
    }

    /// Visits each row of blocks in parallel, and each block in it: with the block's number, the
    /// page's rows that it lies in, and the range of their bytes that it spans in each.
    fn visit(
        &self,
        bytes: &mut [u8],
        size: usize,
        visit: impl Fn(usize, &mut [u8], Range<usize>) -> Result<()> + Sync,
    ) -> Result<()> {
        let [down, across, planes] =
            [0, 1, 2].map(|axis| self.page[axis].div_ceil(self.block[axis]));
        let ([_, width, bands], pixel) = (self.page, self.page[2] * size);
        bytes.par_chunks_mut(self.block[0] * width * pixel).enumerate().try_for_each(|(y, rows)| {
            (0..across * planes).try_for_each(|index| {
                let (x, plane) = (index / planes, index % planes);
                let start = (x * self.block[1] * bands + plane) * size;
                let end = width.min((x + 1) * self.block[1]) * pixel;
                visit((plane * down + y) * across + x, rows, start..end)
            })
        })
    }

    /// Puts one row of a block in its span of a row of the page.
    fn place(&self, source: &[u8], span: &mut [u8], size: usize) {
        match (self.block[2] == self.page[2], size) {
            (true, _) => span.copy_from_slice(&source[..span.len()]),
            (false, 1) => interleave::<1>(source, span, self.page[2]),
            (false, 2) => interleave::<2>(source, span, self.page[2]),
            (false, 4) => interleave::<4>(source, span, self.page[2]),
            (false, _) => interleave::<8>(source, span, self.page[2]),
        }
    }

    /// GDAL may leave out the blocks that hold only nodata. They decode as zeros, which this mends.
    pub fn fill_missing(&self, samples: &mut Samples, nodata: f64) -> Result<()> {
        let Some(fill) = samples.encode(nodata).filter(|_| self.lengths.contains(&0)) else {
            return Ok(());
        };
        let (size, line) = (fill.len(), fill.repeat(self.page[1] * self.block[2]));
        self.visit(&mut samples.bytes, size, |block, rows, span| {
            if self.lengths.get(block) == Some(&0) {
                for row in rows.chunks_mut(self.page[1] * self.page[2] * size) {
                    self.place(&line, &mut row[span.clone()], size);
                }
            }
            Ok(())
        })
    }

    /// The page's samples, interleaved and in this machine's byte order.
    pub fn read(&self, file: &TiffFile, page: &Ifd) -> Result<Vec<u8>> {
        let layout = page.raster_layout()?;
        let size = layout.bytes_per_sample;
        let [row_size, line_size] =
            [self.page, self.block].map(|[_, width, bands]| width * bands * size);
        let mut bytes = vec![0; self.page[0] * row_size];
        self.visit(&mut bytes, size, |index, rows, span| {
            let damaged = |reason: String| TiffError::DecompressionFailed { index, reason };
            let (&offset, &length) = (self.offsets.get(index).zip(self.lengths.get(index)))
                .ok_or_else(|| damaged("it is not listed".into()))?;
            if offset == 0 || length == 0 {
                return Ok(());
            }
            let stored = file.source().read_exact_at(offset, length as usize)?;
            let room = self.block[0].saturating_mul(line_size);
            let mut block = match page.compression() {
                UNCOMPRESSED => stored,
                ZSTD => zstd::bulk::decompress(&stored, room)
                    .map_err(|error| damaged(error.to_string()))?,
                other => decompress(other, &stored, index, None, room)?,
            };
            if block.len() / line_size < rows.len() / row_size {
                return Err(damaged("it is too short".into()));
            }
            for (line, row) in block.chunks_exact_mut(line_size).zip(rows.chunks_mut(row_size)) {
                let (bits, bands) = (layout.bits_per_sample, self.block[2] as u16);
                fix_endianness_and_predict(line, bits, bands, file.byte_order(), layout.predictor)?;
                self.place(line, &mut row[span.clone()], size);
            }
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// Copies samples of `SIZE` bytes to every `bands`th place.
fn interleave<const SIZE: usize>(source: &[u8], span: &mut [u8], bands: usize) {
    let places = span.as_chunks_mut::<SIZE>().0.chunks_mut(bands);
    places.zip(source.as_chunks().0).for_each(|(pixel, sample)| pixel[0] = *sample);
}
