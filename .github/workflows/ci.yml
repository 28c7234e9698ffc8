name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: bash .ci/run
      - run: npm run check:install -- tarball git
      - run: npm run check:runtimes
      - run: npm run check:publish
      - uses: actions/upload-artifact@v4
        with:
          name: wasm
          if-no-files-found: error
          path: toolxml.wasm

  build:
    name: build ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # Those with `cross` link against glibc 2.17.
          - { target: x86_64-unknown-linux-gnu, host: ubuntu-24.04, cross: linux-x64-gnu }
          - { target: aarch64-unknown-linux-gnu, host: ubuntu-24.04, cross: linux-arm64-gnu }
          - { target: x86_64-unknown-linux-musl, host: ubuntu-24.04, flags: --cross-compile }
          - { target: aarch64-unknown-linux-musl, host: ubuntu-24.04, flags: --cross-compile }
          - { target: x86_64-apple-darwin, host: macos-15 }
          - { target: aarch64-apple-darwin, host: macos-15 }
          - { target: x86_64-pc-windows-msvc, host: windows-2025 }
          - { target: aarch64-pc-windows-msvc, host: windows-2025 }
    runs-on: ${{ matrix.host }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup target add ${{ matrix.target }}
      - if: matrix.flags == '--cross-compile'
        uses: mlugg/setup-zig@v2
        with:
          version: 0.14.1
      - run: npm ci --ignore-scripts
      - if: matrix.cross
        run: npm run build:cross -- ${{ matrix.cross }} && mv artifacts/*.node .
      - if: ${{ !matrix.cross }}
        run: npm run build:native -- --target ${{ matrix.target }} ${{ matrix.flags }}
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.target }}
          if-no-files-found: error
          path: toolxml.*.node

  test:
    name: test ${{ matrix.platform.target }} on Node ${{ matrix.node }}
    needs: [check, build]
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
        platform:
          - { target: x86_64-unknown-linux-gnu, host: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, host: ubuntu-24.04-arm }
          - { target: x86_64-unknown-linux-musl, host: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, host: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, host: macos-15-intel }
          - { target: aarch64-apple-darwin, host: macos-15 }
          - { target: x86_64-pc-windows-msvc, host: windows-2025 }
          - { target: aarch64-pc-windows-msvc, host: windows-11-arm }
    runs-on: ${{ matrix.platform.host }}
    env:
      # Without CI, the browser tests skip where there is no browser. The check job has run them.
      TEST: unset CI && npm ci --ignore-scripts && npm run build:lib && npx vitest run
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/download-artifact@v5
        with:
          name: binary-${{ matrix.platform.target }}
      - uses: actions/download-artifact@v5
        with:
          name: wasm
      - if: ${{ !endsWith(matrix.platform.target, 'musl') }}
        run: bash -c "$TEST"
      - if: endsWith(matrix.platform.target, 'musl')
        run: docker run --rm --volume "$PWD:/toolxml" --workdir /toolxml node:${{ matrix.node }}-alpine sh -c "$TEST"

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      # npm's trusted publishing. The token below is only for a package's first version.
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v5
        with:
          pattern: binary-*
          path: binaries
      - uses: actions/download-artifact@v5
        with:
          name: wasm
      - name: Gather the binaries, and build
        run: |
          mkdir artifacts
          cp binaries/*/*.node artifacts
          npm ci --ignore-scripts
          npm run build:lib
      - name: Publish the platform packages, then the main one
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          echo "${registry#https:}:_authToken=\${NPM_TOKEN}" >> ~/.npmrc
          npm run --silent release:pack -- --publish
