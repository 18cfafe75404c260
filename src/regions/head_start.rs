//! Regions that a map of cells holds before any seed is placed, as in a video.

/// The open cells beside such regions are scattered, so even a few of them need this many seeds.
const FEWEST_SEEDS: usize = 8;

#[derive(Clone, Copy, Default)]
pub(crate) struct HeadStart {
    pub regions: usize,
    /// The cells that they cover.
    pub cells: usize,
}

impl HeadStart {
    /// Leaves all to the seeds.
    pub fn none(labels: &mut [i32]) -> Self {
        labels.fill(-1);
        Self::default()
    }

    /// Marks the valid cells that have no region yet.
    pub fn mark_open(&self, labels: &[i32], mask: Option<&[u8]>, open: &mut [u8]) {
        let open = &mut open[..labels.len()];
        match mask {
            Some(mask) => open.copy_from_slice(mask),
            None => open.fill(1),
        }
        if cfg!(feature = "video") && self.regions > 0 {
            open.iter_mut().zip(labels).for_each(|(open, &label)| *open &= (label >> 31) as u8);
        }
    }

    /// The seeds for the `open` cells, for between `least` and `most` regions in all. They are as
    /// dense as `most` would be on all cells.
    pub fn seeds(&self, open: usize, [least, most]: [usize; 2]) -> usize {
        let usual = (open as u64 * most as u64).div_ceil((open + self.cells) as u64) as usize;
        let wanted = usual.max(FEWEST_SEEDS).max(least.saturating_sub(self.regions));
        wanted.min(open).min(most - self.regions)
    }
}
