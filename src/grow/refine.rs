//! Refinement by adding regions (section 2.5) and by moving them (section 2.6).
//!
//! Between steps the front is blank: all closed, and with infinite times. A step opens a few
//! regions and grows them again, so its cost is their area, whatever the size of the whole.

use super::growth::{CostField, Growth, POLL};
use super::members::{END, Members, RegionSet};
use crate::error::Result;
use crate::floats::sqrt;
use crate::march::Domain;
use crate::parallel::Runner;
use crate::tournament::Tournament;
use crate::workspace::Arena;
use core::mem::swap;
use fearless_simd::dispatch;

/// The paper's limit on moves.
const MOST_MOVES: usize = 10;
/// The full passes that adding seeds one by one may cost. It binds where regions have very many or
/// very large neighbours, which would make the cost quadratic.
const MOST_PASSES: u64 = 6;

/// The seeds of the first pass, out of `count`: nine tenths (section 2.7).
pub(crate) fn first_seeds(count: usize) -> usize {
    count - (count + 4) / 10
}

/// The regions as of the last step that was kept.
pub(crate) struct Refinement<'a> {
    members: Members<'a>,
    distances: &'a mut [f32],
    /// For each region, its greatest distance and the vertex there.
    remotest: &'a mut [u64],
    farthest: Tournament<'a>,
    weakest: Tournament<'a>,
    /// The regions that a step grows again, and their vertices.
    chosen: RegionSet<'a>,
    opened: &'a mut [u32],
    adjacent: RegionSet<'a>,
}

impl<'a> Refinement<'a> {
    pub fn new_in(arena: &mut Arena<'a>, vertices: usize, regions: usize) -> Self {
        let labels = arena.take(vertices);
        let first = arena.take(regions);
        let next = arena.take(vertices);
        Self {
            members: Members { labels, first, next },
            distances: arena.take(vertices),
            remotest: arena.take(regions),
            farthest: Tournament::new_in(arena, regions),
            weakest: Tournament::new_in(arena, regions),
            chosen: RegionSet::new_in(arena, regions),
            opened: arena.take(vertices),
            adjacent: RegionSet::new_in(arena, regions),
        }
    }

    /// After a full pass from the first `placed` seeds, adds regions up to `count`, and then may
    /// move some. Leaves the result in the front.
    pub fn run<T: CostField>(
        mut self,
        growth: &mut Growth<'a, T>,
        [placed, count]: [usize; 2],
        moves: bool,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let mut area = 0;
        for (vertex, _) in (0..).zip(growth.valid.iter()).filter(|(_, valid)| **valid != 0) {
            self.opened[area] = vertex;
            area += 1;
        }
        self.members.labels.fill(-1);
        self.members.first.fill(END);
        self.distances.fill(f32::INFINITY);
        (0..placed).for_each(|region| self.chosen.insert(region as i32));
        self.keep(growth, area, &runner.part(0.0, 0.0))?;

        self.add_regions(growth, placed..count, area, &runner.part(0.0, 0.7))?;
        if moves {
            self.move_regions(growth, count, &runner.part(0.7, 1.0))?;
        }
        swap(&mut growth.front.labels, &mut self.members.labels);
        swap(&mut growth.front.times, &mut self.distances);
        Ok(())
    }

