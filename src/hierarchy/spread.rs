//! Answers scribbles from a hierarchy alone.
//!
//! A finest region takes the label of the scribbles on it. Going up the merges, a node without a
//! label that joins one with labels takes the label along most of the border between them. So labels
//! meet on the strongest boundaries, as in a watershed of the strength map.

use super::Hierarchy;
use super::meetings::Meetings;
use crate::error::{Result, Status, fit_output};
use crate::image::Shape;
use crate::limits::MAX_REGIONS;
use crate::regions::pair_table::{LEAST_SLOTS, PairTable};
use crate::regions::scan::{differences, runs};
use crate::regions::{Border, Forest, RegionGraph};
use crate::simd::Vectors;
use crate::workspace::{self, Arena};
use fearless_simd::{Simd, dispatch};

const NONE: i32 = -1;

/// The label with more than half of the weight, if there is one, by Boyer and Moore's method.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vote {
    label: i32,
    lead: f32,
}

impl Vote {
    const EMPTY: Self = Self { label: NONE, lead: 0.0 };

    #[inline(always)]
    fn add(&mut self, label: i32, weight: f32) {
        self.lead += if label == self.label { weight } else { -weight };
        if self.lead < 0.0 {
            *self = Self { label, lead: -self.lead };
        }
    }
}

struct Buffers<'a> {
    /// The workspace of the other calls.
    tables: &'a mut [u8],
    borders: &'a mut [Border],
    /// They hash the borders, and then link each to the next one that its merge closes.
    slots: &'a mut [u32],
    /// For each merge, the first such border.
    firsts: &'a mut [u32],
    votes: &'a mut [Vote],
    /// The regions that have joined while they had no label. Their root votes for them all.
    forest: Forest<'a>,
    /// A region of each node.
    members: &'a mut [i32],
}

fn buffers_in<'w>(
    arena: &mut Arena<'w>,
    shape: Shape,
    merges: usize,
    tables: usize,
) -> Buffers<'w> {
    let (regions, borders_each) = (merges + 1, RegionGraph::borders_each(shape));
    Buffers {
        tables: arena.take(tables),
        borders: arena.take_each(regions, borders_each),
        slots: arena.take_each(regions, borders_each * LEAST_SLOTS),
        firsts: arena.take(merges),
        votes: arena.take(regions),
        forest: Forest(arena.take(regions)),
        members: arena.take(2 * regions),
    }
}

/// The bytes of workspace that [`Hierarchy::spread`] needs for this shape and so many merges.
pub fn spread_workspace_size(shape: Shape, merges: usize) -> Result<usize> {
    shape.check()?;
    let tables = super::workspace_size(merges)?;
    workspace::size(|arena| buffers_in(arena, shape, merges, tables))
}

impl Hierarchy<'_> {
    /// Spreads scribbles over the picture, and returns one more than their highest label.
    ///
    /// `markers` is dense, with a label from 0 on each scribbled pixel and a negative number
    /// elsewhere. A scribbled pixel keeps its label, and the others take that of their finest
    /// region. Masked pixels are -1, scribbled or not, and so is a piece of the mask with no
    /// scribble. The time is linear in the pixels.
    pub fn spread(
        &self,
        markers: &[i32],
        workspace: &mut [u8],
        labels: &mut [i32],
    ) -> Result<usize> {
        let merges = self.merges.len();
        let arena = &mut Arena::checked(workspace, spread_workspace_size(self.shape, merges)?)?;
        let Buffers { tables, borders, slots, firsts, votes, mut forest, members } =
            buffers_in(arena, self.shape, merges, super::workspace_size(merges)?);
        let meetings = Meetings::new(self.merges, self.check(tables)?.0);
        Status::Length.unless(markers.len() == self.labels.len())?;
        let labels = fit_output(labels, markers.len())?;

        let level = Vectors::Best.level();
        let highest = dispatch!(level, simd => self.count_markers(simd, markers, votes));
        Status::NoSeeds.unless(highest >= 0)?;
        Status::TooLarge.unless((highest as usize) < MAX_REGIONS)?;
        let mut table = PairTable::new(borders, slots);
        dispatch!(level, simd => self.measure_borders(simd, &mut table));
        let used = table.used;

        firsts.fill(u32::MAX);
        for (index, Border { regions: [a, b], .. }) in (0..).zip(&borders[..used]) {
            let first = &mut firsts[meetings.of(*a as i32, *b as i32)];
            slots[index as usize] = core::mem::replace(first, index);
        }
        let nexts = &*slots;
        let closed_by = |merge: usize| {
            let listed = |index: u32| (index != u32::MAX).then_some(index as usize);
            core::iter::successors(listed(firsts[merge]), move |&index| listed(nexts[index]))
        };
        for (region, member) in members[..=merges].iter_mut().enumerate() {
            forest.plant(region, 1);
            *member = region as i32;
        }
        let joins = self.merges.iter().take_while(|merge| merge.height.is_finite());
        for (index, merge) in joins.enumerate() {
            let [a, b] = merge.nodes.map(|node| forest.root(members[node as usize] as usize));
            let (bare, other) = if votes[a].label == NONE { (a, b) } else { (b, a) };
            members[merges + 1 + index] = other as i32;
            if votes[other].label == NONE {
                forest.join(a, b);
            } else if votes[bare].label == NONE {
                // The start decides only where the table had no room for the border.
                let mut vote = Vote { lead: 0.0, ..votes[other] };
                for border in closed_by(index).map(|index| &borders[index]) {
                    let [a, b] = border.regions.map(|side| votes[forest.root(side as usize)].label);
                    vote.add(a.max(b), border.length);
                }
                votes[bare] = vote;
            }
        }

        let chosen = &mut members[..merges + 2];
        chosen[merges + 1] = NONE;
        (0..=merges).for_each(|region| chosen[region] = votes[forest.root(region)].label);
        dispatch!(level, simd => self.paint(simd, chosen, markers, labels));
        Ok(highest as usize + 1)
    }

    /// Lets the markers vote in their regions, and returns the highest label that did.
    #[inline(always)]
    fn count_markers<S: Simd>(&self, simd: S, markers: &[i32], votes: &mut [Vote]) -> i32 {
        votes.fill(Vote::EMPTY);
        let mut highest = NONE;
        for (run, label) in runs(simd, markers).filter(|&(_, label)| label >= 0) {
            for &region in self.labels[run].iter().filter(|&&region| region >= 0) {
                votes[region as usize].add(label, 1.0);
                highest = highest.max(label);
            }
        }
        highest
    }

    #[inline(always)]
    fn measure_borders<S: Simd>(&self, simd: S, table: &mut PairTable<'_, Border>) {
        let (map, pair) = (self.finest(), Border { length: 1.0, ..Border::default() });
        for row in 0..self.shape.rows() {
            for axis in 0..3 {
                let (near, far) = (map.row(row), map.after(row, axis));
                for x in differences(simd, near, far).filter(|&x| near[x] | far[x] >= 0) {
                    table.add([near[x] as u32, far[x] as u32], &pair);
                }
            }
        }
    }

    /// `chosen` has a label for each region, and then -1.
    #[inline(always)]
    fn paint<S: Simd>(&self, _simd: S, chosen: &[i32], markers: &[i32], labels: &mut [i32]) {
        let Some(last) = chosen.len().checked_sub(1) else { return };
        for ((label, &region), &marker) in labels.iter_mut().zip(self.labels).zip(markers) {
            let own = chosen[(region as u32 as usize).min(last)];
            *label = if region | marker >= 0 { marker } else { own };
        }
    }
}
