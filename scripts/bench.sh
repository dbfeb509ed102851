#!/bin/sh
# Prints zl's costs as ratios to a reference measured in the same run. Arguments name the benchmarks to run.
# ZL_BIN may name a zl to measure instead of this checkout's, such as a release.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$(dirname "$0")/internal/provide-zl.sh" "$work/bin"

cd "$(dirname "$0")/.."
unset CI GITHUB_ACTIONS GITHUB_BASE_REF CI_MERGE_REQUEST_TARGET_BRANCH_NAME
go build -o "$work/bench" ./scripts/internal/bench
RETRIEVAL_SETS=${RETRIEVAL_SETS:-$PWD/../shared/data/retrieval} PATH=$work/bin:$PATH "$work/bench" "$work" "$@"
