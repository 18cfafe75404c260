//! The output folder: names, failed writes, stale results and runs in place.

use crate::desk::{Desk, distinct, saved};
use ndarray::Array2;
use ndarray_npy::write_npy;
use std::fs;

#[test]
fn inputs_with_one_stem_get_outputs_of_their_own() {
    let desk = Desk::new();
    desk.copy("grey.png", "a.png");
    desk.copy("cmyk.jpg", "a.jpg");
    desk.copy("stack.tif", "other/A.png");
    desk.run("a.png a.jpg other -k 4");
    assert_eq!(["a.png", "a.jpg", "A.png-2"].map(|name| desk.labels(name).ndim()), [2, 2, 3]);
}

#[test]
fn it_never_overwrites_an_input_or_a_mask() {
    let desk = Desk::new();
    for name in ["in/a.png", "in/a.mean.png", "a.overlay.png"] {
        desk.copy("grey.png", name);
    }
    desk.assert_refuses("in -o in/../in", "a.mean.png is an input");
    desk.assert_refuses("in/a.png --mask a.overlay.png -o .", "a.overlay.png is an input");
    fs::hard_link(desk.path("in/a.png"), desk.path("superpix-out/a.mean.png")).unwrap();
    desk.run("in/a.png");
    for name in ["in/a.png", "in/a.mean.png", "a.overlay.png"] {
        assert_eq!(fs::read(desk.path(name)).unwrap(), saved("grey.png"));
    }
}

#[test]
fn labels_that_do_not_fit_16_bits_get_no_png() {
    let desk = Desk::new();
    write_npy(desk.path("a.npy"), &Array2::<u8>::zeros((256, 256))).unwrap();
    desk.run("a.npy -w labels,png");
    assert!(desk.output("a.labels.png").exists());
    assert!(desk.run("a.npy -k 65536 -w labels,png").contains("left out"));
    assert!(distinct(desk.labels("a")) == 65536 && !desk.output("a.labels.png").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_leaves_the_earlier_results_whole() {
    let desk = Desk::with(&["scene.tif"]);
    let contents = || {
        let names = desk.listing("superpix-out").into_iter();
        names.map(|name| (fs::read(desk.output(&name)).unwrap(), name)).collect::<Vec<_>>()
    };
    desk.run("scene.tif -k 4");
    let before = contents();
    // The pictures fit under this limit, and the array does not.
    for counts in ["9", "9,3"] {
        let (succeeded, text) = desk.try_run_limited("-f 2", &format!("scene.tif -k {counts}"));
        assert!(!succeeded && text.contains("too large"), "{text}");
        assert!(contents() == before);
    }
}

#[test]
fn stale_results_of_the_kinds_that_a_run_writes_are_removed() {
    let desk = Desk::with(&["grey.png"]);
    desk.copy("scene.tif", "a.tif");
    desk.copy("grey.png", "a.png");
    desk.run("a.tif grey.png -k 4 -w labels,stats");
    desk.run("a.png -k 9,3 -w labels");
    let others = ["a.stats.csv", "grey.labels.npy", "grey.stats.csv"];
    assert_eq!(
        desk.listing("superpix-out"),
        [&["a.k3.labels.npy", "a.k9.labels.npy"][..], &others].concat()
    );
    desk.run("a.png -k 5 -w labels");
    assert_eq!(desk.listing("superpix-out"), [&["a.labels.npy"][..], &others].concat());
}

#[test]
fn a_run_in_place_passes_over_its_own_results() {
    let desk = Desk::with(&["grey.png", "scene.tif", "scaled.nii"]);
    let options = "-o . -k 4 -w labels,png,overlay,mean,stats,polygons";
    desk.run(&format!(". {options}"));
    let listing = desk.listing(".");
    for inputs in [".", &listing.join(" ")] {
        assert!(desk.run(&format!("{inputs} {options}")).contains("passed over"));
        assert_eq!(desk.listing("."), listing);
    }
    desk.run("grey.mean.png -o . -w labels");
    assert!(desk.path("grey.mean.labels.npy").exists());
}

#[test]
fn a_file_that_is_only_named_like_a_result_is_an_input() {
    for (fixture, name) in [("truth.npy", "a.labels.npy"), ("scene.tif", "a.labels.tif")] {
        let desk = Desk::new();
        desk.copy("scene.tif", "a.tif");
        desk.copy(fixture, name);
        desk.assert_refuses(". -o .", &format!("{name} is an input"));
        assert_eq!(fs::read(desk.path(name)).unwrap(), saved(fixture));
    }
}
