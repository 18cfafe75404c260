//! What a merge of two regions costs. The merge itself only orders and joins.

use crate::floats::{smaller, sqrt};
use crate::image::Raster;
use fearless_simd::Simd;

/// Two neighbouring regions.
pub(crate) struct Neighbours {
    pub regions: [u32; 2],
    pub areas: [f32; 2],
    /// Between their means, in feature levels.
    pub distance: f32,
    /// Those of their [`Border`](super::Border).
    pub length: f32,
    pub evidence: f32,
}

/// Prices merges, and follows them.
pub(crate) trait MergePolicy {
    /// Merging starts, toward regions of this mean area.
    fn start(&mut self, mean_area: f32);

    /// Costs from 2^-8 to 2^56 are ordered to within a quarter of an octave.
    fn cost<S: Simd>(&self, simd: S, pair: &Neighbours) -> f32;

    /// The second region joins the first. The areas are those before that.
    #[inline(always)]
    fn merged(&mut self, _regions: [u32; 2], _areas: [u32; 2]) {}

    /// Gives each of the `survivors`, a region's number and area, its own label from 0.
    fn choose_labels(
        &mut self,
        survivors: impl Iterator<Item = (usize, u32)> + Clone,
        labels: &mut [u32],
    ) {
        survivors.zip(0..).for_each(|((region, _), label)| labels[region] = label);
    }
}

/// Regions stay under this multiple of the final mean area while any other merge is left. A
/// higher cap spends more regions on detail, and leaves them less even.
const LARGEST: f32 = 2.9;
/// Puts a merge that passes the cap after all others, and the smallest of those first.
const TOO_LARGE: f32 = (1_u64 << 48) as f32;

/// Relaxation shrinks small regions, so the merge aims at this multiple of the least area. Fitted.
const FLOOR_MARGIN: f32 = 1.35;
/// An edge map holds their borders in place. Fitted.
const GUIDED_FLOOR_MARGIN: f32 = 1.1;
/// The factor on the cost of a merge that ends such a region. A region that stands out enough to
/// resist even that is better grown to the least area afterward. Fitted.
const SMALL_DISCOUNT: f32 = 0.1;

/// Added to the distance between two means, so that equal colours alone make no merge free. Fitted.
const COLOUR_FLOOR: f32 = 8.0;
/// Added to the mean contrast along a border, for the same reason. Fitted.
const CONTRAST_FLOOR: f32 = 10.0;
/// The floor of the distance with an edge map, which deserves more trust than colour. Fitted.
const GUIDED_COLOUR_FLOOR: f32 = 15.0;
/// Added to the mean boundary probability along a border, out of 255. Fitted.
const PROBABILITY_FLOOR: f32 = 2.0;

/// An edge map is a few pixels thick, and so cuts specks out of flat areas. A region is one if it
/// has under this share of the mean area, and is within this distance of its neighbour.
const SPECK_SHARE: f32 = 0.25;
const SPECK_DISTANCE: f32 = 0.5;
/// The factor on a speck's cost, which puts it ahead of any real boundary.
const SPECK_DISCOUNT: f32 = 1.0 / 64.0;

/// The policy for superpixels. As in Ward's method, the cost grows with the two areas and the
/// distance between the means. It also grows with the evidence for a boundary, and falls with the
/// length of the border, which keeps regions round.
#[derive(Clone, Copy)]
pub(crate) struct EvenAreas {
    /// How much the picture counts. It also brings many channels to the scale of a few.
    gain: f32,
    /// Those of the colour and of the evidence.
    floors: (f32, f32),
    has_edges: bool,
    /// The least area that is wanted, as a share of the final mean.
    floor_share: f32,
    smallest: f32,
    largest: f32,
    speck: f32,
    /// One over the final mean area.
    area_gain: f32,
}

impl EvenAreas {
    /// A `sensitivity` under 1 lets size and shape count for more against the picture.
    /// Regions under `floor_share` of the final mean area merge early.
    pub fn new(raster: &Raster<'_>, sensitivity: f32, floor_share: f32) -> Self {
        let share = 4.0 / raster.features.channels.max(4) as f32;
        let (gain, has_edges) = (sensitivity * libm::sqrtf(share), raster.edges.is_some());
        Self {
            floors: if has_edges {
                (GUIDED_COLOUR_FLOOR, PROBABILITY_FLOOR)
            } else {
                (COLOUR_FLOOR, CONTRAST_FLOOR)
            },
            gain,
            has_edges,
            floor_share,
            smallest: 0.0,
            largest: 0.0,
            speck: 0.0,
            area_gain: 0.0,
        }
    }

    /// The cost with a `weight` on it, which does not lift the cap on areas.
    #[inline(always)]
    pub fn weighted_cost<S: Simd>(&self, simd: S, pair: &Neighbours, weight: f32) -> f32 {
        let Neighbours { areas: [first, second], distance, length, .. } = *pair;
        let (colour_floor, evidence_floor) = self.floors;
        let colour = distance * self.gain + colour_floor;
        let evidence = pair.evidence * self.gain + evidence_floor * length;
        let area = first + second;
        let cost = first * second * self.area_gain * colour * evidence
            / (area * length * sqrt(simd, length));
        let is_speck = self.has_edges
            && distance < SPECK_DISTANCE
            && (first < self.speck || second < self.speck);
        let cost = if is_speck { cost * SPECK_DISCOUNT } else { cost };
        let cost =
            if smaller(first, second) < self.smallest { cost * SMALL_DISCOUNT } else { cost };
        if area > self.largest {
            TOO_LARGE / LARGEST * self.area_gain * area
        } else {
            cost * weight
        }
    }
}

impl MergePolicy for EvenAreas {
    fn start(&mut self, mean_area: f32) {
        self.largest = LARGEST * mean_area;
        let margin = if self.has_edges { GUIDED_FLOOR_MARGIN } else { FLOOR_MARGIN };
        self.smallest = margin * self.floor_share * mean_area;
        self.speck = SPECK_SHARE * mean_area;
        self.area_gain = 1.0 / mean_area;
    }

    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, pair: &Neighbours) -> f32 {
        self.weighted_cost(simd, pair, 1.0)
    }
}
