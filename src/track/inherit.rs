//! The merge policy of a video: regions inherit the labels of the last frame.

use crate::regions::{EvenAreas, MergePolicy, Neighbours};
use fearless_simd::Simd;

/// The weight on merging two parts of one old region, which puts that ahead of all else.
const SAME_LABEL_WEIGHT: f32 = 0.001;
/// The weight on merging two old regions, which loses a label. More keeps labels longer, and
/// follows the picture less.
const OTHER_LABEL_WEIGHT: f32 = 2.0;
const NO_HEIR: u32 = u32::MAX;

/// [`EvenAreas`], but in favour of the old regions.
pub(crate) struct KeepLabels<'a> {
    pub(super) even: EvenAreas,
    /// For each region, the old label that it carries on, or -1.
    pub(super) old_labels: &'a mut [i32],
    /// For each old label, the region that gets it.
    pub(super) heirs: &'a mut [u32],
}

impl MergePolicy for KeepLabels<'_> {
    fn start(&mut self, mean_area: f32) {
        self.even.start(mean_area);
    }

    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, pair: &Neighbours) -> f32 {
        let [a, b] = pair.regions;
        let weight = match (self.old_labels[a as usize], self.old_labels[b as usize]) {
            (a @ 0.., b) if a == b => SAME_LABEL_WEIGHT,
            (0.., 0..) => OTHER_LABEL_WEIGHT,
            _ => 1.0,
        };
        self.even.weighted_cost(simd, pair, weight)
    }

    /// The larger region passes on its old label, unless it has none.
    #[inline(always)]
    fn merged(&mut self, regions: [u32; 2], areas: [u32; 2]) {
        let [kept, joined] = regions.map(|region| self.old_labels[region as usize]);
        if (joined >= 0, areas[1]) > (kept >= 0, areas[0]) {
            self.old_labels[regions[0] as usize] = joined;
        }
    }

    /// Each old label goes to the largest region that carries it on, and the labels left over go
    /// to the others. From then on, `old_labels` is indexed by label.
    fn choose_labels(
        &mut self,
        survivors: impl Iterator<Item = (usize, u32)> + Clone,
        labels: &mut [u32],
    ) {
        let heirs = &mut self.heirs[..survivors.clone().count()];
        heirs.fill(NO_HEIR);
        for (region, area) in survivors.clone() {
            // Until it is chosen, a region's label holds its area.
            labels[region] = area;
            let Some(heir) = heirs.get_mut(self.old_labels[region] as usize) else { continue };
            if *heir == NO_HEIR || area > labels[*heir as usize] {
                *heir = region as u32;
            }
        }
        let mut unused = (0..).zip(&*heirs).filter(|(_, heir)| **heir == NO_HEIR);
        for (region, _) in survivors {
            let old = self.old_labels[region];
            let inherits = heirs.get(old as usize) == Some(&(region as u32));
            labels[region] =
                if inherits { old as u32 } else { unused.next().map_or(0, |(label, _)| label) };
        }
        self.old_labels.fill(-1);
        for ((label, old), &heir) in (0..).zip(&mut *self.old_labels).zip(&*heirs) {
            *old = if heir == NO_HEIR { -1 } else { label };
        }
    }
}
