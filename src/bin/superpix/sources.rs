//! Finds the files to read, and gives each a name of its own for its outputs.

use crate::{Named, Result, complain};
use image::ImageFormat;
use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub struct Source {
    /// `None` for the embedded sample.
    pub path: Option<PathBuf>,
    /// What its outputs' names start with.
    pub name: OsString,
}

/// The files of each input in turn, and how many folders gave none.
pub fn find(inputs: &[PathBuf]) -> (Vec<Source>, usize) {
    if inputs.is_empty() {
        return (vec![Source { path: None, name: "coffee".into() }], 0);
    }
    let (mut paths, mut failures) = (Vec::new(), 0);
    for input in inputs {
        match files(input) {
            Ok(files) => paths.extend(files),
            Err(error) => {
                complain(error);
                failures += 1;
            }
        }
    }
    let names = names(&paths);
    (
        paths.into_iter().map(Some).zip(names).map(|(path, name)| Source { path, name }).collect(),
        failures,
    )
}

/// A file, or the pictures and arrays directly in a folder, with frame2 before frame10.
pub fn files(input: &Path) -> Result<Vec<PathBuf>> {
    if !input.is_dir() {
        return Ok(vec![input.into()]);
    }
    let entries = input.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let paths = entries.named(input.display())?.into_iter().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(|path| looks_like_input(path) && !path.is_dir()).collect();
    files.sort_by_cached_key(|path| {
        (natural_order(path.file_name().unwrap_or_default()), path.clone())
    });
    let none = || format!("{}: the folder holds no pictures or .npy files", input.display()).into();
    if files.is_empty() { Err(none()) } else { Ok(files) }
}

/// Pictures in formats that cannot be read count too, so that they are named rather than missed.
fn looks_like_input(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let others = ["npy", "heic", "heif", "jxl", "jp2", "dng"];
    let is_other =
        |extension: &OsStr| others.iter().any(|other| extension.eq_ignore_ascii_case(other));
    !is_hidden && (ImageFormat::from_path(path).is_ok() || path.extension().is_some_and(is_other))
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
    let folded = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
    let mut stems = HashMap::<_, usize>::new();
    paths.iter().for_each(|path| *stems.entry(folded(path.file_stem())).or_default() += 1);
    let mut taken = HashSet::new();
    let mut repeats = HashMap::<_, usize>::new();
    let name = |path: &PathBuf| {
        let base =
            if stems[&folded(path.file_stem())] > 1 { path.file_name() } else { path.file_stem() };
        let mut name = base.unwrap_or_default().to_owned();
        let repeats = repeats.entry(folded(base)).or_insert(1);
        while !taken.insert(folded(Some(&name))) {
            *repeats += 1;
            name = base.unwrap_or_default().to_owned();
            name.push(format!("-{repeats}"));
        }
        name
    };
    paths.iter().map(name).collect()
}
