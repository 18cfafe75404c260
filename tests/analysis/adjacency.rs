//! Neighbours, and their borders' lengths and contrasts.

use super::*;

/// A region, its neighbour, and their border's length, contrast and affinity.
type Entry = (i32, i32, u32, f32, f32);

pub fn graph(
    map: &LabelMap<'_>,
    contrast: Contrast<'_>,
    capacity: usize,
) -> superpix::Result<Vec<Entry>> {
    let [mut offsets, mut neighbours, mut lengths] =
        [map.count + 1, capacity, capacity].map(|size| vec![7; size]);
    let [mut contrasts, mut affinities] = [(); 2].map(|()| vec![7.0; capacity]);
    let outputs = Adjacency {
        offsets: &mut offsets,
        neighbours: &mut neighbours,
        lengths: Some(&mut lengths),
        contrasts: Some(&mut contrasts),
        affinities: Some(&mut affinities),
    };
    let result =
        adjacency(map, contrast, &mut workspace(adjacency_workspace_size(map, capacity)), outputs);
    let untouched = || offsets.iter().chain(&neighbours).all(|&value| value == 7);
    let entries = result.inspect_err(|_| assert!(untouched()))?;
    assert_eq!((offsets[0], offsets[map.count]), (0, entries as u32));
    let entry = |region, at: usize| {
        (region, neighbours[at] as i32, lengths[at], contrasts[at], affinities[at])
    };
    let of_region = |(region, ends): (i32, &[u32])| {
        (ends[0]..ends[1]).map(move |at| entry(region, at as usize))
    };
    Ok((0..).zip(offsets.windows(2)).flat_map(of_region).collect())
}

#[test]
fn adjacency_matches_a_plain_count() {
    for_each_map(true, |map, rng| {
        let (channels, is_edge_map) =
            [(1, true), (1, false), (3, false), (5, false)][rng.usize(..4)];
        let samples: Vec<u16> = (0..map.labels.len() * channels).map(|_| rng.u16(..)).collect();
        let value = |pixel: usize, channel| f64::from(samples[pixel * channels + channel]);
        let mut expected = BTreeMap::<_, Vec<f64>>::new();
        for (p, q) in neighbour_pairs(map.shape) {
            let (a, b) = (map.labels[p], map.labels[q]);
            let squared: f64 = (0..channels).map(|c| (value(p, c) - value(q, c)).powi(2)).sum();
            let contrast =
                if is_edge_map { (value(p, 0) + value(q, 0)) / 2.0 } else { squared.sqrt() };
            for key in [(a, b), (b, a)].into_iter().filter(|_| a != b && a.min(b) >= 0) {
                expected.entry(key).or_default().push(contrast);
            }
        }
        let scale = mean(expected.values().flatten().copied().collect::<Vec<_>>().into_iter());

        let values = Values::packed(&samples, map.shape, channels);
        let contrast =
            if is_edge_map { Contrast::EdgeMap(values.view) } else { Contrast::Difference(values) };
        let found = graph(map, contrast, expected.len()).unwrap();
        assert_eq!(found.len(), expected.len());
        for (entry, (&pair, contrasts)) in found.iter().zip(&expected) {
            let contrast = mean(contrasts.iter().copied());
            assert_eq!(((entry.0, entry.1), entry.2), (pair, contrasts.len() as u32));
            assert_close(entry.3.into(), contrast, 1e-6);
            assert_close(entry.4.into(), 1.0 / (1.0 + (contrast / scale).powi(2)), 1e-6);
        }
        if !expected.is_empty() {
            let error = graph(map, Contrast::None, 0).unwrap_err();
            let needed = error.amount.unwrap() as usize;
            assert_eq!(error.status, Status::OutputTooSmall);
            assert!(needed == expected.len() || expected.len() > 6 * map.count);
            assert_eq!(graph(map, Contrast::None, needed).unwrap().len(), expected.len());
        }
    });
}

#[test]
fn the_adjacency_feeds_graph_clustering_as_it_is() {
    use superpix::graph::{ClusterOptions, Graph, cluster, cluster_workspace_size};
    // Squares of 4x4 pixels, over a picture with an edge well away from its middle.
    let shape = Shape::image(40, 16);
    let labels = draw(shape, |[x, y, _]| (y / 4 * 10 + x / 4) as i32);
    let samples = draw(shape, |[x, y, _]| u8::from(x < 16) * 200 + ((x + y) % 3) as u8);
    let map = LabelMap::new(&labels, shape).unwrap();
    let mut offsets = [0; 41];
    let mut neighbours = [0; 240];
    let mut affinities = [0.0; 240];
    let outputs = Adjacency {
        offsets: &mut offsets,
        neighbours: &mut neighbours,
        affinities: Some(&mut affinities),
        ..Adjacency::default()
    };
    let contrast = Contrast::Difference(Values::packed(&samples, shape, 1));
    let entries =
        adjacency(&map, contrast, &mut workspace(adjacency_workspace_size(&map, 240)), outputs)
            .unwrap();

    let graph = Graph {
        weights: Some(&affinities[..entries]),
        ..Graph::new(&offsets, &neighbours[..entries])
    };
    let (options, mut clusters) = (ClusterOptions::new(2), [0; 40]);
    cluster(
        &graph,
        &options,
        &mut workspace(cluster_workspace_size(graph.size(), &options)),
        &mut clusters,
        None,
    )
    .unwrap();
    assert!(
        (0..40).all(|region| (clusters[region] == clusters[0]) == (region % 10 < 4)),
        "{clusters:?}"
    );
}
