//! The connected pieces of a mask or a label map, by union-find over runs.

use crate::image::Shape;
use core::ops::Range;

/// The runs of equal values in a row, with their value.
#[inline(always)]
pub(crate) fn runs<T: Copy + PartialEq>(row: &[T]) -> impl Iterator<Item = (Range<usize>, T)> {
    let mut end = 0;
    core::iter::from_fn(move || {
        let (start, value) = (end, *row.get(end)?);
        end += row[start..].iter().take_while(|&&other| other == value).count();
        Some((start..end, value))
    })
}

/// The pieces of equal values in a dense map, 4-connected or 6-connected.
pub(crate) struct Pieces<'a> {
    /// For the first pixel of a run, the first pixel of an earlier run of its piece, or minus the
    /// piece's area. For the second, the end of the run. The rest is unspecified.
    links: &'a mut [i32],
}

impl<'a> Pieces<'a> {
    /// Finds the pieces of all values but `void`, in nearly linear time. `links` is scratch with
    /// an element for each pixel.
    pub fn find<T: Copy + PartialEq>(
        values: &[T],
        void: T,
        shape: Shape,
        links: &'a mut [i32],
    ) -> Self {
        let mut pieces = Self { links };
        let [_, width, slice] = shape.steps();
        for (row, row_values) in values.chunks(width).enumerate() {
            let first = row * width;
            // The start of a run in each earlier neighbouring row that has not been passed yet.
            let mut cursors =
                [(!row.is_multiple_of(shape.height), width), (row >= shape.height, slice)]
                    .map(|(exists, step)| exists.then(|| (first - step, step)));
            for (run, value) in runs(row_values) {
                let (start, end) = (first + run.start, first + run.end);
                pieces.links[start] = -(run.len() as i32);
                if run.len() > 1 {
                    pieces.links[start + 1] = end as i32;
                }
                for (cursor, step) in cursors.iter_mut().flatten() {
                    loop {
                        let other = *cursor;
                        let single = other + 1 == first + width - *step
                            || values[other + 1] != values[other];
                        let other_end =
                            if single { other + 1 } else { pieces.links[other + 1] as usize };
                        if value != void && values[other] == value {
                            pieces.join(start, other);
                        }
                        if other_end + *step <= end {
                            *cursor = other_end;
                        }
                        if other_end + *step >= end {
                            break;
                        }
                    }
                }
            }
        }
        pieces
    }

    /// The first pixel of the piece that has a run starting at `pixel`.
    pub fn root(&mut self, pixel: usize) -> usize {
        let mut root = pixel;
        while self.links[root] >= 0 {
            let parent = self.links[root] as usize;
            if self.links[parent] >= 0 {
                self.links[root] = self.links[parent];
            }
            root = self.links[root] as usize;
        }
        root
    }

    /// The area of the piece with this root.
    pub fn area(&self, root: usize) -> usize {
        self.links[root].unsigned_abs() as usize
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.links[a.min(b)] += self.links[a.max(b)];
            self.links[a.max(b)] = a.min(b) as i32;
        }
    }

    /// Sets each run of `values`, the map that the pieces were found in, to what `paint` returns
    /// for its value, its first pixel, and its piece's root and area. Runs come in raster order.
    pub fn repaint<T: Copy + PartialEq>(
        &mut self,
        values: &mut [T],
        (void, width): (T, usize),
        mut paint: impl FnMut(&[T], Run<T>) -> T,
    ) {
        for first in (0..values.len()).step_by(width) {
            let mut start = first;
            while start < first + width {
                let value = values[start];
                let single = start + 1 == first + width || values[start + 1] != value;
                let end = if single { start + 1 } else { self.links[start + 1] as usize };
                if value != void {
                    let root = self.root(start);
                    let painted = paint(values, Run { value, start, root, area: self.area(root) });
                    if painted != value {
                        values[start..end].fill(painted);
                    }
                }
                start = end;
            }
        }
    }
}

/// A run, and the piece that it is part of.
pub(crate) struct Run<T> {
    pub value: T,
    pub start: usize,
    /// The first pixel of the piece.
    pub root: usize,
    /// The area of the piece.
    pub area: usize,
}

/// Clears the islands of a 0 or 255 mask that are under `min_area`, and returns the number of
/// valid pixels and of pieces left.
pub(crate) fn clean_mask(
    mask: &mut [u8],
    shape: Shape,
    min_area: usize,
    links: &mut [i32],
) -> (usize, usize) {
    let (mut valid, mut count) = (0, 0);
    Pieces::find(mask, 0, shape, links).repaint(mask, (0, shape.width), |_, run| {
        if run.area >= min_area && run.start == run.root {
            (valid, count) = (valid + run.area, count + 1);
        }
        if run.area >= min_area { run.value } else { 0 }
    });
    (valid, count)
}
