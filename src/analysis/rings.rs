//! Links the runs of a 2-D label map into the rings around its pieces.
//!
//! A run has two sides: its left one leads up, and its right one down. Alone they make a ring.
//! Where two runs of a piece touch, their rings are cut open and spliced, which swaps two links. So
//! the pixels are read once, and all the rest is work on runs, with few branches.

use super::LabelMap;
use crate::error::Result;
use crate::regions::Forest;
use crate::regions::scan::differences;
use crate::simd::Vectors;
use crate::workspace::Arena;
use fearless_simd::dispatch;

/// The link of a side that is on no ring, or whose ring has been followed.
const NONE: u32 = u32::MAX;
/// The pairs of runs that are found before any is used.
const BATCH: usize = 256;

/// Runs are in raster order, masked ones included. Run `r` has the sides `2 * r` and `2 * r + 1`.
pub(super) struct Rings<'a> {
    width: usize,
    /// The first pixel of each run, and last the number of pixels.
    starts: &'a mut [u32],
    regions: &'a mut [i32],
    /// The piece of each run, numbered from 0, or -1.
    pieces: &'a mut [i32],
    /// For each side, the next one on its ring.
    links: &'a mut [u32],
    pub count: usize,
    /// Of all the rings together.
    pub corners: usize,
}

/// A ring that has been followed.
pub(super) struct Followed {
    pub region: i32,
    pub piece: usize,
    pub is_hole: bool,
    pub corners: usize,
}

impl<'a> Rings<'a> {
    pub fn new_in(arena: &mut Arena<'a>, map: &LabelMap<'_>) -> Self {
        let pixels = map.shape.pixels();
        Self {
            width: map.shape.width,
            starts: arena.take(pixels + 1),
            regions: arena.take(pixels),
            pieces: arena.take(pixels),
            links: arena.take_each(pixels, 2),
            count: 0,
            corners: 0,
        }
    }

    /// Checks the labels, and links and counts their rings.
    pub fn find(mut self, map: &LabelMap<'_>) -> Result<Self> {
        map.check_length()?;
        let runs = self.list_runs(map.labels);
        (self.starts, self.regions) = (&mut self.starts[..=runs], &mut self.regions[..runs]);
        map.check_count(super::count_regions(self.regions)?)?;
        let pieces = self.find_pieces();
        self.splice(pieces);
        Ok(self)
    }

    fn list_runs(&mut self, labels: &[i32]) -> usize {
        let (starts, regions, mut runs) = (&mut *self.starts, &mut *self.regions, 0);
        dispatch!(Vectors::Best.level(), simd => for (y, row) in labels.chunks(self.width).enumerate() {
            let mut start_at = |x: usize| {
                (starts[runs], regions[runs]) = ((y * row.len() + x) as u32, row[x]);
                runs += 1;
            };
            start_at(0);
            for last in differences(simd, row, &row[1..]) {
                start_at(last + 1);
            }
        });
        starts[runs] = labels.len() as u32;
        runs
    }

    /// Fills `pieces`, and returns their number.
    fn find_pieces(&mut self) -> usize {
        let mut forest = Forest(&mut self.pieces[..self.regions.len()]);
        (0..self.regions.len()).for_each(|run| forest.plant(run, 1));
        touching::<false>(self.starts, self.regions, self.width, |upper, lower| {
            forest.join(upper, lower)
        });
        let mut count = 0;
        for (run, &region) in self.regions.iter().enumerate() {
            forest.name(run, |_| {
                count += i32::from(region >= 0);
                if region >= 0 { count - 1 } else { -1 }
            });
        }
        count as usize
    }

