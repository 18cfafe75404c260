//! Colour spaces: YUV to sRGB, sRGB to CIELAB (D65), and CIELAB to feature bytes.
//!
//! Only plain float arithmetic is used, which rounds alike everywhere.

use super::opponents::Triple;
use crate::floats::ROUNDER;
use crate::simd::{clamp_floats, round_to_shorts};
use fearless_simd::prelude::*;

/// How colour is packed into three bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ColourCode {
    /// A lightness and two opponent colours; see [`super::opponents`].
    Opponents,
    /// True CIELAB, whose distances the ERGC paper uses.
    Lab,
}

/// The levels for each unit of CIELAB: the finest step that holds all of sRGB.
pub(crate) const LAB_LEVELS: f32 = 1.18;

/// CIELAB as levels less 128.
#[inline(always)]
pub(super) fn lab_levels<S: Simd>(simd: S, [l, a, b]: [&[f32]; 3]) -> Triple<S> {
    let bounds = [-256.0, 256.0];
    [
        round_to_shorts(simd, l, LAB_LEVELS, bounds) - 128,
        round_to_shorts(simd, a, LAB_LEVELS, bounds),
        round_to_shorts(simd, b, LAB_LEVELS, bounds),
    ]
}

/// A vector for each of three coordinates.
pub(super) type Colour<S> = [<S as Simd>::f32s; 3];

/// From whole 16-bit pixels to sRGB.
#[inline(always)]
pub(super) fn rgb565_to_srgb<S: Simd>(pixel: S::f32s) -> Colour<S> {
    let bits = (pixel + ROUNDER).to_bits().cast_signed();
    let red = (bits >> 11) & 31;
    let green = (bits >> 5) & 63;
    let blue = bits & 31;
    let (red, green, blue): (S::f32s, S::f32s, S::f32s) =
        (red.to_float(), green.to_float(), blue.to_float());
    [red * (1.0 / 31.0), green * (1.0 / 63.0), blue * (1.0 / 31.0)]
}

/// From BT.601, with luma from 0 to 1 and chroma within 0.5 of 0, to sRGB.
#[inline(always)]
pub(super) fn yuv_to_srgb<S: Simd>([y, u, v]: Colour<S>) -> Colour<S> {
    [y + v * 1.402, y - u * 0.344_136 - v * 0.714_136, y + u * 1.772]
}

/// From sRGB to XYZ relative to the white point. Values may pass white by a quarter, so that
/// highlights that a survey has missed still stand out.
#[inline(always)]
pub(super) fn srgb_to_xyz<S: Simd>([red, green, blue]: Colour<S>) -> Colour<S> {
    let red = linear::<S>(red);
    let green = linear::<S>(green);
    let blue = linear::<S>(blue);
    [
        red * 0.433_953 + green * 0.376_219 + blue * 0.189_828,
        red * 0.212_671 + green * 0.715_160 + blue * 0.072_169,
        red * 0.017_758 + green * 0.109_477 + blue * 0.872_765,
    ]
}

/// Together with [`srgb_to_xyz`], this is within 0.2 of exact CIELAB.
#[inline(always)]
pub(super) fn xyz_to_lab<S: Simd>([x, y, z]: Colour<S>) -> Colour<S> {
    let (x, y, z) = (response::<S>(x), response::<S>(y), response::<S>(z));
    [y * 116.0 - 16.0, (x - y) * 500.0, (y - z) * 200.0]
}

/// Undoes sRGB's gamma, by a polynomial fitted for the least error in L.
#[inline(always)]
fn linear<S: Simd>(encoded: S::f32s) -> S::f32s {
    let v = clamp_floats::<S>(encoded, 0.0, 1.25);
    let curve = (((v * -0.118_256_24 + 0.528_505_4) * v + 0.559_820_1) * v + 0.028_356_517) * v
        + 0.001_055_179;
    v.simd_gt(0.040_45).select(curve, v * (1.0 / 12.92))
}

/// CIELAB's cube root, with its linear toe.
#[inline(always)]
fn response<S: Simd>(light: S::f32s) -> S::f32s {
    // Thirding the exponent bits gives the inverse cube root to 4%; a quadratic corrects it.
    let third = (light.to_bits() >> 16) * 21_845;
    let guess = S::f32s::from_bits(S::u32s::splat(light.token(), 0x54a2_3000) - third);
    let root = light * guess * guess;
    let error = root * guess;
    let root = root * ((error * 0.550_676_95 - 1.772_101_4) * error + 2.221_441_5);
    light.simd_gt(0.008_856).select(root, light * 7.787 + 16.0 / 116.0)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, prelude::*};

    fn srgb_to_lab(rgb: [f32; 3]) -> [f32; 3] {
        fn first_lanes<S: Simd>(simd: S, rgb: [f32; 3]) -> [f32; 3] {
            super::xyz_to_lab::<S>(super::srgb_to_xyz::<S>(
                rgb.map(|value| S::f32s::splat(simd, value)),
            ))
            .map(|lanes| lanes[0])
        }
        dispatch!(Level::baseline(), simd => first_lanes(simd, rgb))
    }

    fn assert_close(found: [f32; 3], expected: [f64; 3]) {
        let close = found.iter().zip(expected).all(|(&a, b)| (f64::from(a) - b).abs() < 0.2);
        assert!(close, "{found:?} is not {expected:?}");
    }

    #[test]
    fn primaries_have_their_published_values() {
        assert_close(srgb_to_lab([0.0, 0.0, 0.0]), [0.0, 0.0, 0.0]);
        assert_close(srgb_to_lab([1.0, 1.0, 1.0]), [100.0, 0.0, 0.0]);
        assert_close(srgb_to_lab([1.0, 0.0, 0.0]), [53.24, 80.09, 67.20]);
        assert_close(srgb_to_lab([0.0, 1.0, 0.0]), [87.73, -86.18, 83.18]);
        assert_close(srgb_to_lab([0.0, 0.0, 1.0]), [32.30, 79.19, -107.86]);
        assert_close(srgb_to_lab([1.0, 1.0, 0.0]), [97.14, -21.55, 94.48]);
        assert_close(srgb_to_lab([128.0 / 255.0; 3]), [53.59, 0.0, 0.0]);
    }

    #[test]
    fn the_colour_cube_follows_the_definition() {
        let decode = |v: f64| if v > 0.04045 { ((v + 0.055) / 1.055).powf(2.4) } else { v / 12.92 };
        let f = |t: f64| {
            if t > 216.0 / 24389.0 { t.cbrt() } else { (24389.0 / 27.0 * t + 16.0) / 116.0 }
        };
        for index in 0..52 * 52 * 52 {
            let rgb =
                [index % 52, index / 52 % 52, index / 52 / 52].map(|step| f64::from(step) / 51.0);
            let [r, g, b] = rgb.map(decode);
            let x = f((0.412_456_4 * r + 0.357_576_1 * g + 0.180_437_5 * b) / 0.950_47);
            let y = f(0.212_672_9 * r + 0.715_152_2 * g + 0.072_175 * b);
            let z = f((0.019_333_9 * r + 0.119_192 * g + 0.950_304_1 * b) / 1.088_83);
            let expected = [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)];
            assert_close(srgb_to_lab(rgb.map(|v| v as f32)), expected);
        }
    }
}
