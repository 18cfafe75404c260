//! Keeps the areas of regions between a floor and a ceiling, with the count unchanged.
//!
//! A region under the floor grows, by the most alike pixels that its neighbours can spare without
//! coming apart. That is nearly always enough. If it is hemmed in, it is dissolved into a neighbour,
//! and its label goes to one half of the largest region. The same step, on the smallest regions
//! first, brings the largest under the ceiling.
//!
//! A region is halved by a flood from its rim. What the flood cuts off goes with it, so both halves
//! are connected; in a branching region, a bisection finds the fairest size of flood. The smaller
//! half then has at least a sixth of the region, less a pixel, and the largest region is above the
//! mean. So a floor of a tenth of the mean can always be kept. A higher one can be out of reach in
//! a thin mask, where the steps stop after a few passes.
//!
//! Measuring the areas is one pass over the runs of labels. Usually little or nothing is then left
//! to do, and a step takes time in proportion to the regions that it changes.

mod affinity;
mod flood;

use super::scan::{BLOCK, run_ends};
use crate::image::Raster;
use crate::tournament::Tournament;
use crate::workspace::Arena;
use affinity::{ALIKE, affinity, typical};
use fearless_simd::{Level, Simd, dispatch};
use flood::{Canvas, PixelList};

/// The ends of runs that are listed before they are summed.
const LISTED: usize = 192;
/// The passes over the regions, at most.
const PASSES: usize = 12;
/// The starting pixels that are tried for a region that will not halve above the floor.
const STARTS: usize = 3;

/// A growing region first takes only pixels that are very like its own, and at last any.
const LEAST_AFFINITIES: [u32; 5] = [160, 112, ALIKE, 32, 0];

/// The least and the greatest area that a region may have.
#[derive(Clone, Copy)]
pub(crate) struct AreaBounds {
    pub floor: usize,
    pub ceiling: usize,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Region {
    area: u32,
    /// One of its pixels, on or near its rim.
    anchor: u32,
    /// How much the region that is being dissolved is like it; otherwise 0.
    affinity: u32,
}

pub(crate) struct Balance<'a> {
    regions: &'a mut [Region],
    largest: Tournament<'a>,
}

impl<'a> Balance<'a> {
    pub fn new_in(arena: &mut Arena<'a>, regions: usize) -> Self {
        Self { regions: arena.take(regions), largest: Tournament::new_in(arena, regions) }
    }

    /// Takes as many connected regions as it has room for. Tells `moved` each label that goes to
    /// another place, and says whether any pixel changed.
    pub fn run(
        mut self,
        labels: &mut [i32],
        raster: &Raster<'_>,
        bounds: AreaBounds,
        level: Level,
        moved: &mut dyn FnMut(usize),
    ) -> bool {
        self.regions.fill(bytemuck::Zeroable::zeroed());
        dispatch!(level, simd => self.measure(simd, labels));
        let is_within =
            |region: &Region| (bounds.floor..=bounds.ceiling).contains(&(region.area as usize));
        if self.regions.iter().all(is_within) {
            return false;
        }
        (0..self.regions.len()).for_each(|label| self.rank(label));
        let total: usize = self.regions.iter().map(|region| region.area as usize).sum();
        let mean = total / self.regions.len();

        let (canvas, mut changed) = (&mut Canvas { labels, shape: raster.shape() }, false);
        for pass in 0..PASSES {
            // The smallest regions give way first: none, then those up to an eighth of the mean,
            // a quarter, and so on.
            let expendable = if pass == 0 { 0 } else { mean >> 4_usize.saturating_sub(pass) };
            for label in 0..self.regions.len() {
                if self.area(label) < bounds.floor {
                    changed |= self.grow(canvas, raster, label, bounds.floor);
                }
                let area = self.area(label);
                let gives_way = area <= expendable && self.area(self.largest()) > bounds.ceiling;
                if (area < bounds.floor || gives_way)
                    && self.dissolve(canvas, raster, label, bounds)
                {
                    self.halve_largest(canvas, label, bounds.floor);
                    moved(label);
                    changed = true;
                }
            }
            if self.regions.iter().all(is_within) {
                break;
            }
        }
        changed
    }

