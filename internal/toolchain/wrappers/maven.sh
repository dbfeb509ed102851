# Stands for mvn and mvnw. It gathers the reports that one call writes.
builds=
tests=
goes_on=$ZL_MAVEN_GOES_ON
for word; do
	case $word in
	-h | --help | -v | --version) exec "$real" "$@" ;;
	test | surefire:test) builds=yes tests=yes ;;
	package | integration-test | verify) builds=yes ;;
	install | deploy) builds=yes goes_on= ;;
	-l | --log-file* | -fn | --fail-never | *failure.ignore*) goes_on= ;;
	-* | :* | /*) ;;
	*:*) goes_on= ;;
	esac
done
if inside_runner || [ -z "$builds" ]; then exec "$real" "$@"; fi

begin_call
printf '%s\n' "$@" >"$call/arguments"
# A failing test would keep the later modules from being tested. The exit code is put right below.
# A build that installs or publishes something must still stop.
if [ -n "$goes_on" ]; then set -- "$@" -Dmaven.test.failure.ignore=true; fi
record_stdout "$real" "$@"

# Projects that tests build have their reports below src/test, src/it or a second target folder.
(
	cd "$ZL_MAVEN_ROOT" || exit
	find . \( -name .git -o -name node_modules -o -name junitreports -o -path '*/src/test' -o -path '*/src/it' -o -path '*/target/*/target' \) \
		-prune -o -name 'TEST-*.xml' -newer "$call/folder" -exec cat {} +
) >"$call/reports.xml" 2>/dev/null

has_failures() {
	grep -qE '<testsuite .*(failures|errors)="[1-9]' "$call/reports.xml" ||
		grep -qE 'forked VM terminated|timeout .*in the fork|error in the forked process' "$call/stdout"
}
if [ "$status$goes_on" = 01 ] && grep -q 'for the individual test results' "$call/stdout" && has_failures; then
	: >"$call/tolerated"
	echo '[ERROR] The build fails, since tests did. zl let it go on, to hear of every test.'
	exit 1
fi
# A build that was not asked for tests, and had none, is no test run.
if [ "$status$tests" = 0 ] && [ ! -s "$call/reports.xml" ]; then rm -r "$call"; fi
exit "$status"
