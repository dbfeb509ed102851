#!/bin/sh
# Puts a zl into the folder given: the one that ZL_BIN names, as a binary or its folder, or else a build of this checkout.
set -eu
mkdir -p "$1"
if [ -z "${ZL_BIN:-}" ]; then
	go build -C "$(dirname "$0")/../.." -o "$1/" ./cmd/zl
	exit
fi
[ ! -d "$ZL_BIN" ] || ZL_BIN=$ZL_BIN/zl
# A link, since npm's launcher finds the binary from where it lies.
ln -s "$(cd "$(dirname "$ZL_BIN")" && pwd)/$(basename "$ZL_BIN")" "$1/zl"
