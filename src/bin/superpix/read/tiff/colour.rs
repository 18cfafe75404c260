//! What a page's samples mean: values, colours, a palette's indices or alpha.

use super::pages::{Reader, Rendering};
use super::stack::{Stack, sides, text};
use crate::array::{Alpha, Array};
use crate::error::Result;
use crate::read::axes::{Name, product};
use crate::read::request::{Purpose, Request};
use crate::samples::Samples;
use superpix::Sample;
use tiff_reader::{ColorMap, ColorModel, ExtraSample, Ifd};

const SOFTWARE: u16 = 305;

/// Whether a palette or an inverted scale is only a way to look at the values, as in a mask or a
/// microscope's stack.
pub fn values_count(stack: &Stack<'_>, request: &Request<'_>) -> bool {
    let is_one_page = stack.axes.total() == product(sides(stack.pages[0]));
    request.purpose == Purpose::Codes || stack.spacing.is_some() && !is_one_page
}

pub fn rendering(stack: &Stack<'_>, request: &Request<'_>) -> Result<Rendering> {
    let page = stack.pages[0];
    let layout = Rendering::Stored.layout(page)?;
    let is_run = stack.axes.total() > stack.pages.len() * product(sides(page));
    let differs = match page.color_model()? {
        _ if is_run => false,
        ColorModel::Grayscale { .. } | ColorModel::Palette { .. }
            if values_count(stack, request) =>
        {
            false
        }
        ColorModel::Grayscale { white_is_zero, .. } => {
            layout.sample_format == 1 && (white_is_zero || layout.bits_per_sample == 1)
        }
        ColorModel::Palette { .. } => layout.samples_per_pixel > 1,
        ColorModel::Rgb { .. } => layout.bits_per_sample < 8,
        ColorModel::Separated { .. } | ColorModel::TransparencyMask => false,
        _ => true,
    };
    Ok(if differs { Rendering::Shown } else { Rendering::Stored })
}

/// Showing a page may change the number of its samples: CMYK's four become three.
pub fn shown(reader: &Reader<'_>, stack: &Stack<'_>) -> Result<Vec<Array>> {
    let [.., stored] = sides(stack.pages[0]);
    let mut axes = stack.axes.clone();
    if stored > 1 {
        axes.0.pop();
    }
    axes.0
        .push(Name::Channel.of_length(Rendering::Shown.layout(stack.pages[0])?.samples_per_pixel));
    let (page, mut samples) = (stack.pages[0], reader.samples(stack, Rendering::Shown)?);
    // tifffile stores true as 1, but calls 0 white.
    let is_inverted =
        matches!(page.color_model()?, ColorModel::Grayscale { white_is_zero: true, .. });
    if is_inverted && page.bits_per_sample()? == [1] && text(page, SOFTWARE) == Some("tifffile.py")
    {
        samples.bytes.iter_mut().for_each(|bit| *bit = !*bit);
    }
    Ok(axes.arrange(samples))
}

/// The colours of a palette's indices, in 8 bits.
pub fn painted(indices: &Array, palette: &ColorMap) -> Array {
    let entries = [palette.red(), palette.green(), palette.blue()];
    // Of an entry's 16 bits, most programs fill the upper 8, and some the lower.
    let shift = if entries.concat().iter().all(|&entry| entry < 256) { 0 } else { 8 };
    let pixels = indices.pixels();
    let colour = |pixel| {
        let index = pixels.value(pixel, 0) as usize;
        entries.map(|entries| entries.get(index).map_or(0, |entry| (entry >> shift) as u8))
    };
    let bytes = (0..indices.shape.pixels()).flat_map(colour).collect();
    let colours = Array::new(Samples { bytes, sample: Sample::U8 }, indices.shape, 3);
    Array { mask: indices.valid(), ..colours.into_colour() }
}

/// Whether the channels start with RGB, and whether they end with alpha.
pub fn meaning(page: &Ifd, rendering: Rendering, channels: usize) -> Result<(bool, Alpha)> {
    if channels != rendering.layout(page)?.samples_per_pixel {
        return Ok((false, Alpha::No));
    }
    let is_colour = match page.color_model()? {
        ColorModel::Rgb { .. } => true,
        ColorModel::Grayscale { .. }
        | ColorModel::Separated { .. }
        | ColorModel::TransparencyMask => false,
        _ => rendering == Rendering::Shown,
    };
    let alpha = match page.extra_samples()?.last() {
        Some(ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha) if channels > 1 => {
            Alpha::Perhaps
        }
        _ => Alpha::No,
    };
    Ok((is_colour, alpha))
}
