//! One phase of relaxation: a vector of pixels, none next to another, each weigh one rival label.

// The one-lane types have no assigning operators.
#![allow(clippy::assign_op_pattern)]

use super::Smoothness;
use super::layout::RingLayout;
use super::ring::Ring;
use crate::simd::{Flags, Lanes, WIDEST, WideSums, abs_diff, apart};
use fearless_simd::prelude::*;

/// The pairs of faces that share a diagonal neighbour, those of the xy plane first. Face `2 * axis`
/// looks back along the axis, and the next one forward.
const CORNERS: [[usize; 2]; 12] = [
    [0, 2],
    [0, 3],
    [1, 2],
    [1, 3],
    [0, 4],
    [0, 5],
    [1, 4],
    [1, 5],
    [2, 4],
    [2, 5],
    [3, 4],
    [3, 5],
];

/// Repeats a statement for each constant below a constant bound of at most 12. The compiler does
/// not unroll these loops by itself, and would then keep the vectors in memory.
macro_rules! unrolled {
    ($index:ident < $bound:expr => $body:block) => {
        unrolled!($index, $bound, $body, 0 1 2 3 4 5 6 7 8 9 10 11)
    };
    ($index:ident, $bound:expr, $body:block, $($value:literal)*) => {{
        $(if const { $value < $bound } {
            let $index: usize = core::convert::identity($value);
            $body
        })*
    }};
}

/// Gives each pixel of a slice one turn.
#[inline(always)]
pub(super) fn relax_slice<S: Simd>(
    simd: S,
    ring: &mut Ring<'_>,
    slice: isize,
    smoothness: &Smoothness,
) {
    let label_bytes = if has_one_lane::<S>() { 4 } else { ring.layout.label_bytes };
    match (cfg!(feature = "volumes") && ring.layout.volume, label_bytes) {
        (false, 2) => Kernel::<S, 4, 4, 2>::relax_slice(simd, ring, slice, smoothness),
        (false, _) => Kernel::<S, 4, 4, 4>::relax_slice(simd, ring, slice, smoothness),
        (true, 2) => Kernel::<S, 6, 12, 2>::relax_slice(simd, ring, slice, smoothness),
        (true, _) => Kernel::<S, 6, 12, 4>::relax_slice(simd, ring, slice, smoothness),
    }
}

/// Flash is scarce on such targets, so they have only the kernel for labels of four bytes. It takes
/// each byte of a shorter label twice.
const fn has_one_lane<S: Simd>() -> bool {
    Lanes::<S>::LEN == 1
}

#[inline(always)]
fn add_where_zero<S: Simd>(sum: Lanes<S>, added: Lanes<S>, condition: Lanes<S>) -> Lanes<S> {
    condition.simd_eq(0).select(sum.saturating_add(added), sum)
}

/// Half a row, and where its neighbours are in the ring.
struct Kernel<'a, S: Simd, const FACES: usize, const DIAGONALS: usize, const LABEL: usize> {
    simd: S,
    bytes: &'a mut [u8],
    layout: RingLayout,
    centre: usize,
    faces: [usize; 6],
    diagonals: [usize; 12],
}

