//! The geometry of each region, and the mean, variance and extremes of its values, in one pass.

use super::columns::{Columns, MOST_ROWS, Summed, ValueSums, lanes};
use super::geometry::GeometrySums;
use super::inputs::with_sample_type;
use super::{LabelMap, Region, Values};
use crate::error::{Result, Status, fit_output};
use crate::limits::MAX_CHANNELS;
use crate::regions::scan::differences;
use crate::simd::Vectors;
use crate::workspace::Arena;
use bytemuck::Zeroable;
use core::ops::Range;
use fearless_simd::{Simd, dispatch};

/// A strip has about this many column sums, so that they stay in the cache.
const STRIP_SUMS: usize = 8192;

/// The arrays that [`statistics`] fills. Any may be left out.
#[derive(Debug, Default)]
pub struct Statistics<'a> {
    /// One for each region.
    pub regions: Option<&'a mut [Region]>,
    /// For each region, the mean of each channel; 0 if it is empty.
    pub means: Option<&'a mut [f64]>,
    /// As `means`: the mean squared distance from the mean.
    pub variances: Option<&'a mut [f64]>,
    /// As `means`: the least value.
    pub minima: Option<&'a mut [f64]>,
    /// As `means`: the greatest value.
    pub maxima: Option<&'a mut [f64]>,
}

/// The sums over each region. Its arrays have a first entry for the masked pixels, which spares a
/// branch.
pub(crate) struct Totals<'a> {
    geometry: &'a mut [GeometrySums],
    values: &'a mut [ValueSums],
    channels: usize,
    /// Without it, the geometry has only the area.
    with_geometry: bool,
    with_extremes: bool,
    /// For each column of a strip, the row at which its run began.
    tops: &'a mut [u32],
    column_sums: [&'a mut [f64]; 5],
}

/// The workspace for [`statistics`] with values of so many channels, or with 0 for none.
pub fn statistics_workspace_size(map: &LabelMap<'_>, channels: usize) -> Result<usize> {
    Status::TooLarge.unless(channels <= MAX_CHANNELS)?;
    map.workspace_size(|arena| Totals::new_in(arena, map, channels))
}

/// Measures each region, and the `values` on it. Those that are not masked must be finite, and so
/// must their squares.
pub fn statistics(
    map: &LabelMap<'_>,
    values: Option<Values<'_>>,
    workspace: &mut [u8],
    outputs: Statistics<'_>,
) -> Result<()> {
    map.check()?;
    values.iter().try_for_each(|values| values.check(map.shape))?;
    let values = values.unwrap_or(Values::none());
    let channels = values.channels;
    let mut arena = Arena::checked(workspace, statistics_workspace_size(map, channels)?)?;
    let regions = outputs.regions.map(|regions| fit_output(regions, map.count)).transpose()?;
    let [means, variances, minima, maxima] =
        [outputs.means, outputs.variances, outputs.minima, outputs.maxima]
            .map(|output| output.map(|all| fit_output(all, map.count * channels)).transpose());
    let (means, variances, minima, maxima) = (means?, variances?, minima?, maxima?);

    let mut totals = Totals::new_in(&mut arena, map, channels);
    totals.with_geometry = regions.is_some();
    totals.with_extremes = minima.is_some() || maxima.is_some();
    Status::NotFinite.unless(totals.measure(map, values, 1.0))?;
    for (region, geometry) in regions.into_iter().flatten().zip(&totals.geometry[1..]) {
        *region = geometry.region();
    }
    let moments = |index: usize| totals.moments(index / channels, index % channels);
    for (index, mean) in means.into_iter().flatten().enumerate() {
        *mean = moments(index).0;
    }
    for (index, variance) in variances.into_iter().flatten().enumerate() {
        *variance = moments(index).1;
    }
    let sums = &totals.values[channels..];
    let or_zero = |sums: &ValueSums, value| if sums.least <= sums.greatest { value } else { 0.0 };
    for (minimum, sums) in minima.into_iter().flatten().zip(sums) {
        *minimum = or_zero(sums, sums.least);
    }
    for (maximum, sums) in maxima.into_iter().flatten().zip(sums) {
        *maximum = or_zero(sums, sums.greatest);
    }
    Ok(())
}

