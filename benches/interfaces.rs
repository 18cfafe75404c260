//! Times each call through Rust, for `interfaces.py`, which explains the arguments and the output.

use std::time::Instant;
use superpix::analysis::{
    self, Adjacency, Canvas, Contrast, Intrinsics, LabelMap, Outline, Pooling, Statistics, Values,
};
use superpix::graph::{self, ClusterOptions, Graph};
use superpix::hierarchy::{self, Hierarchy, Merge};
use superpix::{
    DEFAULT_MOST_OBJECTS, EdgeLayout, Format, Image, Method, Options, Outputs, Result, Sample,
    Shape, Strides, View, metrics, video,
};

const CLASSES: usize = 5;
const SCRIBBLE_STEP: usize = 97;
const REGIONS_EACH_CLUSTER: usize = 10;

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
    let means: Vec<_> = tables[0].iter().map(|&mean| mean as f32).collect();
    let links = Graph::new(&offsets, &neighbours[..offsets[count] as usize]);
    let regions = Graph { features: &means, channels: values.channels, ..links };
    let (options, mut floats) =
        (ClusterOptions::new(count / REGIONS_EACH_CLUSTER), vec![0.0; pixels]);
    time("cluster", graph::cluster_workspace_size(regions.size(), &options), |room| {
        graph::cluster(&regions, &options, room, &mut labels, Some(&mut floats))
    });
    let mut pooled = vec![0.0; means.len()];
    time("pool", analysis::pool_workspace_size(map, values.channels), |room| {
        analysis::pool(map, values, shape, Pooling::Mean, room, &mut pooled)
    });
    let camera = Intrinsics { fx: 500.0, fy: 500.0, cx: 0.0, cy: 0.0 };
    let mut planes = vec![Default::default(); count];
    time("planes", analysis::planes_workspace_size(map), |room| {
        analysis::planes(map, values.view, camera, room, &mut planes)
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
    let size = hierarchy::workspace_size(count - 1);
    time("cut", size, |room| tree.cut(CLASSES, room, &mut labels));
    time("strength", size, |room| tree.strength(room, &mut floats));
    let centre = [shape.width / 2, shape.height / 2, shape.depth / 2];
    time("nested", size, |room| tree.nested(centre, room, &mut labels, Some(&mut floats)));
    let scribble =
        |pixel: usize| if pixel.is_multiple_of(SCRIBBLE_STEP) { mirrored[pixel] } else { -1 };
    let markers: Vec<_> = (0..pixels).map(scribble).collect();
    let size = hierarchy::spread_workspace_size(shape, count - 1);
    time("spread", size, |room| tree.spread(&markers, room, &mut labels));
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
    let mut state = vec![0; video::state_size(&image, &options)?];
    time("video", video::workspace_size(&image, &options), |room| {
        video::segment_frame(&image, &options, room, &mut state, &mut labels, None)
    });
    let most = Options::new(DEFAULT_MOST_OBJECTS).with_method(Method::Accurate);
    time("objects", superpix::objects_workspace_size(&image, &most), |room| {
        superpix::objects_into(&image, &most, 0.5, room, &mut labels)
    });
    let mut chances = vec![0.0; shape.pixels()];
    time("edge_map", superpix::edge_map_workspace_size(&image, &most), |room| {
        superpix::edge_map(&image, &most, room, EdgeLayout::Pixels, &mut chances)
    });
    time("hierarchy", superpix::workspace_size(&image, &options), |room| {
        let outputs = Outputs { merges: Some(&mut merges), ..labels.as_mut_slice().into() };
        superpix::segment_into(&image, &options, room, outputs)
    });
    let tree = Hierarchy { shape, labels: &labels, merges: &merges };
    Ok(time_regions(&tree, Values { view, channels })?)
}
