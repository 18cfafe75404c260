//! The settings of the stages, from a method's preset and the caller's compactness.
//!
//! `tools/fit_constants.py` fits each constant that is marked so.

use super::plan::{FEW_REGIONS, Level, fewest_cells};
use crate::defaults::DEFAULT_COMPACTNESS;
use crate::floats::smaller;
use crate::image::Noise;
use crate::methods::Problem;
use crate::regions::{HeadStart, Smoothness, StepCosts, Voronoi};

/// More seeds catch smaller things, but leave more for the merge. This is where `fast` stops
/// gaining enough for the time. Fitted.
const FAST_SEEDS: f32 = 1.9;
/// The least cost of a step, in squared levels. Differences under its root, such as noise, hardly
/// bend a path. Fitted.
const FLOOR: f32 = 30.0;
/// What a differing neighbour costs in relaxation. It smooths away notches that noise would
/// make, and must stay under the contrast of a real corner. Fitted.
const FAST_CHARGE: f32 = 6.2;
/// In a volume, or with many channels, the merge is a small part of the time.
const DEEP_SEEDS: f32 = 4.0;
/// `accurate` has time for more seeds. Fitted.
const FINE_SEEDS: f32 = 5.0;
/// An edge map makes the merge more reliable than the growth, so more is left to it. Fitted.
const GUIDED_SEEDS: f32 = 8.0;
/// Edges add to the contrast, so this scales it back into the range of the costs. Fitted.
const GUIDED_GAIN: f32 = 0.375;
/// The charge falls to 0 on a likely boundary, so it can be high elsewhere. Fitted.
const GUIDED_CHARGE: f32 = 42.0;
/// Before the merge, regions have only a few cells, and that charge would wear them away. Fitted.
const GUIDED_FIRST_CHARGE: f32 = 13.0;
/// A picture has as many things in it whatever the count, so it gets this many seeds on top, for
/// each multiple of the usual cells.
const EXTRA_SEEDS: usize = 500;
/// A small one gets one for so many pixels, and a tiny one a few all the same.
const PIXELS_FOR_EXTRA_SEED: usize = 200;
const FEWEST_EXTRA_SEEDS: usize = 64;
/// More than this for each region would only find things that the merge cannot keep.
const EXTRA_SEEDS_EACH: usize = 4;
/// In a volume, a seed's borders take much memory. Beyond 2.8 for each region, `fast` has at most
/// one seed for so many voxels.
const VOXELS_FOR_SEED: usize = 75;

/// A method's settings at the default compactness.
#[derive(Clone, Copy)]
pub(in crate::methods) struct Preset {
    /// The seeds for each region.
    seeds: f32,
    /// The multiple of the usual number of cells.
    fineness: usize,
    /// The factor on the cost of a step.
    gain: f32,
    /// The charge for a differing neighbour in relaxation, where no boundary is likely.
    charge: f32,
    /// Likewise before the merge.
    first_charge: f32,
    /// The sweeps of relaxation over the cells after the merge.
    merged_sweeps: usize,
}

impl Preset {
    pub const FAST: Self = Self {
        seeds: FAST_SEEDS,
        fineness: 1,
        gain: 1.0,
        charge: FAST_CHARGE,
        first_charge: FAST_CHARGE,
        merged_sweeps: 0,
    };
    /// `fast` on a volume, or on more than four channels.
    pub const DEEP: Self = Self { seeds: DEEP_SEEDS, merged_sweeps: 1, ..Self::FAST };
    /// `accurate` with only local contrast to go on.
    pub const FINE: Self = Self { seeds: FINE_SEEDS, fineness: 4, ..Self::DEEP };
    /// `accurate` with an edge map.
    pub const GUIDED: Self = Self {
        seeds: GUIDED_SEEDS,
        gain: GUIDED_GAIN,
        charge: GUIDED_CHARGE,
        first_charge: GUIDED_FIRST_CHARGE,
        ..Self::FINE
    };
}

/// Keeps shape counting a little at compactness 0, or borders would follow noise.
const STIFFNESS_OFFSET: f32 = 0.05;
/// From the default compactness to where stiffness would be infinite. That is just past 1, so
/// that shape then outweighs any colour.
const TO_POLE: f32 = 0.78;
/// From this compactness on, regions keep to a grid.
const NEAR_SQUARES: f32 = 0.7;
/// A path may take this many steps along each axis, for each cell between two seeds. Fitted.
const REACH: f32 = 2.0;

