//! Turns the kept cells of a tile into regions, from which the march goes on.

use super::predict::STILL;
use crate::march::{Domain, Front, Grid, Samples};
use crate::regions::Means;
use core::hint::select_unpredictable;

/// A smaller piece of a region that has moved is left to the march.
const SMALLEST_PIECE: usize = 3;

/// Labels and closes each connected piece of kept cells, as far as `origins` has room, and gives
/// each its origin and mean. `kept` yields the predictions for the row at `[y, z]`.
///
/// Returns the number of regions, the number of cells claimed, and those of them that lie beside
/// an open cell. These are left out of the means, for the caller to reopen and seed.
#[inline(always)]
pub(crate) fn claim_kept_cells<'k, 'l, const AXES: usize>(
    grid: &Grid<AXES>,
    samples: &Samples<'_>,
    kept: impl Fn([usize; 2]) -> &'k [i32],
    front: &mut Front<'_>,
    means: &mut Means<'_>,
    origins: &mut [i32],
    list: &'l mut [u32],
) -> (usize, usize, &'l [u32]) {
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
        if regions < origins.len() && (kept >= STILL || end - claimed >= SMALLEST_PIECE) {
            (origins[regions], regions, claimed) = (kept & !STILL, regions + 1, end);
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