    /// Fills `links`, and the counts. A piece that meets itself at a corner is spliced there too,
    /// so that no ring touches itself.
    fn splice(&mut self, pieces: usize) {
        let (starts, links, width) = (&*self.starts, &mut *self.links, self.width as u32);
        let mut runs = 0;
        for ((run, &region), sides) in (0..).zip(&*self.regions).zip(links.chunks_exact_mut(2)) {
            sides.copy_from_slice(&if region < 0 { [NONE; 2] } else { [2 * run + 1, 2 * run] });
            runs += usize::from(region >= 0);
        }
        let (mut splices, mut flush_ends, mut last) = (0, 0, [usize::MAX; 2]);
        touching::<true>(starts, &self.pieces[..self.regions.len()], self.width, |upper, lower| {
            // The side from which the ring runs along what is left of the lower run's top.
            let top = if last[1] == lower { 2 * last[0] + 1 } else { 2 * lower };
            links.swap(top, 2 * upper + 1);
            let is_flush = |end: usize| starts[upper + end] + width == starts[lower + end];
            flush_ends += usize::from(is_flush(0)) + usize::from(is_flush(1));
            (splices, last) = (splices + 1, [upper, lower]);
        });
        // A splice that is not needed to connect a piece closes a hole.
        self.count = pieces + (splices - (runs - pieces));
        self.corners = 4 * runs - 2 * flush_ends;
    }

    /// Follows each ring once, with its piece on the right, and writes its corners and then the
    /// first again. A piece's outside comes before its holes. `points` has room for exactly that.
    pub fn follow(&mut self, mut points: &mut [[i32; 2]], mut found: impl FnMut(Followed)) {
        let (starts, width) = (&*self.starts, self.width as i32);
        let links = &mut self.links[..2 * self.regions.len()];
        for first in 0..links.len() {
            if links[first] == NONE {
                continue;
            }
            let x_of = |side: usize, row: i32| starts[side.div_ceil(2)] as i32 - row * width;
            let mut row = starts[first / 2] as i32 / width;
            let (mut side, mut x, mut corners) = (first, x_of(first, row), 0);
            loop {
                let y = row + side as i32 % 2;
                side = core::mem::replace(&mut links[side], NONE) as usize;
                row = y - 1 + side as i32 % 2;
                let next = x_of(side, row);
                // Written in any case, and kept if the ring turns.
                if let Some(pair) = points.get_mut(corners..corners + 2) {
                    pair.copy_from_slice(&[[x, y], [next, y]]);
                }
                (corners, x) = (corners + 2 * usize::from(next != x), next);
                if side == first {
                    break;
                }
            }
            points[corners] = points[0];
            points = &mut points[corners + 1..];
            let (region, piece) = (self.regions[first / 2], self.pieces[first / 2] as usize);
            found(Followed { region, piece, is_hole: first % 2 == 1, corners });
        }
    }
}

/// Calls `meet`, from left to right, with each two runs of the same value that is not -1, of which
/// the second lies under the first or, with `CORNERS`, meets it at a corner.
#[inline(always)]
fn touching<const CORNERS: bool>(
    starts: &[u32],
    values: &[i32],
    width: usize,
    mut meet: impl FnMut(usize, usize),
) {
    let (ends, width) = (&starts[1..][..values.len()], width as u32);
    let (mut upper, mut lower) = (0, ends.partition_point(|&end| end <= width));
    let mut pairs = [[0; 2]; BATCH];
    while lower < values.len() {
        let mut count = 0;
        while lower < values.len() && count + 3 <= BATCH {
            let mut offer = |upper: usize, lower: usize| {
                pairs[count % BATCH] = [upper as u32, lower as u32];
                count += usize::from((values[upper] == values[lower]) & (values[lower] >= 0));
            };
            offer(upper, lower);
            let (above, below) = (ends[upper] + width, ends[lower]);
            if CORNERS && let Some(&next) = values.get(lower + 1) {
                let crosses = (values[upper + 1] == values[lower]) | (values[upper] == next);
                if (crosses & (above == below)) && below % width != 0 {
                    offer(upper + 1, lower);
                    offer(upper, lower + 1);
                }
            }
            upper += usize::from(above <= below);
            lower += usize::from(below <= above);
        }
        pairs[..count].iter().for_each(|&[upper, lower]| meet(upper as usize, lower as usize));
    }
}
