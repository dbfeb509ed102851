#!/bin/sh
# Compiles zl with tree-sitter for one platform, using zig as the C compiler. The same source gives the same bytes.
# Usage: scripts/compile.sh VERSION OS/ARCH FOLDER
set -eu
cd "$(dirname "$0")/.."
version=$1 os=${2%/*} arch=${2#*/} folder=$3
command -v zig >/dev/null || { echo "zig is not on PATH; conda-forge has it: micromamba install -c conda-forge zig=0.15" >&2 && exit 3; }

case $arch in amd64) cpu=x86_64 ;; arm64) cpu=aarch64 ;; esac
case $os in
linux) target=$cpu-linux-musl linking="-extldflags=-static" ;; # so that it runs on every distribution
windows) target=$cpu-windows-gnu linking="-extldflags=-s" ;; # or the file would hold a hash of temporary paths
darwin) target=$cpu-macos.12.0 ;;
esac

# Go asks for three of Apple's libraries, which only Apple's SDK describes. The linker needs no more than
# each one's path and the names that Go imports from it, and Go's source lists both.
describe_library() {
	names=$(grep -rh "^//go:cgo_import_dynamic .* \"$1\"" "$(go env GOROOT)/src/crypto" "$(go env GOROOT)/src/internal/syscall" |
		awk '{ print "_" $3 }' | sort -u | paste -sd, -)
	mkdir -p "$(dirname "$2")"
	printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [ %s ]\ninstall-name: %s\nexports:\n  - targets: [ %s ]\n    symbols: [ %s ]\n...\n' \
		"$arch_in_sdk-macos" "$1" "$arch_in_sdk-macos" "$names" >"$2"
}
if [ "$os" = darwin ]; then
	[ "$arch" = arm64 ] && arch_in_sdk=arm64 || arch_in_sdk=x86_64
	sdk=$(mktemp -d)
	trap 'rm -rf "$sdk"' EXIT
	describe_library /usr/lib/libresolv.9.dylib "$sdk/libresolv.tbd"
	for name in CoreFoundation Security; do
		describe_library "/System/Library/Frameworks/$name.framework/Versions/A/$name" "$sdk/$name.framework/$name.tbd"
	done
	linking="'-extldflags=-L$sdk -F$sdk'"
fi

CGO_ENABLED=1 CC="zig cc -target $target" CGO_CFLAGS=-O2 GOOS=$os GOARCH=$arch go build -trimpath -buildvcs=false \
	-ldflags "-s -w -buildid= $linking -X $(go list -m)/cmd/zl/internal/cli.release=$version" -o "$folder/" ./cmd/zl
