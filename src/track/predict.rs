//! Predicts which cells of a new frame keep an old label.
//!
//! 1. Fold each cell's features into a signature of four bytes.
//! 2. Draw 16 cells of each old region, its probes, by reservoir sampling.
//! 3. If the probes have changed by no more than noise, the region is still. Otherwise search for
//!    them, starting from the motion of the region's neighbours.
//! 4. Shift each old cell by its region's motion, and keep it if the new cell there fits.
//!
//! The time is linear in the cells. The search costs little, since the 16 signatures of a region
//! make one vector.

use super::memory::Memory;
use super::motion::{Motion, PROBES, Template, distance, total_distance};
use crate::image::{Planes, PlanesMut, Shape};
use crate::parallel::Runner;
use crate::workspace::Arena;
use bytemuck::{Pod, Zeroable};
use fearless_simd::{dispatch, prelude::*};

/// Marks a predicted label whose region has not changed.
pub(super) const STILL: i32 = 1 << 30;
/// The mean change that sensor noise may cause: in any cell, and more in a cell of one pixel.
const NOISE: f32 = 4.0;
const PIXEL_NOISE: f32 = 14.0;
/// A region is lost if its best match is off by more than its own spread and this.
const MISMATCH: usize = 40;
/// A moved cell is kept within this many times the region's spread of its mean; less on its rim.
const INNER_FIT: f32 = 2.8;
const RIM_FIT: f32 = 1.1;
/// A moving region that has grown past this multiple of the mean area keeps only half of itself.
const OVERGROWN: f32 = 3.0;
/// A moved cell is left open if an edge at least this strong follows it.
const EDGE: u8 = 50;
/// If a smaller share of the regions is found, the scene has been cut.
const FEWEST_FOUND: f32 = 0.4;

/// Where a region was found, and which of its cells to keep.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Match {
    shift: [i32; 3],
    /// `STILL` or 0.
    still: i32,
    mean: [u8; 4],
    /// One more than the distance within which a cell is kept, on the rim and inside.
    limits: [u32; 2],
    /// No cell is kept from this row on.
    end_row: u32,
}

pub(super) struct Predictor<'a> {
    /// For each cell, the old label that it keeps, perhaps with `STILL`, or a negative number.
    pub kept: &'a mut [i32],
    /// Those of the new frame's cells.
    pub signatures: &'a mut [[u8; 4]],
    /// The last element of each is a bin for cells that were not drawn.
    probes: &'a mut [[u32; PROBES + 1]],
    /// The first so many channels are tracked.
    channels: usize,
    areas: &'a mut [u32],
    matches: &'a mut [Match],
}

impl<'a> Predictor<'a> {
    pub fn new_in(arena: &mut Arena<'a>, channels: usize, regions: usize, cells: usize) -> Self {
        Self {
            channels,
            kept: arena.take(cells),
            signatures: arena.take(cells),
            probes: arena.take(regions),
            areas: arena.take(regions),
            matches: arena.take(regions),
        }
    }

    /// Fills `kept`, and says whether there is anything to carry on. Cells that have not changed
    /// get their old `features` back. A cell is `side` pixels long.
    pub fn predict(
        &mut self,
        memory: &mut Memory<'_>,
        features: &mut PlanesMut<'_>,
        side: f32,
        runner: &Runner<'_>,
    ) -> bool {
        let noise = NOISE + PIXEL_NOISE / side;
        dispatch!(runner.level, simd => {
            self.sign(features);
            if memory.grid() != features.shape {
                memory.motions.fill(Motion::zeroed());
                return false;
            }
            self.draw_probes(memory, features.shape);
            if !self.match_regions(simd, memory, features.shape, noise) {
                return false;
            }
            self.shift_cells(memory, features);
            true
        })
    }

    /// Leaves the moved cells at likely boundaries to the growth, which will follow those.
    pub fn release_edges(&mut self, edges: &Planes<'_>) {
        let cells = &mut self.kept[..edges.shape.pixels()];
        for (row, cells) in cells.chunks_mut(edges.shape.width).enumerate() {
            for axis in 0..edges.channels {
                for (kept, &edge) in cells.iter_mut().zip(edges.row(row, axis)) {
                    *kept = if *kept < STILL && edge >= EDGE { -1 } else { *kept };
                }
            }
        }
    }

