# Tests on real Windows, macOS and Arm machines, and builds a release for each tag.
# This has been checked with actionlint, but never run. The scripts that it calls run in .ci/run.
name: Platforms

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, windows-11-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: .ci/platform build
      - uses: actions/upload-artifact@v4
        with:
          name: labels-${{ matrix.runner }}
          path: build/labels.txt
      - run: .ci/run test_rust

  same-labels:
    needs: test
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: labels-*
      - run: diff --from-file labels-ubuntu-24.04/labels.txt labels-*/labels.txt

  archives:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run install_release_tools install_packaging
      - run: rustup component add rust-src
      - run: PATH=$PWD/target/ci/packaging/bin:$PATH tools/archives dist -DSUPERPIX_BUILD_CORE=ON
      - uses: actions/upload-artifact@v4
        with:
          name: release-archives
          path: dist

  linux-wheels:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: tools/wheels dist
      - uses: actions/upload-artifact@v4
        with:
          name: release-linux-wheels
          path: dist

  other-wheels:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        runner: [windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip wheel --no-deps --wheel-dir dist .
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.runner }}-wheel
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [same-labels, archives, linux-wheels, other-wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
