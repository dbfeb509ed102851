#!/bin/sh
# Fails if the exported Go API has changed in a way that would break a program written against the release.
set -eu
cd "$(dirname "$0")/.."

release=28db50896b97ffa79b96e902bfdca3fa778f56e9
apidiff=golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
	echo "api: this clone lacks the released commit $release; run: git fetch --unshallow" >&2
	exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
module=$(go list -m)
GOBIN=$work go install "$apidiff"

mkdir "$work/release"
git archive -o "$work/release.tar" "$release"
tar -xf "$work/release.tar" -C "$work/release"

# apidiff names each internal package that it passes over, so its stderr is shown only if it fails.
run_apidiff() {
	if ! "$work/apidiff" -m "$@" 2>"$work/errors"; then
		cat "$work/errors" >&2
		exit 1
	fi
}

# With -trimpath the build cache serves the release's packages again, though their folder is new each time.
(cd "$work/release" && export GOFLAGS="$(go env GOFLAGS) -trimpath" && run_apidiff -w "$work/release.api" "$module")
run_apidiff -incompatible "$work/release.api" "$module" >"$work/breaks"

# apidiff exits 0 whatever it finds.
if [ -s "$work/breaks" ]; then
	echo "api: these changes break the API of $release:" >&2
	cat "$work/breaks" >&2
	exit 1
fi
echo "api: no incompatible change since $release"
