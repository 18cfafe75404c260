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
mod pooling;
mod prices;
mod segment;
mod sides;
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
use paths::{Candidate, Paths, Search};
use terminals::{LANES, Terminals};
use tree::Tree;

/// A smaller segment has no inside for a cut to pass through.
const SMALLEST_CUT: usize = 6;
/// No half is smaller than its segment over this, which bounds the depth of the hierarchy.
const MOST_UNEVEN: usize = 16;
/// How strongly a second search favours even halves, when the first found no acceptable ones.
const STIFF_BALANCE: f32 = 30.0;
/// A segment gets one more round of sweeps for so many pixels, since only long cuts wind.
const AREA_EACH_ROUND: usize = 4096;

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
    /// A row of probabilities, and the steps of the winning cut.
    line: &'a mut [u8],
    steps: &'a mut [[u32; 2]],
}

impl<'a> Scratch<'a> {
    fn new_in(arena: &mut Arena<'a>, area: usize) -> Self {
        let nodes = Grid::most_nodes(area);
        Self {
            grid: Grid::new_in(arena, nodes, prices::cost_count(nodes)),
            contour: Contour::new_in(arena, nodes),
            paths: Paths::new_in(arena, nodes),
            band: Band::new_in(arena, area),
            halves: Halves::new_in(arena, area),
            line: arena.take(pooling::line_length(area)),
            steps: arena.take(nodes),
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
        halves.gather(segment, |[x, y]| (segment.mark(y * segment.width + x) == Some(1), 1));
        halves.commit(segment)
    }

    /// Fails only on shapes, such as mazes, in which no cut leaves two halves of a fair size.
    fn cut(&self, segment: &mut Segment<'_>, mut scratch: Scratch<'_>) -> Option<Split> {
        let area = segment.area();
        let least = (area / MOST_UNEVEN).max(self.least_area.min(area / 3)).max(1);
        scratch.grid.lay(segment, &self.energy, scratch.line);
        scratch.contour.trace(&mut scratch.grid);
        dispatch!(self.level, _simd => scratch.grid.price_steps(&self.energy));
        for balance in [self.energy.balance, self.energy.balance + STIFF_BALANCE] {
            let Some(best) = self.compete(segment, &mut scratch, balance, least) else { continue };
            let Scratch { grid, contour, paths, band, halves, steps, .. } = &mut scratch;
            let first = paths.cut(best.lane, grid, contour, steps)?;
            grid.mark_sides(&first, contour);
            let solved = band.cut(&first, paths, grid, segment, &self.energy);
            grid.count_alike();
            let refined = |at| match grid.extent(at) {
                Some(pixels) => (grid.is_inner(at), pixels),
                None => (band.is_inner(grid, segment, at), 1),
            };
            let coarse = |at| (grid.is_inner(at), grid.extent(at).unwrap_or(1));
            let is_refined = solved && halves.gather(segment, refined) >= least;
            band.dissolve(segment);
            if is_refined || halves.gather(segment, coarse) >= least {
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
        let terminals = Terminals::new(contour, self.seed, segment);
        let normalise_width = self.energy.normalise_width;
        let search = Search { balance, normalise_width, rounds: 1 + area / AREA_EACH_ROUND };
        let solve = |paths: &mut Paths<'_>, batch: usize| {
            let pairs = core::array::from_fn(|lane| terminals.pair(batch * LANES + lane));
            dispatch!(self.level, simd => paths.solve(simd, grid, contour, pairs, search));
        };
        let batches = self.pairs.div_ceil(LANES);
        let mut best = None::<(f32, usize, Candidate)>;
        for batch in 0..batches {
            solve(paths, batch);
            for lane in 0..LANES.min(self.pairs - batch * LANES) {
                let fair = |cut: &Candidate| (least..=area - least).contains(&cut.area);
                let cut = dispatch!(self.level, _simd => paths.candidate(lane, grid, contour));
                let Some(cut) = cut.filter(fair) else { continue };
                let score = self.energy.score(cut.mean, cut.length, cut.area.min(area - cut.area));
                if best.is_none_or(|(lowest, ..)| score < lowest) {
                    best = Some((score, batch, cut));
                }
            }
        }
        if let Some((_, batch, _)) = best.filter(|&(_, batch, _)| batch + 1 < batches) {
            solve(paths, batch);
        }
        best.map(|(.., cut)| cut)
    }
}
