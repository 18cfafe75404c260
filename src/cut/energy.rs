//! The terms of the energy, equations 1 to 3.

use crate::defaults::DEFAULT_COMPACTNESS;
use crate::floats::clamp;
use crate::image::{Planes, Raster};

/// Added to each probability, out of 255, since the logarithm would magnify the noise in small
/// ones. Fitted.
const PROBABILITY_FLOOR: f32 = 4.0;
/// Keeps every step's cost above 0.
const LEAST_PSI: f32 = 0.02;
/// Keeps cuts away from the terminals even at compactness 0.
const LEAST_BALANCE: f32 = 1.0;
/// Brings the caller's weight of 1 to the scale of the boundary term. Fitted.
const COLOUR_WEIGHT: f32 = 0.4;
/// The regulariser's charge for each step, which straightens cuts. Fitted.
const PSI_CONSTANT: f32 = 0.05;
/// Its pull toward the middle between the terminals, which evens the halves. Fitted.
const BALANCE: f32 = 0.5;
/// Its charge for a long cut beside a small half, which keeps halves round. Fitted.
const LENGTH_CHARGE: f32 = 0.45;
/// From the default compactness to where the regulariser would be infinite. That is just past 1,
/// so that shape then outweighs the picture.
const TO_POLE: f32 = 0.79;
/// Keeps the costs of the two axes within the precision of a capacity.
const LONGEST_SIDE: f32 = 64.0;

pub(crate) struct Energy<'a> {
    pub(super) features: Planes<'a>,
    pub(super) edges: Planes<'a>,
    /// For each probability of a boundary, Psi of equation 3 plus the regulariser's constant.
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
        // The odds of the compactness, relative to the default's: from 0 to about 80.
        let stiffness = compactness / DEFAULT_COMPACTNESS * TO_POLE
            / (DEFAULT_COMPACTNESS + TO_POLE - compactness);
        let constant = LEAST_PSI + PSI_CONSTANT * stiffness;
        let psi = core::array::from_fn(|probability| {
            constant
                - libm::logf((probability as f32 + PROBABILITY_FLOOR) / (255.0 + PROBABILITY_FLOOR))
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
