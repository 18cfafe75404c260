//! Streams the rows of a strip through the stages, computing each only when it is about to be read.

use super::cells;
use super::kernels::{self, MAX_GROUP, Window};
use super::network::{BLOCK, Block, MAX_STAGES, Network, Operation};
use crate::image::{Planes, Shape};
use crate::workspace::Arena;
use core::ops::Range;
use fearless_simd::{Level, Simd, dispatch};

/// In pixels; a multiple of what one position of the coarsest stage covers.
pub(super) const STRIP_WIDTH: usize = 1024;

/// The positions of each stage that some `pixels` along a `side` depend on, with up to one
/// beyond each end of the image. A skip connection needs no more than the path around it.
fn dependencies(network: &Network, pixels: Range<usize>, side: usize) -> [Range<i32>; MAX_STAGES] {
    let mut spans = [const { 0..0 }; MAX_STAGES];
    let head = network.head();
    spans[head] = (pixels.start / 2) as i32..network.stages[head].side(pixels.end);
    for index in (1..=head).rev() {
        let stage = network.stages[index];
        let inside = clip(&spans[index], stage.side(side));
        spans[index - 1] = stage.reads(inside.start).0..stage.reads(inside.end - 1).1 + 1;
    }
    spans
}

fn clip(span: &Range<i32>, side: i32) -> Range<i32> {
    span.start.max(0)..span.end.min(side)
}

/// The latest rows of one stage, as `[row][block of channels][column]`.
#[derive(Default)]
struct Ring<'a> {
    values: &'a mut [Block],
    pitch: usize,
    row_length: usize,
    columns: Range<i32>,
    next_row: i32,
}

impl Ring<'_> {
    #[inline(always)]
    fn start(&self, y: i32) -> usize {
        (y + 1) as usize * self.row_length % self.values.len()
    }

    /// Row `y` from column `x` of one block of channels on.
    #[inline(always)]
    fn from(&self, [x, y]: [i32; 2], block: usize) -> &[Block] {
        let row = &self.values[self.start(y)..][..self.row_length];
        &row[block * self.pitch + (x - self.columns.start) as usize..]
    }
}

pub(crate) struct Stream<'a> {
    network: &'a Network,
    rings: [Ring<'a>; MAX_STAGES],
}

impl<'a> Stream<'a> {
    pub fn new_in(arena: &mut Arena<'a>, network: &'a Network, shape: Shape) -> Self {
        let widest = dependencies(network, STRIP_WIDTH..2 * STRIP_WIDTH, 3 * STRIP_WIDTH);
        let rings = core::array::from_fn(|index| {
            let Some(stage) = network.stages.get(index) else { return Ring::default() };
            let columns = widest[index].len().min(stage.side(shape.width) as usize + 2);
            // The last group of a convolution with a stride of two reads this far past the end.
            let pitch = columns + 2 * MAX_GROUP;
            let rows = network.depths[index].min(stage.side(shape.height) as usize + 2);
            let row_length = stage.blocks * pitch;
            let values = arena.take_each(rows, row_length);
            Ring { values, pitch, row_length, columns: 0..0, next_row: 0 }
        });
        Self { network, rings }
    }

    /// Fills a `band` of edges that starts at the even row `top`.
    pub fn predict_band(
        &mut self,
        level: Level,
        features: &Planes<'_>,
        top: usize,
        band: &mut [u8],
    ) {
        for left in (0..features.shape.width).step_by(STRIP_WIDTH) {
            self.predict_strip(level, features, [left, top], band);
        }
    }

    fn predict_strip(
        &mut self,
        level: Level,
        features: &Planes<'_>,
        [left, top]: [usize; 2],
        band: &mut [u8],
    ) {
        let Shape { width, height, .. } = features.shape;
        let bottom = top + band.len() / (2 * width);
        let (network, head) = (self.network, self.network.head());
        let columns = dependencies(network, left..width.min(left + STRIP_WIDTH), width);
        let rows = dependencies(network, top..bottom, height);
        for ((ring, columns), rows) in self.rings.iter_mut().zip(columns).zip(&rows) {
            (ring.columns, ring.next_row) = (columns, rows.start);
        }

        for (y, edges) in rows[head].clone().zip(band.chunks_mut(4 * width)) {
            while self.rings[head].next_row <= y {
                let stage = self.next_stage(height);
                dispatch!(level, simd => self.advance(simd, stage, features));
            }
            let (described, head) = (&self.rings[0], &self.rings[head]);
            let at = [head.columns.start, y];
            let described = described.from(at, 0);
            let head = &head.from(at, 0)[..head.columns.len()];
            dispatch!(level, simd => cells::emit(simd, network.curve(), head, described, [left, width], edges));
            edges.chunks_mut(2 * width).for_each(|row| row[width - 1] = 0);
        }
        if bottom == height {
            let last_row = band.len() - width;
            band[last_row..].fill(0);
        }
    }

    /// The last stage that has all it needs for its next row.
    fn next_stage(&self, height: usize) -> usize {
        let is_ready = |&index: &usize| {
            let (stage, y) = (self.network.stages[index], self.rings[index].next_row);
            !(0..stage.side(height)).contains(&y)
                || stage.reads(y).1 < self.rings[index - 1].next_row
        };
        (1..=self.network.head()).rev().find(is_ready).unwrap_or(0)
    }

    /// Computes the next row of one stage.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, index: usize, features: &Planes<'_>) {
        let stage = self.network.stages[index];
        let (earlier, rest) = self.rings.split_at_mut(index);
        let ring = &mut rest[0];
        let (y, start) = (ring.next_row, ring.start(ring.next_row));
        ring.next_row += 1;
        let row = &mut ring.values[start..][..ring.row_length];
        let Some(source) = earlier.last() else {
            let cells = &mut row[..ring.columns.len()];
            return cells::describe(simd, features, [ring.columns.start, y], cells);
        };
        if !(0..stage.side(features.shape.height)).contains(&y) {
            return row.fill([0; BLOCK]);
        }

        let inside = clip(&ring.columns, stage.side(features.shape.width));
        let (x, count) = (inside.start, inside.len());
        let [source_x, source_y] = [stage.reads(x).0, stage.reads(y).0];
        for (block, row) in row.chunks_mut(ring.pitch).enumerate() {
            let (margin, output) = row.split_at_mut((x - ring.columns.start) as usize);
            match stage.operation {
                Operation::Describe => {}
                Operation::Convolve { stride } => {
                    let rows = [0, 1, 2].map(|down| source.from([source_x, source_y + down], 0));
                    let window = Window { rows, pitch: source.pitch, stride: stride as usize };
                    kernels::convolve(
                        simd,
                        &window,
                        &self.network.filter(index, block),
                        output,
                        count,
                    );
                }
                Operation::Merge { skip } => {
                    let coarse = source.from([source_x, source_y], block);
                    let skip = earlier[skip].from([x, y], block);
                    kernels::merge(simd, coarse, x as usize % 2, skip, &mut output[..count]);
                }
            }
            margin.fill([0; BLOCK]);
            output[count] = [0; BLOCK];
        }
    }
}
