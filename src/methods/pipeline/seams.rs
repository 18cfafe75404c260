//! Heals the seams between tiles, each of which would otherwise be a border along its whole length.
//!
//! A window is laid across each seam. The regions that touch the seam and lie wholly inside the
//! window are erased, and grow again from their own seeds over just the cells that they had. Now
//! nothing stops them at the seam. Their number and their connectivity stay as they were.
//!
//! The seams across one axis are healed together, one axis after another. Their windows overlap,
//! but each erases only the regions whose seeds are in its own core. It reads no other label for
//! its value and writes no other cell, so windows can run in any order, and at the same time.

use super::window::Window;
use crate::image::{Block, Raster};
use crate::regions::{Means, SharedMeans};
use crate::workspace::Arena;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};
use fearless_simd::Level;

/// A region that did not grow from a seed, and so cannot grow again.
pub(super) const NO_SEED: i32 = -1;

/// The regions of all the tiles.
pub(super) struct Marched<'a> {
    pub cells: &'a Raster<'a>,
    pub labels: &'a [AtomicI32],
    pub means: SharedMeans<'a>,
    /// The cell that each region grew from.
    pub seeds: &'a [i32],
    /// Each region's place in the list of the window that has it. Any other value is stale.
    pub places: &'a [AtomicI32],
}

/// The regions that one window erases.
pub(super) struct Healer<'a> {
    regions: &'a mut [u32],
    count: usize,
    means: Means<'a>,
}

impl<'a> Healer<'a> {
    pub fn new_in(arena: &mut Arena<'a>, regions: usize, channels: usize) -> Self {
        Self {
            regions: arena.take(regions),
            count: 0,
            means: Means::new_in(arena, regions, channels),
        }
    }

    /// Heals the seam that halves `core` along `axis`.
    pub fn heal<const AXES: usize>(
        mut self,
        marched: &Marched<'_>,
        mut window: Window<'_, AXES>,
        (core, axis): (Block, usize),
        level: Level,
    ) {
        self.list_touching(marched, core, window.block, axis);
        if self.count == 0 {
            return;
        }
        window.load(marched.cells, level);
        let width = window.block.shape.width;
        let mut means = self.means.first(self.count);
        let regions = &self.regions[..self.count];

        // Until the march, the front's labels are places in the list, and its areas count the
        // cells inside the window.
        means.clear();
        for [vertex, cell] in window.rows(marched.cells) {
            let places = &mut window.front.labels[vertex..][..width];
            for (found, label) in places.iter_mut().zip(&marched.labels[cell..]) {
                let place = place_of(marched, regions, label.load(Relaxed));
                *found = place.map_or(-1, |place| place as i32);
                place.into_iter().for_each(|place| means.areas[place] += 1);
            }
        }
        for (area, &region) in means.areas.iter_mut().zip(regions) {
            *area = u32::from(*area == marched.means.area(region as usize));
        }
        for (open, place) in window.front.open.iter_mut().zip(&mut *window.front.labels) {
            let is_whole = means.areas.get(*place as usize).copied().unwrap_or(0);
            (*open, *place) = (is_whole as u8, -1);
        }
        for (place, &region) in regions.iter().enumerate() {
            if core::mem::take(&mut means.areas[place]) == 1 {
                let seed = marched.cells.shape().position(marched.seeds[region as usize] as usize);
                let vertex = window.grid.vertex(window.block.offset_of(seed));
                window.front.seed(vertex as u32, place, 0.0);
            }
        }

        window.march(means.first(self.count), level);
        for [vertex, cell] in window.rows(marched.cells) {
            let places = &window.front.labels[vertex..][..width];
            for (&place, label) in places.iter().zip(&marched.labels[cell..]) {
                if let Some(&region) = regions.get(place as usize) {
                    label.store(region as i32, Relaxed);
                }
            }
        }
        for (place, &region) in regions.iter().enumerate().filter(|(at, _)| means.areas[*at] > 0) {
            marched.means.set(region as usize, &means, place);
        }
    }

    /// Lists the regions beside the seam whose seeds are in the core, as far as there is room.
    fn list_touching(&mut self, marched: &Marched<'_>, core: Block, window: Block, axis: usize) {
        let shape = marched.cells.shape();
        let seam = core.corner[axis] + core.shape.sides()[axis] / 2;
        let beside = window.with_range(axis, seam - 1..seam + 1);
        for [y, z] in beside.rows() {
            for label in &marched.labels[shape.index(beside.at([0, y, z]))..][..beside.shape.width]
            {
                let label = label.load(Relaxed);
                let seed = marched.seeds.get(label as usize).copied().unwrap_or(NO_SEED);
                if seed != NO_SEED
                    && place_of(marched, &self.regions[..self.count], label).is_none()
                    && core.contains(shape.position(seed as usize))
                    && self.count < self.regions.len()
                {
                    self.regions[self.count] = label as u32;
                    marched.places[label as usize].store(self.count as i32, Relaxed);
                    self.count += 1;
                }
            }
        }
    }
}

/// Where a label is among the listed `regions`.
#[inline(always)]
fn place_of(marched: &Marched<'_>, regions: &[u32], label: i32) -> Option<usize> {
    let place = marched.places.get(label as usize)?.load(Relaxed) as usize;
    (regions.get(place) == Some(&(label as u32))).then_some(place)
}
