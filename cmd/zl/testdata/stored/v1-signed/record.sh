#!/bin/sh
# This is how the zl of commit 28db508 wrote this sample. It is kept to explain the sample, which is never written again.
# Usage: record.sh OUTPUT, with that zl on PATH. The signing key is thrown away.
set -eu
output=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HOME="$work" GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=dev GIT_AUTHOR_EMAIL=dev@example.invalid GIT_COMMITTER_NAME=dev GIT_COMMITTER_EMAIL=dev@example.invalid
ssh-keygen -q -t ed25519 -N '' -C user -f "$work/key"
git init -q -b main "$work/shop"
cd "$work/shop"
git config user.signingkey "$work/key.pub"
commit() { git add -A && git commit -qm "$1"; }

# On main: only signed consent counts, the offline lock is on, and an agent is set up.
mkdir docs src tests
printf '# Rules\n\nREQ-1: Refunds stop at 30,000 yen.\n\nPayouts go out soonish.\n' >docs/rules.md
echo 'limit=50000' >src/refund.sh
cat >tests/run.sh <<'END'
. ./src/refund.sh
echo 1..1
if [ "$limit" = 50000 ]; then echo 'ok 1 - the limit'; else echo 'not ok 1 - the limit'; exit 1; fi
END
cat >project.manifest.yml <<'END'
checks: {test: {run: sh tests/run.sh, report: {format: tap}}}
consent: {minimum: signed}
END
cat >contracts.yml <<'END'
- {id: M1, objective: Name the currency, allowedPaths: [src/**], permissions: {commit: true}}
END
zl init
mkdir -p .planning/policies .planning/knowledge
echo "user@example.invalid $(cat "$work/key.pub")" >.planning/policies/allowed_signers
echo '{"languages": {"en": {"ambiguous": ["soonish"]}}}' >.planning/knowledge/ambiguity-wordlists.json
zl privacy offline-lock
zl runtime install --runtime claude-code
zl policy lock
commit start

# On accepted: a running workflow that lacks nothing but zl workflow complete.
git checkout -qb accepted
zl debug 'explain the limit' --intent fix --source user-message --id accepted
echo '# in yen' >>src/refund.sh
zl check
zl workflow accept --sign
commit accepted

# On pr: a looser policy with a signed lock, and a fix with a signed waiver of a changed test and a signed acceptance.
git checkout -qb pr main
echo 'workflow: {small_change_lines: 80}' >>project.manifest.yml
zl policy lock --sign
commit looser
zl debug 'lower the limit' --intent fix --source user-message --id signed
echo 'limit=30000' >src/refund.sh
sed s/50000/30000/ tests/run.sh >new && mv new tests/run.sh
zl check || true
zl workflow waive tests --reason 'the limit changed on purpose' --sign
zl check
zl workflow accept --sign
zl workflow complete

# Memories in each state.
remember() { zl memory add "$@" | sed -n 's/^memory added \([^ ]*\).*/\1/p'; }
old=$(remember --kind decision 'Payouts go out weekly.')
new=$(remember --kind decision 'Payouts go out daily.' --supersedes "$old" --source docs/rules.md:5 --path 'docs/**')
zl memory link "$(remember --kind convention 'Payouts are batched.')" refines "$new"
zl memory forget "$(remember --kind preference 'Use tabs.')"
zl memory confirm "$new"
commit signed

# A signed grant, and a workflow that is still running under it.
zl workflow authorize --contract-file contracts.yml --goal 'do M1' --id signed-grant --commit --expires never --sign
zl debug 'Name the currency' --intent fix --authorization signed-grant --id granted
commit granted

# What git ignores and zl reads back.
zl docs sync
zl docs citations 'refunds stop'
zl graph build
zl graph diff --save-baseline

git fast-export --all >"$output/history.fast-export"
mkdir "$output/ignored"
cd .planning
tar -cf - knowledge/CITATIONS.json knowledge/DOCUMENT_INDEX.json graphs/graph.json graphs/graph.baseline.json \
	local/checkout.json local/heads local/cited | tar -xf - -C "$output/ignored"