/// Rounding to levels makes a clean picture this rough. It gets the least charge, since more
/// would only hold its borders on the grid of the cells.
const CLEAN_ROUGHNESS: f32 = 0.8;
/// The roughness beyond that which gets a preset's charge. Fitted.
const USUAL_ROUGHNESS: f32 = 2.5;
/// The share of that under which a picture counts as clean.
const NEARLY_CLEAN: f32 = 0.15;
/// Charges beyond this multiple of a preset's round off real corners. Fitted.
const MOST_ROUGHNESS: f32 = 1.25;

pub(super) const MOST_SWEEPS: usize = 2;
/// What relaxation does before a video's merge is carried to the next frame. Without this margin,
/// borders would creep.
const TRACKED_MARGIN: u8 = 12;
/// Regions with under this multiple of the fewest cells would be smoothed away on a flat area.
const SMALL_REGION: usize = 3;
/// The charge for a diagonal neighbour, relative to a face: one over its distance.
const DIAGONAL: f32 = 0.7;
/// How much the charge falls for each pixel of a cell's side. A cell's colour stands for many
/// pixels, and its border for fewer. Fitted.
const CHARGE_FALL: f32 = 0.25;
/// A region of this multiple of the fewest cells, in pixels, gets a preset's charge. Larger ones get
/// up to a fifth more and smaller ones a fifth less, since those are there to follow detail.
const USUAL_REGION: usize = 28;
/// With no charge at all, a difference of one level between two means would fray their border.
const LEAST_CHARGE: f32 = 1.0;
/// Beyond these, the charges of a pixel's neighbours would not add up in a byte.
const HIGHEST_CHARGE: f32 = 36.0;
const HIGHEST_CHARGE_3D: f32 = 24.0;
/// The edge, in sixteenths of its range, that halves the charge on top of its linear fall. Faint
/// edges are more often right than their probability says. Fitted.
const HALVING_EDGE: f32 = 6.0;

/// How much more shape counts against colour than by default: the odds of the compactness,
/// relative to those of the default.
fn stiffness(compactness: f32) -> f32 {
    let rise = (compactness + STIFFNESS_OFFSET) / (DEFAULT_COMPACTNESS + STIFFNESS_OFFSET);
    rise * TO_POLE / (DEFAULT_COMPACTNESS + TO_POLE - compactness)
}

/// How one level is relaxed.
pub(super) struct Relaxing {
    pub smoothness: Smoothness,
    pub sweeps: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Tuning<'a> {
    problem: &'a Problem,
    preset: Preset,
    /// The regions to make.
    count: usize,
    stiffness: f32,
    /// How much noise there is to resist, relative to a usual photo.
    roughness: f32,
    /// Whether regions are so small that only merging keeps their areas even.
    crowded: bool,
}

impl<'a> Tuning<'a> {
    pub fn new(problem: &'a Problem, preset: Preset, count: usize) -> Self {
        let Problem { compactness, shape, .. } = *problem;
        let crowded = shape.pixels() / problem.count < fewest_cells(shape);
        Self { problem, preset, count, stiffness: stiffness(compactness), roughness: 1.0, crowded }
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
        let pixels = self.problem.shape.pixels();
        let extra = (pixels / PIXELS_FOR_EXTRA_SEED)
            .clamp(FEWEST_EXTRA_SEEDS, EXTRA_SEEDS)
            .min(regions.saturating_mul(EXTRA_SEEDS_EACH))
            * self.preset.fineness;
        let seeded = regions.max(FEW_REGIONS) as f32 * self.preset.seeds + extra as f32;
        let seeded = match self.problem.shape.is_volume() && self.preset.fineness == 1 {
            true => smaller(
                seeded,
                (pixels / VOXELS_FOR_SEED).max(regions.saturating_mul(14) / 5) as f32,
            ),
            false => seeded,
        };
        let wanted = regions + ((seeded - regions as f32) * share + 0.5) as usize;
        // A seed with under two cells only makes work for the merge. But an edge map steers the
        // growth unevenly, and then it takes those merges to keep small regions even.
        let useful = (cells / 2).max(regions + regions.div_ceil(3));
        if self.problem.has_edges() { wanted } else { wanted.min(useful) }
    }

