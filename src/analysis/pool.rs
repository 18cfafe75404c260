//! Pools a feature map of any resolution over the regions, without enlarging it.
//!
//! Each cell of the feature map covers a block of pixels. The pixels of each region in that block
//! are counted, and the cell's features then go to each of those few regions once, with that
//! weight. So the time is linear in the pixels, plus the channels for each overlap of a cell with a
//! region, where enlarging the map first would take the pixels times the channels. Where the cells
//! are the pixels, whole runs of a region are pooled at once.

use super::inputs::with_sample_type;
use super::{LabelMap, Values};
use crate::error::{Result, Status, fit_output};
use crate::image::{Element, Shape};
use crate::regions::scan::runs;
use crate::simd::Vectors;
use crate::workspace::Arena;
use core::ops::Range;
use fearless_simd::{Simd, dispatch};

/// How the features of a region's pixels become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum Pooling {
    /// Their mean.
    #[default]
    Mean = 0,
    /// The greatest, in each channel.
    Max = 1,
}

struct Pools<'a> {
    /// For each region and channel, the sum or the greatest so far.
    totals: &'a mut [f64],
    /// For each region, its pixels so far.
    areas: &'a mut [u32],
    /// For each region, its pixels in the present cell.
    overlaps: &'a mut [u32],
    /// The regions in the present cell.
    touched: &'a mut [u32],
    /// The features of the present cell.
    cell: &'a mut [f64],
}

/// The workspace for [`pool`] with features of so many channels.
pub fn pool_workspace_size(map: &LabelMap<'_>, channels: usize) -> Result<usize> {
    map.workspace_size(|arena| Pools::new_in(arena, map, channels))
}

/// Sets `pooled` to the channels of one region after another; 0 for an empty region.
///
/// `features` has the `shape` given, and covers the same picture at any resolution; each pixel takes
/// the features under its centre. There is no limit on their channels. Those under a pixel that is
/// not masked must be finite as `f32`.
pub fn pool(
    map: &LabelMap<'_>,
    features: Values<'_>,
    shape: Shape,
    pooling: Pooling,
    workspace: &mut [u8],
    pooled: &mut [f32],
) -> Result<()> {
    map.check()?;
    shape.check()?;
    let channels = features.channels;
    Status::Channels.unless(channels > 0)?;
    features.view.check(shape, channels)?;
    let mut arena = Arena::checked(workspace, pool_workspace_size(map, channels)?)?;
    let pooled = fit_output(pooled, map.count * channels)?;

    let mut pools = Pools::new_in(&mut arena, map, channels);
    let level = Vectors::Best.level();
    pools.totals.fill(if pooling == Pooling::Mean { 0.0 } else { f64::MIN });
    pools.areas.fill(0);
    if shape == map.shape {
        let add = with_sample_type!(features.view.sample, T => add_run::<T> as AddRun);
        dispatch!(level, simd => pools.add_runs(simd, map, features, add, pooling))?;
    } else {
        let read = with_sample_type!(features.view.sample, T => read_cell::<T> as ReadCell);
        dispatch!(level, _simd => pools.add_map(map, features, shape, read, pooling))?;
    }
    let regions = pooled.chunks_mut(channels).zip(pools.totals.chunks(channels));
    for ((pooled, totals), &area) in regions.zip(&*pools.areas) {
        let divisor = if pooling == Pooling::Mean { f64::from(area) } else { 1.0 };
        for (pooled, total) in pooled.iter_mut().zip(totals) {
            *pooled = if area > 0 { (total / divisor) as f32 } else { 0.0 };
        }
    }
    Ok(())
}

/// The pixels, along a side of so many, whose centres fall in one of its `cells`.
fn covered(cell: usize, cells: usize, pixels: usize) -> Range<usize> {
    let (cells, pixels) = (cells as u64, pixels as u64);
    let first = |cell: usize| ((2 * cell as u64 * pixels + cells - 1) / (2 * cells)) as usize;
    first(cell)..first(cell + 1)
}

