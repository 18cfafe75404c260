//! Builds one level of the pyramid: averages a raster over cells of one to three pixels a side.
//!
//! A row of cells is made a block at a time. The rows of pixels under it are summed column by
//! column, and then each cell's columns are added up. Under a mask, pixels count by their valid
//! share. An edge map is not averaged along its own axis but summed, since a boundary anywhere
//! between the middles of two cells lies between them.
//!
//! Each pixel is read once. The usual case, 2x2 cells without a mask, stays in bytes throughout.

use super::{Planes, PlanesMut, Raster, Shape};
use crate::error::Result;
use crate::floats::{roots_to_bytes, round_to_byte};
use crate::parallel::Runner;
use crate::simd::{BLOCK, Lanes, load_pair, store_clipped};
use crate::workspace::{Arena, PerWorker};
use fearless_simd::{dispatch, prelude::*};

/// Room for a coarser raster. Cells that overhang the image repeat its last pixels.
pub(crate) struct Cells<'a> {
    factors: [usize; 3],
    features: PlanesMut<'a>,
    edges: Option<PlanesMut<'a>>,
    mask: Option<PlanesMut<'a>>,
}

impl<'a> Cells<'a> {
    /// Cells of `shape`, each `factors` pixels wide, tall and deep.
    pub fn new_in(
        arena: &mut Arena<'a>,
        shape: Shape,
        factors: [usize; 3],
        channels: usize,
        with_edges: bool,
        masked: bool,
    ) -> Self {
        Self {
            factors,
            features: PlanesMut::new_in(arena, shape, channels),
            edges: with_edges.then(|| PlanesMut::new_in(arena, shape, shape.axes())),
            mask: masked.then(|| PlanesMut::new_in(arena, shape, 1)),
        }
    }

    #[inline(never)]
    pub fn average(mut self, fine: &Raster<'_>, runner: &Runner<'_>) -> Result<Raster<'a>> {
        let (factors, shape) = (self.factors, self.features.shape);
        let source =
            |row| Source::new(fine.shape(), factors, [row % shape.height, row / shape.height]);
        let fine_mask = fine.mask().map(|bytes| Planes { bytes, shape: fine.shape(), channels: 1 });
        let fill = |planes: &mut PlanesMut<'_>, fine: &Planes<'_>, kind: Kind<'_>| {
            runner.for_each(planes.bands(), &mut PerWorker::none(), |band, _| {
                let mut sums = Sums { totals: [0; 3 * BLOCK], weights: [0; 3 * BLOCK] };
                for (row, cells) in band {
                    dispatch!(runner.level, simd => source(row).reduce(simd, fine, kind, &mut sums, cells));
                }
                Ok(())
            })
        };
        fill(&mut self.features, &fine.features, fine_mask.map_or(Kind::Mean, Kind::MaskedMean))?;
        if let (Some(edges), Some(fine_edges)) =
            (&mut self.edges, &fine.edges.filter(|_| cfg!(feature = "accurate")))
        {
            fill(edges, fine_edges, Kind::Edges)?;
        }
        if let (Some(mask), Some(fine_mask)) = (&mut self.mask, &fine_mask) {
            fill(mask, fine_mask, Kind::Coverage)?;
        }
        Ok(Raster {
            features: self.features.finish(),
            edges: self.edges.map(PlanesMut::finish),
            mask: self.mask.map(|mask| mask.finish().bytes),
        })
    }
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Mean,
    /// The mean weighted by a mask.
    MaskedMean(Planes<'a>),
    /// The mean rounded up, so that a cell with any valid pixel is valid.
    Coverage,
    /// For each axis, the probability of a boundary between the middle of a cell and the next one's.
    Edges,
}

struct Sums {
    totals: [u32; 3 * BLOCK],
    weights: [u32; 3 * BLOCK],
}

/// The pixels under one row of cells.
struct Source {
    shape: Shape,
    factors: [usize; 3],
    corner: [usize; 2],
}

impl Source {
    fn new(shape: Shape, factors: [usize; 3], [y, z]: [usize; 2]) -> Self {
        Self { shape, factors, corner: [y * factors[1], z * factors[2]] }
    }

    /// The number of a row at an offset from the cells' corner.
    #[inline(always)]
    fn row(&self, dy: usize, dz: usize) -> usize {
        let Shape { height, depth, .. } = self.shape;
        (self.corner[1] + dz).min(depth - 1) * height + (self.corner[0] + dy).min(height - 1)
    }

