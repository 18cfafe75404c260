//! Breadth-first floods over a label map, in no memory but the map's own.
//!
//! A flood threads its pixels into a linked list: each one's label is replaced by a link to the
//! next, as a number below -1. The list is the flood's queue, and marks its pixels as visited.

use crate::image::Shape;
use crate::regions::links::{link_to, linked};

/// Pixels that have been taken out of the map, until they are painted.
#[derive(Clone, Copy)]
pub(super) struct PixelList {
    pub first: usize,
    pub last: usize,
    pub length: usize,
}

pub(super) struct Canvas<'a> {
    pub labels: &'a mut [i32],
    pub shape: Shape,
}

impl Canvas<'_> {
    /// The pixel after one in its list. The last leads to itself.
    pub fn next(&self, pixel: usize) -> usize {
        linked(self.labels[pixel])
    }

    pub fn pixels(&self, list: PixelList) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(list.first), |&pixel| Some(self.next(pixel))).take(list.length)
    }

    #[inline(always)]
    pub fn neighbours(&self, pixel: usize) -> impl Iterator<Item = usize> + use<> {
        self.shape.faces(pixel).into_iter().take(2 * self.shape.axes())
    }

    /// Takes up to `limit` connected pixels that have the label of `start`, nearest first.
    pub fn flood(&mut self, start: usize, limit: usize) -> PixelList {
        let label = core::mem::replace(&mut self.labels[start], link_to(start));
        let (mut list, mut pixel) = (PixelList { first: start, last: start, length: 1 }, start);
        loop {
            for neighbour in self.neighbours(pixel) {
                if self.labels[neighbour] == label && list.length < limit {
                    list = self.push(list, neighbour);
                }
            }
            if pixel == list.last || list.length == limit {
                return list;
            }
            pixel = self.next(pixel);
        }
    }

    /// Takes one more pixel.
    #[inline]
    pub fn push(&mut self, list: PixelList, pixel: usize) -> PixelList {
        self.labels[pixel] = link_to(pixel);
        self.join(list, PixelList { first: pixel, last: pixel, length: 1 })
    }

    /// Whether a pixel's region stays connected without it: its neighbours in the region must be
    /// linked to each other through the diagonal pixels between them.
    pub fn is_removable(&self, pixel: usize) -> bool {
        let (label, faces) = (self.labels[pixel], self.shape.faces(pixel));
        let is_own = |face: usize| faces[face] != pixel && self.labels[faces[face]] == label;
        let own = (0..6).filter(|&face| is_own(face)).fold(0_u8, |own, face| own | 1 << face);
        let (mut reached, mut unvisited) = (0, own & own.wrapping_neg());
        while unvisited != 0 {
            let face = unvisited.trailing_zeros() as usize;
            reached |= 1 << face;
            for other in (0..6).filter(|other| other / 2 != face / 2 && own >> other & 1 == 1) {
                unvisited |=
                    u8::from(self.labels[faces[face] + faces[other] - pixel] == label) << other;
            }
            unvisited &= !reached;
        }
        reached == own
    }

    #[inline]
    pub fn join(&mut self, front: PixelList, back: PixelList) -> PixelList {
        self.labels[front.last] = link_to(back.first);
        PixelList { first: front.first, last: back.last, length: front.length + back.length }
    }

    /// Puts the pixels back, with a label.
    pub fn paint(&mut self, list: PixelList, label: usize) {
        let mut pixel = list.first;
        for _ in 0..list.length {
            let next = self.next(pixel);
            (self.labels[pixel], pixel) = (label as i32, next);
        }
    }

    /// Takes a whole region of `area` pixels, as two connected parts. The first has the `near`
    /// pixels nearest to `start`, and whatever those cut off from the largest piece of the rest.
    pub fn take_apart(&mut self, start: usize, area: usize, near: usize) -> [PixelList; 2] {
        let label = self.labels[start];
        let mut taken = self.flood(start, near);
        let (mut rest, mut pixel) = (None::<PixelList>, start);
        loop {
            for neighbour in self.neighbours(pixel) {
                if self.labels[neighbour] != label {
                    continue;
                }
                let mut piece = self.flood(neighbour, area);
                if let Some(other) = rest {
                    let smaller;
                    (piece, smaller) =
                        if piece.length > other.length { (piece, other) } else { (other, piece) };
                    taken = self.join(taken, smaller);
                }
                if taken.length + piece.length == area {
                    return [taken, piece];
                }
                rest = Some(piece);
            }
            pixel = self.next(pixel);
        }
    }
}
