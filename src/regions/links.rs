//! While a stage works on a label map, a label below -1 is a link to another pixel.

#[inline(always)]
pub(super) fn link_to(pixel: usize) -> i32 {
    -2 - pixel as i32
}

/// The pixel that a link leads to.
#[inline(always)]
pub(super) fn linked(link: i32) -> usize {
    (-2 - link) as usize
}
