//! Turns the kept cells of a tile into regions, from which the march goes on.

use super::predict::STILL;
use crate::image::Shape;
use crate::march::{Claim, Domain, Front, Grid, HeadStart, LoadedTile, Samples};
use crate::regions::Means;
use core::hint::select_unpredictable;

/// A smaller piece of a region that has moved is left to the march.
const SMALLEST_PIECE: usize = 3;
/// The open cells of a tile are scattered, so even a few of them need this many seeds.
const FEWEST_SEEDS: usize = 8;

/// How a frame's march starts. If it leaves too few regions, the next is tried.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attempt {
    /// From the kept cells, with seeds at the usual density among the others.
    Keep,
    /// Likewise, with as many seeds as the graph has room for.
    KeepAndSeedFully,
    Afresh,
}

impl Attempt {
    pub fn next(self) -> Self {
        if self == Self::Keep { Self::KeepAndSeedFully } else { Self::Afresh }
    }
}

/// The head start of a video's frame.
pub(crate) struct KeptCells<'a> {
    pub(super) attempt: Attempt,
    /// The shape of all the cells, and the prediction for each.
    pub(super) grid: Shape,
    pub(super) kept: &'a [i32],
    /// Gets the old label of each region that is claimed.
    pub(super) old_labels: &'a mut [i32],
    /// Room to list the cells, and one more for each tile.
    pub(super) claimed: &'a mut [u32],
}

impl HeadStart for KeptCells<'_> {
    fn split_off(&mut self, cells: usize, regions: usize) -> Self {
        Self {
            old_labels: self.old_labels.split_off_mut(..regions).unwrap_or_default(),
            claimed: self.claimed.split_off_mut(..cells + 1).unwrap_or_default(),
            ..*self
        }
    }

    fn claim(&mut self, tile: LoadedTile<'_, '_>) -> Claim<'_> {
        if self.attempt == Attempt::Afresh {
            return Claim::nothing(&tile);
        }
        let LoadedTile { block, valid, samples, front, mut means } = tile;
        let Self { attempt, grid, kept, old_labels, claimed } = self;
        let row =
            |[y, z]: [usize; 2]| &kept[grid.index(block.at([0, y, z]))..][..block.shape.width];
        let claim = if grid.is_volume() { claim_pieces::<3> } else { claim_pieces::<2> };
        let (regions, cells, rim) =
            claim(block.shape, samples, &row, front, &mut means, old_labels, claimed);
        let (open, room) = (valid - cells, means.areas.len());
        let usual = (open * room).div_ceil(valid.max(1)).max(FEWEST_SEEDS);
        let wanted = if *attempt == Attempt::Keep { usual } else { open };
        Claim { regions, open, seeds: wanted.min(open).min(room - regions), rim }
    }
}

/// Labels and closes each connected piece of kept cells, as far as `old_labels` has room, and gives
/// each its old label and mean. `kept` yields the predictions for the row at `[y, z]`.
///
/// Returns the number of regions, the number of cells claimed, and those of them that lie beside
/// an open cell. These are left out of the means, for the caller to reopen and seed.
fn claim_pieces<'k, 'l, const AXES: usize>(
    shape: Shape,
    samples: &Samples<'_>,
    kept: &dyn Fn([usize; 2]) -> &'k [i32],
    front: &mut Front<'_>,
    means: &mut Means<'_>,
    old_labels: &mut [i32],
    list: &'l mut [u32],
) -> (usize, usize, &'l [u32]) {
    let grid = &Grid::<AXES>::new(shape, [1.0; 3]);
    let (labels, open) = (&mut *front.labels, &mut *front.open);
    // Until its piece is found, a kept cell is marked with a label below -1.
    for (at, first) in grid.rows() {
        for ((label, &open), &kept) in labels[first..].iter_mut().zip(&open[first..]).zip(kept(at))
        {
            *label = if (open != 0) & (kept >= 0) { -2 - kept } else { -1 };
        }
    }
    let (mut regions, mut claimed) = (0, 0);
    for start in 0..labels.len() {
        let mark = labels[start];
        if mark >= -1 {
            continue;
        }
        let end = claimed + fill(grid, labels, start, regions as i32, &mut list[claimed..]);
        let kept = -2 - mark;
        if regions < old_labels.len() && (kept >= STILL || end - claimed >= SMALLEST_PIECE) {
            (old_labels[regions], regions, claimed) = (kept & !STILL, regions + 1, end);
        } else {
            list[claimed..end].iter().for_each(|&cell| labels[cell as usize] = -1);
        }
    }

    list[..claimed].iter().for_each(|&cell| open[cell as usize] = 0);
    let (mut rim, mut next) = (0, 0);
    for region in 0..regions {
        let cells = list[next..claimed]
            .iter()
            .take_while(|&&cell| labels[cell as usize] == region as i32)
            .count();
        let is_inner = |cell: u32| {
            grid.neighbours(cell).fold(0, |any, neighbour| any | open[neighbour as usize]) == 0
        };
        for quad in 0..samples.quads {
            let (mut sums, mut area) = ([0_u32; 4], 0);
            let last = quad + 1 == samples.quads;
            for index in next..next + cells {
                let (cell, inner) = (list[index], u32::from(is_inner(list[index])));
                let sample = samples.values[cell as usize * samples.quads + quad];
                (0..4).for_each(|lane| sums[lane] += u32::from(sample[lane]) * inner);
                area += inner;
                if last {
                    list[rim] = cell;
                    rim += 1 - inner as usize;
                }
            }
            means.areas[region] = area;
            means.colours[region * samples.quads + quad] =
                sums.map(|sum| sum as f32 / area.max(1) as f32);
        }
        next += cells;
    }
    (regions, claimed, &list[..rim])
}

/// Gives a label to the piece of cells that are marked like the one at `start`, its first. Lists
/// them, with a spare element after them, and returns their number.
#[inline(never)]
fn fill<const AXES: usize>(
    grid: &Grid<AXES>,
    labels: &mut [i32],
    start: usize,
    label: i32,
    list: &mut [u32],
) -> usize {
    let mark = core::mem::replace(&mut labels[start], label);
    list[0] = start as u32;
    let (mut next, mut end) = (0, 1);
    while next < end {
        for neighbour in grid.neighbours(list[next]) {
            let found = &mut labels[neighbour as usize];
            list[end] = neighbour;
            end += usize::from(*found == mark);
            *found = select_unpredictable(*found == mark, label, *found);
        }
        next += 1;
    }
    end
}
