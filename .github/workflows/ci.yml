name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    # Debian, whose browsers are not snaps.
    container:
      image: node:20-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build the released commit.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium firefox-esr systemd
      - run: npm run check-install
      - run: npm test

  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm run test:quick -- --project=isolated
      - name: The demo, in a real browser
        run: npm start
      - name: The service, under launchd
        run: |
          node dist/node/cli.js service install
          plutil -lint ~/Library/LaunchAgents/tabtether-broker.plist
          node dist/node/cli.js status
          node dist/node/cli.js service uninstall

  windows:
    runs-on: windows-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm run build
      - run: node scripts/check-windows.mjs
