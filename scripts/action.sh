#!/bin/bash
# The steps of the GitHub action. Usage: action.sh download|build|reviews|judge|comment
# Only these steps call GitHub, through gh. zl itself reads files.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
bin=$RUNNER_TEMP/zl-bin
reviews=$RUNNER_TEMP/zl-reviews.json
comment=$RUNNER_TEMP/zl-comment.md
api=repos/${GITHUB_REPOSITORY-}

# A release that is not published is built instead. One whose checksum is wrong fails the job.
download() {
	local version=${ZL_VERSION:-${ZL_ACTION_REF-}} status=0
	if [[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
		ZL_VERSION=$version ZL_DEST=$bin sh "$source/scripts/install.sh" || status=$?
		if [ "$status" != 4 ] || [ -n "${ZL_VERSION-}" ]; then return "$status"; fi
	fi
	local digest
	digest=$(cd "$source" && find . -type f ! -path './.git/*' | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
	echo "key=zl-$(uname -s)-$(uname -m)-${ImageOS-}-$digest" >>"$GITHUB_OUTPUT"
}

# Go fetches the toolchain that zl needs, and leaves the job's own in place for the project's checks.
build() {
	"$bin/zl" --version 2>/dev/null || GOTOOLCHAIN=auto go build -C "$source" -buildvcs=false -o "$bin/" ./cmd/zl
}

# pull_request prints the number of the pull request that the job is about, if there is one.
pull_request() {
	if [[ ${GITHUB_REF-} =~ ^refs/pull/([0-9]+)/ || ${GITHUB_REF-} =~ ^refs/heads/gh-readonly-queue/.*/pr-([0-9]+)-[0-9a-f]+$ ]]; then
		echo "${BASH_REMATCH[1]}"
	elif [ "${GITHUB_EVENT_NAME-}" = push ]; then
		gh api "$api/commits/$GITHUB_SHA/pulls" --jq 'first(.[] | select(.merged_at) | .number)'
	fi
}

fetch_reviews() {
	local number head
	number=$(pull_request) || return
	[ -n "$number" ] || return 0
	gh api "$api/pulls/$number" >"$reviews" || return
	gh api "$api/pulls/$number/reviews" --paginate >>"$reviews" || return
	head=$(gh api "$api/pulls/$number" --jq .head.sha) || return
	# After a squash, in the queue or on the default branch, the approved commit is on no branch of the clone.
	git cat-file -e "$head" 2>/dev/null ||
		git -c credential.helper= -c 'credential.helper=!gh auth git-credential' fetch --quiet origin "refs/pull/$number/head"
}

reviews() {
	fetch_reviews && return
	rm -f "$reviews"
	echo "::warning title=zl::The reviews cannot be read, so only an approval that started this job counts. The token needs pull-requests: read."
}

judge() {
	local more=()
	[ ! -e "$reviews" ] || more+=(--reviews "$reviews")
	[ -z "${ZL_BASE-}" ] || more+=(--base "$ZL_BASE")
	[ -z "${ZL_CHECK-}" ] || more+=(--check "$ZL_CHECK")
	[ -z "${ZL_SARIF-}" ] || more+=(--sarif "$ZL_SARIF")
	"$bin/zl" completion-check --rerun --target "${ZL_TARGET:-.}" --require-signed="${ZL_SIGNED:-false}" --comment "$comment" ${more[@]+"${more[@]}"}
}

post_comment() {
	local number=$1 ids
	ids=$(gh api "$api/issues/$number/comments" --paginate \
		--jq '.[] | select(.user.type == "Bot" and (.body | startswith("<!-- zl completion-check -->"))) | .id') || return
	if [ -n "$ids" ]; then
		gh api --silent --method PATCH "$api/issues/comments/${ids%%$'\n'*}" --field "body=@$comment"
	else
		gh api --silent --method POST "$api/issues/$number/comments" --field "body=@$comment"
	fi
}

# A fork's pull request has a token that cannot write, which must not fail the check.
comment() {
	[[ -e $comment && ${GITHUB_REF-} =~ ^refs/pull/([0-9]+)/ ]] || return 0
	post_comment "${BASH_REMATCH[1]}" || echo "::notice title=zl::The comment cannot be written. The verdict is in the job's summary."
}

case ${1-} in
download | build | reviews | judge | comment) "$1" ;;
*) echo "usage: action.sh download|build|reviews|judge|comment" >&2 && exit 2 ;;
esac
