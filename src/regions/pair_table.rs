//! A hash table of sums for each pair of regions.

use bytemuck::Pod;
use core::hint::select_unpredictable;

/// The slots to reserve for each pair.
pub(crate) const LEAST_SLOTS: usize = 3;
/// Where there is room, up to so many make the first slot tried nearly always the right one.
pub(crate) const MOST_SLOTS: usize = 16;

pub(crate) trait PairSums: Pod {
    /// The sums of nothing.
    fn empty(regions: [u32; 2]) -> Self;

    /// The lower label first.
    fn regions(&self) -> [u32; 2];

    /// Adds the sums of `part`, whatever its regions.
    fn add(&mut self, part: &Self);
}

/// Each addition takes expected constant time.
pub(crate) struct PairTable<'a, T> {
    /// Those in use come first, in the order of their first additions.
    pub pairs: &'a mut [T],
    pub used: usize,
    /// The additions of new pairs that found no room.
    pub dropped: u64,
    /// One more than a pair's index, or 0. Their number is a power of two.
    slots: &'a mut [u32],
}

impl<'a, T: PairSums> PairTable<'a, T> {
    /// `slots` has at least [`LEAST_SLOTS`] for each of `pairs`.
    pub fn new(pairs: &'a mut [T], slots: &'a mut [u32]) -> Self {
        let most = slots.len().min(pairs.len().saturating_mul(MOST_SLOTS));
        let slots = &mut slots[..most.checked_ilog2().map_or(0, |bits| 1 << bits)];
        slots.fill(0);
        Self { pairs, used: 0, dropped: 0, slots }
    }

    #[inline(always)]
    pub fn add(&mut self, [a, b]: [u32; 2], part: &T) {
        let regions = [a.min(b), a.max(b)];
        // A new pair then takes the same path as a known one, which spares a hard branch.
        if let Some(spare) = self.pairs.get_mut(self.used) {
            *spare = T::empty(regions);
        }
        // Regions that are near in number are near in space, so their first slots share the cache.
        let hash = regions[1].wrapping_mul(0x9e37_79b1);
        let mut probe = (regions[0] << 5 | hash >> 27) as usize;
        let mut stride = 0;
        loop {
            let slot = probe & self.slots.len().wrapping_sub(1);
            let Some(entry) = self.slots.get_mut(slot) else { break };
            let is_new = *entry == 0;
            let index = select_unpredictable(is_new, self.used, (*entry as usize).wrapping_sub(1));
            let Some(pair) = self.pairs.get_mut(index) else { break };
            if pair.regions() == regions {
                pair.add(part);
                *entry = index as u32 + 1;
                self.used += usize::from(is_new);
                return;
            }
            if stride == 0 {
                stride = (hash ^ regions[0]).wrapping_mul(0x85eb_ca6b).rotate_left(13) as usize | 1;
            }
            probe = probe.wrapping_add(stride);
        }
        self.dropped += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::regions::Border;
    use alloc::{collections::BTreeMap, vec};

    /// A few low labels make hubs, whose pairs crowd their first slots.
    #[test]
    fn sums_equal_those_of_a_map_until_the_room_runs_out() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (room, lows) = (rng.usize(..300), rng.u32(1..40));
            let (mut pairs, mut slots) =
                (vec![Border::default(); room], vec![7; room * LEAST_SLOTS]);
            let mut table = PairTable::new(&mut pairs, &mut slots);
            let (mut expected, mut dropped) = (BTreeMap::new(), 0);
            for _ in 0..500 {
                let (low, high) =
                    (rng.u32(..lows) << (seed % 26), (1 << 31) + rng.u32(..400 / lows));
                table.add([high, low], &Border { length: 1.0, ..Border::default() });
                if expected.len() < room || expected.contains_key(&[low, high]) {
                    *expected.entry([low, high]).or_insert(0.0) += 1.0;
                } else {
                    dropped += 1;
                }
            }
            let found = table.pairs[..table.used].iter().map(|pair| (pair.regions, pair.length));
            assert_eq!((table.used, table.dropped), (expected.len(), dropped));
            assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);
        }
    }
}
