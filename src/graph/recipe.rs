//! The recipe of the paper's section 2.7, on a graph.

use super::eikonal::LATEST;
use super::potential::Network;
use super::{ClusterOptions, Graph, GraphSize, VertexSeed};
use crate::error::{Result, Status, fit_output};
use crate::grow::{Growth, Refinement, first_seeds, flood};
use crate::march::Buckets;
use crate::parallel::{Execution, Runner};
use crate::workspace::{self, Arena};

/// Weights may span many orders of magnitude, and so may times.
const COARSE: Buckets = Buckets { unit: 1.0 / 64.0, bits: 4, octaves: 64, tiles: 1 };
/// Paths from the caller's seeds may cross the graph.
const FINE: Buckets = Buckets { bits: 9, ..COARSE };

/// The bytes of workspace that [`cluster`] needs.
pub fn cluster_workspace_size(size: GraphSize, options: &ClusterOptions<'_>) -> Result<usize> {
    Status::NotBuilt.unless(cfg!(feature = "ergc"))?;
    size.check()?;
    options.check(size)?;
    workspace::size(|arena| buffers_in(arena, size, options))
}

/// Labels each vertex with its cluster, from 0, and may give its geodesic distance.
///
/// From a count, it returns the number of clusters. Each is connected, so a graph in more
/// components is refused. From seeds, it returns one more than their highest label.
pub fn cluster(
    graph: &Graph<'_>,
    options: &ClusterOptions<'_>,
    workspace: &mut [u8],
    labels: &mut [i32],
    distances: Option<&mut [f32]>,
) -> Result<usize> {
    let size = graph.size();
    let arena = &mut Arena::checked(workspace, cluster_workspace_size(size, options)?)?;
    let labels = fit_output(labels, size.vertices)?;
    let distances = distances.map(|distances| fit_output(distances, size.vertices)).transpose()?;
    graph.check()?;

    let (mut growth, refinement) = buffers_in(arena, size, options);
    let unit = growth.field.load(graph, bytemuck::cast_slice_mut(growth.front.labels));
    growth.valid.fill(1);
    growth.reopen();
    let runner = Execution { progress: options.progress, ..Execution::default() }.runner();
    let (count, start) = match options.seeds {
        Some(seeds) => {
            let start = plant(&mut growth, seeds, unit)?;
            (growth.seeded_pass(&runner)?, start)
        }
        None => (grow_clusters(&mut growth, refinement, options, &runner)?, 0.0),
    };

    labels.copy_from_slice(growth.front.labels);
    if let Some(distances) = distances {
        for (distance, &time) in distances.iter_mut().zip(&*growth.front.times) {
            *distance = (start + f64::from(time) * unit).min(f32::MAX.into()) as f32;
        }
        for seed in options.seeds.unwrap_or_default() {
            distances[seed.vertex as usize] = seed.distance;
        }
    }
    Ok(count)
}

fn buffers_in<'a>(
    arena: &mut Arena<'a>,
    size: GraphSize,
    options: &ClusterOptions<'_>,
) -> (Growth<'a, Network<'a>>, Option<Refinement<'a>>) {
    let network = Network::new_in(arena, size, options);
    let regions = options.regions(size);
    let buckets = if options.seeds.is_some() { FINE } else { COARSE };
    let refines = options.seeds.is_none() && (options.add_seeds || options.move_seeds);
    (
        Growth::new_in(arena, network, [regions, size.vertices], size.channels, buckets),
        refines.then(|| Refinement::new_in(arena, size.vertices, regions)),
    )
}

/// Plants the caller's seeds, and returns the distance that a time of 0 stands for.
fn plant(growth: &mut Growth<'_, Network<'_>>, seeds: &[VertexSeed], unit: f64) -> Result<f64> {
    Status::NotFinite.unless(seeds.iter().all(|seed| seed.distance.is_finite()))?;
    let start = f64::from(seeds.iter().map(|seed| seed.distance).fold(f32::MAX, f32::min));
    for (index, seed) in seeds.iter().enumerate() {
        let vertex = Some(seed.vertex as usize).filter(|&vertex| vertex < growth.valid.len());
        let time = ((f64::from(seed.distance) - start).abs() / unit).min(LATEST);
        growth.plant_checked(index, vertex, seed.label, time as f32)?;
    }
    Ok(start)
}

fn grow_clusters<'a>(
    growth: &mut Growth<'a, Network<'a>>,
    refinement: Option<Refinement<'a>>,
    options: &ClusterOptions<'_>,
    runner: &Runner<'_>,
) -> Result<usize> {
    let count = growth.seeds.len();
    if count == 0 {
        return Ok(0);
    }
    let refinement = refinement.filter(|_| count < growth.valid.len());
    let wanted = if refinement.is_some() && options.add_seeds { first_seeds(count) } else { count };
    let components = spread(growth, wanted);
    if components > count {
        return Err(Status::TooManyPieces.with_amount(components as u64));
    }
    let placed = growth.cover_pieces(wanted, components, count);
    let first_pass = if refinement.is_some() { 0.4 } else { 1.0 };
    growth.pass(placed, &runner.part(0.0, first_pass))?;
    if let Some(refinement) = refinement {
        refinement.run(
            growth,
            [placed, count],
            options.move_seeds,
            &runner.part(first_pass, 1.0),
        )?;
    }
    Ok(count)
}

/// A graph has no grid. This tiles it with balls of a cluster's size, lists their vertices, and
/// takes `wanted` seeds at even steps along that list. Returns the number of components.
fn spread(growth: &mut Growth<'_, Network<'_>>, wanted: usize) -> usize {
    let domain = &growth.field.eikonal;
    let front = &mut growth.front;
    let vertices = growth.valid.len();
    // Until the march, its arrays serve as scratch.
    let sweep: &mut [u32] = bytemuck::cast_slice_mut(front.labels);
    let balls: &mut [u32] = bytemuck::cast_slice_mut(front.times);
    let (mut listed, mut components) = (0, 0);
    for vertex in 0..vertices as u32 {
        let found = flood(domain, front.open, vertex, &mut sweep[listed..]);
        (listed, components) = (listed + found, components + usize::from(found > 0));
    }
    front.open.fill(1);
    let (mut listed, ball) = (0, vertices / wanted);
    for &vertex in &*sweep {
        listed +=
            flood(domain, front.open, vertex, &mut balls[listed..vertices.min(listed + ball)]);
    }
    for (index, seed) in (0..).zip(&mut growth.seeds[..wanted]) {
        *seed = balls[((2 * index + 1) * vertices as u64 / (2 * wanted as u64)) as usize];
    }
    components
}
