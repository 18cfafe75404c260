# Formatting, lints and types.

lint_rust() {
    export CARGO_TARGET_DIR=$work/clippy
    cargo fmt --check
    cargo clippy --locked --all-targets --features cli,capi -- -D warnings
    cargo clippy --locked --no-default-features -- -D warnings
    cargo clippy --locked --no-default-features --features capi,panic-handler -- -D warnings
    cargo fmt --check --manifest-path fuzz/Cargo.toml
    cargo clippy --locked --manifest-path fuzz/Cargo.toml -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --features rayon
}

lint_c() {
    git ls-files '*.c' '*.h' '*.cpp' '*.hpp' ':!include/superpix.h' |
        xargs clang-format --style=file:.ci/clang-format.yml --dry-run --Werror
    # Each header stands alone, under a second compiler.
    clang -std=c99 $warnings -fsyntax-only include/superpix.h
    clang++ -std=c++17 $warnings -fsyntax-only -isystem "$(pkg-config --variable=includedir opencv4)" \
        -Iinclude include/superpix.hpp include/superpix/*.hpp benches/*.cpp
}

lint_python() {
    ruff check
    ruff format --check
    git ls-files '*.py' ':!tests' | xargs mypy --cache-dir "$work/mypy"
}
