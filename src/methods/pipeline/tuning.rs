//! The settings of the stages, from a method's preset and the caller's compactness.
//!
//! `tools/fit_constants.py` fits each constant that is marked so.

use super::plan::{FEW_REGIONS, Level, fewest_cells};
use crate::defaults::DEFAULT_COMPACTNESS;
use crate::floats::smaller;
use crate::image::Noise;
use crate::march::Buckets;
use crate::methods::Problem;
use crate::regions::Smoothness;

/// More seeds catch smaller things, but leave more for the merge. This is where `fast` stops
/// gaining enough for the time. Fitted.
const FAST_SEEDS: f32 = 2.8;
/// The potential of a flat area, in squared levels. Differences under its root, such as noise,
/// hardly bend the front. Fitted.
const FAST_FLOOR: f32 = 30.0;
/// What a differing neighbour costs in relaxation. It smooths away notches that noise would
/// make, and must stay under the contrast of a real corner. Fitted.
const FAST_CHARGE: f32 = 6.0;
/// `accurate` has time for more seeds. Fitted.
const FINE_SEEDS: f32 = 6.0;
/// An edge map makes the merge more reliable than the march, so more is left to it. Fitted.
const GUIDED_SEEDS: f32 = 13.0;
/// With an edge map to follow, colour should bend the front less. Fitted.
const GUIDED_FLOOR: f32 = 60.0;
/// The charge falls to 0 on a likely boundary, so it can be high elsewhere. Fitted.
const GUIDED_CHARGE: f32 = 36.0;

/// A method's settings at the default compactness.
#[derive(Clone, Copy)]
pub(in crate::methods) struct Preset {
    /// The seeds for each region.
    seeds: f32,
    /// The multiple of the usual number of cells.
    fineness: usize,
    /// The least potential of the march.
    floor: f32,
    /// The charge for a differing neighbour in relaxation, where no boundary is likely.
    charge: f32,
    /// The sweeps of relaxation over the borders of large regions.
    long_border_sweeps: usize,
}

impl Preset {
    pub const FAST: Self = Self {
        seeds: FAST_SEEDS,
        fineness: 1,
        floor: FAST_FLOOR,
        charge: FAST_CHARGE,
        long_border_sweeps: MOST_SWEEPS,
    };
    /// `accurate` with only local contrast to go on.
    pub const FINE: Self = Self { seeds: FINE_SEEDS, fineness: 4, ..Self::FAST };
    /// `accurate` with an edge map.
    pub const GUIDED: Self =
        Self { seeds: GUIDED_SEEDS, floor: GUIDED_FLOOR, charge: GUIDED_CHARGE, ..Self::FINE };

    /// Saves the second sweep over long borders, which gains little.
    pub fn with_single_sweep(self) -> Self {
        Self { long_border_sweeps: 1, ..self }
    }
}

/// Keeps shape counting a little at compactness 0, or borders would follow noise.
const STIFFNESS_OFFSET: f32 = 0.05;
/// From the default compactness to where stiffness would be infinite. That is just past 1, so
/// that shape then outweighs any colour.
const TO_POLE: f32 = 0.78;
/// From this compactness on, regions keep to a grid.
const NEAR_SQUARES: f32 = 0.7;
/// Tied cells go to the earlier seed if all seeds start within this share of one flat step.
const TIE_BREAK: f32 = 0.4;

/// Rounding to levels makes a clean picture this rough. It gets no charges, which would only hold
/// its borders on the grid of the cells.
const CLEAN_ROUGHNESS: f32 = 0.8;
/// The roughness beyond that which gets a preset's charge. Fitted.
const USUAL_ROUGHNESS: f32 = 2.5;
/// The share of that under which a picture counts as clean.
const NEARLY_CLEAN: f32 = 0.15;
/// Charges beyond this multiple of a preset's round off real corners. Fitted.
const MOST_ROUGHNESS: f32 = 1.25;

pub(super) const MOST_SWEEPS: usize = 2;
/// The cells for each region from which borders are long enough to need a second sweep.
const LARGE_REGION: usize = 700;
/// Regions with under this multiple of the fewest cells would be smoothed away on a flat area.
const SMALL_REGION: usize = 3;
/// The charge for a diagonal neighbour, relative to a face: one over its distance.
const DIAGONAL: f32 = 0.7;
/// How much the charge falls for each pixel of a cell's side. A cell's colour stands for many
/// pixels, and its border for fewer. Fitted.
const CHARGE_FALL: f32 = 0.25;
/// Beyond these, the charges of a pixel's neighbours would not add up in a byte.
const HIGHEST_CHARGE: f32 = 36.0;
const HIGHEST_CHARGE_3D: f32 = 24.0;
/// The edge, in sixteenths of its range, that halves the charge on top of its linear fall. Faint
/// edges are more often right than their probability says. Fitted.
const HALVING_EDGE: f32 = 12.0;

