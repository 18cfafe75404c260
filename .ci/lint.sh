# Formatting, lints and types.

lint_rust() {
    export CARGO_TARGET_DIR=$work/clippy
    cargo fmt --check
    cargo clippy --locked --all-targets --features cli,capi -- -D warnings
    cargo clippy --locked --no-default-features -- -D warnings
    cargo clippy --locked --no-default-features --features capi,panic-handler -- -D warnings
    rustfmt --check --edition 2024 cmake/extract_object.rs
    clippy-driver --edition 2024 -D warnings --emit metadata --out-dir "$work/clippy" \
        cmake/extract_object.rs
    cargo fmt --check --manifest-path fuzz/Cargo.toml
    cargo clippy --locked --manifest-path fuzz/Cargo.toml -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --features rayon
}

# Each feature alone.
lint_features() {
    local feature
    export CARGO_TARGET_DIR=$work/clippy
    for feature in $(cargo metadata --no-deps --format-version 1 | python3 -c \
        'import json, sys; print(*json.load(sys.stdin)["packages"][0]["features"])'); do
        cargo clippy --locked --no-default-features --features "$feature" -- -D warnings
    done
}

lint_workflows() {
    "$work/actionlint/bin/actionlint" -shellcheck= -pyflakes=
}

lint_c() {
    git ls-files '*.c' '*.h' '*.cpp' '*.hpp' ':!*/superpix.h' |
        xargs clang-format --style=file:.ci/clang-format.yml --dry-run --Werror
    # Each header stands alone, under a second compiler.
    clang -std=c99 $warnings -fsyntax-only include/superpix.h
    clang++ -std=c++17 $warnings -fsyntax-only -isystem "$(pkg-config --variable=includedir opencv4)" \
        -Iinclude include/superpix.hpp include/superpix/*.hpp benches/*.cpp
    # An older standard gets one message.
    c++ -std=c++14 -fsyntax-only include/superpix.hpp 2> "$work/cpp14.txt" || true
    [[ $(grep -c error: "$work/cpp14.txt") == 1 ]]
    grep 'error:.*needs C++17' "$work/cpp14.txt"
}

lint_python() {
    ruff check
    ruff format --check
    git ls-files '*.py' ':!tests' | xargs mypy --cache-dir "$work/mypy"
}
