//! Surveys one chunk of a larger image, and adds runs of its pixels to a scale that all share.

use super::colour::{read_colours, standard_maps};
use super::scale::shared::{Header, ROWS, Variety, is_decoded};
use super::scale::{RUN, Survey};
use super::{Image, PlanesMut, is_constant, mask_nodata, read_mask};
use crate::error::{Result, Status, fit_output};
use crate::floats::round_to_byte;
use crate::parallel::Execution;
use crate::workspace::{self, Arena};
use fearless_simd::{Level, dispatch};

/// The pixels of a run that come before an even pick, and before a departure, whose run should
/// reach far into the object.
const LEADS: [usize; 2] = [RUN / 2, 2];

/// The bytes in a scale for chunks of this format, sample type and number of channels.
pub fn scale_size(image: &Image<'_>) -> Result<usize> {
    Status::NotBuilt.unless(cfg!(feature = "formats"))?;
    image.check_description()?;
    Ok(Header::new(image).scale_size() as usize)
}

/// The bytes of workspace that [`survey`] needs. No pixel is read.
pub fn survey_workspace_size(image: &Image<'_>) -> Result<usize> {
    scale_size(image)?;
    workspace::size(|arena| (mask_in(arena, image), surveys_in(arena, image, None)))
}

/// Adds one chunk of a larger image to a `scale`, which starts as [`scale_size`] zeros.
///
/// Given as [`Image::scale`], it makes every chunk see the values alike. Chunks may differ in shape
/// and mask, and count by their valid pixels. A failure changes nothing.
pub fn survey(image: &Image<'_>, workspace: &mut [u8], scale: &mut [u8]) -> Result<()> {
    let image = &Image { scale: None, ..*image };
    let mut arena = Arena::checked(workspace, survey_workspace_size(image)?)?;
    let scale = fit_output(scale, scale_size(image)?)?;
    image.check_views()?;
    let (mut header, runner) = (Header::new(image), Execution::default().runner());

    let mut mask = mask_in(&mut arena, image);
    if let Some(mask) = &mut mask {
        match &image.mask {
            Some(view) => read_mask(view, mask, &runner)?,
            None => mask.bytes.fill(u8::MAX),
        }
    }
    let before = extra_variety(image, mask.as_ref().map(|mask| &*mask.bytes), runner.level);
    if let (Some(nodata), Some(mask)) = (image.nodata, &mut mask) {
        let format = if before.values == 1 { image.format.without_extra() } else { image.format };
        mask_nodata(&Image { format, ..*image }, nodata, mask, &runner)?;
    }
    let mask = mask.map(|mask| mask.finish().bytes);
    header.extra = [before, extra_variety(image, mask, runner.level)];

    let valid = mask.map_or(image.shape.pixels(), count_valid);
    let [mut even, mut departures] = surveys_in(&mut arena, image, mask);
    even.pick(ROWS[0].len(), valid);
    let (mut varying, mut found) = ([0; 3], 0);
    let varies = |&channel: &usize| !is_constant(image, channel, mask, runner.level);
    for (place, channel) in varying.iter_mut().zip((0..image.channels).filter(varies)) {
        (*place, found) = (channel, found + 1);
    }
    if found > 0 {
        departures.pick(1, valid);
        departures.pick_departures(&image.samples, &varying[..found], ROWS[1].len());
    }
    header.weights = [valid as u64, departures.picked().len() as u64];

    header.add_to(scale, |row, run| {
        let kind = usize::from(found > 0 && ROWS[1].contains(&row));
        let (picked, rows) = ([&even, &departures][kind].picked(), &ROWS[kind]);
        let pixel = picked[(row - rows.start) % rows.len() * picked.len() / rows.len()];
        copy_run(image, mask, image.shape.position(pixel as usize), LEADS[kind], run, runner.level);
    })
}

fn mask_in<'a>(arena: &mut Arena<'a>, image: &Image<'_>) -> Option<PlanesMut<'a>> {
    image.is_masked().then(|| PlanesMut::new_in(arena, image.shape, 1))
}

fn surveys_in<'a>(
    arena: &mut Arena<'a>,
    image: &Image<'_>,
    mask: Option<&'a [u8]>,
) -> [Survey<'a>; 2] {
    ROWS.map(|rows| Survey::new_in(arena, image.shape, mask, rows.len()))
}

fn count_valid(mask: &[u8]) -> usize {
    let in_block = |block: &[u8]| block.iter().fold(0, |sum, valid| sum + (valid & 1));
    mask.chunks(128).map(|block| usize::from(in_block(block))).sum()
}

fn extra_variety(image: &Image<'_>, mask: Option<&[u8]>, level: Level) -> Variety {
    if !image.format.has_extra() {
        return Variety::default();
    }
    let first = mask.map_or(Some(0), |mask| mask.iter().position(|&valid| valid != 0));
    first.map_or(Variety::default(), |first| Variety {
        values: if is_constant(image, 3, mask, level) { 1 } else { 2 },
        value: image.samples.value(image.shape.position(first), 3),
    })
}

/// Copies the run around a valid pixel, which stands in for those that are masked or beyond the row.
fn copy_run(
    image: &Image<'_>,
    mask: Option<&[u8]>,
    [x, y, z]: [usize; 3],
    lead: usize,
    run: &mut [u8],
    level: Level,
) {
    let (shape, view) = (image.shape, &image.samples);
    let start = x.saturating_sub(lead).min(shape.width - RUN.min(shape.width) + 1) & !1;
    let length = RUN.min(shape.width - start);
    let mut colours = [[0.0; RUN]; 3];
    let maps = standard_maps(image).filter(|_| is_decoded(image));
    if let Some(maps) = &maps {
        let mut colours = colours.each_mut().map(|values| values.as_mut_slice());
        dispatch!(level, simd => read_colours(simd, image, [start, y, z], maps, length, &mut colours));
    }
    let (size, pixel_bytes) = (view.sample.size(), run.len() / RUN);
    for (at, pixel) in (start..).zip(run.chunks_mut(pixel_bytes)) {
        let counts =
            at < start + length && mask.is_none_or(|mask| mask[shape.index([at, y, z])] != 0);
        let at = if counts { at } else { x };
        if maps.is_some() {
            pixel.copy_from_slice(&colours.map(|values| round_to_byte(255.0 * values[at - start])));
            continue;
        }
        for (channel, sample) in pixel.chunks_mut(size).enumerate() {
            let offset = view.offset([at, y, z], channel);
            sample.copy_from_slice(view.span(offset..offset + size));
        }
    }
}
