#!/bin/sh
# Runs the tests. One that needs a program other than Go and git skips without it.
# Arguments go to go test, and -short=false adds the slow suites.
set -eu
cd "$(dirname "$0")/.."
export RAPID_SEED="${RAPID_SEED:-1}"
exec go test -timeout 30m -short "$@" ./...
