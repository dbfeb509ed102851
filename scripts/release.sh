#!/bin/sh
# Builds what is published into dist/, or into $DIST: an archive and an npm package for each platform, the npm launcher,
# checksums, a Homebrew formula, the install script and the pre-commit hook definition. It needs zig.
# Usage: scripts/release.sh [VERSION [OS/ARCH...]]
set -eu
cd "$(dirname "$0")/.."
version=${1:-$(git describe --tags --always --dirty)}
[ $# -gt 1 ] && shift || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
dist=${DIST:-dist}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p "$dist" "$work/common/completions" "$work/common/man"
go build -ldflags "-X $(go list -m)/cmd/zl/internal/cli.release=$version" -o "$work/zl" ./cmd/zl
for shell in bash zsh fish; do "$work/zl" completion $shell >"$work/common/completions/zl.$shell"; done
"$work/zl" manual >"$work/common/man/zl.1"
cp -R LICENSE README*.md docs "$work/common"

for platform; do
	name=zl_${version}_${platform%/*}_${platform#*/}
	cp -R "$work/common" "$work/$name"
	scripts/compile.sh "$version" "$platform" "$work/$name"
	case $platform in
	windows/*) archive=$name.zip program=zl.exe ;;
	*) archive=$name.tar.gz program=zl ;;
	esac
	go version -m "$work/$name/$program" | grep -q tree-sitter || { echo "$name lacks tree-sitter" >&2 && exit 1; }
	echo "$archive with tree-sitter: maps Go, TypeScript, JavaScript, Python, Java and Rust" |
		tee "$work/$name/BUILD.txt" | tee -a "$work/BUILDS.txt"
done
echo "built with $(go env GOVERSION) and zig $(zig version)" >"$dist/TOOLS.txt"
go run ./scripts/internal/pack "$version" "$work" "$dist"
cp "$work/BUILDS.txt" scripts/install.sh "$dist"
cp .pre-commit-hooks.yaml "$dist/pre-commit-hooks.yaml"
