//! Times each call through Rust, for `interfaces.py`, which explains the arguments and the output.

use std::time::Instant;
use superpix::analysis::{
    self, Adjacency, Canvas, Contrast, LabelMap, Outline, Statistics, Values,
};
use superpix::hierarchy::{self, Hierarchy, Merge};
use superpix::{
    Format, Image, Method, Options, Outputs, Result, Sample, Shape, Strides, View, metrics,
};

const CLASSES: usize = 5;

/// Reports the least time of a call, for which `workspace` is the size needed.
fn time<T>(name: &str, workspace: Result<usize>, mut call: impl FnMut(&mut [u8]) -> Result<T>) {
    let Ok(size) = workspace else { return };
    let mut workspace = vec![0; size];
    let (mut least, mut runs, first) = (f64::INFINITY, 0, Instant::now());
    while first.elapsed().as_secs_f64() < if runs >= 3 { 0.1 } else { 3.0 } {
        let start = Instant::now();
        call(&mut workspace).expect(name);
        (least, runs) = (least.min(start.elapsed().as_secs_f64()), runs + 1);
    }
    println!("Rust {name} {}", 1000.0 * least);
}

fn time_regions(tree: &Hierarchy<'_>, values: Values<'_>) -> Result<()> {
    let (shape, pixels, count) = (tree.shape, tree.labels.len(), tree.merges.len() + 1);
    let map = &LabelMap { labels: tree.labels, shape, count };
    let mut mirrored = tree.level(CLASSES)?.labels;
    mirrored.chunks_mut(shape.width).for_each(<[i32]>::reverse);
    let classes = &LabelMap::new(&mirrored, shape)?;
    let (mut labels, mut bytes) = (vec![0; pixels], vec![0_u8; 3 * pixels]);
    let (mut offsets, mut entries) = (vec![0; count + 1], vec![0; pixels]);

    let mut regions = vec![Default::default(); count];
    let mut tables = [(); 4].map(|()| vec![0.0; count * values.channels]);
    time("statistics", analysis::statistics_workspace_size(map, values.channels), |room| {
        let [means, variances, minima, maxima] = tables.each_mut().map(|all| Some(&mut all[..]));
        let outputs = Statistics { regions: Some(&mut regions), means, variances, minima, maxima };
        analysis::statistics(map, Some(values), room, outputs)
    });
    let colours = vec![0; 3 * count];
    time("paint", Ok(0), |_| analysis::paint(map, &colours, 3, &mut bytes));
    let size = analysis::majority_workspace_size(map, classes);
    time("majority", size, |room| analysis::majority(map, classes, room, &mut labels));
    time("snap", size, |room| analysis::snap(map, classes, room, &mut labels));
    let capacity = if shape.depth > 1 { 18 } else { 6 } * count;
    let [mut neighbours, mut lengths] = [(); 2].map(|()| vec![0; capacity]);
    let [mut contrasts, mut affinities] = [(); 2].map(|()| vec![0.0; capacity]);
    time("adjacency", analysis::adjacency_workspace_size(map, capacity), |room| {
        let outputs = Adjacency {
            offsets: &mut offsets,
            neighbours: &mut neighbours,
            lengths: Some(&mut lengths),
            contrasts: Some(&mut contrasts),
            affinities: Some(&mut affinities),
        };
        analysis::adjacency(map, Contrast::None, room, outputs)
    });
    time("members", Ok(0), |_| analysis::members(map, &mut offsets, &mut entries));
    time("boundary_mask", Ok(0), |_| analysis::boundary_mask(map, Outline::Thin, &mut bytes));
    time("overlay", analysis::overlay_workspace_size(map), |room| {
        let canvas = Canvas { bytes: &mut bytes, row_stride: 3 * shape.width };
        analysis::overlay(map, Outline::Thin, &[255; 3], room, canvas)
    });
    let (mut rings, mut points) = (Vec::new(), Vec::new());
    time("polygons", analysis::polygons_workspace_size(map), |room| {
        let sizes = analysis::polygon_max_sizes(map)?;
        rings.resize(sizes.rings, Default::default());
        points.resize(sizes.points, Default::default());
        analysis::polygons(map, room, &mut rings, &mut points)
    });
    time("repair", analysis::repair_workspace_size(shape), |room| {
        labels.copy_from_slice(map.labels);
        analysis::repair(&mut labels, shape, 0, 0, room)
    });
    let (size, mut strengths) = (hierarchy::workspace_size(count - 1), vec![0.0; pixels]);
    time("cut", size, |room| tree.cut(CLASSES, room, &mut labels));
    time("strength", size, |room| tree.strength(room, &mut strengths));
    let size = metrics::agreement_workspace_size(map, classes);
    time("agreement", size, |room| metrics::agreement(map, classes, 2, room));
    let size = metrics::regularity_workspace_size(map);
    time("regularity", size, |room| metrics::regularity(map, room));
    let size = metrics::explained_variation_workspace_size(map, values.channels);
    time("explained_variation", size, |room| metrics::explained_variation(map, values, room));
    Ok(())
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut read = || std::fs::read(arguments.next().unwrap_or_default());
    let (bytes, mask) = (read()?, read()?);
    let numbers = arguments.map(|word| word.parse()).collect::<std::result::Result<Vec<_>, _>>()?;
    let [width, height, depth, channels, count] = numbers[..] else {
        return Err("usage: SAMPLES MASK WIDTH HEIGHT DEPTH CHANNELS COUNT".into());
    };
    let shape = Shape::volume(width, height, depth);
    let (sample, format) =
        if channels == 3 { (Sample::U8, Format::Rgb) } else { (Sample::F32, Format::Plain) };
    let strides = Strides::packed(sample, shape, channels);
    let view = View { bytes: &bytes, origin: 0, sample, strides };
    let mask = (!mask.is_empty()).then(|| View::packed(&mask, shape, 1));
    let image = Image { channels, mask, ..Image::from_view(view, shape, format) };

    let mut labels = vec![0; shape.pixels()];
    for method in [Method::Fast, Method::Accurate, Method::Ergc, Method::Cuts] {
        let options = Options::new(count).with_method(method);
        let name = format!("{method:?}").to_lowercase();
        time(&name, superpix::workspace_size(&image, &options), |room| {
            superpix::segment_into(&image, &options, room, &mut labels[..])
        });
    }
    let (options, mut merges) = (Options::new(count), vec![Merge::default(); count - 1]);
    let mut workspace = vec![0; superpix::workspace_size(&image, &options)?];
    let outputs = Outputs { merges: Some(&mut merges), ..labels.as_mut_slice().into() };
    superpix::segment_into(&image, &options, &mut workspace, outputs)?;
    let tree = Hierarchy { shape, labels: &labels, merges: &merges };
    Ok(time_regions(&tree, Values { view, channels })?)
}
