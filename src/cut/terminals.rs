//! Places the pairs of terminals on the contour: section 3.1.

use super::contour::Contour;
use super::grid::Grid;
use super::segment::Segment;

/// The pairs that are solved at once, one in each lane of a vector.
pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f32; LANES];

/// Two different places on the contour.
pub(super) type Pair = [usize; 2];

pub(super) struct Terminals {
    farthest: Pair,
    places: u64,
    key: u64,
}

impl Terminals {
    /// The draws depend on the seed and the segment, not on the order of the splits.
    pub fn new(grid: &Grid<'_>, contour: &Contour<'_>, seed: u32, segment: &Segment<'_>) -> Self {
        let identity = u64::from(segment.runs()[0].start) << 32 | segment.area() as u64;
        let key = mix(mix(seed.into()) ^ identity);
        Self { farthest: farthest(grid, contour), places: contour.length as u64, key }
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
fn farthest(grid: &Grid<'_>, contour: &Contour<'_>) -> Pair {
    let point = |place: usize| grid.point(contour.node(place));
    let corners = || {
        let beside = |place: usize| {
            contour.node(place - 1)
                + contour.node(if place + 1 == contour.length { 0 } else { place + 1 })
        };
        (0..contour.length)
            .filter(move |&place| place == 0 || beside(place) != 2 * contour.node(place))
    };
    let reach = |from: usize| {
        let origin = point(from);
        let lengths = corners().map(|to| (squared_distance(origin, point(to)), [from, to]));
        lengths.fold((0.0, [0, 1]), |best, next| if next.0 > best.0 { next } else { best })
    };
    let (diameter, [a, b]) = reach(reach(0).1[1]);
    let centre = [0, 1].map(|axis| (point(a)[axis] + point(b)[axis]) / 2.0);
    let outside =
        corners().filter(|&place| 4.0 * squared_distance(centre, point(place)) > diameter);
    outside
        .map(reach)
        .fold((diameter, [a, b]), |best, next| if next.0 > best.0 { next } else { best })
        .1
}
