//! The `evaluate` command.

use crate::arguments::Evaluation;
use crate::{Named, Result, read, say};
use superpix::metrics::{self, Agreement, LabelMap};
use superpix::{Shape, analysis};

pub fn run(given: &Evaluation) -> Result<()> {
    let (labels, shape) = read::labels(&given.labels)?;
    let regions = LabelMap { labels: &labels, count: analysis::count_regions(&labels)? };
    let mut workspace = vec![0; metrics::regularity_workspace_size(shape, regions.count)?];
    let regularity = metrics::regularity(shape, regions, &mut workspace)?;
    let mut scores = vec![
        ("regions", regularity.regions as f64),
        ("compactness", regularity.compactness),
        ("contour_density", regularity.contour_density),
        ("largest", regularity.largest),
        ("smallest", regularity.smallest),
    ];
    if !given.truths.is_empty() {
        scores.extend(agreement(given, regions, shape)?);
    }
    if let Some(path) = &given.image {
        let array = read::image(path, given.layout).named(path.display())?;
        read::check_shape(path, array.shape, shape)?;
        let analysis::Values { view, channels } = array.values();
        let mut workspace =
            vec![0; metrics::explained_variation_workspace_size(shape, regions.count)?];
        let explained =
            metrics::explained_variation(shape, regions, &view, channels, &mut workspace);
        scores.push(("explained_variation", explained.named(path.display())?));
    }

    if given.json {
        say(serde_json::Value::from_iter(scores));
    } else {
        let decimals = |name| if name == "regions" { 0 } else { 4 };
        scores
            .iter()
            .for_each(|&(name, score)| say(format!("{name:<28}{score:.*}", decimals(name))));
    }
    Ok(())
}

/// Each score's mean over the truths.
fn agreement(
    given: &Evaluation,
    regions: LabelMap<'_>,
    shape: Shape,
) -> Result<[(&'static str, f64); 4]> {
    let mut all = Vec::new();
    for path in &given.truths {
        let (labels, truth_shape) = read::labels(path)?;
        read::check_shape(path, truth_shape, shape)?;
        let truth = LabelMap { labels: &labels, count: analysis::count_regions(&labels)? };
        let mut workspace =
            vec![0; metrics::agreement_workspace_size(shape, regions.count, truth.count)?];
        all.push(metrics::agreement(shape, regions, truth, given.tolerance, &mut workspace)?);
    }
    let mean = |of: &[Agreement], score: fn(&Agreement) -> f64| {
        of.iter().map(score).sum::<f64>() / of.len() as f64
    };
    // A truth of one segment says nothing about recall.
    let outlined: Vec<_> = all.iter().copied().filter(|one| one.truth_boundary > 0).collect();
    Ok([
        ("asa", mean(&all, |one| one.accuracy)),
        (
            "boundary_recall",
            mean(if outlined.is_empty() { &all } else { &outlined }, |one| one.boundary_recall),
        ),
        ("undersegmentation", mean(&all, |one| one.undersegmentation)),
        ("corrected_undersegmentation", mean(&all, |one| one.corrected_undersegmentation)),
    ])
}
