//! Traces each connected piece of a 2-D label map as a polygon with holes.

use super::LabelMap;
use super::members::start_cursors;
use crate::error::{Result, Status, fit_output};
use crate::regions::Pieces;
use crate::regions::scan::differences;
use crate::simd::Vectors;
use crate::workspace::Arena;
use core::ops::Range;
use fearless_simd::{Simd, dispatch};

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
    edges: Edges<'a>,
    /// For each piece, its number of rings, and later where its next one goes.
    piece_rings: &'a mut [i32],
    /// For each region, where its next piece's rings go.
    region_rings: &'a mut [u32],
}

/// A ring that has been walked.
struct Traced {
    /// The pixel of the piece whose top edge it starts with.
    pixel: usize,
    piece: usize,
    is_hole: bool,
    points: Range<usize>,
}

struct Edges<'a> {
    /// For each pixel, the number of its piece, or -1.
    pieces: &'a mut [i32],
    /// What lies above the first row.
    outside: &'a mut [i32],
    /// A bit for each pixel whose top edge has been walked.
    walked: &'a mut [u8],
}

impl<'a> Tracer<'a> {
    fn carve(arena: &mut Arena<'a>, map: &LabelMap<'_>) -> Self {
        let pixels = map.shape.pixels();
        let edges = Edges {
            pieces: arena.take(pixels),
            outside: arena.take(map.shape.width),
            walked: arena.take(pixels.div_ceil(8)),
        };
        Self { edges, piece_rings: arena.take(pixels), region_rings: arena.take(map.count) }
    }

    /// Checks the input, finds the pieces and counts their rings.
    fn count(map: &LabelMap<'_>, workspace: &'a mut [u8]) -> Result<(Self, PolygonSizes)> {
        map.check()?;
        let mut tracer =
            Self::carve(&mut Arena::checked(workspace, polygons_workspace_size(map)?)?, map);
        let Self { edges, piece_rings, region_rings } = &mut tracer;
        edges.pieces.copy_from_slice(map.labels);
        Pieces::find(edges.pieces, map.shape, piece_rings, Vectors::Best.level()).number(|_, _| {});

        let mut sizes = PolygonSizes::default();
        region_rings.fill(0);
        edges.trace(&mut [], |Traced { pixel, piece, is_hole, points }| {
            piece_rings[piece] = if is_hole { piece_rings[piece] + 1 } else { 1 };
            region_rings[map.labels[pixel] as usize] += 1;
            sizes = PolygonSizes { rings: sizes.rings + 1, points: points.end };
        });
        start_cursors(region_rings);
        Ok((tracer, sizes))
    }
}

impl Edges<'_> {
    /// Writes all rings to `points` as far as they fit. `found` gets each one.
    /// A piece's outside comes before its holes.
    fn trace(&mut self, points: &mut [Point], mut found: impl FnMut(Traced)) {
        self.outside.fill(-1);
        self.walked.fill(0);
        dispatch!(Vectors::Best.level(), simd => self.scan(simd, points, &mut found));
    }

    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, points: &mut [Point], found: &mut impl FnMut(Traced)) {
        let width = self.outside.len();
        let mut above = &*self.outside;
        let mut used = 0;
        let mut pieces_seen = 0;
        for (y, row) in self.pieces.chunks(width).enumerate() {
            for x in differences(simd, row, above) {
                let pixel = y * width + x;
                if row[x] >= 0 && self.walked[pixel / 8] & 1 << (pixel % 8) == 0 {
                    let (first, start) = (used, Point { x: x as i32, y: y as i32 });
                    walk((self.pieces, width), self.walked, start, |point| {
                        points.get_mut(used).into_iter().for_each(|place| *place = point);
                        used += 1;
                    });
                    let (piece, is_hole) = (row[x] as usize, row[x] < pieces_seen);
                    pieces_seen += i32::from(!is_hole);
                    found(Traced { pixel, piece, is_hole, points: first..used });
                }
            }
            above = row;
        }
    }
}

/// Walks from the top left corner of a pixel along its top edge and on around the ring, with the
/// piece on the right, and emits the corners. Where the piece touches itself diagonally the walk
/// crosses over, so that the two sides become separate rings.
fn walk(
    (pieces, width): (&[i32], usize),
    walked: &mut [u8],
    start: Point,
    mut emit: impl FnMut(Point),
) {
    let piece = pieces[start.y as usize * width + start.x as usize];
    // The pixel beside a corner in a diagonal direction.
    let is_inside = |corner: Point, (dx, dy): (i32, i32)| {
        let (x, y) = (corner.x + (dx >> 1), corner.y + (dy >> 1));
        (x as usize) < width
            && y >= 0
            && pieces.get(y as usize * width + x as usize) == Some(&piece)
    };
    let (mut at, mut heading) = (start, (1, 0));
    emit(start);
    loop {
        let (dx, dy) = heading;
        if dx == 1 {
            let pixel = at.y as usize * width + at.x as usize;
            walked[pixel / 8] |= 1 << (pixel % 8);
        }
        at = Point { x: at.x + dx, y: at.y + dy };
        if is_inside(at, (dx + dy, dy - dx)) {
            heading = (dy, -dx);
        } else if !is_inside(at, (dx - dy, dy + dx)) {
            heading = (-dy, dx);
        } else {
            continue;
        }
        emit(at);
        if at == start {
            return;
        }
    }
}

/// The workspace for [`polygon_sizes`] and [`polygons`].
pub fn polygons_workspace_size(map: &LabelMap<'_>) -> Result<usize> {
    Status::Volume.unless(map.shape.depth == 1)?;
    map.workspace_size(|arena| Tracer::carve(arena, map))
}

/// The room that [`polygons`] needs.
pub fn polygon_sizes(map: &LabelMap<'_>, workspace: &mut [u8]) -> Result<PolygonSizes> {
    Ok(Tracer::count(map, workspace)?.1)
}

/// Traces each 4-connected piece of each region along the edges of its pixels. Rings come in the
/// order of their regions, and each outside is followed by its holes.
pub fn polygons(
    map: &LabelMap<'_>,
    workspace: &mut [u8],
    rings: &mut [Ring],
    points: &mut [Point],
) -> Result<PolygonSizes> {
    let (Tracer { mut edges, piece_rings, region_rings }, sizes) = Tracer::count(map, workspace)?;
    let rings = fit_output(rings, sizes.rings)?;
    let points = fit_output(points, sizes.points)?;
    edges.trace(points, |Traced { pixel, piece, is_hole, points }| {
        let (region, next) = (map.labels[pixel], &mut piece_rings[piece]);
        if !is_hole {
            let cursor = &mut region_rings[region as usize];
            (*next, *cursor) = (*cursor as i32, *cursor + *next as u32);
        }
        rings[*next as usize] =
            Ring { region, is_hole: is_hole.into(), first: points.start, length: points.len() };
        *next += 1;
    });
    Ok(sizes)
}
