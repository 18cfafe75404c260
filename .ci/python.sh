# The Python package. test_python installs it, for the steps that follow.

# Goes the long way, to show that each file holds all it should: the sdist, a wheel from that, and
# a new environment outside the checkout. The wheel is a quick build, with overflow checks.
test_wheel() (
    in_temporary_folder
    pip install --quiet --no-compile "$(grep -o 'maturin>=[0-9.,<]*' "$root/pyproject.toml")"
    local folder=$PWD
    (cd "$root" && maturin sdist --out "$folder")
    RUSTFLAGS=$one_level CARGO_TARGET_DIR=$work/wheel MATURIN_PEP517_ARGS="--profile dev" \
        pip wheel --quiet --no-build-isolation --no-deps --no-cache-dir superpix-*.tar.gz
    python3 -m venv alone
    alone/bin/pip install --quiet --no-compile superpix-*-abi3-*.whl
    [[ $(alone/bin/pip freeze | grep -o '^[a-z]*' | xargs) == "numpy superpix" ]]
    ls alone/lib/*/site-packages/superpix/{py.typed,_native.pyi}
    alone/bin/python - "$root/Cargo.toml" <<'END'
import sys, tomllib, numpy, superpix
assert superpix.__version__ == tomllib.load(open(sys.argv[1], "rb"))["package"]["version"]
assert superpix.segment(numpy.eye(64), 12, method="accurate", threads=2).max() == 11
END
    [[ $(alone/bin/python -c 'import superpix.dask' 2>&1) == *"pip install 'superpix[dask]'"* ]]
    pip install --quiet --no-compile --no-deps --force-reinstall superpix-*.whl
)

test_python() {
    test_wheel
    pytest --quiet tests/python
}

test_snippets() {
    pytest --quiet tests/snippets
}

lint_python_crate() {
    export CARGO_TARGET_DIR=$work/clippy
    cargo fmt --check --manifest-path python/Cargo.toml
    cargo clippy --locked --manifest-path python/Cargo.toml -- -D warnings
}
