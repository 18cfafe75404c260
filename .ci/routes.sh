# Consumes the library by each route, from a temporary folder, with the CMake lines of the docs.

in_temporary_folder() {
    cd "$(mktemp -d)"
    trap "rm -rf '$PWD'" EXIT
}

# Fails unless there are names on standard input, and all are the library's own.
only_spx_names() {
    awk '/^spx_/ { own++; next } /./ && !/:$/ { print; other++ } END { exit !own || other }'
}

# Writes a project of the C example, whose CMakeLists.txt ends in the docs' block with these words.
consumer() {
    mkdir -p app
    cp "$root/examples/c/segment.c" app/main.c
    {
        echo 'cmake_minimum_required(VERSION 3.21)'
        echo 'project(app C)'
        echo 'add_executable(app main.c)'
        awk -v RS='```' -v words="$1" 'sub(/^cmake\n/, "") && index($0, words)' "$root/docs/cmake.md"
    } > app/CMakeLists.txt
}

segments() {
    "$@" | grep '^12 regions'
}

# A repository of the files as they are now, committed or not.
repository() {
    git init --quiet --initial-branch=main "$1"
    (cd "$root" && git ls-files -z --cached --others --exclude-standard | tar -c --null -T -) |
        tar -x -C "$1"
    git -C "$1" add --all
    git -C "$1" -c user.name=ci -c user.email=ci@localhost commit --quiet --message=Snapshot
}

# from_prefix FOLDER: find_package and pkg-config, with no Rust in reach.
from_prefix() (
    export PATH=/usr/bin:/bin PKG_CONFIG_PATH=$1/lib/pkgconfig
    rm -rf app
    consumer find_package
    cmake -S app -B app/build -DCMAKE_PREFIX_PATH="$1"
    cmake --build app/build
    segments app/build/app
    c++ -std=c++17 "$root/examples/cpp/segment.cpp" $(pkg-config --cflags --libs superpix) -pthread
    LD_LIBRARY_PATH=$1/lib ./a.out | grep '^200 regions'
    grep -Fx "version = \"$(pkg-config --modversion superpix)\"" "$root/Cargo.toml"
)

route_installed() {
    in_temporary_folder
    local options=(-S "$root" -DSUPERPIX_CARGO_TARGET_DIR="$root/target")

    cmake "${options[@]}" -B shared -DBUILD_SHARED_LIBS=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenCV=ON
    cmake --build shared
    nm -D --defined-only -j shared/libsuperpix.so | only_spx_names
    readelf -d shared/libsuperpix.so | grep 'SONAME.*libsuperpix\.so\.[0-9]'
    cmake --install shared --prefix installed
    mv installed moved
    rm -r shared
    from_prefix "$PWD/moved"

    cmake "${options[@]}" -B static -G Ninja -DSUPERPIX_EXAMPLES=OFF -DCMAKE_BUILD_TYPE=Debug
    cmake --build static --target package
    nm -g --defined-only -j static/libsuperpix.a | only_spx_names
    # The build type changes nothing in the Rust code.
    cmp static/rust/superpix.o "$work/host/rust/superpix.o"
    mkdir unpacked
    tar -x -f static/superpix-*.tar.gz -C unpacked --strip-components=1
    rm -r static
    from_prefix "$PWD/unpacked"
}

route_subdirectory() {
    in_temporary_folder
    consumer add_subdirectory
    sed -i "s|third_party/superpix|\"$root\" superpix|" app/CMakeLists.txt
    cmake -S app -B build -DSUPERPIX_CARGO_TARGET_DIR="$root/target"
    cmake --build build
    segments build/app
    [[ ! -e build/superpix/examples && ! -e build/superpix/tests ]]
    [[ $(< build/CMakeCache.txt) != *OpenCV* ]]
}

route_beside_rust() {
    in_temporary_folder
    echo '#[no_mangle] extern "C" fn other() { println!("{:?}", vec![1]) }' |
        rustc - --crate-type staticlib -o other.a
    ar rcs superpix.a "$work/host/rust/superpix.o"
    for libraries in "superpix.a other.a" "other.a superpix.a"; do
        cc -I"$root/include" "$root/examples/c/segment.c" -Wl,--require-defined=other $libraries
        segments ./a.out
    done
}

# This one also leaves out the model.
route_fetched() {
    optimise_lightly
    in_temporary_folder
    repository origin
    consumer GIT_REPOSITORY
    sed -i "s|<repository URL>|file://$PWD/origin|" app/CMakeLists.txt
    cmake -S app -B build -G Ninja -DSUPERPIX_MODEL=OFF
    RUSTFLAGS=$one_level cmake --build build
    segments build/app
    python3 - "$root/src/boundary/model/wide.bin" "$work/host/rust/superpix.o" \
        build/_deps/superpix-build/rust/superpix.o <<'END'
import sys
weights, whole, without = (open(path, "rb").read() for path in sys.argv[1:])
assert weights[4096:8192] in whole and weights[4096:8192] not in without
END
}

# With few features, since this is about which weights the library holds.
route_open_weights() {
    optimise_lightly
    in_temporary_folder
    cmake -S "$root" -B build -G Ninja -DSUPERPIX_EXAMPLES=OFF -DSUPERPIX_FEATURES="accurate;model" \
        -DSUPERPIX_OPEN_WEIGHTS=ON
    RUSTFLAGS=$one_level cmake --build build
    python3 - "$root"/src/boundary/model/{open,wide}.bin build/rust/superpix.o <<'END'
import sys
open_weights, wide_weights, library = (open(path, "rb").read() for path in sys.argv[1:])
assert open_weights[4096:8192] in library and wide_weights[4096:8192] not in library
END
}

# Unoptimised, since this is about what the package and the repository hold.
route_cargo() {
    in_temporary_folder
    export CARGO_TARGET_DIR=$work/packaged
    local install=(cargo install --locked --features cli --profile unoptimised)
    repository origin
    (cd origin && cargo package --locked --no-verify)
    tar -x -f "$CARGO_TARGET_DIR"/package/superpix-*.crate
    "${install[@]}" --root from_package --path superpix-*/
    "${install[@]}" --root from_git --git "file://$PWD/origin" superpix
    for folder in from_package from_git; do
        (cd $folder && bin/superpix && [[ $(find . -name '*.png') ]])
    done
}
