//! How the slices of a relaxation are laid out for vectors.
//!
//! Each pixel carries its region's mean beside its label, so no lookup is needed when it moves.
//! A row is stored as its even and then its odd columns, each half as planes of bytes:
//!
//! ```text
//! | label bytes | mean channels | feature channels | charge along each axis, with edges |
//! ```

use crate::image::Shape;
use crate::simd::WIDEST;

/// Every label and mean byte outside the image and the mask.
pub(super) const VOID: u8 = u8::MAX;
/// The labels that two bytes hold beside the void one.
pub(super) const MOST_SHORT_LABELS: usize = u16::MAX as usize;

#[derive(Clone, Copy)]
pub(super) struct RingLayout {
    pub width: usize,
    /// The rows in a slice, and the slices in the image.
    pub rows: usize,
    pub slices: usize,
    pub volume: bool,
    pub label_bytes: usize,
    pub channels: usize,
    pub with_edges: bool,
    /// The bytes in a plane: whole vectors, with a void pixel to spare.
    pub plane: usize,
    /// The bytes in half a row.
    pub half: usize,
    /// The slices that the ring holds.
    pub slots: usize,
}

impl RingLayout {
    pub fn new(
        shape: Shape,
        channels: usize,
        with_edges: bool,
        regions: usize,
        sweeps: usize,
    ) -> Self {
        let volume = shape.is_volume();
        let (rows, slices) = if volume { (shape.height, shape.depth) } else { (1, shape.height) };
        let label_bytes = if regions <= MOST_SHORT_LABELS { 2 } else { 4 };
        let plane = (shape.width.div_ceil(2) + 1).next_multiple_of(WIDEST);
        let planes = label_bytes + 2 * channels + if with_edges { shape.axes() } else { 0 };
        let slots = (2 * sweeps).min(slices) + 2;
        // A void vector leads each half, and stands left of its first pixel.
        let half = WIDEST + planes * plane;
        Self {
            width: shape.width,
            rows,
            slices,
            volume,
            label_bytes,
            channels,
            with_edges,
            plane,
            half,
            slots,
        }
    }

    /// The planes that move with a pixel's label.
    pub fn carried(&self) -> usize {
        self.label_bytes + self.channels
    }

    /// In a volume, a void row lies before each slice and after the last.
    pub fn slot_rows(&self) -> usize {
        self.rows + usize::from(self.volume)
    }

    /// Where the even half of a row starts. Slices and rows count from -1.
    #[inline(always)]
    pub fn row(&self, slice: isize, row: isize) -> usize {
        let slot = (slice + 1) as usize % self.slots;
        WIDEST
            + 2 * self.half
                * (slot * self.slot_rows() + usize::from(self.volume)).wrapping_add_signed(row)
    }
}
