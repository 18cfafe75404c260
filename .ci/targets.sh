# Other targets: the firmware's budgets, and the same labels everywhere.

# cross_build NAME SOURCE TOOLCHAIN [OPTION...]
cross_build() {
    cmake -B "$work/$1" -S "$2" --toolchain "$root/$3" "${@:4}" "${strict[@]}" "${cross[@]}" \
        -DSUPERPIX_BUILD_CORE=ON
    cmake --build "$work/$1"
}

test_firmware() {
    cross_build firmware examples/firmware examples/firmware/cortex-m4.cmake
    # The library defines only its own calls, so memcpy and arithmetic stay the firmware's.
    arm-none-eabi-nm -g --defined-only -j "$work/firmware/superpix/libsuperpix.a" | only_spx_names
    grep -q '_nano.a(.*memcpy' "$work/firmware/firmware.map"
    ctest --test-dir "$work/firmware" --verbose --timeout 120
}

labels_cortex_m() {
    cross_build cortex_m tests/portable examples/firmware/cortex-m4.cmake -DSUPERPIX_SMALL=ON
    timeout 300 cmake --build "$work/cortex_m" --target report
}

labels_aarch64() {
    local cross=("${released[@]}")
    cross_build aarch64 tests/portable tests/portable/aarch64.cmake
    cmake --build "$work/aarch64" --target report
    # The large pictures of the threads' test take minutes under emulation.
    ctest --test-dir "$work/aarch64" --exclude-regex callbacks
}

labels_armv7() {
    cross_build armv7 tests/portable tests/portable/armv7.cmake
    cmake --build "$work/armv7" --target report
    ctest --test-dir "$work/armv7" --exclude-regex callbacks
}

# With overflow checks, a size that wraps at 32 bits stops the C tests.
labels_i686() {
    optimise_lightly
    export RUSTFLAGS=$one_level CARGO_PROFILE_CAPI_OVERFLOW_CHECKS=true
    cross_build i686 tests/portable tests/portable/i686.cmake
    cmake --build "$work/i686" --target report
    ctest --test-dir "$work/i686"
}

# There is no C runtime here, so Cargo links the program, with Rust's arithmetic routines.
labels_wasm() {
    mkdir -p "$work/wasm"
    clang --target=wasm32 -ffreestanding -O2 $warnings -Iinclude -c tests/portable/labels.c \
        -o "$work/wasm/labels.o"
    PATH=$work/rust/bin:$PATH RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Ctarget-feature=+simd128 \
        cargo rustc --locked -Zbuild-std=core --target wasm32-unknown-unknown \
        --target-dir "$work/cross" --lib --profile capi --crate-type cdylib --no-default-features \
        --features capi,panic-handler,full -- \
        -Clink-args="$work/wasm/labels.o --export=main --import-undefined"
    node tests/portable/wasm.mjs "$work/cross/wasm32-unknown-unknown/capi/superpix.wasm" \
        > "$work/wasm/labels.txt"
}

compare_labels() {
    local target
    cc -O1 -Iinclude tests/portable/labels.c "$SUPERPIX_LIBRARY" -o "$work/host/labels"
    LD_LIBRARY_PATH=$work/host "$work/host/labels" | tee "$work/host/labels.txt"
    for target in cortex_m aarch64 armv7 i686 wasm mingw msvc offline; do
        diff "$work/host/labels.txt" "$work/$target/labels.txt"
    done
}
