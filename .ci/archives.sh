# The routes for teams with no Rust, no network or an old Rust, from a temporary folder.

# Writes a C++14 project of the C++ example, which the target must raise to C++17.
cpp_consumer() {
    consumer "$1"
    cp "$root/examples/cpp/segment.cpp" app/main.cpp
    sed -i 's/^project(app C)/project(app CXX)\nset(CMAKE_CXX_STANDARD 14)/; s/main\.c)/main.cpp)/' \
        app/CMakeLists.txt
}

route_archive() {
    in_temporary_folder
    "$root/tools/archives" . linux-x86_64
    sha256sum --check SHA256SUMS
    local archive=$(echo "$PWD"/superpix-*.tar.gz)
    mkdir unpacked
    tar -x -f "$archive" -C unpacked --strip-components=1
    ls unpacked/share/doc/superpix/{LICENSE-MIT,third-party/fearless_simd/LICENSE-MIT}

    # CMake also looks for Cargo in the home folder.
    export PATH=/usr/bin:/bin HOME=$PWD CARGO_HOME=$PWD
    from_prefix "$PWD/unpacked"
    [[ $(readelf -d app/build/app) != *libsuperpix* ]]
    cmake -S app -B app/build -DSUPERPIX_SHARED=ON
    cmake --build app/build --verbose | grep -e -DSPX_SHARED
    readelf -d app/build/app | grep libsuperpix
    segments app/build/app

    # The oldest glibc that the release promises, with its own loader.
    local old=$work/oldest-glibc/x86_64-conda-linux-gnu/sysroot library
    for library in unpacked/lib/libsuperpix.{a,so}; do
        cc --sysroot="$old" -B"$old/usr/lib64" -L"$old/usr/lib64" -L"$old/lib64" -Iunpacked/include \
            app/main.c "$library"
        segments "$old/lib64/ld-2.17.so" --library-path "$old/lib64:unpacked/lib" ./a.out
    done

    rm -r app
    cpp_consumer "URL_HASH"
    sed -i "s|<archive URL>|file://$archive|; s|<its checksum>|$(cut -d' ' -f1 SHA256SUMS)|" \
        app/CMakeLists.txt
    cmake -S app -B build -G Ninja
    cmake --build build
    build/app | grep '^200 regions'
    [[ $(< build/CMakeCache.txt) != *CARGO* ]]
}

# The source archive, with the oldest Rust, no crates but its own, and the build outside its tree.
labels_offline() {
    optimise_lightly
    in_temporary_folder
    "$root/tools/archives" . source
    tar -x -f superpix-*-source.tar.gz
    (($(ls superpix-*-source/vendor | wc -l) <= 12))
    export CARGO_HOME=$PWD/cargo CARGO_NET_OFFLINE=true RUSTFLAGS=$one_level
    cmake -S superpix-*-source/tests/portable -B build -G Ninja \
        -DSUPERPIX_CARGO="$work/oldest-rust/bin/cargo"
    cmake --build build --target report
    install -D build/labels.txt "$work/offline/labels.txt"
}

test_oldest_rust() {
    PATH=$work/oldest-rust/bin:$PATH cargo check --locked --target-dir "$work/oldest" \
        --features capi,rayon

    in_temporary_folder
    printf '#!/bin/sh\necho rustc 1.85.0\n' | tee cargo > rustc
    chmod +x cargo rustc
    if cmake -S "$root" -B build -DSUPERPIX_CARGO="$PWD/cargo" 2> errors; then false; fi
    grep "needs Rust $(oldest_rust) or later" errors
}

# With few features, since this is about the recipe.
route_conan() {
    optimise_lightly
    in_temporary_folder
    export CONAN_HOME=$PWD/conan RUSTFLAGS=$one_level
    repository origin
    "$work/packaging/bin/conan" profile detect
    "$work/packaging/bin/conan" create origin --no-remote --options 'superpix/*:features=grey' |&
        tee log
    grep '^12 regions' log
}
