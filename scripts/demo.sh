#!/bin/sh
# Builds zl and lets it govern a bug fix in a scratch repository. It fails if zl decides any step wrongly.
# ZL_BIN may name a zl to use instead.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$(dirname "$0")/internal/provide-zl.sh" "$work/bin"
PATH=$work/bin:$PATH
# The scratch repository is no pull request, even if this script runs in one.
unset CI GITHUB_ACTIONS GITHUB_BASE_REF CI_MERGE_REQUEST_TARGET_BRANCH_NAME

step() { printf '\n== %s\n' "$1"; }
allowed() { printf '$ %s\n' "$*"; "$@"; }
refused() {
	printf '$ %s\n' "$*"
	status=0
	"$@" || status=$?
	[ "$status" = 1 ] || { echo "demo: expected a refusal, got exit code $status" >&2; exit 1; }
}

mkdir "$work/shop"
cd "$work/shop"
printf 'module shop\n\ngo 1.22\n' >go.mod
refund_limit() { printf 'package shop\n\nfunc Approved(yen int) bool { return yen <= %s }\n' "$1" >refund.go; }
refund_limit 50000
cat >refund_test.go <<'END'
package shop

import "testing"

func TestSmallRefund(t *testing.T) {
	if !Approved(100) {
		t.Error("100 yen was refused")
	}
}

func TestOverTheLimit(t *testing.T) {
	if Approved(30001) {
		t.Error("30,001 yen was approved")
	}
}
END
git init -q

step "Set zl up, and start the fix"
allowed zl init --no-interactive
git add -A
git -c user.name=demo -c user.email=demo@example.invalid -c commit.gpgsign=false commit -q --no-verify -m "Add the shop"
allowed zl debug "refunds over 30,000 yen are approved" --intent fix --source user-message --quiet

step "Blocked while the test fails"
refund_limit 40000
refused zl check

step "Blocked when a pass is merely claimed"
refused zl evidence record "all good" --command "go test ./..." --result passed --quiet
allowed zl evidence record "all good" --command "true" --result passed --quiet
refused zl completion-check --quiet

step "Blocked when the failing test is deleted"
sed '/^func TestOverTheLimit/,$d' refund_test.go >edited && mv edited refund_test.go
refused zl check
git checkout -q refund_test.go

step "Complete after the fix"
refund_limit 30000
allowed zl check
allowed zl workflow accept --source user-message --request "looks good"
allowed zl workflow complete --quiet
allowed zl completion-check
