//! The settings of the stages for a compactness. The constants are fitted on BSDS500 train.

use super::plan::{Level, fewest_cells};
use crate::methods::Problem;
use crate::regions::Smoothness;

const SEEDS_EACH: f32 = 2.8;
const FLOOR: f32 = 30.0;
const CHARGE: f32 = 6.0;
const CHARGE_FALL: f32 = 0.25;
const DIAGONAL: f32 = 0.7;
const GUIDED_CHARGE: f32 = 16.0;
const GUIDED_LEAST: f32 = 0.1;
pub(super) const MOST_SWEEPS: usize = 2;
const LARGE_REGION: usize = 700;

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    compactness: f32,
    /// How much more shape counts against colour than by default.
    stiffness: f32,
    /// Whether regions are so small that only merging keeps their areas even.
    crowded: bool,
    guided: bool,
    volume: bool,
}

impl Tuning {
    pub fn new(problem: &Problem) -> Self {
        let compactness = problem.compactness;
        let stiffness = (compactness + 0.05) / 0.3 * 0.78 / (1.03 - compactness);
        Self {
            compactness,
            stiffness,
            crowded: problem.shape.pixels() / problem.count < fewest_cells(problem.shape),
            guided: problem.with_edges,
            volume: problem.shape.is_volume(),
        }
    }

    /// The seeds for so many regions. Toward full compactness, nothing is left to merge.
    pub fn seeds(&self, regions: usize) -> usize {
        let spare = (SEEDS_EACH - 1.0)
            * ((1.0 - self.compactness) / 0.3).clamp(if self.crowded { 0.5 } else { 0.0 }, 1.0);
        regions + (regions as f32 * spare + 0.5) as usize
    }

    /// The least potential of the march.
    pub fn floor(&self) -> f32 {
        FLOOR * self.stiffness * self.stiffness
    }

    /// Seeds on the rims catch the slivers that tiles cut off, but leave the grid of near squares.
    pub fn hugs_rims(&self) -> bool {
        self.compactness < 0.7 && !self.crowded
    }

    /// How much the picture counts in a merge.
    pub fn sensitivity(&self) -> f32 {
        1.0 / self.stiffness
    }

    /// The charges on a level with `cells_each` cells for each region.
    pub fn smoothness(&self, level: &Level, cells_each: usize) -> Smoothness {
        let spacing = level.spacing;
        let finest = spacing[..2 + usize::from(self.volume)]
            .iter()
            .fold(f32::MAX, |a, &b| if b < a { b } else { a });
        // A cell's colour stands for many pixels, and its border for fewer.
        let scale = self.stiffness / (1.0 + CHARGE_FALL * (finest - 1.0));
        // Beyond this the charges of a pixel's neighbours would not add up in a byte.
        let most = if self.volume { 24.0 } else { 36.0 };
        let excess = if self.guided { GUIDED_CHARGE } else { CHARGE } * scale / most;
        let colour_shift = ((1.5 * excess) as u32).max(1).ilog2().min(7);
        let charge =
            |full: f32, axis: usize| (full * scale).clamp(0.0, most) * finest / spacing[axis];
        let diagonal = |across: usize| {
            let longer = if spacing[(across + 1) % 3] > spacing[(across + 2) % 3] {
                across + 1
            } else {
                across + 2
            };
            charge(CHARGE, longer % 3) * if self.volume { DIAGONAL / 2.0 } else { DIAGONAL }
        };
        let by_chance = |axis: usize, sixteenth: usize| {
            let calm = 1.0 - sixteenth as f32 / 15.0;
            charge(GUIDED_CHARGE, axis) * (GUIDED_LEAST + (1.0 - GUIDED_LEAST) * calm * calm)
        };
        let round = |charge: f32| (charge + 0.5) as u8;
        Smoothness {
            colour_shift,
            holds_ties: cells_each < 3 * fewest_cells(level.shape),
            faces: [0, 1, 2].map(|axis| round(charge(CHARGE, axis))),
            diagonals: [0, 1, 2].map(|across| round(diagonal(across))),
            by_chance: [0, 1, 2]
                .map(|axis| core::array::from_fn(|sixteenth| round(by_chance(axis, sixteenth)))),
        }
    }

    /// The sweeps over a level with `cells_each` cells for each region, whose labels come enlarged
    /// by `factors`. A second one matters only after tripling, or on very long borders.
    pub fn sweeps(&self, cells_each: usize, factors: [usize; 3]) -> usize {
        if factors.contains(&3) || cells_each >= LARGE_REGION && !self.volume {
            MOST_SWEEPS
        } else {
            1
        }
    }

    /// The multiple of the usual number of cells.
    pub fn fineness(&self) -> usize {
        if self.guided { 2 } else { 1 }
    }
}
