//! The vector kernel, its ring and its bands against whole sweeps over single pixels.

use super::*;
use crate::image::Planes;
use crate::regions::quads;
use crate::{Execution, Vectors};
use alloc::{vec, vec::Vec};
use fastrand::Rng;

/// A neighbour's offset, for a face or for a pair of faces.
fn offset(faces: &[usize]) -> [isize; 3] {
    let mut offset = [0; 3];
    faces.iter().for_each(|face| offset[face / 2] = if face % 2 == 0 { -1 } else { 1 });
    offset
}

fn plain_move(level: &Relaxation<'_>, labels: &[i32], at: [usize; 3]) -> i32 {
    let Relaxation { raster, smoothness, palette, .. } = level;
    let shape = raster.shape();
    let channels = raster.features.channels;
    let faces = 2 * raster.shape().axes();
    let neighbour = |faces: &[usize]| {
        let to: [usize; 3] =
            core::array::from_fn(|axis| at[axis].wrapping_add_signed(offset(faces)[axis]));
        (0..3).all(|axis| to[axis] < shape.sides()[axis]).then_some(to)
    };
    let label = |faces: &[usize]| neighbour(faces).map_or(-1, |to| labels[shape.index(to)]);
    let row = |at: [usize; 3]| at[2] * shape.height + at[1];
    let own = label(&[]);
    let sum = |label: i32| -> i32 {
        let mean = palette[(label + 1) as usize * quads(channels)..].as_flattened();
        (0..channels)
            .map(|c| i32::from(raster.features.at(at[0], row(at), c).abs_diff(mean[c])))
            .sum()
    };
    let distance = |label: i32| match channels {
        ..=4 => sum(label).min(255),
        _ => {
            let shift = (channels / 4).ilog2().div_ceil(2);
            (128 + (sum(label) >> shift) - (sum(own) >> shift)).clamp(0, 255)
        }
    };
    let rivals = (0..faces)
        .map(|face| label(&[face]))
        .filter(|&other| other != own && distance(other) < 255);
    let Some(rival @ 0..) = rivals.min_by_key(|&other| distance(other)).filter(|_| own >= 0) else {
        return own;
    };

    let face_charge = |face: usize| match (
        raster.edges,
        if face.is_multiple_of(2) { neighbour(&[face]) } else { Some(at) },
    ) {
        (Some(edges), Some(from)) => {
            smoothness.by_edge[face / 2][usize::from(edges.at(from[0], row(from), face / 2) >> 4)]
        }
        _ => smoothness.faces[face / 2],
    };
    let corners: Vec<_> =
        (0..faces).flat_map(|a| (a / 2 * 2 + 2..faces).map(move |b| [a, b])).collect();
    let corner_charge = |[a, b]: [usize; 2]| match face_charge(a).min(face_charge(b)) {
        _ if raster.edges.is_none() => smoothness.diagonals[3 - a / 2 - b / 2],
        least if faces == 4 => least - least / 4,
        least => least / 2,
    };
    let support = |whom: i32, other: i32| {
        let by_faces = (0..faces).filter(|&face| label(&[face]) == whom).map(face_charge);
        let by_corners = corners
            .iter()
            .filter(|&corner| label(corner) == whom)
            .map(|&corner| corner_charge(corner));
        let by_colour = (distance(other) - distance(whom)).max(0) >> smoothness.colour_shift;
        (by_colour + by_faces.chain(by_corners).map(i32::from).sum::<i32>()).min(255)
    };
    let chained = |order: &[usize]| {
        let same: Vec<_> =
            order.iter().copied().filter(|&face| face < faces && label(&[face]) == own).collect();
        let linked = |index: usize| {
            same[..index]
                .iter()
                .any(|&face| face / 2 != same[index] / 2 && label(&[face, same[index]]) == own)
        };
        !same.is_empty() && (1..same.len()).all(linked)
    };
    let connected = chained(&[0, 2, 4, 1, 3, 5]) || chained(&[5, 3, 1, 4, 2, 0]);
    let held = smoothness.holds_ties && distance(rival) == distance(own);
    if connected
        && !held
        && support(rival, own) > support(own, rival) + i32::from(smoothness.margin)
    {
        rival
    } else {
        own
    }
}

