# The start of every wrapper. Above it, zl sets $scratch to its own folder and $real to the program that is meant.

inside_runner() { [ -n "${ZL_IN_RUNNER-}" ]; }

# begin_call makes the folder $call, in which one call of a runner is recorded.
begin_call() {
	call=$(mktemp -d "$scratch/call.XXXXXX") || exit
	printf %s "$call" >"$call/folder"
	pwd -P >"$call/cwd"
	export ZL_IN_RUNNER=1
}

# record runs a command, and keeps its exit code and a copy of its standard error.
record() {
	{ { "$@" 2>&1 >&9 9>&-; echo $? >"$call/exit"; } | tee "$call/stderr" >&2; } 9>&1
	read -r status <"$call/exit" || status=1
}

# record_stdout is record for standard output.
record_stdout() {
	{ "$@"; echo $? >"$call/exit"; } | tee "$call/stdout"
	read -r status <"$call/exit" || status=1
}

# record_output runs a command, keeps its output in the folder $part, and shows it when it has ended.
# Unlike a pipe, a file does not wait for the processes that a test leaves behind.
record_output() {
	"$@" >>"$part/stdout" 2>>"$part/stderr"
	status=$?
	echo "$status" >"$part/exit"
	cat "$part/stdout"
	cat "$part/stderr" >&2
}

# has_word succeeds if its first argument is among the others, alone or before "=".
has_word() {
	wanted=$1
	shift
	for given; do
		case $given in "$wanted" | "$wanted"=*) return 0 ;; esac
	done
	return 1
}
