//! The settings of the stages for a method and a compactness, fitted on BSDS500 train.

use super::plan::{Level, fewest_cells};
use crate::floats::smaller;
use crate::march::Buckets;
use crate::methods::Problem;
use crate::regions::Smoothness;

/// The settings at the default compactness.
#[derive(Clone, Copy)]
struct Preset {
    /// The seeds for each region.
    seeds: f32,
    /// The multiple of the usual number of cells.
    fineness: usize,
    /// The least potential of the march.
    floor: f32,
    /// The charge for a differing neighbour in relaxation, where no boundary is likely.
    charge: f32,
}

const FAST: Preset = Preset { seeds: 2.8, fineness: 1, floor: 30.0, charge: 6.0 };
/// `accurate` with only local contrast to go on.
const FINE: Preset = Preset { seeds: 6.0, fineness: 4, ..FAST };
/// `accurate` with boundary probabilities.
const GUIDED: Preset = Preset { seeds: 10.0, fineness: 4, floor: 60.0, charge: 24.0 };

/// From this compactness on, regions keep to a grid.
const NEAR_SQUARES: f32 = 0.7;
pub(super) const MOST_SWEEPS: usize = 2;
/// The cells for each region from which borders are long enough to need a second sweep.
const LARGE_REGION: usize = 700;
/// The charge for a diagonal neighbour, relative to a face.
const DIAGONAL: f32 = 0.7;

#[derive(Clone, Copy)]
pub(super) struct Tuning<'a> {
    problem: &'a Problem,
    preset: Preset,
    /// How much more shape counts against colour than by default.
    stiffness: f32,
    /// Whether regions are so small that only merging keeps their areas even.
    crowded: bool,
}

impl<'a> Tuning<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let Problem { compactness, shape, count, .. } = *problem;
        Self {
            preset: match (problem.thorough, problem.has_edges()) {
                (false, _) => FAST,
                (true, false) => FINE,
                (true, true) => GUIDED,
            },
            problem,
            stiffness: (compactness + 0.05) / 0.3 * 0.78 / (1.03 - compactness),
            crowded: shape.pixels() / count < fewest_cells(shape),
        }
    }

    fn keeps_to_grid(&self) -> bool {
        self.problem.compactness >= NEAR_SQUARES
    }

    /// The multiple of the usual number of cells. With little to merge, they must be finer for
    /// areas to be even.
    pub fn fineness(&self) -> usize {
        self.preset.fineness.max(if self.keeps_to_grid() { 2 } else { 1 })
    }

    /// The seeds for so many regions and cells. Toward full compactness, nothing is left to merge.
    pub fn seeds(&self, regions: usize, cells: usize) -> usize {
        let share = ((1.0 - self.problem.compactness) / (1.0 - NEAR_SQUARES))
            .clamp(if self.crowded { 0.5 } else { 0.0 }, 1.0);
        let wanted = regions + (regions as f32 * (self.preset.seeds - 1.0) * share + 0.5) as usize;
        // A seed with few cells to grow over makes work for the merge, which `fast` spares.
        // Edges steer a march unevenly, so under them only merging keeps small regions even.
        let spared = (cells / 2).max(regions + regions.div_ceil(3));
        if self.problem.has_edges() { wanted } else { wanted.min(spared) }
    }

    /// Seeds on the rims catch the slivers that tiles cut off, but leave the grid of near squares.
    pub fn hugs_rims(&self) -> bool {
        !self.keeps_to_grid() && !self.crowded
    }

    /// The least potential of the march.
    pub fn floor(&self) -> f32 {
        self.preset.floor * self.stiffness * self.stiffness
    }

    /// Straight borders need a finer order of arrival than contours do.
    pub fn buckets(&self) -> Buckets {
        Buckets {
            unit: 0.5 * self.floor() + 1.0,
            bits: if self.keeps_to_grid() { 5 } else { 2 },
            octaves: 20,
        }
    }

    /// How much the picture counts in a merge.
    pub fn sensitivity(&self) -> f32 {
        1.0 / self.stiffness
    }

    /// The charges on a level with `cells_each` cells for each region.
    pub fn smoothness(&self, level: &Level, cells_each: usize) -> Smoothness {
        let (spacing, finest) = (level.spacing, level.finest());
        // A cell's colour stands for many pixels, and its border for fewer.
        let wanted = self.preset.charge * self.stiffness / (0.75 + 0.25 * finest);
        // Beyond this the charges of a pixel's neighbours would not add up in a byte.
        let most = if self.problem.shape.is_volume() { 24.0 } else { 36.0 };
        let face = |axis: usize| wanted.clamp(0.0, most) * finest / spacing[axis % 3];
        let diagonal = |across: usize| {
            smaller(face(across + 1), face(across + 2))
                * if self.problem.shape.is_volume() { DIAGONAL / 2.0 } else { DIAGONAL }
        };
        let calm =
            |sixteenth: usize| (1.0 - sixteenth as f32 / 15.0) / (1.0 + sixteenth as f32 / 6.0);
        let round = |charge: f32| (charge + 0.5) as u8;
        Smoothness {
            colour_shift: ((1.5 * wanted / most) as u32).max(1).ilog2().min(7),
            holds_ties: cells_each < 3 * self.fineness() * fewest_cells(level.shape),
            faces: [0, 1, 2].map(|axis| round(face(axis))),
            diagonals: [0, 1, 2].map(|across| round(diagonal(across))),
            by_edge: [0, 1, 2]
                .map(|axis| core::array::from_fn(|sixteenth| round(face(axis) * calm(sixteenth)))),
        }
    }

    /// The sweeps over a level with `cells_each` cells for each region, whose labels come enlarged
    /// by `factors`. In a video, the time of a second one on long borders goes to tracking.
    pub fn sweeps(&self, cells_each: usize, factors: [usize; 3]) -> usize {
        let long_borders =
            cells_each >= LARGE_REGION && !self.problem.shape.is_volume() && !self.problem.tracking;
        if self.fineness() > 1 || factors.contains(&3) || long_borders { MOST_SWEEPS } else { 1 }
    }
}
