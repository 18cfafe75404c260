//! Traces each connected piece of a 2-D label map as a polygon with holes.

use super::members::start_cursors;
use super::rings::{Followed, Rings};
use super::{LabelMap, count_regions};
use crate::error::{Result, Status, fit_output};
use crate::simd::Vectors;
use crate::workspace::Arena;
use fearless_simd::dispatch;

/// So many labels stay in the cache from one loop to the next.
const CACHED: usize = 2048;

/// A corner of pixels. Pixel (x, y) is the square from (x, y) to (x + 1, y + 1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Point {
    /// From 0 to the width.
    pub x: i32,
    /// From 0 to the height.
    pub y: i32,
}

/// A closed ring, whose last point repeats its first. It never touches itself. Its signed area is
/// positive, or negative for a hole, as GeoJSON asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Ring {
    /// The region that it bounds.
    pub region: i32,
    /// 0 for the outside of a piece, and 1 for a hole in the last such piece.
    pub is_hole: u32,
    /// The index of its first point.
    pub first: usize,
    /// The number of its points.
    pub length: usize,
}

/// How much [`polygons`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PolygonSizes {
    /// At most one for each pixel.
    pub rings: usize,
    /// At most five for each pixel.
    pub points: usize,
}

struct Tracer<'a> {
    rings: Rings<'a>,
    /// For each piece, its number of rings, and later where its next one goes.
    piece_rings: &'a mut [u32],
    /// For each region, where its next piece's rings go.
    region_rings: &'a mut [u32],
}

impl<'a> Tracer<'a> {
    fn new_in(arena: &mut Arena<'a>, map: &LabelMap<'_>) -> Self {
        Self {
            rings: Rings::new_in(arena, map),
            piece_rings: arena.take(map.shape.pixels()),
            region_rings: arena.take(map.count),
        }
    }

    /// Checks the input, and finds the rings.
    fn new(map: &LabelMap<'_>, workspace: &'a mut [u8]) -> Result<Self> {
        let blank =
            Self::new_in(&mut Arena::checked(workspace, polygons_workspace_size(map)?)?, map);
        Ok(Self { rings: blank.rings.find(map)?, ..blank })
    }

    fn sizes(&self) -> PolygonSizes {
        PolygonSizes { rings: self.rings.count, points: self.rings.corners + self.rings.count }
    }

    /// Writes the rings and their points in the order in which they are met. Until they are sorted,
    /// `is_hole` has the ring's piece above its lowest bit.
    fn trace(&mut self, rings: &mut [Ring], points: &mut [Point]) {
        let Self { piece_rings, region_rings, .. } = self;
        let (mut index, mut first) = (0, 0);
        region_rings.fill(0);
        let points = bytemuck::cast_slice_mut(points);
        self.rings.follow(points, |Followed { region, piece, is_hole, corners }| {
            piece_rings[piece] = if is_hole { piece_rings[piece] + 1 } else { 1 };
            region_rings[region as usize] += 1;
            let is_hole = (piece as u32) << 1 | u32::from(is_hole);
            rings[index] = Ring { region, is_hole, first, length: corners + 1 };
            (index, first) = (index + 1, first + corners + 1);
        });
    }

    /// Sorts all the traced rings by region and then by piece, in place and in linear time.
    fn sort(self, rings: &mut [Ring]) {
        start_cursors(self.region_rings);
        // Each ring's piece makes way for the place that the ring goes to.
        for ring in &mut *rings {
            let (next, is_hole) =
                (&mut self.piece_rings[ring.is_hole as usize >> 1], ring.is_hole & 1);
            if is_hole == 0 {
                let cursor = &mut self.region_rings[ring.region as usize];
                (*next, *cursor) = (*cursor, *cursor + *next);
            }
            ring.is_hole = *next << 1 | is_hole;
            *next += 1;
        }
        for index in 0..rings.len() {
            while rings[index].is_hole as usize >> 1 != index {
                rings.swap(index, rings[index].is_hole as usize >> 1);
            }
            rings[index].is_hole &= 1;
        }
    }
}

/// The workspace for [`polygon_sizes`] and [`polygons`].
pub fn polygons_workspace_size(map: &LabelMap<'_>) -> Result<usize> {
    Status::Volume.unless(map.shape.depth == 1)?;
    map.workspace_size(|arena| Tracer::new_in(arena, map))
}

/// Exactly the room that [`polygons`] needs. It takes most of the time of that call.
pub fn polygon_sizes(map: &LabelMap<'_>, workspace: &mut [u8]) -> Result<PolygonSizes> {
    Ok(Tracer::new(map, workspace)?.sizes())
}

/// Room that is enough for [`polygons`], found in one quick pass.
pub fn polygon_max_sizes(map: &LabelMap<'_>) -> Result<PolygonSizes> {
    polygons_workspace_size(map)?;
    map.check_length()?;
    // Each ring runs along the top of some vertical run of pixels. A run adds at most its four
    // corners and a ring's closing point.
    let (first_row, rest) = map.labels.split_at(map.shape.width);
    let mut runs = first_row.iter().filter(|&&label| label >= 0).count();
    let mut count = count_regions(first_row)?;
    let starts_run = |(label, above): (&i32, &i32)| u32::from((label != above) & (*label >= 0));
    for (labels, above) in rest.chunks(CACHED).zip(map.labels.chunks(CACHED)) {
        let pairs = labels.iter().zip(above);
        runs +=
            dispatch!(Vectors::Best.level(), _simd => pairs.map(starts_run).sum::<u32>()) as usize;
        count = count.max(count_regions(labels)?);
    }
    map.check_count(count).map(|()| PolygonSizes { rings: runs, points: 5 * runs })
}

/// Traces each 4-connected piece of each region along the edges of its pixels. Rings come in the
/// order of their regions, and each outside is followed by its holes.
pub fn polygons(
    map: &LabelMap<'_>,
    workspace: &mut [u8],
    rings: &mut [Ring],
    points: &mut [Point],
) -> Result<PolygonSizes> {
    let mut tracer = Tracer::new(map, workspace)?;
    let sizes = tracer.sizes();
    let (rings, points) = (fit_output(rings, sizes.rings)?, fit_output(points, sizes.points)?);
    tracer.trace(rings, points);
    tracer.sort(rings);
    Ok(sizes)
}
