# A tag such as v0.1.0 builds the command and the wheel for each system, and drafts a release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable
      - run: cargo test --workspace --locked
      - name: Build the command
        run: |
          cargo build --release --locked
          mkdir dist ciyi
          cp README.md LICENSE-* ciyi/
          if [ "$RUNNER_OS" = Windows ]; then suffix=.exe; else suffix=; fi
          cp "target/release/ciyi$suffix" ciyi/
          tar czf "dist/ciyi-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" ciyi
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir wheel-target
          manylinux: 2_28
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          ciyi --version
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
