//! The cheapest paths through a flat array of cells, whose neighbours along an axis are a fixed
//! `step` away. Walls keep paths from wrapping around the rim.

use crate::error::Result;
use crate::parallel::Runner;
use crate::regions::links::{link_to, linked};
use crate::regions::scan::Bits;
use crate::simd::Lanes;
use crate::workspace::PerWorker;
use core::ops::Range;
use fearless_simd::{Level, dispatch, prelude::*};

/// The time of a cell that no path has come to.
pub(super) const UNREACHED: u16 = u16::MAX;
/// The cells in a task. Fewer would take less time than waking a thread.
const TASK_CELLS: usize = 1 << 18;

/// What some cells are offered by their neighbours on one side: a time and a cost for each.
#[inline(always)]
fn offers<'a>(times: &'a [u16], costs: &'a [u8]) -> impl Iterator<Item = u16> + 'a {
    // A wall wraps around to the highest cost of all.
    times
        .iter()
        .zip(costs)
        .map(|(time, &cost)| time.saturating_add(u16::from(cost).wrapping_sub(1)))
}

/// The part of `cells` within `bounds`, which may be empty.
#[inline(always)]
fn within(cells: &Range<usize>, bounds: Range<usize>) -> Range<usize> {
    let start = bounds.start.clamp(cells.start, cells.end);
    start..bounds.end.clamp(start, cells.end)
}

/// Lets each cell's path take one more step along an axis.
pub(super) fn pass(
    times: &[u16],
    costs: &[u8],
    step: usize,
    next: &mut [u16],
    runner: &Runner<'_>,
) -> Result<()> {
    let last = times.len() - step;
    let tasks = next.chunks_mut(TASK_CELLS).enumerate();
    runner.for_each(tasks, &mut PerWorker::none(), |(task, next), _| {
        let first = task * TASK_CELLS;
        for bounds in [0..step, step..last, last.max(step)..times.len()] {
            let Range { start, end } = within(&(first..first + next.len()), bounds);
            // Cells with no neighbour on one side take their own time, which changes nothing.
            let before = if start < step { start } else { start - step };
            let after = if end > last { start } else { start + step };
            let both = offers(&times[before..], &costs[before..])
                .zip(offers(&times[after..], &costs[start..]));
            let cells = next[start - first..end - first].iter_mut().zip(&times[start..]);
            dispatch!(runner.level, _simd => for ((next, &time), (before, after)) in cells.zip(both) {
                *next = time.min(before).min(after);
            });
        }
        Ok(())
    })
}

/// Links each cell to the neighbour with the best offer. Ties go to the neighbour before it, so that
/// a grid of seeds on flat ground gets equal regions. `best` is scratch.
pub(super) fn link<'a>(
    times: &[u16],
    axes: impl Iterator<Item = (&'a [u8], usize)> + Clone + Sync,
    best: &mut [u16],
    labels: &mut [i32],
    runner: &Runner<'_>,
) -> Result<()> {
    let tasks = labels.chunks_mut(TASK_CELLS).zip(best.chunks_mut(TASK_CELLS)).enumerate();
    runner.for_each(tasks, &mut PerWorker::none(), |(task, (labels, best)), _| {
        let own = task * TASK_CELLS..task * TASK_CELLS + labels.len();
        for (best, &time) in best.iter_mut().zip(&times[own.start..]) {
            *best = time.min(UNREACHED - 1);
        }
        for looks_back in [false, true] {
            for (costs, step) in axes.clone() {
                let bounds = if looks_back { step..times.len() } else { 0..times.len() - step };
                let Range { start, end } = within(&own, bounds);
                if start == end {
                    continue;
                }
                let first = if looks_back { start - step } else { start + step };
                let offers = offers(&times[first..], &costs[first.min(start)..]);
                let part = start - own.start..end - own.start;
                let cells = labels[part.clone()].iter_mut().zip(&mut best[part]);
                dispatch!(runner.level, _simd => for (index, ((label, best), offer)) in cells.zip(offers).enumerate() {
                    let (link, old) = (link_to(first + index), *label);
                    *label = core::hint::select_unpredictable(offer <= *best, link, old);
                    *best = offer.min(*best);
                });
            }
        }
        Ok(())
    })
}

/// Replaces each link with the label at its end, and says whether any cell has neither.
pub(super) fn follow_links(labels: &mut [i32], level: Level) -> bool {
    dispatch!(level, simd => {
        while jump(simd, labels) {}
        labels.iter().fold(0, |any, label| any | label) < 0
    })
}

/// Replaces each link with what it leads to, which halves every path. Says whether there were any.
#[inline(always)]
fn jump<S: Simd>(simd: S, labels: &mut [i32]) -> bool {
    let mut any = 0;
    for first in (0..labels.len()).step_by(64) {
        let block = &labels[first..labels.len().min(first + 64)];
        let mut links = 0;
        if block.len() == 64 && Lanes::<S>::LEN > 1 {
            for (index, vector) in block.chunks_exact(S::i32s::LEN).enumerate() {
                links |= S::i32s::from_slice(simd, vector).simd_lt(-1).to_bitmask()
                    << (index * S::i32s::LEN);
            }
        } else {
            links =
                block.iter().enumerate().map(|(bit, &label)| u64::from(label < -1) << bit).sum();
        }
        any |= links;
        for cell in Bits(links).map(|bit| first + bit) {
            labels[cell] = labels[linked(labels[cell])];
        }
    }
    any != 0
}
