//! Decodes pages into samples.

use super::blocks::{Blocks, SEPARATE_BANDS, UNCOMPRESSED};
use super::stack::{Stack, sides};
use crate::error::{Error, Result, TRUNCATED};
use crate::read::axes::product;
use crate::samples::{Encoding, Number, Samples};
use rayon::prelude::*;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff_reader::{ByteOrder, Ifd, OpenOptions, ParseBudgets, RasterLayout, TiffError, TiffFile};

const GROUP_4_FAX: u16 = 4;
const WHITE_IS_ZERO: u16 = 0;

/// What a page's samples are to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Rendering {
    Stored,
    /// Grey with black at zero, or RGB, from CMYK, YCbCr, CIELAB or single bits.
    Shown,
}

impl Rendering {
    pub fn layout(self, page: &Ifd) -> Result<RasterLayout> {
        match self {
            Self::Stored => page.raster_layout(),
            Self::Shown => page.decoded_raster_layout(),
        }
        .map_err(explain)
    }

    pub fn encoding(self, page: &Ifd) -> Result<Encoding> {
        let layout = self.layout(page)?;
        let number = match layout.sample_format {
            1 => Number::Unsigned,
            2 => Number::Signed,
            _ => Number::Float,
        };
        Ok(Encoding { number, size: layout.bytes_per_sample, is_big_endian: false })
    }
}

pub struct Reader<'a> {
    pub file: TiffFile,
    path: &'a Path,
}

impl<'a> Reader<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        // Each block is read once, so a cache would only cost. Sizes are checked by the caller.
        let options = OpenOptions {
            block_cache_bytes: 0,
            block_cache_slots: 0,
            parse_budgets: ParseBudgets { max_ifds: usize::MAX, ..ParseBudgets::default() },
            decode_output_bytes: usize::MAX,
        };
        Ok(Self { file: TiffFile::open_with_options(path, options).map_err(explain)?, path })
    }

    pub fn samples(&self, stack: &Stack<'_>, rendering: Rendering) -> Result<Samples> {
        let (first, encoding) = (stack.pages[0], rendering.encoding(stack.pages[0])?);
        for page in &stack.pages {
            if sides(page) != sides(first) || rendering.encoding(page)? != encoding {
                return Err("its pages differ in their shape or their type of sample".into());
            }
        }
        let planes = stack.axes.total() / product(sides(first));
        if planes > stack.pages.len() {
            let is_big_endian = self.file.byte_order() == ByteOrder::BigEndian;
            let bytes = self.run(first, stack.axes.total().saturating_mul(encoding.size))?;
            return Samples::decode(bytes, Encoding { is_big_endian, ..encoding });
        }
        let mut bytes = self.page(first, rendering)?;
        let length = bytes.len();
        bytes.resize(planes * length, 0);
        let rest = bytes[length..].par_chunks_mut(length).zip(&stack.pages[1..]);
        rest.try_for_each(|(room, page)| {
            self.page(page, rendering).map(|page| room.copy_from_slice(&page))
        })?;
        Samples::decode(bytes, encoding)
    }

    fn page(&self, page: &Ifd, rendering: Rendering) -> Result<Vec<u8>> {
        match (page.compression(), rendering) {
            (GROUP_4_FAX, _) => self.fax(page, rendering),
            (_, Rendering::Stored) if Blocks::suit(page) => {
                Blocks::of(page).read(&self.file, page).map_err(explain)
            }
            (_, Rendering::Stored) => self.file.read_image_bytes_from_ifd(page).map_err(explain),
            (_, Rendering::Shown) => {
                self.file.read_decoded_image_bytes_from_ifd(page).map_err(explain)
            }
        }
    }

    /// Whether more planes may follow this page's own without tags: it must be stored as it is.
    pub fn may_start_run(page: &Ifd) -> bool {
        let is_plain = |layout: RasterLayout| {
            layout.bits_per_sample.is_multiple_of(8)
                && (layout.samples_per_pixel == 1 || layout.planar_configuration != SEPARATE_BANDS)
        };
        page.compression() == UNCOMPRESSED
            && !page.is_tiled()
            && page.raster_layout().is_ok_and(is_plain)
    }

    fn run(&self, page: &Ifd, length: usize) -> Result<Vec<u8>> {
        let start = page.strip_offsets().and_then(|offsets| offsets.first().copied());
        let source = self.file.source();
        let start = start.filter(|start| start.saturating_add(length as u64) <= source.len());
        source.read_exact_at(start.ok_or(TRUNCATED)?, length).map_err(explain)
    }

    /// A byte for each bit of a page in fax compression, which only the other library reads.
    fn fax(&self, page: &Ifd, rendering: Rendering) -> Result<Vec<u8>> {
        let mut decoder =
            Decoder::new(BufReader::new(File::open(self.path)?))?.with_limits(Limits::unlimited());
        decoder.seek_to_image(page.index.unwrap_or(0))?;
        let DecodingResult::U8(shown) = decoder.read_image()? else {
            return Err("fax compression needs samples of one bit".into());
        };
        let [black, white] = match (rendering, page.photometric_interpretation()) {
            (Rendering::Shown, _) => [0, u8::MAX],
            (Rendering::Stored, Some(WHITE_IS_ZERO)) => [1, 0],
            (Rendering::Stored, _) => [0, 1],
        };
        let width = page.width() as usize;
        let bits = shown
            .chunks(width.div_ceil(8))
            .flat_map(|row| (0..width).map(|x| row[x / 8] << (x % 8) >> 7));
        Ok(bits.map(|bit| if bit == 0 { black } else { white }).collect())
    }
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::Truncated { .. } | TiffError::OffsetOutOfBounds { .. } => TRUNCATED.into(),
        TiffError::UnsupportedCompression(code) => {
            let name = match code {
                2 | 3 => "group 3 fax",
                6 => "old-style JPEG",
                33003..=33005 | 34712 => "JPEG 2000",
                34925 => "LZMA",
                34933 => "PNG",
                22610 | 34934 => "JPEG XR",
                50002 | 52546 => "JPEG XL",
                _ => "unknown",
            };
            format!("its compression ({name}, code {code}) is not read; save it with Deflate")
                .into()
        }
        TiffError::UnsupportedSampleFormat(5 | 6) => "complex samples are not read".into(),
        TiffError::DecodeOutputAllocationFailed { requested, .. } => {
            format!("there is not enough memory for its {requested} bytes").into()
        }
        error => error.into(),
    }
}
