//! Which of an image's pixels and channels take part.

use crate::error::Result;
use crate::image::{Image, Moment, PlanesMut, is_constant, mask_nodata, read_mask};
use crate::parallel::Runner;
use crate::regions::{Pieces, clean_mask};
use crate::workspace::Arena;

pub(super) struct Coverage<'a> {
    /// Dense, of 0 and 255. There is none if it would leave nothing out.
    pub mask: Option<&'a [u8]>,
    /// The pixels in the mask, and the pieces they form.
    pub valid: usize,
    pub pieces: usize,
}

impl<'a> Coverage<'a> {
    /// Joins the caller's mask and `nodata` in `room`, without the small islands. A constant extra
    /// channel is taken out of the image's format. `scratch` has an `i32` for each pixel.
    pub fn find(
        image: &mut Image<'_>,
        min_island_area: usize,
        room: Option<PlanesMut<'a>>,
        scratch: &mut [u8],
        runner: &Runner<'_>,
    ) -> Result<Self> {
        let drop_constant_extra = |image: &mut Image<'_>, mask: Option<&[u8]>, moment| {
            if cfg!(feature = "formats")
                && image.format.has_extra()
                && image
                    .shares_constant_extra(moment)
                    .unwrap_or_else(|| is_constant(image, 3, mask, runner.level))
            {
                image.format = image.format.without_extra();
            }
        };
        let pixels = image.shape.pixels();
        let Some(mut mask) = room.filter(|_| cfg!(feature = "masks")) else {
            drop_constant_extra(image, None, Moment::AfterNodata);
            return Ok(Self { mask: None, valid: pixels, pieces: 1 });
        };
        match &image.mask {
            Some(view) => read_mask(view, &mut mask, runner)?,
            None => mask.bytes.fill(u8::MAX),
        }
        if let Some(nodata) = image.nodata.filter(|_| cfg!(feature = "formats")) {
            drop_constant_extra(image, Some(mask.bytes), Moment::BeforeNodata);
            mask_nodata(image, nodata, &mut mask, runner)?;
        }
        let links = Arena::new(scratch).take(pixels);
        let islands = Pieces::find(mask.bytes, image.shape, links, runner.level);
        let (valid, pieces) = clean_mask(islands, min_island_area);
        let mask = (valid < pixels).then(|| mask.finish().bytes);
        drop_constant_extra(image, mask, Moment::AfterNodata);
        Ok(Self { mask, valid, pieces })
    }
}
