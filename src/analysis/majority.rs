//! Snaps a class map to the regions by majority.

use super::LabelMap;
use super::members::group_by_region;
use super::scan::runs;
use crate::error::{Result, fit_output};
use crate::simd::Vectors;
use crate::workspace::{Arena, addressable};
use core::cmp::Reverse;
use fearless_simd::{Simd, dispatch};

struct Poll<'a> {
    /// For each column of the label map, that of the class map.
    columns: &'a mut [u32],
    offsets: &'a mut [u32],
    /// The class of each pixel, sorted by region.
    ballots: &'a mut [i32],
    /// For each class, its votes in the region being counted.
    votes: &'a mut [u32],
    winners: &'a mut [i32],
}

/// The coordinate along a side of `to` pixels that the centre of pixel `at` of `from` falls in.
fn nearest(at: usize, from: usize, to: usize) -> usize {
    ((2 * at as u64 + 1) * to as u64 / (2 * from as u64)) as usize
}

impl<'a> Poll<'a> {
    fn carve(arena: &mut Arena<'a>, map: &LabelMap<'_>, classes: &LabelMap<'_>) -> Self {
        Self {
            columns: arena.take(map.shape.width),
            offsets: arena.take(map.count + 1),
            ballots: arena.take(map.shape.pixels()),
            votes: arena.take(classes.count),
            winners: arena.take(map.count),
        }
    }

    /// Checks the input, and returns the class of each region.
    fn hold(
        map: &LabelMap<'_>,
        classes: &LabelMap<'_>,
        workspace: &'a mut [u8],
    ) -> Result<&'a [i32]> {
        map.check()?;
        classes.check()?;
        let mut arena = Arena::checked(workspace, majority_workspace_size(map, classes)?)?;
        let (mut poll, from, to) =
            (Self::carve(&mut arena, map, classes), map.shape, classes.shape);
        for (x, column) in poll.columns.iter_mut().enumerate() {
            *column = nearest(x, from.width, to.width) as u32;
        }
        let mut current = (usize::MAX, &[][..]);
        group_by_region(map, poll.offsets, poll.ballots, |row, run, ballots| {
            if current.0 != row {
                let y = nearest(row % from.height, from.height, to.height);
                let z = nearest(row / from.height, from.depth, to.depth);
                current = (row, classes.row(z * to.height + y));
            }
            for (ballot, &column) in ballots.iter_mut().zip(&poll.columns[run]) {
                *ballot = current.1[column as usize];
            }
        });
        dispatch!(Vectors::Best.level(), simd => poll.count(simd));
        Ok(poll.winners)
    }

    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S) {
        self.votes.fill(0);
        for (winner, ends) in self.winners.iter_mut().zip(self.offsets.windows(2)) {
            let ballots = &self.ballots[ends[0] as usize..ends[1] as usize];
            let mut best = (0, Reverse(-1));
            for (run, class) in runs(simd, ballots) {
                if let Some(votes) = self.votes.get_mut(class as usize) {
                    *votes += run.len() as u32;
                    best = best.max((*votes, Reverse(class)));
                }
            }
            for (_, class) in runs(simd, ballots) {
                self.votes.get_mut(class as usize).into_iter().for_each(|votes| *votes = 0);
            }
            *winner = best.1.0;
        }
    }
}

/// The workspace for [`majority`] and [`snap`].
pub fn majority_workspace_size(map: &LabelMap<'_>, classes: &LabelMap<'_>) -> Result<usize> {
    map.check_description()?;
    classes.check_description()?;
    addressable(Arena::measure(|arena| Poll::carve(arena, map, classes)))
}

/// Sets `winners` to the commonest class in each region, and the lowest of those that tie.
///
/// `classes` covers the same picture at any resolution; each pixel takes the class under its
/// centre. Class -1 casts no vote, and a region without votes gets -1.
pub fn majority(
    map: &LabelMap<'_>,
    classes: &LabelMap<'_>,
    workspace: &mut [u8],
    winners: &mut [i32],
) -> Result<()> {
    let found = Poll::hold(map, classes, workspace)?;
    fit_output(winners, map.count)?.copy_from_slice(found);
    Ok(())
}

/// Sets each pixel of the dense `snapped` to its region's [`majority`], and to -1 where masked.
pub fn snap(
    map: &LabelMap<'_>,
    classes: &LabelMap<'_>,
    workspace: &mut [u8],
    snapped: &mut [i32],
) -> Result<()> {
    let winners = Poll::hold(map, classes, workspace)?;
    for (class, &label) in fit_output(snapped, map.shape.pixels())?.iter_mut().zip(map.labels) {
        *class = winners.get(label as usize).copied().unwrap_or(-1);
    }
    Ok(())
}
