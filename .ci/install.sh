# The tools. Those that are not Debian's go into the work folder.

apt_install() {
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends \
        -o DPkg::Lock::Timeout=120 -o Dpkg::Options::=--force-unsafe-io "$@"
}

# What tools/archives needs of Debian.
install_release_tools() {
    apt-get update --quiet
    apt_install cmake ninja-build clang clang-tools lld llvm python3-venv \
        gcc-aarch64-linux-gnu libc6-dev-arm64-cross g++-mingw-w64-x86-64-posix
}

install_debian() {
    install_release_tools
    apt_install pkg-config valgrind clang-format libopencv-dev libopencv-contrib-dev \
        gcc-arm-none-eabi libnewlib-arm-none-eabi gcc-arm-linux-gnueabihf libc6-dev-armhf-cross \
        gcc-i686-linux-gnu libc6-dev-i386-cross qemu-user-static wine wine64
    command -v node || apt_install nodejs
}

# Unpacked rather than installed, which would remove a qemu-utils of another version.
install_qemu() {
    apt_install $(apt-get install --simulate --no-install-recommends qemu-system-arm |
        awk '/^Inst lib/ { print $2 }')
    mkdir -p "$work/qemu"
    (cd "$work/qemu" && rm -f ./*.deb && apt-get download qemu-system-arm && dpkg-deb -x ./*.deb .)
}

install_python() {
    python3 -m venv "$work/python"
    "$work/python/bin/pip" install --quiet --no-compile --requirement .ci/requirements.txt
    # mypy reads its types, and nothing runs it.
    "$work/python/bin/pip" install --quiet --no-compile --no-deps \
        "$(grep '^torch' tools/train/requirements.txt)"
}

# Conan, and what tools/archives needs of PyPI.
install_packaging() {
    python3 -m venv "$work/packaging"
    "$work/packaging/bin/pip" install --quiet --no-compile conan==2.34.0 \
        --requirement tools/toolchains/requirements.txt
}

# conda_install FOLDER PACKAGE...: without dependencies, which are a gigabyte of GCC.
conda_install() {
    [[ -d $work/$1/conda-meta ]] ||
        micromamba create --yes --quiet --no-deps --prefix "$work/$1" --channel conda-forge "${@:2}"
}

# A compiler with the source of `core`, which can build for any target.
install_rust_source() {
    conda_install rust {rust,rust-src,rust-std-x86_64-{unknown-linux-gnu,pc-windows-msvc}}=1.95
}

oldest_rust() {
    sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml"
}

install_oldest_rust() {
    conda_install oldest-rust {rust,rust-std-x86_64-unknown-linux-gnu}="$(oldest_rust)"
}

install_oldest_glibc() {
    conda_install oldest-glibc sysroot_linux-64=2.17
}

install_actionlint() {
    conda_install actionlint actionlint=1.7
}
