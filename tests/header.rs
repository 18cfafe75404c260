//! The committed C header is the one that cbindgen generates.

use heck::ToSnakeCase;
use std::fs;
use std::path::Path;

/// Gives each public type with a C layout, and each public constant, its `spx_` name.
fn export_items(folder: &Path, export: &mut cbindgen::ExportConfig) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            export_items(&path, export);
            continue;
        }
        let mut c_layout = false;
        for line in fs::read_to_string(&path).unwrap_or_default().lines() {
            match line.split([' ', ':']).collect::<Vec<_>>()[..] {
                ["pub", "struct" | "enum", name, ..] if c_layout => {
                    let c_name = format!("spx_{}", name.trim_start_matches("spx_").to_snake_case());
                    export.include.push(name.into());
                    export.rename.entry(name.into()).or_insert(c_name);
                }
                ["pub", "const", name, ..] if name != "fn" => {
                    export.rename.insert(name.into(), format!("SPX_{name}"));
                }
                _ => {}
            }
            c_layout = line.starts_with("#[repr(") || c_layout && line.starts_with('#');
        }
    }
}

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    export_items(&root.join("src"), &mut config.export);
    config.export.include.sort();
    config.after_includes = config.after_includes.map(|macros| {
        macros
            .replace("{major}", env!("CARGO_PKG_VERSION_MAJOR"))
            .replace("{minor}", env!("CARGO_PKG_VERSION_MINOR"))
            .replace("{patch}", env!("CARGO_PKG_VERSION_PATCH"))
    });
    let mut generated = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    builder.generate().unwrap().write(&mut generated);

    let path = root.join("include/superpix.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let committed = fs::read(path).unwrap();
    assert!(committed == generated, "run: UPDATE_HEADER=1 cargo test --test header");
}