    /// Seeds on the image's rim catch the slivers that it cuts off, but spoil a grid of squares.
    pub fn seeds_the_rim(&self) -> bool {
        !self.keeps_to_grid() && !self.crowded
    }

    /// The growth on a level that has `cells_each` cells for each seed.
    pub fn voronoi(&self, level: &Level, cells_each: usize) -> Voronoi {
        // Costs have only a byte, so a high stiffness is shared between the floor and the gain.
        let gain = self.preset.gain * smaller(1.0, 1.0 / self.stiffness);
        let is_within = |side: &usize| side.pow(level.shape.axes() as u32) <= cells_each;
        let spacing = (1..).take_while(is_within).count() as f32 + 0.5;
        let costs = StepCosts {
            floor: FLOOR * self.stiffness * self.stiffness * gain,
            gain: gain * 4.0 / self.problem.channels.max(4) as f32,
            lengths: level.spacing.map(|length| length / level.finest()),
        };
        Voronoi { costs, reach: (REACH * spacing) as usize }
    }

    /// How much the picture counts in a merge.
    pub fn sensitivity(&self) -> f32 {
        1.0 / self.stiffness
    }

    /// The relaxation of the cells before the merge. Some regions may have had a `head_start`, which
    /// left so many cells `open`.
    pub fn relaxing_grown(&self, cells: &Level, head_start: HeadStart, open: usize) -> Relaxing {
        let smoothness = self.smoothness(self.preset.first_charge, cells);
        if cfg!(feature = "video") && head_start.regions > 0 {
            // Where nothing has changed, no border should.
            let sweeps = usize::from(open > 0);
            return Relaxing {
                smoothness: Smoothness { margin: TRACKED_MARGIN, ..smoothness },
                sweeps,
            };
        }
        Relaxing { smoothness, sweeps: MOST_SWEEPS }
    }

    /// The relaxation of a level after the merge. Its labels come from a `coarser` one, if any.
    pub fn relaxing_merged(&self, level: &Level, coarser: Option<&Level>) -> Relaxing {
        // In a clean picture, a border that stops short of its edge is plain to see.
        let is_thorough = self.fineness() > 1 || self.roughness < NEARLY_CLEAN;
        let sweeps = match coarser {
            None => self.preset.merged_sweeps,
            Some(coarser) if is_thorough || coarser.factors.contains(&3) => MOST_SWEEPS,
            Some(_) => 1,
        };
        Relaxing { smoothness: self.smoothness(self.preset.charge, level), sweeps }
    }

    /// What a `charge` comes to on a level.
    fn smoothness(&self, charge: f32, level: &Level) -> Smoothness {
        let (spacing, finest) = (level.spacing, level.finest());
        let Problem { shape, count, .. } = *self.problem;
        let is_volume = shape.is_volume();
        let size = (shape.pixels() / count) as f32 / (USUAL_REGION * fewest_cells(shape)) as f32;
        let for_size = (0.6 + 0.8 * size / (size + 1.0)).clamp(0.8, 1.2);
        // What a raised compactness adds is there for the shapes, whatever the noise.
        let strength = self.roughness * self.stiffness.min(1.0) + (self.stiffness - 1.0).max(0.0);
        let wanted = charge * for_size * strength / (1.0 - CHARGE_FALL + CHARGE_FALL * finest);
        let highest = if is_volume { HIGHEST_CHARGE_3D } else { HIGHEST_CHARGE };
        let face = |axis: usize| wanted.clamp(LEAST_CHARGE, highest) * finest / spacing[axis % 3];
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
            holds_ties: level.shape.pixels() / self.count
                < SMALL_REGION * self.fineness() * fewest_cells(level.shape),
            margin: 0,
            faces: [0, 1, 2].map(|axis| round(face(axis))),
            diagonals: [0, 1, 2].map(|across| round(diagonal(across))),
            by_edge: [0, 1, 2].map(|axis| {
                core::array::from_fn(|sixteenth| round(face(axis) * at_edge(sixteenth)))
            }),
        }
    }
}
