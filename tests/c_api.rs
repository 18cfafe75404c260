//! Builds the C library, and runs the programs in `tests/c` and `tests/cpp` against it.

#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// What a command prints, if it succeeds.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{errors}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// Built with the same arguments as in CMake, so that the two can share a build.
static ARCHIVE: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(SCRATCH).parent().unwrap();
    run(Command::new(env!("CARGO"))
        .current_dir(ROOT)
        .args(["rustc", "--lib", "--profile", "capi", "--crate-type", "staticlib"])
        .args(["--no-default-features", "--features", "capi,panic-handler,full", "--target-dir"])
        .arg(target));
    target.join("capi/libsuperpix.a")
});

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let found: Vec<_> = paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    assert!(!found.is_empty());
    found
}

/// `headers` is the folder that `superpix.h` comes from.
fn run_programs(folder: &str, language: &str, headers: &str, flags: &[&str]) {
    let host = run(Command::new(env!("CARGO")).arg("-vV"));
    let host = host.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let mut build = cc::Build::new();
    build.cpp(language == "cpp").host(host).target(host).opt_level(0).cargo_metadata(false);
    build.include(Path::new(ROOT).join(headers)).warnings(true).emit_rerun_if_env_changed(false);
    let built = tempfile::tempdir_in(SCRATCH).unwrap();
    for source in files(folder, language) {
        let program = built.path().join(source.file_stem().unwrap());
        let mut compile = build.get_compiler().to_command();
        run(compile.args(flags).arg(&source).arg(&*ARCHIVE).args(["-pthread", "-o"]).arg(&program));
        run(&mut Command::new(program));
    }
}

/// The `spx_` functions that a header declares.
fn declared() -> BTreeSet<String> {
    let header = read("include/superpix.h");
    let starts = header.lines().filter(|line| !line.starts_with([' ', '/', '#']));
    let names = starts.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    names.filter(|name| name.starts_with("spx_")).map(String::from).collect()
}

#[test]
fn the_c_programs_pass() {
    run_programs("tests/c", "c", "include", &["-std=c99"]);
}

#[test]
fn a_program_built_from_the_released_header_passes() {
    run_programs("tests/released", "c", "tests/released", &["-std=c99"]);
}

#[test]
fn the_cpp_programs_pass_with_exceptions_off() {
    run_programs("tests/cpp", "cpp", "include", &["-std=c++17", "-fno-exceptions", "-fno-rtti"]);
}

#[test]
fn the_cpp_headers_cover_the_c_api() {
    let wrappers: String = files("include/superpix", "hpp").iter().map(read).collect();
    let code = wrappers.lines().filter(|line| !line.trim_start().starts_with("//"));
    let words: BTreeSet<_> =
        code.flat_map(|line| line.split(|c: char| c != '_' && !c.is_alphanumeric())).collect();
    // `spx_segment_with` and `spx_status_describe` do the work of the last two.
    let unwrapped = ["spx_version", "spx_segment", "spx_status_message"];
    // The call without structs is a shorter way to `spx_segment`.
    for name in declared().into_iter().filter(|name| !name.starts_with("spx_segment_packed")) {
        assert!(words.contains(&*name) || unwrapped.contains(&&*name), "{name} has no wrapper");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_exports_its_header_and_imports_no_allocator() {
    let symbols = |kind: &str| -> BTreeSet<String> {
        // Naming the format keeps `nm` from handing Rust's objects to a linker plug-in.
        let format = run(Command::new("objdump").arg("-f").arg(&*ARCHIVE));
        let format = format.split("file format ").nth(1).unwrap().lines().next().unwrap();
        let listing =
            run(Command::new("nm").args(["-gA", "--target", format, kind]).arg(&*ARCHIVE));
        let own = listing.lines().filter(|line| line.contains(".a:superpix"));
        own.map(|line| line.rsplit(' ').next().unwrap().into()).collect()
    };
    assert_eq!(symbols("--defined-only"), declared());
    for name in symbols("--undefined-only") {
        let allowed = ["abort", "bcmp", "memcmp", "memcpy", "memmove", "memset", "getauxval"];
        assert!(allowed.contains(&&*name) || name.starts_with("__aarch64_"), "it needs {name}");
    }
}
