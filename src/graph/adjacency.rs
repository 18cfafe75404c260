//! The caller's graph made symmetric, with each neighbour listed once.

use super::{Graph, GraphSize};
use crate::workspace::Arena;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Link {
    pub neighbour: u32,
    pub weight: f32,
}

pub(super) struct Adjacency<'a> {
    pub size: GraphSize,
    offsets: &'a mut [u32],
    links: &'a mut [Link],
}

impl<'a> Adjacency<'a> {
    pub fn new_in(arena: &mut Arena<'a>, size: GraphSize) -> Self {
        Self { size, offsets: arena.take(size.vertices + 1), links: arena.take_each(size.edges, 2) }
    }

    /// Reads a checked graph in linear time. `places` is scratch with an element for each vertex.
    pub fn load(&mut self, graph: &Graph<'_>, places: &mut [u32]) {
        let Self { offsets, links, .. } = self;
        offsets.fill(0);
        graph.edges().flat_map(|(ends, _)| ends).for_each(|vertex| offsets[vertex + 1] += 1);
        (0..places.len()).for_each(|vertex| offsets[vertex + 1] += offsets[vertex]);
        places.copy_from_slice(&offsets[..places.len()]);
        for ([a, b], weight) in graph.edges() {
            for (from, to) in [(a, b), (b, a)] {
                links[places[from] as usize] = Link { neighbour: to as u32, weight };
                places[from] += 1;
            }
        }

        // Now `places` holds one more than the index of the latest link to each vertex.
        places.fill(0);
        let mut kept = 0;
        for vertex in 0..places.len() {
            for index in core::mem::replace(&mut offsets[vertex], kept)..offsets[vertex + 1] {
                let link = links[index as usize];
                let place = &mut places[link.neighbour as usize];
                if *place > offsets[vertex] {
                    let first = &mut links[*place as usize - 1];
                    first.weight = first.weight.max(link.weight);
                } else {
                    links[kept as usize] = link;
                    kept += 1;
                    *place = kept;
                }
            }
        }
        offsets[places.len()] = kept;
    }

    #[inline(always)]
    pub fn of(&self, vertex: u32) -> &[Link] {
        let vertex = vertex as usize;
        &self.links[self.offsets[vertex] as usize..self.offsets[vertex + 1] as usize]
    }

    /// Each link with the vertex that it leaves.
    pub fn links(&self) -> impl Iterator<Item = (usize, &Link)> {
        let vertices = 0..self.size.vertices;
        vertices.flat_map(|vertex| self.of(vertex as u32).iter().map(move |link| (vertex, link)))
    }
}
