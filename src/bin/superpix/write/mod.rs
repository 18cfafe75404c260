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
        let make = |(path, product, map): &(PathBuf, Product, LabelMap<'_>)| {
            let hierarchy =
                Hierarchy { shape: map.shape, labels: map.labels, merges: &regions.merges };
            match product {
                Product::Labels => tables::npy(map).map(Some),
                Product::Png => pictures::labels(map),
                Product::Overlay => preview.overlay(map).map(Some),
                Product::Mean => preview.mean_colours(map).map(Some),
                Product::Stats => {
                    tables::csv(map, array.values(), regions.renewed.as_deref()).map(Some)
                }
                Product::Polygons => tables::geojson(map).map(Some),
                Product::Distances => regions
                    .distances
                    .as_ref()
                    .map(|all| pictures::distances(all, map.shape))
                    .transpose(),
                Product::Strength => pictures::strength(&hierarchy).map(Some),
            }
            .named(path.display())
        };
        let contents: Vec<_> = files.par_iter().map(make).collect::<Result<_>>()?;
        let save = |((path, ..), contents): (&(PathBuf, _, _), Option<Vec<u8>>)| {
            let Some(contents) = contents else {
                return Ok(format!(
                    "left out {}: it holds only 2-D maps of up to 65535 regions",
                    path.display()
                ));
            };
            // An old output may be a link to something else, so it is replaced rather than opened.
            let _ = fs::remove_file(path);
            fs::write(path, contents).named(path.display())?;
            Ok(format!("wrote {}", path.display()))
        };
        files.iter().zip(contents).map(save).collect()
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
