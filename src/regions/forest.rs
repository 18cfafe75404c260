//! Sets of pixels that join: union-find, with each set's earliest part as its root.

/// For each part, an earlier one of its set or, at the root, minus the set's area.
pub(crate) struct Forest<'a>(pub &'a mut [i32]);

impl Forest<'_> {
    /// Makes a part a set of its own, with an area above 0.
    #[inline(always)]
    pub fn plant(&mut self, part: usize, area: usize) {
        self.0[part] = -(area as i32);
    }

    /// The area of the set, if this part is its root.
    #[inline(always)]
    pub fn area(&self, part: usize) -> Option<usize> {
        (self.0[part] < 0).then_some(self.0[part].unsigned_abs() as usize)
    }

    #[inline(always)]
    pub fn root(&mut self, mut part: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.0[part]) {
            let Ok(grandparent) = usize::try_from(self.0[parent]) else { return parent };
            (self.0[part], part) = (grandparent as i32, grandparent);
        }
        part
    }

    #[inline(always)]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.0[a.min(b)] += self.0[a.max(b)];
            self.0[a.max(b)] = a.min(b) as i32;
        }
    }

    /// Replaces a part's link with the name of its set, which `choose` gives a root by its area.
    /// Every earlier part must have been named.
    #[inline(always)]
    pub fn name(&mut self, part: usize, choose: impl FnOnce(usize) -> i32) -> i32 {
        self.0[part] = match self.area(part) {
            Some(area) => choose(area),
            None => self.0[self.0[part] as usize],
        };
        self.0[part]
    }
}
