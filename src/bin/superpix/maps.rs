//! The masks and other maps that go with the inputs.

use crate::arguments::Job;
use crate::array::{Array, Pixels, intersect};
use crate::error::{Named, Result};
use crate::read::{self, Purpose};
use crate::samples::Samples;
use crate::sources::{Source, files, stem};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use superpix::Shape;

/// The maps that go with one input.
pub struct Maps {
    pub mask: Option<Vec<u8>>,
    pub depth: Option<Array>,
    pub edges: Option<Array>,
    pub markers: Option<Vec<i32>>,
}

/// Where the maps of all inputs are.
pub struct MapFiles {
    mask: Option<Companion>,
    depth: Option<Companion>,
    edges: Option<Companion>,
    markers: Option<Companion>,
}

impl MapFiles {
    pub fn find(job: &Job) -> Result<Self> {
        let find = |path: &Option<PathBuf>| path.as_deref().map(Companion::find).transpose();
        Ok(Self {
            mask: find(&job.data.mask)?,
            depth: find(&job.data.depth_map)?,
            edges: find(&job.data.edge_map)?,
            markers: find(&job.ergc.markers)?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.mask, &self.depth, &self.edges, &self.markers]
            .into_iter()
            .flatten()
            .flat_map(Companion::files)
    }

    /// The shape of a source's maps, which tells what the axes of a bare array are.
    pub fn shape(&self, source: &Source) -> Result<Option<Shape>> {
        let map = [&self.mask, &self.depth, &self.markers].into_iter().flatten().next();
        map.map(|map| read::map_shape(map.of(source)?)).transpose()
    }

    pub fn read(&self, source: &Source, array: &Array) -> Result<Maps> {
        let read_map = |companion: &Option<Companion>, purpose| {
            companion.as_ref().map(|found| read::map(found.of(source)?, purpose, array)).transpose()
        };
        let read_markers = |found: &Companion| read::markers(found.of(source)?, array);
        Ok(Maps {
            mask: read_map(&self.mask, Purpose::Codes)?
                .and_then(|mask| intersect([Some(all_but(&mask, Pixels::is_blank)), mask.valid()])),
            depth: read_map(&self.depth, Purpose::Image)?.map(|depth| filled(depth, f64::NAN)),
            edges: read_map(&self.edges, Purpose::Image)?.map(|edges| filled(edges, 0.0)),
            markers: self.markers.as_ref().map(read_markers).transpose()?,
        })
    }
}

impl Maps {
    /// 0 for each pixel that a mask or its alpha leaves out, or `None` if there is no such pixel.
    pub fn valid(&self, job: &Job, array: &Array) -> Option<Vec<u8>> {
        let opaque = job.data.mask_transparent.then(|| all_but(array, Pixels::is_transparent));
        intersect([self.mask.clone(), opaque, array.mask.clone()])
    }
}

fn all_but<'a>(map: &'a Array, is_void: fn(&Pixels<'a>, usize) -> bool) -> Vec<u8> {
    let pixels = map.pixels();
    (0..map.shape.pixels()).map(|pixel| u8::from(!is_void(&pixels, pixel))).collect()
}

/// A map with `fill` wherever its file has no data.
fn filled(map: Array, fill: f64) -> Array {
    let Some(valid) = map.valid() else { return map };
    let pixels = map.pixels();
    let values = valid.iter().enumerate();
    let values = values.map(|(at, &valid)| if valid == 0 { fill } else { pixels.value(at, 0) });
    Array::new(Samples::collect(values.map(|value| value as f32)), map.shape, 1)
}

/// A map that goes with the inputs: one file for all, or a folder with one for each.
enum Companion {
    File(PathBuf),
    Folder(PathBuf, HashMap<OsString, Vec<PathBuf>>),
}

impl Companion {
    fn find(path: &Path) -> Result<Self> {
        if !path.metadata().named(path.display())?.is_dir() {
            return Ok(Self::File(path.into()));
        }
        let mut by_stem = HashMap::<_, Vec<_>>::new();
        for file in files(path).named(path.display())? {
            by_stem.entry(stem(&file).into()).or_default().push(file);
        }
        Ok(Self::Folder(path.into(), by_stem))
    }

    fn files(&self) -> Vec<&PathBuf> {
        match self {
            Self::File(path) => vec![path],
            Self::Folder(_, by_stem) => by_stem.values().flatten().collect(),
        }
    }

    /// The file that goes with a source.
    fn of(&self, source: &Source) -> Result<&Path> {
        let (folder, by_stem) = match self {
            Self::File(path) => return Ok(path),
            Self::Folder(folder, by_stem) => (folder.display(), by_stem),
        };
        let stem = source.path().map_or(&*source.name, stem);
        match by_stem.get(stem).map(Vec::as_slice) {
            Some([file]) => Ok(file),
            Some(_) => Err(format!("{folder} holds several files named {}", stem.display()).into()),
            None => Err(format!("{folder} holds no file named {}", stem.display()).into()),
        }
    }
}
