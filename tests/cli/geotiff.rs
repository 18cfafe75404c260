//! A GeoTIFF's results stay in its place.

use crate::desk::Desk;
use serde_json::{Value, json};
use std::fs;
use tiff_reader::TiffFile;

#[test]
fn labels_keep_the_georeference_by_default() {
    for name in ["scene", "nodata", "slanted", "sinusoidal"] {
        let desk = Desk::with(&[&format!("{name}.tif")]);
        desk.run(". -k 9");
        let paths = [desk.path(&format!("{name}.tif")), desk.output(&format!("{name}.labels.tif"))];
        let [input, output] = paths.map(|path| TiffFile::open(path).unwrap());
        let tag = |file: &TiffFile, code| file.ifds()[0].tag(code).map(|tag| tag.value.clone());
        for code in [33550, 33922, 34264, 34735, 34736, 34737] {
            assert_eq!(tag(&output, code), tag(&input, code), "{name}");
        }
        assert_eq!(tag(&output, 42113).unwrap().as_str(), Some("-1"));
        assert_eq!(output.read_image::<i32>(0).unwrap(), desk.labels(name));
    }
}

/// The outline of a whole raster.
fn outline(name: &str) -> Value {
    let desk = Desk::with(&[&format!("{name}.tif")]);
    desk.run(". -k 1 -w polygons");
    serde_json::from_slice(&fs::read(desk.output(&format!("{name}.polygons.geojson"))).unwrap())
        .unwrap()
}

#[test]
fn polygons_lie_on_the_map_and_run_anticlockwise() {
    let upright = [[0, 0], [0, -160], [320, -160], [320, 0], [0, 0]];
    let slanted = [[0, 0], [256, 192], [160, 320], [-96, 128], [0, 0]];
    for (name, ring) in [("scene", upright), ("points", upright), ("slanted", slanted)] {
        let outline = outline(name);
        let ring = ring.map(|[x, y]| [f64::from(500_000 + x), f64::from(4_650_000 + y)]);
        assert_eq!(outline["features"][0]["geometry"]["coordinates"], json!([ring]), "{name}");
        assert_eq!(outline["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32633");
    }
    let properties = &outline("scene")["features"][0]["properties"];
    assert_eq!((&properties["area"], &properties["mean_2"]), (&json!(512), &json!(190)));
}

#[test]
fn a_system_without_a_code_is_spelled_out_or_refused() {
    assert_eq!(
        outline("sinusoidal")["crs"]["properties"]["name"],
        "+proj=sinu +lon_0=10 +x_0=0 +y_0=0 +to_meter=1 +a=6371007.181 +b=6371007.181 +type=crs"
    );
    Desk::with(&["rare-projection.tif"]).assert_refuses(". -w polygons", "coordinate system");
}
