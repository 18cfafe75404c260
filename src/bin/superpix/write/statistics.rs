//! The table of each region's statistics, which the CSV and the polygons share.

use crate::error::Result;
use std::io::Write;
use superpix::analysis::{self, LabelMap, Region, Statistics, Values};

/// A row for each label. In a sequence a last column says whether it is new.
pub struct Table<'a> {
    regions: Vec<Region>,
    means: Vec<f64>,
    variances: Vec<f64>,
    channels: usize,
    is_volume: bool,
    renewed: Option<&'a [u8]>,
}

/// A name, and each label's value.
pub type Column<'a> = (String, Box<dyn Fn(usize) -> f64 + 'a>);

impl<'a> Table<'a> {
    pub fn new(map: &LabelMap<'_>, values: Values<'_>, renewed: Option<&'a [u8]>) -> Result<Self> {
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
        Ok(Self { regions, means, variances, channels, is_volume: map.shape.depth > 1, renewed })
    }

    pub fn columns(&self) -> Vec<Column<'_>> {
        let axes = ["x", "y", "z"].map(String::from);
        let moments = ["xx", "yy", "zz", "xy", "yz", "zx"].map(String::from);
        let channels: Vec<_> = (0..self.channels).map(|channel| channel.to_string()).collect();
        // Each group of columns: its name, what tells its columns apart, and a label's value in one.
        type Group<'a> = (&'a str, &'a [String], fn(&Table<'_>, usize, usize) -> f64);
        let groups: [Group<'_>; 6] = [
            ("centroid", &axes, |table, label, axis| table.regions[label].centroid[axis]),
            ("start", &axes, |table, label, axis| table.regions[label].start[axis].into()),
            ("end", &axes, |table, label, axis| table.regions[label].end[axis].into()),
            ("moment", &moments, |table, label, index| table.regions[label].moments[index]),
            ("mean", &channels, |table, label, index| table.means[label * table.channels + index]),
            ("variance", &channels, |table, label, index| {
                table.variances[label * table.channels + index]
            }),
        ];

        let mut columns: Vec<Column<'_>> = vec![
            ("label".into(), Box::new(|label| label as f64)),
            ("area".into(), Box::new(|label| self.regions[label].area as f64)),
        ];
        for (name, parts, value) in groups {
            for (index, part) in parts.iter().enumerate() {
                if self.is_volume || !part.contains('z') {
                    columns.push((
                        format!("{name}_{part}"),
                        Box::new(move |label| value(self, label, index)),
                    ));
                }
            }
        }
        if let Some(renewed) = self.renewed {
            columns.push(("renewed".into(), Box::new(|label| renewed[label].into())));
        }
        columns
    }

    /// Labels that have no pixels are left out.
    pub fn csv(&self) -> Result<Vec<u8>> {
        let (mut file, columns) = (Vec::new(), self.columns());
        let names: Vec<_> = columns.iter().map(|(name, _)| name.as_str()).collect();
        writeln!(file, "{}", names.join(","))?;
        for label in (0..self.regions.len()).filter(|&label| self.regions[label].area > 0) {
            for (index, (_, value)) in columns.iter().enumerate() {
                write!(file, "{}{}", if index > 0 { "," } else { "" }, value(label))?;
            }
            writeln!(file)?;
        }
        Ok(file)
    }
}
