//! The region adjacency graph: each region's mean, the borders between regions, and which regions
//! have merged.
//!
//! The borders are one flat list, with no adjacency lists. A graph is filled from a whole label
//! map by [`RegionGraph::scan`], which is linear in the pixels and compares labels a vector at a time.

mod merge;

use super::pair_table::{LEAST_SLOTS, PairTable};
use super::{Border, BorderScan, Means, MergePolicy, round_means};
use crate::image::{Raster, Shape};
use crate::workspace::Arena;
use fearless_simd::{Level, Simd, dispatch};

pub(crate) struct RegionGraph<'a> {
    means: Means<'a>,
    borders: &'a mut [Border],
    /// The room in `borders` for each region.
    borders_each: usize,
    /// The physical size of a pixel, which weighs the borders along each axis.
    spacing: [f32; 3],
    /// The regions that the graph started with.
    numbered: usize,
    /// The regions left.
    count: usize,
    /// The borders in use.
    used: usize,
    /// Whether the borders have been summed since the last merge.
    is_summed: bool,
    /// Whether a scan found more borders than there was room for.
    dropped_borders: bool,
    /// A region with a lower number that each has joined, or itself.
    parents: &'a mut [u32],
    /// The label of each region left, once they are chosen.
    labels: &'a mut [u32],
    /// Keeps nothing between steps. They use it to hash the borders, or to sort them.
    scratch: &'a mut [u32],
    /// For each border, the bucket of its cost as of the last round of merging.
    buckets: &'a mut [u8],
    /// Whether each region has merged in this round.
    changed: &'a mut [u8],
}

impl<'a> RegionGraph<'a> {
    /// The room for borders that each region gets. By Euler's formula, connected regions in a
    /// plane never need more. In a volume they seldom do, and a further scan finds the rest.
    pub fn borders_each(shape: Shape) -> usize {
        if shape.is_volume() { 9 } else { 3 }
    }

    pub fn new_in(
        arena: &mut Arena<'a>,
        shape: Shape,
        spacing: [f32; 3],
        regions: usize,
        channels: usize,
    ) -> Self {
        let borders_each = Self::borders_each(shape);
        let borders = regions * borders_each;
        Self {
            means: Means::new_in(arena, regions, channels),
            borders: arena.take(borders),
            borders_each,
            spacing,
            numbered: 0,
            count: 0,
            used: 0,
            is_summed: true,
            dropped_borders: false,
            parents: arena.take(regions),
            labels: arena.take(regions),
            scratch: arena.take_each(borders, LEAST_SLOTS),
            buckets: arena.take(borders),
            changed: arena.take(regions),
        }
    }

    /// Hashes the borders in `spare` if that is roomier, since fewer of them then collide.
    pub fn with_spare(self, spare: &'a mut [u32]) -> Self {
        if spare.len() > self.scratch.len() { Self { scratch: spare, ..self } } else { self }
    }

    /// The regions left.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The borders that a scan has found, before any merge.
    pub fn borders(&self) -> &[Border] {
        &self.borders[..self.used]
    }

    /// Whether any two regions are still known to touch.
    pub fn has_borders(&mut self) -> bool {
        self.sum_changed_borders();
        self.used > 0
    }

    /// Starts afresh with `regions` whose means are known, and the first `used` borders.
    fn start(&mut self, regions: usize, used: usize) {
        (self.numbered, self.count, self.used, self.is_summed) = (regions, regions, used, true);
        (0..).zip(&mut self.parents[..regions]).for_each(|(region, parent)| *parent = region);
    }

    /// Starts from a dense map of `regions` connected regions, none of them empty.
    pub fn scan(&mut self, labels: &[i32], regions: usize, raster: &Raster<'_>, level: Level) {
        self.means.first(regions).measure(labels, &raster.features, level);
        self.scan_borders(labels, regions, raster, level);
    }

    fn scan_borders(&mut self, labels: &[i32], regions: usize, raster: &Raster<'_>, level: Level) {
        let table = PairTable::new(&mut self.borders[..regions * self.borders_each], self.scratch);
        let mut scan = BorderScan::new(table, raster, self.spacing);
        scan.add_map(labels, level);
        let PairTable { used, dropped, .. } = scan.table;
        self.dropped_borders = dropped > 0;
        self.start(regions, used);
    }

    /// If the scan of `labels` dropped borders, finds them now that merges have made room.
    pub fn recover_borders(&mut self, labels: &[i32], raster: &Raster<'_>, level: Level) {
        if !(self.dropped_borders && raster.shape().is_volume()) {
            return;
        }
        self.sum_changed_borders();
        let borders = &mut self.borders[..self.numbered * self.borders_each];
        let mut scan = BorderScan::new(PairTable::new(borders, self.scratch), raster, self.spacing);
        dispatch!(level, simd => scan_merged(simd, &mut scan, labels, raster.shape(), self.parents));
        (self.used, self.dropped_borders) = (scan.table.used, scan.table.dropped > 0);
    }

    /// Gives the regions left the labels that `policy` chooses, in a map of the first regions.
    pub fn relabel(&mut self, map: &mut [i32], policy: &mut impl MergePolicy) {
        let labels = &mut self.labels[..self.numbered];
        policy.choose_labels(survivors(&self.parents[..self.numbered], self.means.areas), labels);
        for region in 0..labels.len() {
            labels[region] = labels[self.parents[region] as usize];
        }
        for label in map {
            *label = labels.get(*label as usize).map_or(-1, |&chosen| chosen as i32);
        }
    }

    /// After [`Self::relabel`], writes the mean of label -1, which is far from most, and then
    /// that of each label.
    pub fn write_palette(&self, palette: &mut [[u8; 4]]) {
        let quads = self.means.quads;
        palette[..quads].fill([u8::MAX; 4]);
        // A region that has joined another has a higher number, so that one writes last.
        let means = self.means.colours.chunks(quads).zip(&self.labels[..self.numbered]);
        for (mean, &label) in means.rev() {
            round_means(mean, &mut palette[(label as usize + 1) * quads..][..quads]);
        }
    }
}

/// The number and the area of each region that has joined no other.
fn survivors(parents: &[u32], areas: &[u32]) -> impl Iterator<Item = (usize, u32)> + Clone {
    let regions = areas[..parents.len()].iter().copied().enumerate();
    regions.filter(|&(region, _)| parents[region] as usize == region)
}

/// Gathers the borders between the `parents` that the labels have joined.
#[inline(always)]
fn scan_merged<S: Simd>(
    simd: S,
    scan: &mut BorderScan<'_>,
    labels: &[i32],
    shape: Shape,
    parents: &[u32],
) {
    let parent = |pixel: usize| [parents.get(labels[pixel] as usize).map_or(-1, |&top| top as i32)];
    for pixel in 0..labels.len() {
        let position = shape.position(pixel);
        for axis in (0..3).filter(|&axis| position[axis] + 1 < shape.sides()[axis]) {
            let (near, far) = (parent(pixel), parent(pixel + shape.steps()[axis]));
            if near != far {
                scan.add_pairs(simd, position, axis, [&near, &far]);
            }
        }
    }
}
