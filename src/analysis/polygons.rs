//! Traces each connected piece of a 2-D label map as a polygon with holes.
//!
//! The rings and their points are counted without tracing. Each corner shows in the four pixels
//! around it, and a ring turns four more times to the right than to the left, or four fewer if it is
//! a hole. So the room is checked before anything is written, and each ring is walked once.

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
    piece_count: usize,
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
    /// What lies above the first row and below the last.
    outside: &'a mut [i32],
    /// A bit for each pixel whose top edge has been walked.
    walked: &'a mut [u8],
}

impl<'a> Tracer<'a> {
    fn new_in(arena: &mut Arena<'a>, map: &LabelMap<'_>) -> Self {
        let pixels = map.shape.pixels();
        let edges = Edges {
            pieces: arena.take(pixels),
            outside: arena.take(map.shape.width),
            walked: arena.take(pixels.div_ceil(8)),
        };
        let piece_rings = arena.take(pixels);
        Self { edges, piece_count: 0, piece_rings, region_rings: arena.take(map.count) }
    }

    /// Checks the input, and finds the pieces.
    fn new(map: &LabelMap<'_>, workspace: &'a mut [u8]) -> Result<Self> {
        map.check()?;
        let mut tracer =
            Self::new_in(&mut Arena::checked(workspace, polygons_workspace_size(map)?)?, map);
        tracer.edges.pieces.copy_from_slice(map.labels);
        let level = Vectors::Best.level();
        tracer.edges.outside.fill(-1);
        let pieces = Pieces::find(tracer.edges.pieces, map.shape, tracer.piece_rings, level);
        tracer.piece_count = pieces.number(|_, _| {});
        Ok(tracer)
    }

    fn sizes(&self) -> PolygonSizes {
        let [right, left] = dispatch!(Vectors::Best.level(), _simd => self.edges.turns());
        let rings = (8 * self.piece_count as u64 + left - right) / 4;
        PolygonSizes { rings: rings as usize, points: (right + left + rings) as usize }
    }

    /// Writes the rings and their points in the order in which they are met. Until they are sorted,
    /// `is_hole` has the ring's piece above its lowest bit.
    fn trace(&mut self, labels: &[i32], rings: &mut [Ring], points: &mut [Point]) -> PolygonSizes {
        let Self { edges, piece_rings, region_rings, .. } = self;
        let mut sizes = PolygonSizes::default();
        region_rings.fill(0);
        edges.trace(points, |Traced { pixel, piece, is_hole, points }| {
            let region = labels[pixel];
            piece_rings[piece] = if is_hole { piece_rings[piece] + 1 } else { 1 };
            region_rings[region as usize] += 1;
            let is_hole = (piece as u32) << 1 | u32::from(is_hole);
            rings[sizes.rings] =
                Ring { region, is_hole, first: points.start, length: points.len() };
            sizes = PolygonSizes { rings: sizes.rings + 1, points: points.end };
        });
        sizes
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
                (*next, *cursor) = (*cursor as i32, *cursor + *next as u32);
            }
            ring.is_hole = (*next as u32) << 1 | is_hole;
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

impl Edges<'_> {
    /// How often all the rings together turn to the right and to the left.
    #[inline(always)]
    fn turns(&self) -> [u64; 2] {
        let (width, outside) = (self.outside.len(), &*self.outside);
        let (mut above, mut totals) = (outside, [0; 2]);
        for row in self.pieces.chunks(width).chain([outside]) {
            let [first, last] = [
                turns_at([-1, above[0], row[0], -1]),
                turns_at([above[width - 1], -1, -1, row[width - 1]]),
            ];
            let (mut right, mut left) = (first[0] + last[0], first[1] + last[1]);
            let (uppers, lowers) = (above.iter().zip(&above[1..]), row.iter().zip(&row[1..]));
            for ((&a, &b), (&d, &c)) in uppers.zip(lowers) {
                let turns = turns_at([a, b, c, d]);
                (right, left) = (right + turns[0], left + turns[1]);
            }
            (above, totals) = (row, [totals[0] + u64::from(right), totals[1] + u64::from(left)]);
        }
        totals
    }

    /// Writes all rings to `points`. `found` gets each one. A piece's outside comes before its holes.
    fn trace(&mut self, points: &mut [Point], mut found: impl FnMut(Traced)) {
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
                        points[used] = point;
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

/// The turns to the right and to the left at a corner, given the pieces clockwise around it.
#[inline(always)]
fn turns_at(around: [i32; 4]) -> [u32; 2] {
    let (mut right, mut left) = (0, 0);
    for index in 0..4 {
        // A ring comes in between a piece and the one before it, as in `walk`.
        let [piece, after, opposite, before] = [0, 1, 2, 3].map(|turn| around[(index + turn) % 4]);
        let arrives = (piece >= 0) & (piece != before);
        left += u32::from(arrives & (piece == opposite));
        right += u32::from(arrives & (piece != opposite) & (piece != after));
    }
    [right, left]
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
    map.workspace_size(|arena| Tracer::new_in(arena, map))
}

/// Exactly the room that [`polygons`] needs. It takes about half as long as that call.
pub fn polygon_sizes(map: &LabelMap<'_>, workspace: &mut [u8]) -> Result<PolygonSizes> {
    Ok(Tracer::new(map, workspace)?.sizes())
}

/// Room that is enough for [`polygons`], found in one quick pass.
pub fn polygon_max_sizes(map: &LabelMap<'_>) -> Result<PolygonSizes> {
    polygons_workspace_size(map)?;
    map.check()?;
    Ok(max_sizes(map))
}

/// Each ring runs along the top of some vertical run of pixels. A run adds at most its four corners
/// and a ring's closing point.
fn max_sizes(map: &LabelMap<'_>) -> PolygonSizes {
    let (width, labels) = (map.shape.width, map.labels);
    let starts_run = |(label, above): (&i32, &i32)| u32::from((label != above) & (*label >= 0));
    let later = dispatch!(Vectors::Best.level(), _simd => labels[width..].iter().zip(labels).map(starts_run).sum::<u32>());
    let runs = later as usize + labels[..width].iter().filter(|&&label| label >= 0).count();
    PolygonSizes { rings: runs, points: 5 * runs }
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
    let most = max_sizes(map);
    if rings.len() < most.rings || points.len() < most.points {
        let needed = tracer.sizes();
        fit_output(rings, needed.rings)?;
        fit_output(points, needed.points)?;
    }
    let sizes = tracer.trace(map.labels, rings, points);
    tracer.sort(&mut rings[..sizes.rings]);
    Ok(sizes)
}
