//! Hierarchies of regions, as plain arrays: build one once, and cut it at any count or height.
//!
//! Any method fills [`Outputs::merges`](crate::Outputs::merges). With the labels of the same call
//! they make a [`Hierarchy`].

mod meetings;
mod nested;
mod record;
mod spread;
mod strength;

pub(crate) use record::{complete, link};
pub use spread::spread_workspace_size;

#[cfg(feature = "alloc")]
use crate::analysis::inputs::Segmentation;
use crate::analysis::{LabelMap, count_regions};
use crate::error::{Result, Status, fit_output};
use crate::image::Shape;
use crate::limits::MAX_REGIONS;
use crate::workspace::{self, Arena};

/// One step up a hierarchy.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Merge {
    /// The nodes that join. Below the count they are regions; merge `i` makes node `count + i`.
    pub nodes: [i32; 2],
    /// The strength of the boundary between them. It never falls from one merge to the next. It
    /// is from 0 to 1, or infinite where separate pieces of a mask join.
    pub height: f32,
}

/// The finest regions of a picture and the merges above them.
#[derive(Clone, Copy, Debug)]
pub struct Hierarchy<'a> {
    /// The shape of the picture.
    pub shape: Shape,
    /// Dense: the finest region of each pixel, and -1 where it is masked.
    pub labels: &'a [i32],
    /// Exactly one fewer than there are regions.
    pub merges: &'a [Merge],
}

/// The bytes of workspace that [`Hierarchy::cut`], [`Hierarchy::cut_at`], [`Hierarchy::strength`]
/// and [`Hierarchy::nested`] need for so many merges.
pub fn workspace_size(merges: usize) -> Result<usize> {
    Status::NotBuilt.unless(cfg!(feature = "hierarchy"))?;
    Status::TooLarge.unless(merges < MAX_REGIONS)?;
    workspace::size(|arena| buffers_in(arena, merges))
}

/// Two tables with an element for each node.
fn buffers_in<'w>(arena: &mut Arena<'w>, merges: usize) -> [&'w mut [i32]; 2] {
    [(); 2].map(|()| arena.take(2 * merges + 2))
}

impl Hierarchy<'_> {
    /// Writes the level with `count` regions to `labels`, and returns that count, or 0 if every
    /// pixel is masked. Regions are numbered in the order of their lowest finest label.
    ///
    /// A count above the finest level fails with `Count`, and one below the number of pieces of
    /// the mask with `TooManyPieces`. The time is linear in the pixels and the merges.
    pub fn cut(&self, count: usize, workspace: &mut [u8], labels: &mut [i32]) -> Result<usize> {
        let ([tops, numbers], any_valid) = self.check(workspace)?;
        let labels = fit_output(labels, self.labels.len())?;
        let regions = self.merges.len() + 1;
        Status::Count.unless((1..=regions).contains(&count))?;
        let pieces = regions - self.merges.partition_point(|merge| merge.height.is_finite());
        if count < pieces {
            return Err(Status::TooManyPieces.with_amount(pieces as u64));
        }

        (0..).zip(&mut *tops).for_each(|(node, top)| *top = node);
        for (index, merge) in self.merges[..regions - count].iter().enumerate().rev() {
            merge.nodes.iter().for_each(|&node| tops[node as usize] = tops[regions + index]);
        }
        numbers.fill(-1);
        let mut next = 0;
        for top in &mut tops[..regions] {
            let number = &mut numbers[*top as usize];
            if *number < 0 {
                (*number, next) = (next, next + 1);
            }
            *top = *number;
        }
        tops[regions] = -1;
        self.finest().look_up(&tops[..=regions], labels);
        Ok(if any_valid { count } else { 0 })
    }

    /// As [`cut`](Self::cut), with its own workspace and labels.
    #[cfg(feature = "alloc")]
    pub fn level(&self, count: usize) -> Result<Segmentation> {
        let mut workspace = alloc::vec![0; workspace_size(self.merges.len())?];
        let mut labels = alloc::vec![0; self.labels.len()];
        let count = self.cut(count, &mut workspace, &mut labels)?;
        Ok(Segmentation { labels, count })
    }

    /// As [`cut`](Self::cut), after every merge up to and at a `height`. Separate pieces of the
    /// mask stay apart at any height.
    pub fn cut_at(&self, height: f32, workspace: &mut [u8], labels: &mut [i32]) -> Result<usize> {
        Status::Height.unless(!height.is_nan())?;
        self.cut(self.count_at(height), workspace, labels)
    }

    /// As [`cut_at`](Self::cut_at), with its own workspace and labels.
    #[cfg(feature = "alloc")]
    pub fn level_at(&self, height: f32) -> Result<Segmentation> {
        Status::Height.unless(!height.is_nan())?;
        self.level(self.count_at(height))
    }

    pub(crate) fn count_at(&self, height: f32) -> usize {
        let made = self.merges.partition_point(|merge| merge.height <= height.min(f32::MAX));
        self.merges.len() + 1 - made
    }

    fn finest(&self) -> LabelMap<'_> {
        LabelMap { labels: self.labels, shape: self.shape, count: self.merges.len() + 1 }
    }

    /// Checks the arrays. Returns the workspace's tables, and whether any pixel is valid.
    fn check<'w>(&self, workspace: &'w mut [u8]) -> Result<([&'w mut [i32]; 2], bool)> {
        self.shape.check()?;
        Status::Length.unless(self.labels.len() == self.shape.pixels())?;
        let mut arena = Arena::checked(workspace, workspace_size(self.merges.len())?)?;
        let [used, spare] = buffers_in(&mut arena, self.merges.len());
        let (regions, mut last_height) = (self.merges.len() + 1, 0.0);
        used.fill(0);
        for (index, merge) in self.merges.iter().enumerate() {
            Status::Hierarchy.unless(merge.height >= last_height)?;
            last_height = merge.height;
            for node in merge.nodes {
                let earlier = used[..regions + index].get_mut(node as usize);
                *earlier.filter(|used| **used == 0).ok_or(Status::Hierarchy)? = 1;
            }
        }
        match count_regions(self.labels)? {
            needed if needed > regions => Err(Status::Label.with_amount(needed as u64)),
            needed => Ok(([used, spare], needed > 0)),
        }
    }
}
