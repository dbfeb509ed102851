# Stands for gradle and gradlew. It adds zl's init script to the build.
goes_on=yes
for word; do
	case $word in
	-m | --dry-run | -v | --version | -h | --help | --stop | --status) exec "$real" "$@" ;;
	-* | /*) ;;
	*[Pp]ublish* | *[Dd]eploy* | *[Uu]pload* | *[Rr]elease | *[Ii]nstall*) goes_on= ;;
	esac
done
if inside_runner; then exec "$real" "$@"; fi

begin_call
# One failed task must not keep the other test tasks from running. A build that publishes something must still stop.
if [ -n "$goes_on" ] && ! has_word --continue "$@" && ! has_word --no-continue "$@"; then set -- "$@" --continue; fi
if has_word --continue "$@"; then : >"$call/continued"; fi
record "$real" "$@" --init-script "$scratch/listener.gradle" "-Dzl.events=$call/events" "-Dzl.classes=${ZL_GRADLE_CLASSES-}"
# A build that had no test task and did not fail is no test run.
if [ "$status" = 0 ] && [ ! -f "$call/events" ]; then rm -r "$call"; fi
exit "$status"