    /// The ends of the runs are listed first, eight at a time whether there are that many or not,
    /// and then summed. Neither loop then has a branch that depends much on the labels.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, labels: &[i32]) {
        let (mut ends, mut last) = ([0; LISTED + BLOCK], u32::MAX);
        let mut listed = 0;
        for block in (0..labels.len()).step_by(BLOCK) {
            let mut bits = run_ends(simd, labels, block);
            let found = bits.count_ones() as usize;
            for eight in ends[listed..][..BLOCK].as_chunks_mut::<8>().0 {
                for end in eight {
                    *end = block as u32 + bits.trailing_zeros();
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
            listed += found;
            if listed >= LISTED || block + BLOCK >= labels.len() {
                for &end in &ends[..core::mem::take(&mut listed)] {
                    if let Some(region) = self.regions.get_mut(labels[end as usize] as usize) {
                        (region.area, region.anchor) = (region.area + end.wrapping_sub(last), end);
                    }
                    last = end;
                }
            }
        }
    }

    fn area(&self, label: usize) -> usize {
        self.regions[label].area as usize
    }

    fn largest(&self) -> usize {
        self.largest.winner().unwrap_or(0) as usize
    }

    fn rank(&mut self, label: usize) {
        self.largest.set(label, u64::from(self.regions[label].area) << 32 | label as u64);
    }

    fn assign(&mut self, canvas: &mut Canvas<'_>, pixels: PixelList, label: usize, area: usize) {
        canvas.paint(pixels, label);
        self.regions[label].area = area as u32;
        self.rank(label);
    }

    /// Grows a region toward the floor, with the most alike pixels that its neighbours can spare.
    /// Says whether it got any.
    fn grow(
        &mut self,
        canvas: &mut Canvas<'_>,
        raster: &Raster<'_>,
        label: usize,
        floor: usize,
    ) -> bool {
        let mut pixels = canvas.flood(self.regions[label].anchor as usize, usize::MAX);
        let (model, mut is_hemmed_in) = (typical(raster, canvas.pixels(pixels)), false);
        for least in LEAST_AFFINITIES {
            // It is better dissolved into a neighbour like itself than grown across a boundary.
            if is_hemmed_in && least < ALIKE {
                break;
            }
            let mut pixel = pixels.first;
            while pixels.length < floor {
                for neighbour in canvas.neighbours(pixel) {
                    let donor = canvas.labels[neighbour] as usize;
                    let Some(region) = self.regions.get(donor) else { continue };
                    if pixels.length == floor || affinity(raster, model, [pixel, neighbour]) < least
                    {
                        continue;
                    }
                    if region.area as usize <= floor {
                        is_hemmed_in |= least >= ALIKE;
                    } else if canvas.is_removable(neighbour) {
                        pixels = canvas.push(pixels, neighbour);
                        self.take_from(canvas, donor, neighbour);
                    }
                }
                if pixel == pixels.last {
                    break;
                }
                pixel = canvas.next(pixel);
            }
        }
        let has_grown = pixels.length > self.area(label);
        self.assign(canvas, pixels, label, pixels.length);
        has_grown
    }

    /// Accounts for a pixel that a region has lost.
    fn take_from(&mut self, canvas: &Canvas<'_>, label: usize, pixel: usize) {
        let region = &mut self.regions[label];
        region.area -= 1;
        if region.anchor as usize == pixel {
            let kept = canvas.neighbours(pixel).find(|&other| canvas.labels[other] == label as i32);
            region.anchor = kept.unwrap_or(pixel) as u32;
        }
        self.rank(label);
    }

    /// Joins a region to the neighbour with the longest and faintest border, if possible one that
    /// stays under the ceiling. Fails if it has no neighbour.
    fn dissolve(
        &mut self,
        canvas: &mut Canvas<'_>,
        raster: &Raster<'_>,
        label: usize,
        bounds: AreaBounds,
    ) -> bool {
        let pixels = canvas.flood(self.regions[label].anchor as usize, usize::MAX);
        let mut best = None;
        // The first walk sums the affinities, and the second takes them back.
        for is_summing in [true, false] {
            for pixel in canvas.pixels(pixels) {
                for neighbour in canvas.neighbours(pixel) {
                    let other = canvas.labels[neighbour] as usize;
                    let Some(region) = self.regions.get_mut(other) else { continue };
                    if is_summing {
                        let added = affinity(raster, pixel, [pixel, neighbour]);
                        region.affinity = region.affinity.saturating_add(added);
                    } else {
                        let fits = region.area as usize + pixels.length <= bounds.ceiling;
                        best = best.max(Some((fits, core::mem::take(&mut region.affinity), other)));
                    }
                }
            }
        }
        match best {
            Some((.., other)) => {
                self.assign(canvas, pixels, other, self.area(other) + pixels.length);
                self.largest.set(label, 0);
            }
            None => canvas.paint(pixels, label),
        }
        best.is_some()
    }

    /// Gives the `unused` label to one half of the largest region.
    fn halve_largest(&mut self, canvas: &mut Canvas<'_>, unused: usize, floor: usize) {
        let label = self.largest();
        let (area, mut start) = (self.area(label), self.regions[label].anchor as usize);
        let fair = floor.max(area / 4).min(area / 2);
        // The smaller half's area, the start and the size of the flood.
        let mut best = (0, start, 1);
        let halves = 'search: {
            for _ in 0..STARTS {
                let (mut low, mut high, mut far) = (0, area, start);
                while low + 1 < high {
                    let near = low.midpoint(high);
                    let halves @ [taken, rest] = canvas.take_apart(start, area, near);
                    let smaller = taken.length.min(rest.length);
                    if smaller >= fair {
                        break 'search halves;
                    }
                    (best, far) = (best.max((smaller, start, near)), rest.last);
                    if taken.length < rest.length {
                        low = near
                    } else {
                        high = near
                    }
                    halves.into_iter().for_each(|half| canvas.paint(half, label));
                }
                start = far;
            }
            canvas.take_apart(best.1, area, best.2)
        };
        let [taken, rest] = halves;
        for (half, label, anchor) in [(taken, unused, taken.first), (rest, label, rest.last)] {
            self.regions[label].anchor = anchor as u32;
            self.assign(canvas, half, label, half.length);
        }
    }
}
