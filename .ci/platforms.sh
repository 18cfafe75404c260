# Windows, macOS and Android, with the toolchains of the release. All share Cargo's folder with
# labels_aarch64, so that each target's object is compiled once. For that, all set RUSTC_BOOTSTRAP as
# SUPERPIX_BUILD_CORE does: a change in it rebuilds the derive macros, and everything after them.

toolchains=$root/tools/toolchains

# Wine's server lingers, so a step that uses it waits for it to end.
with_wine() {
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
    wineboot --init
    "$@"
    wineserver --wait
}

# Prints the names that a DLL exports.
exported() {
    llvm-readobj --coff-exports "$1" | awk '$1 == "Name:" { print $2 }'
}

labels_mingw() {
    RUSTFLAGS=$one_level with_wine .ci/platform "$work/mingw" -G Ninja "${strict[@]}" "${released[@]}" \
        --toolchain "$toolchains/windows-x86_64-mingw.cmake" -DSUPERPIX_BUILD_CORE=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_OpenCV=ON
    exported "$work/mingw/libsuperpix.dll" | only_spx_names
    # MinGW's C++ library turns off the macros of windows.h that MSVC's leaves on.
    x86_64-w64-mingw32-g++-posix -std=c++17 $warnings -fsyntax-only -Iinclude \
        tests/portable/windows_h.cpp
}

# With every vector level, since Windows has its own rules for the stack and the vector registers,
# and with Rust's own build of `core`. The examples would need Microsoft's headers.
labels_msvc() {
    RUSTC_BOOTSTRAP=1 with_wine .ci/platform "$work/msvc" -G "Ninja Multi-Config" "${released[@]}" \
        --toolchain "$toolchains/windows-x86_64-msvc.cmake" -DSUPERPIX_EXAMPLES=OFF
    exported "$work/msvc/Release/superpix.dll" | only_spx_names
}

# link_archive PLATFORM SOURCE: links a program against each library of a release archive.
link_archive() {
    local shared
    cmake -E tar xf superpix-*-"$1".*
    consumer find_package
    cp "$root/$2" app/main.c
    for shared in OFF ON; do
        cmake -S app -B "$1" -G Ninja --toolchain "$toolchains/$1.cmake" -DSUPERPIX_SHARED=$shared \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-I$root/tests/portable" \
            -Dsuperpix_DIR="$(echo "$PWD"/superpix-*-"$1"/lib/cmake/superpix)"
        cmake --build "$1"
    done
}

route_cross_archives() {
    in_temporary_folder
    export PATH=$work/packaging/bin:$PATH
    local archives=("$root/tools/archives" . "${released[@]}")
    RUSTC_BOOTSTRAP=1 "${archives[@]}" windows-x86_64-msvc
    RUSTFLAGS=$one_level "${archives[@]}" -DSUPERPIX_BUILD_CORE=ON windows-x86_64-mingw
    "${archives[@]}" -DSUPERPIX_BUILD_CORE=ON linux-aarch64 macos-arm64 android-arm64
    sha256sum --check SHA256SUMS

    link_archive windows-x86_64-msvc tests/portable/labels.c
    link_archive windows-x86_64-mingw examples/c/segment.c
    link_archive linux-aarch64 examples/c/segment.c
    link_archive macos-arm64 examples/c/segment.c
    llvm-objdump --macho --dylibs-used macos-arm64/app | grep @rpath/libsuperpix
    llvm-nm --defined-only -j superpix-*-macos-arm64/lib/libsuperpix.dylib --extern-only |
        sed 's/^_//' | only_spx_names
    # Without the NDK there is no program to link, but the shared library left nothing undefined.
    tar -x -f superpix-*-android-arm64.tar.gz
    llvm-nm --defined-only -j -D superpix-*-android-arm64/lib/libsuperpix.so | only_spx_names
    readelf -d superpix-*-android-arm64/lib/libsuperpix.so | grep 'SONAME.*\[libsuperpix\.so]'
}

# infers TRIPLE SYSTEM PROCESSOR CLANG_TARGET [OPTION...]
infers() {
    cmake -S "$root/tests/portable/triple" -B "$1" -G Ninja -DEXPECTED="$1" -DCMAKE_C_COMPILER=clang \
        -DCMAKE_SYSTEM_NAME="$2" -DCMAKE_SYSTEM_PROCESSOR="$3" -DCMAKE_C_COMPILER_TARGET="$4" "${@:5}"
}

# The triples that no other step builds.
test_triples() {
    in_temporary_folder
    infers x86_64-unknown-linux-musl Linux x86_64 x86_64-linux-musl
    infers armv7-unknown-linux-musleabihf Linux armv7l armv7-linux-musleabihf
    infers arm-unknown-linux-gnueabi Linux arm armv6-linux-gnueabi
    infers armv7-linux-androideabi Android armv7-a armv7-linux-androideabi21 -DCMAKE_SYSTEM_VERSION=1
    infers x86_64-linux-android Android x86_64 x86_64-linux-android21 -DCMAKE_SYSTEM_VERSION=1
    infers wasm32-wasip1 WASI wasm32 wasm32-wasi
    infers wasm32-unknown-emscripten Emscripten x86 wasm32-emscripten
    infers wasm32-unknown-unknown Generic wasm32 wasm32
    mkdir iPhoneOS.sdk iPhoneSimulator.sdk
    local apple=(-DCMAKE_OSX_ARCHITECTURES=arm64 -DCMAKE_INSTALL_NAME_TOOL=true)
    infers aarch64-apple-ios iOS "" arm64-apple-ios "${apple[@]}" \
        -DCMAKE_OSX_SYSROOT="$PWD/iPhoneOS.sdk"
    infers aarch64-apple-ios-sim iOS "" arm64-apple-ios-simulator "${apple[@]}" \
        -DCMAKE_OSX_SYSROOT="$PWD/iPhoneSimulator.sdk"
}
