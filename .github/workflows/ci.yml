name: ci
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages; Ubuntu's chromium is a snap.
    container: golang:1.26-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0 # scripts/api.sh reads the released commit
      - run: apt-get update -qq && apt-get install -qq -y bzip2 && git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go vet ./...
      - run: scripts/demo.sh
      - if: runner.os == 'macOS'
        run: scripts/test.sh
      - if: runner.os == 'Windows' # the other packages' tests need a Unix
        run: go test ./gates ./trace ./schemas ./internal/text ./internal/codemap/outline ./internal/docs/extract