impl<S: Simd, const FACES: usize, const DIAGONALS: usize, const LABEL: usize>
    Kernel<'_, S, FACES, DIAGONALS, LABEL>
{
    #[inline(always)]
    fn relax_slice(simd: S, ring: &mut Ring<'_>, slice: isize, smoothness: &Smoothness) {
        apart(
            simd,
            #[inline(always)]
            || {
                let layout = ring.layout;
                let [behind, here, ahead] =
                    [-1, 0, 1].map(|step| layout.row(slice + step, 0) as isize);
                let (half, next_row) = (layout.half as isize, 2 * layout.half as isize);
                for row in (0..layout.rows).step_by(2).chain((1..layout.rows).step_by(2)) {
                    for parity in 0..2 {
                        let left = if parity == 0 { half - 1 } else { -half };
                        let steps = if FACES == 4 {
                            [left, left + 1, behind - here, ahead - here, 0, 0]
                        } else {
                            [left, left + 1, -next_row, next_row, behind - here, ahead - here]
                        };
                        let centre = here + row as isize * next_row + parity as isize * half;
                        let mut kernel = Kernel::<S, FACES, DIAGONALS, LABEL> {
                            simd,
                            bytes: ring.bytes,
                            layout,
                            centre: centre as usize,
                            faces: [0; 6],
                            diagonals: [0; 12],
                        };
                        unrolled!(face < FACES => { kernel.faces[face] = (centre + steps[face]) as usize; });
                        unrolled!(corner < DIAGONALS => {
                            kernel.diagonals[corner] = (centre + steps[CORNERS[corner][0]] + steps[CORNERS[corner][1]]) as usize;
                        });
                        let furthest = kernel
                            .diagonals
                            .iter()
                            .chain(&kernel.faces)
                            .fold(kernel.centre, |a, &b| a.max(b));
                        assert!(
                            kernel.bytes.len().saturating_sub(furthest) >= layout.half - WIDEST
                        );
                        for x in (0..(layout.width + 1 - parity) / 2).step_by(Lanes::<S>::LEN) {
                            kernel.relax(x, smoothness);
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn load(&self, at: usize) -> Lanes<S> {
        debug_assert!(at + Lanes::<S>::LEN <= self.bytes.len());
        // SAFETY: `relax_slice` has checked that the planes of every neighbour lie in the ring,
        // and any bytes make a byte array. Checking each load instead takes a third longer.
        Lanes::<S>::load_array(self.simd, unsafe {
            core::ptr::read(self.bytes.as_ptr().add(at).cast())
        })
    }

    #[inline(always)]
    fn store(&mut self, at: usize, vector: Lanes<S>) {
        debug_assert!(at + Lanes::<S>::LEN <= self.bytes.len());
        // SAFETY: as for `load`.
        unsafe { core::ptr::write(self.bytes.as_mut_ptr().add(at).cast(), vector.to_array()) };
    }

    #[inline(always)]
    fn label_bytes(&self) -> usize {
        if has_one_lane::<S>() { self.layout.label_bytes } else { LABEL }
    }

    #[inline(always)]
    fn label_plane(&self, byte: usize) -> usize {
        (byte & (self.label_bytes() - 1)) * self.layout.plane
    }

    #[inline(always)]
    fn label(&self, at: usize) -> [Lanes<S>; LABEL] {
        let mut label = [self.load(at); LABEL];
        unrolled!(byte < LABEL => { label[byte] = self.load(at + self.label_plane(byte)); });
        label
    }

    /// Zero just where the pixels at `at` have the label.
    #[inline(always)]
    fn mismatch(&self, at: usize, label: &[Lanes<S>; LABEL]) -> Lanes<S> {
        let found = self.label(at);
        let mut difference = Lanes::<S>::splat(self.simd, 0);
        unrolled!(byte < LABEL => { difference = difference | (found[byte] ^ label[byte]); });
        difference
    }

    /// Zero just where the label is void.
    #[inline(always)]
    fn presence(&self, label: &[Lanes<S>; LABEL]) -> Lanes<S> {
        let mut all = label[0];
        unrolled!(byte < LABEL => { all = all & label[byte]; });
        !all
    }

    /// Conditions are kept as bytes that are zero or not, since logic on lane masks is slow.
    #[inline(always)]
    fn relax(&mut self, x: usize, smoothness: &Smoothness) {
        let simd = self.simd;
        let RingLayout { plane, channels, .. } = self.layout;
        let zero = Lanes::<S>::splat(simd, 0);
        let one = Lanes::<S>::splat(simd, 1);
        let own = self.label(self.centre + x);
        let (mut differs, mut on_border) = ([zero; 6], zero);
        unrolled!(face < FACES => {
            differs[face] = self.mismatch(self.faces[face] + x, &own);
            on_border = on_border | differs[face];
        });
        if on_border.simd_eq(0).all_true() {
            return;
        }

        // The rival is the differing neighbour whose mean is nearest.
        let (own_distance, distances) = self.distances(x);
        let (mut rival, mut rival_distance) = (own, !zero);
        let mut chosen = [Flags::<S>::splat(simd, false); 6];
        unrolled!(face < FACES => {
            let distance = differs[face].simd_eq(0).select(!zero, distances[face]);
            let label = self.label(self.faces[face] + x);
            chosen[face] = distance.simd_lt(rival_distance);
            rival_distance = rival_distance.min(distance);
            unrolled!(byte < LABEL => { rival[byte] = chosen[face].select(label[byte], rival[byte]); });
        });

        let mut gain = own_distance.saturating_sub(rival_distance);
        let mut loss = rival_distance.saturating_sub(own_distance);
        let allowed = if smoothness.holds_ties { (gain | loss).min(one) } else { one };
        if smoothness.colour_shift > 0 {
            (gain, loss) = (gain >> smoothness.colour_shift, loss >> smoothness.colour_shift);
        }
        let (face_charges, diagonal_charges) = self.charges(x, smoothness);
        unrolled!(face < FACES => {
            gain = add_where_zero::<S>(gain, face_charges[face], self.mismatch(self.faces[face] + x, &rival));
            loss = add_where_zero::<S>(loss, face_charges[face], differs[face]);
        });
        // The region stays connected if its faces link up through diagonals. That holds if only
        // one lacks a link to an earlier face, taking them in order around the pixel or in reverse.
        let mut unlinked_forward = [one; 6];
        let mut unlinked_backward = [one; 6];
        unrolled!(corner < DIAGONALS => {
            let ([a, b], at) = (CORNERS[corner], self.diagonals[corner] + x);
            let gap = self.mismatch(at, &own);
            gain = add_where_zero::<S>(gain, diagonal_charges[corner], self.mismatch(at, &rival));
            loss = add_where_zero::<S>(loss, diagonal_charges[corner], gap);
            let (earlier, later) = if a % 2 <= b % 2 { (a, b) } else { (b, a) };
            unlinked_forward[later] = unlinked_forward[later].min(gap | differs[earlier]);
            unlinked_backward[earlier] = unlinked_backward[earlier].min(gap | differs[later]);
        });
        let (mut forward, mut backward) = (zero, zero);
        unrolled!(face < FACES => {
            forward = forward + unlinked_forward[face].saturating_sub(differs[face]);
            backward = backward + unlinked_backward[face].saturating_sub(differs[face]);
        });
        let wanted = gain
            .saturating_sub(loss.saturating_add(Lanes::<S>::splat(simd, smoothness.margin)))
            .min(self.presence(&own).min(self.presence(&rival)).min(allowed));
        let moves = wanted.simd_gt(forward.min(backward) ^ one);

        unrolled!(byte < LABEL => { self.store(self.centre + x + self.label_plane(byte), moves.select(rival[byte], own[byte])); });
        for channel in 0..channels {
            let at = x + (self.label_bytes() + channel) * plane;
            let old = self.load(self.centre + at);
            let mut mean = old;
            unrolled!(face < FACES => { mean = chosen[face].select(self.load(self.faces[face] + at), mean); });
            self.store(self.centre + at, moves.select(mean, old));
        }
    }

    /// The distance of each pixel to its own mean and its neighbours', summed over the channels.
    #[inline(always)]
    fn distances(&self, x: usize) -> (Lanes<S>, [Lanes<S>; 6]) {
        let RingLayout { plane, channels, .. } = self.layout;
        let zero = Lanes::<S>::splat(self.simd, 0);
        let (mut own, mut others) = (zero, [zero; 6]);
        if channels <= 4 || !cfg!(feature = "formats") {
            for channel in 0..channels {
                let at = x + (self.label_bytes() + channel) * plane;
                let feature = self.load(self.centre + at + channels * plane);
                own = own.saturating_add(abs_diff::<S>(feature, self.load(self.centre + at)));
                unrolled!(face < FACES => {
                    let difference = abs_diff::<S>(feature, self.load(self.faces[face] + at));
                    others[face] = others[face].saturating_add(difference);
                });
            }
            return (own, others);
        }
        // Over many channels the sums outgrow a byte. Only their differences matter, so they are
        // taken relative to the pixel's own, and scaled as noise grows.
        let shift = (channels / 4).ilog2().div_ceil(2);
        let own = self.wide_distance(x, self.centre);
        for (other, &face) in others.iter_mut().zip(&self.faces[..FACES]) {
            *other = self.wide_distance(x, face).excess(own, shift);
        }
        (Lanes::<S>::splat(self.simd, 128), others)
    }

    #[inline(always)]
    fn wide_distance(&self, x: usize, neighbour: usize) -> WideSums<S> {
        let RingLayout { plane, channels, .. } = self.layout;
        let mut sums = WideSums::new(self.simd);
        for channel in 0..channels {
            let at = x + (self.label_bytes() + channel) * plane;
            let feature = self.load(self.centre + at + channels * plane);
            sums.add(abs_diff::<S>(feature, self.load(neighbour + at)));
        }
        sums
    }

    /// The charge for differing from each face and each diagonal.
    #[inline(always)]
    fn charges(&self, x: usize, smoothness: &Smoothness) -> ([Lanes<S>; 6], [Lanes<S>; 12]) {
        let RingLayout { plane, channels, with_edges, .. } = self.layout;
        let zero = Lanes::<S>::splat(self.simd, 0);
        let (mut faces, mut diagonals) = ([zero; 6], [zero; 12]);
        if cfg!(feature = "accurate") && with_edges {
            unrolled!(face < FACES => {
                let earlier = if face.is_multiple_of(2) { self.faces[face] } else { self.centre };
                faces[face] = self.load(earlier + x + (self.label_bytes() + 2 * channels + face / 2) * plane);
            });
            unrolled!(corner < DIAGONALS => {
                let least = faces[CORNERS[corner][0]].min(faces[CORNERS[corner][1]]);
                diagonals[corner] = if FACES == 4 { least - (least >> 2) } else { least >> 1 };
            });
        } else {
            unrolled!(face < FACES => { faces[face] = Lanes::<S>::splat(self.simd, smoothness.faces[face / 2]); });
            unrolled!(corner < DIAGONALS => {
                diagonals[corner] = Lanes::<S>::splat(self.simd, smoothness.diagonals[2 - corner / 4]);
            });
        }
        (faces, diagonals)
    }
}
