//! What a video's recipe asks of tracking, in the order of its stages.

use super::claim::claim;
use super::inherit::KeepLabels;
use super::memory::{Cell, Memory};
use super::predict::Predictor;
use crate::image::{Planes, PlanesMut, Raster, Shape};
use crate::parallel::Runner;
use crate::regions::{EvenAreas, HeadStart};
use crate::workspace::Arena;
use fearless_simd::Level;

pub(crate) struct Tracker<'a> {
    pub memory: Memory<'a>,
    predictor: Predictor<'a>,
    /// For each region of the graph, the old label that it carries on, or -1.
    old_labels: &'a mut [i32],
    heirs: &'a mut [u32],
}

impl<'a> Tracker<'a> {
    /// Room for `regions` that are merged from up to `most`, on up to so many cells.
    /// Only the first `channels` are tracked.
    pub fn new_in(
        arena: &mut Arena<'a>,
        channels: usize,
        [regions, most]: [usize; 2],
        cells: usize,
    ) -> Self {
        Self {
            memory: Memory::new_in(arena, channels, regions, cells),
            predictor: Predictor::new_in(arena, channels, regions, cells),
            old_labels: arena.take(most),
            heirs: arena.take(most),
        }
    }

    /// Finds the old regions among cells that are `side` pixels long. Cells
    /// that have not changed get their old `features` back.
    pub fn predict(
        &mut self,
        features: &mut PlanesMut<'_>,
        edges: Option<Planes<'_>>,
        side: f32,
        runner: &Runner<'_>,
    ) {
        if !self.predictor.predict(&mut self.memory, features, side, runner) {
            return self.predictor.kept.fill(-1);
        }
        edges.iter().for_each(|edges| self.predictor.release_edges(edges));
    }

    /// Fills `labels` with the regions that were found again, if that leaves a way to have between
    /// `least` and `most` in all. `spare` is scratch of the same length.
    pub fn claim(
        &mut self,
        cells: &Raster<'_>,
        [least, most]: [usize; 2],
        labels: &mut [i32],
        spare: &mut [i32],
        level: Level,
    ) -> HeadStart {
        self.old_labels.fill(-1);
        let start =
            claim(self.predictor.kept, cells, labels, spare, &mut self.old_labels[..most], level);
        if start.regions + cells.valid() - start.cells >= least {
            return start;
        }
        self.old_labels.fill(-1);
        HeadStart::none(labels)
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
