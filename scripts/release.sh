#!/bin/sh
# Builds the release archives and their checksums into dist/, or into $DIST.
# Usage: scripts/release.sh [VERSION [OS/ARCH...]]
# tree-sitter needs a C compiler. This machine's serves its own platform; name one for another in CC_<os>_<arch>.
set -eu
cd "$(dirname "$0")/.."
version=${1:-$(git describe --tags --always --dirty)}
[ $# -gt 1 ] && shift || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
dist=${DIST:-dist}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$dist" "$work/common/completions" "$work/common/man"
go build -ldflags "-X $(go list -m)/cmd/zl/internal/cli.release=$version" -o "$work/zl" ./cmd/zl
go build -o "$work/pack" ./scripts/internal/pack
for shell in bash zsh fish; do "$work/zl" completion $shell >"$work/common/completions/zl.$shell"; done
"$work/zl" manual >"$work/common/man/zl.1"
cp -R LICENSE README*.md docs "$work/common"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=zl_${version}_${os}_$arch
	compiler=$(printenv "CC_${os}_$arch" || true)
	if [ -z "$compiler" ] && [ "$platform" = "$(go env GOHOSTOS)/$(go env GOHOSTARCH)" ] && [ "$(go env CGO_ENABLED)" = 1 ]; then
		compiler=$(go env CC)
	fi
	if [ -n "$compiler" ]; then
		cgo=1 maps="with tree-sitter: maps Go, TypeScript, JavaScript, Python, Java and Rust"
	else
		cgo=0 maps="without tree-sitter: maps Go only"
	fi
	cp -R "$work/common" "$work/$name"
	CGO_ENABLED=$cgo CC=$compiler GOOS=$os GOARCH=$arch go build -trimpath \
		-ldflags "-s -w -X $(go list -m)/cmd/zl/internal/cli.release=$version" -o "$work/$name/" ./cmd/zl
	[ "$os" = windows ] && archive=$name.zip || archive=$name.tar.gz
	echo "$archive $maps" | tee "$work/$name/BUILD.txt" | tee -a "$work/BUILDS.txt"
	"$work/pack" "$work/$name" "$dist/$archive" >>"$work/checksums.txt"
done
cp "$work/BUILDS.txt" "$work/checksums.txt" "$dist"
