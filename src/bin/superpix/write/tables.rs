//! The outputs for other programs: .npy, CSV and GeoJSON.

use crate::Result;
use ndarray::ArrayViewD;
use std::io::Write;
use std::path::Path;
use superpix::analysis::{self, LabelMap, Point, Region, Ring, Statistics, Values};

pub fn npy(map: &LabelMap<'_>, path: &Path) -> Result<()> {
    let sides = [map.shape.depth, map.shape.height, map.shape.width];
    let array = ArrayViewD::from_shape(&sides[usize::from(sides[0] == 1)..], map.labels)?;
    Ok(ndarray_npy::write_npy(path, &array)?)
}

/// A row for each region that has pixels. In a sequence a last column says whether it is new.
pub fn csv(map: &LabelMap<'_>, values: Values<'_>, renewed: Option<&[u8]>) -> Result<Vec<u8>> {
    let channels = values.channels;
    let mut regions = vec![Region::default(); map.count];
    let [mut means, mut variances] = [(); 2].map(|()| vec![0.0; map.count * channels]);
    let mut workspace = vec![0; analysis::statistics_workspace_size(map, channels)?];
    let outputs = Statistics {
        regions: Some(&mut regions),
        means: Some(&mut means),
        variances: Some(&mut variances),
        ..Statistics::default()
    };
    analysis::statistics(map, Some(values), &mut workspace, outputs)?;

    let axes = ["x", "y", "z"].map(String::from);
    let moments = ["xx", "yy", "zz", "xy", "yz", "zx"].map(String::from);
    let numbers: Vec<_> = (0..channels).map(|channel| channel.to_string()).collect();
    // Each group of columns: its name, what tells its columns apart, and a region's value in one.
    type Group<'a> = (&'a str, &'a [String], &'a dyn Fn(usize, usize) -> f64);
    let groups: [Group<'_>; 6] = [
        ("centroid", &axes, &|region, axis| regions[region].centroid[axis]),
        ("start", &axes, &|region, axis| regions[region].start[axis].into()),
        ("end", &axes, &|region, axis| regions[region].end[axis].into()),
        ("moment", &moments, &|region, index| regions[region].moments[index]),
        ("mean", &numbers, &|region, channel| means[region * channels + channel]),
        ("variance", &numbers, &|region, channel| variances[region * channels + channel]),
    ];

    let (mut file, mut columns) = (b"label,area".to_vec(), Vec::new());
    for (name, parts, value) in groups {
        for (index, part) in
            parts.iter().enumerate().filter(|(_, part)| map.shape.depth > 1 || !part.contains('z'))
        {
            write!(file, ",{name}_{part}")?;
            columns.push((value, index));
        }
    }
    renewed.iter().try_for_each(|_| write!(file, ",renewed"))?;
    for (label, region) in regions.iter().enumerate().filter(|(_, region)| region.area > 0) {
        write!(file, "\n{label},{}", region.area)?;
        columns.iter().try_for_each(|(value, index)| write!(file, ",{}", value(label, *index)))?;
        renewed.iter().try_for_each(|renewed| write!(file, ",{}", renewed[label]))?;
    }
    writeln!(file)?;
    Ok(file)
}

/// A feature for each region, in pixel coordinates with y downward.
pub fn geojson(map: &LabelMap<'_>) -> Result<Vec<u8>> {
    let mut workspace = vec![0; analysis::polygons_workspace_size(map)?];
    let sizes = analysis::polygon_sizes(map, &mut workspace)?;
    let mut rings = vec![Ring::default(); sizes.rings];
    let mut points = vec![Point::default(); sizes.points];
    analysis::polygons(map, &mut workspace, &mut rings, &mut points)?;

    let corners =
        |ring: &Ring| bytemuck::cast_slice::<_, [i32; 2]>(&points[ring.first..][..ring.length]);
    let mut file = br#"{"type":"FeatureCollection","features":["#.to_vec();
    for (index, rings) in rings.chunk_by(|a, b| a.region == b.region).enumerate() {
        let pieces = rings.chunk_by(|_, next| next.is_hole == 1);
        let pieces: Vec<Vec<_>> = pieces.map(|piece| piece.iter().map(corners).collect()).collect();
        let (separator, label) = (if index > 0 { "," } else { "" }, rings[0].region);
        let (kind, coordinates) = match &pieces[..] {
            [piece] => ("Polygon", serde_json::to_string(piece)?),
            _ => ("MultiPolygon", serde_json::to_string(&pieces)?),
        };
        writeln!(file, "{separator}")?;
        write!(file, r#"{{"type":"Feature","properties":{{"label":{label}}},"#)?;
        write!(file, r#""geometry":{{"type":"{kind}","coordinates":{coordinates}}}}}"#)?;
    }
    writeln!(file, "\n]}}")?;
    Ok(file)
}
