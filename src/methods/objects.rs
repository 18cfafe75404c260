//! As many regions as the picture needs: superpixels, merged into objects and cut at one height.

use super::{Merging, Options, Outputs, most_regions, segment_into, workspace_size};
#[cfg(feature = "alloc")]
use crate::analysis::inputs::Segmentation;
use crate::error::{Result, Status, fit_output};
use crate::hierarchy::{self, Hierarchy, Merge};
use crate::image::Image;
use crate::workspace::{self, Arena};

/// The fewest superpixels that objects are merged from, and the usual bound on their number.
pub const DEFAULT_MOST_OBJECTS: usize = 400;

impl Options<'_> {
    /// The options that give the hierarchy which [`objects_into`] cuts for these.
    pub fn for_objects(self) -> Self {
        let count = if self.count == 0 { 0 } else { self.count.max(DEFAULT_MOST_OBJECTS) };
        Self { count, merging: Merging::Objects, ..self }
    }
}

/// The superpixels of one call, and their hierarchy.
struct Superpixels<'a> {
    options: Options<'a>,
    pixels: usize,
    most: usize,
    /// For segmenting, and then for cutting.
    scratch_size: usize,
}

impl<'a> Superpixels<'a> {
    fn new(image: &Image<'_>, options: &Options<'a>) -> Result<Self> {
        let options = options.for_objects();
        let most = most_regions(image, &options)?;
        let scratch_size = workspace_size(image, &options)?.max(hierarchy::workspace_size(most)?);
        Ok(Self { options, pixels: image.shape.pixels(), most, scratch_size })
    }

    fn buffers_in<'w>(
        &self,
        arena: &mut Arena<'w>,
    ) -> (&'w mut [i32], &'w mut [Merge], &'w mut [u8]) {
        (arena.take(self.pixels), arena.take(self.most), arena.take(self.scratch_size))
    }

    fn workspace_size(&self) -> Result<usize> {
        workspace::size(|arena| self.buffers_in(arena))
    }
}

/// The bytes of workspace that [`objects_into`] needs, for any pixel values and any detail.
pub fn objects_workspace_size(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    Superpixels::new(image, options)?.workspace_size()
}

/// Splits an image into as many connected regions as it needs, and returns their number.
///
/// `detail` runs from 0, which gives one region for each piece of the mask, to 1, which joins only
/// flat areas. A half comes closest to what people draw. The options' `count` bounds the number of
/// regions. They are merged from that many superpixels, or [`DEFAULT_MOST_OBJECTS`] if that is more.
pub fn objects_into(
    image: &Image<'_>,
    options: &Options<'_>,
    detail: f32,
    workspace: &mut [u8],
    labels: &mut [i32],
) -> Result<usize> {
    let superpixels = Superpixels::new(image, options)?;
    Status::Detail.unless((0.0..=1.0).contains(&detail))?;
    let mut arena = Arena::checked(workspace, superpixels.workspace_size()?)?;
    let labels = fit_output(labels, superpixels.pixels)?;
    let (finest, merges, scratch) = superpixels.buffers_in(&mut arena);
    let outputs = Outputs { labels: finest, distances: None, merges: Some(merges) };
    let count = segment_into(image, &superpixels.options, scratch, outputs)?;
    let merges = &merges[..count.saturating_sub(1)];
    let tree = Hierarchy { shape: image.shape, labels: finest, merges };
    let bound = if options.count == 0 { superpixels.most } else { options.count };
    tree.cut(tree.count_at(1.0 - detail).min(bound), scratch, labels)
}

/// As [`objects_into`], with its own workspace and labels.
#[cfg(feature = "alloc")]
pub fn objects(image: &Image<'_>, options: &Options<'_>, detail: f32) -> Result<Segmentation> {
    let size = objects_workspace_size(image, options)?;
    image.check_views()?;
    let mut labels = alloc::vec![0; image.shape.pixels()];
    let count = objects_into(image, options, detail, &mut alloc::vec![0; size], &mut labels)?;
    Ok(Segmentation { labels, count })
}
