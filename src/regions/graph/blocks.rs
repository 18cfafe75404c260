//! Scans the borders of a label map in blocks, so that threads can share the work.

use super::RegionGraph;
use crate::error::Result;
use crate::image::{Block, Raster};
use crate::parallel::Runner;
use crate::regions::pair_table::{LEAST_SLOTS, PairTable};
use crate::regions::{Border, BorderScan, Means};
use crate::workspace::{Arena, PerWorker};
use core::sync::atomic::{AtomicBool, Ordering};

impl RegionGraph<'_> {
    /// For the caller to fill before [`Self::scan_blocks`].
    pub fn means(&mut self) -> Means<'_> {
        self.means.first(self.means.areas.len())
    }

    /// Starts from a dense map of `regions` whose means are known. The `blocks` cover it, and each
    /// comes with its share of the regions. The workers' `scratch` may have any size.
    pub fn scan_blocks(
        &mut self,
        labels: &[i32],
        regions: usize,
        raster: &Raster<'_>,
        blocks: impl ExactSizeIterator<Item = (Block, usize)> + Send,
        scratch: &mut PerWorker<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let (block_count, spacing, each) = (blocks.len(), self.spacing, self.borders_each);
        let (mut borders, mut slots) = (&mut *self.borders, &mut *self.scratch);
        let parts = blocks.map(|(block, share)| {
            let borders = borders.split_off_mut(..share * each).unwrap_or_default();
            (block, slots.split_off_mut(..borders.len() * LEAST_SLOTS).unwrap_or_default(), borders)
        });
        let any_dropped = AtomicBool::new(false);
        runner.for_each(parts, scratch, |(block, slots, borders), scratch| {
            // A larger hash table is faster.
            let spare = Arena::take_all(scratch);
            let slots = if spare.len() > slots.len() { spare } else { slots };
            let mut scan = BorderScan::new(PairTable::new(borders, slots), raster, spacing);
            scan.add_block(labels, block, runner.level);
            let PairTable { used, dropped, .. } = scan.table;
            borders[used..].fill(Border::default());
            if dropped > 0 {
                any_dropped.store(true, Ordering::Relaxed);
            }
            Ok(())
        })?;
        if any_dropped.into_inner() && block_count > 1 {
            self.scan_borders(labels, regions, raster, runner.level);
            return Ok(());
        }

        let borders = &mut self.borders[..regions * each];
        let mut used = 0;
        for index in 0..borders.len() {
            let is_used = borders[index].length > 0.0;
            borders[used] = borders[index];
            used += usize::from(is_used);
        }
        self.start(regions, used);
        if block_count > 1 {
            // A border that runs through several blocks has an entry from each.
            self.changed[..regions].fill(1);
            self.sum_changed_borders();
        }
        Ok(())
    }
}
