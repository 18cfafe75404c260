//! The two label maps that the levels write to in turn.
//!
//! The relaxation of level 0 must write the caller's labels. So even levels write those, and odd
//! levels a spare map, which need only be as large as level 1. The march counts as the level after
//! the coarsest.

use super::plan::Plan;
use crate::workspace::Arena;

pub(super) struct LabelMaps<'a> {
    callers: &'a mut [i32],
    spare: &'a mut [i32],
}

fn writes_callers_map(level: usize) -> bool {
    level.is_multiple_of(2)
}

impl<'a> LabelMaps<'a> {
    pub fn new_in<'w: 'a>(arena: &mut Arena<'w>, plan: &Plan, callers: &'a mut [i32]) -> Self {
        let largest_odd = plan.levels().get(1).unwrap_or(plan.coarsest());
        Self { callers, spare: arena.take(largest_odd.shape.pixels()) }
    }

    /// The number of the caller's labels that the march does not write.
    pub fn idle_labels(plan: &Plan) -> usize {
        let (levels, cells) = (plan.levels(), plan.coarsest().shape.pixels());
        levels[0].shape.pixels() - if writes_callers_map(levels.len()) { cells } else { 0 }
    }

    /// The labels of the cells, and the idle ones.
    pub fn for_march(&mut self, plan: &Plan) -> (&mut [i32], &mut [i32]) {
        let cells = plan.coarsest().shape.pixels();
        match writes_callers_map(plan.levels().len()) {
            true => self.callers.split_at_mut(cells),
            false => (&mut self.spare[..cells], self.callers),
        }
    }

    /// The map that a level's relaxation reads, and the one that it writes.
    pub fn for_level(&mut self, level: usize) -> (&[i32], &mut [i32]) {
        match writes_callers_map(level) {
            true => (self.spare, self.callers),
            false => (self.callers, self.spare),
        }
    }
}
