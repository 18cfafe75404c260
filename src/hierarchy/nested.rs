//! The regions of all levels that hold one pixel.

use super::Hierarchy;
use crate::error::{Result, Status, fit_output};

impl Hierarchy<'_> {
    /// Finds the nested regions under the pixel at `[x, y, z]`, from its finest region to the whole
    /// picture, and returns their number: 0 if the pixel is masked.
    ///
    /// `ranks` gets for each pixel the first of them that holds it, and -1 where none does. So
    /// region `i` is the pixels with a rank from 0 to `i`. `heights` has room for one element more
    /// than there are merges, and gets the height at which each region forms.
    pub fn nested(
        &self,
        position: [usize; 3],
        workspace: &mut [u8],
        ranks: &mut [i32],
        heights: Option<&mut [f32]>,
    ) -> Result<usize> {
        let ([node_ranks, _], _) = self.check(workspace)?;
        let regions = self.merges.len() + 1;
        let inside = position.iter().zip(self.shape.sides()).all(|(&at, side)| at < side);
        Status::Position.unless(inside)?;
        let ranks = fit_output(ranks, self.labels.len())?;
        let heights = heights.map(|heights| fit_output(heights, regions)).transpose()?;
        let mut heights = heights.unwrap_or_default().iter_mut();
        let mut node = self.labels[self.shape.index(position)];
        if node < 0 {
            ranks.fill(-1);
            return Ok(0);
        }

        // Rank the nodes on the way to the root. Every other one then takes its parent's rank.
        node_ranks.fill(-1);
        let mut count = 0;
        let mut enter = |node: i32, height: f32| {
            (node_ranks[node as usize], count) = (count, count + 1);
            heights.next().into_iter().for_each(|place| *place = height);
        };
        enter(node, 0.0);
        for (merge, made) in self.merges.iter().zip(regions as i32..) {
            if merge.nodes.contains(&node) {
                node = made;
                enter(node, merge.height);
            }
        }
        for (index, merge) in self.merges.iter().enumerate().rev() {
            for side in merge.nodes.map(|side| side as usize) {
                if node_ranks[side] < 0 {
                    node_ranks[side] = node_ranks[regions + index];
                }
            }
        }
        node_ranks[regions] = -1;
        self.finest().look_up(&node_ranks[..=regions], ranks);
        Ok(count as usize)
    }
}
