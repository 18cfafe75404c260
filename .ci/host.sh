# The tests on this machine. The steps after test_cmake use its build.

test_rust() {
    cargo test --features cli
}

test_cmake() {
    cmake -B "$work/host" -G Ninja "${strict[@]}" -DBUILD_SHARED_LIBS=ON -DSUPERPIX_TESTS=ON \
        -DSUPERPIX_CARGO_TARGET_DIR="$root/target" -DCMAKE_REQUIRE_FIND_PACKAGE_OpenCV=ON
    cmake --build "$work/host" --parallel 2
    ctest --test-dir "$work/host"
}

test_memory() {
    local program
    for program in "$work"/host/tests/{c/c_*,cpp/cpp_*}; do
        # One test counts allocations with an `operator new` of its own.
        valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=definite \
            --errors-for-leak-kinds=definite --fair-sched=yes \
            --soname-synonyms=somalloc=nouserintercepts "$program"
    done
}

# ThreadSanitizer, with the Rust code instrumented too, and so with Rust's copy of its runtime.
test_races() {
    local host runtime source
    host=$(rustc --print host-tuple)
    runtime=$(echo "$(rustc --print target-libdir)"/librustc-*_rt.tsan.a)
    cmake -B "$work/races" -DSUPERPIX_EXAMPLES=OFF -DSUPERPIX_RUST_TARGET="$host"
    RUSTC_BOOTSTRAP=1 CARGO_PROFILE_CAPI_OPT_LEVEL=1 \
        RUSTFLAGS="-Zsanitizer=thread -Zexternal-clangrt -Cunsafe-allow-abi-mismatch=sanitizer $one_level" \
        cmake --build "$work/races"
    for source in tests/c/callbacks.c tests/cpp/thread_pool.cpp; do
        clang -c -g -O1 -fsanitize=thread -Iinclude $([[ $source == *.c ]] || echo -std=c++17) \
            "$source" -o "$work/races/test.o"
        clang++ "$work/races/test.o" "$work/races/libsuperpix.a" -pthread -ldl \
            -Wl,--whole-archive "$runtime" -Wl,--no-whole-archive -o "$work/races/test"
        "$work/races/test"
    done
}

# A short run of each fuzz target, with coverage and overflow checks but no sanitizer. The seed is
# fixed, so that the same code is given the same inputs.
test_fuzz() {
    local host source coverage=-Cllvm-args=-sanitizer-coverage
    host=$(rustc --print host-tuple)
    RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module $coverage-level=3 $one_level \
        $coverage-inline-8bit-counters $coverage-pc-table" CARGO_PROFILE_DEV_DEBUG=false \
        cargo build --locked --manifest-path fuzz/Cargo.toml --target "$host" --target-dir "$work/fuzz"
    for source in fuzz/fuzz_targets/*.rs; do
        "$work/fuzz/$host/debug/$(basename "$source" .rs)" -seed=1 -runs=10000 \
            -max_total_time=10 -len_control=0 -artifact_prefix="$work/fuzz/"
    done
}