impl<'a> Totals<'a> {
    pub fn new_in(arena: &mut Arena<'a>, map: &LabelMap<'_>, channels: usize) -> Self {
        let width = (STRIP_SUMS / lanes(channels.max(1))).max(64).min(map.shape.width);
        Self {
            geometry: arena.take(map.count + 1),
            values: arena.take_each(map.count + 1, channels),
            channels,
            with_geometry: false,
            with_extremes: false,
            tops: arena.take(width),
            column_sums: [(); 5].map(|()| arena.take_each(width, lanes(channels))),
        }
    }

    /// Sums checked values, with doubles multiplied by `gain`. Says whether all sums are finite.
    pub fn measure(&mut self, map: &LabelMap<'_>, values: Values<'_>, gain: f64) -> bool {
        self.geometry.fill(Zeroable::zeroed());
        self.values.fill(ValueSums::EMPTY);
        let level = Vectors::Best.level();
        let mut sums = core::mem::take(&mut self.column_sums);
        with_sample_type!(values.view.sample, T => {
            let scratch = sums.each_mut().map(|sums| &mut **sums);
            let mut columns = Columns::<T>::new(values, gain, self.tops.len(), self.with_extremes, scratch);
            // A constant number of channels unrolls the work on each run.
            match values.channels {
                3 => dispatch!(level, simd => self.add_map(simd, map, &mut columns, 3)),
                channels => dispatch!(level, simd => self.add_map(simd, map, &mut columns, channels)),
            }
        });
        self.column_sums = sums;
        self.values[self.channels..].iter().all(ValueSums::is_finite)
    }

    pub fn area(&self, region: usize) -> f64 {
        self.geometry[region + 1].area
    }

    /// The mean and the variance; 0 for an empty region.
    pub fn moments(&self, region: usize, channel: usize) -> (f64, f64) {
        self.values[(region + 1) * self.channels + channel].moments(self.area(region))
    }

    #[inline(always)]
    fn add_map<S: Simd, T: Summed>(
        &mut self,
        simd: S,
        map: &LabelMap<'_>,
        columns: &mut Columns<'_, T>,
        channels: usize,
    ) {
        let [width, height, depth] = map.shape.sides();
        let strip = self.tops.len();
        for z in 0..depth {
            for top in (0..height).step_by(MOST_ROWS) {
                for left in (0..width).step_by(strip) {
                    let tile = [left..width.min(left + strip), top..height.min(top + MOST_ROWS)];
                    self.add_tile(simd, map, tile, z, columns, channels);
                    columns.clear();
                }
            }
        }
    }

    #[inline(always)]
    fn add_tile<S: Simd, T: Summed>(
        &mut self,
        simd: S,
        map: &LabelMap<'_>,
        [xs, ys]: [Range<usize>; 2],
        z: usize,
        columns: &mut Columns<'_, T>,
        channels: usize,
    ) {
        let row = |y: usize| &map.row(z * map.shape.height + y)[xs.clone()];
        self.tops.fill(ys.start as u32);
        for (column, &label) in row(ys.start).iter().enumerate() {
            columns.start(
                column,
                [xs.start + column, ys.start, z],
                self.values_of(label, channels),
            );
        }
        for y in ys.clone() {
            columns.add_row([xs.start, y, z], xs.len());
            if y + 1 == ys.end {
                break;
            }
            let (labels, below) = (row(y), row(y + 1));

            for column in differences(simd, labels, below) {
                let next = [xs.start + column, y + 1, z];
                self.finish_run(labels[column], column, next, columns, channels);
                columns.start(column, next, self.values_of(below[column], channels));
            }
        }
        for (column, &label) in row(ys.end - 1).iter().enumerate() {
            self.finish_run(label, column, [xs.start + column, ys.end, z], columns, channels);
        }
    }

    #[inline(always)]
    fn values_of(&mut self, label: i32, channels: usize) -> &mut [ValueSums] {
        &mut self.values[(label + 1) as usize * channels..][..channels]
    }

    /// Adds the run of a column that ends just above a position.
    #[inline(always)]
    fn finish_run<T: Summed>(
        &mut self,
        label: i32,
        column: usize,
        [x, y, z]: [usize; 3],
        columns: &mut Columns<'_, T>,
        channels: usize,
    ) {
        let top = core::mem::replace(&mut self.tops[column], y as u32);
        columns.finish(column, self.values_of(label, channels));
        let (geometry, length) = (&mut self.geometry[(label + 1) as usize], y as u32 - top);
        if self.with_geometry {
            geometry.add([x as u32, top, z as u32], length);
        } else {
            geometry.area += f64::from(length);
        }
    }
}
