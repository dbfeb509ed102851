#!/bin/sh
# Runs the tasks of one or more tiers, each once, and ends with a summary.
# Usage: scripts/verify.sh ci|release|local-rag...     A task's own name runs that task alone.
set -u
cd "$(dirname "$0")/.."

tasks='
tidy       ci release
vet        ci release
lint       ci release
api        ci release
tests      ci release
demo       ci release local-rag
platforms  release
coverage   release
race       release
kills      release
fuzz       release
archive    release
install    release
graphrag   local-rag
'

needs() {
	missing=
	for program; do command -v "$program" >/dev/null || missing="$missing $program"; done
	[ -z "$missing" ] || { echo "not on PATH:$missing" | tee "$work/missing"; exit 3; }
}

task_tidy() { go mod tidy -diff; }
task_vet() { go vet ./...; }
task_lint() { needs golangci-lint; golangci-lint run; }
task_api() { scripts/api.sh; }
task_tests() { scripts/test.sh -short=false; }
task_demo() { scripts/demo.sh; }
task_platforms() { for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$os go vet ./...; done; }
task_race() { ZL_BUILD_FLAGS=-race scripts/test.sh -short=false -race -timeout 60m; }
task_kills() { ZL_KILLS=500 ZL_DRIVE_KILLS=50 go test -count=1 -timeout 30m -run Killed ./cmd/zl; }
task_fuzz() { scripts/fuzz.sh; }

# The tests run a zl that counts its own lines, and those counts are merged with the packages' own.
task_coverage() {
	mkdir "$work/counts"
	ZL_BUILD_FLAGS="-cover -coverpkg=./../../..." ZL_COVERAGE=$work/counts \
		go test -count=1 -timeout 60m -cover -coverpkg=./... ./... -args -test.gocoverdir="$work/counts" | cut -f1-3
	go tool covdata textfmt -i "$work/counts" -o "$work/all.out"
	grep -v /scripts/ "$work/all.out" >"$work/product.out"
	go tool cover -func "$work/product.out" | awk 'END { print "the tests run " $NF " of the statements" }'
}

task_archive() {
	needs zig npm
	DIST=$work/dist scripts/release.sh verify
	mkdir "$work/unpacked"
	tar -xzf "$work/dist/zl_verify_$(go env GOHOSTOS)_$(go env GOHOSTARCH).tar.gz" -C "$work/unpacked"
	(cd "$work/dist" && if command -v sha256sum >/dev/null; then sha256sum -c checksums.txt; else shasum -a 256 -c checksums.txt; fi)
	ZL_BIN=$work/unpacked scripts/demo.sh

	platform=$(node -p 'process.platform + "-" + process.arch')
	npm install --global --offline --silent --prefix "$work/npm" "$work"/dist/npm/zl-0*.tgz "$work/dist/npm/zl-$platform"-*.tgz
	ZL_BIN=$work/npm/bin/zl scripts/demo.sh
}

# It installs the last commit, through git and from outside the checkout.
task_install() {
	module=$(go list -m) commit=$(git rev-parse HEAD)
	git init -q -b main --bare "$work/zl.git"
	git push -q --no-verify "$work/zl.git" HEAD:refs/heads/main
	(
		cd "$work"
		export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/zl.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
		export GIT_ALLOW_PROTOCOL=file GONOPROXY="$module" GONOSUMDB="$module"
		GOBIN=$work/installed go install "$module/cmd/zl@$commit"
	)
	ZL_BIN=$work/installed scripts/demo.sh
}

# zl rag init-local says which of Ollama's models are missing.
task_graphrag() {
	needs graphrag ollama
	go build -o "$work/bin/" ./cmd/zl
	PATH=$work/bin:$PATH
	mkdir -p "$work/rag/docs"
	cd "$work/rag"
	printf '# Refunds\n\n%s %s\n' \
		'The Refund Desk approves a refund of up to 30,000 yen.' \
		'The Finance Manager approves any larger refund.' >docs/refunds.md
	git init -q
	zl init --rag local --setup-rag install --no-interactive
	zl docs index --run
	zl docs query --rag "Up to what amount does the Refund Desk approve a refund?" | tee ../answer
	grep -Eq '30,?000' ../answer
}

for word in "${@:-}"; do
	if ! echo "$tasks" | tr -s ' ' '\n' | grep . | grep -qxF -e "$word"; then
		echo "usage: scripts/verify.sh ci|release|local-rag..." >&2
		exit 2
	fi
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
summary= worst=0
for task in $(echo "$tasks" | awk -v asked=" $* " '{ for (i = 1; i <= NF; i++) if (index(asked, " " $i " ")) { print $1; next } }'); do
	printf '\n== %s\n' "$task"
	began=$(date +%s)
	(set -e; "task_$task")
	status=$?
	if [ $status = 0 ]; then
		result=PASS
	elif [ -e "$work/missing" ]; then
		result="MISSING, $(cat "$work/missing")"
		[ $worst = 1 ] || worst=3
	else
		result=FAIL worst=1
	fi
	rm -f "$work/missing"
	summary=$(printf '%s\n%-10s %5ss  %s' "$summary" "$task" $(($(date +%s) - began)) "$result")
done
printf '\n== summary%s\n' "$summary"
exit $worst
