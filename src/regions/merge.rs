//! Merges neighbouring regions, cheapest first.
//!
//! Each round sorts the borders into buckets by cost and merges a sixth of the regions. That
//! follows the greedy order closely, needs no heap, and takes linear time in all.

use super::pair_table::PairTable;
use super::{Border, RegionGraph};
use crate::error::Result;
use crate::floats::sqrt;
use crate::image::Raster;
use crate::parallel::Runner;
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

fn bucket(cost: f32) -> usize {
    (cost.to_bits().saturating_sub((1.0_f32 / 256.0).to_bits()) >> 21).min(BUCKETS as u32 - 1)
        as usize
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
    /// `priced` borders have their cost.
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
        for index in priced..self.used {
            let border = &self.borders[index];
            self.borders[index].cost = self.price(simd, rules, border.regions, border);
        }
        let (candidates, limit) = self.sort_cheapest(quota.saturating_mul(reach));
        self.changed[..self.numbered].fill(0);
        let mut done = 0;
        for turn in 0..candidates {
            if done == quota {
                break;
            }
            let border = self.borders[self.slots[turn] as usize];
            let [a, b] = [self.find(border.regions[0]), self.find(border.regions[1])];
            if a == b {
                continue;
            }
            // A border whose regions have grown dearer waits for the next round.
            let stale = self.changed[a as usize] | self.changed[b as usize] != 0;
            let cost = if stale { self.price(simd, rules, [a, b], &border) } else { border.cost };
            if bucket(cost) > if reach > 2 { limit } else { bucket(border.cost) } {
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
    fn sort_cheapest(&mut self, wanted: usize) -> (usize, usize) {
        let borders = &self.borders[..self.used];
        let mut starts = [0_u32; BUCKETS];
        borders.iter().for_each(|border| starts[bucket(border.cost)] += 1);
        let (mut total, mut limit) = (0, 0);
        for (index, start) in starts.iter_mut().enumerate() {
            if (total as usize) < wanted {
                (*start, total, limit) = (total, total + *start, index);
            }
        }
        let (sorted, cheap) = self.slots.split_at_mut(total as usize);
        let mut found = 0;
        for (index, border) in (0..).zip(borders) {
            cheap[found] = index;
            found += usize::from(bucket(border.cost) <= limit);
        }
        for &index in &cheap[..found] {
            let start = &mut starts[bucket(borders[index as usize].cost)];
            sorted[*start as usize] = index;
            *start += 1;
        }
        (found, limit)
    }

    /// Sums the borders of regions that have merged, and moves them after the unchanged ones,
    /// whose number it returns.
    fn rejoin_borders(&mut self) -> usize {
        for region in 0..self.numbered {
            self.parents[region] = self.parents[self.parents[region] as usize];
        }
        let borders = &mut self.borders[..self.used];
        let mut unchanged = 0;
        for index in 0..borders.len() {
            let [a, b] = borders[index].regions;
            borders.swap(unchanged, index);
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
