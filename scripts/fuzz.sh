#!/bin/sh
# Runs each fuzz target for two minutes, or for the duration given. Go keeps what fails in testdata/fuzz, as a test.
set -eu
cd "$(dirname "$0")/.."
status=0
for file in $(git grep -l '^func Fuzz' -- '*_test.go'); do
	for target in $(grep -o '^func Fuzz[A-Za-z]*' "$file" | cut -c6-); do
		go test "./$(dirname "$file")" -run '^$' -fuzz "^$target\$" -fuzztime "${1:-2m}" || status=1
	done
done
exit $status
