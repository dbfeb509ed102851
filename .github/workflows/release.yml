name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    defaults:
      run:
        shell: bash -el {0} # so that zig is on PATH
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: zig
          create-args: -c conda-forge zig=0.15.2
      - run: scripts/release.sh "$GITHUB_REF_NAME"
      - name: Try the archive
        run: |
          tar -xzf dist/zl_*_linux_amd64.tar.gz -C "$RUNNER_TEMP"
          ZL_BIN=$RUNNER_TEMP/zl scripts/demo.sh
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*.*
      - name: Publish the npm packages, the launcher last
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          [ -n "$NPM_TOKEN" ] || { echo "::warning::NPM_TOKEN is not set, so nothing went to npm"; exit 0; }
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          case $GITHUB_REF_NAME in *-*) tag=next ;; *) tag=latest ;; esac
          for package in ./dist/npm/zl-[a-z]*.tgz ./dist/npm/zl-[0-9]*.tgz; do npm publish --access public --tag "$tag" "$package"; done
