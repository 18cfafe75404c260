//! Snaps a class map to the regions by majority.

use super::{LabelMap, Votes};
use crate::error::{Result, fit_output};
use crate::workspace::Arena;

/// The votes, and a class for each region and then one for the masked pixels.
fn buffers_in<'a>(
    arena: &mut Arena<'a>,
    map: &LabelMap<'_>,
    classes: &LabelMap<'_>,
) -> (Votes<'a>, &'a mut [i32]) {
    (Votes::new_in(arena, map, classes), arena.take(map.count + 1))
}

/// Checks the input, and returns the class of each region, and -1 after them.
fn elect<'a>(
    map: &LabelMap<'_>,
    classes: &LabelMap<'_>,
    workspace: &'a mut [u8],
) -> Result<&'a [i32]> {
    map.check()?;
    classes.check()?;
    let mut arena = Arena::checked(workspace, majority_workspace_size(map, classes)?)?;
    let (votes, winners) = buffers_in(&mut arena, map, classes);
    votes.count(map, classes, |region, tally| winners[region] = tally.winner);
    winners[map.count] = -1;
    Ok(winners)
}

/// The workspace for [`majority`] and [`snap`].
pub fn majority_workspace_size(map: &LabelMap<'_>, classes: &LabelMap<'_>) -> Result<usize> {
    classes.check_description()?;
    map.workspace_size(|arena| buffers_in(arena, map, classes))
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
    let found = elect(map, classes, workspace)?;
    fit_output(winners, map.count)?.copy_from_slice(&found[..map.count]);
    Ok(())
}

/// Sets each pixel of the dense `snapped` to its region's [`majority`], and to -1 where masked.
pub fn snap(
    map: &LabelMap<'_>,
    classes: &LabelMap<'_>,
    workspace: &mut [u8],
    snapped: &mut [i32],
) -> Result<()> {
    let winners = elect(map, classes, workspace)?;
    let snapped = fit_output(snapped, map.shape.pixels())?;
    map.look_up(winners, snapped);
    Ok(())
}
