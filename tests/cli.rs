//! The command-line tool, run as people run it.

#![cfg(feature = "cli")]

use ndarray::{Array2, Array3, ArrayD, Axis};
use ndarray_npy::{read_npy, write_npy};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use superpix::{Format, Image, Options, Shape};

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

/// An empty folder to run the tool in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn copy(&self, fixture: &str, name: &str) {
        fs::write(self.path(name), saved(fixture)).unwrap();
    }

    /// Whether it succeeded, and all that it printed.
    fn try_run(&self, arguments: &str) -> (bool, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_superpix"));
        let output =
            command.current_dir(&self.0).args(arguments.split_whitespace()).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let (succeeded, text) = self.try_run(arguments);
        assert!(succeeded, "{text}");
        text
    }

    #[track_caller]
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        let (succeeded, text) = self.try_run(arguments);
        assert!(!succeeded && text.contains(cause) && !text.contains("panicked"), "{text}");
    }

    fn output(&self, name: &str) -> PathBuf {
        self.0.path().join("superpix-out").join(name)
    }

    #[track_caller]
    fn labels(&self, name: &str) -> ArrayD<i32> {
        read_npy(self.output(&format!("{name}.labels.npy"))).expect(name)
    }
}

fn saved(fixture: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cli").join(fixture))
        .unwrap()
}

fn distinct<T: Ord>(values: impl IntoIterator<Item = T>) -> usize {
    BTreeSet::from_iter(values).len()
}

/// Asserts that no region crosses the edge of the saved picture.
#[track_caller]
fn assert_follows_the_edge(labels: &ArrayD<i32>, name: &str) {
    assert!(labels.shape().ends_with(&[16, 32]), "{name}");
    let (left, right) = labels.view().split_at(Axis(labels.ndim() - 1), 8);
    assert_eq!(distinct(left) + distinct(right), distinct(labels), "{name}");
}

#[test]
fn with_no_input_it_segments_the_sample_as_the_library_does() {
    let desk = Desk::new();
    let said = desk.run("");
    let photo = image::load_from_memory(include_bytes!("../src/bin/superpix/coffee.png"))
        .unwrap()
        .into_rgb8();
    let image = Image::new(photo.as_raw(), Shape::image(600, 400), Format::Rgb);
    let labels = superpix::segment(&image, &Options::new(400)).unwrap().labels;
    assert_eq!(desk.labels("coffee").as_slice().unwrap(), labels);

    let open = |name: &str| {
        assert!(said.contains(name));
        image::open(desk.output(name)).unwrap()
    };
    assert!(
        open("coffee.labels.png")
            .into_luma16()
            .iter()
            .map(|&label| i32::from(label))
            .eq(labels.clone())
    );
    let mean = open("coffee.mean.png").into_rgb8();
    assert_eq!(distinct(labels.iter().zip(mean.pixels().map(|pixel| pixel.0))), 400);
    let overlay = open("coffee.overlay.png").into_rgb8();
    let drawn =
        overlay.pixels().zip(photo.pixels()).filter(|(after, before)| after != before).count();
    assert!((10_000..40_000).contains(&drawn), "{drawn}");
}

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
fn masks_come_from_a_file_a_folder_or_alpha() {
    let desk = Desk::new();
    let valid = Array2::from_shape_fn((16, 32), |(y, x)| x > 3 || (x, y) == (0, 0));
    write_npy(desk.path("masks/a.npy"), &valid).unwrap();
    write_npy(desk.path("holed.npy"), &valid.mapv(|valid| if valid { 1.0 } else { f32::NAN }))
        .unwrap();
    let pixel = |x, y| image::Rgba([9, 9, 9, u8::from(valid[[y as usize, x as usize]])]);
    image::RgbaImage::from_fn(32, 16, pixel).save(desk.path("a.png")).unwrap();
    for (arguments, name) in [
        ("holed.npy --mask a.png", "holed"),
        ("a.png --mask masks", "a"),
        ("a.png --mask-transparent", "a"),
    ] {
        desk.run(&format!("{arguments} -k 5"));
        assert_eq!(desk.labels(name).mapv(|label| label >= 0), valid.view().into_dyn());
    }
    assert_eq!(image::open(desk.output("a.labels.png")).unwrap().into_luma16()[(1, 1)].0, [65535]);
    desk.assert_refuses("holed.npy", "NaN");
    desk.assert_refuses("holed.npy --mask masks", "no file named holed");
    desk.assert_refuses("--mask a.png", "a.png is 32x16, but must be 600x400");
    desk.assert_refuses("a.png --mask masks -k 1", "2 pieces");
    desk.run("a.png --mask masks -k 1 --min-island-area 2");
}

