//! How the pixels of each region fall into the classes of another map.

use super::LabelMap;
use crate::regions::scan::{BLOCK, Bits, run_ends};
use crate::simd::Vectors;
use crate::workspace::Arena;
use core::cmp::Reverse;
use fearless_simd::{Simd, dispatch};

/// Pixels of one region that vote alike.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Ballot {
    class: i32,
    pixels: u32,
    /// One more than the index of the region's ballot before this one, or 0.
    earlier: u32,
}

/// The outcome in one region.
pub(crate) struct Tally {
    /// The commonest class and the lowest of those that tie, or -1.
    pub winner: i32,
    pub winning_votes: u32,
    pub all_votes: u32,
    /// The classes with any vote.
    pub classes: u32,
}

pub(crate) struct Votes<'a> {
    /// For each column of the label map, that of the class map.
    columns: &'a mut [u32],
    /// A row of the class map at the width of the label map.
    row: &'a mut [i32],
    /// Each region's latest ballot, which grows as long as the region votes alike.
    latest: &'a mut [Ballot],
    earlier: &'a mut [Ballot],
    /// For each class, its votes in the region being counted.
    counts: &'a mut [u32],
}

/// The coordinate along a side of `to` pixels that the centre of pixel `at` of `from` falls in.
fn nearest(at: usize, from: usize, to: usize) -> usize {
    ((2 * at as u64 + 1) * to as u64 / (2 * from as u64)) as usize
}

impl<'a> Votes<'a> {
    pub fn new_in(arena: &mut Arena<'a>, map: &LabelMap<'_>, classes: &LabelMap<'_>) -> Self {
        Self {
            columns: arena.take(map.shape.width),
            row: arena.take(map.shape.width),
            latest: arena.take(map.count),
            earlier: arena.take(map.shape.pixels()),
            counts: arena.take(classes.count),
        }
    }

    /// Gives `visit` each region's tally in turn. The maps are checked ones, of any two shapes.
    /// Each pixel votes for the class under its centre, unless that or its label is -1.
    pub fn count(
        mut self,
        map: &LabelMap<'_>,
        classes: &LabelMap<'_>,
        mut visit: impl FnMut(usize, Tally),
    ) {
        dispatch!(Vectors::Best.level(), simd => self.collect(simd, map, classes));
        self.counts.fill(0);
        for (region, latest) in self.latest.iter().enumerate() {
            if latest.earlier == 0 {
                let Ballot { class: winner, pixels, .. } = *latest;
                visit(
                    region,
                    Tally {
                        winner,
                        winning_votes: pixels,
                        all_votes: pixels,
                        classes: pixels.min(1),
                    },
                );
                continue;
            }
            let before =
                |ballot: &&Ballot| self.earlier.get((ballot.earlier as usize).wrapping_sub(1));
            let ballots = core::iter::successors(Some(latest), before);
            let (mut best, mut all_votes, mut classes) = ((0, Reverse(-1)), 0, 0);
            for ballot in ballots.clone() {
                let count = &mut self.counts[ballot.class as usize];
                classes += u32::from(*count == 0);
                *count += ballot.pixels;
                all_votes += ballot.pixels;
                best = best.max((*count, Reverse(ballot.class)));
            }
            ballots.for_each(|ballot| self.counts[ballot.class as usize] = 0);
            visit(region, Tally { winner: best.1.0, winning_votes: best.0, all_votes, classes });
        }
    }

    #[inline(always)]
    fn collect<S: Simd>(&mut self, simd: S, map: &LabelMap<'_>, classes: &LabelMap<'_>) {
        let (from, to) = (map.shape, classes.shape);
        for (x, column) in self.columns.iter_mut().enumerate() {
            *column = nearest(x, from.width, to.width) as u32;
        }
        self.latest.fill(Ballot { class: -1, pixels: 0, earlier: 0 });
        let (mut used, mut resampled) = (0, usize::MAX);
        for row in 0..from.rows() {
            let y = nearest(row % from.height, from.height, to.height);
            let source = nearest(row / from.height, from.depth, to.depth) * to.height + y;
            let (labels, mut choices) = (map.row(row), classes.row(source));
            if to.width != from.width {
                if core::mem::replace(&mut resampled, source) != source {
                    for (class, &column) in self.row.iter_mut().zip(&*self.columns) {
                        *class = choices[column as usize];
                    }
                }
                choices = self.row;
            }
            let mut start = 0;
            for block in (0..from.width).step_by(BLOCK) {
                for bit in Bits(run_ends(simd, labels, block) | run_ends(simd, choices, block)) {
                    let (label, class) = (labels[start], choices[start]);
                    let pixels = (block + bit + 1 - start) as u32;
                    start = block + bit + 1;
                    if label | class < 0 {
                        continue;
                    }
                    // Without a branch: the old ballot is filed always, and counts if it is over.
                    let latest = &mut self.latest[label as usize];
                    let is_over = latest.class != class;
                    self.earlier[used] = *latest;
                    let is_filed = is_over & (latest.pixels > 0);
                    used += usize::from(is_filed);
                    let grown = Ballot { pixels: latest.pixels + pixels, ..*latest };
                    let fresh =
                        Ballot { class, pixels, earlier: used as u32 * u32::from(is_filed) };
                    *latest = core::hint::select_unpredictable(is_over, fresh, grown);
                }
            }
        }
    }
}
