//! Fills missing depth readings from the pixels nearest in colour, so that a hole has no outline
//! of its own, and any depth edge inside it falls on a colour edge.

use super::PlanesMut;

/// The depth feature of a pixel without a reading.
pub(super) const MISSING: u8 = 0;

pub(super) fn is_reading(depth: f64) -> bool {
    depth > 0.0 && depth.is_finite()
}

/// Fills the last channel, by a sweep each way over geodesic `distances` in the other channels.
pub(super) fn fill(features: &mut PlanesMut<'_>, distances: &mut [u16]) {
    let (shape, channels) = (features.shape, features.channels);
    let (width, colours) = (shape.width, channels - 1);
    for (row, distances) in distances.chunks_mut(width).enumerate() {
        for (distance, &depth) in distances.iter_mut().zip(features.view().row(row, colours)) {
            *distance = if depth == MISSING { u16::MAX } else { 0 };
        }
    }
    let mut pull = |x: usize, row: usize, direction: isize| {
        let pixel = row * width + x;
        if distances[pixel] == 0 {
            return;
        }
        let position = [x, row % shape.height, row / shape.height];
        for (axis, (dx, rows)) in
            [(1, 0), (0, 1), (0, shape.height as isize)].into_iter().enumerate()
        {
            if position[axis].wrapping_add_signed(direction) >= shape.sides()[axis] {
                continue;
            }
            let from_x = x.wrapping_add_signed(dx * direction);
            let from_row = row.wrapping_add_signed(rows * direction);
            let view = features.view();
            let depth = view.at(from_x, from_row, colours);
            let contrast: u32 = (0..colours)
                .map(|c| u32::from(view.at(x, row, c).abs_diff(view.at(from_x, from_row, c))))
                .sum();
            let distance = u32::from(distances[from_row * width + from_x]) + 1 + contrast;
            let distance = distance.min(u32::from(u16::MAX - 1)) as u16;
            if depth != MISSING && distance < distances[pixel] {
                distances[pixel] = distance;
                features.bytes[(row * channels + colours) * width + x] = depth;
            }
        }
    };
    (0..shape.rows()).for_each(|row| (0..width).for_each(|x| pull(x, row, -1)));
    (0..shape.rows()).rev().for_each(|row| (0..width).rev().for_each(|x| pull(x, row, 1)));
}
