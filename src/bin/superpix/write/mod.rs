//! Writes the outputs of each input, and never over a file that the run reads.

mod pictures;
mod tables;

pub use pictures::MASKED_IN_PNG;

use crate::arguments::Product;
use crate::array::Array;
use crate::segment::Regions;
use crate::{Named, Result};
use pictures::Preview;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use superpix::analysis::LabelMap;
use superpix::hierarchy::Hierarchy;

pub struct Destination {
    folder: PathBuf,
    /// Canonical paths.
    inputs: HashSet<PathBuf>,
}

impl Product {
    /// None ends in another, so that different names never give the same file.
    fn suffix(self) -> &'static str {
        match self {
            Self::Labels => ".labels.npy",
            Self::Png => ".labels.png",
            Self::Overlay => ".overlay.png",
            Self::Mean => ".mean.png",
            Self::Stats => ".stats.csv",
            Self::Polygons => ".polygons.geojson",
            Self::Distances => ".distances.png",
            Self::Strength => ".strength.png",
        }
    }

    fn is_for_each_level(self) -> bool {
        !matches!(self, Self::Distances | Self::Strength)
    }
}

/// What goes into one file.
enum Contents {
    Bytes(Vec<u8>),
    /// The label map as it is, which needs no copy.
    Labels,
    LeftOut,
}

impl Contents {
    /// Returns a line about the file.
    fn save(self, map: &LabelMap<'_>, path: &Path) -> Result<String> {
        // An old output may be a link to something else, so it is replaced rather than opened.
        let fresh = || {
            let _ = fs::remove_file(path);
            path
        };
        match self {
            Self::Bytes(bytes) => fs::write(fresh(), bytes)?,
            Self::Labels => tables::npy(map, fresh())?,
            Self::LeftOut => {
                let reason = "it holds only 2-D maps of up to 65535 regions";
                return Ok(format!("left out {}: {reason}", path.display()));
            }
        }
        Ok(format!("wrote {}", path.display()))
    }
}

impl Destination {
    pub fn new<'a>(folder: &Path, inputs: impl Iterator<Item = &'a PathBuf>) -> Self {
        Self { folder: folder.into(), inputs: inputs.flat_map(fs::canonicalize).collect() }
    }

    /// Returns a line about each file.
    pub fn write(
        &self,
        name: &OsStr,
        products: &[Product],
        array: &Array,
        regions: &Regions,
    ) -> Result<Vec<String>> {
        fs::create_dir_all(&self.folder).named(self.folder.display())?;
        let (mut files, products) = (Vec::new(), BTreeSet::from_iter(products));
        for (index, (asked, level)) in regions.levels.iter().enumerate() {
            let map = LabelMap { labels: &level.labels, shape: array.shape, count: level.count };
            for &&product in
                products.iter().filter(|product| index == 0 || product.is_for_each_level())
            {
                let mut name = name.to_owned();
                if regions.levels.len() > 1 && product.is_for_each_level() {
                    name.push(format!(".k{asked}"));
                }
                name.push(product.suffix());
                files.push((self.free_path(&name)?, product, map));
            }
        }

        // All are made before any is written, so that a refusal leaves nothing behind.
        let preview = LazyLock::new(|| Preview::new(array, &regions.levels[0].1.labels));
        let make = |product: Product, map: &LabelMap<'_>| -> Result<Contents> {
            let LabelMap { labels, shape, .. } = *map;
            Ok(Contents::Bytes(match product {
                Product::Labels => return Ok(Contents::Labels),
                Product::Png if !pictures::holds_labels(map) => return Ok(Contents::LeftOut),
                Product::Png => pictures::labels(map)?,
                Product::Overlay => preview.overlay(map)?,
                Product::Mean => preview.mean_colours(map)?,
                Product::Stats => tables::csv(map, array.values(), regions.renewed.as_deref())?,
                Product::Polygons => tables::geojson(map)?,
                Product::Distances => pictures::distances(&regions.distances, shape)?,
                Product::Strength => {
                    pictures::strength(&Hierarchy { shape, labels, merges: &regions.merges })?
                }
            }))
        };
        let made =
            files.par_iter().map(|(path, product, map)| make(*product, map).named(path.display()));
        let contents: Vec<_> = made.collect::<Result<_>>()?;
        let pairs = files.par_iter().zip(contents);
        pairs
            .map(|((path, _, map), contents)| contents.save(map, path).named(path.display()))
            .collect()
    }

    fn free_path(&self, name: &OsStr) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if path.canonicalize().is_ok_and(|real| self.inputs.contains(&real)) {
            return Err(format!(
                "its output {} is an input; choose another --output",
                path.display()
            )
            .into());
        }
        Ok(path)
    }
}
