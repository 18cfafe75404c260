//! What a video's recipe asks of tracking, in the order of its stages.

use super::claim::{Attempt, KeptCells};
use super::inherit::KeepLabels;
use super::memory::{Cell, Memory};
use super::predict::Predictor;
use crate::image::{Planes, PlanesMut, Shape};
use crate::parallel::Runner;
use crate::regions::EvenAreas;
use crate::workspace::Arena;

pub(crate) struct Tracker<'a> {
    pub memory: Memory<'a>,
    predictor: Predictor<'a>,
    /// For each region of the graph, the old label that it carries on, or -1.
    old_labels: &'a mut [i32],
    heirs: &'a mut [u32],
    claimed: &'a mut [u32],
}

impl<'a> Tracker<'a> {
    /// Room for `regions` that are merged from up to `most`, on up to so many cells and tiles.
    /// Only the first `channels` are tracked.
    pub fn new_in(
        arena: &mut Arena<'a>,
        channels: usize,
        [regions, most]: [usize; 2],
        [cells, tiles]: [usize; 2],
    ) -> Self {
        Self {
            memory: Memory::new_in(arena, channels, regions, cells),
            predictor: Predictor::new_in(arena, channels, regions, cells),
            old_labels: arena.take(most),
            heirs: arena.take(most),
            claimed: arena.take(cells + tiles),
        }
    }

    /// Finds the old regions among cells that are `side` pixels long, and says how to start the
    /// march. Cells that have not changed get their old `features` back.
    pub fn predict(
        &mut self,
        features: &mut PlanesMut<'_>,
        edges: Option<Planes<'_>>,
        side: f32,
        runner: &Runner<'_>,
    ) -> Attempt {
        if !self.predictor.predict(&mut self.memory, features, side, runner) {
            return Attempt::Afresh;
        }
        edges.iter().for_each(|edges| self.predictor.release_edges(edges));
        Attempt::Keep
    }

    pub fn head_start(&mut self, grid: Shape, attempt: Attempt) -> KeptCells<'_> {
        self.old_labels.fill(-1);
        let (kept, old_labels) = (&*self.predictor.kept, &mut *self.old_labels);
        KeptCells { attempt, grid, kept, old_labels, claimed: self.claimed }
    }

    pub fn merge_policy(&mut self, even: EvenAreas) -> KeepLabels<'_> {
        KeepLabels { even, old_labels: self.old_labels, heirs: self.heirs }
    }

    /// Remembers the labels of the cells that were last predicted on.
    pub fn remember(&mut self, grid: Shape, labels: impl Iterator<Item = i32>) {
        self.memory.set_grid(grid);
        let cells = self.memory.cells.iter_mut().zip(&*self.predictor.signatures);
        for ((cell, &signature), label) in cells.zip(labels) {
            *cell = Cell { label, signature };
        }
    }

    /// After the merge, says that a label has gone to a new surface.
    pub fn renew(&mut self, label: usize) {
        self.old_labels[label] = -1;
    }

    /// After the merge, whether a label is on a new surface.
    pub fn is_renewed(&self, label: usize) -> bool {
        self.old_labels[label] < 0
    }
}
