//! Merges neighbouring regions, cheapest first, at the costs that a [`MergePolicy`] sets.
//!
//! Greedy agglomeration usually keeps a heap of borders and a list of neighbours for each region,
//! and updates both after every merge. This works in rounds instead, and each round merges a quarter
//! of the regions:
//!
//! 1. Price the borders that the last round changed, and keep only each cost's bucket: a byte of
//!    its logarithm.
//! 2. Counting-sort the cheapest buckets, until they hold twice as many borders as merges are due.
//! 3. Go through those in order, and merge. A border beside a region that has just grown is priced
//!    again, and waits for the next round if its bucket has risen.
//! 4. Sum the borders that now join the same two regions, through a hash table.
//!
//! The order is close to the greedy one. The regions fall geometrically from round to round, so the
//! time is linear in the borders. It is fast because every step is a loop over a flat array.

use super::{RegionGraph, survivors};
use crate::error::Result;
use crate::floats::sqrt;
use crate::image::Raster;
use crate::parallel::Runner;
use crate::regions::pair_table::PairTable;
use crate::regions::scan::Bits;
use crate::regions::{Border, MergePolicy, Neighbours};
use crate::simd::{Lanes, apart, load_clipped};
use fearless_simd::{dispatch, prelude::*};

/// A round merges one region in so many. More rounds follow the greedy order more closely.
const ROUND_SHARE: usize = 4;
/// The candidates that a round normally tries for each merge that is due.
const USUAL_TRIES: usize = 2;
/// Four for each octave of cost, from 2^-8.
const BUCKETS: usize = 256;

#[inline(always)]
fn bucket(cost: f32) -> u8 {
    (cost.to_bits().saturating_sub((1.0_f32 / 256.0).to_bits()) >> 21).min(BUCKETS as u32 - 1) as u8
}

#[derive(Clone, Copy)]
struct Round {
    /// The borders at the start of the list whose buckets still hold.
    priced: usize,
    /// The merges that are due.
    quota: usize,
    /// The candidates for each of them.
    tries: usize,
}

