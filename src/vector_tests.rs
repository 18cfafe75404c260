//! The calls that take no options give the same results at every vector level.

use crate::analysis::{self, Adjacency, Contrast, LabelMap, Outline, Region, Statistics, Values};
use crate::hierarchy::{Hierarchy, Merge};
use crate::simd::BEST;
use crate::{Format, Image, Options, Outputs, Shape, Vectors, metrics};
use alloc::{format, string::String, vec, vec::Vec};

const COUNT: usize = 40;

/// What each call gives, printed.
fn results(shape: Shape, pixels: &[u8]) -> crate::Result<Vec<String>> {
    let (work, size) = (&mut vec![0; 1 << 22], shape.pixels());
    let (mut labels, mut merges) = (vec![0; size], vec![Merge::default(); COUNT - 1]);
    let outputs = Outputs { merges: Some(&mut merges), ..labels.as_mut_slice().into() };
    crate::segment_into(
        &Image::new(pixels, shape, Format::Rgb),
        &Options::new(COUNT),
        work,
        outputs,
    )?;
    let (map, values) = (LabelMap::new(&labels, shape)?, Values::packed(pixels, shape, 3));
    let mut found = Vec::new();

    let (tree, mut coarse, mut strengths) =
        (Hierarchy { shape, labels: &labels, merges: &merges }, vec![0; size], vec![0.0; size]);
    tree.cut(7, work, &mut coarse)?;
    tree.strength(work, &mut strengths)?;
    let classes = LabelMap::new(&coarse, shape)?;
    found.push(format!("{coarse:?} {strengths:?}"));

    let (mut regions, mut means) = (vec![Region::default(); COUNT], vec![0.0; 3 * COUNT]);
    let outputs = Statistics {
        regions: Some(&mut regions),
        means: Some(&mut means),
        ..Statistics::default()
    };
    analysis::statistics(&map, Some(values), work, outputs)?;
    found.push(format!("{regions:?} {means:?}"));

    let (mut offsets, mut entries, mut contrasts) =
        (vec![0; COUNT + 1], vec![0; size], vec![0.0; size]);
    let outputs = Adjacency {
        offsets: &mut offsets,
        neighbours: &mut entries,
        lengths: None,
        contrasts: Some(&mut contrasts),
        affinities: None,
    };
    analysis::adjacency(&map, Contrast::Difference(values), work, outputs)?;
    found.push(format!("{offsets:?} {entries:?} {contrasts:?}"));
    analysis::members(&map, &mut offsets, &mut entries)?;
    found.push(format!("{offsets:?} {entries:?}"));

    let (mut outline, mut snapped, mut repaired) = (vec![0; size], vec![0; size], labels.clone());
    analysis::boundary_mask(&map, Outline::default(), &mut outline)?;
    analysis::snap(&classes, &map, work, &mut snapped)?;
    analysis::repair(&mut repaired, shape, 0, 80, work)?;
    found.push(format!("{outline:?} {snapped:?} {repaired:?}"));
    found.push(format!("{:?}", analysis::polygon_sizes(&map, work)));

    let scores = (metrics::agreement(&classes, &map, 2, work)?, metrics::regularity(&map, work)?);
    found.push(format!("{scores:?} {:?}", metrics::explained_variation(&map, values, work)?));
    Ok(found)
}

#[test]
fn every_vector_level_gives_the_same_results() {
    let mut rng = fastrand::Rng::with_seed(0);
    for shape in [Shape::image(131, 37), Shape::image(9, 200), Shape::volume(67, 11, 5)] {
        let pixels: Vec<_> = (0..3 * shape.pixels()).map(|_| rng.u8(..)).collect();
        let [best, others @ ..] = Vectors::ALL.map(|vectors| {
            BEST.set(vectors);
            results(shape, &pixels).unwrap()
        });
        assert!(others.iter().all(|other| *other == best), "{shape:?}");
    }
}
