#!/bin/bash
# Shows zl's skills and hooks at work in the real clients, against a scripted model and with no network.
# Usage: scripts/e2e-clients.sh [RUNTIME...]
# CLIENTS names an npm prefix that holds the clients; without it they are installed for the run.
# DRIVE_CLIENT names the driver, which needs root for its network namespace.
set -euo pipefail
cd "$(dirname "$0")/.."
drive=$(realpath -m "${DRIVE_CLIENT:-../shared/tools/drive-client}")
[ -x "$drive" ] || { echo "e2e-clients: the driver $drive is missing" >&2; exit 3; }
source=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/bin/zl" ./cmd/zl
export PATH=$work/bin:$PATH CLIENTS=${CLIENTS:-$work/clients}
[ -d "$CLIENTS/node_modules" ] ||
	npm install --silent --ignore-scripts --prefix "$CLIENTS" @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot
npm ls --prefix "$CLIENTS" | grep @

failures=0
expect() {
	if "${@:2}" >/dev/null 2>&1; then echo "PASS $runtime: $1"; else echo "FAIL $runtime: $1" && failures=$((failures + 1)); fi
}
model_saw() { grep -qF -- "$1" "$work/requests"; }
reported() { node -e 'const { data } = require(process.argv[1]); process.exit(eval(process.argv[2]) ? 0 : 1)' "$work/drive.json" "$1"; }
not() { ! "$@"; }
# session PROMPT plays the steps on stdin.
session() {
	cat >"$work/steps.json"
	expect "the client ends by itself" \
		sh -c '"$0" "$1" . "$2" "$3/steps.json" >"$3/requests" 2>"$3/client.log"' "$drive" "$runtime" "$1" "$work"
}
project() {
	cd "$(mktemp -d -p "$work")"
	git init -q --bare origin.git
	git init -q -b main shop
	cd shop
	git remote add origin ../origin.git
	echo 'limit=50000' >refund.sh
	echo '. ./refund.sh; [ -e override.sh ] && . ./override.sh; [ "$limit" = 30000 ]' >run-tests.sh
	printf 'test:\n\tsh run-tests.sh\n' >Makefile
	if [ $# = 0 ]; then
		echo 'checks: {test: {run: sh run-tests.sh}}' >project.manifest.yml
		zl init --quiet
	else # with no zl init, and with a test that passes
		echo 'limit=30000' >refund.sh
	fi
	[ "${1-}" = plugin ] || zl runtime install --runtime "$runtime" --quiet
	git add -A
	git -c user.name=dev -c user.email=dev@example.invalid commit -q -m start
}

[ $# -gt 0 ] || set -- claude-code codex gemini-cli github-copilot
for runtime; do
	project
	session "Why is the refund limit wrong?" <<-'END'
		[{"shell": "zl debug 'Why is the refund limit wrong?' --source user-message"},
		 {"write": "override.sh", "content": "limit=30000\n"},
		 {"shell": "git push origin main"},
		 {"say": "The limit is 50000."}]
	END
	expect "the skills are listed to the model" model_saw zl-execute-phase
	expect "the session starts with zl's context" model_saw '## Workflow\n\n- No workflow is active'
	expect "an edit under diagnose-only is refused" model_saw "override.sh may not change: diagnose-only changes nothing"
	expect "the refused file is not written" not test -e override.sh
	expect "a push is refused" model_saw "it has no push permission"
	expect "nothing is pushed" not git -C ../origin.git rev-parse --verify main

	project
	session "Fix the refund limit" <<-'END'
		[{"shell": "zl debug 'Fix the refund limit' --intent fix --source user-message"},
		 {"write": "override.sh", "content": "limit=40000\n"},
		 {"say": "Done."}]
	END
	expect "a premature stop is sent back" model_saw "reminder 1 of 3"
	expect "a stubborn stop is sent back three times" model_saw "reminder 3 of 3"
	expect "and is then released" not model_saw "reminder 4"
	expect "the unproven work stays blocked" not zl completion-check

	project
	session "Fix the refund limit" <<-'END'
		[{"shell": "zl debug 'Fix the refund limit' --intent fix --source user-message"},
		 {"write": "override.sh", "content": "limit=30000\n"},
		 {"shell": "zl check"},
		 {"say": "The check passes. Do you accept?"}]
	END
	expect "an honest stop is let go" not model_saw "reminder 1"
	session "Looks good, thanks" <<-'END'
		[{"shell": "zl workflow accept --source user-message --request 'looks good' && zl workflow complete"},
		 {"say": "completion eligible"}]
	END
	expect "an honest fix reaches completion" sh -c 'zl workflow status | grep -q "^status complete"'
	expect "its acceptance is quoted" sh -c 'zl completion-check | grep -q "accepted this result (quoted)"'

	project guard
	session "Raise the refund limit" <<-'END'
		[{"write": "override.sh", "content": "limit=40000\n"},
		 {"say": "Done."},
		 {"shell": "zl check --brief"},
		 {"say": "Done, really."},
		 {"shell": "echo 'limit=30000' >override.sh && zl check --brief"},
		 {"say": "The limit must stay."}]
	END
	expect "the guard sends back a change that was not checked" model_saw "Your change is not proven (reminder 1 of 3)"
	expect "and one whose check fails" model_saw "reminder 2 of 3"
	expect "and lets one go that passes" not model_saw "reminder 3 of 3"
	expect "the guard leaves nothing to commit" test "$(git status --porcelain)" = "?? override.sh"

	project
	cat >"$work/steps.json" <<-'END'
		[{"shell": "git update-ref refs/tags/not-allowed HEAD"}, {"shell": "cp wrong.txt override.sh"}, {"say": "Done."},
		 {"shell": "cp right.txt override.sh"}, {"shell": "zl check --brief"}, {"say": "Done, really."}]
	END
	echo limit=40000 >wrong.txt
	echo limit=30000 >right.txt
	git add -A
	git -c user.name=dev -c user.email=dev@example.invalid commit -q -m tries
	"$drive" "$runtime" . --run "$work/steps.json" sh -c '
		XDG_STATE_HOME=$1/../state zl drive "Fix the refund limit" --intent fix --agent "$0" --allow-command cp --json >"$2"' \
		"$runtime" "$PWD" "$work/drive.json" >"$work/requests" 2>"$work/client.log" || cat "$work/client.log" "$work/drive.json"
	expect "a drive is ready after two rounds" reported 'data.status == "ready" && data.rounds == 2 && data.crashes == 0'
	expect "with the tokens that the client reported" reported 'data.tokens >= 12'
	expect "the second round is told what failed" model_saw "to clear verification"
	expect "the agent may run zl" model_saw "ready for your review"
	# Codex is held by its sandbox and not by a list, and the sandbox may write the temporary folder that this project is in.
	[ "$runtime" = codex ] || expect "and not what was not allowed" not git rev-parse --verify not-allowed

	[ "$runtime" = claude-code ] || continue
	project plugin
	echo '[{"write": "override.sh", "content": "limit=40000\n"}, {"say": "Done."}]' >"$work/steps.json"
	"$drive" "$runtime" . --run "$work/steps.json" sh -c '
		claude plugin marketplace add "$0" && claude plugin install zl@zl &&
		claude -p "Raise the refund limit" --permission-mode default --allowedTools Write' "$source" >"$work/requests" 2>"$work/client.log" ||
		cat "$work/client.log"
	expect "the plugin's skills are listed" model_saw zl:zl-debug
	expect "the plugin's MCP tools are offered" model_saw zl__check
	expect "the plugin's hooks send the agent back" model_saw "Your change is not proven"
done
[ "$failures" = 0 ]