/// How much more shape counts against colour than by default: the odds of the compactness,
/// relative to those of the default.
fn stiffness(compactness: f32) -> f32 {
    let rise = (compactness + STIFFNESS_OFFSET) / (DEFAULT_COMPACTNESS + STIFFNESS_OFFSET);
    rise * TO_POLE / (DEFAULT_COMPACTNESS + TO_POLE - compactness)
}

#[derive(Clone, Copy)]
pub(super) struct Tuning<'a> {
    problem: &'a Problem,
    preset: Preset,
    stiffness: f32,
    /// How much noise there is to resist, relative to a usual photo.
    roughness: f32,
    /// Whether regions are so small that only merging keeps their areas even.
    crowded: bool,
}

impl<'a> Tuning<'a> {
    pub fn new(problem: &'a Problem, preset: Preset) -> Self {
        let Problem { compactness, shape, count, .. } = *problem;
        let crowded = shape.pixels() / count < fewest_cells(shape);
        Self { problem, preset, stiffness: stiffness(compactness), roughness: 1.0, crowded }
    }

    /// Smoothness is there to resist noise, so a clean picture gets less of it.
    pub fn with_noise(self, noise: Noise) -> Self {
        let excess = noise.roughness - CLEAN_ROUGHNESS;
        Self { roughness: (excess / USUAL_ROUGHNESS).clamp(0.0, MOST_ROUGHNESS), ..self }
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
        let seeded = regions.max(FEW_REGIONS) as f32 * self.preset.seeds;
        let wanted = regions + ((seeded - regions as f32) * share + 0.5) as usize;
        // A seed with under two cells only makes work for the merge. But an edge map steers the
        // march unevenly, and then it takes those merges to keep small regions even.
        let useful = (cells / 2).max(regions + regions.div_ceil(3));
        if self.problem.has_edges() { wanted } else { wanted.min(useful) }
    }

    /// Seeds on the image's rim catch the slivers that it cuts off, but spoil a grid of squares.
    pub fn seeds_the_rim(&self) -> bool {
        !self.keeps_to_grid() && !self.crowded
    }

    /// Where regions keep to a grid, a seam is one of its lines.
    pub fn heals_seams(&self) -> bool {
        !self.keeps_to_grid()
    }

    /// How much later each of so many seeds starts than the one before. On a regular grid, that
    /// gives all tied cells to one side.
    pub fn seed_delay(&self, seeds: usize) -> f32 {
        if self.seeds_the_rim() { 0.0 } else { TIE_BREAK * self.floor() / seeds.max(1) as f32 }
    }

    /// The least potential of the march.
    pub fn floor(&self) -> f32 {
        self.preset.floor * self.stiffness * self.stiffness
    }

    /// The finest buckets are half a flat step wide. Straight borders need a finer order of
    /// arrival than contours do.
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
        let is_volume = self.problem.shape.is_volume();
        // What a raised compactness adds is there for the shapes, whatever the noise.
        let strength = self.roughness * self.stiffness.min(1.0) + (self.stiffness - 1.0).max(0.0);
        let wanted = self.preset.charge * strength / (1.0 - CHARGE_FALL + CHARGE_FALL * finest);
        let highest = if is_volume { HIGHEST_CHARGE_3D } else { HIGHEST_CHARGE };
        let face = |axis: usize| wanted.clamp(0.0, highest) * finest / spacing[axis % 3];
        // In a volume, twice as many diagonals share each face.
        let diagonal = |across: usize| {
            smaller(face(across + 1), face(across + 2))
                * if is_volume { DIAGONAL / 2.0 } else { DIAGONAL }
        };
        let at_edge = |sixteenth: usize| {
            (1.0 - sixteenth as f32 / 15.0) / (1.0 + sixteenth as f32 / HALVING_EDGE)
        };
        let round = |charge: f32| (charge + 0.5) as u8;
        Smoothness {
            // The nearest power of two to what the charges fall short by.
            colour_shift: ((1.5 * wanted / highest) as u32).max(1).ilog2().min(7),
            holds_ties: cells_each < SMALL_REGION * self.fineness() * fewest_cells(level.shape),
            faces: [0, 1, 2].map(|axis| round(face(axis))),
            diagonals: [0, 1, 2].map(|across| round(diagonal(across))),
            by_edge: [0, 1, 2].map(|axis| {
                core::array::from_fn(|sixteenth| round(face(axis) * at_edge(sixteenth)))
            }),
        }
    }

    /// The sweeps over a level with `cells_each` cells for each region, whose labels come enlarged
    /// by `factors`.
    pub fn sweeps(&self, cells_each: usize, factors: [usize; 3]) -> usize {
        // In a clean picture, a border that stops short of its edge is plain to see.
        if self.fineness() > 1 || factors.contains(&3) || self.roughness < NEARLY_CLEAN {
            MOST_SWEEPS
        } else if cells_each >= LARGE_REGION && !self.problem.shape.is_volume() {
            self.preset.long_border_sweeps
        } else {
            1
        }
    }
}
