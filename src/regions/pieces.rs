//! The connected pieces of a mask or a label map, by union-find over runs.
//!
//! Each run of equal values is a set. Two rows are joined by comparing them 64 pixels at a time:
//! runs that overlap are joined once, where the first of them ends, and a count of bits gives their
//! numbers. A second pass names each set, and paints its runs. The time is nearly linear in the
//! runs, which are far fewer than the pixels.

use super::Forest;
use super::scan::{BLOCK, Bits, Scanned, differing, run_ends, runs};
use crate::image::Shape;
use fearless_simd::{Level, dispatch, prelude::*};

/// The pieces of equal values in a dense map, 4-connected or 6-connected. Void pixels form none.
pub(crate) struct Pieces<'a, T> {
    values: &'a mut [T],
    width: usize,
    level: Level,
    /// Its parts are the runs, in raster order.
    forest: Forest<'a>,
}

impl<'a, T: Scanned> Pieces<'a, T> {
    /// Takes nearly linear time. `links` is scratch with an element for each pixel.
    pub fn find(values: &'a mut [T], shape: Shape, links: &'a mut [i32], level: Level) -> Self {
        let mut forest = Forest(links);
        dispatch!(level, simd => join_runs(simd, values, shape, &mut forest));
        Self { values, width: shape.width, level, forest }
    }

    /// Tells `visit` the value and the area of each piece, in the order of their first pixels.
    pub fn for_each(&self, mut visit: impl FnMut(T, usize)) {
        let mut part = 0;
        dispatch!(self.level, simd => for row in self.values.chunks(self.width) {
            for (_, value) in runs(simd, row) {
                if let Some(area) = self.forest.area(part).filter(|_| value != T::VOID) {
                    visit(value, area);
                }
                part += 1;
            }
        });
    }

    /// Likewise, and sets each piece to what `paint` returns.
    pub fn repaint(mut self, mut paint: impl FnMut(T, usize) -> T) {
        dispatch!(self.level, simd => self.repaint_runs(simd, &mut paint));
    }

    /// Labels the pieces from 0 in that order, tells `visit` their areas, and returns their number.
    pub fn number(self, mut visit: impl FnMut(usize, usize)) -> usize
    where
        T: From<i32>,
    {
        let mut count = 0;
        self.repaint(|_, area| {
            visit(count, area);
            count += 1;
            T::from(count as i32 - 1)
        });
        count
    }

    #[inline(always)]
    fn repaint_runs<S: Simd>(&mut self, simd: S, paint: &mut impl FnMut(T, usize) -> T) {
        // Each run paints a whole block's length, and the next paints over what was too much.
        let (mut part, mut colour, mut canvas) = (0, T::VOID, [T::VOID; 2 * BLOCK]);
        for row in self.values.chunks_mut(self.width) {
            let mut starts_block = 1;
            for block in (0..row.len()).step_by(BLOCK) {
                let (ends, length) = (run_ends(simd, row, block), BLOCK.min(row.len() - block));
                let starts = (ends << 1 | starts_block) & u64::MAX >> (BLOCK - length);
                starts_block = ends >> (BLOCK - 1);
                canvas[..BLOCK].fill(colour);
                for start in Bits(starts) {
                    let value = row[block + start];
                    let name = self.forest.name(part, |area| {
                        if value == T::VOID { value } else { paint(value, area) }.into()
                    });
                    (part, colour) = (part + 1, T::try_from(name).unwrap_or(T::VOID));
                    canvas[start..][..BLOCK].fill(colour);
                }
                match row[block..].first_chunk_mut::<BLOCK>() {
                    Some(whole) => whole.copy_from_slice(&canvas[..BLOCK]),
                    None => row[block..].copy_from_slice(&canvas[..length]),
                }
            }
        }
    }
}

#[inline(always)]
fn join_runs<S: Simd, T: Scanned>(simd: S, values: &[T], shape: Shape, forest: &mut Forest<'_>) {
    let line = |row: usize| &values[row * shape.width..][..shape.width];
    // The first run of this row, of the one above, and of the one a slice back.
    let (mut next, mut above, mut behind) = (0, 0, 0);
    for row in 0..shape.rows() {
        let first = next;
        for (run, _) in runs(simd, line(row)) {
            forest.plant(next, run.len());
            next += 1;
        }
        if !row.is_multiple_of(shape.height) {
            join_rows(simd, [line(row), line(row - 1)], [first, above], forest);
        }
        if shape.is_volume() && row >= shape.height {
            behind =
                join_rows(simd, [line(row), line(row - shape.height)], [first, behind], forest);
        }
        above = first;
    }
}

/// Joins the runs that touch, given each row's first. Returns the run after the second row's last.
#[inline(always)]
fn join_rows<S: Simd, T: Scanned>(
    simd: S,
    [near, far]: [&[T]; 2],
    mut firsts: [usize; 2],
    forest: &mut Forest<'_>,
) -> usize {
    for block in (0..near.len()).step_by(BLOCK) {
        let ends = [run_ends(simd, near, block), run_ends(simd, far, block)];
        let unequal = differing(simd, [near, far], block..near.len().min(block + BLOCK));
        // Two runs that overlap do so up to where one of them ends.
        for bit in Bits((ends[0] | ends[1]) & !unequal) {
            let run =
                |side: usize| firsts[side] + (ends[side] << (63 - bit) << 1).count_ones() as usize;
            forest.join(run(0), run(1));
        }
        firsts = [0, 1].map(|side| firsts[side] + ends[side].count_ones() as usize);
    }
    firsts[1]
}

/// Clears the islands of a 0 or 255 mask that are under `min_area`, and returns the number of
/// valid pixels and of pieces left.
pub(crate) fn clean_mask(pieces: Pieces<'_, u8>, min_area: usize) -> (usize, usize) {
    let (mut valid, mut count) = (0, 0);
    pieces.repaint(|value, area| {
        if area < min_area {
            return 0;
        }
        (valid, count) = (valid + area, count + 1);
        value
    });
    (valid, count)
}
