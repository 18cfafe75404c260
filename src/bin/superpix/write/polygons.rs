//! Outlines as GeoJSON: on the map for a GeoTIFF, and otherwise in pixels with y downward.

use super::crs;
use super::statistics::{Column, Table};
use crate::error::Result;
use crate::place::Place;
use crate::results::GEOJSON_START;
use geotiff_core::GeoTransform;
use serde_json::json;
use std::io::Write;
use superpix::analysis::{self, LabelMap, Point, Ring};

/// A feature for each region, with its statistics as properties.
pub fn geojson(map: &LabelMap<'_>, table: &Table<'_>, place: Option<&Place>) -> Result<Vec<u8>> {
    let mut workspace = vec![0; analysis::polygons_workspace_size(map)?];
    let sizes = analysis::polygon_sizes(map, &mut workspace)?;
    let mut rings = vec![Ring::default(); sizes.rings];
    let mut points = vec![Point::default(); sizes.points];
    analysis::polygons(map, &mut workspace, &mut rings, &mut points)?;

    let (transform, keys) = match place {
        Some(Place::Map(georeference)) => (georeference.transform(), georeference.keys()),
        _ => (None, None),
    };
    let mut file = Vec::from(GEOJSON_START);
    if let Some(name) = transform.and(keys).map(|keys| crs::name(&keys)).transpose()?.flatten() {
        write!(file, r#""crs":{},"#, json!({ "type": "name", "properties": { "name": name } }))?;
    }
    write!(file, r#""features":["#)?;
    let columns = table.columns();
    for (index, rings) in rings.chunk_by(|a, b| a.region == b.region).enumerate() {
        writeln!(file, "{}", if index > 0 { "," } else { "" })?;
        write!(file, r#"{{"type":"Feature","properties":"#)?;
        properties(&mut file, &columns, rings[0].region as usize)?;
        let pieces: Vec<_> = rings.chunk_by(|_, next| next.is_hole == 1).collect();
        let corners =
            |ring: &Ring| bytemuck::cast_slice::<_, [i32; 2]>(&points[ring.first..][..ring.length]);
        let geometry = match transform {
            Some(transform) => geometry(&pieces, |ring| {
                serde_json::to_string(&on_the_map(corners(ring), &transform))
            })?,
            None => geometry(&pieces, |ring| serde_json::to_string(corners(ring)))?,
        };
        write!(file, r#","geometry":{geometry}}}"#)?;
    }
    writeln!(file, "\n]}}")?;
    Ok(file)
}

fn properties(file: &mut Vec<u8>, columns: &[Column<'_>], label: usize) -> Result<()> {
    for (index, (name, value)) in columns.iter().enumerate() {
        write!(file, r#"{}"{name}":"#, if index > 0 { "," } else { "{" })?;
        match value(label) {
            value if value.is_finite() && value.abs() < 1e15 => write!(file, "{value}")?,
            value => write!(file, "{}", json!(value))?,
        }
    }
    Ok(write!(file, "}}")?)
}

/// Each piece is its outer ring and then its holes.
fn geometry(
    pieces: &[&[Ring]],
    ring: impl Fn(&Ring) -> serde_json::Result<String>,
) -> Result<String> {
    let list = |items: Vec<String>| format!("[{}]", items.join(","));
    let piece =
        |rings: &&[Ring]| rings.iter().map(&ring).collect::<serde_json::Result<_>>().map(list);
    let (kind, coordinates) = match pieces {
        [only] => ("Polygon", piece(only)?),
        _ => ("MultiPolygon", list(pieces.iter().map(piece).collect::<serde_json::Result<_>>()?)),
    };
    Ok(format!(r#"{{"type":"{kind}","coordinates":{coordinates}}}"#))
}

/// An outer ring stays anticlockwise, as GeoJSON asks, though most maps mirror the rows.
fn on_the_map(corners: &[[i32; 2]], transform: &GeoTransform) -> Vec<(f64, f64)> {
    let mut ring: Vec<_> =
        corners.iter().map(|&[x, y]| transform.pixel_to_geo(x.into(), y.into())).collect();
    if transform.pixel_width * transform.pixel_height < transform.skew_x * transform.skew_y {
        ring.reverse();
    }
    ring
}