    #[inline(always)]
    fn sign(&mut self, features: &PlanesMut<'_>) {
        let (planes, shape) = (features.view(), features.shape);
        self.channels = self.channels.min(planes.channels);
        let signatures: &mut [u32] =
            bytemuck::cast_slice_mut(&mut self.signatures[..shape.pixels()]);
        for (row, signatures) in signatures.chunks_mut(shape.width).enumerate() {
            signatures.fill(0);
            for lane in 0..self.channels.min(4) {
                if self.channels <= 4 {
                    let values = signatures.iter_mut().zip(planes.row(row, lane));
                    values.for_each(|(signature, &value)| {
                        *signature |= u32::from(value) << (8 * lane)
                    });
                    continue;
                }
                let band = lane * self.channels / 4..(lane + 1) * self.channels / 4;
                for (x, signature) in signatures.iter_mut().enumerate() {
                    let sum: u32 =
                        band.clone().map(|channel| u32::from(planes.at(x, row, channel))).sum();
                    *signature |= (sum / band.len() as u32) << (8 * lane);
                }
            }
        }
    }

    /// Draws each region's probes evenly from its old cells, in one pass.
    #[inline(always)]
    fn draw_probes(&mut self, memory: &Memory<'_>, grid: Shape) {
        self.areas.fill(0);
        let stride = if grid.pixels() > 40 * self.areas.len() { 2 } else { 1 };
        for row in (0..grid.rows()).step_by(stride) {
            for index in (row * grid.width..(row + 1) * grid.width).step_by(stride) {
                let label = memory.cells[index].label as usize;
                let Some(area) = self.areas.get_mut(label) else { continue };
                let drawn = (u64::from((index as u32).wrapping_mul(0x9e37_79b9))
                    * u64::from(*area + 1))
                    >> 32;
                let slot =
                    if *area < PROBES as u32 { *area as usize } else { PROBES.min(drawn as usize) };
                self.probes[label][slot] = index as u32;
                *area += 1;
            }
        }
    }

    /// Finds each region in the new frame, and says whether enough of them were found.
    #[inline(always)]
    fn match_regions<S: Simd>(
        &mut self,
        simd: S,
        memory: &mut Memory<'_>,
        grid: Shape,
        noise: f32,
    ) -> bool {
        let old = &memory.cells[..grid.pixels()];
        let frame = &self.signatures[..grid.pixels()];
        let spacing = (grid.pixels() / self.areas.len()).isqrt().max(1);
        let in_use = self.areas.iter().filter(|&&area| area > 0).count().max(1);
        let overgrown =
            OVERGROWN * self.areas.iter().sum::<u32>() as f32 / in_use as f32 + PROBES as f32 / 4.0;
        let (mut found, mut sought) = (0, 0);
        for (region, matched) in self.matches.iter_mut().enumerate() {
            *matched = Match {
                still: STILL,
                limits: [(3.0 * noise) as u32; 2],
                end_row: u32::MAX,
                ..Match::zeroed()
            };
            let area = self.areas[region] as usize;
            if area == 0 {
                continue;
            }
            let mut cells = [0; PROBES];
            cells
                .iter_mut()
                .zip(self.probes[region][..area.min(PROBES)].iter().cycle())
                .for_each(|(to, from)| *to = *from);
            let template = Template {
                cells: &cells,
                signatures: cells.map(|cell| old[cell as usize].signature),
                frame,
                grid,
            };
            sought += 1;
            if template.error(simd, [0; 3]) as f32 <= noise * PROBES as f32 {
                memory.motions[region] = Motion::zeroed();
                found += 1;
                continue;
            }

            if area as f32 > overgrown {
                matched.end_row =
                    (cells.iter().map(|&cell| cell as usize / grid.width).sum::<usize>() / PROBES)
                        as u32;
            }
            let mut guesses = [[0; 3]; 7];
            for (side, guess) in guesses[1..6].iter_mut().enumerate() {
                let step = [0, 1, -1, grid.width as isize, -(grid.width as isize)][side]
                    .wrapping_mul(spacing as isize);
                let neighbour = old.get((cells[PROBES / 2] as usize).wrapping_add_signed(step));
                let motion = neighbour.and_then(|cell| memory.motions.get(cell.label as usize));
                *guess = motion.unwrap_or(&memory.motions[region]).whole_cells();
            }
            guesses[0] =
                [0, 1, 2].map(|axis| median(core::array::from_fn(|side| guesses[1 + side][axis])));
            let (velocity, error) = template.search(simd, &guesses);
            let shift = memory.motions[region].advance(velocity);

            let sum = |lane: usize| {
                template.signatures.iter().map(|probe| u32::from(probe[lane])).sum::<u32>()
            };
            let mean =
                [0, 1, 2, 3].map(|lane| ((sum(lane) + PROBES as u32 / 2) / PROBES as u32) as u8);
            let spread = total_distance(simd, &template.signatures, &[mean; PROBES]);
            let lost = error > spread + (MISMATCH * PROBES) as u32;
            let limit = |fit: f32| {
                if lost { 0 } else { (fit * (spread as f32 / PROBES as f32 + noise)) as u32 }
            };
            *matched = Match {
                shift,
                still: 0,
                mean,
                limits: [limit(RIM_FIT), limit(INNER_FIT)],
                ..*matched
            };
            // Any frame has some patch of a region's colour; the same scene has its pattern too.
            found += usize::from(error as f32 <= spread as f32 + noise * PROBES as f32);
        }
        found as f32 >= FEWEST_FOUND * sought as f32
    }

