//! The region adjacency graph as CSR arrays.

use super::inputs::with_sample_type;
use super::members::start_cursors;
use super::{LabelMap, Values};
use crate::error::{Result, Status, fit_output};
use crate::image::{Element, View};
use crate::regions::RegionGraph;
use crate::regions::pair_table::{MOST_SLOTS, PairSums, PairTable};
use crate::regions::scan::differences;
use crate::simd::Vectors;
use crate::workspace::Arena;
use fearless_simd::{dispatch, f64x2, prelude::*};

/// What the contrast between two neighbouring pixels is.
#[derive(Clone, Copy, Debug, Default)]
pub enum Contrast<'a> {
    /// Always 0.
    #[default]
    None,
    /// The Euclidean distance between their values.
    Difference(Values<'a>),
    /// The mean of their samples in a map of edge strength.
    EdgeMap(View<'a>),
}

/// The arrays that [`adjacency`] fills. All but `offsets` have an entry for each border in each
/// direction.
#[derive(Debug, Default)]
pub struct Adjacency<'a> {
    /// Region `r` has the entries `offsets[r]..offsets[r + 1]`.
    pub offsets: &'a mut [u32],
    /// The region across the border. Those of one region rise.
    pub neighbours: &'a mut [u32],
    /// The number of pairs of 4-neighbours (6-neighbours in a volume) across the border.
    pub lengths: Option<&'a mut [u32]>,
    /// The mean contrast of those pairs.
    pub contrasts: Option<&'a mut [f32]>,
    /// `1 / (1 + (contrast / s)²)`, where `s` is the mean size of the contrast along all borders:
    /// a weight up to 1 for graph clustering, whatever the units.
    pub affinities: Option<&'a mut [f32]>,
}

/// Exact sums along a border. Those for merging are single floats, which stop counting at 2^24.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Border {
    regions: [u32; 2],
    length: u64,
    contrast: f64,
}

impl PairSums for Border {
    #[inline(always)]
    fn empty(regions: [u32; 2]) -> Self {
        Self { regions, length: 0, contrast: 0.0 }
    }

    #[inline(always)]
    fn regions(&self) -> [u32; 2] {
        self.regions
    }

    #[inline(always)]
    fn add(&mut self, part: &Self) {
        self.length += part.length;
        self.contrast += part.contrast;
    }
}

/// The most borders that a map of this shape and count can have.
fn most_borders(map: &LabelMap<'_>) -> u64 {
    let (count, pixels) = (map.count as u64, map.shape.pixels() as u64);
    (count * count.saturating_sub(1) / 2).min(pixels * map.shape.axes() as u64)
}

fn buffers_in<'a>(
    arena: &mut Arena<'a>,
    map: &LabelMap<'_>,
    capacity: usize,
) -> (&'a mut [Border], &'a mut [u32]) {
    let room = (capacity / 2).max(map.count * RegionGraph::borders_each(map.shape));
    let room = (room as u64).min(most_borders(map)) as usize;
    (arena.take(room), arena.take_each(room, MOST_SLOTS / 2))
}

/// The workspace for [`adjacency`] when `neighbours` has room for `capacity` entries.
pub fn adjacency_workspace_size(map: &LabelMap<'_>, capacity: usize) -> Result<usize> {
    map.workspace_size(|arena| buffers_in(arena, map, capacity))
}

