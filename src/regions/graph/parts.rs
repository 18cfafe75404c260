//! Fills a region graph in parts, one for each tile, so that tiles can work at the same time.

use super::RegionGraph;
use crate::image::Raster;
use crate::regions::pair_table::{LEAST_SLOTS, PairTable};
use crate::regions::{Border, BorderScan, Means};

/// The room for a range of regions, and for the borders among them.
pub(crate) struct GraphPart<'a> {
    first_region: usize,
    means: Means<'a>,
    borders: &'a mut [Border],
    slots: &'a mut [u32],
    borders_each: usize,
    spacing: [f32; 3],
}

impl<'a> GraphPart<'a> {
    /// Gives away the room of the first `regions`.
    pub fn split_off(&mut self, regions: usize) -> Self {
        let borders = regions * self.borders_each;
        self.first_region += regions;
        Self {
            first_region: self.first_region - regions,
            means: self.means.split_off(regions),
            borders: self.borders.split_off_mut(..borders).unwrap_or_default(),
            slots: self.slots.split_off_mut(..borders * LEAST_SLOTS).unwrap_or_default(),
            ..*self
        }
    }

    /// The number in the whole graph of this part's region 0.
    pub fn first_region(&self) -> usize {
        self.first_region
    }

    pub fn means(&mut self) -> Means<'_> {
        self.means.first(self.means.areas.len())
    }

    /// Keeps the borders that `add` finds. A larger hash table is faster, so this uses
    /// `spare_slots` if they outnumber its own.
    #[inline(always)]
    pub fn scan_borders(
        self,
        raster: &Raster<'_>,
        spare_slots: &mut [u32],
        add: impl FnOnce(&mut BorderScan<'_>),
    ) {
        let slots = if spare_slots.len() > self.slots.len() { spare_slots } else { self.slots };
        let table = PairTable::new(self.borders, slots);
        let mut scan = BorderScan::new(table, raster, self.spacing, self.first_region as u32);
        add(&mut scan);
        let used = scan.table.used;
        self.borders[used..].fill(Border::default());
    }
}

impl RegionGraph<'_> {
    /// All the room, to be split among the tiles.
    pub fn parts(&mut self) -> GraphPart<'_> {
        GraphPart {
            first_region: 0,
            means: self.means.first(self.means.areas.len()),
            borders: self.borders,
            slots: self.scratch,
            borders_each: self.borders_each,
            spacing: self.spacing,
        }
    }

    /// Starts from filled parts of `regions` in all, and the borders between parts that
    /// `add_seams` finds.
    pub fn join_parts(
        &mut self,
        regions: usize,
        raster: &Raster<'_>,
        add_seams: impl FnOnce(&mut BorderScan<'_>),
    ) {
        let borders = &mut self.borders[..regions * self.borders_each];
        let mut used = 0;
        for index in 0..borders.len() {
            let is_used = borders[index].length > 0.0;
            borders[used] = borders[index];
            used += usize::from(is_used);
        }
        let table = PairTable::new(&mut borders[used..], self.scratch);
        let mut seams = BorderScan::new(table, raster, self.spacing, 0);
        add_seams(&mut seams);
        let used = used + seams.table.used;
        self.start(regions, used);
    }
}
