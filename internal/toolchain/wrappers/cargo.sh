# Stands for cargo. It routes the programs of `cargo test` through cargo-binary.sh and cargo-rustdoc.sh.

# task_of prints "test" or "nextest" for a call that runs tests.
task_of() {
	for option in --no-run --list --help -h --format; do
		if has_word $option "$@"; then return; fi
	done
	while [ $# -gt 0 ]; do
		case $1:${2-} in
		test:* | t:*) echo test && return ;;
		nextest:run | nextest:r) echo nextest && return ;;
		--config:* | --color:* | -C:* | -Z:*) shift ;;
		+* | -*) ;;
		*) return ;;
		esac
		shift
	done
}

settings() {
	dir=$(pwd -P)
	home=${CARGO_HOME:-$HOME/.cargo}
	set -- "$home/config" "$home/config.toml"
	while [ -n "$dir" ]; do
		set -- "$@" "$dir/.cargo/config" "$dir/.cargo/config.toml"
		dir=${dir%/*}
	done
	cat "$@" 2>/dev/null
}

# Cargo takes one runner for a target, so a project whose own could apply keeps it.
has_own_runner() {
	case $* in *runner*=*) return 0 ;; esac
	settings | grep -qE '^[^#]*runner[[:space:]]*=' || return 1
	if has_word --target "$@" || [ -n "${CARGO_BUILD_TARGET-}" ]; then return 0; fi
	host=$("$real" -vV | sed -n 's/^host: //p')
	settings | awk -v host="$host" '
		/^[ \t]*\[/ { section = $0 }
		/^[ \t]*(build\.)?target[ \t]*=/ { found = 1 }
		/^[^#]*runner[ \t]*=/ && ((section $0) ~ /cfg\(/ || index(section $0, host)) { found = 1 }
		END { exit !found }'
}

run_nextest() {
	begin_call
	: >"$call/nextest"
	printf "[profile.default]\nfail-fast = false\n[profile.default.junit]\npath = '%s'\n" "$call/report.xml" >"$call/nextest.toml"
	for word; do
		shift
		set -- "$@" "$word"
		if [ "$word" = nextest ]; then set -- "$@" --tool-config-file "zl:$call/nextest.toml"; fi
	done
	record "$real" "$@"
	# A report that the project names outranks zl's.
	if [ ! -f "$call/report.xml" ]; then
		find "${CARGO_TARGET_DIR:-target}/nextest" target/nextest -name '*.xml' -newer "$call/folder" \
			-exec cp {} "$call/report.xml" \; 2>/dev/null
	fi
	if [ ! -f "$call/report.xml" ] && [ "$status" = 0 ]; then rm -r "$call"; fi
	exit "$status"
}

if inside_runner; then exec "$real" "$@"; fi
task=$(task_of "$@")
if [ "$task" = nextest ]; then run_nextest "$@"; fi
if [ -z "$task" ] || has_own_runner "$@"; then exec "$real" "$@"; fi

toolchain=
case $1 in +*) toolchain=$1 && shift ;; esac
# Older versions have no --config.
"$real" ${toolchain:+"$toolchain"} --config 'term.quiet=false' --version >/dev/null 2>&1 || exec "$real" ${toolchain:+"$toolchain"} "$@"

begin_call
export ZL_CARGO_CALL="$call" ZL_CARGO_RUSTDOC="${RUSTDOC-}" RUSTDOC="$scratch/cargo-rustdoc"

# A runner from the environment outranks the one that is set below, so it is wrapped too.
for name in $(env | sed -n 's/^\(CARGO_TARGET_[A-Z0-9_]*_RUNNER\)=.*/\1/p'); do
	export "$name=$scratch/cargo-binary $(printenv "$name")"
done

added=
has_word --no-fail-fast "$@" && added=yes
for word; do
	shift
	set -- "$@" "$word"
	case $added:$word in :test | :t)
		set -- "$@" --no-fail-fast
		added=yes
		;;
	esac
done

record "$real" ${toolchain:+"$toolchain"} --config "target.'cfg(all())'.runner=['$scratch/cargo-binary']" "$@"
exit "$status"
