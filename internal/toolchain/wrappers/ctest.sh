# Stands for ctest. It lists the tests that are due, and asks for a JUnit report.
inside_runner && exec "$real" "$@"

own_report=
previous=
directory=.
for word; do
	case $word in
	-N | --show-only* | --print-labels | --list-presets* | --version | -h | --help* | --build-and-test) exec "$real" "$@" ;;
	-S* | --script* | -D* | --dashboard* | -T* | --test-action*) exec "$real" "$@" ;;
	esac
	case $previous in
	--output-junit) own_report=$word ;;
	--test-dir) directory=$word ;;
	esac
	previous=$word
done
"$real" --help | grep -q -e --output-junit || exec "$real" "$@"

begin_call
"$real" "$@" --show-only=json-v1 >"$call/list.json" 2>/dev/null
# Of two --output-junit options, the last counts.
"$real" "$@" --output-junit "$call/report.xml"
status=$?
echo "$status" >"$call/exit"
if [ -n "$own_report" ] && [ -f "$call/report.xml" ]; then
	(cd "$directory" && mkdir -p "$(dirname "$own_report")" && cp "$call/report.xml" "$own_report")
fi
exit "$status"