type ReadCell = fn(&Values<'_>, [usize; 3], &mut [f64]);

fn read_cell<T: Element + Into<f64>>(features: &Values<'_>, at: [usize; 3], cell: &mut [f64]) {
    for (channel, value) in cell.iter_mut().enumerate() {
        *value = features.view.read::<T>(features.view.offset(at, channel)).into();
    }
}

/// Whether a value is finite as `f32`.
#[inline(always)]
fn fits(value: f64) -> bool {
    value.abs() <= f32::MAX.into()
}

type AddRun = fn(&Values<'_>, [usize; 3], usize, Pooling, &mut [f64]) -> bool;

/// Pools `length` pixels from `at` on into the `totals`, and says whether all their values fit.
fn add_run<T: Element + Into<f64>>(
    Values { view, .. }: &Values<'_>,
    at: [usize; 3],
    length: usize,
    pooling: Pooling,
    totals: &mut [f64],
) -> bool {
    let mut all_fit = true;
    for (channel, total) in totals.iter_mut().enumerate() {
        let first = view.offset(at, channel);
        let values = (0..length as isize)
            .map(|x| view.read::<T>(first.wrapping_add_signed(x * view.strides.x)).into())
            .inspect(|&value| all_fit &= fits(value));
        *total = match pooling {
            Pooling::Mean => *total + values.sum::<f64>(),
            Pooling::Max => {
                values.fold(*total, |most, value| if value > most { value } else { most })
            }
        };
    }
    all_fit
}

impl<'a> Pools<'a> {
    fn new_in(arena: &mut Arena<'a>, map: &LabelMap<'_>, channels: usize) -> Self {
        Self {
            totals: arena.take_each(map.count, channels),
            areas: arena.take(map.count),
            overlaps: arena.take(map.count),
            touched: arena.take(map.count),
            cell: arena.take(channels),
        }
    }

    #[inline(always)]
    fn add_runs<S: Simd>(
        &mut self,
        simd: S,
        map: &LabelMap<'_>,
        features: Values<'_>,
        add: AddRun,
        pooling: Pooling,
    ) -> Result<()> {
        for row in 0..map.shape.rows() {
            let (y, z) = (row % map.shape.height, row / map.shape.height);
            for (run, label) in runs(simd, map.row(row)) {
                let Some(area) = self.areas.get_mut(label as usize) else { continue };
                *area += run.len() as u32;
                let totals =
                    &mut self.totals[label as usize * features.channels..][..features.channels];
                Status::NotFinite.unless(add(
                    &features,
                    [run.start, y, z],
                    run.len(),
                    pooling,
                    totals,
                ))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_map(
        &mut self,
        map: &LabelMap<'_>,
        features: Values<'_>,
        shape: Shape,
        read: ReadCell,
        pooling: Pooling,
    ) -> Result<()> {
        self.overlaps.fill(0);
        for row in 0..shape.rows() {
            let (y, z) = (row % shape.height, row / shape.height);
            let ys = covered(y, shape.height, map.shape.height);
            let zs = covered(z, shape.depth, map.shape.depth);
            for x in 0..shape.width {
                let xs = covered(x, shape.width, map.shape.width);
                let touched = self.count_overlaps(map, [xs, ys.clone(), zs.clone()]);
                if touched > 0 {
                    read(&features, [x, y, z], self.cell);
                    Status::NotFinite
                        .unless(self.cell.iter().fold(true, |all, &value| all & fits(value)))?;
                    self.add_cell(touched, pooling);
                }
            }
        }
        Ok(())
    }

    /// Fills `overlaps` and `touched` for a block of pixels, and returns the number of its regions.
    #[inline(always)]
    fn count_overlaps(&mut self, map: &LabelMap<'_>, [xs, ys, zs]: [Range<usize>; 3]) -> usize {
        let mut touched = 0;
        for z in zs {
            for y in ys.clone() {
                let labels = &map.row(z * map.shape.height + y)[xs.clone()];
                for run in labels.chunk_by(|a, b| a == b) {
                    let Some(overlap) = self.overlaps.get_mut(run[0] as usize) else { continue };
                    if *overlap == 0 {
                        self.touched[touched] = run[0] as u32;
                        touched += 1;
                    }
                    *overlap += run.len() as u32;
                }
            }
        }
        touched
    }

    #[inline(always)]
    fn add_cell(&mut self, touched: usize, pooling: Pooling) {
        let channels = self.cell.len();
        for &region in &self.touched[..touched] {
            let overlap = core::mem::take(&mut self.overlaps[region as usize]);
            self.areas[region as usize] += overlap;
            let totals = self.totals[region as usize * channels..].iter_mut().zip(&*self.cell);
            match pooling {
                Pooling::Mean => totals.for_each(|(sum, value)| *sum += f64::from(overlap) * value),
                Pooling::Max => totals.for_each(|(most, &value)| {
                    *most = if value > *most { value } else { *most };
                }),
            }
        }
    }
}
