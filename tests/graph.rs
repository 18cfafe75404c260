//! The clustering of graphs.

use fastrand::Rng;
use superpix::Status;
use superpix::graph::{self, ClusterOptions, Graph, Norm, VertexSeed};

const NORMS: [Norm; 3] = [Norm::One, Norm::Two, Norm::Infinity];

type Edge = (usize, usize, f32);

struct Csr {
    offsets: Vec<u32>,
    neighbours: Vec<u32>,
    weights: Vec<f32>,
}

impl Csr {
    fn new(vertices: usize, edges: &[Edge]) -> Self {
        let mut edges = edges.to_vec();
        edges.sort_by_key(|edge| edge.0);
        Self {
            offsets: (0..=vertices)
                .map(|at| edges.partition_point(|edge| edge.0 < at) as u32)
                .collect(),
            neighbours: edges.iter().map(|edge| edge.1 as u32).collect(),
            weights: edges.iter().map(|edge| edge.2).collect(),
        }
    }

    fn graph(&self) -> Graph<'_> {
        Graph { weights: Some(&self.weights), ..Graph::new(&self.offsets, &self.neighbours) }
    }
}

fn path(vertices: usize) -> Vec<Edge> {
    (1..vertices).map(|vertex| (vertex - 1, vertex, 1.0)).collect()
}

fn seed(vertex: u32, label: i32, distance: f32) -> VertexSeed {
    VertexSeed { vertex, label, distance }
}

fn seeded(seeds: &[VertexSeed]) -> ClusterOptions<'_> {
    ClusterOptions { seeds: Some(seeds), ..ClusterOptions::new(4) }
}

/// The count, the labels and the distances. A failure must leave the outputs as they were.
fn cluster(
    graph: &Graph<'_>,
    options: &ClusterOptions<'_>,
) -> superpix::Result<(usize, Vec<i32>, Vec<f32>)> {
    let mut workspace = vec![0; 1 + graph::cluster_workspace_size(graph.size(), options)?];
    fastrand::fill(&mut workspace);
    let mut labels = vec![-7; graph.size().vertices];
    let mut distances = vec![-7.0; graph.size().vertices];
    let outcome =
        graph::cluster(graph, options, &mut workspace[1..], &mut labels, Some(&mut distances));
    assert!(outcome.is_ok() || labels.iter().zip(&distances).all(|at| at == (&-7, &-7.0)));
    outcome.map(|count| (count, labels, distances))
}

/// The connected pieces of equal labels.
fn pieces(labels: &[i32], edges: &[Edge]) -> usize {
    let mut piece: Vec<_> = (0..labels.len()).collect();
    for &(a, b, _) in edges.iter().filter(|&&(a, b, weight)| weight > 0.0 && labels[a] == labels[b])
    {
        let (from, to) = (piece[a], piece[b]);
        piece.iter_mut().filter(|piece| **piece == from).for_each(|piece| *piece = to);
    }
    (0..labels.len()).filter(|&vertex| piece[vertex] == vertex).count()
}

#[test]
fn any_graph_gets_exactly_its_connected_clusters() {
    for case in 0..600 {
        let rng = &mut Rng::with_seed(case);
        let vertices = rng.usize(1..250);
        let channels = [0, 1, 3, 6][rng.usize(..4)];
        let extremes = [0.0, 1e-45, 1e-20, 1.0, 1e20, f32::MAX];
        let value =
            |rng: &mut Rng| if case % 3 == 0 { extremes[rng.usize(..6)] } else { rng.f32() };
        let hubs = [1, 3, vertices, vertices][rng.usize(..4)].min(vertices);
        let edges: Vec<_> = (0..rng.usize(..6 * vertices))
            .map(|_| (rng.usize(..vertices), rng.usize(..hubs), value(rng)))
            .collect();
        let features: Vec<_> =
            (0..vertices * channels).map(|_| value(rng) * [1.0, -1.0][rng.usize(..2)]).collect();
        let csr = Csr::new(vertices, &edges);
        let graph = Graph { features: &features, channels, ..csr.graph() };

        let components = pieces(&vec![0; vertices], &edges);
        if components > 1 {
            let error = cluster(&graph, &ClusterOptions::new(components - 1)).unwrap_err();
            assert_eq!(
                (error.status, error.amount),
                (Status::TooManyPieces, Some(components as u64))
            );
        }
        let options = ClusterOptions {
            norm: NORMS[rng.usize(..3)],
            step_cost: [0.0, 0.1, 1e6][rng.usize(..3)],
            add_seeds: rng.usize(..4) > 0,
            move_seeds: rng.usize(..4) > 0,
            ..ClusterOptions::new(components + rng.usize(..6).pow(3))
        };
        let (count, labels, distances) = cluster(&graph, &options).unwrap();
        assert_eq!(count, options.count.min(vertices), "case {case}");
        assert!((0..count as i32).all(|label| labels.contains(&label)), "case {case}");
        assert_eq!(pieces(&labels, &edges), count, "case {case}");
        assert!(
            distances.iter().all(|distance| (0.0..=f32::MAX).contains(distance)),
            "case {case}"
        );
        assert!(cluster(&graph, &options).unwrap() == (count, labels, distances), "case {case}");
    }
}

