//! The terms of the energy, equations 1 to 3. The constants are fitted on BSDS500 train.

use crate::floats::clamp;
use crate::image::{Planes, Raster};

/// Added to each chance, out of 255, since the logarithm would magnify the noise in small ones.
const CHANCE_FLOOR: f32 = 4.0;
/// Keeps every step's cost above 0.
const LEAST_PSI: f32 = 0.02;
const LEAST_BALANCE: f32 = 1.0;
const COLOUR_WEIGHT: f32 = 0.4;
/// The three parts of the regulariser, at the default compactness.
const PSI_CONSTANT: f32 = 0.05;
const BALANCE: f32 = 0.5;
const LENGTH_CHARGE: f32 = 0.7;
/// Keeps the costs of the two axes within the precision of a capacity.
const LONGEST_SIDE: f32 = 64.0;

pub(crate) struct Energy<'a> {
    pub(super) features: Planes<'a>,
    pub(super) edges: Planes<'a>,
    /// For each chance of a boundary, Psi of equation 3 plus the regulariser's constant.
    pub(super) psi: [f32; 256],
    /// The sides of a pixel.
    pub(super) spacing: [f32; 2],
    /// How much dearer a cut is at a terminal than midway between the two.
    pub(super) balance: f32,
    /// What a cut as long as the side of its smaller half, as a square, adds to its mean.
    pub(super) length_charge: f32,
    /// Lambda of equation 1.
    pub(super) colour_weight: f32,
    pub(super) normalise_width: bool,
}

impl<'a> Energy<'a> {
    pub fn new(
        raster: &Raster<'a>,
        spacing: [f32; 3],
        compactness: f32,
        colour_weight: f32,
        normalise_width: bool,
    ) -> Self {
        // 1 at the default, and about 80 at full compactness.
        let stiffness = compactness / 0.25 * 0.79 / (1.04 - compactness);
        let constant = LEAST_PSI + PSI_CONSTANT * stiffness;
        let psi = core::array::from_fn(|chance| {
            constant - libm::logf((chance as f32 + CHANCE_FLOOR) / (255.0 + CHANCE_FLOOR))
        });
        let finest = spacing[0].min(spacing[1]);
        Self {
            features: raster.features,
            edges: raster.edges.expect("cuts always gets boundary probabilities"),
            psi,
            spacing: [0, 1].map(|axis| clamp(spacing[axis] / finest, 1.0, LONGEST_SIDE)),
            balance: LEAST_BALANCE + BALANCE * libm::sqrtf(stiffness),
            length_charge: LENGTH_CHARGE * stiffness,
            colour_weight: COLOUR_WEIGHT * colour_weight,
            normalise_width,
        }
    }

    /// What competing cuts are ranked by: the mean cut, and the regulariser's charge for being
    /// long beside the `smaller` half's area.
    pub(super) fn score(&self, mean: f32, length: f32, smaller: usize) -> f32 {
        let side = libm::sqrtf(smaller as f32 * self.spacing[0] * self.spacing[1]);
        mean + self.length_charge * length / side
    }
}
