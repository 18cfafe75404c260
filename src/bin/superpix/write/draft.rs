//! The results of one input. They are written to a hidden folder, and take the place of the earlier
//! ones only when all are whole.

use super::pictures::{self, Preview};
use super::statistics::Table;
use super::{labels, polygons};
use crate::arguments::Product;
use crate::array::Array;
use crate::error::{Named, Result};
use crate::place::Place;
use crate::results;
use crate::segment::Regions;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use superpix::analysis::LabelMap;
use superpix::hierarchy::Hierarchy;

/// Where a process keeps its draft. It lies in the output folder, so that files move by renaming.
pub fn staging_folder(output: &Path, process: u32) -> PathBuf {
    output.join(format!(".superpix-{process}"))
}

pub struct Draft<'a> {
    folder: &'a Path,
    staging: PathBuf,
    name: &'a OsStr,
    products: &'a BTreeSet<Product>,
    /// The canonical paths of the files that the run reads.
    inputs: &'a HashSet<PathBuf>,
    /// Results that are stale once the new ones are there.
    earlier: &'a [PathBuf],
    staged: Vec<OsString>,
    /// A line about each file that could not be made.
    left_out: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(
        folder: &'a Path,
        name: &'a OsStr,
        products: &'a BTreeSet<Product>,
        inputs: &'a HashSet<PathBuf>,
        earlier: &'a [PathBuf],
    ) -> Self {
        let staging = staging_folder(folder, std::process::id());
        Self {
            folder,
            staging,
            name,
            products,
            inputs,
            earlier,
            staged: Vec::new(),
            left_out: Vec::new(),
        }
    }

    /// Writes the results of a picture, or of one frame: its index and the number of frames.
    pub fn add(
        &mut self,
        frame: Option<(usize, usize)>,
        array: &Array,
        regions: &Regions,
    ) -> Result<()> {
        let mut files = Vec::new();
        for (index, (asked, level)) in regions.levels.iter().enumerate() {
            let map = LabelMap { labels: &level.labels, shape: array.shape, count: level.count };
            for product in self.products_of(array) {
                let is_for_each_level = !matches!(product, Product::Distances | Product::Strength);
                let count = (regions.levels.len() > 1 && is_for_each_level).then_some(*asked);
                let name = results::file_name(self.name, frame, count, product);
                if product == Product::Png && !pictures::holds_labels(&map) {
                    let reason = "it holds only 2-D maps of up to 65535 regions";
                    self.left_out
                        .push(format!("left out {}: {reason}", self.folder.join(name).display()));
                } else if index == 0 || is_for_each_level {
                    self.check_is_free(&self.folder.join(&name))?;
                    files.push((name, product, map));
                }
            }
        }

        fs::create_dir_all(&self.staging).named(self.folder.display())?;
        let preview = LazyLock::new(|| Preview::new(array, &regions.levels[0].1.labels));
        files.par_iter().try_for_each(|(name, product, map)| {
            let (staged, path) = (self.staging.join(name), self.folder.join(name));
            write(&staged, *product, map, array, regions, || &preview).named(path.display())?;
            // Some file systems report a full disk only now, which must come before a file is lost.
            if path.exists() {
                File::options()
                    .write(true)
                    .open(staged)
                    .and_then(|file| file.sync_data())
                    .named(path.display())?;
            }
            Result::Ok(())
        })?;
        self.staged.extend(files.into_iter().map(|(name, ..)| name));
        Ok(())
    }

    /// Puts the new results in place and removes the stale ones. Returns a line about each file.
    pub fn commit(mut self) -> Result<Vec<String>> {
        let written: Vec<_> = self.staged.iter().map(|name| self.folder.join(name)).collect();
        let mut lines = Vec::new();
        for (name, path) in self.staged.iter().zip(&written) {
            fs::rename(self.staging.join(name), path).named(path.display())?;
            lines.push(format!("wrote {}", path.display()));
        }
        lines.append(&mut self.left_out);
        for path in self.earlier.iter().filter(|&path| !written.contains(path)) {
            if path.is_file() && !self.is_input(path) {
                fs::remove_file(path).named(path.display())?;
                lines.push(format!("removed the stale {}", path.display()));
            }
        }
        Ok(lines)
    }

    /// Labels also come in the format that keeps the input's place.
    fn products_of(&self, array: &Array) -> BTreeSet<Product> {
        let placed = array.place.as_ref().map(|place| match place {
            Place::Map(_) => Product::Tif,
            Place::Scanner(_) => Product::Nii,
        });
        let placed = placed.filter(|_| self.products.contains(&Product::Labels));
        self.products.iter().copied().chain(placed).collect()
    }

    fn is_input(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.inputs.contains(&real))
    }

    fn check_is_free(&self, path: &Path) -> Result<()> {
        let obstacle = match (self.is_input(path), path.is_dir()) {
            (true, _) => "an input",
            (_, true) => "a folder",
            _ => return Ok(()),
        };
        Err(format!("its output {} is {obstacle}; choose another --output", path.display()).into())
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.staging);
    }
}

fn write<'a>(
    path: &Path,
    product: Product,
    map: &LabelMap<'_>,
    array: &Array,
    regions: &Regions,
    preview: impl Fn() -> &'a Preview<'a>,
) -> Result<()> {
    let LabelMap { labels, shape, .. } = *map;
    let table = || Table::new(map, array.values(), regions.renewed.as_deref());
    let bytes = match product {
        Product::Labels => return labels::npy(map, path),
        Product::Nii => return labels::nifti(map, array, path),
        Product::Tif => labels::tiff(map, array)?,
        Product::Png => pictures::labels(map)?,
        Product::Overlay => preview().overlay(map)?,
        Product::Mean => preview().mean_colours(map)?,
        Product::Stats => table()?.csv()?,
        Product::Polygons => polygons::geojson(map, &table()?, array.place.as_ref())?,
        Product::Distances => pictures::distances(&regions.distances, shape)?,
        Product::Strength => {
            let labels = regions.superpixels.as_deref().unwrap_or(labels);
            pictures::strength(&Hierarchy { shape, labels, merges: &regions.merges })?
        }
    };
    Ok(fs::write(path, bytes)?)
}
