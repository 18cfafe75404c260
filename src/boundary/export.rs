//! Writes edges out as probabilities.

use crate::image::Planes;

/// Fills a dense map with a channel for each axis, or with one, where a pixel gets the greatest
/// probability among its pairs.
pub(crate) fn write_probabilities(edges: &Planes<'_>, channels: usize, probabilities: &mut [f32]) {
    let shape = edges.shape;
    let probability = |edge: u8| f32::from(edge) * f32::from(edge) / 65_025.0;
    for (row, probabilities) in probabilities.chunks_mut(shape.width * channels).enumerate() {
        probabilities.fill(0.0);
        for axis in 0..edges.channels {
            let after = edges.row(row, axis);
            if channels > 1 {
                probabilities[axis..]
                    .iter_mut()
                    .step_by(channels)
                    .zip(after)
                    .for_each(|(to, &edge)| *to = probability(edge));
                continue;
            }
            // The last pixel along an axis has no edge, so the row before a slice adds nothing.
            let before =
                row.checked_sub([0, 1, shape.height][axis]).map(|row| edges.row(row, axis));
            for (edges, first) in [(after, 0), (before.unwrap_or_default(), usize::from(axis == 0))]
            {
                probabilities[first..]
                    .iter_mut()
                    .zip(edges)
                    .for_each(|(to, &edge)| *to = to.max(probability(edge)));
            }
        }
    }
}
