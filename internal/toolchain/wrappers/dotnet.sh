# Stands for dotnet, and gives `dotnet test` one more logger.

# Microsoft.Testing.Platform refuses --logger.
uses_testing_platform() {
	dir=$(pwd -P)
	while [ -n "$dir" ]; do
		grep -qsF Microsoft.Testing.Platform "$dir/global.json" "$dir/dotnet.config" && return 0
		dir=${dir%/*}
	done
	return 1
}

if inside_runner || [ "${1-}" != test ] || uses_testing_platform; then exec "$real" "$@"; fi
own_logger=
for word; do
	case $word in
	-t | --list-tests | -h | --help) exec "$real" "$@" ;;
	trx | trx\;* | -*[:=]trx | -*[:=]trx\;*) own_logger=yes ;;
	esac
done

begin_call
shift
# A run takes one logger of a kind, so the project's own reports are read if it asks for any.
if [ -z "$own_logger" ]; then
	# The logger goes before "--", after which come the settings of the run.
	added=
	for word; do
		shift
		if [ "$added$word" = -- ]; then
			set -- "$@" --logger trx
			added=yes
		fi
		set -- "$@" "$word"
	done
	[ -n "$added" ] || set -- "$@" --logger trx
fi
record_stdout "$real" test "$@"
# The logger chooses the names of its files, and prints them.
sed -n 's|^[^/]*\(/.*\.trx\)[^/]*$|\1|p' "$call/stdout" | sort -u | while IFS= read -r report; do
	cp "$report" "$(mktemp "$call/results.XXXXXX")"
	[ -n "$own_logger" ] || { rm "$report" && rmdir "${report%/*}" 2>/dev/null; }
done
# Test projects that run on the newer platform pass over the logger.
set -- "$call"/results*
if [ "$status" = 0 ] && [ ! -f "$1" ]; then rm -r "$call"; fi
exit "$status"
