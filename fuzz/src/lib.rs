//! Draws the arguments of C calls from a fuzzer's bytes: mostly valid ones, and sometimes wild.
//! Every pointer reaches as much memory as its call is told, as the header demands.

#[path = "../../tests/common/mod.rs"]
pub mod common;

use bytemuck::{Contiguous, Pod};
use fastrand::Rng;
use std::mem::zeroed;
use superpix::capi::{spx_image, spx_image_init_array, spx_view};
use superpix::{Format, Shape, Status};

pub struct Draw<'a> {
    bytes: std::slice::Iter<'a, u8>,
    /// Fills large arrays, which the fuzzer's bytes would not cover.
    pub rng: Rng,
    /// Keeps the memory of views alive.
    memory: Vec<Vec<u8>>,
}

impl<'a> Draw<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let seed = bytes.first().copied().unwrap_or(0);
        Self { bytes: bytes.iter(), rng: Rng::with_seed(seed.into()), memory: Vec::new() }
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or(0)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        let high = if bound > 256 { usize::from(self.byte()) << 8 } else { 0 };
        (high | usize::from(self.byte())) % bound.max(1)
    }

    pub fn flag(&mut self) -> bool {
        self.byte() % 2 == 1
    }

    pub fn rarely(&mut self) -> bool {
        self.byte() == 251
    }

    /// One of `count` enumerators, or rarely none of them.
    pub fn code(&mut self, count: usize) -> i32 {
        if self.rarely() {
            [-1, count as i32, i32::MIN][self.below(3)]
        } else {
            self.below(count) as i32
        }
    }

    /// A number that is passed by value, so that any is allowed.
    pub fn number(&mut self, bound: usize) -> usize {
        if self.rarely() {
            [usize::MAX, 1 << 31, 1 << 32, 1 << 63][self.below(4)]
        } else {
            self.below(bound)
        }
    }

    /// From 0 to `most`, or rarely an extreme.
    pub fn float(&mut self, most: f32) -> f32 {
        let extremes = [f32::NAN, f32::INFINITY, -1.0, f32::MAX, 1e-42, 1e20, -0.0];
        if self.rarely() { extremes[self.below(7)] } else { f32::from(self.byte()) / 255.0 * most }
    }

    /// The room for an output: what it needs, or rarely less.
    pub fn room(&mut self, needed: usize) -> usize {
        if self.rarely() { self.below(needed) } else { needed }
    }

    pub fn shape(&mut self) -> Shape {
        match self.below(4) {
            0 => Shape::image(1 + self.below(300), 1 + self.below(6)),
            1 => Shape::volume(1 + self.below(16), 1 + self.below(12), 1 + self.below(10)),
            _ => Shape::image(1 + self.below(48), 1 + self.below(40)),
        }
    }

    /// Values that the fuzzer chooses while its bytes last, in runs.
    pub fn runs<T: Copy>(
        &mut self,
        length: usize,
        mut value: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let pattern: Vec<_> =
            (0..1 + self.below(24)).map(|_| (value(self), 1 + self.below(60))).collect();
        pattern
            .iter()
            .flat_map(|&(value, run)| std::iter::repeat_n(value, run))
            .cycle()
            .take(length)
            .collect()
    }

    /// A view with any strides, at any alignment, over bytes from a picture, from runs or at random.
    pub fn view(&mut self, shape: Shape, channels: usize, sample: i32) -> spx_view {
        let size = [1, 2, 2, 4, 8].get(sample as usize).copied().unwrap_or(8);
        let lengths = [channels, shape.width, shape.height, shape.depth];
        let mut strides = [0_isize; 4];
        let mut packed = size;
        let scrambled = self.below(4) == 3;
        for (stride, length) in strides.iter_mut().zip(lengths) {
            *stride = if scrambled { isize::from(self.byte() as i8) } else { packed };
            packed *= length as isize;
        }
        let spans = [0, 1, 2, 3].map(|axis| strides[axis] * (lengths[axis] as isize - 1).max(0));
        let before = -spans.iter().map(|span| span.min(&0)).sum::<isize>() as usize;
        let total = spans.iter().map(|span| span.unsigned_abs()).sum::<usize>() + size as usize;
        let slack = self.below(8);
        let mut bytes = match self.below(3) {
            0 => self.runs(total, Self::byte),
            1 => common::mask(self.below(common::MASK_KINDS), shape, &mut self.rng),
            _ => common::picture(
                common::CONTENTS[self.below(7)],
                shape,
                channels.max(1) * size as usize,
                &mut self.rng,
            ),
        };
        bytes.resize(total, 0);
        bytes.splice(..0, vec![0; slack]);
        bytes.shrink_to_fit();
        let data = bytes.as_ptr().wrapping_add(slack + before).cast();
        self.memory.push(bytes);
        let [channel_stride, x_stride, y_stride, z_stride] = strides;
        spx_view { data, sample, x_stride, y_stride, z_stride, channel_stride }
    }

    /// A dirty workspace of the size that a sizing call asks for, unless that fails or is huge.
    pub fn workspace(&mut self, size: impl FnOnce(*mut usize) -> Status) -> Option<Vec<u8>> {
        let mut bytes = 0;
        (size(&mut bytes) == Status::Ok && bytes < 1 << 26)
            .then(|| vec![self.byte(); self.room(bytes)])
    }
}

