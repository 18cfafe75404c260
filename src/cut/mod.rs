//! Splits a segment in two along a minimum cut.
//!
//! P. Kalinin and A. Sirota, "A graph based approach to hierarchical image over-segmentation",
//! 2014, section 3. The pairs of terminals compete on a grid of cells, where a minimum cut is a
//! shortest path in the planar dual. The winner's cut is then found again among the pixels of a
//! band around it, with the colour term, by a maximum flow.

mod band;
mod colour;
mod contour;
mod energy;
mod flow;
mod grid;
mod halves;
mod paths;
mod prices;
mod segment;
mod steps;
mod terminals;
#[cfg(test)]
mod tests;
mod tree;
mod widths;

pub(crate) use energy::Energy;
pub(crate) use halves::Split;
pub(crate) use segment::{Run, Segment};

use crate::workspace::Arena;
use band::Band;
use contour::Contour;
use fearless_simd::{Level, dispatch};
use grid::Grid;
use halves::Halves;
use paths::{Candidate, Paths};
use terminals::{LANES, Terminals};
use tree::Tree;

/// A smaller segment has no inside for a cut to pass through.
const SMALLEST_CUT: usize = 6;
/// No half is smaller than its segment over this, which bounds the depth of the hierarchy.
const MOST_UNEVEN: usize = 16;
/// How strongly a second search favours even halves, when the first found no acceptable ones.
const STIFF_BALANCE: f32 = 30.0;

/// What all the splits of one picture share.
pub(crate) struct Splitter<'a> {
    pub energy: Energy<'a>,
    pub pairs: usize,
    pub seed: u32,
    /// No half is smaller than this, unless it has a third of its segment.
    pub least_area: usize,
    pub level: Level,
}

struct Scratch<'a> {
    grid: Grid<'a>,
    contour: Contour<'a>,
    paths: Paths<'a>,
    band: Band<'a>,
    halves: Halves<'a>,
}

impl<'a> Scratch<'a> {
    fn new_in(arena: &mut Arena<'a>, area: usize) -> Self {
        let nodes = Grid::most_nodes(area);
        Self {
            grid: Grid::new_in(arena, nodes),
            contour: Contour::new_in(arena, nodes),
            paths: Paths::new_in(arena, nodes),
            band: Band::new_in(arena, area),
            halves: Halves::new_in(arena, area),
        }
    }
}

impl Splitter<'_> {
    /// The scratch for any segment of up to `area` pixels.
    pub fn scratch_size(area: usize) -> u64 {
        let cutting = Arena::measure(|arena| Scratch::new_in(arena, area));
        cutting.max(Arena::measure(|arena| Tree::new_in(arena, area)))
    }

    /// Splits a segment of two pixels or more into two connected ones. The result depends on
    /// nothing but its pixels.
    pub fn split(&self, segment: &mut Segment<'_>, scratch: &mut [u8]) -> Split {
        let area = segment.area();
        if area >= SMALLEST_CUT
            && let Some(split) = self.cut(segment, Scratch::new_in(&mut Arena::new(scratch), area))
        {
            return split;
        }
        Tree::new_in(&mut Arena::new(scratch), area).mark_halves(segment);
        let mut halves = Halves::new_in(&mut Arena::new(scratch), area);
        halves.gather(segment, |pixel, _| (segment.mark(pixel) == Some(1), 1));
        halves.commit(segment)
    }

    /// Fails only on shapes, such as mazes, in which no cut leaves two halves of a fair size.
    fn cut(&self, segment: &mut Segment<'_>, mut scratch: Scratch<'_>) -> Option<Split> {
        let area = segment.area();
        let least = (area / MOST_UNEVEN).max(self.least_area.min(area / 3)).max(1);
        scratch.grid.lay(segment, &self.energy);
        scratch.contour.trace(&mut scratch.grid);
        scratch.grid.price_steps(&self.energy);
        for balance in [self.energy.balance, self.energy.balance + STIFF_BALANCE] {
            let Some(best) = self.compete(segment, &mut scratch, balance, least) else { continue };
            let Scratch { grid, contour, paths, band, halves } = &mut scratch;
            paths.mark_sides(&best, grid, contour);
            let refined = band.cut(&best, paths, grid, contour, segment, &self.energy)
                && halves.gather(segment, |pixel, at| band.side(grid, segment, pixel, at)) >= least;
            if refined || halves.gather(segment, |_, at| grid.side(at)) >= least {
                return Some(halves.commit(segment));
            }
        }
        None
    }

    /// The cut with the lowest mean among those that leave both halves `least` pixels. Its paths
    /// are left in the scratch.
    fn compete(
        &self,
        segment: &Segment<'_>,
        Scratch { grid, contour, paths, .. }: &mut Scratch<'_>,
        balance: f32,
        least: usize,
    ) -> Option<Candidate> {
        let area = segment.area();
        let terminals = Terminals::new(grid, contour, self.seed, segment);
        let solve = |paths: &mut Paths<'_>, round: usize| {
            let pairs = core::array::from_fn(|lane| terminals.pair(round * LANES + lane));
            dispatch!(self.level, simd => paths.solve(simd, grid, contour, pairs, &self.energy, balance));
        };
        let rounds = self.pairs.div_ceil(LANES);
        let mut best = None::<(f32, usize, Candidate)>;
        for round in 0..rounds {
            solve(paths, round);
            for lane in 0..LANES.min(self.pairs - round * LANES) {
                let fair = |cut: &Candidate| (least..=area - least).contains(&cut.area);
                let Some(cut) = paths.candidate(lane, grid, contour).filter(fair) else { continue };
                let score = self.energy.score(cut.mean, cut.length, cut.area.min(area - cut.area));
                if best.is_none_or(|(lowest, ..)| score < lowest) {
                    best = Some((score, round, cut));
                }
            }
        }
        if let Some((_, round, _)) = best.filter(|&(_, round, _)| round + 1 < rounds) {
            solve(paths, round);
        }
        best.map(|(.., cut)| cut)
    }
}
