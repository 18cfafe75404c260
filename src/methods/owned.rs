//! Calls that allocate their own workspace and outputs.

use crate::analysis::inputs::Segmentation;
use crate::error::Result;
use crate::image::Image;
use crate::methods::Options;
use crate::methods::{segment_into, workspace_size};
use alloc::vec;

/// Segments an image. For a stream of images, [`segment_into`] reuses its buffers.
pub fn segment(image: &Image<'_>, options: &Options<'_>) -> Result<Segmentation> {
    let size = workspace_size(image, options)?;
    image.check_views()?;
    let mut workspace = vec![0; size];
    let mut labels = vec![0; image.shape.pixels()];
    let count = segment_into(image, options, &mut workspace, labels.as_mut_slice())?;
    Ok(Segmentation { labels, count })
}
