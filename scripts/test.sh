#!/bin/sh
# Runs every test. One that needs a program other than Go and git skips without it.
set -eu
cd "$(dirname "$0")/.."
export RAPID_SEED="${RAPID_SEED:-1}"
exec go test -timeout 30m "$@" ./...
