//! Iterative ERGC (section 4.4): grows again from each region's most typical pixel, and keeps the
//! seeds that gave the least integral of the distance.

use super::picture::{Picture, squared_separation};
use crate::error::Result;
use crate::grow::{Growth, POLL};
use crate::parallel::Runner;
use crate::workspace::Arena;

/// Candidates compare field by field. The distances are the bits of floats.
#[derive(Clone, Copy, PartialEq, PartialOrd, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Candidate {
    colour_distance: u32,
    separation: u32,
    /// The paper keeps all that still tie, but they could grow into separate pieces.
    vertex: u32,
}

pub(super) struct Iteration<'a> {
    candidates: &'a mut [Candidate],
    best_seeds: &'a mut [u32],
}

impl<'a> Iteration<'a> {
    pub fn new_in(arena: &mut Arena<'a>, regions: usize) -> Self {
        Self { candidates: arena.take(regions), best_seeds: arena.take(regions) }
    }

    /// Starts from the first `count` seeds, and leaves the best regions in the front.
    pub fn run<const AXES: usize>(
        mut self,
        growth: &mut Growth<'_, Picture<'_, AXES>>,
        count: usize,
        iterations: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let share = |round: usize| round as f32 / (iterations + 2) as f32;
        let mut least = f64::INFINITY;
        for round in 0..=iterations {
            let runner = &runner.part(share(round), share(round + 1));
            growth.pass(count, runner)?;
            let reached = growth.front.times.iter().filter(|time| time.is_finite());
            let integral: f64 = reached.map(|&time| f64::from(time)).sum();
            if integral < least {
                least = integral;
                self.best_seeds.copy_from_slice(growth.seeds);
            }
            if round == iterations || !self.reseed(growth, count, runner)? {
                break;
            }
        }
        if self.best_seeds != growth.seeds {
            growth.seeds.copy_from_slice(self.best_seeds);
            growth.pass(count, &runner.part(share(iterations + 1), 1.0))?;
        }
        Ok(())
    }

    /// Moves each seed to the nearest of its region's pixels whose colour is closest to the mean
    /// (figure 10), and says whether any moved.
    fn reseed<const AXES: usize>(
        &mut self,
        growth: &mut Growth<'_, Picture<'_, AXES>>,
        count: usize,
        runner: &Runner<'_>,
    ) -> Result<bool> {
        let (picture, means) = (&growth.field, &growth.means);
        self.candidates.fill(Candidate { colour_distance: u32::MAX, separation: 0, vertex: 0 });
        for (vertex, &label) in (0..).zip(&*growth.front.labels) {
            if vertex as usize % POLL == POLL - 1 {
                runner.report(1.0)?;
            }
            let Ok(region) = usize::try_from(label) else { continue };
            let features = picture.features(vertex as usize);
            let mean = means.colours[region * means.quads..].as_flattened();
            let offsets = features.iter().zip(mean).map(|(&value, mean)| f32::from(value) - mean);
            let colour_distance = offsets.map(|offset| offset * offset).sum::<f32>().to_bits();
            let best = &mut self.candidates[region];
            if colour_distance <= best.colour_distance {
                let ends = [growth.seeds[region], vertex];
                let separation = squared_separation(&picture.grid, ends).to_bits();
                let candidate = Candidate { colour_distance, separation, vertex };
                if candidate < *best {
                    *best = candidate;
                }
            }
        }
        let mut moved = false;
        for (seed, best) in growth.seeds[..count].iter_mut().zip(&*self.candidates) {
            moved |= core::mem::replace(seed, best.vertex) != best.vertex;
        }
        Ok(moved)
    }
}
