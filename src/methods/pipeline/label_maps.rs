//! The two label maps that the levels write to in turn.
//!
//! The relaxation of level 0 must write the caller's labels. So even levels write those, and odd
//! levels a spare map, which need only be as large as level 1. The cells before the merge count
//! as the level after the coarsest.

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

    /// The map that a level's relaxation reads, and the one that it writes.
    pub fn for_level(&mut self, level: usize) -> (&mut [i32], &mut [i32]) {
        match writes_callers_map(level) {
            true => (self.spare, self.callers),
            false => (self.callers, self.spare),
        }
    }
}
