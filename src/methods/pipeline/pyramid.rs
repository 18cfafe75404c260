//! The image at each level of a plan, from its pixels to the cells that regions grow on.

use super::plan::{Level, MAX_LEVELS, Plan};
use crate::error::Result;
use crate::image::{Cells, Planes, PlanesMut, Raster, sharpen};
use crate::methods::Problem;
use crate::parallel::Runner;
use crate::workspace::Arena;

pub(in crate::methods) struct Pyramid<'a> {
    levels: [Raster<'a>; MAX_LEVELS],
    coarsest: usize,
    /// Room for each pass that sharpens the cells.
    sharp: [Option<PlanesMut<'a>>; 2],
}

fn level_in<'a>(arena: &mut Arena<'a>, level: &Level, problem: &Problem) -> Cells<'a> {
    let Level { shape, factors, .. } = *level;
    Cells::new_in(arena, shape, factors, problem.channels, problem.has_edges(), problem.masked)
}

/// Pixels need no sharpening. A pass settles one axis of each cell, and in a volume whole lines of
/// cells lie where two edges meet, so there it takes two.
fn sharp_in<'a>(
    arena: &mut Arena<'a>,
    plan: &Plan,
    problem: &Problem,
) -> [Option<PlanesMut<'a>>; 2] {
    let has_cells = plan.levels().len() > 1;
    let mut planes = || PlanesMut::new_in(arena, plan.coarsest().shape, problem.channels);
    [has_cells.then(&mut planes), (has_cells && problem.shape.is_volume()).then(planes)]
}

impl<'a> Pyramid<'a> {
    /// Takes from the arena what [`Self::build`] does.
    pub(super) fn reserve(plan: &Plan, problem: &Problem, arena: &mut Arena<'_>) {
        for level in &plan.levels()[1..] {
            level_in(arena, level, problem);
        }
        sharp_in(arena, plan, problem);
    }

    #[inline(never)]
    pub(super) fn build(
        plan: &Plan,
        problem: &Problem,
        pixels: &Raster<'a>,
        arena: &mut Arena<'a>,
        runner: &Runner<'_>,
    ) -> Result<Self> {
        let (mut levels, runner) = ([*pixels; MAX_LEVELS], runner.part(0.0, 0.0));
        for (finer, level) in plan.levels()[1..].iter().enumerate() {
            levels[finer + 1] = level_in(arena, level, problem).average(&levels[finer], &runner)?;
        }
        let coarsest = plan.levels().len() - 1;
        Ok(Self { levels, coarsest, sharp: sharp_in(arena, plan, problem) })
    }

    pub fn level(&self, index: usize) -> &Raster<'a> {
        &self.levels[index]
    }

    /// The coarsest level.
    pub fn cells(&self) -> &Raster<'a> {
        &self.levels[self.coarsest]
    }

    pub fn replace_cells(&mut self, features: Planes<'a>) {
        self.levels[self.coarsest].features = features;
    }

    /// Gives each cell that straddles a clean edge the colour of its nearer side.
    pub fn sharpen(&mut self, runner: &Runner<'_>) -> Result<()> {
        for pass in 0..self.cells().shape().axes() - 1 {
            let Some(mut sharp) = self.sharp[pass].take() else { break };
            sharpen(self.cells(), &mut sharp, &runner.part(0.0, 0.0))?;
            self.replace_cells(sharp.finish());
        }
        Ok(())
    }
}
