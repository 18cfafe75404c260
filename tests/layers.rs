//! No two source files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The words in each statement that starts with `start`, up to its semicolon.
fn statements<'a>(source: &'a str, start: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    source.split(start).skip(1).map(|rest| {
        let statement = rest.split(';').next().unwrap();
        statement.split(|c: char| c != '_' && !c.is_alphanumeric()).collect()
    })
}

fn check_folder(folder: &Path) {
    let mut sources = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if path.is_dir() {
            check_folder(&path);
        } else if path.extension() == Some("rs".as_ref()) {
            sources.insert(name, fs::read_to_string(path).unwrap());
        }
    }
    let parent = sources.remove("mod").unwrap_or_default();
    // A file is imported by its own name, or by one that the folder's `mod.rs` takes from it.
    let imports = |source: &str, other: &str| {
        let start = format!("use {other}::");
        let names: BTreeSet<_> = statements(&parent, &start).flatten().chain([other]).collect();
        statements(source, "\nuse super::").flatten().any(|w| !w.is_empty() && names.contains(w))
    };
    for (name, source) in &sources {
        for (other, other_source) in sources.iter().filter(|(other, _)| *other < name) {
            let mutual = imports(source, other) && imports(other_source, name);
            assert!(!mutual, "{name} and {other} in {folder:?} import each other");
        }
    }
}

#[test]
fn imports_point_one_way() {
    check_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
}