    /// Section 2.5: each new region starts at the greatest distance.
    fn add_regions<T: CostField>(
        &mut self,
        growth: &mut Growth<'_, T>,
        new: core::ops::Range<usize>,
        whole: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let work = |growth: &Growth<'_, T>, vertices: &[u32]| -> u64 {
            let degree = |&vertex| growth.field.domain().neighbours(vertex).size_hint().0 as u64;
            vertices.iter().map(degree).sum()
        };
        let mut allowance = MOST_PASSES * work(growth, &self.opened[..whole]);
        for region in new.clone() {
            let share = |region: usize| (region - new.start) as f32 / new.len() as f32;
            let Some(seed) = self.farthest.winner().filter(|_| allowance > 0) else {
                return self.add_at_once(growth, region..new.end, &runner.part(share(region), 1.0));
            };
            self.chosen.clear();
            self.choose_around(growth, self.members.labels[seed as usize] as usize);
            self.chosen.insert(region as i32);
            growth.seeds[region] = seed;
            let runner = &runner.part(share(region), share(region + 1));
            let area = self.regrow(growth, runner)?;
            self.keep(growth, area, runner)?;
            allowance = allowance.saturating_sub(work(growth, &self.opened[..area]));
        }
        Ok(())
    }

    /// Starts the `new` regions at the remotest vertices of different regions, or anywhere once
    /// those run out, and grows everything again.
    fn add_at_once<T: CostField>(
        &mut self,
        growth: &mut Growth<'_, T>,
        new: core::ops::Range<usize>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let labels = &mut *self.members.labels;
        let mut anywhere = 0..growth.valid.len() as u32;
        for region in new.clone() {
            let is_free = |&vertex: &u32| {
                usize::try_from(labels[vertex as usize]).is_ok_and(|at| growth.seeds[at] != vertex)
            };
            let Some(seed) = self.farthest.winner().or_else(|| anywhere.find(is_free)) else {
                break;
            };
            self.farthest.set(labels[seed as usize] as usize, 0);
            (growth.seeds[region], labels[seed as usize]) = (seed, region as i32);
        }
        (0..new.end).for_each(|region| self.chosen.insert(region as i32));
        let area = self.regrow(growth, runner)?;
        self.keep(growth, area, runner)
    }

    /// Section 2.6: the weakest region starts again at the greatest distance, and its neighbours
    /// grow over what it leaves. The first move that does not lower the integral is undone.
    fn move_regions<T: CostField>(
        &mut self,
        growth: &mut Growth<'_, T>,
        count: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        (0..count).for_each(|region| self.chosen.insert(region as i32));
        for step in 0..MOST_MOVES {
            let share = |step: usize| step as f32 / MOST_MOVES as f32;
            self.weigh_chosen(growth, &runner.part(share(step), share(step)))?;
            let (Some(weak), Some(seed)) = (self.weakest.winner(), self.farthest.winner()) else {
                break;
            };
            self.chosen.clear();
            self.choose_around(growth, weak as usize);
            self.choose_around(growth, self.members.labels[seed as usize] as usize);
            let old_seed = core::mem::replace(&mut growth.seeds[weak as usize], seed);
            let runner = &runner.part(share(step), share(step + 1));
            let area = self.regrow(growth, runner)?;
            let integral = |distances: &[f32]| -> f64 {
                self.opened[..area].iter().map(|&at| f64::from(distances[at as usize])).sum()
            };
            if integral(growth.front.times) >= integral(self.distances) {
                growth.seeds[weak as usize] = old_seed;
                break;
            }
            self.keep(growth, area, runner)?;
            // The volumes change one ring of regions further out.
            for index in 0..self.chosen.length {
                self.choose_around(growth, self.chosen.list[index] as usize);
            }
        }
        Ok(())
    }

    /// Updates the normalised volume (equation 7) of the chosen regions. One without neighbours
    /// fills a piece of the mask, and must stay.
    fn weigh_chosen<T: CostField>(
        &mut self,
        growth: &Growth<'_, T>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        for region in self.chosen.regions() {
            runner.report(0.0)?;
            self.adjacent.clear();
            self.members.surround(growth.field.domain(), region, &mut self.adjacent);
            let others = self.adjacent.regions().skip(1);
            let degree = others.len();
            let sum: f32 = dispatch!(runner.level, simd => {
                others.map(|other| sqrt(simd, growth.means.squared_distance(simd, region, other))).sum()
            });
            let key = |volume: f32| u64::from(!volume.abs().to_bits()) << 32 | region as u64;
            self.weakest.set(region, if degree == 0 { 0 } else { key(sum / degree as f32) });
        }
        Ok(())
    }

    fn choose_around<T: CostField>(&mut self, growth: &Growth<'_, T>, region: usize) {
        self.members.surround(growth.field.domain(), region, &mut self.chosen);
    }

    /// Grows the chosen regions again over their own vertices, and returns how many those are.
    fn regrow<T: CostField>(
        &mut self,
        growth: &mut Growth<'_, T>,
        runner: &Runner<'_>,
    ) -> Result<usize> {
        let mut area = 0;
        for vertex in self.chosen.regions().flat_map(|region| self.members.of(region)) {
            growth.field.clear(vertex);
            (growth.front.open[vertex as usize], self.opened[area]) = (1, vertex);
            area += 1;
            if area % POLL == 0 {
                runner.report(0.0)?;
            }
        }
        growth.front.expect(area);
        for region in self.chosen.regions() {
            let quads = growth.means.quads;
            growth.means.areas[region] = 0;
            growth.means.colours[region * quads..][..quads].fill([0.0; 4]);
            growth.plant(growth.seeds[region], region, 0.0);
        }
        growth.march(area, runner).map(|()| area)
    }

    /// Takes over what the front has grown on the first `area` opened vertices, and blanks it.
    fn keep<T: CostField>(
        &mut self,
        growth: &mut Growth<'_, T>,
        area: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let Members { labels, first, next } = &mut self.members;
        self.chosen.regions().for_each(|region| (first[region], self.remotest[region]) = (END, 0));
        for (done, &vertex) in (1..).zip(&self.opened[..area]) {
            if done % POLL == 0 {
                runner.report(1.0)?;
            }
            let at = vertex as usize;
            let distance = core::mem::replace(&mut growth.front.times[at], f32::INFINITY);
            (labels[at], self.distances[at]) = (growth.front.labels[at], distance);
            let region = labels[at] as usize;
            next[at] = core::mem::replace(&mut first[region], vertex);
            if vertex != growth.seeds[region] {
                let key = u64::from(distance.to_bits() + 1) << 32 | u64::from(vertex);
                self.remotest[region] = self.remotest[region].max(key);
            }
        }
        self.chosen.regions().for_each(|region| self.farthest.set(region, self.remotest[region]));
        Ok(())
    }
}
