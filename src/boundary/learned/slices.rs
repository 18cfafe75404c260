//! Shows a volume to the model as slices across each axis.
//!
//! Each pair of voxels lies in two slices, and gets the higher of their two edges: a surface that
//! one slice only grazes, the other cuts cleanly.

use crate::boundary::MODEL_CONTEXT;
use crate::boundary::model::{self, PICTURES, Stream};
use crate::error::Result;
use crate::image::{Planes, PlanesMut, Shape};
use crate::parallel::{Lock, Runner};
use crate::workspace::{Arena, PerWorker};

/// A slice whose pixels are more oblong than this looks like no picture.
const MOST_ASPECT: f32 = 2.5;
/// Neighbouring slices are copied together, since across x they share their cache lines.
const STACK: usize = 8;

/// For each axis, whether the model sees the slices across it.
#[derive(Clone, Copy)]
pub(super) struct Slicing([bool; 3]);

/// The axes of a slice's columns and of its rows.
fn axes_within(across: usize) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][across]
}

fn slice_shape(shape: Shape, across: usize) -> Shape {
    let [width, height] = axes_within(across).map(|axis| shape.sides()[axis]);
    Shape::image(width, height)
}

impl Slicing {
    /// Takes the slices that are like pictures or, if none are, the largest.
    pub fn new(shape: Shape, spacing: [f32; 3]) -> Self {
        let mut seen = [0, 1, 2].map(|across| {
            let (slice, [a, b]) =
                (slice_shape(shape, across), axes_within(across).map(|axis| spacing[axis]));
            slice.width.min(slice.height) >= MODEL_CONTEXT
                && a <= MOST_ASPECT * b
                && b <= MOST_ASPECT * a
        });
        if seen == [false; 3] {
            seen[(0..3).min_by_key(|&axis| shape.sides()[axis]).unwrap_or(2)] = true;
        }
        Self(seen)
    }

    /// The axes that lie in none of the slices.
    pub fn unseen_axes(self) -> [bool; 3] {
        [0, 1, 2].map(|axis| self.axes().all(|across| across == axis))
    }

    fn axes(self) -> impl Iterator<Item = usize> + Clone {
        (0..3).filter(move |&across| self.0[across])
    }

    pub fn scratch_size(self, shape: Shape, planes: usize, workers: usize) -> u64 {
        let size = |across| {
            Arena::measure(|arena| Stack::for_workers(arena, shape, across, planes, workers))
        };
        self.axes().map(size).max().unwrap_or(0)
    }

    /// Raises the `edges` to those of each slice.
    pub fn predict(
        self,
        volume: &Planes<'_>,
        edges: &mut PlanesMut<'_>,
        scratch: &mut [u8],
        workers: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let (shape, planes) = (volume.shape, model::planes_seen(volume));
        let (edges, passes) = (Lock::new(&mut *edges.bytes), self.axes().count() as f32);
        for (pass, across) in self.axes().enumerate() {
            let mut scratch =
                Stack::for_workers(&mut Arena::new(scratch), shape, across, planes, workers);
            let runner = runner.part(pass as f32 / passes, (pass + 1) as f32 / passes);
            let firsts = (0..shape.sides()[across]).step_by(Stack::most_slices(across));
            runner.for_each(firsts, &mut scratch, |first, scratch| {
                let mut stack = Stack::new_in(&mut Arena::new(scratch), shape, across, planes);
                stack.read(volume, first);
                stack.predict(&runner, first);
                stack.raise(&mut edges.lock(), first);
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// Some neighbouring slices, and their edges.
struct Stack<'a> {
    volume: Shape,
    across: usize,
    planes: usize,
    pictures: &'a mut [u8],
    edges: &'a mut [u8],
    stream: Stream<'a>,
}

impl<'a> Stack<'a> {
    fn most_slices(across: usize) -> usize {
        if across == 0 { STACK } else { 1 }
    }

    fn new_in(arena: &mut Arena<'a>, volume: Shape, across: usize, planes: usize) -> Self {
        let slice = slice_shape(volume, across);
        let pixels = slice.pixels() * Self::most_slices(across).min(volume.sides()[across]);
        let (pictures, edges) = (arena.take_each(pixels, planes), arena.take_each(pixels, 2));
        Self {
            volume,
            across,
            planes,
            pictures,
            edges,
            stream: Stream::new_in(arena, &PICTURES, slice),
        }
    }

    fn for_workers(
        arena: &mut Arena<'a>,
        volume: Shape,
        across: usize,
        planes: usize,
        workers: usize,
    ) -> PerWorker<'a> {
        let size = Arena::measure(|arena| Stack::new_in(arena, volume, across, planes));
        arena.take_per_worker(
            workers.min(volume.sides()[across].div_ceil(Self::most_slices(across))),
            size,
        )
    }

    fn slices_from(&self, first: usize) -> usize {
        Self::most_slices(self.across).min(self.volume.sides()[self.across] - first)
    }

    /// For each row of each slice from the `first` on: its number in the stack, and its start and
    /// step in a volume of so many `channels`.
    fn rows(&self, first: usize, channels: usize) -> impl Iterator<Item = [usize; 3]> + use<> {
        let Shape { width, height, .. } = self.volume;
        let steps = [1, width * channels, width * channels * height];
        let ([along, down], between) =
            (axes_within(self.across).map(|axis| steps[axis]), steps[self.across]);
        let (rows, slices) =
            (slice_shape(self.volume, self.across).height, self.slices_from(first));
        (0..rows).flat_map(move |y| {
            (0..slices)
                .map(move |slice| [slice * rows + y, (first + slice) * between + y * down, along])
        })
    }

    fn read(&mut self, volume: &Planes<'_>, first: usize) {
        let width = slice_shape(self.volume, self.across).width;
        for [row, start, step] in self.rows(first, volume.channels) {
            for plane in 0..self.planes {
                let from = &volume.bytes[start + plane * self.volume.width..];
                let to = &mut self.pictures[(row * self.planes + plane) * width..][..width];
                match step {
                    1 => to.copy_from_slice(&from[..width]),
                    _ => to.iter_mut().zip(from.chunks(step)).for_each(|(to, from)| *to = from[0]),
                }
            }
        }
    }

    fn predict(&mut self, runner: &Runner<'_>, first: usize) {
        let (shape, channels, slices) =
            (slice_shape(self.volume, self.across), self.planes, self.slices_from(first));
        let pictures = self.pictures.chunks(channels * shape.pixels()).take(slices);
        for (bytes, edges) in pictures.zip(self.edges.chunks_mut(2 * shape.pixels())) {
            self.stream.predict_band(runner.level, &Planes { bytes, shape, channels }, 0, edges);
        }
    }

    fn raise(&self, edges: &mut [u8], first: usize) {
        let width = slice_shape(self.volume, self.across).width;
        let raise = |to: &mut u8, &from: &u8| *to = from.max(*to);
        for [row, start, step] in self.rows(first, 3) {
            for (channel, axis) in axes_within(self.across).into_iter().enumerate() {
                let from = &self.edges[(2 * row + channel) * width..][..width];
                let to = &mut edges[start + axis * self.volume.width..];
                match step {
                    1 => to.iter_mut().zip(from).for_each(|(to, from)| raise(to, from)),
                    _ => {
                        to.chunks_mut(step).zip(from).for_each(|(to, from)| raise(&mut to[0], from))
                    }
                }
            }
        }
    }
}
