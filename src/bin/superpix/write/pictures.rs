//! The outputs that are PNG files. Those to look at show the middle slice of a volume.

use crate::array::Array;
use crate::error::Result;
use crate::results::{MAKER, MASKED_IN_PNG};
use png::{BitDepth, ColorType};
use std::borrow::Cow;
use std::ops::Range;
use superpix::analysis::{self, Canvas, LabelMap, Outline, Statistics, Values};
use superpix::hierarchy::{self, Hierarchy};
use superpix::{Sample, Shape};

const RGB: (ColorType, BitDepth) = (ColorType::Rgb, BitDepth::Eight);
const GREY: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Eight);
const DEEP_GREY: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Sixteen);
const OUTLINE_COLOUR: [u8; 3] = [255, 255, 0];
/// One value in this many is left beyond each end of the grey scale.
const OUTLIERS: usize = 1000;

fn png(bytes: &[u8], shape: Shape, (colour, depth): (ColorType, BitDepth)) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, shape.width as u32, shape.height as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Software".into(), MAKER.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()?;
    Ok(file)
}

/// The pixels of the middle slice.
fn middle(shape: Shape) -> Range<usize> {
    let slice = shape.width * shape.height;
    shape.depth / 2 * slice..(shape.depth / 2 + 1) * slice
}

fn middle_labels<'a>(map: &LabelMap<'a>) -> LabelMap<'a> {
    LabelMap {
        labels: &map.labels[middle(map.shape)],
        shape: Shape { depth: 1, ..map.shape },
        ..*map
    }
}

/// Maps values to bytes, so that all but the outliers among `values` fit. NaN gives 0.
fn stretch(values: impl Iterator<Item = f64>) -> impl Fn(f64) -> u8 {
    let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
    let (count, last) = (values.len(), values.len().saturating_sub(1));
    let mut ranked =
        |rank| if count > 0 { *values.select_nth_unstable_by(rank, f64::total_cmp).1 } else { 0.0 };
    let inner = (ranked(count / OUTLIERS), ranked(last - count / OUTLIERS));
    let (low, high) = if inner.0 < inner.1 { inner } else { (ranked(0), ranked(last)) };
    move |value| (255.0 * (value - low) / (high - low) + 0.5) as u8
}

/// The input as 8-bit RGB: its first three channels, or else its first as grey.
pub struct Preview<'a>(Cow<'a, [u8]>);

impl<'a> Preview<'a> {
    pub fn new(array: &'a Array, labels: &[i32]) -> Self {
        let (values, pixels, shown) = (array.values(), array.pixels(), middle(array.shape));
        if array.samples.sample == Sample::U8 && array.channels == 3 {
            return Self(values.view.bytes[3 * shown.start..3 * shown.end].into());
        }
        let channels = if values.channels >= 3 { [0, 1, 2] } else { [0; 3] };
        let samples = |pixel| channels.map(|channel| pixels.value(pixel, channel));
        let all = shown.clone().flat_map(samples);
        if array.samples.sample == Sample::U8 {
            return Self(all.map(|value| value as u8).collect());
        }
        // About a million pixels are enough to find the scale.
        let sparse = shown.clone().step_by(shown.len() >> 20 | 1);
        let to_byte = stretch(sparse.filter(|&pixel| labels[pixel] >= 0).flat_map(samples));
        Self(all.map(to_byte).collect())
    }

    pub fn overlay(&self, map: &LabelMap<'_>) -> Result<Vec<u8>> {
        let (map, mut bytes) = (middle_labels(map), self.0.to_vec());
        let mut workspace = vec![0; analysis::overlay_workspace_size(&map)?];
        let canvas = Canvas { bytes: &mut bytes, row_stride: 3 * map.shape.width };
        analysis::overlay(&map, Outline::Thin, &OUTLINE_COLOUR, &mut workspace, canvas)?;
        png(&bytes, map.shape, RGB)
    }

    /// Masked pixels are black.
    pub fn mean_colours(&self, map: &LabelMap<'_>) -> Result<Vec<u8>> {
        let (map, mut means) = (middle_labels(map), vec![0.0; 3 * map.count]);
        let mut workspace = vec![0; analysis::statistics_workspace_size(&map, 3)?];
        let outputs = Statistics { means: Some(&mut means), ..Statistics::default() };
        analysis::statistics(
            &map,
            Some(Values::packed(&self.0, map.shape, 3)),
            &mut workspace,
            outputs,
        )?;
        let colours: Vec<u8> = means.iter().map(|mean| mean.round() as u8).collect();
        let mut bytes = vec![0; self.0.len()];
        analysis::paint(&map, &colours, 3, &mut bytes)?;
        png(&bytes, map.shape, RGB)
    }
}

pub fn holds_labels(map: &LabelMap<'_>) -> bool {
    map.shape.depth == 1 && map.count <= MASKED_IN_PNG.into()
}

pub fn labels(map: &LabelMap<'_>) -> Result<Vec<u8>> {
    let labels: Vec<u16> =
        map.labels.iter().map(|&label| label.try_into().unwrap_or(MASKED_IN_PNG).to_be()).collect();
    png(bytemuck::cast_slice(&labels), map.shape, DEEP_GREY)
}

/// Grey by the square root, which shows the short distances too. Masked pixels are white.
pub fn distances(distances: &[f32], shape: Shape) -> Result<Vec<u8>> {
    let roots = || distances[middle(shape)].iter().map(|distance| distance.sqrt().into());
    png(&roots().map(stretch(roots())).collect::<Vec<_>>(), shape, GREY)
}

/// Dark lines on white, the darker the longer a boundary lasts.
pub fn strength(hierarchy: &Hierarchy<'_>) -> Result<Vec<u8>> {
    let mut strengths = vec![0.0; hierarchy.labels.len()];
    hierarchy.strength(
        &mut vec![0; hierarchy::workspace_size(hierarchy.merges.len())?],
        &mut strengths,
    )?;
    let greys: Vec<u8> = strengths[middle(hierarchy.shape)]
        .iter()
        .map(|strength| (255.0 * (1.0 - strength)) as u8)
        .collect();
    png(&greys, hierarchy.shape, GREY)
}
