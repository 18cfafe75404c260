//! From a file's pages to arrays, with their colours, masks, spacing and georeference.

use super::blocks::Blocks;
use super::colour::{meaning, painted, rendering, shown, values_count};
use super::pages::{Reader, Rendering};
use super::stack::{Stack, full_pages, mask_of, sides, text};
use super::{imagej, ome, shaped};
use crate::array::{Array, intersect};
use crate::error::{Named, Result};
use crate::place::{Georeference, NODATA_TAG, Place};
use crate::read::axes::{Axes, Name, product};
use crate::read::request::Request;
use std::path::Path;
use tiff_reader::TiffFile;

const DESCRIPTION: u16 = 270;
const ORIENTATION: u16 = 274;
const PAGE_DEPTH: u16 = 32997;

pub fn read(path: &Path, request: &Request<'_>) -> Result<Vec<Array>> {
    let reader = Reader::open(path)?;
    let mut stack = find_stack(&reader.file, request)?;
    let first = stack.pages[0];
    let depth = first.tag(PAGE_DEPTH).and_then(|tag| tag.value.as_u32()).unwrap_or(1);
    if depth > 1 && stack.axes.length(Name::Z) == 1 {
        return Err("a volume in one page (ImageDepth) is not read; save it as a stack".into());
    }
    let georeference = Georeference::of(first);
    // A georeference speaks of the pixels as they are stored.
    if georeference.is_none() {
        stack.orient(first.tag(ORIENTATION).and_then(|tag| tag.value.as_u16()).unwrap_or(1));
    }
    let encoding = Rendering::Stored.encoding(first)?;
    stack.axes.check(request)?;

    let stated_nodata = text(first, NODATA_TAG).map(|text| text.trim().parse::<f64>());
    let stated_nodata = stated_nodata.transpose().named("its nodata tag is not a number");
    let stated_nodata =
        stated_nodata.or_else(|error| request.layout.nodata.map(|_| None).ok_or(error))?;
    let nodata = request.nodata(stated_nodata).map(|value| encoding.rounded(value));
    let stored = || -> Result<Vec<Array>> {
        let mut samples = reader.samples(&stack, Rendering::Stored)?;
        if let (Some(fill), [page]) = (stated_nodata, &stack.pages[..]) {
            Blocks::of(page).fill_missing(&mut samples, encoding.rounded(fill))?;
        }
        Ok(stack.axes.arrange(samples).into_iter().map(|array| Array { nodata, ..array }).collect())
    };

    let rendering = rendering(&stack, request)?;
    let mut frames = match rendering {
        Rendering::Stored => stored()?,
        Rendering::Shown => shown(&reader, &stack)?,
    };
    // The nodata value is one of the stored values.
    if rendering == Rendering::Shown && nodata.is_some() {
        frames.iter_mut().zip(stored()?).for_each(|(frame, stored)| frame.mask = stored.valid());
    }
    if let ([frame], Some(mask)) = (&mut frames[..], internal_mask(&reader, &stack)?) {
        frame.mask = intersect([frame.mask.take(), Some(mask)]);
    }

    let spacing = stack.spacing.map(|sizes| sizes.map(|size| size as f32));
    // GDAL adds a palette to a page that it has called grey.
    let has_indices = rendering == Rendering::Stored && frames[0].channels == 1;
    let palette =
        first.color_map().ok().flatten().filter(|_| has_indices && !values_count(&stack, request));
    for frame in &mut frames {
        (frame.is_colour, frame.alpha) = meaning(first, rendering, frame.channels)?;
        if let Some(palette) = &palette {
            *frame = painted(frame, palette);
        }
        frame.spacing =
            spacing.filter(|sizes| sizes.iter().all(|&size| size.is_normal() && size > 0.0));
        frame.place = georeference.clone().map(Place::Map);
    }
    Ok(frames)
}

/// By the file's own description, or else as a volume of its largest pages.
fn find_stack<'a>(file: &'a TiffFile, request: &Request<'_>) -> Result<Stack<'a>> {
    let pages = full_pages(file)?;
    let descriptions =
        [&file.ifds()[0], pages[0]].map(|page| text(page, DESCRIPTION).unwrap_or(""));
    if let Some(stack) = ome::stack(descriptions[0], file.ifds())? {
        return Ok(stack);
    }
    // Programs that save one slice of a stack may copy the description of the whole. Such a file has
    // no room for a second plane.
    let is_run = |planes| {
        let plane =
            product(sides(pages[0])) * pages[0].raster_layout().map_or(0, |it| it.bytes_per_sample);
        let start = pages[0].strip_offsets().and_then(|offsets| offsets.first().copied());
        let has_room = start
            .is_some_and(|start| file.source().len().saturating_sub(start) / 2 >= plane as u64);
        planes > 1 && file.ifd_count() == 1 && Reader::may_start_run(pages[0]) && has_room
    };
    if let Some(stack) = imagej::stack(descriptions[1], &pages, is_run) {
        return Ok(stack);
    }
    Ok(shaped::stack(descriptions[1], &pages, is_run, request)?
        .unwrap_or_else(|| Stack::of_slices(pages)))
}

/// The masks of the pages, if each has one.
fn internal_mask(reader: &Reader<'_>, stack: &Stack<'_>) -> Result<Option<Vec<u8>>> {
    let pages = stack.pages.iter().map(|page| mask_of(&reader.file, page)).collect();
    let Some(masks) = Option::map(pages, Stack::of_slices) else { return Ok(None) };
    if masks.axes.total() != stack.axes.shape().pixels() {
        return Ok(None);
    }
    let axes =
        Axes(stack.axes.0.iter().copied().filter(|axis| axis.name != Name::Channel).collect());
    let mask = axes.arrange(reader.samples(&masks, Rendering::Stored)?).remove(0);
    Ok(Some(mask.samples.bytes).filter(|bytes| bytes.len() == mask.shape.pixels()))
}
