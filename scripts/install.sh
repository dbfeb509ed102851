#!/bin/sh
# Installs a released zl, once its archive has matched the release's checksum.
# ZL_VERSION names the release, such as v1.0.0, and defaults to the latest. ZL_DEST is the folder, by default ~/.local/bin.
# ZL_RELEASES may name a mirror of the releases page. It exits 4 if there is no such release for this machine.
set -eu
releases=${ZL_RELEASES:-https://github.com/zl/zl/releases}
dest=${ZL_DEST:-$HOME/.local/bin}
if [ -n "${ZL_VERSION-}" ]; then from=$releases/download/$ZL_VERSION; else from=$releases/latest/download; fi
fail() { echo "install: $2" >&2 && exit "$1"; }

case $(uname -s) in
Linux) os=linux ;;
Darwin) os=darwin ;;
MINGW* | MSYS* | CYGWIN*) os=windows ;;
*) fail 4 "there is no build for $(uname -s)" ;;
esac
case $(uname -m) in
x86_64 | amd64) arch=amd64 ;;
aarch64 | arm64) arch=arm64 ;;
*) fail 4 "there is no build for $(uname -m)" ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
curl -fsSL --retry 2 -o "$work/checksums.txt" "$from/checksums.txt" || fail 4 "no release is published at $from"
listed=$(grep -E "  zl_[^/]+_${os}_$arch\.(tar\.gz|zip)\$" "$work/checksums.txt") || fail 4 "the release has no build for $os/$arch"
archive=${listed##* }
curl -fsSL --retry 2 -o "$work/$archive" "$from/$archive" || fail 1 "$archive cannot be downloaded"

if command -v sha256sum >/dev/null; then actual=$(sha256sum <"$work/$archive"); else actual=$(shasum -a 256 <"$work/$archive"); fi
[ "${actual%% *}" = "${listed%% *}" ] || fail 1 "$archive does not match its checksum, so nothing was installed"

if [ "$os" = windows ]; then
	unzip -q "$work/$archive" -d "$work"
	program=zl.exe
else
	tar -xzf "$work/$archive" -C "$work"
	program=zl
fi
mkdir -p "$dest"
cp "$work/$program" "$dest/.$program.new"
mv -f "$dest/.$program.new" "$dest/$program" # a zl that is running keeps its file
echo "installed $("$dest/$program" --version) in $dest"
case :$PATH: in *:"$dest":*) ;; *) echo "add $dest to your PATH" ;; esac