#[test]
fn arrays_may_be_volumes_or_have_channels_anywhere() {
    let desk = Desk::new();
    let array = Array3::from_shape_fn((6, 16, 32), |(.., x)| if x < 8 { -70_000_i64 } else { 5 });
    write_npy(desk.path("a.npy"), &array).unwrap();
    write_npy(desk.path("last.npy"), &array.view().permuted_axes([1, 2, 0])).unwrap();
    for (arguments, name, axes) in [
        ("a.npy --spacing 3,1,1", "a", 3),
        ("a.npy --channel-axis 0", "a", 2),
        ("last.npy --channel-axis -1", "last", 2),
    ] {
        desk.run(&format!("{arguments} -k 4"));
        assert_eq!(desk.labels(name).ndim(), axes);
        assert_follows_the_edge(&desk.labels(name), arguments);
    }
    desk.assert_refuses("a.npy --spacing 1,1", "Z,Y,X");
    desk.assert_refuses("a.npy --channel-axis 3", "no axis 3");
    desk.assert_refuses("a.npy -w polygons", "2-D");
    let bytes = fs::read(desk.path("a.npy")).unwrap();
    fs::write(desk.path("a.npy"), &bytes[..bytes.len() - 1]).unwrap();
    desk.assert_refuses("a.npy", "truncated");
}

#[test]
fn labels_that_do_not_fit_16_bits_get_no_png() {
    let desk = Desk::new();
    write_npy(desk.path("a.npy"), &Array2::<u8>::zeros((256, 256))).unwrap();
    assert!(desk.run("a.npy -k 65536 -w labels,png").contains("left out"));
    assert!(distinct(desk.labels("a")) == 65536 && !desk.output("a.labels.png").exists());
}

#[test]
fn several_counts_are_nested() {
    let desk = Desk::new();
    desk.copy("progressive.jpg", "a.jpg");
    desk.run("a.jpg -k 2,30,7 -w labels,strength");
    let [fine, middle, coarse] = ["a.k30", "a.k7", "a.k2"].map(|name| desk.labels(name));
    assert_eq!([&fine, &middle, &coarse].map(distinct), [30, 7, 2]);
    assert_eq!((distinct(fine.iter().zip(&middle)), distinct(middle.iter().zip(&coarse))), (30, 7));
    let strength = image::open(desk.output("a.strength.png")).unwrap().into_luma8();
    assert!(distinct(strength.iter()) > 2);
}

#[test]
fn each_method_takes_its_own_options() {
    let desk = Desk::new();
    desk.copy("alpha.png", "a.png");
    for method in [
        "accurate --boundaries contrast",
        "ergc --no-add-seeds --no-move-seeds --iterations 2",
        "cuts --terminal-pairs 2",
    ] {
        desk.run(&format!("a.png -k 8 -j 3 -m {method}"));
        assert_follows_the_edge(&desk.labels("a"), method);
    }
    for foreign in ["--potential gradient", "--no-normalise-width", "-w distances"] {
        desk.assert_refuses(&format!("a.png {foreign}"), "another method");
    }
    desk.assert_refuses("a.png -c 2", "compactness");
}

#[test]
fn scribbles_give_tables_and_polygons_with_their_labels() {
    let desk = Desk::new();
    desk.copy("alpha.png", "a.png");
    let mut scribbles = image::GrayImage::new(32, 16);
    (scribbles[(2, 2)].0, scribbles[(20, 9)].0) = ([3], [7]);
    scribbles.save(desk.path("seeds.png")).unwrap();
    desk.run("a.png -m ergc --markers seeds.png -w stats,polygons,distances");

    let table = fs::read_to_string(desk.output("a.stats.csv")).unwrap();
    let lines: Vec<_> = table.lines().collect();
    assert!(lines.len() == 3 && lines[0].starts_with("label,area,centroid_x,centroid_y,start_x,"));
    assert_eq!(lines[1], "3,128,3.5,7.5,0,0,8,16,5.25,21.25,0,120,10,10,0,0,0");
    assert_eq!(lines[0].split(',').count(), 17);
    let outlines: Value =
        serde_json::from_slice(&fs::read(desk.output("a.polygons.geojson")).unwrap()).unwrap();
    let geometry =
        json!({ "type": "Polygon", "coordinates": [[[8, 0], [32, 0], [32, 16], [8, 16], [8, 0]]] });
    assert_eq!(
        outlines["features"][1],
        json!({ "type": "Feature", "properties": { "label": 7 }, "geometry": geometry })
    );
    let distances = image::open(desk.output("a.distances.png")).unwrap().into_luma8();
    assert!(distances[(20, 9)].0 < distances[(31, 0)].0);
}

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
fn a_sequence_keeps_its_labels_within_each_folder() {
    let desk = Desk::new();
    for name in ["clip/frame10.jpg", "clip/frame9.jpg", "other/first.jpg"] {
        desk.copy("progressive.jpg", name);
    }
    let said = desk.run("clip other --sequence -k 6 -w labels,stats");
    for (name, new) in [("frame9", 6), ("frame10", 0), ("first", 6)] {
        assert!(said.contains(&format!("{name}.jpg: 32x16, 6 regions ({new} renewed)")), "{said}");
        let table = fs::read_to_string(desk.output(&format!("{name}.stats.csv"))).unwrap();
        assert_eq!(table.lines().filter(|line| line.ends_with(",1")).count(), new);
    }
    let same =
        desk.labels("frame9").into_iter().zip(desk.labels("frame10")).filter(|(a, b)| a == b);
    assert!(same.count() > 32 * 16 * 9 / 10);
    desk.assert_refuses("clip --sequence -k 6,3", "one count");
    desk.copy("stack.tif", "clip/frame11.tif");
    desk.assert_refuses("clip --sequence -k 6", "frame11.tif: the video state belongs to another");
}