fn plain_relaxation(level: &Relaxation<'_>) -> Vec<i32> {
    let shape = level.raster.shape();
    let coarse =
        Shape::from_sides([0, 1, 2].map(|axis| shape.sides()[axis].div_ceil(level.factors[axis])));
    let enlarged = |pixel: usize| match level.raster.mask {
        Some(mask) if mask[pixel] == 0 => -1,
        _ => {
            level.coarse[coarse
                .index([0, 1, 2].map(|axis| shape.position(pixel)[axis] / level.factors[axis]))]
        }
    };
    let mut labels: Vec<_> = (0..shape.pixels()).map(enlarged).collect();
    for phase in (0..level.sweeps).flat_map(|_| 0..8) {
        for pixel in 0..shape.pixels() {
            let [x, y, z] = shape.position(pixel);
            if x % 2 + y % 2 * 2 + z % 2 * 4 == phase {
                labels[pixel] = plain_move(level, &labels, [x, y, z]);
            }
        }
    }
    labels
}

#[test]
fn every_vector_level_and_band_layout_equals_plain_sweeps() {
    for seed in 0..480 {
        let rng = &mut Rng::with_seed(seed);
        let width = [rng.usize(1..40), 32 * rng.usize(1..5) + rng.usize(..3) - 1][rng.usize(..2)];
        let shape = if seed % 3 == 0 {
            Shape::volume(width, rng.usize(1..7), rng.usize(2..11))
        } else {
            Shape::image(width, rng.usize(1..30))
        };
        let channels = [1, 3, 4, 9][rng.usize(..4)];
        let regions = [5, 300, 70_000][rng.usize(..3)];
        let mut bytes =
            |count: usize, spread: u8| (0..count).map(|_| rng.u8(..=spread)).collect::<Vec<_>>();
        let spread = [3, 40, 255][seed as usize / 3 % 3];
        let features = bytes(shape.pixels() * channels, spread);
        let edges = bytes(shape.pixels() * shape.axes(), 255);
        let (mask, charges) = (bytes(shape.pixels(), 9), bytes(54, 20));
        let mut palette = bytes((regions + 1) * 4 * quads(channels), spread);
        palette[..4 * quads(channels)].fill(255);
        let factors = [0; 3].map(|_| rng.usize(1..4));
        // The widest spans lie on either side of what two bytes hold.
        let span = (rng.i32(65_533..65_538) >> (4 * rng.u32(..2))) % regions as i32;
        let lowest = rng.i32(0..regions as i32 - span);
        let choices = [lowest, lowest + rng.i32(0..=span), lowest + span, -1];
        // Some labels are rare, so that bands differ in their span.
        let rarity = [3, 200][rng.usize(..2)];
        let mut choice =
            || if rng.usize(..rarity) == 0 { [0, 0, 3] } else { [1, 2, 1] }[rng.usize(..3)];
        let coarse: Vec<_> = (0..shape.pixels()).map(|_| choices[choice()]).collect();
        let level = Relaxation {
            raster: Raster {
                features: Planes { bytes: &features, shape, channels },
                edges: rng.bool().then_some(Planes {
                    bytes: &edges,
                    shape,
                    channels: shape.axes(),
                }),
                mask: rng.bool().then_some(&mask),
            },
            coarse: &coarse,
            factors,
            regions,
            palette: palette.as_chunks().0,
            smoothness: Smoothness {
                colour_shift: rng.u32(..2),
                holds_ties: rng.bool(),
                margin: rng.u8(..3) * 2,
                faces: charges.as_chunks().0[0],
                diagonals: charges.as_chunks().0[1],
                by_edge: charges[6..].as_chunks().0.try_into().unwrap(),
            },
            sweeps: rng.usize(1..3),
        };
        let expected = plain_relaxation(&level);
        for vectors in Vectors::ALL {
            let workers = rng.usize(1..5);
            let with_edges = level.raster.edges.is_some();
            let size = Relaxation::scratch_size(shape, channels, with_edges, regions, level.sweeps);
            let mut scratch = vec![rng.u8(..); workers * size as usize];
            let mut labels = vec![7; shape.pixels()];
            let runner = Execution { vectors, ..Execution::default() }.runner();
            level
                .run(&mut labels, &mut PerWorker { bytes: &mut scratch, workers }, &runner)
                .unwrap();
            assert!(labels == expected, "case {seed}, {vectors:?}, {shape:?}");
        }
    }
}
