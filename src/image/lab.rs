//! Colour spaces: YUV to sRGB, sRGB to CIELAB (D65), and CIELAB to feature bytes.
//!
//! Only plain float arithmetic is used, which rounds alike everywhere and vectorises.

use crate::simd::{clamp, round_to_byte};

/// How CIELAB is packed into three bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LabCode {
    /// Levels for each unit of L.
    pub lightness: f32,
    /// Levels for each unit of a or b, near grey.
    chroma: f32,
    /// How fast that falls toward saturated colours.
    damping: f32,
}

impl LabCode {
    /// Counts a and b double near grey, and less where they are strong, as the eye does.
    pub(crate) const PERCEPTUAL: Self = Self { lightness: 2.0, chroma: 4.0, damping: 1.0 / 45.0 };
    /// True CIELAB distances, at the finest step that holds all of sRGB.
    pub(crate) const UNIFORM: Self = Self { lightness: 1.18, chroma: 1.18, damping: 0.0 };

    #[inline(always)]
    pub(super) fn pack(self, [l, a, b]: [f32; 3]) -> [u8; 3] {
        let chroma =
            |c: f32| round_to_byte(128.0 + c * self.chroma / (1.0 + c.abs() * self.damping));
        [round_to_byte(l * self.lightness), chroma(a), chroma(b)]
    }
}

/// From BT.601, with luma from 0 to 1 and chroma within 0.5 of 0, to sRGB.
#[inline(always)]
pub(super) fn yuv_to_srgb([y, u, v]: [f32; 3]) -> [f32; 3] {
    [y + 1.402 * v, y - 0.344_136 * u - 0.714_136 * v, y + 1.772 * u]
}

/// From sRGB, clamped to 0 to 1, to within 0.2 of exact CIELAB.
#[inline(always)]
pub(super) fn srgb_to_lab([red, green, blue]: [f32; 3]) -> [f32; 3] {
    let (red, green, blue) = (linear(red), linear(green), linear(blue));
    // The rows of the sRGB matrix, each divided by the white point's coordinate.
    let x = response(0.433_953 * red + 0.376_219 * green + 0.189_828 * blue);
    let y = response(0.212_671 * red + 0.715_160 * green + 0.072_169 * blue);
    let z = response(0.017_758 * red + 0.109_477 * green + 0.872_765 * blue);
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

/// Undoes sRGB's gamma, by a polynomial fitted for the least error in L.
#[inline(always)]
fn linear(encoded: f32) -> f32 {
    let v = clamp(encoded, 0.0, 1.0);
    let curve = 0.001_055_179
        + v * (0.028_356_517 + v * (0.559_820_1 + v * (0.528_505_4 - v * 0.118_256_24)));
    if v > 0.040_45 { curve } else { v * (1.0 / 12.92) }
}

/// CIELAB's cube root, with its linear toe.
#[inline(always)]
fn response(light: f32) -> f32 {
    // Thirding the exponent bits gives the inverse cube root to 4%; a quadratic corrects it.
    let guess = f32::from_bits(0x54a2_3000_u32.wrapping_sub((light.to_bits() >> 16) * 21_845));
    let root = light * guess * guess;
    let error = root * guess;
    let root = root * (2.221_441_5 + error * (-1.772_101_4 + error * 0.550_676_95));
    if light > 0.008_856 { root } else { 7.787 * light + 16.0 / 116.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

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
