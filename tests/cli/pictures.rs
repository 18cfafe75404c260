//! Pictures as people save them, and files that cannot be read.

use crate::desk::{Desk, assert_follows_the_edge, distinct, saved};
use std::fs;

/// The same picture in each: 32x16, and its left quarter darker than the rest.
const SAVED_FORMS: [&str; 16] = [
    "alpha.png",
    "cmyk.jpg",
    "cmyk.tif",
    "deep.png",
    "float.tif",
    "grey-alpha.png",
    "grey-alpha.tif",
    "grey.png",
    "lossy.webp",
    "palette.png",
    "planar.tif",
    "progressive.jpg",
    "rotated.jpg",
    "rotated.tif",
    "stack.tif",
    "ycbcr.tif",
];

#[test]
fn it_reads_files_as_people_save_them() {
    let desk = Desk::new();
    for name in SAVED_FORMS {
        desk.copy(
            name,
            &format!(
                "in/café {}",
                name.replace('.', "-") + "." + &name.rsplit('.').next().unwrap().to_uppercase()
            ),
        );
    }
    desk.copy("grey.png", "in/misnamed.jpg");
    fs::write(desk.path("in/notes.txt"), "not a picture").unwrap();
    desk.run("in -k 4");
    assert_follows_the_edge(&desk.labels("misnamed"), "misnamed");
    for name in SAVED_FORMS.map(|name| format!("café {}", name.replace('.', "-"))) {
        assert_follows_the_edge(&desk.labels(&name), &name);
        let mean = image::open(desk.output(&format!("{name}.mean.png"))).unwrap().into_rgb8();
        let [red, green, _] = mean[(2, 8)].0;
        let [_, light, _] = mean[(25, 8)].0;
        assert!(green < 60 && light > 180 && (red == green || red.abs_diff(120) < 12), "{name}");
    }
    assert_eq!(desk.labels("café stack-tif").shape(), [5, 16, 32]);
}

#[test]
fn it_names_each_file_it_cannot_read_and_carries_on() {
    let desk = Desk::new();
    for name in SAVED_FORMS {
        let bytes = saved(name);
        fs::write(desk.path(&format!("in/{name}")), &bytes[..bytes.len() * 3 / 4]).unwrap();
    }
    fs::write(desk.path("in/empty.png"), "").unwrap();
    fs::write(desk.path("in/text.jpg"), "hello").unwrap();
    fs::create_dir(desk.path("bare")).unwrap();
    desk.copy("grey.png", "good.png");
    let (succeeded, text) = desk.try_run("in missing.png bare good.png -k 4");
    let truncated = SAVED_FORMS.map(|name| format!("{name}: the file is truncated"));
    let others = [
        "empty.png: the file is empty",
        "text.jpg: it is not a",
        "missing.png: ",
        "bare: ",
        "20 of 21",
    ];
    for line in truncated.iter().map(String::as_str).chain(others) {
        assert!(!succeeded && text.contains(line), "{line} in {text}");
    }
    assert_eq!(distinct(desk.labels("good")), 4);
}

#[test]
fn a_refusal_gives_the_true_cause() {
    for (name, cause) in [
        ("lzma.tif", "LZMA"),
        ("deep-page.tif", "ImageDepth"),
        ("complex.tif", "complex samples"),
        ("second-version.nii.gz", "NIfTI-2"),
        ("positions.ome.tif", "2 separate OME images"),
        ("unnamed-axes.tif", "--channel-axis"),
    ] {
        Desk::with(&[name]).assert_refuses(name, cause);
    }
    let desk = Desk::new();
    fs::write(desk.path("a.gif"), "GIF89a").unwrap();
    desk.assert_refuses("a.gif", "GIF files are not read");
    fs::write(desk.path("a.dcm"), [&[0; 128][..], b"DICM"].concat()).unwrap();
    desk.assert_refuses("a.dcm", "DICOM files are not read");
    for name in
        ["big.tif", "zstd.tif", "one-directory.tif", "scan.nii.gz", "scaled.nii", "half.npy"]
    {
        let bytes = saved(name);
        fs::write(desk.path(name), &bytes[..bytes.len() - 5]).unwrap();
        desk.assert_refuses(name, "the file is truncated");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_does_not_end_the_batch() {
    let desk = Desk::with(&["alpha.png", "huge.png", "grey.png"]);
    let (succeeded, text) =
        desk.try_run_limited("-v 1000000", "alpha.png huge.png grey.png -k 4 -j 1");
    assert!(!succeeded && text.contains("huge.png: there is not enough memory"), "{text}");
    assert!(
        text.contains("1 of 3 inputs failed") && text.matches("alpha.png: ").count() == 1,
        "{text}"
    );
    assert_eq!(distinct(desk.labels("grey")), 4);
    let (succeeded, text) = desk.try_run_limited("-v 1000000", "huge.png -j 1");
    assert!(!succeeded && text.contains("1 of 1 inputs failed"), "{text}");
}
