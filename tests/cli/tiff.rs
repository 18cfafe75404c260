//! TIFFs of many kinds, and stacks.

use crate::desk::{Desk, band, grey, in_patch};

#[test]
fn every_band_is_read_however_it_is_stored() {
    for (name, bands) in [
        ("tiled-bands.tif", 3),
        ("big.tif", 3),
        ("zstd.tif", 3),
        ("zstd-bands.tif", 8),
        ("raw-tiles.tif", 3),
        ("lerc.tif", 3),
        ("palette.tif", 3),
        ("thumbnail.tif", 3),
        ("unmarked-thumbnail.tif", 3),
        ("rotated.tif", 3),
        ("four.tif", 4),
        ("extra-1.tif", 4),
        ("extra-5.tif", 8),
    ] {
        let desk = Desk::with(&[name]);
        for arguments in [name, &format!("{name} --plain")] {
            desk.assert_sees(arguments, &[16, 32, bands], |at| band(at[1], at[2]));
        }
    }
    let desk = Desk::with(&["half.tif", "two-last.tif"]);
    desk.copy("five-last.tif", "five.tif");
    desk.assert_refuses("five.tif", "unclear");
    desk.assert_sees("five.tif --channel-axis -1", &[16, 32, 5], |at| band(at[1], at[2]));
    desk.assert_sees("half.tif", &[16, 32, 1], |at| grey(at[1]));
    desk.assert_sees("two-last.tif", &[16, 32, 2], |at| band(at[1], 3 + at[2]));
}

#[test]
fn true_is_white_in_a_picture_of_single_bits() {
    for name in ["mask-boolean.tif", "mask-fax.tif"] {
        Desk::with(&[name]).assert_sees(name, &[16, 32, 1], |at| in_patch(at, 255.0).max(0.0));
    }
}

#[test]
fn stacks_follow_their_stated_axes() {
    for arguments in [
        "imagej.tif",
        "one-directory.tif",
        "czyx.ome.tif",
        "named-axes.tif",
        "unnamed-axes.tif --channel-axis 1",
    ] {
        let desk = Desk::with(&[arguments.split(' ').next().unwrap()]);
        desk.assert_sees(arguments, &[3, 16, 32, 2], |at| grey(at[2]) + (2 * at[0] + at[3]) as f64);
    }
    let desk = Desk::with(&["pyramid.ome.tif"]);
    desk.assert_sees("pyramid.ome.tif", &[16, 32, 2], |at| grey(at[1]) + at[2] as f64);
}

#[test]
fn stacks_and_scans_follow_their_stated_spacing() {
    for file in ["imagej.tif", "one-directory.tif", "czyx.ome.tif", "scan.nii.gz"] {
        let (desk, name) =
            (Desk::with(&[file]), file.trim_end_matches(".gz").rsplit_once('.').unwrap().0);
        let [stated, same, other] = ["", "--spacing 4,0.5,0.5", "--spacing 1,1,1"].map(|spacing| {
            desk.run(&format!("{file} -k 24 {spacing}"));
            desk.labels(name)
        });
        assert!(stated == same && stated != other, "{file}");
    }
}

#[test]
fn a_time_series_is_refused_unless_it_is_a_sequence() {
    for (file, name, shape) in [
        ("time.tif", "time", &[16, 32][..]),
        ("time.ome.tif", "time.ome", &[16, 32]),
        ("time.nii.gz", "time", &[2, 16, 32]),
    ] {
        let desk = Desk::with(&[file]);
        desk.assert_refuses(file, "it is a time series of 3 frames");
        let said = desk.run(&format!("{file} --sequence -k 4 -w labels,stats"));
        assert!(said.matches("4 regions (").count() == 3 && said.contains("(0 renewed)"), "{said}");
        let frames = ["t0", "t1", "t2"].map(|frame| format!("{name}.{frame}"));
        assert!(frames.iter().all(|frame| desk.labels(frame).shape() == shape));
        let tables =
            frames.map(|frame| std::fs::read(desk.output(&format!("{frame}.stats.csv"))).unwrap());
        assert_ne!(tables[1], tables[2]);
    }
}
