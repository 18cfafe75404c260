//! The methods, their options and what they give.

use crate::desk::{Desk, assert_follows_the_edge, distinct};
use serde_json::{Value, json};
use std::fs;
use superpix::{Format, Image, Options, Shape};

#[test]
fn with_no_input_it_segments_the_sample_as_the_library_does() {
    let desk = Desk::new();
    let said = desk.run("");
    let photo = image::load_from_memory(include_bytes!("../../src/bin/superpix/coffee.png"))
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
fn a_detail_gives_the_library_s_objects() {
    let desk = Desk::new();
    desk.run("--detail 0.5 -w labels,strength");
    let photo = image::load_from_memory(include_bytes!("../../src/bin/superpix/coffee.png"));
    let photo = photo.unwrap().into_rgb8();
    let image = Image::new(photo.as_raw(), Shape::image(600, 400), Format::Rgb);
    let options = Options::new(400).with_method(superpix::Method::Accurate);
    let found = superpix::objects(&image, &options, 0.5).unwrap();
    assert!(desk.labels("coffee").as_slice().unwrap() == found.labels);
    let strength = image::open(desk.output("coffee.strength.png")).unwrap().into_luma8();
    assert!(distinct(strength.iter()) > found.count);

    desk.run("--detail 1 -k 3 -m fast -w labels");
    assert_eq!(distinct(desk.labels("coffee")), 3);
    desk.assert_refuses("--detail 2", "detail must lie");
    desk.assert_refuses("--detail 0.5 -k 9,3", "one count");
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
    let feature = &outlines["features"][1];
    assert_eq!((&feature["type"], &feature["geometry"]), (&json!("Feature"), &geometry));
    assert!(outlines.get("crs").is_none());
    for (name, value) in lines[0].split(',').zip(lines[2].split(',')) {
        assert_eq!(feature["properties"][name].as_f64(), value.parse().ok(), "{name}");
    }
    assert_eq!(feature["properties"]["label"], 7);
    let distances = image::open(desk.output("a.distances.png")).unwrap().into_luma8();
    assert!(distances[(20, 9)].0 < distances[(31, 0)].0);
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

#[test]
fn sizes_can_be_asked_for() {
    let desk = Desk::new();
    desk.run("--region-size 40 --min-area 700 -w labels,strength");
    let mut areas = [0; 150];
    desk.labels("coffee").iter().for_each(|&label| areas[label as usize] += 1);
    assert!(areas.iter().all(|&area| area >= 700), "{areas:?}");
    desk.assert_refuses("--min-area 301", "at most 300");
}

#[test]
fn a_shape_in_the_fourth_channel_is_found() {
    let desk = Desk::new();
    let icon =
        image::RgbaImage::from_fn(32, 16, |x, _| [9, 9, 9, if x < 11 { 0 } else { 255 }].into());
    icon.save(desk.path("icon.png")).unwrap();
    desk.run("icon.png -k 2 -w labels");
    let labels = desk.labels("icon");
    assert_eq!(distinct(labels.iter().zip(icon.pixels().map(|pixel| pixel[3]))), 2);
}
