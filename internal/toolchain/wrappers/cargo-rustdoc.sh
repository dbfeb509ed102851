# Stands for rustdoc, and keeps what it says of one package's doc tests.
real=${ZL_CARGO_RUSTDOC:-rustdoc}
call=${ZL_CARGO_CALL-}
if [ -z "$call" ] || ! has_word --test "$@"; then exec "$real" "$@"; fi
unset ZL_CARGO_CALL

part=$(mktemp -d "$call/doc.XXXXXX") || exit
printf %s "${CARGO_PKG_NAME-}" >"$part/package"
pwd -P >"$part/cwd"

# The quiet format does not name the tests.
has_word --format "$@" || set -- "$@" --test-args --format=pretty
record_output "$real" "$@"
exit "$status"
