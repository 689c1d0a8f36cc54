# Builds and tests on all three systems, and attaches the downloads to the release of a tag such as v2.0.0.
# This workflow passes actionlint, and has not yet been run.
name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  # Debian 12 is the oldest system that we support, so what is built there runs on the others.
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    env:
      APPIMAGE_EXTRACT_AND_RUN: 1
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl desktop-file-utils git lintian
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - name: Make the Debian package
        run: |
          cp "$(./run package)" build
          lintian --allow-root --fail-on error build/*.deb
      - name: Make the archive and the AppImage
        run: |
          curl -fsSL -o /usr/local/bin/appimagetool \
            https://github.com/AppImage/appimagetool/releases/download/1.9.0/appimagetool-x86_64.AppImage
          chmod +x /usr/local/bin/appimagetool
          ./run package portable
          "$(ls build/*.AppImage)" render --example misaligned -o build/figure.png
      - uses: actions/upload-artifact@v4
        with:
          name: download-linux
          if-no-files-found: error
          path: |
            build/*.deb
            build/*.tar.gz
            build/*.AppImage

  windows:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 150
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - name: Ask for the version of Qt, which the cached libraries must match
        id: qt
        run: echo "version=$(apt-cache policy qt6-base-dev-tools | sed -n 's/ *Candidate. //p')" >>"$GITHUB_OUTPUT"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/coalescope/windows/done
            ~/.cache/coalescope/windows/prefix
            ~/.cache/coalescope/windows/src
          key: windows-${{ steps.qt.outputs.version }}-${{ hashFiles('resources/packaging/windows/libraries', 'resources/packaging/windows/toolchain.cmake') }}
      - run: ./run package windows
      - run: tests/wine/run
      - name: Gather the sources of the libraries that are linked in
        run: cd ~/.cache/coalescope/windows/src && tar -cf "$GITHUB_WORKSPACE/build/windows-library-sources.tar" ./*.dsc ./*.tar.*
      - run: resources/packaging/macos/supplies build/supplies
      - uses: actions/upload-artifact@v4
        with:
          name: download-windows
          if-no-files-found: error
          path: |
            build/*.zip
            build/*-setup.exe
            build/*.tar
      - uses: actions/upload-artifact@v4
        with:
          name: supplies
          path: build/supplies

  real-windows:
    needs: windows
    runs-on: windows-2022
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: download-windows
      - name: Count and draw with the zip
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          Expand-Archive coalescope-*.zip 'größe 1'
          Set-Location 'größe 1/coalescope-*'
          $report = ./coalescope.com analyze --index 'threadIdx.x + 1' --json | ConvertFrom-Json
          if ($report.totals.global.load.sectors -ne 5) { throw 'A misaligned warp needs 5 sectors' }
          foreach ($ending in 'svg', 'pdf', 'png', 'gif', 'tex', 'html') {
            ./coalescope.com render --example misaligned -o "größe 1.$ending"
          }

  macos:
    needs: windows
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: supplies
          path: build/supplies
      - run: resources/packaging/macos/package build/supplies
      - uses: actions/upload-artifact@v4
        with:
          name: download-macos
          if-no-files-found: error
          path: build/*.dmg

  # One system's failure does not hold back the downloads of the others.
  release:
    needs: [linux, windows, real-windows, macos]
    if: ${{ !cancelled() && startsWith(github.ref, 'refs/tags/v') && needs.linux.result == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
      - if: needs.real-windows.result != 'success'
        run: rm -f ./*windows*
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
