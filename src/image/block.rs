//! A box within an image or volume.

use super::Shape;
use core::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub corner: [usize; 3],
    pub shape: Shape,
}

impl Block {
    pub fn whole(shape: Shape) -> Self {
        Self { corner: [0; 3], shape }
    }

    pub fn range(&self, axis: usize) -> Range<usize> {
        self.corner[axis]..self.corner[axis] + self.shape.sides()[axis]
    }

    /// The same box, but for its range along one axis.
    pub fn with_range(mut self, axis: usize, range: Range<usize>) -> Self {
        let mut sides = self.shape.sides();
        (self.corner[axis], sides[axis]) = (range.start, range.len());
        Self { shape: Shape::from_sides(sides), ..self }
    }

    /// The position in the image of one in the box.
    #[inline(always)]
    pub fn at(&self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        [self.corner[0] + x, self.corner[1] + y, self.corner[2] + z]
    }

    /// The position in the box of one in the image.
    pub fn offset_of(&self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        [x - self.corner[0], y - self.corner[1], z - self.corner[2]]
    }

    pub fn contains(&self, position: [usize; 3]) -> bool {
        (0..3).all(|axis| self.range(axis).contains(&position[axis]))
    }

    /// The `[y, z]` of each row within the box.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let height = self.shape.height;
        (0..self.shape.rows()).map(move |row| [row % height, row / height])
    }
}
