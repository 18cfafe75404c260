//! Calls that allocate their own workspace and outputs.

use crate::error::Result;
use crate::image::Image;
use crate::methods::{segment_into, workspace_size};
use crate::options::Options;
use alloc::{vec, vec::Vec};

/// A label map and its number of regions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segmentation {
    /// Dense: the region of each pixel, from 0, and -1 where it is masked.
    pub labels: Vec<i32>,
    /// The number of regions.
    pub count: usize,
}

/// Segments an image. For a stream of images, [`segment_into`] reuses its buffers.
pub fn segment(image: &Image<'_>, options: &Options<'_>) -> Result<Segmentation> {
    let size = workspace_size(image, options)?;
    image.check_views()?;
    let (mut workspace, mut labels) = (vec![0; size], vec![0; image.shape.pixels()]);
    let count = segment_into(image, options, &mut workspace, labels.as_mut_slice())?;
    Ok(Segmentation { labels, count })
}
