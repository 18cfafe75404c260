//! Reads the colour of a row's pixels, whatever its encoding.

use super::format::{Chroma, Encoding, YuvRange};
use super::lab::{Colour, rgb565_to_srgb, srgb_to_xyz, xyz_to_lab, yuv_to_srgb};
use super::{Affine, Image, Line, Sample, Strides, View};
use crate::simd::{apart, float_lanes, load_floats, store_floats};
use fearless_simd::prelude::*;

/// Some pixels' three coordinates.
pub(super) type Coordinates<'a> = [&'a mut [f32]; 3];

/// The maps that bring an encoding's three coordinates to their standard ranges. RGB that is
/// scaled by its values has none.
pub(super) fn standard_maps(image: &Image<'_>) -> Option<[Affine; 3]> {
    let map = |low: f64, gain: f64| Affine { low, gain };
    let is_bytes = image.samples.sample == Sample::U8 || !cfg!(feature = "formats");
    match (image.format.encoding(), image.range.filter(|_| cfg!(feature = "formats"))) {
        (Encoding::Plain, _) => None,
        (Encoding::Rgb(_), Some(range)) => Some([Affine::stretching(range, 1.0); 3]),
        (Encoding::Rgb(_), None) => is_bytes.then_some([map(0.0, 1.0 / 255.0); 3]),
        (Encoding::Rgb565, _) => Some([Affine::IDENTITY; 3]),
        (Encoding::Lab, _) if is_bytes => {
            Some([map(0.0, 1.0 / 2.55), map(128.0, 1.0), map(128.0, 1.0)])
        }
        (Encoding::Lab, _) => Some([Affine::IDENTITY; 3]),
        (Encoding::Yuv(_, range), _) => {
            let [luma, chroma] = match range {
                YuvRange::Video => [map(16.0, 1.0 / 219.0), map(128.0, 1.0 / 224.0)],
                YuvRange::WideVideo => {
                    [map(4096.0, 1.0 / (219.0 * 256.0)), map(32768.0, 1.0 / (224.0 * 256.0))]
                }
                YuvRange::Full => [map(0.0, 1.0 / 255.0), map(128.0, 1.0 / 255.0)],
            };
            Some([luma, chroma, chroma])
        }
    }
}

/// Reads `length` pixels from `[x, y, z]` on, where x is even, as sRGB or as CIELAB if they are
/// that. The arrays have room up to a whole vector.
#[inline(always)]
pub(super) fn read_colours<S: Simd>(
    simd: S,
    image: &Image<'_>,
    [x, y, z]: [usize; 3],
    maps: &[Affine; 3],
    length: usize,
    colours: &mut Coordinates<'_>,
) {
    apart(
        simd,
        #[inline(always)]
        || {
            for (coordinate, (values, &map)) in colours.iter_mut().zip(maps).enumerate() {
                line(image, [y, z], coordinate).read(simd, x, map, &mut values[..length]);
            }
            match image.format.encoding() {
                Encoding::Rgb565 => map_colours(
                    simd,
                    colours,
                    length,
                    #[inline(always)]
                    |[pixel, ..]| rgb565_to_srgb::<S>(pixel),
                ),
                Encoding::Yuv(..) if cfg!(feature = "formats") => map_colours(
                    simd,
                    colours,
                    length,
                    #[inline(always)]
                    |yuv| yuv_to_srgb::<S>(yuv),
                ),
                Encoding::Plain | Encoding::Rgb(_) | Encoding::Lab | Encoding::Yuv(..) => {}
            }
        },
    );
}

/// Converts the first `length` colours, and stale ones up to a whole vector. Two short passes keep
/// more vectors in flight than one long chain would.
#[inline(always)]
pub(super) fn srgb_to_lab<S: Simd>(simd: S, colours: &mut Coordinates<'_>, length: usize) {
    apart(
        simd,
        #[inline(always)]
        || {
            map_colours(
                simd,
                colours,
                length,
                #[inline(always)]
                |rgb| srgb_to_xyz::<S>(rgb),
            );
            map_colours(
                simd,
                colours,
                length,
                #[inline(always)]
                |xyz| xyz_to_lab::<S>(xyz),
            );
        },
    );
}

/// The line that holds the first, second or third coordinate of the colour.
#[inline(always)]
fn line<'a>(image: &Image<'a>, at: [usize; 2], coordinate: usize) -> Line<'a> {
    let Image { shape, format, samples, chroma, .. } = image;
    let whole = |channel| Line::new(samples, shape.width, at, channel);
    let layout = match format.encoding() {
        Encoding::Rgb(order) => return whole(order[coordinate]),
        Encoding::Plain | Encoding::Lab => return whole(coordinate),
        Encoding::Yuv(layout, _) if cfg!(feature = "formats") => layout,
        Encoding::Rgb565 | Encoding::Yuv(..) => return whole(0),
    };
    let is_v = usize::from(coordinate == 2);
    let (view, y, channel) = match layout {
        Chroma::Packed { luma } if coordinate == 0 => return whole(luma),
        Chroma::Pairs { .. } | Chroma::Planes if coordinate == 0 => return whole(0),
        Chroma::Pairs { u } => (chroma[0], at[0] / 2, u ^ is_v),
        Chroma::Planes => (chroma[is_v], at[0] / 2, 0),
        Chroma::Packed { luma } => {
            let strides = Strides { x: samples.strides.x.wrapping_mul(2), ..samples.strides };
            let origin = samples.offset([is_v, 0, 0], 0);
            (View { origin, strides, ..*samples }, at[0], 1 - luma)
        }
    };
    Line::new(&view, shape.width.div_ceil(2), [y, at[1]], channel).doubled()
}

/// Maps the first `length` colours, and stale ones up to a whole vector.
#[inline(always)]
pub(super) fn map_colours<S: Simd>(
    simd: S,
    [a, b, c]: &mut Coordinates<'_>,
    length: usize,
    map: impl Fn(Colour<S>) -> Colour<S>,
) {
    let (lanes, length) = (float_lanes::<S>(), length.next_multiple_of(float_lanes::<S>()));
    let vectors = a[..length].chunks_exact_mut(lanes).zip(b[..length].chunks_exact_mut(lanes));
    for ((a, b), c) in vectors.zip(c[..length].chunks_exact_mut(lanes)) {
        let [first, second, third] =
            map([load_floats(simd, a), load_floats(simd, b), load_floats(simd, c)]);
        store_floats::<S>(first, a);
        store_floats::<S>(second, b);
        store_floats::<S>(third, c);
    }
}
