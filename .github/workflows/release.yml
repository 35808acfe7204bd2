name: Test and release

on:
  pull_request:
  push:
    branches: [main]
    # Obsidian wants the tag to be the version in manifest.json, with no "v" before it.
    tags: ["[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci --no-audit --no-fund
      - run: npm run lint
        if: runner.os == 'Linux'
      # Naming the browser makes its tests fail without it, where they would otherwise be skipped.
      - run: npm test
        env:
          CHROMIUM: >-
            ${{ runner.os == 'Linux' && '/usr/bin/google-chrome'
            || runner.os == 'macOS' && '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'
            || 'C:\Program Files\Google\Chrome\Application\chrome.exe' }}

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm run release -- "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "$GITHUB_REF_NAME" --notes-file CHANGELOG.md release/*
        env:
          GH_TOKEN: ${{ github.token }}
