//! In a video, the old labels that regions carry through the merges.

use super::RegionGraph;

/// The factors on the cost of rejoining parts of one old region, and of joining two old ones.
const REUNION: f32 = 0.001;
const LOYALTY: f32 = 2.0;

impl RegionGraph<'_> {
    #[inline(always)]
    pub(super) fn is_tracking(&self) -> bool {
        cfg!(feature = "video") && !self.origins.is_empty()
    }

    /// The factor on the cost of merging two regions.
    #[inline(always)]
    pub(super) fn kinship(&self, a: u32, b: u32) -> f32 {
        match (self.origins[a as usize], self.origins[b as usize]) {
            (a @ 0.., b) if a == b => REUNION,
            (0.., 0..) => LOYALTY,
            _ => 1.0,
        }
    }

    /// Of two that merge, the larger passes on its old label, unless it has none.
    #[inline(always)]
    pub(super) fn pass_on_origin(&mut self, kept: u32, joined: u32) {
        let claim =
            |region: u32| (self.origins[region as usize] >= 0, self.means.areas[region as usize]);
        let heir = if claim(joined) > claim(kept) { joined } else { kept };
        self.origins[kept as usize] = self.origins[heir as usize];
    }

    /// Gives each old label to the largest of the `count` regions that carry it on, and the labels
    /// left to the others, whose origin becomes -1. `parents` holds each region's present number.
    pub(super) fn restore_old_labels(&mut self, count: usize) {
        const NONE: u32 = u32::MAX;
        let (heirs, numbers) = self.slots[..2 * count].split_at_mut(count);
        heirs.fill(NONE);
        for region in 0..count {
            let Some(heir) = heirs.get_mut(self.origins[region] as usize) else { continue };
            if *heir == NONE || self.means.areas[region] > self.means.areas[*heir as usize] {
                *heir = region as u32;
            }
        }
        let mut unused = (0..count as u32).filter(|&label| heirs[label as usize] == NONE);
        for (region, number) in numbers.iter_mut().enumerate() {
            let origin = self.origins[region];
            let inherits = heirs.get(origin as usize) == Some(&(region as u32));
            *number = if inherits { origin as u32 } else { unused.next().unwrap_or(0) };
        }
        for (label, origin) in self.origins[..count].iter_mut().enumerate() {
            *origin = if heirs[label] == NONE { -1 } else { label as i32 };
        }
        for parent in &mut self.parents[..self.numbered] {
            *parent = numbers.get(*parent as usize).copied().unwrap_or(0);
        }
        for region in 0..count {
            while numbers[region] as usize != region {
                let other = numbers[region] as usize;
                self.means.swap(region, other);
                numbers.swap(region, other);
            }
        }
    }
}
