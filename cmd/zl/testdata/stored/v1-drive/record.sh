#!/bin/sh
# This is how this sample was written, by the first zl that drove an agent. It explains the sample, which is never written again.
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
git config user.name dev
commit() { git add -A && git commit -qm "$1"; }

mkdir docs notes
printf 'module shop\n\ngo 1.22\n' >go.mod
printf 'package shop\n\nfunc Fee(n int) int { return n / 100 }\n' >fee.go
printf 'package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee(100) != 1 {\n\t\tt.Fail()\n\t}\n}\n' >fee_test.go
printf 'REQ-1 The fee is one percent.\n\nREQ-2 There is no tax.\n' >docs/fees.md
zl init
zl trace link REQ-1 TestFee
zl trace baseline
cat >.planning/contracts.yml <<'END'
milestones:
  - {id: M1, objective: Name the currency}
  - {id: M2, objective: Convert the currency, needs: [M1]}
END
commit start

# On pr: a large change that is checked twice, with a name that is not UTF-8.
git checkout -qb pr
zl change 'add the notes' --source user-message --id notes
for n in $(seq 60); do echo "$n" >"notes/$n.md"; done
echo latin >"$(printf 'notes/caf\351.md')"
echo '// The fee is rounded down.' >>fee.go
zl check
rm notes/60.md
echo again >notes/1.md
zl check
zl workflow accept --source user-message --request 'looks good'
zl workflow complete
commit notes

# A drive whose first milestone ends with a question, and whose second waits for it.
zl workflow authorize --id night --contract-file .planning/contracts.yml --source user-message --request 'do M1 to M2'
commit grant
zl drive --authorization night --command 'zl workflow block --reason "Which currency?"' || true

git fast-export --all >"$output/history.fast-export"
mkdir "$output/ignored"
cd .planning
tar -cf - local/checkout.json local/heads local/drives local/checkpoints | tar -xf - -C "$output/ignored"
