//! The steps between the nodes of the planar dual.

/// The steps to the eight neighbours, clockwise from east; even ones run along an axis. Then come
/// the knight's moves, each the sum of a step and the next.
#[rustfmt::skip]
pub(super) const STEPS: [[isize; 2]; 16] = [
    [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1],
    [2, 1], [1, 2], [-1, 2], [-2, 1], [-2, -1], [-1, -2], [1, -2], [2, -1],
];
pub(super) const KNIGHT: usize = 8;
pub(super) const EAST: usize = 0;
pub(super) const SOUTH: usize = 2;
pub(super) const WEST: usize = 4;
pub(super) const NORTH: usize = 6;

pub(super) const fn opposite(step: usize) -> usize {
    step ^ 4
}
