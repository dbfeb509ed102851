# Runs one test binary for Cargo, with its arguments unchanged, and asks it beforehand which tests it holds.
call=${ZL_CARGO_CALL-}
[ -n "$call" ] || exec "$@"
unset ZL_CARGO_CALL
if [ -n "$ZL_CARGO_RUSTDOC" ]; then RUSTDOC=$ZL_CARGO_RUSTDOC; else unset RUSTDOC; fi

binary=$1
for word; do
	case $word in /*/deps/* | /*/examples/*) binary=$word && break ;; esac
done

part=$(mktemp -d "$call/binary.XXXXXX") || exit
printf %s "$binary" >"$part/binary"
printf %s "${CARGO_PKG_NAME-}" >"$part/package"
pwd -P >"$part/cwd"

# Only the standard harness holds this name. A binary with a harness of its own might not understand --list.
if grep -qF RUST_TEST_TIME_UNIT "$binary"; then
	"$@" --list >"$part/list" 2>/dev/null
	if ! has_word --ignored "$@" && ! has_word --include-ignored "$@"; then
		"$@" --list --ignored >"$part/ignored" 2>/dev/null
	fi
fi
record_output "$@"
exit "$status"
