//! The regions of a label map that are to be segmented again, and how their labels are handed on.

use crate::error::{Result, Status};
use crate::regions::scan::runs;
use crate::workspace::Arena;
use fearless_simd::{Level, dispatch};

/// So many labels remember their place in the list, which spares most searches.
const REMEMBERED: usize = 256;
const UNCLAIMED: u32 = u32::MAX;

/// A region as it was.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Old {
    label: i32,
    area: u32,
    /// The new region that gets its label.
    heir: u32,
}

/// A region as it is drawn again.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct New {
    /// The old label that leads a majority vote of its pixels, and by how many.
    label: i32,
    lead: u32,
    area: u32,
}

pub(super) struct Chosen<'a> {
    /// In the order of their labels.
    old: &'a mut [Old],
    new: &'a mut [New],
}

impl<'a> Chosen<'a> {
    pub fn new_in(arena: &mut Arena<'a>, regions: usize) -> Self {
        Self { old: arena.take(regions), new: arena.take(regions) }
    }

    /// Sets `mask` to 255 on the `regions` and to 0 elsewhere. Fails if one is negative, repeated
    /// or without a pixel.
    pub fn find(
        &mut self,
        regions: &[i32],
        labels: &[i32],
        mask: &mut [u8],
        level: Level,
    ) -> Result<()> {
        for (old, &label) in self.old.iter_mut().zip(regions) {
            *old = Old { label, area: 0, heir: UNCLAIMED };
        }
        self.old.sort_unstable_by_key(|old| old.label);
        Status::Regions.unless(self.old.first().is_none_or(|old| old.label >= 0))?;

        mask.fill(0);
        let mut remembered = [(-1, None); REMEMBERED];
        dispatch!(level, simd => for (run, label) in runs(simd, labels) {
            let known = &mut remembered[label as usize % REMEMBERED];
            if known.0 != label {
                *known = (label, self.place_of(label));
            }
            if let Some(place) = known.1 {
                self.old[place].area += run.len() as u32;
                mask[run].fill(u8::MAX);
            }
        });
        // A search finds only one of two equal labels.
        Status::Regions.unless(self.old.iter().all(|old| old.area > 0))
    }

    fn place_of(&self, label: i32) -> Option<usize> {
        self.old.binary_search_by_key(&label, |old| old.label).ok()
    }

    /// Measures the regions that were `drawn`, and finds the label that most of each one had.
    pub fn compare(&mut self, drawn: &[i32], labels: &[i32], level: Level) {
        self.new.fill(New { label: -1, lead: 0, area: 0 });
        dispatch!(level, simd => for (run, region) in runs(simd, drawn) {
            let Some(new) = self.new.get_mut(region as usize) else { continue };
            let (label, votes) = (labels[run.start.midpoint(run.end)], run.len() as u32);
            if label != new.label && votes >= new.lead {
                (new.label, new.lead) = (label, votes - new.lead);
            } else {
                new.lead = if label == new.label { new.lead + votes } else { new.lead - votes };
            }
            new.area += votes;
        });
    }

    /// Whether more of the new regions than of the old ones are under the `floor`.
    pub fn would_break(&self, floor: usize) -> bool {
        let is_small = |area: &u32| (*area as usize) < floor;
        let before = self.old.iter().map(|old| old.area).filter(is_small).count();
        self.new.iter().map(|new| new.area).filter(is_small).count() > before
    }

    /// Gives each label to the new region with the clearest claim to it, and the labels that nobody
    /// claims to the remaining regions. Then writes them.
    pub fn hand_on(self, drawn: &[i32], labels: &mut [i32], level: Level) {
        for region in 0..self.new.len() {
            let Some(place) = self.place_of(self.new[region].label) else { continue };
            let heir = &mut self.old[place].heir;
            let loser = match self.new.get(*heir as usize) {
                Some(rival) if rival.lead >= self.new[region].lead => region as u32,
                _ => core::mem::replace(heir, region as u32),
            };
            self.new.get_mut(loser as usize).into_iter().for_each(|loser| loser.label = -1);
        }
        let unclaimed = self.old.iter().filter(|old| old.heir == UNCLAIMED);
        for (new, old) in self.new.iter_mut().filter(|new| new.label < 0).zip(unclaimed) {
            new.label = old.label;
        }
        dispatch!(level, simd => for (run, region) in runs(simd, drawn) {
            if let Some(new) = self.new.get(region as usize) {
                labels[run].fill(new.label);
            }
        });
    }
}
