//! The greatest of some keys, as they change.

use crate::workspace::Arena;

/// A binary tree whose leaves are the keys, and whose other nodes hold their children's maximum.
pub(crate) struct Tournament<'a> {
    nodes: &'a mut [u64],
}

impl<'a> Tournament<'a> {
    /// Room for `keys`, all 0 at first.
    pub fn new_in(arena: &mut Arena<'a>, keys: usize) -> Self {
        let nodes = arena.take_each(keys, 2);
        nodes.fill(0);
        Self { nodes }
    }

    /// Takes logarithmic time.
    pub fn set(&mut self, index: usize, mut key: u64) {
        let mut node = self.nodes.len() / 2 + index;
        while node > 0 && core::mem::replace(&mut self.nodes[node], key) != key {
            key = key.max(self.nodes[node ^ 1]);
            node /= 2;
        }
    }

    /// The low half of the greatest key, unless all are 0.
    pub fn winner(&self) -> Option<u32> {
        (self.nodes[1] != 0).then_some(self.nodes[1] as u32)
    }
}