impl RegionGraph<'_> {
    /// Merges down to `target` regions, or until no border is left.
    #[inline(never)]
    pub fn merge(
        &mut self,
        target: usize,
        policy: &mut impl MergePolicy,
        runner: &Runner<'_>,
    ) -> Result<()> {
        self.merge_noting(target, policy, runner, |_, _| {})
    }

    /// Likewise. Before each merge `note` may ask for the pair, whose second region joins the first.
    #[inline(always)]
    pub fn merge_noting<P: MergePolicy>(
        &mut self,
        target: usize,
        policy: &mut P,
        runner: &Runner<'_>,
        mut note: impl FnMut(&mut P, &dyn Fn() -> Neighbours),
    ) -> Result<()> {
        let left = survivors(&self.parents[..self.numbered], self.means.areas);
        policy.start(left.map(|(_, area)| area).sum::<u32>() as f32 / target as f32);
        self.sum_changed_borders();
        let (before, mut tries) = (self.count, USUAL_TRIES);
        while self.count > target {
            let priced = self.sum_changed_borders();
            if self.used == 0 {
                break;
            }
            runner.report((before - self.count) as f32 / (before - target) as f32)?;
            let quota = (self.count - target).min(self.count.div_ceil(ROUND_SHARE));
            let round = Round { priced, quota, tries };
            let done =
                dispatch!(runner.level, simd => self.run_round(simd, round, policy, &mut note));
            // If the cheap borders all meet at a few regions, one merge raises the cost of the
            // rest and a round does little. Trying more of them keeps the rounds few.
            tries = if 4 * done < quota { (2 * tries).min(self.used + 3) } else { USUAL_TRIES };
        }
        Ok(())
    }

    /// Merges the `regions` of a dense label map down to `target`, or to one for each piece of
    /// its mask if that is more.
    pub fn merge_labels(
        &mut self,
        labels: &mut [i32],
        [mut regions, target]: [usize; 2],
        raster: &Raster<'_>,
        policy: &mut impl MergePolicy,
        runner: &Runner<'_>,
    ) -> Result<()> {
        while regions > target {
            self.scan(labels, regions, raster, runner.level);
            if !self.has_borders() {
                break;
            }
            self.merge(target, policy, runner)?;
            self.relabel(labels, policy);
            regions = self.count;
        }
        Ok(())
    }

    /// The region that one has become part of.
    #[inline(always)]
    fn find(&mut self, mut region: u32) -> u32 {
        while self.parents[region as usize] != region {
            let grandparent = self.parents[self.parents[region as usize] as usize];
            (self.parents[region as usize], region) = (grandparent, grandparent);
        }
        region
    }

    /// The bucket of the cost of merging two regions across a border.
    #[inline(always)]
    fn price<S: Simd>(
        &self,
        simd: S,
        policy: &impl MergePolicy,
        regions: [u32; 2],
        border: &Border,
    ) -> u8 {
        bucket(policy.cost(simd, &self.neighbours(simd, regions, border)))
    }

    #[inline(always)]
    fn neighbours<S: Simd>(
        &self,
        simd: S,
        regions @ [a, b]: [u32; 2],
        &Border { length, evidence, .. }: &Border,
    ) -> Neighbours {
        let area = |region: u32| self.means.areas[region as usize] as i32 as f32;
        let areas = [area(a), area(b)];
        let distance = sqrt(simd, self.means.squared_distance(simd, a as usize, b as usize));
        Neighbours { regions, areas, distance, length, evidence }
    }

    /// Returns the number of merges made.
    #[inline(always)]
    fn run_round<S: Simd, P: MergePolicy>(
        &mut self,
        simd: S,
        Round { priced, quota, tries }: Round,
        policy: &mut P,
        note: &mut impl FnMut(&mut P, &dyn Fn() -> Neighbours),
    ) -> usize {
        apart(
            simd,
            #[inline(always)]
            || {
                let buckets = core::mem::take(&mut self.buckets);
                for (bucket, border) in
                    buckets[priced..].iter_mut().zip(&self.borders[priced..self.used])
                {
                    *bucket = self.price(simd, policy, border.regions, border);
                }
                self.buckets = buckets;
            },
        );
        let (candidates, limit) = self.sort_cheapest(simd, quota.saturating_mul(tries));
        self.changed[..self.numbered].fill(0);
        let mut done = 0;
        for turn in 0..candidates {
            if done == quota {
                break;
            }
            let index = self.scratch[turn] as usize;
            let border = self.borders[index];
            let [a, b] = [self.find(border.regions[0]), self.find(border.regions[1])];
            if a == b {
                continue;
            }
            let is_stale = self.changed[a as usize] | self.changed[b as usize] != 0;
            let highest = if tries > USUAL_TRIES { limit } else { self.buckets[index] };
            if is_stale && self.price(simd, policy, [a, b], &border) > highest {
                continue;
            }
            let pair @ [kept, joined] = [a.min(b), a.max(b)];
            note(policy, &|| self.neighbours(simd, pair, &border));
            self.parents[joined as usize] = kept;
            (self.changed[a as usize], self.changed[b as usize]) = (1, 1);
            policy.merged(pair, pair.map(|region| self.means.areas[region as usize]));
            self.means.join(kept as usize, joined as usize);
            done += 1;
        }
        (self.count, self.is_summed) = (self.count - done, false);
        done
    }

    /// Lists in `scratch` the borders in the cheapest buckets that hold `wanted` of them, in order.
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
                self.scratch[*start as usize] = index as u32;
                *start += 1;
            }
        }
        (total as usize, limit)
    }

    /// Sums the borders of regions that have merged, and moves them after the unchanged ones,
    /// whose number it returns. After the last round that waits until it is needed, if ever.
    pub(super) fn sum_changed_borders(&mut self) -> usize {
        if core::mem::replace(&mut self.is_summed, true) {
            return 0;
        }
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
        let mut table = PairTable::new(&mut borders[unchanged..], self.scratch);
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
