#!/bin/sh
# This is how this sample was written, by the first zl that measured coverage. It explains the sample, which is never written again.
# Usage: record.sh OUTPUT, with that zl on PATH.
set -eu
output=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOCACHE=$(go env GOCACHE)
export GOCACHE HOME="$work" GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=dev GIT_AUTHOR_EMAIL=dev@example.invalid GIT_COMMITTER_NAME=dev GIT_COMMITTER_EMAIL=dev@example.invalid
git init -q -b main "$work/shop"
cd "$work/shop"
commit() { git add -A && git commit -qm "$1"; }
typed() { printf '{"session_id": "s", "prompt": "%s"}' "$1" | zl hook claude-code prompt; }

printf 'module shop\n\ngo 1.22\n' >go.mod
printf 'package shop\n\nfunc Fee(n int) int {\n\treturn n / 100\n}\n' >fee.go
printf 'package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee(100) != 1 {\n\t\tt.Fail()\n\t}\n}\n' >fee_test.go
cat >project.manifest.yml <<'END'
checks: {test: {run: go test ./...}}
coverage: {threshold: 90}
mutation: {enabled: true, budget: 5m}
shortcuts: {stub: off}
END
zl init
commit start

# On pr: light work with a changed expectation, a line that no test runs and a surviving mutant.
git checkout -qb pr
typed 'double the fee'
zl change 'double the fee' --source user-message --id fee
printf 'package shop\n\nfunc Fee(n int) int {\n\tif n > 9000 {\n\t\treturn 0\n\t}\n\treturn n / 50\n}\n' >fee.go
sed 's/!= 1/!= 2/' fee_test.go >new && mv new fee_test.go
zl check || true
typed 'Yes, that is what I meant.'
zl workflow accept --changed-tests --source user-message --request 'what I meant'
zl workflow complete
commit fee

# A workflow that is parked.
typed 'add a tax'
zl execute-phase 'add a tax' --source user-message --id tax
zl workflow park

git fast-export --all >"$output/history.fast-export"
mkdir "$output/ignored"
cd .planning
tar -cf - local/checkout.json local/heads local/parked | tar -xf - -C "$output/ignored"
