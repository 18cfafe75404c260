//! The masks and other maps that go with the inputs.

use crate::arguments::Job;
use crate::array::{Array, Pixels};
use crate::sources::{Source, files};
use crate::{Named, Result, read};
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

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
    masks_transparent: bool,
}

impl MapFiles {
    pub fn find(job: &Job) -> Result<Self> {
        let find = |path: &Option<PathBuf>| path.as_deref().map(Companion::find).transpose();
        Ok(Self {
            mask: find(&job.data.mask)?,
            depth: find(&job.data.depth_map)?,
            edges: find(&job.data.edge_map)?,
            markers: find(&job.ergc.markers)?,
            masks_transparent: job.data.mask_transparent,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.mask, &self.depth, &self.edges, &self.markers]
            .into_iter()
            .flatten()
            .flat_map(Companion::files)
    }

    pub fn read(&self, source: &Source, array: &Array) -> Result<Maps> {
        let read_map = |companion: &Option<Companion>| {
            companion.as_ref().map(|found| read::map(found.of(source)?, array.shape)).transpose()
        };
        let read_markers = |found: &Companion| {
            let path = found.of(source)?;
            let (markers, shape) = read::markers(path)?;
            read::check_shape(path, shape, array.shape).map(|()| markers)
        };
        let keep = |map: &Array, is_void: fn(&Pixels<'_>, usize) -> bool| {
            let pixels = map.pixels();
            (0..map.shape.pixels()).map(|pixel| u8::from(!is_void(&pixels, pixel))).collect()
        };
        Ok(Maps {
            mask: match read_map(&self.mask)? {
                Some(mask) => Some(keep(&mask, |pixels, at| pixels.is_blank(at))),
                None => self
                    .masks_transparent
                    .then(|| keep(array, |pixels, at| pixels.is_transparent(at))),
            },
            depth: read_map(&self.depth)?,
            edges: read_map(&self.edges)?,
            markers: self.markers.as_ref().map(read_markers).transpose()?,
        })
    }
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
        for file in files(path)? {
            by_stem.entry(file.file_stem().unwrap_or_default().into()).or_default().push(file);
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
        let stem = source.path.as_deref().and_then(Path::file_stem).unwrap_or(&source.name);
        match by_stem.get(stem).map(Vec::as_slice) {
            Some([file]) => Ok(file),
            Some(_) => Err(format!("{folder} holds several files named {}", stem.display()).into()),
            None => Err(format!("{folder} holds no file named {}", stem.display()).into()),
        }
    }
}