/// An image of any format, perhaps with a mask and one more setting. It may point to the `weights`.
pub fn image(draw: &mut Draw<'_>, shape: Shape, weights: &[f32]) -> spx_image {
    let format = if draw.flag() { draw.code(Format::MAX_VALUE as usize + 1) } else { draw.code(2) };
    let own = Format::from_integer(format).map_or(1, Format::channels);
    let is_wide = format == Format::Rgb565 as i32 || format == Format::P010 as i32;
    let channels = if format == 0 || draw.rarely() { 1 + draw.below(weights.len()) } else { own };
    let sample = if draw.flag() { draw.code(5) } else { i32::from(is_wide) };
    let mut image: spx_image = unsafe { zeroed() };
    let Shape { width, height, depth } = shape;
    unsafe {
        spx_image_init_array(
            &mut image,
            size_of_val(&image),
            std::ptr::null(),
            0,
            width,
            height,
            depth,
            channels,
            0,
        )
    };
    (image.format, image.samples) = (format, draw.view(shape, channels, sample));
    if format >= Format::Nv12 as i32 && own == 1 {
        image.chroma = [0; 2]
            .map(|_| draw.view(Shape::image(width.div_ceil(2), height.div_ceil(2)), 2, sample));
    }
    if draw.flag() {
        image.mask = draw.view(shape, 1, 0);
    }
    match draw.below(8) {
        1 => image.spacing = [0; 3].map(|_| draw.float(8.0)),
        2 => image.weights = weights.as_ptr(),
        3 => image.range = [draw.float(9.0), draw.float(300.0)].map(|end| f64::from(end).powi(7)),
        4 => {
            let sample = draw.code(5);
            (image.depth_map, image.depth_weight) = (draw.view(shape, 1, sample), draw.float(4.0));
        }
        5 => (image.has_nodata, image.nodata) = (1, draw.float(255.0).floor().into()),
        _ => {}
    }
    image
}

/// An output whose every byte starts as a mark.
pub fn marked<T: Pod>(length: usize) -> Vec<T> {
    let mut output = vec![T::zeroed(); length];
    bytemuck::cast_slice_mut::<T, u8>(&mut output).fill(0xa5);
    output
}

/// Says whether a call succeeded, and asserts that one that failed left its output alone.
#[track_caller]
pub fn succeeded<T: Pod>(status: Status, output: &[T]) -> bool {
    let untouched = || bytemuck::cast_slice::<T, u8>(output).iter().all(|&byte| byte == 0xa5);
    assert!(status == Status::Ok || untouched(), "{status:?} after writing");
    status == Status::Ok
}
