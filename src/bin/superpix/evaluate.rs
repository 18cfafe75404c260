//! The `evaluate` command.

use crate::arguments::Evaluation;
use crate::console::say;
use crate::error::{Named, Result};
use crate::read::{self, Purpose, Request};
use superpix::analysis::LabelMap;
use superpix::metrics::{self, Agreement};

pub fn run(given: &Evaluation) -> Result<()> {
    let (labels, shape) = read::labels(&given.labels, None)?;
    let regions = LabelMap::new(&labels, shape)?;
    let mut workspace = vec![0; metrics::regularity_workspace_size(&regions)?];
    let regularity = metrics::regularity(&regions, &mut workspace)?;
    let mut scores = vec![
        ("regions", regularity.regions as f64),
        ("compactness", regularity.compactness),
        ("contour_density", regularity.contour_density),
        ("largest", regularity.largest),
        ("smallest", regularity.smallest),
    ];
    if !given.truths.is_empty() {
        scores.extend(agreement(given, &regions)?);
    }
    if let Some(path) = &given.image {
        let expected_shape = &|| Ok(Some(shape));
        let request =
            Request { layout: given.layout, expected_shape, ..Request::new(Purpose::Image) };
        let array = read::array(path, &request)?;
        read::check_shape(path, array.shape, shape)?;
        let mut workspace =
            vec![
                0;
                metrics::explained_variation_workspace_size(&regions, array.values().channels)?
            ];
        let explained = metrics::explained_variation(&regions, array.values(), &mut workspace);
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
fn agreement(given: &Evaluation, regions: &LabelMap<'_>) -> Result<[(&'static str, f64); 4]> {
    let mut all = Vec::new();
    for path in &given.truths {
        let (labels, shape) = read::labels(path, Some(regions.shape))?;
        let truth = LabelMap::new(&labels, shape)?;
        let mut workspace = vec![0; metrics::agreement_workspace_size(regions, &truth)?];
        all.push(metrics::agreement(regions, &truth, given.tolerance, &mut workspace)?);
    }
    let mean = |of: &[Agreement], score: fn(&Agreement) -> f64| {
        of.iter().map(score).sum::<f64>() / of.len() as f64
    };
    // A truth of one segment says nothing about recall.
    let outlined: Vec<_> = all.iter().copied().filter(|one| one.truth_boundary > 0).collect();
    Ok([
        ("accuracy", mean(&all, |one| one.accuracy)),
        (
            "boundary_recall",
            mean(if outlined.is_empty() { &all } else { &outlined }, |one| one.boundary_recall),
        ),
        ("undersegmentation", mean(&all, |one| one.undersegmentation)),
        ("corrected_undersegmentation", mean(&all, |one| one.corrected_undersegmentation)),
    ])
}