/// Lists each region's neighbours, and returns the number of entries. Masked pixels border nothing.
///
/// Connected regions in 2-D have at most `6 * count` entries. With too little room the error's
/// amount is a capacity that suffices. It is exact up to `6 * count` (`18 * count` in a volume).
pub fn adjacency(
    map: &LabelMap<'_>,
    contrast: Contrast<'_>,
    workspace: &mut [u8],
    outputs: Adjacency<'_>,
) -> Result<usize> {
    map.check()?;
    let values = match contrast {
        Contrast::None => None,
        Contrast::Difference(values) => Some(values),
        Contrast::EdgeMap(view) => Some(Values { view, channels: 1 }),
    };
    values.iter().try_for_each(|values| values.check(map.shape))?;
    let capacity = outputs.neighbours.len();
    let mut arena = Arena::checked(workspace, adjacency_workspace_size(map, capacity)?)?;
    let offsets = fit_output(outputs.offsets, map.count + 1)?;

    let (pairs, slots) = buffers_in(&mut arena, map, capacity);
    let mut table = PairTable::new(pairs, slots);
    let Values { view, channels } = values.unwrap_or(Values::none());
    let level = Vectors::Best.level();
    // Constant arguments unroll the work on each pair.
    macro_rules! add_pairs {
        ($sample:ty, $channels:expr, $is_edge_map:expr) => {
            dispatch!(level, simd => add_pairs::<_, $sample>(simd, map, Values { view, channels: $channels }, $is_edge_map, &mut table))
        };
    }
    match contrast {
        Contrast::None => add_pairs!(u8, 0, false),
        Contrast::EdgeMap(_) => with_sample_type!(view.sample, T => add_pairs!(T, 1, true)),
        _ if channels == 3 => with_sample_type!(view.sample, T => add_pairs!(T, 3, false)),
        _ => with_sample_type!(view.sample, T => add_pairs!(T, channels, false)),
    }
    let PairTable { used, dropped, .. } = table;
    let (pairs, unsorted) = (&pairs[..used], &mut slots[..2 * used]);
    let entries = 2 * (pairs.len() as u64 + dropped).min(most_borders(map));
    if entries > capacity as u64 {
        return Err(Status::OutputTooSmall.with_amount(entries));
    }
    Status::TooLarge.unless(entries <= u32::MAX.into())?;
    Status::NotFinite.unless(pairs.iter().all(|pair| (mean_contrast(pair) as f32).is_finite()))?;
    let entries = entries as usize;
    let mut lengths = outputs.lengths.map(|all| fit_output(all, entries)).transpose()?;
    let mut contrasts = outputs.contrasts.map(|all| fit_output(all, entries)).transpose()?;
    let mut affinities = outputs.affinities.map(|all| fit_output(all, entries)).transpose()?;

    let total_length: u64 = pairs.iter().map(|pair| pair.length).sum();
    let scale = pairs.iter().map(|pair| pair.contrast.abs()).sum::<f64>() / total_length as f64;
    for_each_entry(pairs, offsets, unsorted, |entry, neighbour, pair| {
        outputs.neighbours[entry] = neighbour;
        let relative = if scale > 0.0 { mean_contrast(pair) / scale } else { 0.0 };
        if let Some(lengths) = &mut lengths {
            lengths[entry] = pair.length as u32;
        }
        if let Some(contrasts) = &mut contrasts {
            contrasts[entry] = mean_contrast(pair) as f32;
        }
        if let Some(affinities) = &mut affinities {
            affinities[entry] = (1.0 / (1.0 + relative * relative)) as f32;
        }
    });
    Ok(entries)
}

fn mean_contrast(pair: &Border) -> f64 {
    pair.contrast / pair.length as f64
}

/// Adds every two neighbouring pixels of different regions to the table.
#[inline(always)]
fn add_pairs<S: Simd, T: Element + Into<f64>>(
    simd: S,
    map: &LabelMap<'_>,
    Values { view, channels }: Values<'_>,
    is_edge_map: bool,
    table: &mut PairTable<'_, Border>,
) {
    let (strides, height) = (view.strides, map.shape.height);
    let start_of = |row: usize| [0, row % height, row / height];
    // The farthest row that a row's pairs reach.
    let ahead = if map.shape.depth > 1 { height } else { 1 };
    for row in 0..map.shape.rows() {
        let (near, first) = (map.row(row), view.offset(start_of(row), 0));
        if row + ahead < map.shape.rows() {
            Values { view, channels }.prefetch(start_of(row + ahead), near.len());
        }
        for (axis, step) in [strides.x, strides.y, strides.z].into_iter().enumerate() {
            let far = map.after(row, axis);
            for x in differences(simd, near, far) {
                if near[x] | far[x] < 0 {
                    continue;
                }
                let mut sum = 0.0;
                for channel in 0..channels as isize {
                    let at = first
                        .wrapping_add_signed(x as isize * strides.x + channel * strides.channel);
                    let here: f64 = view.read::<T>(at).into();
                    let there: f64 = view.read::<T>(at.wrapping_add_signed(step)).into();
                    sum += if is_edge_map { here + there } else { (here - there) * (here - there) };
                }
                let is_distance = !is_edge_map && channels > 0;
                let contrast =
                    if is_distance { f64x2::splat(simd, sum).sqrt()[0] } else { 0.5 * sum };
                let regions = [near[x] as u32, far[x] as u32];
                table.add(regions, &Border { regions, length: 1, contrast });
            }
        }
    }
}

/// Fills `offsets`, and gives `write` each entry with its neighbour and border. Listing the borders
/// by region and then handing each to the other side sorts the neighbours in linear time.
fn for_each_entry(
    pairs: &[Border],
    offsets: &mut [u32],
    unsorted: &mut [u32],
    mut write: impl FnMut(usize, u32, &Border),
) {
    let ends = || (0..).zip(pairs).flat_map(|(index, pair)| pair.regions.map(|end| (index, end)));
    let restart = |offsets: &mut [u32]| {
        offsets.fill(0);
        ends().for_each(|(_, region)| offsets[region as usize + 1] += 1);
        start_cursors(offsets);
    };
    let advance = |offsets: &mut [u32], region: u32| {
        offsets[region as usize + 1] += 1;
        offsets[region as usize + 1] as usize - 1
    };
    restart(offsets);
    for (end, (index, region)) in ends().enumerate() {
        unsorted[advance(offsets, region)] = 2 * index + end as u32 % 2;
    }
    restart(offsets);
    for &end in &*unsorted {
        let (pair, side) = (&pairs[end as usize / 2], end as usize % 2);
        write(advance(offsets, pair.regions[1 - side]), pair.regions[side], pair);
    }
}
