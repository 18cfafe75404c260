//! The features of colour: a lightness and two opponent colours, in vectors of 16-bit integers.
//!
//! sRGB's own gamma is close to CIELAB's cube root, so weighted sums of the encoded values give much
//! the same three axes, with no powers or roots. Chroma is finest near grey, and coarser where it is
//! strong, as the eye has it. The weights are fitted.

use crate::floats::clamp;
use crate::simd::{Shorts, round_to_shorts};
use fearless_simd::prelude::*;

/// A vector for each of three coordinates.
pub(super) type Triple<S> = [Shorts<S>; 3];

/// The levels for each unit of CIELAB's L.
const LIGHTNESS_LEVELS: f32 = 2.0;
/// Chroma is summed in sixteenths of a level. Near grey, a unit of CIELAB's a or b has four levels.
const CHROMA_UNIT: f32 = 64.0;
const STRONGEST_CHROMA: f32 = 14_000.0;
/// Values may pass white by a quarter, so that highlights that a survey has missed still stand out.
const BRIGHTEST: f32 = 319.0;

/// What red, green and blue add to the luma, to red against green, and to yellow against blue.
const LUMA: [i16; 3] = [10, 24, 6];
const CHROMA: [[i16; 3]; 2] = [[34, -42, 8], [10, 23, -33]];
/// Lightness rises faster below each of these greys. White is level 200.
const LUMA_KNEES: [i16; 2] = [64, 132];
/// Chroma's slope falls to a half at the first of these levels, and to an eighth at the second.
const CHROMA_KNEES: [i16; 2] = [36, 150];

/// About the a and b of CIELAB, for sRGB from 0 to 1.
pub(super) fn chroma_of(colour: [f32; 3]) -> [f32; 2] {
    CHROMA.map(|weights| {
        let terms =
            colour.into_iter().zip(weights).map(|(value, weight)| value * f32::from(weight));
        terms.sum::<f32>() * 255.0 / CHROMA_UNIT
    })
}

/// Turns colours into levels less 128, which may pass the range of a byte.
#[derive(Clone, Copy)]
pub(super) struct Opponents {
    /// The chroma that stands in for grey.
    cast: [i16; 2],
}

impl Opponents {
    /// The `cast` is as from [`chroma_of`], but may come from a video's state.
    pub fn new(cast: [f32; 2]) -> Self {
        let limit = STRONGEST_CHROMA;
        Self { cast: cast.map(|own| clamp(own * CHROMA_UNIT, -limit, limit) as i16) }
    }

    /// From sRGB with white at 255.
    #[inline(always)]
    pub fn of_samples<S: Simd>(self, colour: Triple<S>) -> Triple<S> {
        let luma = weighted::<S>(colour, LUMA);
        let [dark, middle] = LUMA_KNEES.map(|grey| grey * (LUMA[0] + LUMA[1] + LUMA[2]));
        let lightness = (luma + (luma.min(dark) >> 1) + (luma.min(middle) >> 2) + 32) >> 6;
        self.levels::<S>([
            lightness,
            weighted::<S>(colour, CHROMA[0]),
            weighted::<S>(colour, CHROMA[1]),
        ])
    }

    /// From the first of some values of sRGB, with white at 1.
    #[inline(always)]
    pub fn of_srgb<S: Simd>(self, simd: S, [red, green, blue]: [&[f32]; 3]) -> Triple<S> {
        let bounds = [0.0, BRIGHTEST];
        self.of_samples::<S>([
            round_to_shorts(simd, red, 255.0, bounds),
            round_to_shorts(simd, green, 255.0, bounds),
            round_to_shorts(simd, blue, 255.0, bounds),
        ])
    }

    #[inline(always)]
    pub fn of_lab<S: Simd>(self, simd: S, [l, a, b]: [&[f32]; 3]) -> Triple<S> {
        let bounds = [-STRONGEST_CHROMA, STRONGEST_CHROMA];
        self.levels::<S>([
            round_to_shorts(simd, l, LIGHTNESS_LEVELS, bounds),
            round_to_shorts(simd, a, CHROMA_UNIT, bounds),
            round_to_shorts(simd, b, CHROMA_UNIT, bounds),
        ])
    }

    #[inline(always)]
    fn levels<S: Simd>(self, [lightness, a, b]: Triple<S>) -> Triple<S> {
        [lightness - 128, compress::<S>(a - self.cast[0]), compress::<S>(b - self.cast[1])]
    }
}

#[inline(always)]
fn weighted<S: Simd>([red, green, blue]: Triple<S>, weights: [i16; 3]) -> Shorts<S> {
    red * weights[0] + green * weights[1] + blue * weights[2]
}

#[inline(always)]
fn compress<S: Simd>(chroma: Shorts<S>) -> Shorts<S> {
    let [near, far] = CHROMA_KNEES.map(|level| 16 * level);
    let (near, far) = (chroma.max(-near).min(near), chroma.max(-far).min(far));
    (((chroma + far) >> 1) + far + near + near + 32) >> 6
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    fn levels(colour: [f32; 3], cast: [f32; 2]) -> [i16; 3] {
        fn first_lanes<S: Simd>(simd: S, colour: [f32; 3], code: Opponents) -> [i16; 3] {
            let [red, green, blue] = colour.map(|value| [value; 32]);
            code.of_srgb(simd, [&red, &green, &blue]).map(|levels| {
                let mut first = [0];
                crate::simd::store_offset::<S>(levels, &mut first);
                first[0].into()
            })
        }
        dispatch!(Level::baseline(), simd => first_lanes(simd, colour, Opponents::new(cast)))
    }

    #[test]
    fn greys_are_neutral_and_rise_to_level_200_and_beyond() {
        let greys: [_; 320] =
            core::array::from_fn(|grey| levels([grey as f32 / 255.0; 3], [0.0; 2]));
        assert!(greys.is_sorted() && greys.iter().all(|grey| grey[1..] == [128; 2]));
        assert_eq!([greys[0][0], greys[255][0], greys[319][0]], [0, 200, 240]);
    }

    #[test]
    fn nothing_overflows_at_the_corners_of_the_cube_under_any_cast() {
        let corner = |bits: usize| [1, 2, 4].map(|bit| if bits & bit != 0 { 1.25 } else { 0.0 });
        for (colour, cast) in (0..64).map(|bits| (corner(bits), chroma_of(corner(bits >> 3)))) {
            let [_, a, b] = levels(colour, cast);
            for ((level, own), cast) in [a, b].into_iter().zip(chroma_of(colour)).zip(cast) {
                assert!((own - cast).abs() < 1.0 || (level > 128) == (own > cast));
            }
        }
    }
}
