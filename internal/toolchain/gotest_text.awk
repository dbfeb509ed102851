# Turns the events of go test -json back into its text. Without -v, that is the output of the tests that failed.

function field(name,    start) {
	start = index($0, "\"" name "\":\"")
	if (start == 0) return ""
	return decode(substr($0, start + length(name) + 4))
}

# decode reads a JSON string up to its closing quote.
function decode(rest,    text, letter) {
	text = ""
	while (match(rest, /["\\]/)) {
		text = text substr(rest, 1, RSTART - 1)
		if (substr(rest, RSTART, 1) == "\"") break
		letter = substr(rest, RSTART + 1, 1)
		rest = substr(rest, RSTART + 2)
		if (letter == "u") {
			text = text character(substr(rest, 1, 4))
			rest = substr(rest, 5)
		} else {
			text = text (letter in escapes ? escapes[letter] : letter)
		}
	}
	return text
}

function character(hex,    code, i) {
	code = 0
	for (i = 1; i <= 4; i++) code = code * 16 + index("0123456789abcdef", substr(hex, i, 1)) - 1
	if (code < 128) return sprintf("%c", code)
	return sprintf("%c%c%c", 224 + int(code / 4096), 128 + int(code / 64) % 64, 128 + code % 64)
}

function indented(text,    lines, count, i, result) {
	count = split(text, lines, "\n")
	result = ""
	for (i = 1; i < count; i++) result = result "    " lines[i] "\n"
	return result lines[count]
}

function add_output(key, text) {
	if (text ~ /^=== (RUN|PAUSE|CONT|NAME)/) return
	if (text ~ /^ *--- (PASS|SKIP): /) return
	if (text ~ /^ *--- FAIL: /) {
		sub(/^ */, "", text)
		heading[key] = text
	} else {
		output[key] = output[key] text
	}
}

# end_test hands a failure to the test above it, or to its package.
function end_test(package, test, failed,    key, parent, text) {
	key = package SUBSEP test
	text = heading[key] output[key]
	delete heading[key]
	delete output[key]
	if (!failed) return
	parent = test
	while (sub(/\/[^\/]*$/, "", parent)) {
		if ((package SUBSEP parent) in output) {
			output[package, parent] = output[package, parent] indented(text)
			return
		}
	}
	shown[package] = shown[package] text
}

function end_package(package, failed,    key, parts) {
	if (failed) {
		printf "%s", shown[package]
		for (key in output) {
			split(key, parts, SUBSEP)
			if (parts[1] == package) printf "%s%s", heading[key], output[key]
		}
	}
	printf "%s", summary[package]
	delete shown[package]
	delete summary[package]
	any_failed = any_failed || failed
	fflush()
}

BEGIN {
	escapes["n"] = "\n"
	escapes["t"] = "\t"
	escapes["r"] = "\r"
	escapes["b"] = "\b"
	escapes["f"] = "\f"
}

!/^\{.*"Action":"/ {
	print
	next
}

{
	action = field("Action")
	package = field("Package")
	test = field("Test")
	text = field("Output")
	ended = action == "pass" || action == "fail" || action == "skip"
	if (action == "build-output") {
		printf "%s", text | "cat >&2"
	} else if (verbose) {
		printf "%s", text
		any_failed = any_failed || action == "fail"
	} else if (test != "" && ended) {
		end_test(package, test, action == "fail")
	} else if (test != "") {
		add_output(package SUBSEP test, text)
	} else if (ended) {
		end_package(package, action == "fail")
	} else if (text ~ /^(ok  |FAIL|\?   )?\t/ && index(text, "\t" package)) {
		summary[package] = summary[package] text
	} else {
		shown[package] = shown[package] text
	}
}

END {
	close("cat >&2")
	if (any_failed) print "FAIL"
}
