//! The segments in order of area: a binary heap in the workspace.

use crate::workspace::Arena;

pub(super) struct Queue<'a> {
    /// The area above the inverted number, so that the older of two equal segments comes first.
    keys: &'a mut [u64],
    length: usize,
}

impl<'a> Queue<'a> {
    pub fn new_in(arena: &mut Arena<'a>, segments: usize) -> Self {
        Self { keys: arena.take(segments), length: 0 }
    }

    /// A single pixel cannot be split, and is left out.
    pub fn push(&mut self, segment: usize, area: u32) {
        if area > 1 {
            self.length += 1;
            self.lift(self.length - 1, u64::from(area) << 32 | u64::from(!(segment as u32)));
        }
    }

    /// Takes out the largest segment.
    pub fn pop(&mut self) -> Option<usize> {
        self.length = self.length.checked_sub(1)?;
        let (largest, mut hole) = (self.keys[0], 0);
        while 2 * hole + 1 < self.length {
            let child = 2 * hole + 1;
            let child = child + usize::from(self.keys[child + 1] > self.keys[child]);
            (self.keys[hole], hole) = (self.keys[child], child);
        }
        if hole < self.length {
            self.lift(hole, self.keys[self.length]);
        }
        Some(!(largest as u32) as usize)
    }

    fn lift(&mut self, mut hole: usize, key: u64) {
        while hole > 0 && self.keys[(hole - 1) / 2] < key {
            (self.keys[hole], hole) = (self.keys[(hole - 1) / 2], (hole - 1) / 2);
        }
        self.keys[hole] = key;
    }
}