#[test]
fn distances_solve_equation_1_in_each_norm() {
    for case in 0..30 {
        let (rng, vertices) = (&mut Rng::with_seed(case), 150);
        let mut edges = path(vertices);
        for vertex in 0..vertices - 9 {
            edges.push((vertex + rng.usize(2..5), vertex, 0.1 + 3.0 * rng.f32()));
            edges.push((vertex, vertex + rng.usize(5..9), 0.1 + 3.0 * rng.f32()));
        }
        let seeds = [seed(3, 0, -2.0), seed(120, 1, 1.5)];
        let norm = NORMS[case as usize % 3];
        let options = ClusterOptions { norm, ..seeded(&seeds) };
        let (_, _, u) = cluster(&Csr::new(vertices, &edges).graph(), &options).unwrap();
        assert_eq!([u[3], u[120]], [-2.0, 1.5]);
        for vertex in (0..vertices).filter(|vertex| ![3, 120].contains(vertex)) {
            let touching = edges.iter().filter(|edge| edge.0 == vertex || edge.1 == vertex);
            let slopes =
                touching.map(|&(a, b, w)| w.sqrt() * (u[vertex] - u[a + b - vertex]).max(0.0));
            let length = match norm {
                Norm::One => slopes.sum(),
                Norm::Two => slopes.map(|slope| slope * slope).sum::<f32>().sqrt(),
                Norm::Infinity => slopes.fold(0.0, f32::max),
            };
            assert!((length - 1.0).abs() < 0.03, "{length} at {vertex} in case {case}");
        }
    }
}

#[test]
fn the_potential_is_the_distance_to_the_mean_so_far() {
    let (csr, seeds) = (Csr::new(3, &path(3)), [seed(0, 0, 0.0)]);
    let graph = Graph { features: &[10.0, 12.0, 16.0], channels: 1, ..csr.graph() };
    let (_, _, distances) =
        cluster(&graph, &ClusterOptions { step_cost: 0.5, ..seeded(&seeds) }).unwrap();
    let step = 0.5 * (4.0 + 16.0) / 2.0;
    let expected = [0.0, 4.0 + step, 4.0 + 25.0 + 2.0 * step];
    assert!(distances.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{distances:?}");
}

#[test]
fn a_later_seed_takes_less_but_keeps_its_own_vertex() {
    let csr = Csr::new(6, &path(6));
    for (delay, expected) in
        [(0.0, [2, 2, 2, 0, 0, 0]), (2.0, [2, 2, 2, 2, 0, 0]), (1e30, [2, 2, 2, 2, 2, 0])]
    {
        let (count, labels, _) =
            cluster(&csr.graph(), &seeded(&[seed(0, 2, 0.0), seed(5, 0, delay)])).unwrap();
        assert_eq!((count, labels), (3, expected.into()));
    }
}

#[test]
fn a_vertex_follows_its_strong_edge_and_not_its_last() {
    let csr = Csr::new(3, &[(0, 1, 1.0), (1, 2, 0.01)]);
    let (_, labels, _) =
        cluster(&csr.graph(), &seeded(&[seed(0, 0, 0.0), seed(2, 1, 0.5)])).unwrap();
    assert_eq!(labels, [0, 0, 1]);
}

#[test]
fn directions_duplicates_loops_and_zeros_do_not_matter() {
    let plain = [(0, 1, 4.0), (1, 2, 0.25), (2, 3, 1.0)];
    let messy = [
        (1, 0, 4.0),
        (0, 1, 2.0),
        (1, 1, 9.0),
        (2, 1, 0.25),
        (2, 1, 0.25),
        (3, 2, 1.0),
        (0, 3, 0.0),
    ];
    let run = |edges| cluster(&Csr::new(4, edges).graph(), &seeded(&[seed(0, 0, 0.0)])).unwrap();
    assert_eq!(run(&plain).2, [0.0, 0.5, 2.5, 3.5]);
    assert_eq!(run(&plain), run(&messy));
}

#[test]
fn groups_of_unequal_size_are_found_in_any_units() {
    let group = |vertex: usize| [20, 50, 200].partition_point(|&end| end <= vertex);
    let near = |vertex: usize| (1..4).map(move |step| (vertex, (vertex + step) % 200));
    let check = |graph: &Graph<'_>| {
        let (_, labels, _) = cluster(graph, &ClusterOptions::new(3)).unwrap();
        assert!(
            (1..200).all(|at| (labels[at] == labels[at - 1]) == (group(at) == group(at - 1))),
            "{labels:?}"
        );
    };
    for unit in [1e-30, 1.0, 1e30] {
        let edges: Vec<_> = (0..200).flat_map(near).map(|(a, b)| (a, b, unit)).collect();
        let features: Vec<_> =
            (0..200).map(|at| unit * (group(at) as f32 + 0.01 * (at % 3) as f32)).collect();
        check(&Graph { features: &features, channels: 1, ..Csr::new(200, &edges).graph() });
    }
}

