//! The merge policy for objects: the odds that a person would keep two regions apart.
//!
//! The odds are a product of powers of eight measures, so their logarithm is a weighted sum that
//! `tools/fit_objects.py` fits by logistic regression. No measure depends on the picture's
//! resolution, and with so few weights the fit carries over to other pictures and edge maps.

use super::{Border, MergePolicy, Neighbours};
use crate::floats::{clamp, larger, smaller};
use crate::image::Raster;
use fearless_simd::Simd;

/// A constant, and the powers of: the mean evidence along the border; the distance between the
/// means; the smaller and the larger share of the picture; the border's length for the smaller
/// region's size; the lower and the higher clutter; and the spread of colour within the two.
type Weights = [f32; 9];

/// With an edge map, which has already told texture from contours. Fitted.
const GUIDED: Weights = [-10.596, 1.836, 0.798, 0.231, 0.007, -0.269, -0.438, 0.104, -0.081];
/// With local contrast, which counts only as far as it stands out from the clutter. Fitted.
const PLAIN: Weights = [-9.553, 1.877, 1.096, 0.129, 0.261, -0.739, -1.809, 0.666, 0.127];

/// Added to the evidence and to distances, so that noise near 0 does not sway their logarithms.
const EVIDENCE_FLOOR: f32 = 2.0;
const COLOUR_FLOOR: f32 = 4.0;

/// Two regions whose distance and mean evidence are under these are one flat area, however large.
const FLAT_DISTANCE: f32 = 0.5;
const FLAT_EVIDENCE: f32 = 8.0;

/// The octaves of cost to one of the odds. The merge then orders odds from 2^-10 to 2^10.
const STRETCH: f32 = 3.0;
/// The logarithm of the cost at even odds: the middle of the range that the merge orders.
const EVEN_COST: f32 = 24.0;

/// An octave in the bits of a float.
const OCTAVE: f32 = (1 << 23) as f32;

/// The logarithm to base 2 within 0.008, by plain arithmetic.
#[inline(always)]
fn log2(value: f32) -> f32 {
    let bits = value.to_bits() as i32;
    let fraction = (bits & ((1 << 23) - 1)) as f32 / OCTAVE;
    ((bits >> 23) - 127) as f32 + fraction * (1.3466 - 0.3466 * fraction)
}

/// What a region is like inside, as means over the area of its superpixels.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Texture {
    /// The mean evidence around a superpixel.
    clutter: f32,
    /// The squared distance from a superpixel's mean to the region's.
    variance: f32,
}

pub(crate) struct ObjectOdds<'a> {
    weights: Weights,
    textures: &'a mut [Texture],
    /// They bring many channels to the scale of a few.
    colour_gain: f32,
    evidence_gain: f32,
    /// The logarithm of the valid pixels.
    whole: f32,
    /// A region's side, or its face in a volume, is its area to this power.
    face_power: f32,
    /// The logarithm of what turns a border's length into such faces.
    face_scale: f32,
}

impl<'a> ObjectOdds<'a> {
    /// For superpixels with these `borders`, which cover so many `valid` pixels.
    pub fn new(
        raster: &Raster<'_>,
        spacing: [f32; 3],
        valid: usize,
        borders: &[Border],
        textures: &'a mut [Texture],
    ) -> Self {
        let share = 4.0 / raster.features.channels.max(4) as f32;
        let (weights, evidence_gain) =
            if raster.edges.is_some() { (GUIDED, 1.0) } else { (PLAIN, share) };
        // Until the division, the variance holds the length of the outline.
        textures.fill(Texture::default());
        for border in borders {
            for region in border.regions {
                textures[region as usize].clutter += border.evidence * evidence_gain;
                textures[region as usize].variance += border.length;
            }
        }
        for texture in textures.iter_mut().filter(|texture| texture.variance > 0.0) {
            *texture = Texture { clutter: texture.clutter / texture.variance, variance: 0.0 };
        }
        let axes = raster.shape().axes();
        let pixel: f32 = spacing[..axes].iter().map(|&step| log2(step)).sum();
        Self {
            weights,
            textures,
            colour_gain: libm::sqrtf(share),
            evidence_gain,
            whole: log2(valid as f32),
            face_power: 1.0 - 1.0 / axes as f32,
            face_scale: pixel / axes as f32 - log2(spacing[0]),
        }
    }

    /// The logarithm of the odds, to base 2. It is minus infinity within a flat area.
    #[inline(always)]
    pub fn log_odds(&self, pair: &Neighbours) -> f32 {
        let evidence = pair.evidence * self.evidence_gain / pair.length;
        let distance = pair.distance * self.colour_gain;
        if distance < FLAT_DISTANCE && evidence < FLAT_EVIDENCE {
            return f32::NEG_INFINITY;
        }
        let ([first, second], [a, b]) = (pair.areas, self.textures_of(pair));
        let small = log2(smaller(first, second));
        let variance = (first * a.variance + second * b.variance) / (first + second);
        let terms = [
            1.0,
            log2(evidence + EVIDENCE_FLOOR),
            log2(distance + COLOUR_FLOOR),
            small - self.whole,
            log2(larger(first, second)) - self.whole,
            log2(pair.length) + self.face_scale - self.face_power * small,
            log2(smaller(a.clutter, b.clutter) + EVIDENCE_FLOOR),
            log2(larger(a.clutter, b.clutter) + EVIDENCE_FLOOR),
            log2(variance + COLOUR_FLOOR * COLOUR_FLOOR),
        ];
        terms.iter().zip(self.weights).map(|(term, weight)| term * weight).sum()
    }

    /// The second region is about to join the first.
    #[inline(always)]
    pub fn join(&mut self, pair: &Neighbours) {
        let [kept, gone] = self.textures_of(pair);
        let share = pair.areas[1] / (pair.areas[0] + pair.areas[1]);
        let distance = pair.distance * self.colour_gain;
        let between = share * (1.0 - share) * distance * distance;
        self.textures[pair.regions[0] as usize] = Texture {
            clutter: kept.clutter + (gone.clutter - kept.clutter) * share,
            variance: kept.variance + (gone.variance - kept.variance) * share + between,
        };
    }

    #[inline(always)]
    fn textures_of(&self, &Neighbours { regions: [a, b], .. }: &Neighbours) -> [Texture; 2] {
        [self.textures[a as usize], self.textures[b as usize]]
    }
}

impl MergePolicy for ObjectOdds<'_> {
    fn start(&mut self, _mean_area: f32) {}

    #[inline(always)]
    fn cost<S: Simd>(&self, _simd: S, pair: &Neighbours) -> f32 {
        let octaves = clamp(EVEN_COST + STRETCH * self.log_odds(pair), -100.0, 100.0);
        f32::from_bits(((octaves + 127.0) * OCTAVE) as i32 as u32)
    }
}
