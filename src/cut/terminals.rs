//! Places the pairs of terminals on the contour: section 3.1.

use super::contour::{Contour, Corner};
use super::segment::Segment;
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

/// The pairs that are solved at once, one in each lane of a vector.
pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f32; LANES];

/// Two different places on the contour.
pub(super) type Pair = [usize; 2];

/// For each pair, the places strictly between one of its ends and the other, clockwise.
#[derive(Clone, Copy)]
pub(super) struct Part<S: Simd>([i32x8<S>; 2]);

impl<S: Simd> Part<S> {
    #[inline(always)]
    pub fn new(simd: S, pairs: [Pair; LANES], from: usize) -> Self {
        let [from, to] = [from, 1 - from].map(|end| pairs.map(|pair| pair[end] as i32));
        Self([i32x8::simd_from(simd, from), i32x8::simd_from(simd, to)])
    }

    #[inline(always)]
    pub fn holds(self, place: usize) -> mask32x8<S> {
        let Self([from, to]) = self;
        let (after, before) = (from.simd_lt(place as i32), to.simd_gt(place as i32));
        (after & before) | ((after | before) & to.simd_lt(from))
    }

    /// Sets the lanes that hold a place to 0.
    #[inline(always)]
    pub fn clear(self, place: usize, lanes: &mut Lanes) {
        let simd = self.0[0].simd;
        *lanes = self
            .holds(place)
            .select(f32x8::splat(simd, 0.0), f32x8::simd_from(simd, *lanes))
            .into();
    }
}

pub(super) struct Terminals {
    farthest: Pair,
    places: u64,
    key: u64,
}

impl Terminals {
    /// The draws depend on the seed and the segment, not on the order of the splits.
    pub fn new(contour: &Contour<'_>, seed: u32, segment: &Segment<'_>) -> Self {
        let identity = u64::from(segment.runs()[0].start) << 32 | segment.area() as u64;
        let key = mix(mix(seed.into()) ^ identity);
        Self { farthest: farthest(contour.corners()), places: contour.length as u64, key }
    }

    /// The farthest pair first, and then random ones.
    pub fn pair(&self, index: usize) -> Pair {
        if index == 0 {
            return self.farthest;
        }
        let random = mix(self.key.wrapping_add(index as u64));
        let below = |bits: u64, bound: u64| ((bits & 0xffff_ffff) * bound) >> 32;
        // Terminals close together leave no room for a fair half between them.
        let nearest = self.places / 4;
        let first = below(random, self.places);
        let second = first + nearest + below(random >> 32, self.places + 1 - 2 * nearest);
        [first as usize, (second % self.places) as usize]
    }
}

/// The output function of SplitMix64.
fn mix(state: u64) -> u64 {
    let value = state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

fn squared_distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

/// Going twice to the farthest place gives a long pair. A longer one must have an end outside
/// the circle that has this one as its diameter, and few corners are.
fn farthest(corners: &[Corner]) -> Pair {
    let reach = |from: usize| {
        // Floats that are not negative are ordered as their bits.
        let key = |(to, corner): (u32, &Corner)| {
            u64::from(squared_distance(corners[from].point, corner.point).to_bits()) << 32
                | u64::from(!to)
        };
        let best = (0..).zip(corners).map(key).max().unwrap_or(0);
        (f32::from_bits((best >> 32) as u32), [from, !(best as u32) as usize])
    };
    let (diameter, ends) = reach(reach(0).1[1]);
    let centre =
        [0, 1].map(|axis| (corners[ends[0]].point[axis] + corners[ends[1]].point[axis]) / 2.0);
    let outside = (0..corners.len())
        .filter(|&corner| 4.0 * squared_distance(centre, corners[corner].point) > diameter);
    let longer = |best: (f32, _), next: (f32, _)| if next.0 > best.0 { next } else { best };
    outside.map(reach).fold((diameter, ends), longer).1.map(|end| corners[end].place as usize)
}
