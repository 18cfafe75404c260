//! Merges neighbouring regions, cheapest first.
//!
//! Each round sorts the borders into buckets by cost and merges a sixth of the regions. That
//! follows the greedy order closely, needs no heap, and takes linear time in all.

use super::pair_table::PairTable;
use super::scan::Bits;
use super::{Border, RegionGraph};
use crate::error::Result;
use crate::floats::sqrt;
use crate::image::Raster;
use crate::parallel::Runner;
use crate::simd::{Lanes, apart, load_clipped};
use fearless_simd::{dispatch, prelude::*};

/// Regions stay under this multiple of the final mean area while any other merge is left.
const LARGEST: f32 = 2.9;
/// A round merges one region in so many.
const ROUND_SHARE: usize = 6;
/// What is added to the difference in colour, and to the mean evidence for a boundary, so that
/// neither alone makes a merge free. The evidence is contrast, or with edges a chance out of 255.
const FLOORS: [f32; 2] = [8.0, 10.0];
const GUIDED_FLOORS: [f32; 2] = [15.0, 2.0];

/// Four for each octave of cost, from 2^-8.
const BUCKETS: usize = 256;
/// Puts a merge that is too large after all others, and the smallest of those first.
const TOO_LARGE: f32 = (1_u64 << 48) as f32;

/// The cost of merging two regions: it grows with their size, their difference in colour and the
/// evidence for a boundary between them, and falls with the length of their border.
#[derive(Clone, Copy)]
pub(crate) struct MergeCost {
    /// How much the picture counts. It also brings many channels to the scale of a few.
    gain: f32,
    guided: bool,
}

impl MergeCost {
    /// A `sensitivity` under 1 lets size and shape count for more against the picture.
    pub fn new(raster: &Raster<'_>, sensitivity: f32) -> Self {
        let share = 4.0 / raster.features.channels.max(4) as f32;
        Self { gain: sensitivity * libm::sqrtf(share), guided: raster.edges.is_some() }
    }
}

#[inline(always)]
fn bucket(cost: f32) -> u8 {
    (cost.to_bits().saturating_sub((1.0_f32 / 256.0).to_bits()) >> 21).min(BUCKETS as u32 - 1) as u8
}

/// What stays the same through the rounds.
struct Rules {
    cost: MergeCost,
    largest: f32,
    speck: f32,
    /// One over the final mean area.
    area_gain: f32,
}