#[test]
fn a_star_takes_linear_work() {
    let edges: Vec<_> = (1..100_000).map(|leaf| (leaf, 0, 1.0 + (leaf % 7) as f32)).collect();
    let polls = std::sync::atomic::AtomicUsize::new(0);
    let progress = |_| polls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 100;
    let options = ClusterOptions {
        move_seeds: false,
        progress: Some(&progress),
        ..ClusterOptions::new(30_000)
    };
    // Growing the hub's neighbours again for each of 3,000 added seeds would poll as often.
    assert_eq!(cluster(&Csr::new(100_000, &edges).graph(), &options).unwrap().0, 30_000);
}

#[test]
fn bad_input_is_refused() {
    let good = Graph::new(&[0, 1, 1, 1], &[1]);
    let status = |graph: Graph<'_>, options| cluster(&graph, &options).unwrap_err().status;
    let two = ClusterOptions::new(2);
    for offsets in [&[][..], &[1, 1, 1], &[0, 1, 0], &[0, 2, 1], &[0, 1, 2]] {
        assert_eq!(status(Graph { offsets, ..good }, two), Status::Graph);
    }
    assert_eq!(status(Graph { neighbours: &[3], ..good }, two), Status::Graph);
    for weight in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(status(Graph { weights: Some(&[weight]), ..good }, two), Status::Graph);
    }
    assert_eq!(status(Graph { weights: Some(&[]), ..good }, two), Status::Length);
    assert_eq!(status(Graph { channels: 1, ..good }, two), Status::Length);
    assert_eq!(status(Graph { channels: usize::MAX, ..good }, two), Status::TooLarge);
    assert_eq!(
        status(Graph { features: &[f32::NAN; 3], channels: 1, ..good }, two),
        Status::NotFinite
    );
    assert_eq!(status(good, ClusterOptions::new(0)), Status::Count);
    assert_eq!(status(good, ClusterOptions { step_cost: f32::NAN, ..two }), Status::Option);
    assert_eq!(
        status(good, ClusterOptions { progress: Some(&|_| false), ..two }),
        Status::Cancelled
    );
    assert_eq!(status(good, seeded(&[])), Status::NoSeeds);
    for (second, expected) in [
        (seed(0, 1, 0.0), Status::SeedRepeated),
        (seed(3, 1, 0.0), Status::SeedOutside),
        (seed(2, 4, 0.0), Status::Label),
        (seed(2, 1, f32::NAN), Status::NotFinite),
        (seed(1, 1, 0.0), Status::PieceWithoutSeed),
    ] {
        assert_eq!(
            cluster(&good, &seeded(&[seed(0, 0, 0.0), second])).unwrap_err().status,
            expected
        );
    }
    let refused = graph::cluster(&good, &two, &mut [], &mut [0; 3], None).unwrap_err();
    assert_eq!(refused.status, Status::WorkspaceTooSmall);
    assert_eq!(cluster(&Graph::new(&[0], &[]), &two).unwrap().0, 0);
}
