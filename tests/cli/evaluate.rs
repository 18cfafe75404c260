//! The `evaluate` command.

use crate::desk::Desk;
use ndarray::Array2;
use ndarray_npy::write_npy;
use serde_json::Value;

#[test]
fn evaluate_scores_against_arrays_and_coloured_pictures() {
    let desk = Desk::new();
    desk.copy("palette.png", "truth.png");
    write_npy(
        desk.path("halves.npy"),
        &Array2::from_shape_fn((16, 32), |(_, x)| x as i64 / 16 * 900),
    )
    .unwrap();
    let scores = |arguments: &str| -> Value {
        serde_json::from_str(&desk.run(&format!("evaluate {arguments} --json"))).unwrap()
    };
    let halves = scores("halves.npy truth.png --image truth.png");
    assert_eq!(
        ["regions", "accuracy", "boundary_recall"].map(|name| &halves[name]),
        [2.0, 0.75, 0.0]
    );
    assert!((halves["explained_variation"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-9);
    assert_eq!(scores("halves.npy truth.png --tolerance 8")["boundary_recall"], 1.0);
    assert_eq!(scores("halves.npy truth.png halves.npy")["accuracy"], 0.875);
    assert!(desk.run("evaluate halves.npy").contains("0.7854"));
    desk.copy("stack.tif", "stack.tif");
    desk.assert_refuses("evaluate halves.npy stack.tif", "32x16x5, but must be 32x16");
}

#[test]
fn a_palette_counts_by_its_indices() {
    assert!(
        Desk::with(&["quarters.png"])
            .run("evaluate quarters.png --json")
            .contains(r#""regions":4.0"#)
    );
}

#[test]
fn every_form_of_labels_that_the_tool_writes_scores_alike() {
    let desk = Desk::with(&["nodata.tif"]);
    desk.run("nodata.tif -k 7 -w labels,png,nii");
    let scores = ["npy", "png", "tif", "nii.gz"]
        .map(|form| desk.run(&format!("evaluate superpix-out/nodata.labels.{form} --json")));
    assert!(scores.iter().all(|other| *other == scores[0] && other.contains(r#""regions":7.0"#)));
}
