# The tools. Those that are not Debian's go into the work folder.

apt_install() {
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends \
        -o DPkg::Lock::Timeout=120 -o Dpkg::Options::=--force-unsafe-io "$@"
}

install_debian() {
    apt-get update --quiet
    apt_install cmake ninja-build pkg-config valgrind clang clang-format \
        libopencv-dev libopencv-contrib-dev gcc-arm-none-eabi libnewlib-arm-none-eabi \
        gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-i686-linux-gnu libc6-dev-i386-cross \
        qemu-user-static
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

# A compiler with the source of `core`, which can build for any target.
install_rust_source() {
    local version
    version=1.95
    [[ -x $work/rust/bin/cargo ]] ||
        micromamba create --yes --quiet --prefix "$work/rust" --channel conda-forge \
            "rust=$version" "rust-src=$version"
}