impl RegionGraph<'_> {
    /// Merges down to `target` regions, or until no border is left. Each merge is reported with
    /// the region that stays and the one that joins it.
    #[inline(never)]
    pub fn merge(
        &mut self,
        target: usize,
        cost: MergeCost,
        runner: &Runner<'_>,
        merged: &mut dyn FnMut([u32; 2]),
    ) -> Result<()> {
        let left = (0..self.numbered).filter(|&region| self.parents[region] as usize == region);
        let mean = left.map(|region| self.means.areas[region]).sum::<u32>() as f32 / target as f32;
        let rules =
            Rules { cost, largest: LARGEST * mean, speck: 0.25 * mean, area_gain: 1.0 / mean };
        let (before, mut priced, mut reach) = (self.count, 0, 2);
        while self.count > target && self.used > 0 {
            runner.report((before - self.count) as f32 / (before - target) as f32)?;
            let quota = (self.count - target).min(self.count.div_ceil(ROUND_SHARE));
            let done = dispatch!(runner.level, simd => self.round(simd, &rules, priced, quota, reach, merged));
            priced = self.rejoin_borders();
            // Where cheap borders keep spoiling each other, look further, to stay linear.
            reach = if 4 * done < quota { (2 * reach).min(self.used + 3) } else { 2 };
        }
        Ok(())
    }

    #[inline(always)]
    fn price<S: Simd>(&self, simd: S, rules: &Rules, [a, b]: [u32; 2], border: &Border) -> f32 {
        let first = self.means.areas[a as usize] as i32 as f32;
        let second = self.means.areas[b as usize] as i32 as f32;
        let distance = sqrt(simd, self.means.squared_distance(simd, a as usize, b as usize));
        let MergeCost { gain, guided } = rules.cost;
        let [colour_floor, evidence_floor] = if guided { GUIDED_FLOORS } else { FLOORS };
        let colour = distance * gain + colour_floor;
        let evidence = border.evidence * gain + evidence_floor * border.length;
        let (area, length) = (first + second, border.length);
        let cost = first * second * rules.area_gain * colour * evidence
            / (area * length * sqrt(simd, length));
        // A small region that looks just like its neighbour goes first, whatever the edges say.
        let speck = guided && distance < 0.5 && (first < rules.speck || second < rules.speck);
        let cost = if speck { cost * (1.0 / 64.0) } else { cost };
        let cost = if self.is_tracking() { cost * self.kinship(a, b) } else { cost };
        if area > rules.largest { TOO_LARGE * area / rules.largest } else { cost }
    }

    /// Makes up to `quota` merges among the `quota * reach` cheapest, and says how many. The first
    /// `priced` borders have their bucket.
    #[inline(always)]
    fn round<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        priced: usize,
        quota: usize,
        reach: usize,
        merged: &mut dyn FnMut([u32; 2]),
    ) -> usize {
        apart(
            simd,
            #[inline(always)]
            || {
                let buckets = core::mem::take(&mut self.buckets);
                for (slot, border) in
                    buckets[priced..].iter_mut().zip(&self.borders[priced..self.used])
                {
                    *slot = bucket(self.price(simd, rules, border.regions, border));
                }
                self.buckets = buckets;
            },
        );
        let (candidates, limit) = self.sort_cheapest(simd, quota.saturating_mul(reach));
        self.changed[..self.numbered].fill(0);
        let mut done = 0;
        for turn in 0..candidates {
            if done == quota {
                break;
            }
            let index = self.slots[turn] as usize;
            let border = self.borders[index];
            let [a, b] = [self.find(border.regions[0]), self.find(border.regions[1])];
            if a == b {
                continue;
            }
            // A border whose regions have grown dearer waits for the next round.
            let stale = self.changed[a as usize] | self.changed[b as usize] != 0;
            let dearest = if reach > 2 { limit } else { self.buckets[index] };
            if stale && bucket(self.price(simd, rules, [a, b], &border)) > dearest {
                continue;
            }
            let (kept, joined) = (a.min(b), a.max(b));
            self.parents[joined as usize] = kept;
            (self.changed[a as usize], self.changed[b as usize]) = (1, 1);
            if self.is_tracking() {
                self.pass_on_origin(kept, joined);
            }
            self.means.join(kept as usize, joined as usize);
            merged([kept, joined]);
            done += 1;
        }
        self.count -= done;
        done
    }

    /// Lists in `slots` the borders in the cheapest buckets that hold `wanted` of them, in order.
    /// Returns their number and the last bucket.
    #[inline(always)]
    fn sort_cheapest<S: Simd>(&mut self, simd: S, wanted: usize) -> (usize, u8) {
        let buckets = &self.buckets[..self.used];
        let mut starts = [0_u32; BUCKETS];
        buckets.iter().for_each(|&bucket| starts[usize::from(bucket)] += 1);
        let (mut total, mut limit) = (0, 0);
        for (bucket, start) in (0..=u8::MAX).zip(&mut starts) {
            (*start, total, limit) = (total, total + *start, bucket);
            if total as usize >= wanted {
                break;
            }
        }
        for first in (0..buckets.len()).step_by(Lanes::<S>::LEN) {
            let cheap = load_clipped(simd, &buckets[first..]).simd_le(limit).to_bitmask();
            for index in Bits(cheap).map(|bit| first + bit) {
                let Some(&bucket) = buckets.get(index) else { break };
                let start = &mut starts[usize::from(bucket)];
                self.slots[*start as usize] = index as u32;
                *start += 1;
            }
        }
        (total as usize, limit)
    }

    /// Sums the borders of regions that have merged, and moves them after the unchanged ones,
    /// whose number it returns.
    fn rejoin_borders(&mut self) -> usize {
        for region in 0..self.numbered {
            self.parents[region] = self.parents[self.parents[region] as usize];
        }
        let (borders, buckets) = (&mut self.borders[..self.used], &mut self.buckets[..self.used]);
        let mut unchanged = 0;
        for index in 0..borders.len() {
            let [a, b] = borders[index].regions;
            borders.swap(unchanged, index);
            buckets[unchanged] = buckets[index];
            unchanged += usize::from(self.changed[a as usize] | self.changed[b as usize] == 0);
        }
        let mut table = PairTable::new(&mut borders[unchanged..], self.slots);
        for index in 0..table.pairs.len() {
            let border = table.pairs[index];
            let [a, b] = border.regions.map(|region| self.parents[region as usize]);
            if a != b {
                table.add([a, b], &border);
            }
        }
        self.used = unchanged + table.used;
        unchanged
    }
}
