//! Graph clustering, over CSR arrays, features, seeds and options.

#![no_main]

use superpix::capi::*;
use superpix::graph::VertexSeed;
use superpix_fuzz::{Draw, marked, succeeded};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { run(&mut Draw::new(bytes)) });

unsafe fn run(draw: &mut Draw<'_>) {
    let vertices = draw.below(70);
    let channels = draw.below(6);
    let chained = draw.flag();
    let (mut offsets, mut neighbours) = (vec![0_u32], Vec::new());
    for vertex in 0..vertices {
        neighbours.extend((chained && vertex > 0).then(|| vertex as u32 - 1));
        neighbours.extend((0..draw.below(4)).map(|_| draw.code(vertices) as u32));
        offsets.push(if draw.rarely() { draw.code(200) as u32 } else { neighbours.len() as u32 });
    }
    let weights = draw.runs(neighbours.len(), |draw| draw.float(3.0));
    let features = draw.runs(vertices * channels, |draw| draw.float(99.0));
    let weighted = draw.flag();
    let graph = spx_graph {
        vertices,
        edges: neighbours.len(),
        channels,
        offsets: offsets.as_ptr(),
        neighbours: neighbours.as_ptr(),
        weights: if weighted { weights.as_ptr() } else { std::ptr::null() },
        features: features.as_ptr(),
    };
    let count = draw.number(vertices + 3);
    let mut options = unsafe { std::mem::zeroed::<spx_cluster_options>() };
    unsafe { spx_cluster_options_init(&mut options, size_of_val(&options), count) };
    [options.norm, options.add_seeds, options.move_seeds] = [3, 2, 2].map(|count| draw.code(count));
    options.step_cost = draw.float(5.0);
    let seeds: Vec<_> = (0..draw.below(2) * draw.below(9))
        .map(|_| VertexSeed {
            vertex: draw.code(vertices) as u32,
            label: draw.code(5),
            distance: draw.float(9.0),
        })
        .collect();
    if !seeds.is_empty() {
        (options.seeds, options.seed_count) = (seeds.as_ptr(), seeds.len());
    }

    let Some(mut work) =
        draw.workspace(|bytes| unsafe { spx_cluster_workspace_size(&graph, &options, bytes) })
    else {
        return;
    };
    let mut labels = marked::<i32>(draw.room(vertices));
    let mut distances = marked::<f32>(vertices);
    let mut found = 0;
    let status = unsafe {
        spx_cluster(
            &graph,
            &options,
            work.as_mut_ptr().cast(),
            work.len(),
            labels.as_mut_ptr(),
            labels.len(),
            distances.as_mut_ptr(),
            vertices,
            &mut found,
        )
    };
    if !succeeded(status, &labels) {
        return;
    }
    let start = seeds.iter().map(|seed| seed.distance).fold(0.0, f32::min);
    assert!(
        labels.iter().all(|&label| label >= 0)
            && distances.iter().all(|distance| *distance >= start)
    );
    if seeds.is_empty() {
        // Joining the ends of each edge within a cluster leaves one piece for each.
        let mut pieces: Vec<_> = (0..vertices).collect();
        for (from, edges) in offsets.windows(2).enumerate() {
            for to in neighbours[edges[0] as usize..edges[1] as usize]
                .iter()
                .map(|&to| to as usize)
                .filter(|&to| labels[to] == labels[from])
            {
                let (kept, joined) = (pieces[from], pieces[to]);
                pieces.iter_mut().filter(|piece| **piece == joined).for_each(|piece| *piece = kept);
            }
        }
        assert_eq!(found, count.min(vertices));
        assert_eq!((0..vertices).filter(|&vertex| pieces[vertex] == vertex).count(), found);
        assert!((0..found as i32).all(|label| labels.contains(&label)));
    }
}
