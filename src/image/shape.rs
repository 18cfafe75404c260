//! The size of an image or volume.

use crate::error::{Result, Status};
use crate::limits::{MAX_SIDE, MOST_PIXELS_HERE};

/// The pixels along each axis. Dense arrays run along x first, then y, then z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Along x.
    pub width: usize,
    /// Along y.
    pub height: usize,
    /// Along z; 1 for a 2-D image.
    pub depth: usize,
}

impl Shape {
    /// A 2-D image.
    pub const fn image(width: usize, height: usize) -> Self {
        Self { width, height, depth: 1 }
    }

    /// A volume.
    pub const fn volume(width: usize, height: usize, depth: usize) -> Self {
        Self { width, height, depth }
    }

    /// The number of pixels or voxels.
    pub const fn pixels(self) -> usize {
        self.width.saturating_mul(self.rows())
    }

    /// The number of rows in all slices together.
    pub(crate) const fn rows(self) -> usize {
        self.height.saturating_mul(self.depth)
    }

    /// Never true in a build without volumes, so that the linker drops their code.
    pub(crate) const fn is_volume(self) -> bool {
        cfg!(feature = "volumes") && self.depth > 1
    }

    /// 2 or 3.
    pub(crate) const fn axes(self) -> usize {
        2 + self.is_volume() as usize
    }

    pub(crate) const fn sides(self) -> [usize; 3] {
        [self.width, self.height, self.depth]
    }

    pub(crate) const fn from_sides([width, height, depth]: [usize; 3]) -> Self {
        Self { width, height, depth }
    }

    /// The distance between neighbours along each axis in a dense array.
    pub(crate) const fn steps(self) -> [usize; 3] {
        [1, self.width, self.width * self.height]
    }

    pub(crate) const fn index(self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.height + y) * self.width + x
    }

    pub(crate) const fn position(self, index: usize) -> [usize; 3] {
        let row = index / self.width;
        [index % self.width, row % self.height, row / self.height]
    }

    /// The pixels before and after one along each axis. Beyond the rim, it is its own neighbour.
    #[inline]
    pub(crate) fn faces(self, pixel: usize) -> [usize; 6] {
        // Dividing takes most of a flood's time, and is faster in 32 bits.
        let width = self.width as u32;
        let (x, row) = ((pixel as u32 % width) as usize, (pixel as u32 / width) as usize);
        let position =
            if self.is_volume() { [x, row % self.height, row / self.height] } else { [x, row, 0] };
        let mut found = [pixel; 6];
        for axis in 0..self.axes() {
            let (at, step) = (position[axis], self.steps()[axis]);
            found[2 * axis] -= if at > 0 { step } else { 0 };
            found[2 * axis + 1] += if at + 1 < self.sides()[axis] { step } else { 0 };
        }
        found
    }

    pub(crate) fn check(self) -> Result<()> {
        Status::EmptyImage.unless(!self.sides().contains(&0))?;
        let sides_fit = self.sides().iter().all(|&side| side <= MAX_SIDE);
        Status::TooLarge.unless(sides_fit && self.pixels() <= MOST_PIXELS_HERE)?;
        Status::NotBuilt.unless(self.depth == 1 || self.is_volume())
    }
}
