//! Which vertices each region has, and sets of regions.

use crate::march::Domain;
use crate::workspace::Arena;

/// Ends a list of vertices.
pub(super) const END: u32 = u32::MAX;

/// A set of regions that is quick to list and to empty.
pub(super) struct RegionSet<'a> {
    /// Indexed by one more than the region. The first stands for walls, and is always set.
    holds: &'a mut [u8],
    pub list: &'a mut [u32],
    pub length: usize,
}

impl<'a> RegionSet<'a> {
    pub fn new_in(arena: &mut Arena<'a>, regions: usize) -> Self {
        let holds = arena.take(regions + 1);
        (0..).zip(holds.iter_mut()).for_each(|(index, held)| *held = u8::from(index == 0));
        Self { holds, list: arena.take(regions + 1), length: 0 }
    }

    #[inline(always)]
    pub fn insert(&mut self, label: i32) {
        let held = &mut self.holds[(label + 1) as usize];
        if *held == 0 {
            (*held, self.list[self.length]) = (1, label as u32);
            self.length += 1;
        }
    }

    pub fn regions(&self) -> impl ExactSizeIterator<Item = usize> {
        self.list[..self.length].iter().map(|&region| region as usize)
    }

    pub fn clear(&mut self) {
        self.list[..self.length].iter().for_each(|&region| self.holds[region as usize + 1] = 0);
        self.length = 0;
    }
}

/// The region of each vertex, and the vertices of each region as a linked list.
pub(super) struct Members<'a> {
    pub labels: &'a mut [i32],
    pub first: &'a mut [u32],
    pub next: &'a mut [u32],
}

impl Members<'_> {
    pub fn of(&self, region: usize) -> impl Iterator<Item = u32> {
        let link = |vertex: u32| (vertex != END).then_some(vertex);
        core::iter::successors(link(self.first[region]), move |&at| link(self.next[at as usize]))
    }

    /// Inserts a region, and then the regions that touch it.
    pub fn surround(&self, domain: &impl Domain, region: usize, set: &mut RegionSet<'_>) {
        set.insert(region as i32);
        for vertex in self.of(region) {
            for other in domain.neighbours(vertex) {
                set.insert(self.labels[other as usize]);
            }
        }
    }
}
