#!/bin/sh
# Puts a zl into the folder given: the one that ZL_BIN names, as a binary or its folder, or else a build of this checkout.
set -eu
mkdir -p "$1"
if [ -z "${ZL_BIN:-}" ]; then
	go build -C "$(dirname "$0")/../.." -o "$1/zl" ./cmd/zl
elif [ -d "$ZL_BIN" ]; then
	cp "$ZL_BIN/zl" "$1/zl"
else
	cp "$ZL_BIN" "$1/zl"
fi