    #[inline(always)]
    fn reduce<S: Simd>(
        &self,
        simd: S,
        fine: &Planes<'_>,
        kind: Kind<'_>,
        sums: &mut Sums,
        cells: &mut [u8],
    ) {
        let [across, down, deep] = self.factors;
        for (channel, cells) in cells.chunks_mut(self.shape.width.div_ceil(across)).enumerate() {
            if matches!(kind, Kind::Mean) && self.factors == [2, 2, 1] {
                self.halve(simd, fine, channel, cells);
                continue;
            }
            // An edge is summed between two cells' middles, and averaged across that span.
            let edges = cfg!(feature = "accurate") && matches!(kind, Kind::Edges);
            let along = |axis| edges && axis == channel;
            let shift = |axis: usize| if along(axis) { self.factors[axis] / 2 } else { 0 };
            let averaged = (0..3).filter(|&axis| !along(axis)).map(|axis| self.factors[axis]);
            let scale = 1.0 / averaged.product::<usize>() as f32;
            for (block, cells) in cells.chunks_mut(BLOCK).enumerate() {
                let x = (block * BLOCK * across + shift(0)).min(self.shape.width - 1);
                let (wanted, present) = (cells.len() * across, self.shape.width - x);
                let totals = &mut sums.totals[..wanted];
                let weights = &mut sums.weights[..wanted];
                totals.fill(0);
                let masked = cfg!(feature = "masks") && matches!(kind, Kind::MaskedMean(_));
                if masked {
                    weights.fill(0);
                }
                for index in 0..down * deep {
                    let row = self.row(index % down + shift(1), index / down + shift(2));
                    let pixels = &fine.row(row, channel)[x..];
                    if let (true, Kind::MaskedMean(mask)) = (masked, kind) {
                        let shares = pixels.iter().zip(&mask.row(row, 0)[x..]);
                        for ((total, weight), (&pixel, &share)) in
                            totals.iter_mut().zip(&mut *weights).zip(shares)
                        {
                            *total += u32::from(pixel) * u32::from(share);
                            *weight += u32::from(share);
                        }
                    } else if edges {
                        totals
                            .iter_mut()
                            .zip(pixels)
                            .for_each(|(total, &edge)| *total += u32::from(edge).pow(2));
                    } else {
                        totals
                            .iter_mut()
                            .zip(pixels)
                            .for_each(|(total, &pixel)| *total += u32::from(pixel));
                    }
                }
                for overhang in present..wanted {
                    (totals[overhang], weights[overhang]) =
                        (totals[present - 1], weights[present - 1]);
                }
                if edges {
                    let mut squares = [0.0; BLOCK];
                    match across {
                        1 => add_columns::<1>(totals, scale, &mut squares),
                        2 => add_columns::<2>(totals, scale, &mut squares),
                        _ => add_columns::<3>(totals, scale, &mut squares),
                    }
                    roots_to_bytes(simd, &mut squares, cells);
                    continue;
                }
                let rounding = if matches!(kind, Kind::Coverage) { 0.49 } else { 0.0 };
                let weights = masked.then_some(&*weights);
                match across {
                    1 => finish::<1>(totals, weights, scale, rounding, cells),
                    2 => finish::<2>(totals, weights, scale, rounding, cells),
                    _ => finish::<3>(totals, weights, scale, rounding, cells),
                }
            }
        }
    }

    /// The mean of 2x2 pixels, which is most of all the averaging, in bytes.
    #[inline(always)]
    fn halve<S: Simd>(&self, simd: S, fine: &Planes<'_>, channel: usize, cells: &mut [u8]) {
        let width = self.shape.width;
        // Loads may run on into the next row; the cells they would spoil are not stored.
        let start = |dy| (self.row(dy, 0) * fine.channels + channel) * width;
        let (upper, lower) = (&fine.bytes[start(0)..], &fine.bytes[start(1)..]);
        for x in (0..cells.len()).step_by(Lanes::<S>::LEN) {
            let (a, b) = load_pair(simd, &upper[2 * x..]);
            let (c, d) = load_pair(simd, &lower[2 * x..]);
            // Rounding up and then down leaves no bias.
            let top = (a | b) - ((a ^ b) >> 1);
            let bottom = (c | d) - ((c ^ d) >> 1);
            store_clipped::<S>((top & bottom) + ((top ^ bottom) >> 1), &mut cells[x..]);
        }
        if width % 2 == 1 {
            cells[width / 2] = upper[width - 1].midpoint(lower[width - 1]);
        }
    }
}

#[inline(always)]
fn sum<const ACROSS: usize>(columns: &[u32; ACROSS]) -> f32 {
    columns.iter().sum::<u32>() as i32 as f32
}

#[inline(always)]
fn add_columns<const ACROSS: usize>(totals: &[u32], scale: f32, sums: &mut [f32]) {
    let cells = sums.iter_mut().zip(totals.as_chunks::<ACROSS>().0);
    cells.for_each(|(cell, totals)| *cell = sum(totals) * scale);
}

/// Adds up each cell's columns, and divides by their weights or multiplies by `scale`.
#[inline(always)]
fn finish<const ACROSS: usize>(
    totals: &[u32],
    weights: Option<&[u32]>,
    scale: f32,
    rounding: f32,
    cells: &mut [u8],
) {
    let cells = cells.iter_mut().zip(totals.as_chunks::<ACROSS>().0);
    match weights {
        None => {
            cells.for_each(|(cell, totals)| *cell = round_to_byte(sum(totals) * scale + rounding))
        }
        Some(weights) => {
            for ((cell, totals), weights) in cells.zip(weights.as_chunks::<ACROSS>().0) {
                *cell = round_to_byte(sum(totals) / sum(weights));
            }
        }
    }
}
