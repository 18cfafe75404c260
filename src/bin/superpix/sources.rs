//! Finds the files to read, and gives each a name of its own for its outputs.

use crate::error::Result;
use crate::results;
use image::ImageFormat;
use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub struct Source {
    pub origin: Origin,
    /// What its outputs' names start with.
    pub name: OsString,
}

pub enum Origin {
    File(PathBuf),
    /// The embedded photo.
    Sample,
    /// A folder that gave no files, and why.
    BadFolder(PathBuf, String),
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn title(&self) -> String {
        match &self.origin {
            Origin::File(path) | Origin::BadFolder(path, _) => path.display().to_string(),
            Origin::Sample => "the sample photo (CC0 by Rachel Michetti)".into(),
        }
    }
}

/// The files of each input in turn, and how many earlier results were passed over among them.
pub fn find(inputs: &[PathBuf], output: &Path) -> (Vec<Source>, usize) {
    if inputs.is_empty() {
        return (vec![Source { origin: Origin::Sample, name: "coffee".into() }], 0);
    }
    let (mut paths, mut sources) = (Vec::new(), Vec::new());
    for input in inputs {
        match files(input) {
            Ok(files) => paths.extend(files),
            Err(cause) => {
                let origin = Origin::BadFolder(input.clone(), cause.to_string());
                sources.push(Source { origin, name: OsString::new() });
            }
        }
    }
    let found = paths.len();
    drop_results(&mut paths, inputs, output);
    let (names, passed_over) = (names(&paths), found - paths.len());
    let files = paths.into_iter().map(Origin::File).zip(names);
    sources.extend(files.map(|(origin, name)| Source { origin, name }));
    (sources, passed_over)
}

/// Drops the tool's own results in the output folder. One that is named on the command line stays,
/// unless its input is there too, as after `*.png`.
fn drop_results(paths: &mut Vec<PathBuf>, inputs: &[PathBuf], output: &Path) {
    let Ok(output) = output.canonicalize() else { return };
    let named: HashSet<_> = inputs.iter().collect();
    let possible_names = paths.iter().flat_map(|path| [stem(path), whole_name(path)]);
    let owners: HashSet<_> =
        possible_names.map(|name| name.to_string_lossy().into_owned()).collect();
    paths.retain(|path| {
        let Some((_, names)) = results::parse_name(path) else { return true };
        let is_asked_for = named.contains(path) && !names.iter().any(|name| owners.contains(name));
        let is_in_output = path.canonicalize().is_ok_and(|real| real.parent() == Some(&output));
        is_asked_for || !is_in_output || !results::is_own(path)
    });
}

/// A file's name without its extension, which may be a double one such as `.nii.gz`.
pub fn stem(path: &Path) -> &OsStr {
    let is_compressed = path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz"));
    let stem = path.file_stem().unwrap_or_default();
    if is_compressed { Path::new(stem).file_stem().unwrap_or_default() } else { stem }
}

fn whole_name(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// A file, or the pictures and arrays directly in a folder, with frame2 before frame10.
pub fn files(input: &Path) -> Result<Vec<PathBuf>> {
    if !input.is_dir() {
        return Ok(vec![input.into()]);
    }
    let entries = input.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let paths = entries?.into_iter().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(|path| looks_like_input(path) && !path.is_dir()).collect();
    files.sort_by_cached_key(|path| (natural_order(whole_name(path)), path.clone()));
    let none = || "the folder holds no pictures, scans or .npy files".into();
    if files.is_empty() { Err(none()) } else { Ok(files) }
}

/// Pictures in formats that cannot be read count too, so that they are named rather than missed.
fn looks_like_input(path: &Path) -> bool {
    const OTHERS: [&str; 12] =
        ["npy", "nii", "nii.gz", "btf", "tf2", "tf8", "gtiff", "heic", "heif", "jxl", "jp2", "dng"];
    let name = whole_name(path).to_string_lossy().to_lowercase();
    let is_other = |other: &&str| name.strip_suffix(other).is_some_and(|rest| rest.ends_with('.'));
    !name.starts_with('.') && (ImageFormat::from_path(path).is_ok() || OTHERS.iter().any(is_other))
}

/// A key that compares runs of digits by their number.
fn natural_order(name: &OsStr) -> Vec<(u8, usize, Vec<u8>)> {
    let parts = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let key = |part: &[u8]| {
        let digits: Vec<u8> = part.iter().copied().skip_while(|&digit| digit == b'0').collect();
        (if part[0].is_ascii_digit() { b'0' } else { part[0] }, digits.len(), digits)
    };
    parts.map(key).collect()
}

/// Each file's stem; or its whole name where stems clash; and then with a number. Names that differ
/// only in case clash, as they do on some file systems.
fn names(paths: &[PathBuf]) -> Vec<OsString> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let mut stems = HashMap::<_, usize>::new();
    paths.iter().for_each(|path| *stems.entry(folded(stem(path))).or_default() += 1);
    let mut taken = HashSet::new();
    let mut repeats = HashMap::<_, usize>::new();
    let name = |path: &PathBuf| {
        let base = if stems[&folded(stem(path))] > 1 { whole_name(path) } else { stem(path) };
        let mut name = base.to_owned();
        let repeats = repeats.entry(folded(base)).or_insert(1);
        while !taken.insert(folded(&name)) {
            *repeats += 1;
            name = base.to_owned();
            name.push(format!("-{repeats}"));
        }
        name
    };
    paths.iter().map(name).collect()
}