    #[inline(always)]
    fn shift_cells(&mut self, memory: &Memory<'_>, features: &mut PlanesMut<'_>) {
        let (grid, channels) = (features.shape, features.channels);
        let old = &memory.cells[..grid.pixels()];
        let kept = &mut self.kept[..grid.pixels()];
        let signatures = &mut self.signatures[..grid.pixels()];
        kept.fill(-1);
        for row in 0..grid.rows() {
            let (y, z) = (row % grid.height, row / grid.height);
            let line = |row: usize| &old[row * grid.width..][..grid.width];
            let here = line(row);
            let above = line(row - y.min(1));
            let below = line(row + usize::from(y + 1 < grid.height));
            for (x, cell) in here.iter().enumerate() {
                let Some(matched) = self.matches.get(cell.label as usize) else { continue };
                let position = [x, y, z];
                let moved = [0, 1, 2]
                    .map(|axis| position[axis].wrapping_add_signed(matched.shift[axis] as isize));
                if (moved[0] >= grid.width)
                    | (moved[1] >= grid.height)
                    | (moved[2] >= grid.depth)
                    | (row as u32 >= matched.end_row)
                {
                    continue;
                }
                let beside = [
                    &here[x.saturating_sub(1)],
                    &here[(x + 1).min(grid.width - 1)],
                    &above[x],
                    &below[x],
                ];
                let inside =
                    beside.iter().fold(true, |inside, other| inside & (other.label == cell.label));
                let target = grid.index(moved);
                let expected = if matched.still != 0 { cell.signature } else { matched.mean };
                let fits =
                    distance(signatures[target], expected) < matched.limits[usize::from(inside)];
                // A cell that two regions reach is left open.
                let claimed = if kept[target] == -1 { cell.label | matched.still } else { -2 };
                kept[target] = if fits { claimed } else { kept[target] };
            }
        }
        if self.channels > 4 {
            return;
        }
        for (row, planes) in features.bytes.chunks_mut(channels * grid.width).enumerate() {
            let cells = row * grid.width..(row + 1) * grid.width;
            let signatures: &mut [u32] = bytemuck::cast_slice_mut(&mut signatures[cells.clone()]);
            for ((signature, &kept), old) in
                signatures.iter_mut().zip(&kept[cells.clone()]).zip(&old[cells])
            {
                *signature =
                    if kept >= STILL { u32::from_le_bytes(old.signature) } else { *signature };
            }
            for (lane, plane) in planes.chunks_mut(grid.width).enumerate().take(self.channels) {
                plane
                    .iter_mut()
                    .zip(&*signatures)
                    .for_each(|(value, signature)| *value = (signature >> (8 * lane)) as u8);
            }
        }
    }
}

fn median(mut values: [i32; 5]) -> i32 {
    values.sort_unstable();
    values[2]
}
