//! Makes two 4-connected segments out of a side for each pixel.

use super::segment::{Run, Segment, stacked_runs};
use crate::regions::Forest;
use crate::workspace::Arena;

/// How a segment was divided. The first half has its first slots.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Split {
    pub first_area: u32,
    /// The number of runs in each half.
    pub runs: [u32; 2],
}

pub(super) struct Halves<'a> {
    /// The segment's runs, broken wherever the side changes.
    parts: &'a mut [Run],
    sides: &'a mut [u8],
    /// Joins the parts into pieces.
    pieces: Forest<'a>,
    count: usize,
    /// The area on side 0.
    first_area: usize,
}

impl<'a> Halves<'a> {
    pub fn new_in(arena: &mut Arena<'a>, area: usize) -> Self {
        let parts = arena.take(area);
        let sides = arena.take(area);
        let links = arena.take(area);
        Self { parts, sides, pieces: Forest(links), count: 0, first_area: 0 }
    }

    /// Takes the sides, makes each connected, and returns the area of the smaller. `side` gets a
    /// pixel's position, and also says for how many pixels of the row its answer holds.
    #[inline(always)]
    pub fn gather(
        &mut self,
        segment: &Segment<'_>,
        side: impl Fn([usize; 2]) -> (bool, usize),
    ) -> usize {
        self.count = 0;
        for &run in segment.runs() {
            let [x, y] = segment.position(run.start);
            let (mut start, mut last) = (run.start, None);
            while start < run.end {
                let (side, pixels) = side([x + (start - run.start) as usize, y]);
                // Written in any case, and kept if the side has changed.
                (self.parts[self.count].start, self.sides[self.count]) = (start, side.into());
                self.count += usize::from(last.replace(side) != Some(side));
                start += (pixels as u32).min(run.end - start);
                self.parts[self.count - 1].end = start;
            }
        }
        // Each stray piece of side 1 touches side 0. Then each stray piece of side 0 touches what
        // is left of side 1, which is connected and stays so.
        self.find_pieces(segment.width);
        if self.keep_largest(1).1 {
            self.find_pieces(segment.width);
        }
        self.first_area = self.keep_largest(0).0;
        self.first_area.min(segment.area() - self.first_area)
    }

    fn find_pieces(&mut self, width: usize) {
        let parts = &self.parts[..self.count];
        let sides = &self.sides[..self.count];
        let pieces = &mut self.pieces;
        for (index, part) in parts.iter().enumerate() {
            pieces.plant(index, part.pixels().len());
            let follows = index > 0 && parts[index - 1].end == part.start;
            if follows && sides[index - 1] == sides[index] && part.start % width as u32 != 0 {
                pieces.join(index - 1, index);
            }
        }
        stacked_runs(parts, width, |[upper, lower], _| {
            if sides[upper] == sides[lower] {
                pieces.join(upper, lower);
            }
        });
    }

    /// Gives away all but the largest piece of a side. Returns its area, and whether any went.
    fn keep_largest(&mut self, side: u8) -> (usize, bool) {
        let (sides, pieces) = (&mut self.sides[..self.count], &mut self.pieces);
        let (mut largest, mut area, mut count) = (0, 0, 0);
        for (part, &own) in sides.iter().enumerate() {
            if let Some(found) = pieces.area(part).filter(|_| own == side) {
                (largest, area) = if found > area { (part, found) } else { (largest, area) };
                count += 1;
            }
        }
        if count > 1 {
            for (part, own) in sides.iter_mut().enumerate() {
                if *own == side && pieces.root(part) != largest {
                    *own = 1 - side;
                }
            }
        }
        (area, count > 1)
    }

    /// Hands the segment's slots and pixels to the halves that were last gathered. Those of the first
    /// half must have no marks.
    pub fn commit(&self, segment: &mut Segment<'_>) -> Split {
        let (firsts, mut runs) = ([0, self.first_area], [0; 2]);
        for (&part, &side) in self.parts[..self.count].iter().zip(&*self.sides) {
            let first = firsts[usize::from(side)];
            let used = &mut runs[usize::from(side)];
            if side == 1 {
                part.paint(segment.owners, (segment.first_slot as usize + first) as i32);
            }
            match segment.slots[first..first + *used].last_mut() {
                Some(last) if last.end == part.start && part.start % segment.width as u32 != 0 => {
                    last.end = part.end
                }
                _ => (segment.slots[first + *used], *used) = (part, *used + 1),
            }
        }
        Split { first_area: self.first_area as u32, runs: runs.map(|runs| runs as u32) }
    }
}
