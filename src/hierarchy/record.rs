//! Turns the order in which regions join into a hierarchy.

use super::Merge;

/// As [`link`], and sets the heights: the share of all the octaves of count that a boundary lasts
/// through. That rises strictly as far as an `f32` can tell.
pub(crate) fn complete(merges: &mut [Merge], joined: usize, nodes: &mut [i32]) {
    let regions = merges.len() + 1;
    let (octaves, mut height) = (libm::log2(regions as f64), 0.0_f32);
    for (index, merge) in merges[..joined].iter_mut().enumerate() {
        height = height.max((1.0 - libm::log2((regions - index - 1) as f64) / octaves) as f32);
        merge.height = height;
    }
    link(merges, joined, nodes);
}

/// Names the nodes of `merges`, whose first `joined` elements name a region that stays and one that
/// joins it. What is left apart then are the pieces of the mask. `nodes` is scratch for each region.
pub(crate) fn link(merges: &mut [Merge], joined: usize, nodes: &mut [i32]) {
    const GONE: i32 = -1;
    let regions = merges.len() + 1;
    let nodes = &mut nodes[..regions];
    (0..).zip(&mut *nodes).for_each(|(region, node)| *node = region);
    let (within, across) = merges.split_at_mut(joined);
    for (index, merge) in within.iter_mut().enumerate() {
        let [kept, gone] = merge.nodes.map(|region| region as usize);
        merge.nodes = [nodes[kept], nodes[gone]];
        (nodes[kept], nodes[gone]) = ((regions + index) as i32, GONE);
    }
    let mut pieces = nodes.iter().copied().filter(|&node| node != GONE);
    let mut all = pieces.next().unwrap_or_default();
    for ((merge, piece), node) in across.iter_mut().zip(pieces).zip((regions + joined) as i32..) {
        (*merge, all) = (Merge { nodes: [all, piece], height: f32::INFINITY }, node);
    }
}
