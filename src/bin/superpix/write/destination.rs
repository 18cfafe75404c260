//! The output folder: what in it the run reads, and what earlier runs left there.

use super::draft::Draft;
use crate::arguments::Product;
use crate::results;
use crate::sources::Source;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Destination {
    folder: PathBuf,
    products: BTreeSet<Product>,
    /// Canonical paths.
    inputs: HashSet<PathBuf>,
    /// For each input's name, the earlier results of the kinds that this run writes.
    earlier: HashMap<String, Vec<PathBuf>>,
}

impl Destination {
    pub fn new<'a>(
        folder: &Path,
        products: &[Product],
        sources: &'a [Source],
        maps: impl Iterator<Item = &'a PathBuf>,
    ) -> Self {
        let inputs = sources.iter().filter_map(Source::path).chain(maps.map(PathBuf::as_path));
        let names = sources.iter().map(|source| source.name.to_string_lossy().into_owned());
        let mut earlier: HashMap<_, Vec<_>> = names.map(|name| (name, Vec::new())).collect();
        for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some((product, names)) = results::parse_name(&path) else { continue };
            let Some(owner) = names.into_iter().find(|name| earlier.contains_key(name)) else {
                continue;
            };
            let comes_with_labels = matches!(product, Product::Tif | Product::Nii)
                && products.contains(&Product::Labels);
            if products.contains(&product) || comes_with_labels && results::is_own(&path) {
                earlier.entry(owner).or_default().push(path);
            }
        }
        Self {
            folder: folder.into(),
            products: products.iter().copied().collect(),
            inputs: inputs.flat_map(fs::canonicalize).collect(),
            earlier,
        }
    }

    /// Starts on the results of the input with this name.
    pub fn draft<'a>(&'a self, name: &'a OsStr) -> Draft<'a> {
        let earlier = self.earlier.get(&*name.to_string_lossy()).map_or(&[][..], Vec::as_slice);
        Draft::new(&self.folder, name, &self.products, &self.inputs, earlier)
    }
}
